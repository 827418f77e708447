"""Solved dice tables, and dice games simulated with the rules alone."""

from random import Random

from ai.dice.bots import create_dice_bot
from ai.dice.solver import Solver
from engine.dice import rules
from engine.dice.events import DEFAULT_FACES, HandOut, Roll
from engine.dice.game import DICE
from engine.dice.state import DicePhase
from tests.support.games import build_dice_header


def get_solved_odds(players, faces=DEFAULT_FACES):
    return Solver(None).get_odds(players, faces)


def simulate_dice_game(
    kinds, seed, faces=DEFAULT_FACES, characters=("Pip", "Hoot", "Gander", "Whiff", "")
):
    """Return the states and the events of a complete game between bots of the given `kinds`."""
    rng, header = Random(seed), build_dice_header(len(kinds), faces=faces)
    bots = [
        create_dice_bot(kind, name, get_solved_odds)
        for kind, name in zip(kinds, characters, strict=False)
    ]
    states, events = [DICE.start_game(header)], [header]
    while not (state := states[-1]).is_over:
        seat, event = state.turn.seat, rules.find_forced_event(state)
        if event is None and state.phase is DicePhase.ROLL:
            event = rules.convert_action(state, seat, Roll(), rng)
        elif event is None:
            decision = bots[seat].decide(DICE.build_view(state, seat), rng)
            event = rules.convert_action(
                state, seat, HandOut(decision.action.to, decision.reason), rng
            )
        states.append(DICE.apply_event(state, event))
        events.append(event)
    return states, events
