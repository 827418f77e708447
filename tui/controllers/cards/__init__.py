"""The logic of the card editor, without a terminal: key bindings and the state to display."""
