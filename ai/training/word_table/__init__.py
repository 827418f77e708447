"""Rebuilds the word table. Only this package needs the `word-table` group or a network."""
