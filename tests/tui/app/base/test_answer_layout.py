"""How `AnswerLayout` fits an answer's tiles, byline, pitch and badges in a given space."""

import pytest
from textual.geometry import Region

from tui.app.base.drawing.answer_layout import (
    AnswerLayout,
    AnswerParts,
    BylinePosition,
    choose_common_tile_size,
)
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.tiles import NORMAL, ONE_LINE, SLIM, build_answer_tiles
from tui.terminal.color_roles import ColorRole

ONE_CELL = ONE_LINE[-1]
POINTS_BADGE = "+7", ColorRole.GOLD


def create_parts(text="WET SOCK", **fields):
    return AnswerParts(build_answer_tiles(text, ""), **fields)


def render_lines(parts, width, height, max_tile_height=None, **options):
    """Draw `parts` at one cell per tile, on a canvas with a margin that shows any overflow."""
    canvas = Canvas(width + 10, height)
    layout = AnswerLayout(parts, width, max_tile_height, sizes=[ONE_CELL], **options)
    layout.draw_answer(canvas, Region(0, 0, width, height))
    return [canvas.get_row_strip(y).text.rstrip() for y in range(height)]


@pytest.mark.parametrize(
    ("byline", "expected_lines"),
    [
        (BylinePosition.ABOVE, ["Ada                 +7", "WET SOCK"]),
        (BylinePosition.LEFT, ["Ada   WET SOCK      +7", ""]),
        (BylinePosition.RIGHT, ["WET SOCK  Ada       +7", ""]),
        (BylinePosition.BELOW, ["WET SOCK            +7", "Ada"]),
    ],
)
def test_byline_is_drawn_at_its_position(byline, expected_lines):
    parts = create_parts(name="Ada", badges=[POINTS_BADGE])
    assert render_lines(parts, 22, 2, byline=byline, column_width=6) == expected_lines


def test_name_follows_tiles_if_area_has_no_row_below():
    assert render_lines(create_parts(name="Ada", pitch="“Trust me”"), 22, 1) == ["WET SOCK Ada"]


@pytest.mark.parametrize(
    ("byline", "expected_lines"),
    [
        (BylinePosition.BELOW, ["Ada “Trust me,", "it is wet”"]),
        (BylinePosition.BELOW_HANGING, ["Ada  “Trust me,", "     it is wet”"]),
    ],
)
def test_pitch_wraps_after_name(byline, expected_lines):
    parts = create_parts(name="Ada", pitch="“Trust me, it is wet”")
    assert render_lines(parts, 16, 3, byline=byline)[1:] == expected_lines


def test_name_is_truncated_before_its_badge():
    parts = create_parts(name="Wilhelmina", name_badge=POINTS_BADGE)
    assert render_lines(parts, 18, 1, byline=BylinePosition.RIGHT) == ["WET SOCK  Wilh… +7"]


def test_badges_reduce_tile_size():
    assert AnswerLayout(create_parts("SOUP"), 20, 3).tile_size is NORMAL
    assert AnswerLayout(create_parts("SOUP", badges=[POINTS_BADGE]), 20, 3).tile_size is SLIM


def test_tiles_shrink_before_wrapping_unless_wrapping_is_preferred():
    unwrapped = AnswerLayout(create_parts(), 20, 6)
    wrapped = AnswerLayout(create_parts(), 20, 6, prefer_wrapping=True)
    assert (unwrapped.tile_size, len(unwrapped.rows)) == (ONE_LINE[1], 1)
    assert (wrapped.tile_size, len(wrapped.rows)) == (NORMAL, 2)


def test_answer_that_does_not_fit_is_clipped_to_area_and_badges():
    parts = create_parts("LUKEWARM SOUP FOR TWO", badges=[POINTS_BADGE])
    assert not AnswerLayout(parts, 11, 2).fits
    assert render_lines(parts, 11, 1, max_tile_height=1) == ["LUKEWARM +7"]
    assert render_lines(parts, 11, 2, max_tile_height=2) == ["LUKEWARM +7", "SOUP FOR TW"]


def test_badges_of_text_answer_move_to_their_own_row_if_last_row_is_full():
    parts = create_parts(badges=[POINTS_BADGE])
    assert render_lines(parts, 9, 2, as_text=True) == ["WET SOCK", "       +7"]


def test_common_tile_size_is_that_of_longest_answer():
    answers = [build_answer_tiles(text, "") for text in ("OX", "SOUP")]
    assert choose_common_tile_size(answers, 16, 3) is SLIM
    assert choose_common_tile_size(answers, 1, 3) is ONE_CELL
