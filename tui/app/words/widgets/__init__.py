"""The word game's widgets."""
