"""Bots for Stinker."""
