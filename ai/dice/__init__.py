"""The solver for You Little Stinker, with its hints, puzzles and bots."""
