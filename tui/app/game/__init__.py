"""Screens that both games share: live play, pause and setup."""
