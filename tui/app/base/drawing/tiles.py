"""Drawing of letter tiles, from pixel letters on a large terminal down to one cell per tile."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from textual.geometry import Region

from engine.words.tiles import BLANK, needs_tile
from tui.app.base.drawing import font
from tui.app.base.drawing.canvas import Canvas
from tui.controllers.words.tray_model import NO_TILE
from tui.terminal.color_roles import ColorRole


class TileStyle(Enum):
    PLAIN = auto()
    BLANK = auto()
    TURNED = auto()
    FACE_DOWN = auto()
    MISSING = auto()  # typed, but the rack has no tile for it
    FREE = auto()  # a space or punctuation, which takes no tile


# Markers are never drawn in the row of letters, where they would break up a word.
_MARKERS = {TileStyle.BLANK: "*", TileStyle.TURNED: "↻"}
_MISSING_MARKER = "×"
_SUBSTITUTE_STYLES = {BLANK: TileStyle.BLANK, NO_TILE: TileStyle.MISSING}
_BACKGROUNDS = {
    TileStyle.BLANK: ColorRole.BLANK_TILE,
    TileStyle.TURNED: ColorRole.TURNED_TILE,
    TileStyle.FACE_DOWN: ColorRole.TILE_BACK,
}


@dataclass(frozen=True)
class Tile:
    char: str
    style: TileStyle = TileStyle.PLAIN


FACE_DOWN = Tile("·", TileStyle.FACE_DOWN)


@dataclass(frozen=True, eq=False)
class TileSize:
    width: int  # including the gap to the next tile
    height: int
    free_width: int
    gap: int = 0  # the columns of `width` that are left empty
    font_size: int = 0  # of the pixel letter; 0 for a plain character

    def get_tile_width(self, tile: Tile) -> int:
        """Return the columns that `tile` occupies; spaces and punctuation use `free_width`."""
        return self.free_width if tile.style is TileStyle.FREE else self.width


HUGE = TileSize(16, 7, 6, gap=2, font_size=10)
BIG = TileSize(12, 6, 4, gap=2, font_size=8)
LARGE = TileSize(8, 4, 3, gap=1, font_size=5)
NORMAL = TileSize(5, 3, 2)
SLIM = TileSize(4, 3, 2, gap=1)
SQUAT = (TileSize(5, 2, 2, gap=1), TileSize(4, 2, 2, gap=1), TileSize(3, 2, 2, gap=1))
FLAT = TileSize(3, 1, 2, gap=1)
ONE_LINE = (TileSize(3, 1, 2), TileSize(2, 1, 2), TileSize(1, 1, 1))
TILE_SIZES = (HUGE, BIG, LARGE, NORMAL, SLIM, *ONE_LINE)  # for words, largest first


def build_answer_tiles(answer: str, rack_tiles: str) -> list[Tile]:
    """Return a styled `Tile` for each character of `answer`.

    `rack_tiles` has the rack tile used for each letter and digit. Letters beyond its end are plain.
    """
    remaining_tiles = iter(rack_tiles)

    def get_tile_style(char: str) -> TileStyle:
        if not needs_tile(char):
            return TileStyle.FREE
        tile = next(remaining_tiles, char)
        return TileStyle.PLAIN if tile == char else _SUBSTITUTE_STYLES.get(tile, TileStyle.TURNED)

    return [Tile(char, get_tile_style(char)) for char in answer]


def measure_tile_row(tiles: Sequence[Tile], size: TileSize) -> int:
    """Return the width in columns of `tiles` drawn side by side at `size`."""
    return sum(map(size.get_tile_width, tiles))


def choose_tile_size(tiles: Sequence[Tile], width: int, height: int) -> TileSize:
    """Return the largest size at which `tiles` fit in one row of `width` by `height` cells.

    Returns the smallest size if none fits.
    """
    fitting = (s for s in TILE_SIZES if s.height <= height and measure_tile_row(tiles, s) <= width)
    return next(fitting, TILE_SIZES[-1])


def draw_tile_row(
    canvas: Canvas,
    x: int,
    y: int,
    tiles: Sequence[Tile],
    size: TileSize,
    background: ColorRole = ColorRole.TILE,
) -> list[Region]:
    """Draw `tiles` side by side from (`x`, `y`), and return the region of each."""
    regions = []
    for index, tile in enumerate(tiles):
        # One-line tiles have no gap, so alternate ones are shaded to distinguish them.
        is_shaded = size.height == 1 and index % 2 and background is ColorRole.TILE
        draw_tile(canvas, x, y, tile, size, ColorRole.TILE_SHADE if is_shaded else background)
        regions.append(Region(x, y, size.get_tile_width(tile), size.height))
        x += size.get_tile_width(tile)
    return regions


def draw_tile(
    canvas: Canvas,
    x: int,
    y: int,
    tile: Tile,
    size: TileSize,
    background: ColorRole = ColorRole.TILE,
) -> None:
    """Draw `tile` with its top left corner at (`x`, `y`). `background` applies to a plain tile."""
    if tile.style is TileStyle.FREE and tile.char == " ":
        return
    if size.height == 1 or tile.style in (TileStyle.FREE, TileStyle.MISSING):
        _draw_tile_uncached(canvas, x, y, tile, size, background)
    else:
        canvas.draw_cached(
            x, y, size.width - size.gap, size.height, _draw_tile_uncached, tile, size, background
        )


def _draw_tile_uncached(
    canvas: Canvas, x: int, y: int, tile: Tile, size: TileSize, background: ColorRole
) -> None:
    background = _BACKGROUNDS.get(tile.style, background)
    char, marker = tile.char, _MARKERS.get(tile.style, "")
    if char == " " and marker and not size.font_size:  # a blank in a rack
        char, marker = marker, ""
    color_role = ColorRole.TILE_EDGE if tile.style is TileStyle.FACE_DOWN else ColorRole.PRINT
    if tile.style is TileStyle.FREE and size.font_size and _can_use_pixel_font(tile.char, size):
        y += size is not LARGE
        font.draw_text(
            canvas, x, y, tile.char, ColorRole.CHALK, size.font_size, lowered=size is LARGE
        )
    elif tile.style is TileStyle.FREE:
        canvas.write_text(x, y + size.height // 2, tile.char, bold=True)
    elif tile.style is TileStyle.MISSING:
        _draw_missing_tile(canvas, x, y, char, size)
    elif size.font_size:
        _draw_large_tile(
            canvas, Region(x, y, size.width - size.gap, size.height), tile.char, size, background
        )
        canvas.write_text(x + size.width - size.gap - 1, y, marker, ColorRole.RED_PRINT, bold=True)
    elif size.height == 3:
        if size is NORMAL:
            canvas.draw_card(Region(x, y, 5, 3), background)
            x += 1
        elif canvas.ascii:
            canvas.draw_border(Region(x, y, 3, 3), ColorRole.FAINT)
        else:
            canvas.write_text(x, y, "▄▄▄", background)
            canvas.write_text(x, y + 2, "▀▀▀", background)
        canvas.write_text(x, y + 1, f" {char} ", color_role, background, bold=True)
        canvas.write_text(x + 1, y + 2, marker, ColorRole.RED_PRINT, background)
    else:
        width = size.width - size.gap
        center_x = x + (width - 1) // 2
        canvas.write_text(x, y, " " * width, color_role, background, bold=True)
        underline = bool(marker) and size.height == 1  # no space for a marker
        canvas.write_text(center_x, y, char, color_role, background, bold=True, underline=underline)
        if size.height == 2:
            canvas.write_text(x, y + 1, ("-" if canvas.ascii else "▀") * width, background)
            canvas.write_text(center_x, y + 1, marker, ColorRole.RED_PRINT, background)


def _draw_missing_tile(canvas: Canvas, x: int, y: int, char: str, size: TileSize) -> None:
    """Draw a letter that the rack has no tile for: above a cross, or in lower case on one line."""
    width = size.width - size.gap
    center_x = x + (width - 1) // 2
    if size.height == 1:
        canvas.write_text(center_x, y, char.lower(), ColorRole.WARNING, bold=True)
        return
    if size.font_size:
        left, top = x + (width - size.font_size) // 2, y + (size is not LARGE)
        font.draw_text(
            canvas, left, top, char, ColorRole.WARNING, size.font_size, lowered=size is LARGE
        )
    else:
        canvas.write_text(center_x, y + size.height - 2, char, ColorRole.WARNING, bold=True)
    canvas.write_text(center_x, y + size.height - 1, _MISSING_MARKER, ColorRole.WARNING, bold=True)


def _can_use_pixel_font(char: str, size: TileSize) -> bool:
    """Return whether the pixel font has `char`, and it is narrower than `size.free_width`."""
    return (
        font.to_font_text(char) == char
        and font.measure_width(char, size.font_size) < size.free_width
    )


def _draw_large_tile(
    canvas: Canvas, area: Region, char: str, size: TileSize, background: ColorRole
) -> None:
    """Draw a tile that fills `area`, with `char` in the pixel font."""
    canvas.fill_area(area, background)
    if not canvas.ascii:
        canvas.write_text(area.x, area.bottom - 1, "▄" * area.width, ColorRole.TILE_EDGE)
    x, y = area.x + (area.width - size.font_size) // 2, area.y + (size is not LARGE)
    font.draw_text(canvas, x, y, char, ColorRole.PRINT, size.font_size, lowered=size is LARGE)
