"""The controller, editors and captions of Stinker, the word game."""
