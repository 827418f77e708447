"""Portraits of bots and humans, in each mood and size."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from textual.geometry import Size

from ai.characters import Mood
from engine.game import BaseState
from tui.app.base.drawing.art import scale_pixels
from tui.app.base.drawing.canvas import Canvas, PixelArt, Pixels
from tui.app.base.drawing.heads import HEADS, HUMAN_HEAD, PALETTE, HeadArt, HeadBitmap
from tui.terminal.color_roles import ColorRole, get_seat_color

SMALL, LARGE, HUGE = SIZES = Size(9, 4), Size(17, 6), Size(34, 12)  # in cells
PORTRAIT_WIDTH = SMALL.width

# (eye, mouth) pixel patterns for each size and mood. An eye starts one row above `eye_row`.
_FEATURES = {
    (LARGE, Mood.THINKING): (".KK .KK", "..KKK"),
    (LARGE, Mood.DELIGHTED): ("... .K. K.K", "KKKKK .KRK."),
    (LARGE, Mood.CRESTFALLEN): ("... KKK .U. .U.", ".KKK. K...K"),
    (SMALL, Mood.THINKING): ("K", ".KK"),
    (SMALL, Mood.DELIGHTED): (". K", "KKK .R."),
    (SMALL, Mood.CRESTFALLEN): (". K U U", "K"),
}
_SMILING_EYE = ".K. K.K"  # for a small portrait that has no mouth
# Drawn only on background pixels.
_CONFETTI_POSITIONS = ((0, 0), (-1, 1), (-3, 0), (0, 3), (0, -1), (-1, -2), (-3, -1))
_ASCII_FEATURES = dict(zip(Mood, ("oo_", "oO~", "^^U", "TTn"), strict=True))


class Portrait(NamedTuple):
    """The parameters of a portrait. `character` is a bot character's name, or None for a human."""

    character: str | None
    color_role: ColorRole
    mood: Mood

    def draw_at(self, canvas: Canvas, x: int, y: int, size: Size = SMALL) -> None:
        """Draw this portrait with its top left corner at (`x`, `y`)."""
        draw_portrait(canvas, x, y, *self, size)


def get_seat_portrait(view: BaseState, seat: int, mood: Mood = Mood.AT_REST) -> Portrait:
    """Return the portrait of the player in `seat`, in that seat's color."""
    return Portrait(find_character_name(view, seat), get_seat_color(seat), mood)


def find_character_name(view: BaseState, seat: int) -> str | None:
    """Return the name of the bot in `seat`, or None if a human sits there."""
    return view.name(seat) if view.players[seat].bot else None


def find_largest_portrait_size(width: int, height: int) -> Size | None:
    """Return the largest portrait size that fits in `width` by `height` cells, or None."""
    return next((s for s in reversed(SIZES) if s.width <= width and s.height <= height), None)


def get_portrait_background(canvas: Canvas) -> ColorRole:
    return ColorRole.BAR if canvas.ascii else ColorRole.BACKCLOTH


def get_character_color(character: str) -> ColorRole:
    """Return the color of the bot named `character`, or a default for an unknown name."""
    return HEADS.get(character, HUMAN_HEAD).color_role


def draw_portrait(
    canvas: Canvas,
    x: int,
    y: int,
    character: str | None,
    color_role: ColorRole,
    mood: Mood = Mood.AT_REST,
    size: Size = SMALL,
) -> None:
    """Draw `character`'s portrait at (`x`, `y`). Anyone else gets a game piece in `color_role`."""
    canvas.draw_cached(x, y, *size, _draw_portrait_uncached, character, color_role, mood, size)


def get_portrait_art_sizes(
    character: str | None, color_role: ColorRole, mood: Mood = Mood.AT_REST
) -> tuple[Pixels, ...]:
    """Return `character`'s portrait in every size, largest first."""
    return tuple(get_portrait_art(character, color_role, mood, size) for size in reversed(SIZES))


def get_portrait_art(
    character: str | None, color_role: ColorRole, mood: Mood, size: Size
) -> PixelArt:
    """Return the pixel art for `character`, or for a game piece in `color_role` if it is
    unknown.
    """
    return _build_portrait_art(HEADS.get(character or "", HUMAN_HEAD), color_role, mood, size)


def _draw_portrait_uncached(
    canvas: Canvas,
    x: int,
    y: int,
    character: str | None,
    color_role: ColorRole,
    mood: Mood,
    size: Size,
) -> None:
    picture = get_portrait_art(character, color_role, mood, size)
    for row, line in enumerate(picture.ascii_lines if canvas.ascii else (), start=y):
        canvas.write_text(
            x, row, line, picture.color_role, get_portrait_background(canvas), bold=True
        )
    if not canvas.ascii:
        canvas.draw_pixels(x, y, picture)


@cache
def _build_portrait_art(head: HeadArt, color_role: ColorRole, mood: Mood, size: Size) -> PixelArt:
    """Return `head` as pixels with an ASCII fallback, showing `mood` and scaled to `size`."""
    source_size = min(size, LARGE)
    rows = _apply_mood(head.small if size == SMALL else head.large, head, mood, source_size)
    pixels = [[PALETTE.get(pixel, color_role) for pixel in row] for row in rows]
    lines = head.ascii_template.translate(str.maketrans("123", _ASCII_FEATURES[mood])).split(";")
    margin = [""] * ((size.height - len(lines)) // 2)
    return PixelArt(
        scale_pixels(pixels, size.width // source_size.width),
        [line.center(size.width) for line in (*margin, *lines, *margin)],
        color_role if head is HUMAN_HEAD else head.color_role,
    )


def _apply_mood(bitmap: HeadBitmap, head: HeadArt, mood: Mood, size: Size) -> list[list[str]]:
    """Return `bitmap` as a grid of palette characters, with the eyes and mouth of `mood`."""
    full_rows = [
        row if len(row) == size.width else row + row[-2::-1] for row in bitmap.rows.split()
    ]
    if mood is Mood.AT_REST:
        return [list(row.upper()) for row in full_rows]
    mouth_row = len(full_rows) if bitmap.mouth_row is None else bitmap.mouth_row
    rows = [
        [head.skin_pixels[y >= mouth_row] if pixel.islower() else pixel for pixel in row]
        for y, row in enumerate(full_rows)
    ]
    eye, mouth = _FEATURES[size, mood]
    if bitmap.mouth_row is None and (size, mood) == (SMALL, Mood.DELIGHTED):
        eye = _SMILING_EYE
    for x in bitmap.eye_columns:
        _paste_feature(rows, x, bitmap.eye_row - 1, eye.replace("K", head.eye_pixel).split())
    _paste_feature(rows, size.width // 2, mouth_row, mouth.split())
    for x, y in _CONFETTI_POSITIONS if mood is Mood.DELIGHTED else ():
        if rows[y][x] == ".":
            rows[y][x] = "Y"
    return rows


def _paste_feature(rows: list[list[str]], center_x: int, top: int, feature: Sequence[str]) -> None:
    """Copy the pixels of `feature` onto `rows` in place, centered on `center_x`. "." is
    transparent.
    """
    for row, line in zip(rows[top:], feature, strict=False):
        for x, pixel in enumerate(line, start=center_x - len(line) // 2):
            if pixel != ".":
                row[x] = pixel
