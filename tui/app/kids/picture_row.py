"""A row of pictures, scaled to the largest size that fits."""

from collections.abc import Sequence
from enum import Enum

from textual.geometry import Region, Size

from engine.dice.events import Face
from tui.app.base.drawing import art, font
from tui.app.base.drawing.canvas import Canvas, Pixels
from tui.app.base.drawing.dice import PICTURE_DIE_SIZES, draw_die
from tui.controllers.instructions import PRIMARY_BUTTON_SYMBOL
from tui.terminal.color_roles import ColorRole


class Keycap(Enum):
    SPACE_BAR = "space"
    MAIN_BUTTON = PRIMARY_BUTTON_SYMBOL


type RowPicture = Pixels | Face | Keycap

SPACE_BAR = Keycap.SPACE_BAR

_MAX_SCALE = 4
_KEYCAP_HEIGHT = 6  # including the arrow above it


def substitute_touch_keycap(
    pictures: Sequence[RowPicture], is_touch: bool
) -> tuple[RowPicture, ...]:
    """Return `pictures`, with the primary button instead of the space bar if `is_touch`."""
    return tuple(Keycap.MAIN_BUTTON if is_touch and p is SPACE_BAR else p for p in pictures)


def draw_picture_row(canvas: Canvas, area: Region, pictures: Sequence[RowPicture]) -> None:
    """Draw `pictures` side by side, centered in `area`, at the largest scale that fits.

    Leading pictures are omitted if the row is too wide even at scale 1.
    """
    while len(pictures) > 1 and _compute_spare_width(area, pictures, 1) < len(pictures):
        pictures = pictures[1:]
    scale = next((s for s in range(_MAX_SCALE, 1, -1) if _can_fit_pictures(area, pictures, s)), 1)
    gap = min(3 * scale, _compute_spare_width(area, pictures, scale) // len(pictures))
    x = area.x + (_compute_spare_width(area, pictures, scale) - gap * (len(pictures) - 1)) // 2
    for picture in pictures:
        size = _measure_picture(picture, scale)
        picture_area = Region(x, area.y + (area.height - size.height + 1) // 2, *size)
        _draw_picture(canvas, area, picture_area, picture, scale)
        x += size.width + gap


def _measure_picture(picture: RowPicture, scale: int) -> Size:
    """Return the size of `picture` at `scale`, in cells."""
    if isinstance(picture, Face):
        return PICTURE_DIE_SIZES[-min(scale, len(PICTURE_DIE_SIZES))]
    if isinstance(picture, Keycap):
        return Size(12 + 4 * scale**2, _KEYCAP_HEIGHT + 2 * (scale > 2))
    return Size(len(picture[0]) * scale, len(picture) * scale // 2)


def _compute_spare_width(area: Region, pictures: Sequence[RowPicture], scale: int) -> int:
    """Return the columns of `area` that `pictures` leave unused at `scale`; negative on
    overflow.
    """
    return area.width - sum(_measure_picture(picture, scale).width for picture in pictures)


def _can_fit_pictures(area: Region, pictures: Sequence[RowPicture], scale: int) -> bool:
    """Return whether `pictures` fit side by side in `area` at `scale`, with a gap for each."""
    max_height = max(_measure_picture(picture, scale).height for picture in pictures)
    return max_height <= area.height and _compute_spare_width(area, pictures, scale) >= len(
        pictures
    )


def _draw_picture(
    canvas: Canvas, area: Region, picture_area: Region, picture: RowPicture, scale: int
) -> None:
    """Draw a die, keycap or bitmap in `picture_area`. `area` is the whole row's region."""
    if isinstance(picture, Face):
        draw_die(canvas, picture_area.x, picture_area.y, picture, picture_area.size)
    elif isinstance(picture, Keycap):
        keycap_area = picture_area.shrink((3, 0, 0, 0))
        if area.height < picture_area.height:  # the arrow does not fit
            keycap_area = Region(
                keycap_area.x,
                area.y + (area.height - keycap_area.height + 1) // 2,
                *keycap_area.size,
            )
        else:
            font.draw_text(
                canvas,
                keycap_area.x + (keycap_area.width - 5) // 2,
                picture_area.y,
                "↓",
                ColorRole.GOLD,
            )
        canvas.draw_card(keycap_area, ColorRole.PAPER if picture is SPACE_BAR else ColorRole.GOLD)
        canvas.write_centered(
            keycap_area.y + keycap_area.height // 2,
            picture.value,
            ColorRole.PRINT,
            within=keycap_area,
            bold=True,
        )
    else:
        canvas.draw_pixels(picture_area.x, picture_area.y, art.scale_pixels(picture, scale))
