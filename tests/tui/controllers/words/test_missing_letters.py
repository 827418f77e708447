"""Typing letters that the rack lacks, and the respelling that is then offered."""

from concurrent.futures import Future

import pytest

from engine.clock import ManualClock
from engine.words.state import Phase
from tests.support.controller_driver import create_words_driver, create_words_drivers
from tests.tui.controllers.test_hotseat import create_hotseat_player, dismiss_handover
from tui.controllers.instructions import get_touch_text
from tui.controllers.keys import dispatch_key
from tui.controllers.words.tray_editor import LETTERS, SYMBOLS, TrayEditor
from tui.controllers.words.tray_model import TrayModel

TYPED_TEXT, RESPELLED_TEXT = "BATHING IN GRAVY", "BATHIN IN GRAVY"


class DeferredExecutorClock(ManualClock):
    """A manual clock whose executor runs a job only when `run_last_job` is called."""

    def __init__(self):
        super().__init__()
        self.jobs = []

    def run_in_executor(self, executor, function):
        self.jobs.append((Future(), function))
        return self.jobs[-1][0]

    def run_last_job(self):
        future, work = self.jobs[-1]
        future.set_result(work())


def create_editor(clock, drafts=None):
    """Return a tray editor with `TYPED_TEXT` entered. Each draft change is appended to `drafts`."""
    on_change = ([] if drafts is None else drafts).append
    editor = TrayEditor(TrayModel("BATHININGRA", False), lambda: 0, on_change, clock)
    editor.insert_text(TYPED_TEXT)
    return editor


def press_key(editor, name):
    dispatch_key(editor.get_key_bindings(), name, "", editor.insert_text)


def test_missing_letters_are_kept_and_listed_then_respelling_is_offered():
    clock, drafts = ManualClock(), []
    editor = create_editor(clock, drafts)
    assert (editor.tray.line.text, editor.tray.assigned_tiles) == (TYPED_TEXT, "BATHINGIN_RA_?")
    assert [*editor.tray.iter_accessible_text()][-1] == "No tiles for: Y"
    assert (editor.build_status_message().text, drafts[-1]) == ("No Y left.", "BATHING IN")
    clock.advance_time(editor.get_redraw_delay_ms() / 1000)
    editor.poll_respelling()
    assert editor.build_status_message().text == f"No Y left. Enter respells it “{RESPELLED_TEXT}”"
    assert (
        get_touch_text(editor.build_status_message().text)
        == f"No Y left. Tap ▶ to respell it “{RESPELLED_TEXT}”"
    )
    assert (editor.tray.line.text, drafts[-1], editor.get_redraw_delay_ms()) == (
        TYPED_TEXT,
        RESPELLED_TEXT,
        None,
    )


def test_enter_applies_respelling_up_reverts_it_and_second_enter_submits():
    editor = create_editor(ManualClock())
    assert (editor.enter_description, editor.confirm_answer(), editor.tray.line.text) == (
        "respell",
        "",
        RESPELLED_TEXT,
    )
    press_key(editor, "up")
    assert editor.tray.line.text == TYPED_TEXT
    assert (editor.confirm_answer(), editor.enter_description, editor.confirm_answer()) == (
        "",
        "Stinker!",
        RESPELLED_TEXT,
    )


def test_typing_starts_no_search_and_stale_respelling_is_discarded():
    clock = DeferredExecutorClock()
    editor = create_editor(clock)
    editor.poll_respelling()
    assert not clock.jobs
    assert editor.confirm_answer() == editor.confirm_answer() == ""
    editor.insert_text("!")
    editor.confirm_answer()
    assert len(clock.jobs) == 1
    for expected_text in (f"{TYPED_TEXT}!", f"{RESPELLED_TEXT}!"):
        clock.run_last_job()
        editor.poll_respelling()
        assert editor.tray.line.text == expected_text


@pytest.mark.parametrize(
    ("typed", "expected"), [("AB, 46 9 A", "AB, 46"), ("AB, 469", "AB"), ("A469B!", "A46B!")]
)
def test_unspellable_text_is_truncated_at_word_boundary_when_possible(typed, expected):
    assert TrayModel("AB", False, typed).truncated_text == expected


def test_game_completes_when_every_answer_has_missing_letters():
    ada = create_words_driver()
    for _ in range(200):
        if ada.model.view.phase is Phase.RACE and not ada.model.tray.tiles:
            ada.press_keys(*"quick jazzy vixens")
        if not ada.model.view.is_over:
            ada.press_keys("enter")
            ada.advance_time(1)
    assert ada.model.view.is_over
    assert all(0 in [answer.seat for answer in result.answers] for result in ada.model.view.results)


@pytest.mark.parametrize("hurried", [False, True])
def test_displayed_respelling_is_submitted_on_timeout(hurried):
    ada, ben, _ = create_words_drivers(seconds=None if hurried else 12)
    word = ada.model.view.rack[:3]
    ben.press_keys(*ben.model.view.rack[:2], "enter")
    if hurried:
        ada.table.hurry_players()
    ada.advance_time(3)
    ada.press_keys(*f"{word} 49 and")
    ada.press_keys(*" 6" * 3)
    respelling = ada.status_text.partition("It will count as “")[2].removesuffix("”")
    assert respelling.startswith(f"{word} 49")
    ada.advance_time(10)
    assert ada.table.state.find_yelled_answer(0).text == ada.model.tray.line.text == respelling


def test_f4_shows_symbol_picker_until_symbol_is_typed():
    editor = TrayEditor(TrayModel("A", False), lambda: 0, lambda _: None, ManualClock())
    press_key(editor, "f4")
    assert (editor.picker_characters, len(SYMBOLS)) == (SYMBOLS, len(LETTERS))
    editor.insert_text("!")
    assert (editor.picker_characters, editor.tray.line.text) == ("", "!")


def test_hotseat_timeout_submits_respelling():
    player = create_hotseat_player(seconds=5)
    dismiss_handover(player)
    word = player.model.view.rack[:3]
    player.press_keys(*f"{word} 469")
    player.advance_time(6)
    assert (player.model.view.draft, player.model.tray.line.text) == (word, word)
