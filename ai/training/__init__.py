"""Rebuilds the judge's data files. This package is not in the wheel."""
