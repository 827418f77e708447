"""Controllers and presentation logic that need no terminal: key bindings, text editing and status
messages.
"""
