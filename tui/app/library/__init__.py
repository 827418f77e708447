"""Past games, the joke book, player statistics and the leaderboard."""
