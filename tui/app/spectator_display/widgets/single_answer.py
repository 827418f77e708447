"""The model of an answer on the spectator display, and drawing of one as large as possible."""

from dataclasses import dataclass

from textual.geometry import Region, Size

from tui.app.base.drawing.answer_layout import (
    AnswerLayout,
    AnswerParts,
)
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.tiles import (
    BIG,
    HUGE,
    LARGE,
    NORMAL,
    ONE_LINE,
    SLIM,
    build_answer_tiles,
)
from tui.app.spectator_display.widgets.text_layout import (
    NARROW,
    PLAIN,
    get_supported_typefaces,
    layout_text,
)
from tui.terminal.color_roles import ColorRole

_PIXEL_CAPTIONS_MIN_SIZE = Size(110, 22)  # from which the title and quote use a pixel font


@dataclass(frozen=True)
class PublicAnswerModel:
    """The publicly visible part of an answer."""

    text: str
    tiles: str
    byline: str  # empty while the author is hidden
    color_role: ColorRole
    laugh_count: int = 0
    voters: tuple[str, ...] = ()  # revealed so far; "" for a hidden name
    is_highlighted: bool = False
    is_winner: bool = False
    pitch: str = ""  # quoted; empty once the round is decided

    @property
    def laugh_text(self) -> str:
        count = self.laugh_count
        return "" if not count else "HA" * count + "!" if count <= 3 else f"HA! x{count}"


def draw_single_answer(
    canvas: Canvas, area: Region, answer: PublicAnswerModel, title: str, quote: str
) -> None:
    """Draw `answer` as large as fits in `area`, with `title` above it and `quote` below it."""
    is_large = (
        area.width >= _PIXEL_CAPTIONS_MIN_SIZE.width
        and area.height >= _PIXEL_CAPTIONS_MIN_SIZE.height
    )
    caption_typefaces = get_supported_typefaces(canvas, NARROW) if is_large else ()
    title_layout = layout_text(
        title, Size(area.width // 2 + 4, 3 if caption_typefaces else 1), caption_typefaces
    )
    laugh_layout = layout_text(
        answer.laugh_text, Size(area.width // 3, title_layout.height), caption_typefaces
    )
    quote_layout = layout_text(
        quote, Size(area.width - 4, max(2, area.height // 3)), caption_typefaces
    )
    gap = int(area.height - title_layout.height - quote_layout.height >= 5)
    available_size = Size(
        area.width - 2, max(1, area.height - title_layout.height - quote_layout.height - 2 * gap)
    )

    text_layout = layout_text(answer.text, available_size, get_supported_typefaces(canvas))
    # Use tiles, unless pixel-font text would be much more legible at a distance.
    is_pixel_font = text_layout.typeface is not PLAIN
    color_role = ColorRole.GOLD if answer.is_winner else ColorRole.TILE
    tile_layout = AnswerLayout(
        AnswerParts(build_answer_tiles(answer.text, answer.tiles), tile_color=color_role),
        available_size.width,
        available_size.height - is_pixel_font,  # pixel-font tiles have an empty row below
        sizes=(HUGE, BIG, LARGE) if is_pixel_font else (NORMAL, SLIM, *ONE_LINE[1:]),
        prefer_wrapping=True,
    )
    uses_tiles = bool(answer.tiles) and tile_layout.fits
    height = tile_layout.tile_height + is_pixel_font if uses_tiles else text_layout.height

    y = area.y + max(0, available_size.height - height) // 2
    line = Region(area.x, y, area.width, title_layout.height)
    title_layout.draw_in_area(canvas, line, answer.color_role)
    laugh_layout.draw_in_area(
        canvas, line.split_vertical((area.width + title_layout.width) // 2)[1], ColorRole.PEACH
    )
    y += title_layout.height + gap
    if uses_tiles:
        tile_layout.draw_centered_tiles(canvas, Region(area.x, y, area.width, height))
    else:
        text_layout.draw_in_area(canvas, Region(area.x, y, area.width, height), color_role)
    quote_layout.draw_in_area(
        canvas, Region(area.x, y + height + gap, area.width, quote_layout.height), ColorRole.CHALK
    )
