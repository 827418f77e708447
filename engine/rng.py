"""Random number generators that depend only on the game's seed and a key."""

import secrets
from random import Random


def generate_seed() -> int:
    """Return a random 53-bit game seed."""
    # JSON tools that hold numbers as doubles keep 53 bits.
    return secrets.randbits(53)


def create_rng(seed: int, *key: str | int) -> Random:
    """Return a generator seeded by `seed` and `key`, such as ("roll", 3).

    Each key has its own generator, so that no draw affects a later one.
    """
    return Random("/".join(map(str, (seed, *key))))
