"""Bots, the judge, and simulation of games between bots."""
