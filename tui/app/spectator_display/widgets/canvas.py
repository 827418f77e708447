"""The spectator display's main canvas, and a self-drawing model for each phase that it shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import override

from rich.cells import cell_len
from textual.geometry import Region, Size

from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.portrait import Portrait, find_largest_portrait_size
from tui.app.base.drawing.text import wrap_text
from tui.app.base.drawing.tiles import Tile, choose_tile_size, draw_tile_row, measure_tile_row
from tui.app.spectator_display.widgets.answer_grid import choose_card_height, draw_answer_grid
from tui.app.spectator_display.widgets.player_list import (
    PlayerEntry,
    draw_player_list,
    measure_player_list_height,
)
from tui.app.spectator_display.widgets.single_answer import PublicAnswerModel, draw_single_answer
from tui.app.spectator_display.widgets.text_layout import (
    MEDIUM,
    NARROW,
    PLAIN,
    SMALL,
    TextLayout,
    draw_large_text,
    get_supported_typefaces,
    layout_text,
)
from tui.terminal.color_roles import ColorRole

_PIXEL_FONT_MIN_HEIGHT = 36  # rows from which all text can use a pixel font
_MAX_SMALL_TABLE_PLAYERS = 6


@dataclass(frozen=True)
class RaceDisplay:
    """The prompt card, clock and players during a race, or a face-down card during the deal."""

    card_text: str
    entries: tuple[PlayerEntry, ...]
    clock_text: str = ""
    is_urgent: bool = False
    is_face_up: bool = True

    def draw_on_canvas(self, canvas: Canvas) -> None:
        """Draw the card, the clock if it fits, and the player list, from top to bottom."""
        is_large, list_height = (
            canvas.height >= _PIXEL_FONT_MIN_HEIGHT,
            measure_player_list_height(self.entries, canvas.width),
        )
        clock_height = 6 if is_large else 4 if canvas.height >= 14 + list_height else 0
        max_card_height = canvas.height - list_height - clock_height
        if is_large:
            max_card_height = (
                canvas.height * (11 if len(self.entries) <= _MAX_SMALL_TABLE_PLAYERS else 8) // 20
            )
        remaining_area = _draw_top_card(
            canvas,
            self.card_text,
            max_card_height if self.is_face_up else min(max_card_height, 8),
            self.is_face_up,
            is_padded=True,
        )
        if clock_height and self.clock_text:
            clock_area, remaining_area = remaining_area.split_horizontal(
                clock_height + (remaining_area.height > clock_height + list_height + 1)
            )
            color_role = ColorRole.WARNING if self.is_urgent else ColorRole.CHALK
            draw_large_text(
                canvas, clock_area, self.clock_text, color_role, MEDIUM if is_large else NARROW
            )
        draw_player_list(canvas, remaining_area, self.entries, SMALL if is_large else PLAIN)


@dataclass(frozen=True)
class SingleAnswerDisplay:
    """One answer, as it is read or when it wins."""

    card_text: str
    answer: PublicAnswerModel
    title: str
    quote: str
    scores: tuple[PlayerEntry, ...] = ()
    portrait: Portrait | None = None  # of the quote's speaker

    def draw_on_canvas(self, canvas: Canvas) -> None:
        """Draw the card, the answer beside the portrait, and any scores, from top to bottom."""
        is_large, scores_height = (
            canvas.height >= _PIXEL_FONT_MIN_HEIGHT,
            measure_player_list_height(self.scores, canvas.width),
        )
        if is_large:
            scores_height = max(scores_height, NARROW.height * -(-len(self.scores) // 3))
        max_card_height = (
            (7 if scores_height else canvas.height // 4)
            if is_large
            else 3
            if scores_height
            else canvas.height // 3
        )
        remaining_area = _draw_top_card(canvas, self.card_text, max_card_height)
        middle, bottom_area = remaining_area.split_horizontal(
            max(min(5, remaining_area.height), remaining_area.height - scores_height)
        )
        draw_single_answer(
            canvas,
            _draw_side_portrait(canvas, middle, self.portrait),
            self.answer,
            self.title,
            self.quote,
        )
        draw_player_list(canvas, bottom_area, self.scores)


@dataclass(frozen=True)
class AnswerGridDisplay:
    """All of a round's answers."""

    card_text: str
    answers: tuple[PublicAnswerModel, ...]

    def draw_on_canvas(self, canvas: Canvas) -> None:
        """Draw the card above a grid of the answers."""
        min_card_height, max_card_height = (
            len(wrap_text(self.card_text, canvas.width - 6)),
            max(4, canvas.height // 4),
        )
        card_height = choose_card_height(canvas, self.answers, min_card_height, max_card_height)
        draw_answer_grid(canvas, _draw_top_card(canvas, self.card_text, card_height), self.answers)


@dataclass(frozen=True)
class JoinDisplay:
    """The room's join code and occupants, before its first game."""

    code: str
    entries: tuple[PlayerEntry, ...]
    join_methods: tuple[str, ...]  # empty if the join panel shows them

    def draw_on_canvas(self, canvas: Canvas) -> None:
        """Draw a title, the join code in tiles, the join methods and the player list."""
        method_lines = [
            line for method in self.join_methods for line in wrap_text(method, canvas.width - 2)
        ]
        tiles = [Tile(char) for char in self.code]
        size = choose_tile_size(tiles, canvas.width - 2, canvas.height // 3)
        title, remaining_area = canvas.area.split_horizontal(canvas.height // 5)
        draw_large_text(
            canvas, title.shrink((0, 1, title.height > 4, 1)), "Join in!", ColorRole.GOLD, MEDIUM
        )
        left = (canvas.width - measure_tile_row(tiles, size) + size.gap) // 2
        draw_tile_row(canvas, left, remaining_area.y, tiles, size)
        for y, line in enumerate(method_lines, start=remaining_area.y + size.height):
            canvas.write_centered(y, line, bold=True)
        draw_player_list(
            canvas,
            remaining_area.shrink((size.height + len(method_lines) + 1, 0, 0, 0)),
            self.entries,
        )


@dataclass(frozen=True)
class BetweenGamesDisplay:
    """The last game's result and the room's win counts."""

    headline: str
    awards: tuple[tuple[str, str, str], ...]  # (title, recipients, detail)
    scores: tuple[PlayerEntry, ...]
    win_counts: tuple[PlayerEntry, ...]

    def draw_on_canvas(self, canvas: Canvas) -> None:
        """Draw the headline, the lists of scores and win counts, and the awards."""
        lists = [("This game", self.scores), ("Wins tonight", self.win_counts)]
        lists = [titled_list for titled_list in lists if titled_list[1]]
        max_list_length = max((len(entries) for _, entries in lists), default=0)
        is_large, spare_height = (
            canvas.height >= _PIXEL_FONT_MIN_HEIGHT,
            canvas.height - max_list_length - 1 - len(self.awards),
        )
        title_height = (
            (7 if max_list_length <= _MAX_SMALL_TABLE_PLAYERS else 5)
            if is_large
            else 4
            if spare_height >= 4
            else 1
        )
        title, remaining_area = canvas.area.split_horizontal(title_height)
        draw_large_text(
            canvas, title.shrink((is_large, 1, 0, 1)), self.headline, ColorRole.GOLD, MEDIUM
        )
        remaining_area = self._draw_awards(
            canvas, remaining_area, is_large and max_list_length <= _MAX_SMALL_TABLE_PLAYERS
        )

        areas: Sequence[Region] = [remaining_area]
        if len(lists) == 2 and is_large and max_list_length > _MAX_SMALL_TABLE_PLAYERS:
            areas = remaining_area.split_horizontal(remaining_area.height * 3 // 5)
        elif len(lists) == 2:
            areas = remaining_area.split_vertical(remaining_area.width // 2)
        max_typeface = SMALL if is_large or len(lists) == 1 else PLAIN
        for area, (heading, entries) in zip(areas, lists, strict=False):
            canvas.write_centered(area.y, heading, ColorRole.FAINT, within=area, bold=True)
            gap = 1 + (area.height > 2 * len(entries))
            draw_player_list(
                canvas, area.shrink((gap, 0, 0, 0)), entries, max_typeface, center_vertically=False
            )

    def _draw_awards(self, canvas: Canvas, area: Region, is_large: bool) -> Region:
        """Draw the awards at the bottom of `area`, and return the region that remains above
        them.
        """
        award_height = NARROW.height if is_large else 1
        remaining_area, bottom_area = area.split_horizontal(
            max(4, area.height - award_height * len(self.awards))
        )
        for index, (title, recipients, detail) in enumerate(self.awards):
            row = Region(
                1, bottom_area.y + index * award_height, bottom_area.width - 2, award_height
            )
            available_size = Size(row.width - cell_len(detail) - 2, award_height)
            text_layout = layout_text(
                f"{title}: {recipients}", available_size, get_supported_typefaces(canvas, NARROW)
            )
            if text_layout.typeface is PLAIN:
                full_text = f"★ {title}: {recipients}, {detail}"
                text = full_text if cell_len(full_text) <= row.width else f"★ {title}: {recipients}"
                canvas.write_centered(
                    row.y + award_height // 2, text, ColorRole.MINT, within=row, bold=True
                )
            else:
                text_layout.draw_in_area(
                    canvas, Region(row.x, row.y, *available_size), ColorRole.MINT
                )
                canvas.write_text(
                    row.x + (available_size.width + text_layout.width) // 2 + 2, row.y + 1, detail
                )
        return remaining_area


@dataclass(frozen=True)
class HeadlineDisplay:
    text: str
    color_role: ColorRole

    def draw_on_canvas(self, canvas: Canvas) -> None:
        """Draw the text centered on `canvas`, in a pixel font if it fits."""
        draw_large_text(canvas, canvas.area.shrink((0, 1, 0, 1)), self.text, self.color_role, SMALL)


type DisplayModel = (
    RaceDisplay
    | SingleAnswerDisplay
    | AnswerGridDisplay
    | JoinDisplay
    | BetweenGamesDisplay
    | HeadlineDisplay
)


class DisplayCanvas(CanvasWidget[DisplayModel]):
    @override
    def paint_content(self, canvas: Canvas, content: DisplayModel) -> None:
        content.draw_on_canvas(canvas)


def _draw_side_portrait(canvas: Canvas, area: Region, portrait: Portrait | None) -> Region:
    """Draw `portrait` at the left of `area` if it is given and fits, and return the remaining
    region.
    """
    size = find_largest_portrait_size((area.width - 24) // 5, area.height)
    if not (portrait and size):
        return area
    portrait.draw_at(canvas, area.x + 2, area.y + (area.height - size.height) // 2, size)
    return area.shrink((0, 0, 0, size.width + 3))


def _draw_top_card(
    canvas: Canvas,
    text: str,
    max_card_height: int,
    is_face_up: bool = True,
    is_padded: bool = False,
) -> Region:
    """Draw a card with `text` at the top of `canvas`, and return the region below it.

    It exceeds `max_card_height` only to avoid truncation. `is_padded` adds up to 4 spare rows.
    """
    margin = int(canvas.width >= 60)
    card_height = measure_card_height(
        canvas, text, canvas.width - 2 * margin, max(1, max_card_height)
    )
    card_area, remaining_area = canvas.area.split_horizontal(
        max(card_height, min(max_card_height, card_height + 4)) if is_padded else card_height
    )
    draw_card(canvas, card_area.shrink((0, margin, 0, margin)), text, is_face_up)
    return remaining_area


def measure_card_height(canvas: Canvas, text: str, width: int, max_height: int) -> int:
    """Return the rows for a card with `text` at `width` columns.

    The result exceeds `max_height` only if the text would otherwise be truncated.
    """
    text_layout = _layout_card_text(canvas, text, Size(width, max_height))
    if text_layout.typeface is PLAIN:
        text_layout = layout_text(text, Size(width - 2, canvas.height), ())
    return max(
        text_layout.height,
        min(max_height, text_layout.height + 2 + 2 * (text_layout.typeface.font_size > 5)),
    )


def draw_card(canvas: Canvas, area: Region, text: str, is_face_up: bool = True) -> None:
    """Fill `area` with a card that shows `text` in the largest typeface that fits."""
    background, color_role = (
        (ColorRole.PAPER, ColorRole.PRINT) if is_face_up else (ColorRole.SNOUT, ColorRole.PAPER)
    )
    text_layout = _layout_card_text(canvas, text, area.size)
    if text_layout.height + 2 <= area.height and text_layout.width + 4 <= area.width:
        canvas.draw_card(area, background)
    else:
        canvas.fill_area(area, background)
    text_layout.draw_in_area(canvas, area, color_role)


def _layout_card_text(canvas: Canvas, text: str, card_size: Size) -> TextLayout:
    """Lay out `text` in the largest typeface that fits a card of `card_size`, with margins.

    A pixel font needs a margin above and below; one of odd height already includes half a row.
    """
    for margin in (1, 2):
        inside = Size(card_size.width - 4, max(1, card_size.height - margin))
        text_layout = layout_text(text, inside, get_supported_typefaces(canvas))
        if text_layout.typeface is not PLAIN and (
            margin == 2 or text_layout.typeface.font_size % 2
        ):
            return text_layout
    return layout_text(text, Size(card_size.width - 2, card_size.height), ())
