"""Generates the README's screenshots from the real app: python -m docs.pictures"""

import asyncio
import os
import re
import tempfile
from collections.abc import Iterator
from html import escape
from itertools import groupby
from pathlib import Path

from rich.color import Color
from textual.strip import Strip

from ai.words.hints import suggest_answers
from docs.pictures.phone import capture_phone_screenshot
from engine.dice.state import DicePhase
from engine.words.pace import Pace
from engine.words.packs import load_builtin_packs
from replays.reader import read_replay
from replays.summary import EXAMPLES_DIRECTORY
from tests.support.terminal import (
    Terminal,
    create_dice_launcher,
    create_words_launcher,
    run_local_app,
)

OUTPUT_DIRECTORY = Path(__file__).parent
CELL_WIDTH, CELL_HEIGHT = 10, 20  # pixels

# Fonts leave gaps between block characters, so these are drawn as rectangles: (left, top, width,
# height) as fractions of a cell.
_BLOCKS = {
    "█": (0, 0, 1, 1),
    "▀": (0, 0, 1, 0.5),
    "▄": (0, 0.5, 1, 0.5),
    "▌": (0, 0, 0.5, 1),
    "▐": (0.5, 0, 0.5, 1),
    "▗": (0.5, 0.5, 0.5, 0.5),
    "▖": (0, 0.5, 0.5, 0.5),
    "▝": (0.5, 0, 0.5, 0.5),
    "▘": (0, 0, 0.5, 0.5),
    **{bar: (0, 1 - n / 8, 1, n / 8) for n, bar in enumerate("▁▂▃▄▅▆▇", start=1)},
}


async def capture_words_screenshot() -> None:
    launcher = create_words_launcher(
        packs=load_builtin_packs(), pace=Pace.NORMAL, seed=18, motion=False
    )
    async with run_local_app(launcher) as terminal:
        card = terminal.table.deck.get_card(terminal.state.prompt)
        await terminal.type_text(
            suggest_answers(card, terminal.state.racks[0], turning=True)[0].text
        )
        while not terminal.state.results:
            if 0 in terminal.table.awaited_seats:
                await terminal.press_keys("enter")
            await terminal.advance_time(1)
        save_svg(terminal, "words")


async def capture_dice_screenshot() -> None:
    async with run_local_app(create_dice_launcher(bots=2, seed=1)) as terminal:
        await terminal.press_keys("c")
        while not (
            terminal.table.awaited_seats
            and terminal.state.phase is DicePhase.HAND_OUT
            and terminal.state.recent
        ):
            assert not terminal.state.is_over, "this seed no longer leads to a hand-out"
            terminal.app.screen.handle_key_press("enter")
        await terminal.wait_until_idle()
        save_svg(terminal, "dice")


async def capture_viewer_screenshot() -> None:
    games = (read_replay(path) for path in sorted(EXAMPLES_DIRECTORY.glob("*.jsonl")))
    replay = next(game for game in games if game.game.id == "dice" and len(game.names) > 3)
    async with run_local_app(lambda app: app.show_replay(replay), (132, 38)) as terminal:
        await terminal.press_keys(*["down"] * 12)
        save_svg(terminal, "viewer")


def save_svg(terminal: Terminal, name: str) -> None:
    """Write the screen of `terminal` to `<name>.svg` in `OUTPUT_DIRECTORY`."""
    rows = terminal.strips
    width, height = rows[0].cell_length * CELL_WIDTH, len(rows) * CELL_HEIGHT
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" font-size="16.6"'
        ' font-family="DejaVu Sans Mono, Menlo, Consolas, monospace"'
        ' shape-rendering="crispEdges">',
        *("".join(_iter_svg_elements(row, y)) for y, row in enumerate(rows)),
        "</svg>\n",
    ]
    (OUTPUT_DIRECTORY / f"{name}.svg").write_text("\n".join(lines), encoding="utf-8")


def _iter_svg_elements(row: Strip, y: int) -> Iterator[str]:
    """Yield the SVG elements that draw `row` at row index `y`."""
    x = 0
    for text, style, _ in row.simplify():
        foreground = _format_hex_color(style.color)
        yield _format_svg_rectangle(x, y, len(text), 1, _format_hex_color(style.bgcolor))
        for block, run in groupby(text, key=_BLOCKS.get):
            glyphs = "".join(run)
            if block:
                left, top, width, height = block
                yield _format_svg_rectangle(
                    x + left, y + top, width * len(glyphs), height, foreground
                )
            else:
                for word in re.finditer(r"\S+", glyphs):
                    yield _format_svg_text(x + word.start(), y, word[0], foreground, style.bold)
            x += len(glyphs)


def _format_svg_text(x: int, y: int, text: str, foreground: str, bold: bool) -> str:
    """Return an SVG text element that starts at the cell (`x`, `y`)."""
    position = (
        f'x="{x * CELL_WIDTH}" y="{y * CELL_HEIGHT + 15}" textLength="{len(text) * CELL_WIDTH}"'
    )
    weight = ' font-weight="bold"' if bold else ""
    return f'<text {position} fill="{foreground}"{weight}>{escape(text)}</text>'


def _format_svg_rectangle(x: float, y: float, width: float, height: float, fill: str) -> str:
    """Return an SVG rectangle element. The position and size are in cells."""
    position = f'x="{x * CELL_WIDTH:g}" y="{y * CELL_HEIGHT:g}"'
    return (
        f'<rect {position} width="{width * CELL_WIDTH:g}" '
        f'height="{height * CELL_HEIGHT:g}" fill="{fill}"/>'
    )


def _format_hex_color(color: Color | None) -> str:
    """Return `color` as "#rrggbb", or "none" if it is None."""
    return color.get_truecolor().hex if color else "none"


if __name__ == "__main__":
    for capture_screenshot in (
        capture_words_screenshot,
        capture_dice_screenshot,
        capture_viewer_screenshot,
        capture_phone_screenshot,
    ):
        with tempfile.TemporaryDirectory() as data_directory:
            os.environ["STINKER_HOME"] = data_directory
            asyncio.run(capture_screenshot())
