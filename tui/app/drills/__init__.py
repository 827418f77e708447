"""Single-player drills: hand-out puzzles, and timed spelling."""
