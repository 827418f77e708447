"""Screens and widgets for You Little Stinker, the dice game."""
