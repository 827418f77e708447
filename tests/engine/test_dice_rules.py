"""A test for each rule of You Little Stinker, and for each of our rulings."""

from random import Random

import pytest

from engine.dice import rules
from engine.dice.events import (
    DEFAULT_FACES,
    Face,
    Faces,
    HandOut,
    MudTaken,
    Roll,
    Rolled,
    TurnEnded,
)
from engine.dice.game import DICE
from engine.dice.state import DicePhase
from engine.errors import Illegal, SetupError
from tests.support.games import apply_hand_out, apply_roll, build_dice_header, build_dice_state


def test_rulebook_example_1_gives_the_documented_position():
    state = apply_hand_out(apply_roll(build_dice_state([6, 6, 6], mud=2), "mmssbb"), 0, 1, 1)
    assert (state.cards, state.mud, state.apple, state.turn.seat) == ((2, 7, 7), 4, 0, 1)


def test_rulebook_example_2_gives_the_documented_position():
    state = apply_roll(build_dice_state([3, 7, 7], mud=3), "baa")
    assert (state.cards, state.mud, state.apple, state.turn.seat) == ((4, 7, 7), 0, 2, 1)


@pytest.mark.parametrize(("player_count", "dice_per_player"), [(2, 10), (4, 5), (5, 4)])
def test_the_twenty_dice_are_divided_evenly(player_count, dice_per_player):
    state = DICE.start_game(build_dice_header(player_count))
    assert (state.cards, state.mud, state.apple) == ((dice_per_player,) * player_count, 0, 0)


def test_three_players_get_six_each_and_two_start_in_the_puddle():
    state = DICE.start_game(build_dice_header(3))
    assert (state.cards, state.mud) == ((6, 6, 6), 2)


@pytest.mark.parametrize("player_count", [1, 6])
def test_player_count_outside_2_to_5_is_rejected(player_count):
    with pytest.raises(SetupError, match="2 to 5 players"):
        DICE.start_game(build_dice_header(player_count))


def test_first_turn_goes_to_the_configured_seat():
    assert DICE.start_game(build_dice_header(4, first=2)).turn.seat == 2


def test_first_seat_out_of_range_is_rejected():
    with pytest.raises(SetupError, match="0 to 2"):
        DICE.start_game(build_dice_header(3, first=3))


def test_roll_must_use_all_dice_on_the_card():
    state = build_dice_state([7, 5, 5])
    assert len(rules.convert_action(state, 0, Roll(), Random(0)).faces) == 7
    with pytest.raises(Illegal, match="rolls 7 dice, not 6"):
        apply_roll(state, "bbbbbb")


def test_roll_out_of_turn_is_rejected():
    with pytest.raises(Illegal, match="It is Ada's turn"):
        rules.convert_action(build_dice_state([7, 5, 5]), 1, Roll(), Random(0))


def test_blanks_return_to_the_rollers_card():
    assert apply_roll(build_dice_state([3, 5]), "bbb").cards == (3, 5)


def test_little_stinkers_can_all_go_to_one_player():
    assert apply_hand_out(apply_roll(build_dice_state([3, 5, 5]), "ssb"), 0, 0, 2).cards == (
        1,
        5,
        7,
    )


def test_little_stinkers_can_be_split_in_any_way():
    assert apply_hand_out(apply_roll(build_dice_state([4, 5, 5, 5]), "sssb"), 0, 2, 0, 1).cards == (
        1,
        7,
        5,
        6,
    )


@pytest.mark.parametrize("to", [(0, 1, 0), (0, 2, 1), (1, 1, 0), (0, 3, -1), (0, 2), ()])
def test_hand_out_with_wrong_counts_or_to_the_roller_is_rejected(to):
    with pytest.raises(Illegal):
        apply_hand_out(apply_roll(build_dice_state([3, 5, 5]), "ssb"), *to)


def test_hand_out_is_automatic_with_two_players():
    state = apply_roll(build_dice_state([3, 5]), "ssb")
    assert (state.cards, state.phase) == ((1, 7), DicePhase.ROLL)


def test_hand_out_before_a_roll_is_rejected():
    with pytest.raises(Illegal, match="no Little Stinkers"):
        rules.convert_action(build_dice_state([3, 5, 5]), 0, HandOut((0, 0, 0)), Random(0))


def test_apples_leave_play_permanently():
    state = apply_roll(build_dice_state([10, 10]), "aab" + "b" * 7)
    assert (state.cards, state.apple) == ((8, 10), 2)
    assert apply_roll(state, "b" * 10).apple == 2


def test_one_mud_die_joins_the_puddle_and_avoids_taking_it():
    state = apply_roll(build_dice_state([3, 5], mud=6), "mbb")
    assert (state.cards, state.mud) == ((2, 5), 7)


def test_roll_without_mud_takes_the_whole_puddle():
    state = apply_roll(build_dice_state([3, 5], mud=6), "bbb")
    assert (state.cards, state.mud) == ((9, 5), 0)


def test_roll_without_mud_ends_the_turn_when_the_puddle_is_empty():
    rolled = DICE.apply_event(build_dice_state([1, 5]), Rolled(0, (Face.BLANK,)))
    assert isinstance(rules.find_forced_event(rolled), TurnEnded)


def test_the_mud_check_comes_before_the_hand_out():
    rolled = DICE.apply_event(build_dice_state([1, 5, 5], mud=4), Rolled(0, (Face.STINKER,)))
    assert rules.find_forced_event(rolled) == MudTaken(0, 4)
    with pytest.raises(Illegal):
        apply_hand_out(rolled, 0, 1, 0)


def test_dice_taken_from_the_puddle_are_rolled_on_the_next_turn():
    state = apply_roll(build_dice_state([1, 5], mud=4), "b")
    assert state.turn.seat == 1
    assert len(rules.convert_action(apply_roll(state, "bbbbb"), 0, Roll(), Random(0)).faces) == 5


def test_turn_passes_to_the_left_and_wraps_around():
    state, seats = build_dice_state([1, 1, 1]), []
    for _ in range(4):
        state = apply_roll(state, "b")
        seats.append(state.turn.seat)
    assert seats == [1, 2, 0, 1]


@pytest.mark.parametrize("faces", ["ma", "aa", "ss"])
def test_ending_a_turn_with_no_dice_wins(faces):
    assert apply_roll(build_dice_state([2, 5]), faces).winners == (0,)


def test_missing_the_mud_cannot_win_unless_the_puddle_is_empty():
    assert not apply_roll(build_dice_state([1, 5], mud=1), "a").is_over


def test_empty_card_before_the_end_of_the_turn_does_not_win():
    state = apply_roll(build_dice_state([1, 5, 5]), "s")
    assert (state.cards[0], state.is_over) == (0, False)


def test_roll_after_the_game_is_over_is_rejected():
    with pytest.raises(Illegal, match="over"):
        apply_roll(apply_roll(build_dice_state([1, 1]), "a"), "b")


def test_a_die_has_three_blanks_and_one_of_each_picture_by_default():
    assert sorted(DEFAULT_FACES.list_sides()) == [
        "apple",
        "blank",
        "blank",
        "blank",
        "mud",
        "stinker",
    ]


def test_faces_option_sets_the_roll_probabilities():
    state, rng = DICE.start_game(build_dice_header(2, faces=Faces(1, 1, 1, 3))), Random(0)
    faces = [face for _ in range(600) for face in rules.convert_action(state, 0, Roll(), rng).faces]
    assert faces.count(Face.MUD) / len(faces) == pytest.approx(1 / 2, abs=0.02)


@pytest.mark.parametrize("faces", [Faces(3, 1, 1, 2), Faces(4, 1, 1, 0), Faces(5, 1, 1, -1)])
def test_die_without_six_sides_or_missing_a_face_is_rejected(faces):
    with pytest.raises(SetupError, match="six sides"):
        DICE.start_game(build_dice_header(2, faces=faces))


def test_suggested_hand_out_fills_the_smallest_piles_first():
    state = apply_roll(build_dice_state([4, 5, 2, 3]), "sssb")
    assert rules.complete_hand_out_evenly(state) == (0, 0, 2, 1)
    assert rules.complete_hand_out_evenly(state, (0, 2, 0, 0)) == (0, 2, 1, 0)
