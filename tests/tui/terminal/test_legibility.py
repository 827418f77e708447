"""Tests that every theme is legible at every color depth, with any color vision, and in ASCII."""

from itertools import combinations, groupby, product
from unittest.mock import patch

import numpy as np
import pyte
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.color import ColorSystem

from engine.dice.events import Face
from engine.text import strip_control_characters
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing import animals, ascii_art, font
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.dice import PICTURE_DIE_SIZES, SMALL_DIE, draw_die
from tui.app.base.drawing.tiles import BIG, HUGE, LARGE, NORMAL, Tile, draw_tile
from tui.storage.settings import ThemeName
from tui.terminal.capabilities import ColorDepth
from tui.terminal.color_roles import SEAT_COLORS, ColorRole
from tui.terminal.output_filter import get_output_filter, to_ascii
from tui.terminal.palettes import FILL_COLORS, TEXT_COLORS, convert_index_to_rgb

pytestmark = pytest.mark.slow

RGB_GETTER_BY_DEPTH = {
    "true": lambda color: color.rgb,
    "256": lambda color: convert_index_to_rgb(color.index_256),
}
LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
COLOR_VISION_MATRICES = {
    "usual": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
RGB_TO_XYZ = np.array(
    [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
)


def to_linear_rgb(rgb):
    parts = np.array(rgb) / 255
    return np.where(parts <= 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4)


def compute_contrast_ratio(one, other):
    darker, lighter = sorted(RGB_TO_XYZ[1] @ to_linear_rgb(rgb) + 0.05 for rgb in (one, other))
    return lighter / darker


def to_cielab(rgb, vision):
    xyz = (
        RGB_TO_XYZ
        @ np.clip(COLOR_VISION_MATRICES[vision] @ to_linear_rgb(rgb), 0, 1)
        / RGB_TO_XYZ.sum(axis=1)
    )
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def iter_painted_canvases(widget_contents, ascii=False):
    for (widget, content), size in product(widget_contents, [(44, 9), (110, 24)]):
        canvas = Canvas(*size, widget.BACKGROUND, ascii)
        # The widget's app has closed, so the property cannot query it.
        with patch.object(CanvasWidget, "is_touch", False):
            widget.paint_content(canvas, content)
        yield canvas


def render_terminal_output(canvas, color_depth, ascii=False):
    console = type("Console", (), {"_color_system": ColorSystem.TRUECOLOR})
    rows = (canvas.get_row_strip(y).render(console) for y in range(canvas.height))
    return get_output_filter(ThemeName.DARK, color_depth, ascii).filter_output("\r\n".join(rows))


def get_displayed_cells(canvas, color_depth):
    """Return the cells that a terminal with `color_depth` displays for `canvas`."""
    screen = pyte.Screen(canvas.width + 1, canvas.height)
    pyte.Stream(screen).feed(render_terminal_output(canvas, color_depth, canvas.ascii))
    return tuple(tuple(row.values()) for row in screen.buffer.values())


@pytest.fixture(scope="module")
def text_color_pairs(widget_contents):
    """The (foreground, background) roles of every letter and digit, and of help and toast text."""
    runs = (
        run
        for canvas in iter_painted_canvases(widget_contents)
        for y in range(canvas.height)
        for run in canvas.get_row_strip(y)
    )
    styles = {style for text, style, _ in runs if any(map(str.isalnum, text))}
    pairs = {(ColorRole(style.color.name), ColorRole(style.bgcolor.name)) for style in styles}
    assert len(pairs) > 30
    return pairs | {
        (ColorRole.CHALK, ColorRole.BAR),
        *product(SEAT_COLORS, (ColorRole.FELT, ColorRole.FELT_LIGHT)),
    }


@pytest.mark.parametrize("depth", RGB_GETTER_BY_DEPTH)
@pytest.mark.parametrize("theme", ThemeName)
def test_text_meets_the_minimum_contrast_ratio(text_color_pairs, theme, depth):
    min_ratio = 7 if theme is ThemeName.HIGH_CONTRAST else 4.5 if depth == "true" else 4
    get_rgb = RGB_GETTER_BY_DEPTH[depth]
    ratios = {
        (color_role.name, background.name): compute_contrast_ratio(
            get_rgb(TEXT_COLORS[theme, color_role]), get_rgb(FILL_COLORS[theme, background])
        )
        for color_role, background in text_color_pairs
    }
    assert {
        pair: round(float(ratio), 1) for pair, ratio in ratios.items() if ratio < min_ratio
    } == {}


@pytest.mark.parametrize("theme", ThemeName)
def test_text_and_background_hues_differ_in_16_colors(text_color_pairs, theme):
    """Some terminals display a bright background as its non-bright variant."""
    hidden = [
        (color_role.name, background.name)
        for color_role, background in text_color_pairs
        if TEXT_COLORS[theme, color_role].index_16 % 8
        == FILL_COLORS[theme, background].index_16 % 8
    ]
    assert hidden == []


@pytest.mark.parametrize("depth", RGB_GETTER_BY_DEPTH)
@pytest.mark.parametrize("theme", ThemeName)
def test_seat_and_status_colors_are_distinct_with_any_color_vision(theme, depth):
    pairs = [*combinations(SEAT_COLORS, 2), (ColorRole.LIME, ColorRole.WARNING)]
    similar_pairs = {}
    for palette, vision, pair in product((TEXT_COLORS, FILL_COLORS), COLOR_VISION_MATRICES, pairs):
        one, other = (
            to_cielab(RGB_GETTER_BY_DEPTH[depth](palette[theme, color_role]), vision)
            for color_role in pair
        )
        if (distance := np.linalg.norm(one - other)) < 14:
            similar_pairs[palette is FILL_COLORS, vision, pair[0].name, pair[1].name] = round(
                distance
            )
    assert similar_pairs == {}


def test_color_roles_are_unique_and_defined_in_every_theme():
    assert len(ColorRole.__members__) == len(set(ColorRole)) == len(FILL_COLORS) // len(ThemeName)


def test_ascii_output_keeps_row_widths_and_maps_every_symbol(widget_contents):
    for canvas in iter_painted_canvases(widget_contents, ascii=True):
        assert render_terminal_output(canvas, ColorDepth.NONE, ascii=True).isascii()
        for text in (canvas.get_row_strip(y).text for y in range(canvas.height)):
            plain = to_ascii(text)
            assert len(plain) == canvas.width
            assert plain.count("?") == text.count("?") + 2 * text.count("語"), text


@given(st.text().map(strip_control_characters))
def test_to_ascii_preserves_cell_width(text):
    assert to_ascii(text).isascii()
    assert len(to_ascii(text)) == cell_len(text)


def test_to_ascii_strips_accents_and_preserves_escape_sequences():
    assert to_ascii("Zoë\x1b[1mŁe\u0301“語”\n…") == 'Zoe\x1b[1mLe"??"\n.'


def test_text_resembling_a_color_sequence_is_not_modified():
    output = "[38;2;1;2;3m \x1b[38;2H"
    assert (
        get_output_filter(ThemeName.LIGHT, ColorDepth.NONE, False).filter_output(output) == output
    )


@pytest.mark.parametrize("ascii", [False, True])
@pytest.mark.parametrize("color_depth", [ColorDepth.NONE, ColorDepth.SIXTEEN])
def test_faces_animals_and_letters_are_distinct_at_low_color_depth(color_depth, ascii):
    def count_distinct_renderings(draw, items, width, height):
        canvases = {item: Canvas(width, height, ascii=ascii) for item in items}
        for item, canvas in canvases.items():
            draw(canvas, item)
        return len({get_displayed_cells(canvas, color_depth) for canvas in canvases.values()})

    for size in (*PICTURE_DIE_SIZES, SMALL_DIE):
        assert (
            count_distinct_renderings(
                lambda c, face, s=size: draw_die(c, 0, 0, face, s), Face, *size
            )
            == 4
        )
    assert (
        count_distinct_renderings(
            lambda c, n: c.draw_pixels(0, 0, animals.ANIMALS[n]), animals.ANIMALS, 12, 4
        )
        == 5
    )
    for size in (HUGE, BIG, LARGE, NORMAL):
        tiles = list(map(Tile, LETTERS))
        assert (
            count_distinct_renderings(
                lambda c, tile, s=size: draw_tile(c, 0, 0, tile, s), tiles, 16, 7
            )
            == 36
        )


@pytest.mark.parametrize("size", PICTURE_DIE_SIZES)
def test_monochrome_mud_has_no_pair_of_spots_resembling_a_face(size):
    def count_max_spots_per_row(face):
        canvas = Canvas(*size)
        draw_die(canvas, 0, 0, face, size)
        rim = size.width // 8
        rows = (row[rim:-rim] for row in get_displayed_cells(canvas, ColorDepth.NONE))
        lit = ([cell.reverse and cell.data == " " for cell in row] for row in rows)
        return max(sum(not is_lit for is_lit, _ in groupby(row)) for row in lit)

    assert count_max_spots_per_row(Face.MUD) == 1 < count_max_spots_per_row(Face.STINKER)


def test_monochrome_tile_is_reverse_video_and_its_background_is_not():
    canvas = Canvas(7, 3)
    draw_tile(canvas, 1, 0, Tile("A"), NORMAL)
    assert [
        (cell.data, cell.reverse) for cell in get_displayed_cells(canvas, ColorDepth.NONE)[1]
    ] == [
        *[(" ", False), ("▐", False), (" ", True), ("A", True)],
        *[(" ", True), ("▌", False), (" ", False)],
    ]


def test_ascii_art_letter_has_the_size_of_its_font_glyph():
    for char, lines in ascii_art.LETTERS.items():
        assert (len(lines), *set(map(len, lines))) == (
            font.measure_height(5),
            font.measure_width(char),
        )
