"""Key bindings work on any keyboard layout, and when the terminal intercepts a key."""

import pytest

from engine.words.state import Phase
from tests.support.controller_driver import create_dice_driver, create_words_driver
from tests.support.terminal import create_dice_launcher, create_words_launcher, run_local_app

LAYOUT_HINT = "Keys here are A to Z"


def count_layout_hints(terminal):
    return sum(
        notification.message.startswith(LAYOUT_HINT) for notification in terminal.app._notifications
    )


@pytest.mark.parametrize("key", "sSыЫіσΣｓ")
async def test_letter_binding_matches_either_case_and_other_layouts(key):
    async with run_local_app() as terminal:
        await terminal.press_keys(key)
        assert "Preview" in terminal.text


@pytest.mark.parametrize(
    ("key", "placed"), [*((key, (0, 1, 0)) for key in "é２٢२"), ('"', (0, 0, 1))]
)
def test_digit_binding_matches_azerty_and_other_scripts(key, placed):
    ada = create_dice_driver()
    ada.wait_until(lambda: any(ada.model.suggested_counts), pressing=["enter"])
    ada.press_keys(key)
    assert ada.model.assigned_counts == placed


def test_judge_selects_answer_with_azerty_digit_row():
    ada = create_words_driver()
    ada.press_keys("f2")
    ada.wait_until(lambda: ada.model.highlighted_index is not None)
    ada.press_keys("é")
    assert ada.model.highlighted_index == 1


@pytest.mark.parametrize(
    "launcher", [None, create_dice_launcher(motion=False)], ids=["menu", "dice"]
)
async def test_unmapped_letters_show_one_hint_and_question_mark_opens_help(launcher):
    async with run_local_app(launcher) as terminal:
        await terminal.press_keys("ש", "ě")
        assert count_layout_hints(terminal) == 1
        await terminal.press_keys("?")
        assert "HELP" in terminal.lines[0]


async def test_text_input_is_not_treated_as_key_binding():
    async with run_local_app() as terminal:
        terminal.app.screen.handle_key_press("paste", "S")
        await terminal.press_keys("r", *"Ыé&?")
        assert "Search  Ыé&?_" in terminal.text
        assert not count_layout_hints(terminal)
    async with run_local_app(create_words_launcher(motion=False)) as terminal:
        await terminal.press_keys("?", "é")
        assert terminal.app.screen.controller.tray_editor.tray.line.text == "?E"
        assert not count_layout_hints(terminal)


@pytest.mark.parametrize(
    ("first", "second"), [("f1", "ctrl+x"), ("f2", "ctrl+y"), ("f3", "ctrl+t")]
)
async def test_function_key_has_equivalent_control_key(first, second):
    screens = []
    for key in ("f9", first, second):
        async with run_local_app(create_words_launcher(motion=False)) as terminal:
            await terminal.press_keys(key)
            screens.append(terminal.text)
    assert screens[0] != screens[1] == screens[2]


async def test_race_is_paused_while_process_is_suspended():
    async with run_local_app(create_words_launcher(motion=False)) as terminal:
        table, suspensions = terminal.table, []
        terminal.app.handle_suspend_request(
            lambda: suspensions.append(terminal.clock.advance_time(3600))
        )
        while not suspensions:
            await terminal.wait_until_idle()
        await terminal.advance_time(0.1)
        assert terminal.table is table
        assert (terminal.state.phase, terminal.app.screen.controller.view.yelled_seats) == (
            Phase.RACE,
            (),
        )
