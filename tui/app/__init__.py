"""The Textual app, with one package per feature."""
