"""The players' animals at a children's table. They do not affect the rules."""

from collections.abc import Iterable
from enum import StrEnum


class Animal(StrEnum):
    ELEPHANT = "elephant"
    BUNNY = "bunny"
    FROG = "frog"
    FOX = "fox"
    BEAR = "bear"


def assign_animals(preferences: Iterable[str], seat_count: int) -> tuple[Animal, ...]:
    """Return a distinct animal for each seat: its preference if valid and not an earlier seat's,
    else an unused one.
    """
    preferred = [*preferences, *[""] * seat_count][:seat_count]
    granted = {preferred.index(animal): animal for animal in Animal if animal in preferred}
    unused = (animal for animal in Animal if animal not in preferred)
    return tuple(granted.get(seat) or next(unused) for seat in range(seat_count))
