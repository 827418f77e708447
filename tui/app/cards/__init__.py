"""The card editor screens, for local packs and for cards stored on a server."""
