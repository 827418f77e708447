"""The daily challenge: spelling, the vote, the result, and other users' answers."""
