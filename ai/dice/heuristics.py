"""Heuristics for a hand-out, which use only the rivals' pile sizes.

Each takes those sizes, the next player's first, and returns how many Little Stinkers each rival
gets.
"""

from collections.abc import Callable

from engine.dice.events import Face
from engine.dice.state import DiceState
from engine.game import with_item

type HandOutHeuristic = Callable[[tuple[int, ...], int], tuple[int, ...]]


def assign_all_to_next(piles: tuple[int, ...], stinker_count: int) -> tuple[int, ...]:
    """Return a count for each rival in `piles`, with everything going to the next player."""
    return with_item((0,) * len(piles), 0, stinker_count)


def assign_all_to_fewest(piles: tuple[int, ...], stinker_count: int) -> tuple[int, ...]:
    """Return a count for each rival in `piles`, with everything going to the smallest pile."""
    return with_item((0,) * len(piles), piles.index(min(piles)), stinker_count)


def split_evenly(piles: tuple[int, ...], stinker_count: int) -> tuple[int, ...]:
    """Return a count for each rival in `piles`, dealing round-robin from the largest pile down.

    Among equal piles, the rival who rolls last comes first.
    """
    order = sorted(range(len(piles)), key=lambda rival: (piles[rival], rival), reverse=True)
    quotient, remainder = divmod(stinker_count, len(piles))
    return tuple(quotient + (rival in order[:remainder]) for rival in range(len(piles)))


def apply_heuristic(heuristic: HandOutHeuristic, state: DiceState) -> tuple[int, ...]:
    """Return how many of this turn's Little Stinkers `heuristic` gives to each seat."""
    rivals = state.others(state.turn.seat)
    counts = heuristic(tuple(state.cards[seat] for seat in rivals), state.turn.count(Face.STINKER))
    given = dict(zip(rivals, counts, strict=True))
    return tuple(given.get(seat, 0) for seat in state.seats)
