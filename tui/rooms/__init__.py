"""A server's users, rooms, lobby and accounts, and the permission checks on them."""
