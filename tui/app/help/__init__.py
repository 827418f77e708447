"""The help screen that F1 opens, and its pages."""
