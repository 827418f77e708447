"""Probabilities of a single roll, and of a win by lookup in a solved table. Imports no numpy.

A position is the state before a roll: the piles, the roller's first, and the puddle. Its prefix
sums are strictly increasing, so the combinatorial number system indexes it with no gaps, and
positions with fewer dice in play always come first.
"""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, combinations_with_replacement
from math import comb

from engine.dice.events import Face, Faces
from engine.dice.rules import SIDE_COUNT, count_protected_turns, get_max_protected_turns
from engine.dice.state import TOTAL_DICE, DicePhase, DiceState
from engine.game import with_item

# A probability is stored as an integer multiple of 1 / PROBABILITY_SCALE, so sums and differences
# are exact.
PROBABILITY_SCALE = 2**30
PERCENTAGE_POINT = 0.01


@dataclass(frozen=True)
class HandOutOption:
    """One way to hand out the Little Stinkers."""

    to: tuple[int, ...]
    win_probabilities: tuple[float, ...]  # by seat, after the hand-out
    giver_probability: float
    cost: float  # how far `giver_probability` is below the best option's


@dataclass(frozen=True)
class Odds:
    """Every seat's win probability in every position, assuming optimal hand-outs."""

    player_count: int
    faces: Faces
    # A little-endian uint32 for each count of protected turns from 0, each position and each seat.
    table: bytes = field(repr=False)

    def get_probabilities_before_roll(
        self, cards: Sequence[int], mud: int, roller: int = 0, protected_turns: int = 0
    ) -> tuple[float, ...]:
        """Return each seat's win probability between turns, with seat `roller` about to roll.

        `cards` is each seat's dice count and `mud` the puddle's. A seat with no dice has won. The
        next `protected_turns` turns reroll a winning roll. Raise `ValueError` if the position is
        impossible.
        """
        if len(cards) != self.player_count or sum(cards) + mud > TOTAL_DICE:
            raise ValueError(f"no position of {self.player_count} players has {cards=} and {mud=}")
        if 0 in cards:
            return tuple(float(held == 0) for held in cards)
        position_index = compute_position_index((*cards[roller:], *cards[:roller]), mud)
        offset = (
            protected_turns * compute_table_size(self.player_count)
            + 4 * self.player_count * position_index
        )
        row = struct.unpack_from(f"<{self.player_count}I", self.table, offset)
        return tuple(scaled / PROBABILITY_SCALE for scaled in row[-roller:] + row[:-roller])

    def get_win_probabilities(self, state: DiceState) -> tuple[float, ...]:
        """Return each seat's win probability, in any phase of a turn."""
        if state.phase in (DicePhase.ROLL, DicePhase.WIN):
            protected_turns = count_protected_turns(state)
            return self.get_probabilities_before_roll(
                state.cards, state.mud, state.turn.seat, protected_turns
            )
        return self.rank_hand_outs(state)[0].win_probabilities

    def rank_hand_outs(self, state: DiceState) -> tuple[HandOutOption, ...]:
        """Return every possible hand-out for this turn, best first for the giver.

        Among equal ones, those that give more to nearer seats come first.
        """
        giver = state.turn.seat
        cards, mud = compute_piles_after_roll(state)
        next_roller, protected_turns = (
            state.get_left_seat(giver),
            count_later_protected_turns(state),
        )
        candidates = []
        for to in _iter_hand_outs(state):
            after = [held + given for held, given in zip(cards, to, strict=True)]
            candidates.append(
                (to, self.get_probabilities_before_roll(after, mud, next_roller, protected_turns))
            )
        candidates.sort(key=lambda row: -row[1][giver])
        best = candidates[0][1][giver]
        return tuple(
            HandOutOption(to, row, row[giver], best - row[giver]) for to, row in candidates
        )


def compute_table_size(player_count: int) -> int:
    """Return the size of a solved table in bytes."""
    return 4 * player_count * count_positions(player_count)


def get_total_table_size(players: int, faces: Faces) -> int:
    """Return the length of `Odds.table`: one `compute_table_size` for each count of
    protected turns.
    """
    return compute_table_size(players) * (1 + get_max_protected_turns(players, faces))


def count_later_protected_turns(state: DiceState) -> int:
    """Return how many turns after the current one reroll a winning roll."""
    return max(0, count_protected_turns(state) - 1)


def compute_piles_after_roll(state: DiceState) -> tuple[tuple[int, ...], int]:
    """Return each seat's dice count and the puddle's once this roll's dice are placed.

    Little Stinkers that are still to be handed out are not counted.
    """
    turn = state.turn
    taken = state.mud if state.phase is DicePhase.TAKE_MUD else 0
    kept = state.cards[turn.seat] + taken + turn.count(Face.BLANK)
    return with_item(state.cards, turn.seat, kept), state.mud - taken + turn.count(Face.MUD)


def is_winning_roll(state: DiceState) -> bool:
    """Return whether this roll leaves the roller with no dice, whatever the hand-out."""
    cards, _ = compute_piles_after_roll(state)
    return cards[state.turn.seat] == 0


def _iter_hand_outs(state: DiceState) -> Iterator[tuple[int, ...]]:
    """Yield every distribution of the unplaced Little Stinkers among rivals, as counts by seat."""
    rivals, stinkers = state.others(state.turn.seat), state.turn.unplaced_faces.count(Face.STINKER)
    for receivers in combinations_with_replacement(rivals, stinkers):
        yield tuple(map(receivers.count, state.seats))


def count_positions(player_count: int, dice_count: int = TOTAL_DICE) -> int:
    """Return how many positions have at most `dice_count` dice in play."""
    return comb(dice_count + 1, player_count + 1)


def compute_position_index(piles: Sequence[int], mud: int) -> int:
    """Return the solved table's row for `piles` (the roller's first) and `mud` dice in the
    puddle.
    """
    totals = accumulate((*piles, mud + 1))
    return sum(comb(total - 1, rank) for rank, total in enumerate(totals, start=1))


def compute_no_mud_probability(dice_count: int, faces: Faces, is_protected: bool = False) -> float:
    """Return the probability that a roll of `dice_count` dice shows no mud, and so takes a nonempty
    puddle.

    With `is_protected`, a winning roll is rerolled.
    """
    reroll_probability = (
        compute_winning_roll_probability(dice_count, 1, faces) if is_protected else 0
    )
    return (1 - faces.mud / SIDE_COUNT) ** dice_count / (1 - reroll_probability)


def compute_winning_roll_probability(dice_count: int, mud: int, faces: Faces) -> float:
    """Return the probability of winning with this roll: no blank, and some mud if `mud` is
    not 0.
    """
    no_blank = (1 - faces.blank / SIDE_COUNT) ** dice_count
    no_blank_or_mud = ((faces.stinker + faces.apple) / SIDE_COUNT) ** dice_count
    return no_blank - no_blank_or_mud if mud else no_blank
