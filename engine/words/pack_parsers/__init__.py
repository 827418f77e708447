"""A parser for each file format that a card pack can have."""
