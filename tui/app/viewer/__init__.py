"""The replay viewer and the post-game review."""
