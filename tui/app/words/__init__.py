"""Screens and widgets for Stinker, the word game."""
