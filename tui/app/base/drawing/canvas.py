"""A grid of cells to draw on. Text is never interpreted as markup or as escape sequences."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from copy import copy
from functools import cache, lru_cache
from itertools import compress, groupby, islice, product, starmap
from operator import ne
from typing import NamedTuple, override

from rich.cells import cell_len, split_graphemes
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Offset, Region
from textual.message import Message
from textual.strip import Strip

from engine.text import strip_control_characters
from tui.app.base.drawing.text import truncate_text, wrap_balanced
from tui.terminal.color_roles import ColorRole
from tui.terminal.widths import has_ambiguous_width

ROUNDED_BORDER = "╭╮╰╯─│"
HEAVY_BORDER = "┏┓┗┛━┃"

type Pixels = Sequence[Sequence[ColorRole | None]]


class PixelArt(list[Sequence[ColorRole | None]]):
    """Pixels with an ASCII art fallback of the same size."""

    # Instances are constants that compare by identity, so they can be part of a frame cache key.
    __eq__, __hash__ = object.__eq__, object.__hash__  # type: ignore[assignment]

    def __init__(self, pixels: Pixels, ascii_lines: Sequence[str], color_role: ColorRole) -> None:
        super().__init__(pixels)
        self.ascii_lines, self.color_role = ascii_lines, color_role


_WIDE_TAIL = ""  # the second cell of a double-width character

# Terminals disagree on the width that U+FE0F adds, and a joiner must not absorb the next cell.
_STRIPPED_CHARACTERS = re.compile(r"\ufe0f|\u200d(?![^\x00-\x7f])")

# A foreground is (color role, bold, underline). Each cell stores its foreground and its background
# as one-byte indexes into these lists.
_FOREGROUNDS = list(product(ColorRole, (False, True), (False, True)))
_BACKGROUNDS = list(ColorRole)
_FOREGROUND_BYTES = {foreground: bytes([number]) for number, foreground in enumerate(_FOREGROUNDS)}
_BACKGROUND_BYTES = {background: bytes([number]) for number, background in enumerate(_BACKGROUNDS)}
_DEFAULT_FOREGROUND = _FOREGROUND_BYTES[ColorRole.CHALK, False, False]


class Cell(NamedTuple):
    glyph: str
    foreground: ColorRole
    background: ColorRole
    bold: bool = False
    underline: bool = False


class Span(NamedTuple):
    """The cells of row `y` from column `left` up to, but excluding, `right`."""

    y: int
    left: int
    right: int


class SpanContent(NamedTuple):
    """The glyphs and encoded styles of the cells in a `Span`."""

    glyphs: tuple[str, ...]
    foregrounds: bytes
    backgrounds: bytes

    def to_styled_runs(self) -> list[tuple[str, Style]]:
        """Return (text, style) pairs, merging adjacent cells that have the same style."""
        runs, start = [], 0
        for style_indexes, run in groupby(zip(self.foregrounds, self.backgrounds, strict=True)):
            end = start + len(list(run))
            runs.append(("".join(self.glyphs[start:end]), _decode_style(*style_indexes)))
            start = end
        return runs


class Canvas:
    """A grid of styled cells.

    Glyphs, foregrounds and backgrounds are three flat arrays, so that rows can be written and
    compared as slices.
    """

    def __init__(
        self, width: int, height: int, background: ColorRole = ColorRole.FELT, ascii: bool = False
    ) -> None:
        self.width, self.height = width, height
        self.ascii = ascii  # half blocks are unavailable, so small art needs a fallback
        self.area = Region(0, 0, width, height)
        # Positions for the terminal's cursor, which input methods and screen readers follow.
        self.caret: Offset | None = None  # the text insertion point
        self.selection: Offset | None = None  # the selected item, used if there is no caret
        # One extra, so every cell has a successor.
        self._glyphs = [" "] * (width * height + 1)
        self._foregrounds = bytearray(_DEFAULT_FOREGROUND * (width * height))
        self._backgrounds = bytearray(_BACKGROUND_BYTES[background] * (width * height))
        self._hotspots: list[tuple[Region, Callable[[], Message]]] = []

    @property
    def rows(self) -> list[list[Cell]]:
        """A copy of every cell, row by row."""
        planes = zip(self._glyphs, self._foregrounds, self._backgrounds, strict=False)
        cells = (
            _decode_cell(glyph, foreground, background) for glyph, foreground, background in planes
        )
        return [list(islice(cells, self.width)) for _ in range(self.height)]

    def copy(self) -> Canvas:
        clone = copy(self)
        clone._glyphs, clone._hotspots = self._glyphs.copy(), self._hotspots.copy()
        clone._foregrounds, clone._backgrounds = self._foregrounds.copy(), self._backgrounds.copy()
        return clone

    def write_text(
        self,
        x: int,
        y: int,
        text: str,
        color_role: ColorRole = ColorRole.CHALK,
        background: ColorRole | None = None,
        *,
        bold: bool = False,
        underline: bool = False,
    ) -> int:
        """Write `text` at (`x`, `y`), clipped to the canvas, and return the column after it.

        If `background` is None, the cells keep their current background.
        """
        glyphs = _split_glyphs(text)
        self._put_glyphs(x, y, glyphs, _FOREGROUND_BYTES[color_role, bold, underline], background)
        return x + len(glyphs)

    def write_centered(
        self,
        y: int,
        text: str,
        color_role: ColorRole = ColorRole.CHALK,
        *,
        within: Region | None = None,
        bold: bool = False,
    ) -> None:
        """Write `text` on row `y`, centered in `within` or the whole canvas, and truncated
        to fit.
        """
        area = self.area if within is None else within
        text = truncate_text(text, area.width)
        self.write_text(area.x + (area.width - cell_len(text)) // 2, y, text, color_role, bold=bold)

    def write_paragraph(
        self,
        area: Region,
        text: str,
        color_role: ColorRole = ColorRole.CHALK,
        *,
        bold: bool = False,
    ) -> None:
        """Write `text` word-wrapped, and centered horizontally and vertically in `area`."""
        fits = cell_len(text) <= area.width
        lines = [text] if fits else wrap_balanced(text, area.width, area.height)
        for y, line in enumerate(lines, start=area.y + (area.height - len(lines) + 1) // 2):
            self.write_centered(y, line, color_role, within=area, bold=bold)

    def write_right_aligned(
        self,
        right: int,
        y: int,
        text: str,
        color_role: ColorRole = ColorRole.CHALK,
        *,
        bold: bool = False,
    ) -> int:
        """Write `text` so that it ends before column `right`, and return its first column."""
        left = right - cell_len(text)
        self.write_text(left, y, text, color_role, bold=bold)
        return left

    def fill_area(self, area: Region, background: ColorRole) -> None:
        """Clear `area` to spaces on `background`."""
        blanks = (" ",) * area.width
        for y in area.line_range:
            self._put_glyphs(area.x, y, blanks, _DEFAULT_FOREGROUND, background)

    def draw_border(
        self,
        area: Region,
        color_role: ColorRole,
        border_chars: str = ROUNDED_BORDER,
        title: str = "",
    ) -> None:
        """Draw a border on the outermost cells of `area`, with an optional `title` in its
        top edge.
        """
        top_left, top_right, bottom_left, bottom_right, horizontal, vertical = list(border_chars)
        edge = horizontal * (area.width - 2)
        self.write_text(area.x, area.y, top_left + edge + top_right, color_role)
        self.write_text(area.x, area.bottom - 1, bottom_left + edge + bottom_right, color_role)
        for y in range(area.y + 1, area.bottom - 1):
            self.write_text(area.x, y, vertical, color_role)
            self.write_text(area.right - 1, y, vertical, color_role)
        if title:
            # The border's color is too faint for text.
            color_role = ColorRole.FAINT if color_role is ColorRole.GHOST else color_role
            self.write_text(
                area.x + 2,
                area.y,
                f" {truncate_text(title, area.width - 6)} ",
                color_role,
                bold=True,
            )

    def write_border_title(self, text: str) -> int:
        """Write `text` on the top border of the canvas, and return the column after it."""
        return self.write_text(2, 0, f" {text} ", ColorRole.GOLD, bold=True)

    def draw_card(self, area: Region, background: ColorRole) -> None:
        """Draw a solid rectangle whose edges run halfway through the outermost cells of `area`."""
        self.fill_area(area.shrink((1, 1, 1, 1)), background)
        if self.ascii:
            self.draw_border(area, ColorRole.FAINT)
            return
        inner_width = area.width - 2
        self.write_text(area.x, area.y, f"▗{'▄' * inner_width}▖", background)
        self.write_text(area.x, area.bottom - 1, f"▝{'▀' * inner_width}▘", background)
        for y in range(area.y + 1, area.bottom - 1):
            self.write_text(area.x, y, "▐", background)
            self.write_text(area.right - 1, y, "▌", background)

    def draw_pixels(self, x: int, y: int, picture: Pixels, *, is_text: bool = False) -> None:
        """Draw `picture` at (`x`, `y`), two square pixels per cell. A None pixel is transparent.

        An ASCII canvas draws a `PixelArt`'s fallback instead. `is_text` marks the cells as bold.
        """
        if self.ascii and isinstance(picture, PixelArt):
            self.draw_ascii_art(x, y, picture.ascii_lines, picture.color_role)
            return
        for row, upper in enumerate(picture[::2]):
            lower = picture[2 * row + 1] if 2 * row + 1 < len(picture) else [None] * len(upper)
            for column, (top, bottom) in enumerate(zip(upper, lower, strict=True)):
                if color_role := top or bottom:
                    glyph = "█" if top is bottom or self.ascii else "▀" if top else "▄"
                    self.write_text(
                        x + column, y + row, glyph, color_role, top and bottom, bold=is_text
                    )

    def paste_rows(self, y: int, source: Canvas) -> None:
        """Copy `source`, a canvas of the same width, over the rows from `y` down, without its
        hotspots.
        """
        cells = slice(y * self.width, (y + source.height) * self.width)
        self._glyphs[cells] = source._glyphs[:-1]
        self._foregrounds[cells], self._backgrounds[cells] = (
            source._foregrounds,
            source._backgrounds,
        )

    def draw_ascii_art(self, x: int, y: int, lines: Sequence[str], color_role: ColorRole) -> None:
        """Write `lines` in bold on consecutive rows, starting at (`x`, `y`)."""
        for row, line in enumerate(lines, start=y):
            self.write_text(x, row, line, color_role, bold=True)

    def draw_cached(
        self,
        x: int,
        y: int,
        width: int,
        height: int,
        draw_function: Callable[..., None],
        *args: Hashable,
    ) -> None:
        """Draw as `draw_function(canvas, x, y, *args)` would, reusing a cached result.

        For small images that are drawn often. `draw_function` must cover the whole `width` by
        `height` area and depend only on `args`, and the area must have a single background.
        """
        if x < 0 or y < 0 or x + width > self.width or y + height > self.height:
            draw_function(self, x, y, *args)
            return
        start = y * self.width + x
        background = _BACKGROUNDS[self._backgrounds[start]]
        for glyphs, foregrounds, backgrounds in _render_cached_rows(
            width, height, background, self.ascii, draw_function, args
        ):
            end = start + width
            self._replace_glyphs(start, end, glyphs)
            self._foregrounds[start:end] = foregrounds
            self._backgrounds[start:end] = backgrounds
            start += self.width

    def add_hotspot(self, area: Region, create_message: Callable[[], Message]) -> None:
        """Make a click in `area` post `create_message()`. Later hotspots take precedence."""
        self._hotspots.append((area, create_message))

    def find_hotspot_message(self, x: int, y: int) -> Message | None:
        """Return a new message from the topmost hotspot at (`x`, `y`), or None if there is none."""
        hits = (
            create_message
            for area, create_message in reversed(self._hotspots)
            if area.contains(x, y)
        )
        return next((create_message() for create_message in hits), None)

    def get_row_strip(self, y: int) -> Strip:
        """Return row `y` as a Textual strip."""
        return _AcyclicStrip(
            starmap(Segment, self.get_span_content(Span(y, 0, self.width)).to_styled_runs()),
            self.width,
        )

    def get_span_content(self, span: Span) -> SpanContent:
        cells = slice(span.y * self.width + span.left, span.y * self.width + span.right)
        return SpanContent(
            tuple(self._glyphs[cells]),
            bytes(self._foregrounds[cells]),
            bytes(self._backgrounds[cells]),
        )

    def compute_changed_spans(self, previous: Canvas) -> list[Span]:
        """Return one span covering the changes in each row that differs from `previous`.

        `previous` must have the same size.
        """
        planes: list[tuple[Sequence[object], Sequence[object]]] = [
            (self._glyphs, previous._glyphs),
            (self._foregrounds, previous._foregrounds),
            (self._backgrounds, previous._backgrounds),
        ]
        changed = [(new, old) for new, old in planes if new != old]
        spans = []
        for y in range(self.height if changed else 0):
            row = slice(y * self.width, (y + 1) * self.width)
            left, right = self.width, 0
            for new, old in changed:
                if (new_row := new[row]) != (old_row := old[row]):
                    left = _count_common_prefix(new_row, old_row, left)
                    common_suffix_length = _count_common_prefix(
                        reversed(new_row), reversed(old_row), self.width - right
                    )
                    right = self.width - common_suffix_length
            if left < right and has_ambiguous_width("".join(self._glyphs[row])):
                spans.append(Span(y, 0, self.width))  # the terminal may use other widths
            elif left < right:
                left -= self._glyphs[row.start + left] == _WIDE_TAIL
                right += self._glyphs[row.start + right] == _WIDE_TAIL
                spans.append(Span(y, left, right))
        return spans

    def _put_glyphs(
        self, x: int, y: int, glyphs: Sequence[str], foreground: bytes, background: ColorRole | None
    ) -> None:
        """Store `glyphs` and their style at (`x`, `y`), clipped.

        A None `background` leaves it as is.
        """
        if x < 0 or x + len(glyphs) > self.width:
            x, glyphs = _clip_glyphs(x, glyphs, self.width)
        if not (glyphs and 0 <= y < self.height):
            return
        start = y * self.width + x
        end = start + len(glyphs)
        self._replace_glyphs(start, end, glyphs)
        self._foregrounds[start:end] = foreground * len(glyphs)
        if background:
            self._backgrounds[start:end] = _BACKGROUND_BYTES[background] * len(glyphs)

    def _replace_glyphs(self, start: int, end: int, glyphs: Sequence[str]) -> None:
        """Overwrite cells `start` to `end`, blanking any double-width character that is half
        covered.
        """
        plane = self._glyphs
        if plane[start] == _WIDE_TAIL:
            plane[start - 1] = " "
        if plane[end] == _WIDE_TAIL:
            plane[end] = " "
        plane[start:end] = glyphs


class _AcyclicStrip(Strip):
    """A `Strip` that avoids a reference cycle.

    An undivided `Strip` caches itself, so only the garbage collector can free it.
    """

    __slots__ = ()

    @override
    def divide(self, cuts: Iterable[int]) -> Sequence[Strip]:
        cuts = list(cuts)
        return [self] if cuts == [self.cell_length] else super().divide(cuts)


@lru_cache(maxsize=1024)
def _render_cached_rows(
    width: int,
    height: int,
    background: ColorRole,
    ascii: bool,
    draw_function: Callable[..., None],
    args: tuple[Hashable, ...],
) -> list[tuple[list[str], bytearray, bytearray]]:
    """Run `draw_function` on a new canvas, and return each row's glyphs, foregrounds and
    backgrounds.
    """
    canvas = Canvas(width, height, background, ascii)
    draw_function(canvas, 0, 0, *args)
    rows = (slice(y * width, (y + 1) * width) for y in range(height))
    return [
        (canvas._glyphs[row], canvas._foregrounds[row], canvas._backgrounds[row]) for row in rows
    ]


def _decode_cell(glyph: str, foreground: int, background: int) -> Cell:
    """Return the `Cell` for a glyph and its stored foreground and background indexes."""
    color_role, bold, underline = _FOREGROUNDS[foreground]
    return Cell(glyph, color_role, _BACKGROUNDS[background], bold, underline)


@cache
def _decode_style(foreground: int, background: int) -> Style:
    """Return the Rich style for a cell's stored foreground and background indexes."""
    color_role, bold, underline = _FOREGROUNDS[foreground]
    return Style(
        color=color_role.value,
        bgcolor=_BACKGROUNDS[background].value,
        bold=bold,
        underline=underline,
    )


@lru_cache(maxsize=1024)
def _split_glyphs(text: str) -> tuple[str, ...]:
    """Split `text` into one string per terminal cell, dropping control characters.

    A double-width character is followed by `_WIDE_TAIL`.
    """
    text = _STRIPPED_CHARACTERS.sub("", strip_control_characters(text))
    if text.isascii():
        return tuple(text)
    glyphs: list[str] = []
    for start, end, width in split_graphemes(text)[0]:
        glyphs += (text[start:end], _WIDE_TAIL)[:width]
    return tuple(glyphs)


def _count_common_prefix(first: Iterable[object], second: Iterable[object], limit: int) -> int:
    """Return the number of leading items that are equal in `first` and `second`, at most
    `limit`.
    """
    return next(compress(range(limit), map(ne, first, second, strict=False)), limit)


def _clip_glyphs(x: int, glyphs: Sequence[str], width: int) -> tuple[int, Sequence[str]]:
    """Return the start column and the `glyphs` that lie entirely within columns 0 to `width`."""
    first, last = max(0, -x), max(0, width - x)
    if first < len(glyphs) and glyphs[first] == _WIDE_TAIL:
        first += 1
    if last < len(glyphs) and glyphs[last] == _WIDE_TAIL:
        last -= 1
    return x + first, glyphs[first:last]
