"""Drawing of dice: face up after a roll, and in piles on the cards."""

from collections.abc import Sequence
from itertools import product

from textual.geometry import Region, Size

from engine.dice.events import Face
from tui.app.base.drawing import art, ascii_art
from tui.app.base.drawing.canvas import Canvas
from tui.terminal.color_roles import ColorRole

type DicePile = Sequence[tuple[str, ColorRole]]

GIANT_DIE = Size(24, 12)
HUGE_DIE = Size(16, 8)
PICTURE_DIE = Size(8, 4)
SMALL_DIE = Size(6, 3)
PICTURE_DIE_SIZES = (GIANT_DIE, HUGE_DIE, PICTURE_DIE)  # largest first

FACE_SYMBOLS = {Face.BLANK: "    ", Face.STINKER: "^oo^", Face.APPLE: "(`´)", Face.MUD: "~~~~"}
FACE_BACKGROUNDS = {
    Face.BLANK: ColorRole.DIE,
    Face.STINKER: ColorRole.PIG,
    Face.APPLE: ColorRole.APPLE,
    Face.MUD: ColorRole.MUD,
}
FACE_SYMBOL_COLORS = {
    Face.BLANK: ColorRole.FUR,
    Face.STINKER: ColorRole.FUR,
    Face.APPLE: ColorRole.DIE,
    Face.MUD: ColorRole.DIE,
}

_PICTURES = {Face.STINKER: art.PIG_FACE, Face.APPLE: art.APPLE, Face.MUD: art.PUDDLE}
_ASCII_ART = {
    Face.BLANK: ascii_art.BLANK_DIE,
    Face.STINKER: ascii_art.STINKER_DIE,
    Face.APPLE: ascii_art.APPLE_DIE,
    Face.MUD: ascii_art.MUD_DIE,
}
_MIN_PILE_CAPACITY = 12  # piles up to this size use the same scale, so that they can be compared


def draw_die(canvas: Canvas, x: int, y: int, face: Face, size: Size) -> None:
    """Draw one die showing `face`, with its top left corner at (`x`, `y`)."""
    if size == SMALL_DIE:
        canvas.draw_card(Region(x, y, *size), FACE_BACKGROUNDS[face])
        canvas.write_text(x + 1, y + 1, FACE_SYMBOLS[face], FACE_SYMBOL_COLORS[face], bold=True)
        return
    if size == PICTURE_DIE and canvas.ascii:
        canvas.fill_area(Region(x, y, *size), FACE_BACKGROUNDS[face])
        canvas.draw_ascii_art(x, y, _ASCII_ART[face], FACE_SYMBOL_COLORS[face])
        return
    scale = size.width // PICTURE_DIE.width
    # The body is drawn as background, so that the picture stays visible without color.
    canvas.fill_area(Region(x + scale, y, size.width - 2 * scale, size.height), ColorRole.DIE)
    edge = art.scale_pixels([[None], *[[ColorRole.DIE]] * 6, [None]], scale)
    canvas.draw_pixels(x, y, edge)
    canvas.draw_pixels(x + size.width - scale, y, edge)
    if picture := _PICTURES.get(face):
        canvas.draw_pixels(x + scale, y, art.scale_pixels([[None] * 6, *picture], scale))


def draw_pile(canvas: Canvas, area: Region, dice: DicePile) -> None:
    """Draw `dice` in centered rows, as large as fits in `area`.

    Each die is a glyph and a color. The glyph is "■", or "□" for a die that is still to arrive.
    """
    for die_size in () if canvas.ascii else (6, 4, 3):
        column_count, row_count = (
            (area.width + 1) // (die_size + 1),
            (2 * area.height + 1) // (die_size + 1),
        )
        if column_count * row_count >= max(len(dice), _MIN_PILE_CAPACITY):
            _draw_pixel_pile(
                canvas, area, _split_into_rows(dice, column_count, row_count), die_size
            )
            return
    step = 2 if (area.width + 1) // 2 * area.height >= len(dice) else 1
    if len(dice) > area.area:
        dice = [*dice[: area.area - 1], ("+", dice[-1][1])] if area else []
    lines = _split_into_rows(dice, (area.width + step - 1) // step, area.height)
    for y, line in enumerate(lines, start=area.y + (area.height - len(lines)) // 2):
        left = area.x + (area.width - step * (len(line) - 1) - 1) // 2
        for index, (glyph, color_role) in enumerate(line):
            canvas.write_text(left + index * step, y, glyph, color_role)


def _draw_pixel_pile(canvas: Canvas, area: Region, lines: list[DicePile], die_size: int) -> None:
    """Draw rows of dice centered in `area`, each a solid or outlined square of `die_size`
    pixels.
    """
    picture: list[list[ColorRole | None]] = [[None] * area.width for _ in range(2 * area.height)]
    top = (2 * area.height + 1 - len(lines) * (die_size + 1)) // 2
    for row, line in enumerate(lines):
        left = (area.width + 1 - len(line) * (die_size + 1)) // 2
        for column, (glyph, color_role) in enumerate(line):
            for x, y in product(range(die_size), repeat=2):
                if glyph == "■" or {x, y} & {0, die_size - 1}:
                    picture[top + row * (die_size + 1) + y][left + column * (die_size + 1) + x] = (
                        color_role
                    )
    canvas.draw_pixels(area.x, area.y, picture)


def _split_into_rows(dice: DicePile, column_count: int, row_count: int) -> list[DicePile]:
    """Split `dice` into rows of 5 or 10, which are easy to count, or else of `column_count`."""
    preferred_lengths = (
        row_length
        for row_length in (5, 10)
        if row_length <= column_count and row_length * min(row_count, 2) >= len(dice)
    )
    row_length = next(preferred_lengths, max(column_count, 1))
    return [dice[start : start + row_length] for start in range(0, len(dice), row_length)]
