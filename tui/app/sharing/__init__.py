"""Saving and sharing: starred answers, copied text, and a game's web page."""
