"""Hand-out puzzles, sampled from simulated games."""

from collections.abc import Iterator
from copy import replace
from random import Random

from ai.characters import load_regular_characters
from ai.dice.explanations import NEGLIGIBLE_COST
from ai.dice.heuristics import apply_heuristic, assign_all_to_fewest, assign_all_to_next
from ai.dice.odds import PERCENTAGE_POINT, Odds
from engine.dice import rules
from engine.dice.events import DiceRules, Face, HandOut, Roll
from engine.dice.state import TOTAL_DICE, DicePhase, DiceState, Turn
from engine.events import Player

PUZZLE_PLAYER_COUNTS = (3, 4, 5)
MIN_WORST_OPTION_COST = 3 * PERCENTAGE_POINT

_MAX_STINKERS = 3  # more would make too many hand-outs to read through
_MAX_SKIPPED_PUZZLES = 30  # while searching for one that the chosen heuristic gets wrong


def generate_puzzle(odds: Odds, rng: Random) -> DiceState:
    """Return a state in which seat 0 must hand out, and one hand-out is clearly best.

    The best and the worst differ by at least `MIN_WORST_OPTION_COST`.
    """
    if odds.player_count not in PUZZLE_PLAYER_COUNTS:
        raise ValueError(f"player_count must be in {PUZZLE_PLAYER_COUNTS}, not {odds.player_count}")
    # A heuristic solves most positions, so search for one that a randomly chosen heuristic gets
    # wrong.
    heuristic = rng.choice((assign_all_to_next, assign_all_to_fewest))
    skipped_count = 0
    for state in _iter_hand_out_states(odds, rng):
        if state.turn.count(Face.STINKER) > _MAX_STINKERS:
            continue
        best, *rest = odds.rank_hand_outs(state)
        if (
            rest[-1].cost >= MIN_WORST_OPTION_COST and rest[0].cost >= NEGLIGIBLE_COST
        ):  # one right answer
            if (
                best.to != apply_heuristic(heuristic, state)
                or skipped_count == _MAX_SKIPPED_PUZZLES
            ):
                break
            skipped_count += 1
    return _rotate_giver_to_seat_zero(state, rng)


def _iter_hand_out_states(odds: Odds, rng: Random) -> Iterator[DiceState]:
    """Yield the state before every hand-out in an endless series of simulated games.

    The simulated players always give to the smallest piles.
    """
    dice_per_seat, remainder = divmod(TOTAL_DICE, odds.player_count)
    state = initial_state = DiceState(
        players=(Player(""),) * odds.player_count,
        rules=DiceRules(odds.faces, first=0),
        phase=DicePhase.ROLL,
        turn=Turn(1, 0),
        cards=(dice_per_seat,) * odds.player_count,
        mud=remainder,
    )
    while True:
        if state.phase is DicePhase.WIN:
            state = initial_state
        if state.phase is DicePhase.HAND_OUT:
            yield state
            event = rules.convert_action(
                state, state.turn.seat, HandOut(rules.complete_hand_out_evenly(state)), rng
            )
        else:
            event = rules.find_forced_event(state) or rules.convert_action(
                state, state.turn.seat, Roll(), rng
            )
        state = rules.apply_game_event(state, event)


def _rotate_giver_to_seat_zero(state: DiceState, rng: Random) -> DiceState:
    """Return `state` with the giver in seat 0, named "You", and random characters as rivals."""
    giver, player_count = state.turn.seat, len(state.players)
    rivals = (
        Player(name, "hard")
        for name in rng.sample(list(load_regular_characters()), player_count - 1)
    )
    return replace(
        state,
        players=(Player("You"), *rivals),
        rules=replace(state.rules, first=-giver % player_count),
        turn=replace(state.turn, seat=0),
        cards=state.cards[giver:] + state.cards[:giver],
        recent=(),
    )
