"""A pixel font with mostly 3-pixel-wide glyphs, which fits 50% more per line than the
standard one.
"""

from tui.app.base.drawing.canvas import Pixels
from tui.terminal.color_roles import ColorRole

_SPRITE_SHEETS = {
    "ABCDEFGHIJKLM": """
        .#. ##. .## ##. ### ### .### #.# ### ..# #..# #.. #...#
        #.# #.# #.. #.# #.. #.. #... #.# .#. ..# #.#. #.. ##.##
        ### ##. #.. #.# ##. ##. #.## ### .#. ..# ##.. #.. #.#.#
        #.# #.# #.. #.# #.. #.. #..# #.# .#. #.# #.#. #.. #...#
        #.# ##. .## ##. ### #.. .##. #.# ### .#. #..# ### #...#
    """,
    "NOPQRSTUVWXYZ": """
        #..# .##. ##. .##. ##. .## ### #.# #...# #...# #.# #.# ###
        ##.# #..# #.# #..# #.# #.. .#. #.# #...# #...# #.# #.# ..#
        #.## #..# ##. #..# ##. .#. .#. #.# .#.#. #.#.# .#. .#. .#.
        #..# #..# #.. #.#. #.# ..# .#. #.# .#.#. ##.## #.# .#. #..
        #..# .##. #.. .#.# #.# ##. .#. ### ..#.. #...# #.# .#. ###
    """,
    "0123456789": """
        ### .#. ### ### #.# ### ### ### ### ###
        #.# ##. ..# ..# #.# #.. #.. ..# #.# #.#
        #.# .#. ### .## ### ### ### .#. ### ###
        #.# .#. #.. ..# ..# ..# #.# .#. #.# ..#
        ### ### ### ### ..# ### ### .#. ### ###
    """,
    " .,:;!?'\"-_()/&%$#+=↓": """
        .. . .. . .. # ##. # #.# .. ... .# #. ..# .#.. #.# .## .#.#. ... ... .#.
        .. . .. # .# # ..# # #.# .. ... #. .# ..# #.#. ..# ##. ##### .#. ### .#.
        .. . .. . .. # .#. . ... ## ... #. .# .#. .#.. .#. .#. .#.#. ### ... .#.
        .. . .# # .# . ... . ... .. ... #. .# #.. #.## #.. .## ##### .#. ### ###
        .. # #. . #. # .#. . ... .. ### .# #. #.. .### #.# ##. .#.#. ... ... .#.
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


def measure_width(text: str) -> int:
    """Return the width of `text` in the narrow font, in pixels."""
    return sum(len(_GLYPHS[char][0]) + 1 for char in text) - 1


def render_text(text: str, color_role: ColorRole) -> Pixels:
    """Return `text` as a 5-pixel-high bitmap in the narrow font.

    `text` must have been converted by `font.to_font_text`.
    """
    rows = (".".join(_GLYPHS[char][row] for char in text) for row in range(5))
    return [[color_role if dot == "#" else None for dot in row] for row in rows]
