"""The spectator display's widgets and drawing functions."""
