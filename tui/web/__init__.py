"""The web transport, which runs Textual apps for browsers.

`server` is its entry point, and `page/` has the static files.
"""
