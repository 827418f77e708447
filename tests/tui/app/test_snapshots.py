"""Text snapshots of the screens, at the standard size and a large one.

`make snapshots` rewrites them.
"""

from copy import replace

import pytest

from engine.words.cards import Card, Pack
from engine.words.state import Phase
from tests.support.games import FIXTURE_DIRECTORY
from tests.support.terminal import (
    TERMINAL_SIZES,
    create_dice_launcher,
    create_words_launcher,
    run_local_app,
)
from tui.controllers.kids import create_kids_setup

pytestmark = pytest.mark.parametrize("size", TERMINAL_SIZES, ids=lambda size: "{}x{}".format(*size))


@pytest.fixture
def assert_snapshot(snapshot, size):
    snapshot.snapshot_dir = FIXTURE_DIRECTORY.parent / "snapshots" / "{}x{}".format(*size)
    return lambda terminal, name: snapshot.assert_match(terminal.text, f"{name}.txt")


async def test_menu_screens_match_snapshots(assert_snapshot, size):
    async with run_local_app(size=size) as terminal:
        assert_snapshot(terminal, "menu")
        await terminal.press_keys("f1")
        assert_snapshot(terminal, "menu-help")
        await terminal.press_keys("escape", "b")
        assert_snapshot(terminal, "bots")
        await terminal.press_keys("escape", "f")
        assert_snapshot(terminal, "friends")
        for key, name in (("1", "words-setup"), ("2", "dice-setup")):
            await terminal.press_keys("escape", key)
            assert_snapshot(terminal, name)
            await terminal.press_keys("f1")
            assert_snapshot(terminal, f"{name.removesuffix('-setup')}-help")
            await terminal.press_keys("escape")


async def test_words_screens_match_snapshots(assert_snapshot, size):
    async with run_local_app(create_words_launcher(rounds=2), size) as terminal:
        await terminal.advance_time(0.7)
        assert_snapshot(terminal, "words-1-deal")
        await terminal.advance_time(61)
        await terminal.type_text("wet mess!")
        assert_snapshot(terminal, "words-2-race")
        await terminal.press_keys("escape")
        assert_snapshot(terminal, "pause")
        await terminal.press_keys("enter", "enter")
        await terminal.wait_until(lambda: terminal.state.read)
        await terminal.advance_time(1)
        assert_snapshot(terminal, "words-3-reading")
        await terminal.wait_until(
            lambda: terminal.state.reader_seat == 0 and terminal.table.pause_elapsed_ms is None
        )
        await terminal.type_text("Sad.")
        assert_snapshot(terminal, "words-4-pitch")
        await terminal.press_keys("enter")
        await terminal.wait_until(lambda: terminal.state.results)
        await terminal.advance_time(2)
        assert_snapshot(terminal, "words-5-verdict")
        await terminal.press_keys("enter")
        await terminal.advance_time(0.5)
        assert_snapshot(terminal, "words-6-pass")
        await terminal.press_keys("enter", "f2")
        await terminal.wait_until(
            lambda: (
                terminal.state.phase is Phase.JUDGING and terminal.table.pause_elapsed_ms is None
            )
        )
        await terminal.advance_time(1)
        assert_snapshot(terminal, "words-7-judging")
        await terminal.press_keys("enter", "enter", "enter")
        assert_snapshot(terminal, "words-8-standings")


async def test_words_screens_with_maximum_length_text_match_snapshots(assert_snapshot, size):
    prompt = ("What the very tired museum guard said to the mummy " * 4)[:160]
    pack = Pack("long", "Long", "", (Card(prompt, frames=("[a|the|my|no|so|oh] [nap|rest|tea]",)),))
    async with run_local_app(
        create_words_launcher("Wilhelmina Smyth", bots=5, packs=(pack,), motion=False), size
    ) as terminal:
        terminal.app.screen.handle_key_press("paste", terminal.state.racks[0] + "49" + "!?" * 8)
        await terminal.wait_until_idle()
        assert_snapshot(terminal, "words-longest-race")
        await terminal.press_keys("enter")
        terminal.app.screen.handle_key_press("paste", "It goes on and on, and on. " * 5)
        await terminal.press_keys("enter")
        assert_snapshot(terminal, "words-longest-verdict")


async def test_dice_screens_match_snapshots(assert_snapshot, size):
    async with run_local_app(create_dice_launcher(bots=4, seed=77), size) as terminal:
        assert_snapshot(terminal, "dice-1-turn")
        await terminal.press_keys("enter")
        await terminal.advance_time(1)
        assert_snapshot(terminal, "dice-2-tumble")
        await terminal.advance_time(2)
        await terminal.press_keys("3")
        assert_snapshot(terminal, "dice-3-hand-out")
    async with run_local_app(create_dice_launcher(bots=4, seed=3), size) as terminal:
        while not terminal.state.is_over:
            terminal.app.screen.handle_key_press("enter")
        await terminal.wait_until_idle()
        assert_snapshot(terminal, "dice-4-won")


async def test_nineteen_dice_match_snapshots(assert_snapshot, size):
    async with run_local_app(create_dice_launcher(["Ada"], bots=1), size) as terminal:
        terminal.table.state = replace(terminal.state, cards=(19, 1))
        terminal.app.screen.redraw_screen()
        await terminal.wait_until_idle()
        assert_snapshot(terminal, "dice-19-held")
        await terminal.press_keys("enter")
        await terminal.advance_time(2)
        assert_snapshot(terminal, "dice-19-rolled")


async def test_first_game_tips_and_hint_match_snapshots(assert_snapshot, size):
    async with run_local_app(create_words_launcher(motion=False), size, tips=True) as terminal:
        assert_snapshot(terminal, "words-tip")
    async with run_local_app(
        create_dice_launcher(seed=77, motion=False), size, tips=True
    ) as terminal:
        assert_snapshot(terminal, "dice-tip")
        await terminal.press_keys("c", "enter", "h")
        assert_snapshot(terminal, "dice-hint")


async def test_kids_screens_match_snapshots(assert_snapshot, size):
    async with run_local_app(size=size) as terminal:
        await terminal.press_keys("k")
        assert_snapshot(terminal, "kids-1-line-up")
        await terminal.press_keys("r", "space", "space")
        assert_snapshot(terminal, "kids-2-rules")
        terminal.app.start_new_game(replace(create_kids_setup(2, 2, motion=False), seed=77))
        await terminal.wait_until_idle()
        await terminal.press_keys("space")
        assert_snapshot(terminal, "kids-3-hand-out")
        while not terminal.state.is_over:
            terminal.app.screen.handle_key_press("space")
        await terminal.wait_until_idle()
        assert_snapshot(terminal, "kids-4-won")
