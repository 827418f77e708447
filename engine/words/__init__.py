"""Stinker: spell a witty answer from your tiles before the others do."""
