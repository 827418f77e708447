"""The layout of one answer: how its tiles, byline, pitch and badges fit a given space."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import accumulate

from rich.cells import cell_len
from textual.geometry import Region

from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.names import truncate_name
from tui.app.base.drawing.text import truncate_text, wrap_text
from tui.app.base.drawing.tiles import (
    TILE_SIZES,
    Tile,
    TileSize,
    TileStyle,
    draw_tile_row,
    measure_tile_row,
)
from tui.terminal.color_roles import ColorRole

type Badge = tuple[str, ColorRole]

# Columns below which a name after an `as_text` answer is omitted; twice that if it is truncated.
_MIN_NAME_WIDTH = 4
_NON_BOLD_COLORS = (ColorRole.FAINT, ColorRole.GHOST, ColorRole.PENCIL)


class BylinePosition(Enum):
    """The position of the author's name relative to the tiles."""

    ABOVE = auto()  # on a row shared with the badges
    LEFT = auto()
    RIGHT = auto()
    BELOW = auto()  # if the area has no rows for it, the name alone follows the tiles
    BELOW_HANGING = auto()  # as BELOW, with every line of the pitch indented past the name


@dataclass(frozen=True)
class AnswerParts:
    """The content that an `AnswerLayout` draws. Empty parts are omitted."""

    tiles: Sequence[Tile]
    name: str = ""
    name_color: ColorRole = ColorRole.CHALK
    name_badge: Badge | None = None  # follows the name, which is truncated first; excludes `pitch`
    pitch: str = ""  # including its quotation marks
    badges: Sequence[Badge] = ()  # right-aligned
    placeholder: str = ""  # text shown when there are no tiles
    tile_color: ColorRole = ColorRole.TILE
    is_focused: bool = False

    def wrap_byline(
        self, width: int, max_lines: int | None = None, *, hanging: bool = False
    ) -> list[str]:
        """Return the name and the pitch wrapped to `width`, the pitch indented if `hanging`."""
        if not hanging:
            return wrap_text(f"{self.name} {self.pitch}", width, max_lines)
        name_width = cell_len(self.name) + 2
        lines = wrap_text(self.pitch, width - name_width, max_lines) or [""]
        return [" " * name_width * bool(self.name) + line for line in lines]

    def draw_byline(self, canvas: Canvas, area: Region, *, hanging: bool = False) -> None:
        """Draw the name in `area`, followed by its badge or the wrapped pitch."""
        if self.pitch:
            color_role = ColorRole.CHALK if self.is_focused else ColorRole.FAINT
            lines = self.wrap_byline(area.width, area.height, hanging=hanging)
            for y, line in enumerate(lines, start=area.y):
                canvas.write_text(area.x, y, line, color_role)
        badges = [self.name_badge] if self.name_badge else []
        name = truncate_name(self.name, area.width - measure_badges(badges))
        end = canvas.write_text(area.x, area.y, name, self.name_color, bold=True)
        draw_badges(canvas, end + measure_badges(badges), area.y, badges)


class AnswerLayout:
    """One answer, with the largest tiles that fit beside its byline and badges.

    Attributes:
        tile_size: The chosen size; the last of `sizes` if none fits.
        rows: The tiles, wrapped into rows.
        fits: Whether the rows fit. If not, the last row holds the remainder, and is clipped.
    """

    def __init__(
        self,
        answer: AnswerParts,
        width: int,
        max_tile_height: int | None = None,
        *,
        sizes: Sequence[TileSize] = TILE_SIZES,
        prefer_wrapping: bool = False,
        byline: BylinePosition = BylinePosition.BELOW,
        column_width: int = 0,
        reserved_width: int = 0,
        as_text: bool = False,
    ) -> None:
        """Fit `answer` in `width` columns, and its tiles in `max_tile_height` rows.

        Args:
            sizes: The candidate tile sizes, most preferred first.
            prefer_wrapping: Wrap at any size. By default, only the last of `sizes` wraps.
            column_width: The width of a LEFT byline, or the minimum offset of a RIGHT one.
            reserved_width: Columns that the tiles leave free in addition to the badges' columns.
            as_text: Draw one-cell tiles as text, for lists whose adjacent rows of tiles would
                merge. The text uses all of `width`, and the badges follow its last word.
        """
        self.answer, self._byline, self._as_text = answer, byline, as_text
        self._column_width = column_width
        self._indent = column_width if byline is BylinePosition.LEFT else 0
        badge_width = 0 if byline is BylinePosition.ABOVE else measure_badges(answer.badges)
        tile_width = max(1, width - self._indent - reserved_width - badge_width * (not as_text))
        for size in sizes:
            self.tile_size, self.rows = size, [list(answer.tiles)]
            if measure_tile_row(answer.tiles, size) > tile_width and (
                prefer_wrapping or size is sizes[-1]
            ):
                self.rows = _wrap_tiles(answer.tiles, size, tile_width, max_tile_height)
            is_too_tall = max_tile_height is not None and self.tile_height > max_tile_height
            self.fits = not is_too_tall and self.tile_width <= tile_width
            if self.fits:
                break
        if as_text and len(self.rows[-1]) > tile_width - badge_width:
            self.rows.append([])

    @property
    def tile_width(self) -> int:
        """The width of the widest row of tiles, in columns."""
        return max(measure_tile_row(row, self.tile_size) for row in self.rows)

    @property
    def tile_height(self) -> int:
        """The height of all rows of tiles."""
        return (len(self.rows) - 1) * self._row_stride + self.tile_size.height

    @property
    def _row_stride(self) -> int:
        return _get_row_stride(self.tile_size)

    def draw_answer(self, canvas: Canvas, area: Region, tile_height: int = 0) -> int:
        """Draw the answer left-aligned in `area`, and return the y of the tiles' first letters.

        The tiles are centered vertically in `tile_height` rows, if that is more than they need.
        """
        answer, size, byline = self.answer, self.tile_size, self._byline
        is_above, left = byline is BylinePosition.ABOVE, area.x + self._indent
        spare_height = max(0, tile_height - self.tile_height)
        top = area.y + is_above + (spare_height + 1) // 2
        middle = area.y + is_above + (spare_height + size.height) // 2
        bottom = area.y + is_above + spare_height + self.tile_height

        badge_row_index = len(self.rows) - 1 if self._as_text else 0
        badge_y = area.y if is_above else middle + badge_row_index
        right = draw_badges(canvas, area.right, badge_y, answer.badges)
        for index, row in enumerate(self.rows):
            limit = right if index == badge_row_index and not is_above else area.right
            visible_tiles = row if self.fits else _clip_tiles(row, size, limit - left)
            self._draw_row(canvas, left, top + index * self._row_stride, visible_tiles)
        placeholder = truncate_text(answer.placeholder, right - left)
        end = canvas.write_text(left, middle, placeholder, ColorRole.FAINT)
        end += measure_tile_row(self.rows[badge_row_index], size)

        if is_above:
            answer.draw_byline(canvas, Region(area.x, area.y, right - area.x, 1))
        elif byline is BylinePosition.LEFT:
            answer.draw_byline(canvas, Region(area.x, middle, self._indent, 1))
        elif byline is BylinePosition.RIGHT:
            start = max(end + 2, area.x + self._column_width)
            byline_width = right - start - bool(answer.badges)
            answer.draw_byline(canvas, Region(start, badge_y, byline_width, 1))
        elif bottom < area.bottom:
            answer.draw_byline(
                canvas,
                Region(area.x, bottom, area.width, area.bottom - bottom),
                hanging=byline is BylinePosition.BELOW_HANGING,
            )
        else:
            name_width = right - end - 1
            name = truncate_name(answer.name, name_width)
            if not self._as_text or name_width >= _MIN_NAME_WIDTH * (1 + name.endswith("…")):
                canvas.write_text(end + (end > left), badge_y, name, answer.name_color, bold=True)
        return middle

    def draw_centered_tiles(self, canvas: Canvas, area: Region) -> None:
        """Draw only the tiles, from the top of `area`, with each row centered horizontally."""
        for index, row in enumerate(self.rows):
            row_width = measure_tile_row(row, self.tile_size) - self.tile_size.gap
            left = area.x + (area.width - row_width) // 2
            self._draw_row(canvas, left, area.y + index * self._row_stride, row)

    def _draw_row(self, canvas: Canvas, x: int, y: int, tiles: Sequence[Tile]) -> None:
        tile_color = self.answer.tile_color
        if not self._as_text:
            draw_tile_row(canvas, x, y, tiles, self.tile_size, tile_color)
            return
        text = "".join("▪" if tile.style is TileStyle.FACE_DOWN else tile.char for tile in tiles)
        if tile_color is not ColorRole.TILE:
            canvas.write_text(x, y, text, ColorRole.PRINT, tile_color, bold=True)
        else:
            color_role = ColorRole.TILE_BACK if "▪" in text else tile_color
            canvas.write_text(x, y, text, color_role, bold=True)


def choose_common_tile_size(
    answers: Sequence[Sequence[Tile]],
    width: int,
    height: int,
    sizes: Sequence[TileSize] = TILE_SIZES,
) -> TileSize:
    """Return the first of `sizes` at which each of `answers` fits one row of `width` by `height`.

    Returns the last of `sizes` if none fits. A common size favors no answer.
    """
    fitting_sizes = (
        size
        for size in sizes
        if size.height <= height and all(measure_tile_row(a, size) <= width for a in answers)
    )
    return next(fitting_sizes, sizes[-1])


def measure_badges(badges: Sequence[Badge]) -> int:
    """Return the total width of `badges` in cells, including a space before each."""
    return sum(cell_len(text) + 1 for text, _ in badges)


def draw_badges(canvas: Canvas, right: int, y: int, badges: Sequence[Badge]) -> int:
    """Draw `badges` on row `y`, ending before column `right`, and return the first column used."""
    for text, color_role in reversed(badges):
        is_bold = color_role not in _NON_BOLD_COLORS
        right = canvas.write_right_aligned(right, y, text, color_role, bold=is_bold) - 1
    return right


def _clip_tiles(tiles: Sequence[Tile], size: TileSize, width: int) -> Sequence[Tile]:
    """Return the longest prefix of `tiles` that fits `width` columns at `size`."""
    return tiles[: sum(end <= width for end in accumulate(map(size.get_tile_width, tiles)))]


def _get_row_stride(size: TileSize) -> int:
    """Return the rows from one row of tiles to the next. Pixel-font tiles have a row between."""
    return size.height + bool(size.font_size)


def _wrap_tiles(
    tiles: Sequence[Tile], size: TileSize, width: int, max_height: int | None
) -> list[list[Tile]]:
    """Word-wrap `tiles` into rows of `width` columns; only one-cell tiles split within a word.

    A row exceeds `width` if one word does, or if it is the last row within `max_height`.
    """
    rows: list[list[Tile]] = [[]]
    for tile in tiles:
        row = rows[-1]
        is_last_row = (
            max_height is not None and len(rows) * _get_row_stride(size) + size.height > max_height
        )
        if is_last_row or measure_tile_row([*row, tile], size) <= width:
            row.append(tile)
        elif tile.char == " ":
            rows.append([])
        elif space_indexes := [index for index, row_tile in enumerate(row) if row_tile.char == " "]:
            rows[-1:] = row[: space_indexes[-1]], [*row[space_indexes[-1] + 1 :], tile]
        elif size.width == 1:
            rows.append([tile])
        else:
            row.append(tile)
    return rows
