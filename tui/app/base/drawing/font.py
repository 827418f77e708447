"""A 5x5 pixel font, scalable to larger sizes, for large tiles and headlines."""

from tui.app.base.drawing import ascii_art
from tui.app.base.drawing.canvas import Canvas, Pixels
from tui.terminal.color_roles import ColorRole

FONT_SIZES = (15, 10, 8, 5)  # glyph heights in pixels

_SPRITE_SHEETS = {
    "ABCDEFGHIJKLM": """
        .###. ####. .#### ####. ##### ##### .#### #...# .###. ..### #...# #.... #...#
        #...# #...# #.... #...# #.... #.... #.... #...# ..#.. ...#. #..#. #.... ##.##
        ##### ####. #.... #...# ####. ####. #..## ##### ..#.. ...#. ###.. #.... #.#.#
        #...# #...# #.... #...# #.... #.... #...# #...# ..#.. #..#. #..#. #.... #...#
        #...# ####. .#### ####. ##### #.... .###. #...# .###. .##.. #...# ##### #...#
    """,
    "NOPQRSTUVWXYZ": """
        #...# .###. ####. .###. ####. .#### ##### #...# #...# #...# #...# #...# #####
        ##..# #...# #...# #...# #...# #.... ..#.. #...# #...# #...# .#.#. .#.#. ...#.
        #.#.# #...# ####. #.#.# ####. .###. ..#.. #...# #...# #.#.# ..#.. ..#.. ..#..
        #..## #...# #.... #..#. #..#. ....# ..#.. #...# .#.#. ##.## .#.#. ..#.. .#...
        #...# .###. #.... .##.# #...# ####. ..#.. .###. ..#.. #...# #...# ..#.. #####
    """,
    "0123456789": """
        .###. ..#.. ####. ####. #..#. ##### .###. ##### .###. .###.
        #..## .##.. ....# ....# #..#. #.... #.... ....# #...# #...#
        #.#.# ..#.. .###. .###. ##### ####. ####. ...#. .###. .####
        ##..# ..#.. #.... ....# ...#. ....# #...# ..#.. #...# ....#
        .###. .###. ##### ####. ...#. ####. .###. ..#.. .###. .###.
    """,
    " .,:;!?'\"-_()/&%$#+=↓": """
        .. . .. . .. # ###. # #.# ... ..... .# #. ..# .##.. #...# .#### .#.#. ... ... ..#..
        .. . .. # .# # ...# # #.# ... ..... #. .# ..# .##.. ...#. #.#.. ##### .#. ### ..#..
        .. . .. . .. # .##. . ... ### ..... #. .# .#. ###.# ..#.. .###. .#.#. ### ... #####
        .. . .# # .# . .... . ... ... ..... #. .# #.. #..#. .#... ..#.# ##### .#. ### .###.
        .. # #. . #. # .#.. . ... ... ##### .# #. #.. .##.# #...# ####. .#.#. ... ... ..#..
    """,
    "*": """
        #.#.#
        .###.
        #####
        .###.
        #.#.#
    """,
}

_GLYPHS = {
    char: [row.split()[index] for row in sheet.strip().splitlines()]
    for chars, sheet in _SPRITE_SHEETS.items()
    for index, char in enumerate(chars)
}


_ASCII_PUNCTUATION = str.maketrans(
    {"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-", "…": "..."}
)


def to_font_text(text: str) -> str | None:
    """Return `text` in upper case with ASCII punctuation, or None if the font lacks a character."""
    font_text = text.upper().translate(_ASCII_PUNCTUATION)
    return font_text if set(font_text) <= _GLYPHS.keys() else None


def get_supported_sizes(canvas: Canvas) -> tuple[int, ...]:
    """Return the font sizes that `canvas` can draw as pixels, largest first."""
    return (10,) if canvas.ascii else FONT_SIZES  # only at 10 does each dot fill whole cells


def measure_width(text: str, font_size: int = 5) -> int:
    """Return the width in columns of `text` at `font_size`."""
    gap = _get_letter_spacing(font_size)
    return (
        sum(sum(_compute_dot_sizes(font_size)[: len(_GLYPHS[char][0])]) + gap for char in text)
        - gap
    )


def measure_height(font_size: int) -> int:
    """Return the height in terminal rows of a line at `font_size`."""
    return (font_size + 1) // 2


def draw_text(
    canvas: Canvas,
    x: int,
    y: int,
    text: str,
    color_role: ColorRole,
    font_size: int = 5,
    *,
    lowered: bool = False,
) -> None:
    """Draw `text` in the pixel font, skipping characters that the font lacks.

    `lowered` starts half a row down. A size that `canvas` does not support is drawn as ASCII art.
    """
    for char in filter(_GLYPHS.__contains__, text):
        if font_size not in get_supported_sizes(canvas):
            fallback_lines = [char] if char in "'\"" else ["", "", char]
            inset = (font_size - 5) // 2
            canvas.draw_ascii_art(
                x + inset, y + inset // 2, ascii_art.LETTERS.get(char, fallback_lines), color_role
            )
        else:
            pixels = _render_glyph(char, color_role, font_size)
            top_padding = [[None] * len(pixels[0])] * lowered
            canvas.draw_pixels(x, y, [*top_padding, *pixels], is_text=True)
        x += measure_width(char, font_size) + _get_letter_spacing(font_size)


def _get_letter_spacing(font_size: int) -> int:
    return font_size // 4


def _compute_dot_sizes(font_size: int) -> list[int]:
    """Return the size in pixels of each of a glyph's five rows or columns at `font_size`.

    If `font_size` is not a multiple of 5, the first, middle and last get an extra pixel.
    """
    return [font_size // 5 + (font_size % 5 > 0 and index % 2 == 0) for index in range(5)]


def _render_glyph(char: str, color_role: ColorRole, font_size: int) -> Pixels:
    """Return the pixels of `char`, scaled to `font_size`."""
    dot_sizes = _compute_dot_sizes(font_size)
    rows = (
        [
            color_role if dot == "#" else None
            for dot, n in zip(row, dot_sizes, strict=False)
            for _ in range(n)
        ]
        for row in _GLYPHS[char]
    )
    return [row for row, n in zip(rows, dot_sizes, strict=True) for _ in range(n)]
