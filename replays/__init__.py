"""Writing, reading and listing replay files."""
