"""The server's lifecycle, and the handling of clients' SSH commands and URLs."""
