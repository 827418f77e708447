"""The daily: each day's cards and racks, and the characters' vote on an answer."""
