"""The value of each color role in each theme and color depth.

Tests check their contrast, for color blindness too.
"""

from itertools import product
from typing import NamedTuple

from tui.storage.settings import ThemeName
from tui.terminal.color_roles import ColorRole

type Rgb = tuple[int, int, int]

# For each theme: a true color, a 256-color index and a 16-color index. The dark theme's true color
# is the role's own value, and high contrast uses its 256-color value. The last column is the
# monochrome tone.
_FILL_TABLE = """
                  dark      light            contrast  none
    FELT          23  0     cfe6d2 151 15    16  0     off
    FELT_LIGHT   236  4     f2faf0 194  7   235  4     off
    BAR          234  0     e6f2e4 194 15   234  0     off
    CHALK        231 15     1c3a2e 235  0   231 15     on
    FAINT        152  7     4f7565 240  8   253  7     on
    GHOST         66  6     8fbba0 108  6    67  6     half
    GOLD         221 11     f5b324 214 11   226 11     on
    WARNING      216  9     f05a4b 167  9   217  9     on
    PAPER        231 15     fffdf5 231  7   231 15     on
    PAD          230  7     fff3b8 229  7   230  7     on
    PRINT        234  0     2a2118 234  0    16  0     off
    PENCIL       240  0     6b5f48 240  0   237  0     off
    RED_PRINT    124  1     b3271e 124  1    88  1     off
    TILE         223 11     f7d58c 222 11   229 11     on
    TILE_SHADE   180 11     e8bb70 179 11   222 11     on
    TILE_EDGE    137  8     a8782f 136  8   136  8     off
    TILE_BACK    179  3     cfa055 179  3   179  3     on
    BLANK_TILE   231 15     ffffff 231  7   231 15     on
    TURNED_TILE  153 14     9fd4f0 117 14   123 14     on
    DIE          231 15     ffffff 231  7   231 15     on
    SNOUT        168  5     d94f7e 168  5   162  5     half
    MUD           94  3     7a4a26  94  3    94  3     off
    MUD_CARD      94  0     ecd9bd 187 15    16  0     off
    MUD_LIGHT    180  3     b98650 137  3   222  3     on
    APPLE        160  1     d42f25 160  1   160  1     half
    APPLE_CARD    52  0     fadcd5 224 15    16  0     off
    LEAF          28  2     2b7a30  28  2    28  2     half
    FUR          233  0     16161c 233  0    16  0     off
    SLATE        239  8     4b4b5a 239  8   240  8     half
    ASH          250  7     b9b9c6 250  7   250  7     on
    BACKCLOTH     67  4     3f7fb5  67  4    25  4     off
    SKY           81 14     69b4ff  68 14    81 14     on
    PIG          211 13     ff96c3 218 13   175 13     on
    LIME         191 10     a5f05a 113 10   191 10     on
    PEACH        215 11     e1872d 172  9   208 11     on
    LILAC        141  7     b478c3 183  7   141  7     on
    MINT         158  6     00a587  36  6   158  6     on
"""

# Thin strokes need more contrast than filled areas, so these roles have other values as text.
_TEXT_TABLE = """
                  dark      light            contrast
    FAINT        152  7     3d5f51 238  0   253  7
    GHOST         73  8     6a9680  65  8   248  7
    GOLD         221 11     7a4a00  58  4   226 11
    WARNING      217  9     870000  52  1   217  9
    TILE         223 11     6b4a10  58  0   229 11
    MUD_LIGHT    229  3     6e4420  52  0   222  3
    MUD           94  0     7a4a26  94  0    52  0
    SKY          189 14     2d5ab4  17  4   195 14
    PIG          217 13     b41e69  89  5   182 13
    LIME         191 10     4b693c  58  2   229 10
    PEACH        222 11     873c00  52  1   215 11
    LILAC        183  7     4b1ea5  55  0   147  7
    MINT          50  6     0f4b4b  24  6   115  6
"""

_COLOR_CUBE = list(product((0, 95, 135, 175, 215, 255), repeat=3))


class PaletteColor(NamedTuple):
    """One color at each color depth."""

    rgb: Rgb
    index_256: int
    index_16: int


def parse_hex_color(hex_color: str) -> Rgb:
    """Parse a color such as "#12392e". The "#" is optional."""
    red, green, blue = bytes.fromhex(hex_color.removeprefix("#"))
    return red, green, blue


def convert_index_to_rgb(index: int) -> Rgb:
    """Return the RGB value of a 256-color `index` from 16 to 255.

    The first sixteen vary by terminal.
    """
    red, green, blue = _COLOR_CUBE[index - 16] if index < 232 else (8 + 10 * (index - 232),) * 3
    return red, green, blue


def _parse_table_rows(table: str) -> dict[ColorRole, list[str]]:
    """Parse a whitespace-separated palette table into each color role's cells, skipping its
    header.
    """
    return {
        ColorRole[name]: cells for name, *cells in map(str.split, table.strip().splitlines()[1:])
    }


def _parse_palette(table: str) -> dict[tuple[ThemeName, ColorRole], PaletteColor]:
    """Parse a palette table into a color for each theme and color role."""
    palette = {}
    for color_role, cells in _parse_table_rows(table).items():
        dark, light, contrast = (list(map(int, cells[column : column + 2])) for column in (0, 3, 5))
        palette[ThemeName.DARK, color_role] = PaletteColor(parse_hex_color(color_role), *dark)
        palette[ThemeName.LIGHT, color_role] = PaletteColor(parse_hex_color(cells[2]), *light)
        palette[ThemeName.HIGH_CONTRAST, color_role] = PaletteColor(
            convert_index_to_rgb(contrast[0]), *contrast
        )
    return palette


FILL_COLORS = _parse_palette(_FILL_TABLE)
TEXT_COLORS = FILL_COLORS | _parse_palette(_TEXT_TABLE)
MONOCHROME_TONES = {
    color_role: cells[-1] for color_role, cells in _parse_table_rows(_FILL_TABLE).items()
}
