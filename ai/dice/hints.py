"""The dice coach's hints and grades."""

from dataclasses import dataclass
from enum import StrEnum

from ai.dice.explanations import NEGLIGIBLE_COST, explain_best_hand_out
from ai.dice.odds import PERCENTAGE_POINT, HandOutOption, Odds, compute_no_mud_probability
from engine.dice.rules import count_protected_turns
from engine.dice.state import DicePhase, DiceState


class HandOutGrade(StrEnum):
    BEST = "best"
    FINE = "fine"
    MISTAKE = "mistake"
    BLUNDER = "blunder"


@dataclass(frozen=True)
class HandOutHint:
    """Every possible hand-out in a position, and why the best one is best."""

    options: tuple[HandOutOption, ...]  # best first
    explanation: str

    @property
    def best(self) -> HandOutOption:
        return self.options[0]


def compute_mud_risk(state: DiceState) -> float:
    """Return the probability that the next roll has no mud, so that the roller takes the puddle.

    Return 0 if the puddle is empty or no roll is due.
    """
    if state.phase is not DicePhase.ROLL or not state.mud:
        return 0.0
    is_protected = count_protected_turns(state) > 0
    return compute_no_mud_probability(state.cards[state.turn.seat], state.rules.faces, is_protected)


def build_hand_out_hint(odds: Odds, state: DiceState) -> HandOutHint:
    """Rank the hand-outs that are possible in `state`, and explain the best one."""
    options = odds.rank_hand_outs(state)
    return HandOutHint(options, explain_best_hand_out(odds, state, options))


def format_hand_out(state: DiceState, to: tuple[int, ...]) -> str:
    """Format `to`, a count for each seat, as in "2 to Pip, 1 to Hoot"."""
    rivals = state.others(state.turn.seat)
    return ", ".join(f"{to[seat]} to {state.name(seat)}" for seat in rivals if to[seat])


def grade_hand_out(cost: float) -> HandOutGrade:
    """Return the grade of a hand-out whose win probability is `cost` below the best one's."""
    if cost < NEGLIGIBLE_COST:
        return HandOutGrade.BEST
    if cost < PERCENTAGE_POINT:
        return HandOutGrade.FINE
    return HandOutGrade.MISTAKE if cost < 3 * PERCENTAGE_POINT else HandOutGrade.BLUNDER
