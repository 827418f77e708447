"""Every position as numpy arrays, with the transitions for giving one Little Stinker."""

from math import comb

import numpy as np
from numpy.typing import NDArray

from ai.dice.odds import count_positions
from engine.dice.state import TOTAL_DICE

type IntArray = NDArray[np.intp]
type WinProbabilities = NDArray[
    np.float64
]  # one row per position; one column per seat, starting with the roller

_BINOMIALS = np.array([[comb(n, k) for n in range(TOTAL_DICE + 2)] for k in range(7)])


def compute_position_indices(*columns: IntArray) -> IntArray:
    """Return the index of many positions at once, as `compute_position_index` does for one.

    `columns` has an array for each pile, then one for the puddle.
    """
    *piles, mud = columns
    total, indices = np.array(-1), np.array(0)
    for rank, column in enumerate((*piles, mud + 1), start=1):
        total = total + column
        indices = indices + _BINOMIALS[rank][total]
    return indices


def list_pile_splits(pile_count: int, max_dice: int) -> IntArray:
    """Return every way to put at most `max_dice` dice in `pile_count` non-empty piles.

    Each way is a column, in position index order.
    """
    totals = np.zeros((1, 1), dtype=np.intp)
    for rank in range(1, pile_count + 1):
        counts = _BINOMIALS[rank - 1][:max_dice]
        earlier = np.concatenate([np.arange(count) for count in counts])
        totals = np.vstack([totals[:, earlier], np.repeat(np.arange(1, max_dice + 1), counts)])
    return np.diff(totals, axis=0)


class StateSpace:
    """The positions of a game with `player_count` players, in layers by the number of dice in play.

    A hand-out gives one die at a time. An intermediate state equals a position of a lower layer
    with the giver in the last seat, so it needs no index of its own.
    """

    def __init__(self, player_count: int) -> None:
        self.player_count = player_count
        self.dice_counts = range(player_count, TOTAL_DICE + 1)
        self.size = count_positions(player_count)
        columns = list_pile_splits(player_count + 1, TOTAL_DICE + 1)
        columns[-1] -= 1  # the puddle may be empty
        self.piles, self.mud = columns[:-1], columns[-1]
        below_top_layer = columns[:, : count_positions(player_count, TOTAL_DICE - 1)]
        steps = np.eye(player_count + 1, dtype=np.intp)[: player_count - 1, :, None]
        self.successors = np.stack(
            [compute_position_indices(*(below_top_layer + step)) for step in steps]
        )

    def get_layer(self, dice_count: int) -> slice:
        """Return the slice of position indices with exactly `dice_count` dice in play."""
        return slice(
            count_positions(self.player_count, dice_count - 1),
            count_positions(self.player_count, dice_count),
        )

    def find_best_end_positions(self, dice_count: int, probabilities: WinProbabilities) -> IntArray:
        """Return, for each intermediate position of a hand-out, the giver's best reachable
        position.

        The hand-out ends in the layer with `dice_count` dice in play.
        """
        end = self.get_layer(dice_count).stop
        end_positions, values = np.arange(end), probabilities[:end, -1].copy()
        for given in reversed(range(self.player_count, dice_count)):
            layer = self.get_layer(given)
            best, *rest = self.successors[:, layer]
            for step in rest:
                best = np.where(values[step] > values[best], step, best)
            end_positions[layer], values[layer] = end_positions[best], values[best]
        return end_positions
