"""Adapting an app to a local or remote terminal: its input, colors and driver."""
