"""Every widget paints within its canvas, at any size."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from textual.geometry import Region

from replays.reader import read_replay
from tests.support.games import FIXTURE_DIRECTORY
from tests.support.terminal import create_dice_launcher, create_words_launcher, run_local_app
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.dice import draw_pile
from tui.terminal.color_roles import ColorRole

pytestmark = pytest.mark.slow

WIDTHS = (1, 2, 5, 11, 20, 33, 47, 80, 111, 250)
HEIGHTS = (1, 2, 3, 6, 9, 14, 45)


def create_viewer_launcher(game):
    return lambda app: app.show_replay(read_replay(FIXTURE_DIRECTORY / f"{game}-3.jsonl"))


@pytest.mark.parametrize(
    ("launcher", "keys"),
    [
        (None, ["b", "escape", "2"]),
        (None, ["k", "r", "space", "space", "escape", "enter", "space"]),
        (create_dice_launcher(seed=77, motion=False), ["enter", "enter", "escape"]),
        (create_words_launcher(rounds=1, motion=False), ["a", "enter", "enter", "enter"]),
        (create_viewer_launcher("dice"), ["end"]),
        (create_viewer_launcher("words"), ["right"]),
    ],
    ids=["menus", "kids", "dice", "words", "dice replay", "words replay"],
)
async def test_every_widget_paints_within_bounds_at_any_size(launcher, keys):
    content_by_widget = {}
    async with run_local_app(launcher) as terminal:
        for key in keys:
            await terminal.press_keys(key)
            content_by_widget |= {
                w: w.content
                for w in terminal.app.screen.query(CanvasWidget)
                if w.content is not None
            }
        for widget, content in content_by_widget.items():
            for canvas in (Canvas(width, height) for width in WIDTHS for height in HEIGHTS):
                widget.paint_content(canvas, content)
                assert {len(row) for row in canvas.rows} == {canvas.width}


@settings(max_examples=200)
@given(st.integers(0, 20), st.integers(10, 120), st.integers(2, 14))
def test_dice_pile_draws_every_die(count, width, height):
    canvas = Canvas(width, height)
    draw_pile(canvas, Region(0, 0, width, height), [("■", ColorRole.DIE)] * count)
    text = "".join(canvas.get_row_strip(y).text for y in range(height))
    pixels = 2 * text.count("█") + text.count("▀") + text.count("▄")
    assert count in (text.count("■") + pixels / side**2 for side in (3, 4, 6))
