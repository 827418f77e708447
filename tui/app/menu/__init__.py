"""The main menu, and the screens that belong to neither game."""
