"""The dice game's widgets."""
