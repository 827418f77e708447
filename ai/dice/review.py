"""Analysis of a dice game: how the win probabilities changed, by luck and by decisions."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ai.dice.hints import HandOutGrade, build_hand_out_hint, grade_hand_out
from ai.dice.odds import HandOutOption, Odds, is_winning_roll
from engine.dice.events import StinkersGiven
from engine.dice.state import DiceState
from engine.events import Event


@dataclass(frozen=True)
class HandOutReview:
    """A hand-out that had alternatives, compared with the best one."""

    index: int  # of its event
    turn: int
    seat: int
    chosen: HandOutOption
    best: HandOutOption
    explanation: str  # why `best` is best

    @property
    def cost(self) -> float:
        return self.chosen.cost

    @property
    def grade(self) -> HandOutGrade:
        return grade_hand_out(self.cost)


@dataclass(frozen=True)
class ResultBreakdown:
    """The contributions to a player's result: `start`, `luck`, `own` and `others` sum to
    `result`.
    """

    start: float
    luck: float
    own: float  # never above 0, since the probabilities assume the best hand-out
    others: float
    result: float  # 1 or 0, or the latest win probability in an unfinished game

    def round_to_tenths(self) -> tuple[int, int, int, int, int]:
        """Return `start`, `luck`, `own`, `others` and `result` in tenths of a percentage point.

        `luck` absorbs the rounding error, so that the first four still sum to the last.
        """
        start, own, others, result = (
            round(1000 * part) for part in (self.start, self.own, self.others, self.result)
        )
        return start, result - start - own - others, own, others, result


@dataclass(frozen=True)
class DiceReview:
    series: tuple[tuple[float, ...], ...]  # by seat, the win probability after each event
    hand_outs: tuple[HandOutReview, ...]
    breakdowns: tuple[ResultBreakdown, ...]  # by seat


def analyze_dice_game(
    odds: Odds, states: Sequence[DiceState], events: Sequence[Event]
) -> DiceReview:
    """Return a game's win probabilities, its reviewed hand-outs, and each seat's result breakdown.

    `states[i]` is the state after `events[i]`, and `events[0]` is the header.
    """
    series = tuple(zip(*map(odds.get_win_probabilities, states), strict=True))
    hand_outs = tuple(
        _analyze_hand_out(odds, index, states[index - 1], event)
        for index, event in enumerate(events)
        if isinstance(event, StinkersGiven)
        and odds.player_count > 2
        and not is_winning_roll(states[index - 1])
    )
    giver_by_index = {hand_out.index: hand_out.seat for hand_out in hand_outs}
    breakdowns = tuple(
        _compute_breakdown(seat, probabilities, giver_by_index)
        for seat, probabilities in enumerate(series)
    )
    return DiceReview(series, hand_outs, breakdowns)


def _analyze_hand_out(
    odds: Odds, index: int, state: DiceState, event: StinkersGiven
) -> HandOutReview:
    """Compare the hand-out in `event` with the best one in `state`, the state before it."""
    hint = build_hand_out_hint(odds, state)
    chosen = next(option for option in hint.options if option.to == event.to)
    return HandOutReview(index, state.turn.number, event.seat, chosen, hint.best, hint.explanation)


def _compute_breakdown(
    seat: int, probabilities: Sequence[float], giver_by_index: dict[int, int]
) -> ResultBreakdown:
    """Attribute each change in `seat`'s `probabilities` to luck, its own hand-outs, or others'.

    `giver_by_index` maps the event index of each hand-out to the seat that made it.
    """
    luck = own = others = 0.0
    for index, (before, after) in enumerate(pairwise(probabilities), start=1):
        if index not in giver_by_index:
            luck += after - before
        elif giver_by_index[index] == seat:
            own += after - before
        else:
            others += after - before
    return ResultBreakdown(probabilities[0], luck, own, others, probabilities[-1])
