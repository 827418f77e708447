from copy import replace
from random import Random

import pytest

from ai.characters import load_regular_characters
from ai.dice.bots import (
    ANY_CHARACTER,
    DICE_BOT_KINDS,
    MAX_LENGTH,
    HandOutReason,
    choose_remark,
    create_dice_bot,
    load_remark_templates,
)
from ai.dice.solver import SolverError
from engine.bot import BotNotReadyError
from engine.dice.events import StinkersGiven
from engine.dice.game import DICE
from engine.dice.state import Turn
from engine.errors import SetupError
from engine.events import Player
from tests.support.games import PLAYER_NAMES, apply_roll, build_dice_state
from tests.support.odds import get_solved_odds, simulate_dice_game

TWO_STINKERS_STATE = apply_roll(build_dice_state([3, 5, 2, 6]), "ssb")


def get_decision(kind, state, odds=get_solved_odds):
    return create_dice_bot(kind, "Pip", odds).decide(DICE.build_view(state, 0), Random(0))


def list_possible_remarks(reason, who, these="these", them="them", s="s"):
    """Return every remark that Pip can make for `reason`, with the template fields filled in."""
    pool = load_remark_templates()[reason]["Pip"] + load_remark_templates()[reason][ANY_CHARACTER]
    return [line.format(who=who, these=these, them=them, s=s) for line in pool]


@pytest.mark.parametrize(
    ("kind", "to", "occasion", "who"),
    [
        ("easy", (0, 1, 0, 1), "kindness", "Ben and Di"),
        ("medium", (0, 0, 2, 0), "leader", "Cy"),
        ("next", (0, 2, 0, 0), "next", "Ben"),
        ("grudge", (0, 2, 0, 0), "no_grudge", "Ben"),
    ],
)
def test_each_bot_kind_follows_its_strategy_and_gives_a_matching_remark(kind, to, occasion, who):
    decision = get_decision(kind, TWO_STINKERS_STATE)
    assert decision.action.to == to
    assert decision.reason in list_possible_remarks(occasion, who)


@pytest.mark.parametrize(
    ("gifts", "to"),
    [([(2, 2), (3, 1)], (0, 0, 2, 0)), ([(2, 1), (3, 1), (1, 0)], (0, 0, 0, 2))],
)
def test_grudge_bot_targets_the_largest_giver_and_then_the_latest(gifts, to):
    recent = tuple(Turn(1, seat, given=(count, 0, 0, 0)) for seat, count in gifts)
    decision = get_decision("grudge", replace(TWO_STINKERS_STATE, recent=recent))
    assert decision.action.to == to
    assert decision.reason in list_possible_remarks("revenge", PLAYER_NAMES[to.index(2)])


def test_hard_bot_waits_for_odds_and_plays_as_medium_if_the_solver_fails():
    def raise_solver_error(players, faces):
        raise SolverError("no memory")

    assert (
        get_decision("hard", TWO_STINKERS_STATE).action.to
        == get_solved_odds(4).rank_hand_outs(TWO_STINKERS_STATE)[0].to
    )
    with pytest.raises(BotNotReadyError):
        get_decision("hard", TWO_STINKERS_STATE, lambda players, faces: None)
    assert get_decision("hard", TWO_STINKERS_STATE, raise_solver_error) == get_decision(
        "medium", TWO_STINKERS_STATE
    )


@pytest.mark.parametrize("kind", DICE_BOT_KINDS)
def test_bot_handing_out_its_last_die_makes_a_winning_remark(kind):
    reason = get_decision(kind, apply_roll(build_dice_state([1, 4, 2]), "s")).reason
    assert reason in list_possible_remarks("winning", "", "this", "it", "")


def test_unknown_bot_kind_is_rejected_with_the_valid_kinds():
    with pytest.raises(SetupError, match="easy, medium, hard, grudge, random or next"):
        create_dice_bot("clever", "Pip", get_solved_odds)


@pytest.mark.parametrize("occasion", HandOutReason)
def test_every_character_has_short_remarks_for_every_reason(occasion):
    assert set(load_remark_templates()[occasion]) == {ANY_CHARACTER, *load_regular_characters()}
    for line in (line for pool in load_remark_templates()[occasion].values() for line in pool):
        assert len(line.format(who="Duchess", these="these", them="them", s="s")) <= MAX_LENGTH
    long_names = tuple(Player(letter * 16) for letter in "ABCD")
    state = replace(TWO_STINKERS_STATE, players=long_names)
    assert (
        0 < len(choose_remark(occasion, "A stranger", state, (0, 1, 1, 1), Random(0))) <= MAX_LENGTH
    )


@pytest.mark.parametrize("kinds", [("easy", "medium", "hard", "grudge"), ("medium",) * 4])
def test_under_two_percent_of_remarks_repeat_within_a_game(kinds):
    remark_count = repeat_count = 0
    for seed in range(40):
        _, events = simulate_dice_game(kinds, seed)
        remarks = [event.remark for event in events if isinstance(event, StinkersGiven)]
        remark_count, repeat_count = (
            remark_count + len(remarks),
            repeat_count + len(remarks) - len(set(remarks)),
        )
    assert repeat_count < remark_count / 50
