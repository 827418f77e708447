"""Rebuilds the judge's model. Only this package needs the `model` extra or a network."""
