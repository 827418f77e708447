"""The spectator display: a room's game in large text, for a television or a video call."""
