"""Markup, control characters and wide characters in user text cannot corrupt the display."""

import json
import subprocess
import sys

import pytest
from rich.cells import cell_len
from textual import events

from engine.words.cards import Card, Pack
from replays.reader import read_replay
from tests.support.games import FIXTURE_DIRECTORY
from tests.support.terminal import create_dice_launcher, create_words_launcher, run_local_app
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.portrait import SMALL
from tui.app.base.drawing.text import truncate_text
from tui.terminal.color_roles import ColorRole

NAMES = ["[/]", "[b]x", "Zoë", "小明", "Wilhelmina Smyth"]


def find_glyph_columns(line, glyphs):
    return [cell_len(line[:index]) for index, char in enumerate(line) if char in glyphs]


def assert_line_widths(terminal):
    assert {cell_len(line) for line in terminal.lines} == {80}


async def test_names_render_literally_on_dice_cards_and_borders_stay_aligned():
    async with run_local_app(create_dice_launcher(NAMES, bots=0)) as terminal:
        assert_line_widths(terminal)
        assert all(name in terminal.lines[2] for name in NAMES)
        corners = find_glyph_columns(terminal.lines[1], "╭╮┏┓")
        assert [find_glyph_columns(line, "│┃") for line in terminal.lines[2:6]] == [corners] * 4


@pytest.mark.parametrize("name", NAMES)
async def test_name_renders_literally_throughout_words_game(name):
    pack = Pack("p", "P", "", (Card("[@click=app.quit]Why[/]?"),))
    async with run_local_app(
        create_words_launcher(name, packs=(pack,), rounds=1, motion=False)
    ) as terminal:
        assert "[@click=app.quit]Why[/]?" in terminal.text
        assert len({tuple(find_glyph_columns(line, "▐▌")) for line in terminal.lines[2:8]}) == 1
        assert truncate_text(name, SMALL.width) in terminal.text  # below the portrait
        for keys in (["a", "enter"], ["[", "/", "]", "enter"], ["enter"], ["m", "r"]):
            assert_line_widths(terminal)
            await terminal.press_keys(*keys)
            assert name in terminal.text
        assert_line_widths(terminal)


async def test_escape_character_in_replay_file_never_reaches_terminal(data_directory):
    escape_sequence = json.dumps("\x1b]0;x\x07[/]\x9b")[1:-1]
    text = (
        (FIXTURE_DIRECTORY / "words-3.jsonl")
        .read_text()
        .replace("North", escape_sequence)
        .replace("story", escape_sequence)
    )
    (data_directory / "replays").mkdir(parents=True)
    (path := data_directory / "replays" / "game.jsonl").write_text(text)
    (data_directory / "replays" / "\x1b[2J[b].jsonl").write_text(f'"{escape_sequence}"')
    async with run_local_app(lambda app: app.show_replay(read_replay(path))) as terminal:
        for keys in ([], ["right"] * 9, ["end"], ["escape", "r"]):
            await terminal.press_keys(*keys)
            assert "]0;x[/]" in terminal.text
            assert terminal.text.replace("\n", "").isprintable()


def test_overwriting_half_of_wide_character_preserves_row_width():
    canvas = Canvas(6, 1)
    canvas.write_text(0, 0, "小明小明")
    canvas.write_text(1, 0, "e\u0301x", ColorRole.GOLD)
    assert canvas.get_row_strip(0).text == " e\u0301x 小"


def test_word_starting_with_combining_accent_is_wrapped():
    """Runs in a subprocess, because the regression is an infinite loop."""
    code = (
        "from tui.app.base.drawing.text import wrap_text;"
        "print(ascii(wrap_text('a \\u0301bcdef', 3)))"
    )
    wrapped = subprocess.check_output([sys.executable, "-c", code], text=True, timeout=20)
    assert wrapped == "['a', '\\u0301bcd', 'ef']\n"


async def test_escape_character_in_pasted_name_reaches_neither_screen_nor_file(data_directory):
    async with run_local_app() as terminal:
        await terminal.press_keys("2")
        terminal.app.post_message(events.Paste("\x1b[31mAd\x1ba\x07"))
        await terminal.wait_until_idle()
        await terminal.press_keys("enter")
        assert terminal.state.name(0) == "Ada"
        assert terminal.text.replace("\n", "").isprintable()
    (file,) = (data_directory / "replays").iterdir()
    assert "u001b" not in file.read_text()
