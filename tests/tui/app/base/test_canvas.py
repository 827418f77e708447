"""The canvas's diffing and caching give the same result as drawing in full."""

import gc

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from textual.geometry import Region

from tui.app.base.drawing.canvas import Canvas, Span
from tui.app.base.drawing.tiles import LARGE, NORMAL, SLIM, Tile, TileStyle, draw_tile
from tui.terminal.color_roles import ColorRole

WIDTH, HEIGHT = 8, 2
COLOR_ROLES = st.sampled_from([ColorRole.GOLD, ColorRole.FELT])
WRITES = st.lists(
    st.tuples(
        st.integers(-4, WIDTH + 1),
        st.integers(-1, HEIGHT),
        st.text("ab語e\u0301─", max_size=6),
        COLOR_ROLES,
        st.none() | COLOR_ROLES,
    ),
    max_size=4,
)


def create_canvas(writes):
    canvas = Canvas(WIDTH, HEIGHT)
    for write in writes:
        canvas.write_text(*write)
    return canvas


def get_lines(canvas):
    return [canvas.get_row_strip(y).text for y in range(canvas.height)]


def test_wide_character_is_drawn_completely_or_not_at_all():
    assert get_lines(create_canvas([(-1, 0, "語語語語語")]))[0] == " 語語語 "
    assert get_lines(create_canvas([(0, 0, "語語語語"), (1, 0, "ab")]))[0] == " ab 語語"
    assert get_lines(create_canvas([(0, 1, "語"), (6, 0, "ab")])) == ["      ab", "語      "]


@given(WRITES, WRITES)
def test_changed_spans_cover_all_differences_and_split_no_character(common, more):
    before, after = create_canvas(common), create_canvas(common + more)
    patched = before.rows
    for y, left, right in after.compute_changed_spans(before):
        assert patched[y][left:right] != after.rows[y][left:right]
        patched[y][left:right] = after.rows[y][left:right]
        runs = after.get_span_content(Span(y, left, right)).to_styled_runs()
        assert sum(cell_len(text) for text, _ in runs) == right - left
    assert patched == after.rows


def test_changed_span_is_minimal():
    before = create_canvas([(0, 1, "abcdefgh")])
    assert create_canvas([(0, 1, "abXdYfgh")]).compute_changed_spans(before) == [Span(1, 2, 5)]


@pytest.mark.parametrize("size", [LARGE, NORMAL, SLIM])
@pytest.mark.parametrize("x", [-2, 1, 9])
def test_cached_tile_equals_uncached_tile(size, x, monkeypatch):
    def iter_renderings():
        for style in TileStyle:
            for background in (ColorRole.FELT, ColorRole.FELT_LIGHT):
                canvas = Canvas(12, 5)
                canvas.fill_area(Region(0, 1, 12, 4), background)
                canvas.write_text(0, 2, "語" * 6)
                draw_tile(canvas, x, 1, Tile("Q", style), size)
                yield [canvas.get_row_strip(y) for y in range(5)]

    cached_renderings = list(iter_renderings())
    monkeypatch.setattr(
        Canvas, "draw_cached", lambda self, x, y, _w, _h, draw, *details: draw(self, x, y, *details)
    )
    assert cached_renderings == list(iter_renderings())


def test_dividing_a_strip_creates_no_reference_cycle():
    line = create_canvas([]).get_row_strip(0)
    assert line.divide([WIDTH]) == [line]
    assert not [referrer for referrer in gc.get_referrers(line) if isinstance(referrer, list)]
