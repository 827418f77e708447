"""The controllers and captions of You Little Stinker, the dice game."""
