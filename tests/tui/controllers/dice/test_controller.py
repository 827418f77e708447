"""Key handling in the dice game's controllers, without a terminal."""

from copy import replace

from engine.dice.events import Face, Rolled, StinkersGiven
from engine.events import HintShown
from tests.support.controller_driver import ControllerDriver, create_dice_driver
from tests.support.games import get_log_entries
from tui.controllers.dice.kids_controller import KidsController
from tui.controllers.kids import create_kids_setup
from tui.controllers.table_client import TableClient


def create_kids_player(motion=False):
    return ControllerDriver(
        replace(create_kids_setup(1, 2, motion), seed=1), KidsController, TableClient
    )


def advance_to_hand_out(player):
    """Play until `player` has Little Stinkers to hand out, and return `player`."""
    player.wait_until(lambda: any(player.model.suggested_counts), pressing=["enter"])
    return player


def get_last_hand_out(player):
    return [e.event.to for e in get_log_entries(player.table, StinkersGiven) if e.event.seat == 0][
        -1
    ]


def test_enter_rolls_and_a_letter_does_not():
    ada = create_dice_driver()
    ada.press_keys("x")
    assert (ada.footer_labels["enter"], get_log_entries(ada.table, Rolled)) == ("roll", [])
    ada.press_keys("enter")
    assert get_log_entries(ada.table, Rolled)[0].event.seat == 0


def test_digit_assigns_die_and_backspace_unassigns_it():
    ada = advance_to_hand_out(create_dice_driver())
    ada.press_keys("3")
    assert ada.model.assigned_counts == (0, 0, 1)
    ada.press_keys("backspace")
    assert ada.model.assigned_counts == (0, 0, 0)


def test_enter_submits_assigned_and_suggested_dice():
    ada = advance_to_hand_out(create_dice_driver())
    ada.press_keys("2")
    expected = tuple(
        map(sum, zip(ada.model.assigned_counts, ada.model.suggested_counts, strict=True))
    )
    ada.press_keys("enter")
    assert get_last_hand_out(ada) == expected


def test_own_seat_number_shows_error_until_next_key():
    ada = advance_to_hand_out(create_dice_driver())
    ada.press_keys("1")
    assert (ada.status_text, ada.model.assigned_counts) == (
        "Little Stinkers go to the other players.",
        (0, 0, 0),
    )
    ada.press_keys("x")
    assert "Hand out" in ada.status_text


def test_hint_preselects_best_hand_out_and_is_logged_once():
    ada = advance_to_hand_out(create_dice_driver())
    ada.press_keys("h", "h")
    assert ada.model.assigned_counts == ada.controller.coach.hint.best.to
    assert len(get_log_entries(ada.table, HintShown)) == 1


def test_win_probabilities_do_not_update_during_roll_animation():
    ada = create_dice_driver(motion=True)
    ada.wait_until(lambda: ada.model.shows_roll_prompt)
    ada.press_keys("c")
    before = ada.model.win_probabilities
    ada.press_keys("enter")
    assert (len(before), ada.model.win_probabilities) == (3, before)
    ada.advance_time(1.2)
    assert ada.model.win_probabilities != before


def test_repeated_enter_does_not_skip_game_over_screen():
    ada = create_dice_driver()
    ada.wait_until(lambda: ada.model.view.is_over, pressing=["enter"])
    for _ in range(5):
        ada.advance_time(0.3)
        ada.press_keys("enter")
    assert ada.rematches == []
    ada.advance_time(1.1)
    ada.press_keys("enter")
    assert len(ada.rematches) == 1


def test_kids_mode_rolls_on_any_letter_and_animation_cannot_be_skipped():
    child = create_kids_player(motion=True)
    child.wait_until(lambda: child.model.shows_roll_prompt)
    child.press_keys("x")
    assert len(get_log_entries(child.table, Rolled)) == 1
    child.press_keys("x", "space", "enter")
    assert child.model.elapsed_ms == 0


def test_kids_mode_gives_all_stinkers_to_one_animal():
    child = advance_to_hand_out(create_kids_player())
    stinkers = child.model.view.turn.count(Face.STINKER)
    child.press_keys("right", "right", "space")
    assert get_last_hand_out(child) == (0, 0, stinkers)
