"""Win chances in a short children's game, which rerolls a winning roll in the first round."""

from copy import replace
from itertools import product
from math import prod

import pytest

from ai.dice import cache
from ai.dice.hints import build_hand_out_hint, compute_mud_risk
from ai.dice.solver import Solver
from engine.dice.events import SHORT_FACES, Face, Rolled
from engine.dice.game import DICE
from engine.dice.state import Turn
from engine.events import TableInfo
from tests.support.games import apply_roll, build_dice_header


def make_state(cards, mud, turn_number, kids=True):
    start = DICE.start_game(
        build_dice_header(len(cards), faces=SHORT_FACES, info=TableInfo(kids=kids))
    )
    return replace(start, cards=cards, mud=mud, turn=Turn(turn_number, turn_number - 1))


def list_accepted_rolls(state):
    """Return each roll that does not win, with its probability given that the roll does not."""
    weights = {
        faces: prod(getattr(SHORT_FACES, face) for face in faces)
        for faces in product(Face, repeat=state.cards[state.turn.seat])
        if Face.BLANK in faces or (state.mud and Face.MUD not in faces)
    }
    total = sum(weights.values())
    return [(faces, weight / total) for faces, weight in weights.items()]


@pytest.mark.parametrize("mud", [0, 2])
@pytest.mark.parametrize(("cards", "turn_number"), [((3, 2), 1), ((4, 2, 1), 1), ((2, 3, 1), 2)])
def test_a_win_chance_is_the_mean_over_the_accepted_rolls(cards, turn_number, mud):
    odds, state = (
        Solver(None).get_odds(len(cards), SHORT_FACES),
        make_state(cards, mud, turn_number),
    )
    outcomes = [
        (
            odds.get_win_probabilities(DICE.apply_event(state, Rolled(state.turn.seat, faces))),
            probability,
        )
        for faces, probability in list_accepted_rolls(state)
    ]
    expected = [sum(chances[seat] * p for chances, p in outcomes) for seat in state.seats]
    assert odds.get_win_probabilities(state) == pytest.approx(expected, abs=1e-8)


def test_the_last_turn_of_the_first_round_has_the_ordinary_chances():
    odds = Solver(None).get_odds(3, SHORT_FACES)
    kids_state, ordinary_state = (make_state((2, 3, 1), 1, 3, kids) for kids in (True, False))
    assert odds.get_win_probabilities(kids_state) == odds.get_win_probabilities(ordinary_state)


def test_the_mud_risk_excludes_rerolled_rolls():
    state = make_state((3, 2, 2), 2, 1)
    expected = sum(p for faces, p in list_accepted_rolls(state) if Face.MUD not in faces)
    assert compute_mud_risk(state) == pytest.approx(expected)


@pytest.mark.parametrize("cards", [(2, 1, 9), (3, 1, 6), (2, 2, 12)])
def test_a_hint_does_not_say_that_a_protected_roll_can_win(cards):
    state = apply_roll(make_state(cards, 0, 1), "s" + "b" * (cards[0] - 1))
    assert (
        "next roll"
        not in build_hand_out_hint(Solver(None).get_odds(3, SHORT_FACES), state).explanation
    )


def test_the_cache_stores_the_protected_turns(tmp_path):
    cache.save_odds(tmp_path, odds := Solver(None).get_odds(3, SHORT_FACES))
    assert cache.load_odds(tmp_path, 3, SHORT_FACES) == odds
