"""A pitch's deadline is shown, never interrupts typing, and makes no later key a command."""

import pytest

from engine.words.events import JudgingMode
from engine.words.pauses import MIN_COUNTDOWN, TYPING_GRACE_MS
from engine.words.state import Phase
from tests.support.controller_driver import create_words_drivers
from tui.controllers.status_message import Severity

PITCH = "it is the only one with a goat"


def type_text(player, text, interval=0):
    for character in text:
        player.controller.handle_key_press("space" if character == " " else character, character)
        player.advance_time(interval)


def yell(player, *keys):
    player.advance_time(0)
    player.press_keys(*player.model.view.rack[:3].lower(), "enter", *keys)


def start_readings(**rules):
    """Return Ada, who yelled last and is the only player not to have sent a pitch."""
    ada, ben, cy = create_words_drivers(judging=JudgingMode.VOTE, **rules)
    yell(ben, "enter")
    yell(cy, "enter")
    yell(ada)
    return ada


def get_pitch(player):
    state = player.table.state
    return state.read[state.find_answer_index(0)].pitch


@pytest.mark.parametrize("hidden", [False, True])
def test_a_slow_typist_finishes_the_pitch(hidden):
    ada = start_readings(hidden=hidden)
    type_text(ada, PITCH[:10], interval=6)
    type_text(ada, PITCH[10:], interval=2)
    ada.press_keys("enter")
    assert get_pitch(ada) == PITCH


def test_only_the_awaited_player_gets_the_warning_and_the_countdown():
    ada = start_readings()
    type_text(ada, "so")
    ada.advance_time(3)
    assert (ada.model.status_message.severity, ada.model.pitch_time_left) == (
        Severity.WARNING,
        7000,
    )
    assert "If you stop typing" in ada.status_text
    assert ada.join_table(1).model.pitch_time_left is None


@pytest.mark.parametrize("text", ["", "half a"])
def test_a_player_who_yelled_long_before_the_readings_still_gets_a_countdown(text):
    ada, ben, cy = create_words_drivers(judging=JudgingMode.VOTE)
    yell(ada)
    type_text(ada, text)
    yell(ben, "enter")
    ada.advance_time(60)
    yell(cy, "enter")
    ada.advance_time(0)
    assert ada.model.pitch_time_left == MIN_COUNTDOWN


@pytest.mark.parametrize("hidden", [False, True])
def test_the_readings_wait_for_an_edit_to_a_sent_pitch(hidden):
    ada, ben, cy = create_words_drivers(judging=JudgingMode.VOTE, hidden=hidden)
    yell(ada, *"so", "enter")
    yell(ben, "enter")
    type_text(ada, " go")
    yell(cy, "enter")
    type_text(ada, "od", interval=2)
    ada.press_keys("enter")
    assert get_pitch(ada) == "so good"


@pytest.mark.parametrize("hurried", [False, True])
def test_keys_after_the_deadline_neither_laugh_nor_vote(hurried):
    ada = start_readings()
    type_text(ada, "it is")
    if hurried:
        ada.table.hurry_players()
    ada.advance_time(ada.table.time_left_ms / 1000)
    assert ada.status_text == "Time's up! Your pitch went as it stood."
    type_text(ada, " the only 1 with a goat", interval=1)
    ada.press_keys("enter")
    state = ada.table.state
    assert (state.phase, state.voted_seats, state.laughs) == (Phase.VOTING, (), frozenset())
    assert get_pitch(ada) == "it is"
    ada.press_keys("space")
    assert len(ada.table.state.laughs) == 1


def test_pressing_space_repeatedly_does_not_prolong_the_guard():
    ada = start_readings()
    type_text(ada, "so")
    ada.advance_time(TYPING_GRACE_MS / 1000)
    type_text(ada, " " * 10, interval=0.5)
    assert len(ada.table.state.laughs) == 1


def test_sending_a_pitch_blocks_no_key():
    ada = start_readings()
    ada.press_keys(*"so", "enter", "space")
    assert len(ada.table.state.laughs) == 1
