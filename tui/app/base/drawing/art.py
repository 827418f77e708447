"""Pixel art, and functions to scale and crop it."""

from tui.app.base.drawing import ascii_art
from tui.app.base.drawing.canvas import Canvas, PixelArt, Pixels
from tui.terminal.color_roles import ColorRole

_PALETTE = {
    ".": None, "P": ColorRole.PIG, "s": ColorRole.SNOUT, "K": ColorRole.FUR, "Y": ColorRole.GOLD,
    "W": ColorRole.DIE, "R": ColorRole.APPLE, "G": ColorRole.LEAF, "B": ColorRole.MUD,
    "b": ColorRole.MUD_LIGHT, "L": ColorRole.LIME,
}  # fmt: skip


def _parse_pixels(rows: str) -> Pixels:
    """Convert whitespace-separated rows of `_PALETTE` characters to pixels."""
    return [[_PALETTE[pixel] for pixel in row] for row in rows.split()]


def _create_pixel_art(ascii_lines: list[str], color_role: ColorRole, rows: str) -> Pixels:
    """Parse `rows` as pixels, with `ascii_lines` in `color_role` as their ASCII fallback."""
    return PixelArt(_parse_pixels(rows), ascii_lines, color_role)


def get_art_background(canvas: Canvas, scale: int) -> ColorRole:
    """Return the background color for the skunk and pig pictures.

    The skunk's black fur needs a lighter color than the table; its ASCII fallback does not.
    """
    return ColorRole.BAR if canvas.ascii and scale == 1 else ColorRole.GHOST


def scale_pixels(picture: Pixels, factor: int) -> Pixels:
    """Return `picture` enlarged by the integer `factor`. Scaling drops any ASCII fallback."""
    if factor == 1:
        return picture
    return [[p for p in row for _ in range(factor)] for row in picture for _ in range(factor)]


PIG = _create_pixel_art(ascii_art.PIG, ColorRole.PIG, """
    .PPP..........PPP.
    .PssPPPPPPPPPPssP.
    ..PPPPPPPPPPPPPP..
    .PPPPKPPPPPPKPPPP.
    PPPPPKPPPPPPKPPPPP
    PPYPPPssssssPPPYPP
    PYYYPPsKssKsPPYYYP
    PPYPPPssssssPPPYPP
    .PPPPPPPPPPPPPPPP.
    ...PPPPPPPPPPPP...
""")  # fmt: skip

PIG_SPITTING = _create_pixel_art(ascii_art.PIG_SPITTING, ColorRole.PIG, """
    .PPP..........PPP.
    .PssPPPPPPPPPPssP.
    ..PPPPPPPPPPPPPP..
    .PPPKKPPPPPPKKPPP.
    PPPPPPssssssPPPPPP
    PPYPPPsKssKsPPPYPP
    PYYYPPPPPPPPPPYYYP
    PPYPPPKKKKKKPPPYPP
    .PPPPKKKKKKKKPPPP.
    ...PPPKKssKKPPP...
""")  # fmt: skip

SKUNK = _create_pixel_art(ascii_art.SKUNK, ColorRole.CHALK, """
    ..............KKKKK...L.
    .KK...KK.....KKWWWKK...L
    .KKKWKKK.....KWWKKWK..L.
    KKKKWKKKK....KWWK.K....L
    KKLKWKLKKWWWWWWKK.....L.
    KKKKWKKKKKKKKKKKK.......
    .KKKsKKKKKKKKKKK........
    ..KKKKKKKKKKKKKK........
    .....KKKKKKKKKKK........
    .....KK.KK.KK.KK........
""")  # fmt: skip

PIG_FACE = _create_pixel_art(ascii_art.PIG_FACE, ColorRole.PIG, """
    s....s
    PPPPPP
    PKPPKP
    PPssPP
    PPssPP
    .PPPP.
""")  # fmt: skip

APPLE = _create_pixel_art(ascii_art.APPLE, ColorRole.WARNING, """
    ...GG.
    .RGRR.
    RRRRRR
    RRRRRR
    RRRRRR
    .RRRR.
""")  # fmt: skip

# Flat, plain and asymmetric: without color, any two spots would look like the pig's eyes or ears.
PUDDLE = _parse_pixels("""
    ......
    ....B.
    ......
    .BBB..
    BBBBBB
    .BBBB.
""")

WIDE_PUDDLE = _create_pixel_art(ascii_art.PUDDLE, ColorRole.MUD_LIGHT, """
    ........
    .....b..
    ........
    .bbbb...
    bbbbbbbb
    ..bbbbb.
""")  # fmt: skip


def crop_pixels(picture: Pixels, width: int, left: int | None = None) -> Pixels:
    """Return at most `width` columns of `picture`, starting at `left`, or centered if that
    is None.
    """
    if len(picture[0]) <= width:
        return picture
    start = (len(picture[0]) - width) // 2 if left is None else left
    rows = [row[start : start + width] for row in picture]
    if isinstance(picture, PixelArt):
        return PixelArt(
            rows, [line[start : start + width] for line in picture.ascii_lines], picture.color_role
        )
    return rows
