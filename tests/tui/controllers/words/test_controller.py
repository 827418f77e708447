"""Key handling in the word game's controller, without a terminal."""

import pytest

from engine.errors import Illegal
from engine.events import HintShown
from engine.words.events import AnswerRead
from engine.words.pace import Pace
from engine.words.state import Phase
from tests.support.controller_driver import create_words_driver
from tests.support.games import get_log_entries
from tui.controllers.status_message import Severity


def spell_answer(player, length=3):
    """Type the first `length` letters of the rack, and return them."""
    player.press_keys(*(word := player.model.view.rack[:length]).lower())
    return word


def advance_to_judging(player):
    """Volunteer `player` as the judge, wait for judging to begin, and return `player`."""
    player.press_keys("f2")
    player.wait_until(lambda: player.model.highlighted_index is not None)
    return player


def test_letters_spell_backspace_deletes_and_enter_yells():
    ada = create_words_driver()
    word = spell_answer(ada, 4)
    ada.press_keys("backspace", "enter")
    assert ada.table.state.find_yelled_answer(0).text == word[:3]


def test_enter_on_empty_tray_does_not_yell():
    ada = create_words_driver()
    ada.press_keys("enter")
    assert (ada.model.view.phase, ada.model.view.yelled_seats) == (Phase.RACE, ())


def test_character_without_tile_shows_temporary_warning():
    ada = create_words_driver()
    ada.press_keys("語")
    assert (ada.model.tray.tiles, ada.model.status_message.severity) == ("", Severity.WARNING)
    ada.advance_time(3)
    assert ada.model.status_message.severity is Severity.NORMAL


def test_letter_typed_during_deal_skips_animation_and_reaches_tray():
    ada = create_words_driver(motion=True)
    assert ada.footer_labels == {"enter": "skip ahead"}
    letter = spell_answer(ada, 1)
    assert (ada.model.view.phase, ada.model.tray.line.text) == (Phase.RACE, letter)


def test_letters_after_yell_form_pitch_and_enter_submits_it():
    ada = create_words_driver()
    spell_answer(ada)
    ada.press_keys("enter")
    ada.wait_until(lambda: ada.footer_labels.get("enter") == "skip the pitch")
    ada.press_keys(*"wow")
    assert ada.footer_labels["enter"] == "read it out"
    ada.press_keys("enter")
    assert [e.event.pitch for e in get_log_entries(ada.table, AnswerRead) if e.event.seat == 0] == [
        "wow"
    ]


@pytest.mark.parametrize("key", ["2", "down", "up", "tab"])
def test_judge_highlights_answer_and_enter_picks_it(key):
    ada = advance_to_judging(create_words_driver())
    second = ada.model.view.read[1].seat
    ada.advance_time(1)
    ada.press_keys(key, "enter")
    assert ada.table.state.results[0].winner.seat == second


def test_late_yell_does_not_pick_winner():
    ada = create_words_driver(pace=Pace.FAST)
    spell_answer(ada)
    ada.wait_until(lambda: ada.model.highlighted_index is not None)
    ada.press_keys("enter")
    assert (ada.table.state.results, ada.model.status_message.severity) == ((), Severity.WARNING)
    ada.advance_time(1)
    ada.press_keys("enter")
    assert len(ada.table.state.results) == 1


def test_late_typing_does_not_skip_readings():
    ada = create_words_driver(pace=Pace.FAST, motion=True)
    spell_answer(ada)
    ada.wait_until(lambda: ada.model.view.judge == 0)
    ada.press_keys(*"more")
    assert (ada.controller.is_pausing, ada.model.view.read) == (True, ())


def test_hints_are_logged_and_last_hint_fills_tray():
    ada = create_words_driver()
    ada.press_keys("f3")
    assert (ada.model.status_message.severity, len(get_log_entries(ada.table, HintShown))) == (
        Severity.ADVICE,
        1,
    )
    ada.press_keys("f3", "f3")
    assert ada.model.tray.tiles
    assert ada.model.tray.line.text in ada.status_text


def test_hint_key_is_unhandled_when_coach_is_disallowed():
    assert not create_words_driver(allows_coach=False).controller.handle_key_press("f3")


def test_a_spectator_has_no_keys_and_no_tray():
    eve = create_words_driver(seats=())
    eve.press_keys("a", "enter", "f2")
    assert (eve.footer_labels, eve.model.tray, eve.table.state.volunteer_seat) == ({}, None, None)


def test_replay_is_unavailable_until_game_is_over():
    ada = advance_to_judging(create_words_driver(rounds=1))
    with pytest.raises(Illegal, match="secrets"):
        ada.controller.client.build_replay()
    ada.wait_until(lambda: ada.model.view.is_over, pressing=["enter"])
    assert ada.controller.client.build_replay().states[-1] == ada.table.state
