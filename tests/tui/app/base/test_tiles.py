"""Answers are legible at every tile size, and special tiles remain distinguishable."""

import re

import pytest

from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.tiles import (
    FLAT,
    NORMAL,
    ONE_LINE,
    SLIM,
    SQUAT,
    build_answer_tiles,
    draw_tile_row,
)

parametrize_tile_sizes = pytest.mark.parametrize("size", [NORMAL, SLIM, *SQUAT, FLAT, *ONE_LINE])


def render_tiles(tiles, size, ascii=False):
    """Return a canvas that shows the answer WIND, spelled with `tiles`."""
    canvas = Canvas(30, size.height, ascii=ascii)
    draw_tile_row(canvas, 0, 0, build_answer_tiles("WIND", tiles), size)
    return canvas


@parametrize_tile_sizes
@pytest.mark.parametrize("ascii", [False, True])
def test_no_marker_glyph_appears_between_letters(size, ascii):
    letters = render_tiles("MI_D", size, ascii).get_row_strip((size.height - 1) // 2).text
    assert re.sub("[ ▐▌│]", "", letters) == "WIND"


@parametrize_tile_sizes
def test_blank_turned_and_missing_tiles_are_distinguishable_without_color(size):
    def get_cell_shapes(tiles):
        return [
            (cell.glyph, cell.underline) for row in render_tiles(tiles, size).rows for cell in row
        ]

    plain, turned, blank, missing = map(get_cell_shapes, ("WIND", "MIND", "_IND", "?IND"))
    assert plain not in (turned, blank, missing)
    assert missing not in (turned, blank)
