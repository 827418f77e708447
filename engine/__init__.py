"""The rules of both games, and the table that runs one."""
