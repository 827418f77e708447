"""The scrolling list of awards and winning answers at the end of a word game."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from typing import override

from rich.cells import cell_len
from textual.geometry import Region, Size

from engine.words.state import Answer
from engine.words.view import WordsView
from tui.app.base.bars import KeyClicked
from tui.app.base.breakpoints import STANDARD_SIZE
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.answer_layout import (
    AnswerLayout,
    AnswerParts,
    BylinePosition,
    measure_badges,
)
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.text import truncate_text, wrap_text
from tui.app.base.drawing.tiles import NORMAL, build_answer_tiles
from tui.app.base.scrolling import WheelScrollable, clamp_first_index
from tui.controllers.keys import KeyBinding
from tui.controllers.words.awards import FormattedAward, format_awards
from tui.controllers.words.names import format_author_name
from tui.terminal.color_roles import ColorRole, get_seat_color

_MIN_BOX_WIDTH, _MAX_BOX_WIDTH = 19, 40  # columns
_MAX_TEXT_LINES = 4


@dataclass(frozen=True)
class WinnersModel:
    view: WordsView
    first_index: int = 0

    def with_scroll(self, delta: int, size: Size) -> WinnersModel:
        """Return a copy scrolled by `delta` items, clamped for a widget of `size`."""
        heights = _compute_item_heights(self.view, *size)
        return WinnersModel(
            self.view,
            clamp_first_index(
                self.first_index + delta, len(heights), size.height, heights.__getitem__
            ),
        )


class WinningAnswers(CanvasWidget[WinnersModel], WheelScrollable):
    """The awards, then each round's card with its winner, scrolling if they do not all fit."""

    @override
    def scroll_by_steps(self, step_count: int) -> None:
        if self.content:
            self.set_content(self.content.with_scroll(step_count, self.size))

    def get_scroll_bindings(self) -> tuple[KeyBinding, KeyBinding]:
        return KeyBinding("down", partial(self.scroll_by_steps, 1), "scroll", "↑↓"), KeyBinding(
            "up", partial(self.scroll_by_steps, -1)
        )

    def show_game(self, view: WordsView | None) -> None:
        """Show the results in `view`, keeping the scroll position. None hides the widget."""
        first_index = self.content.first_index if self.content else 0
        self.set_content(WinnersModel(view, first_index) if view else None)

    @override
    def paint_content(self, canvas: Canvas, content: WinnersModel) -> None:
        view, round_count = content.view, len(content.view.results)
        award_rows, heights = (
            split_award_rows(format_awards(view), canvas.width),
            _compute_item_heights(view, *canvas.area.size),
        )
        first_index = clamp_first_index(
            content.first_index, len(heights), canvas.height, heights.__getitem__
        )
        visible_range = range(
            first_index, first_index + _count_fitting_items(heights[first_index:], canvas.height)
        )
        spare_height = canvas.height - sum(heights[index] for index in visible_range)
        gap = int(len(visible_range) == len(heights) <= spare_height)
        tile_height = 1
        if gap and round_count:
            tile_height = _choose_tile_height(
                view, canvas.width, (spare_height - len(award_rows)) // round_count
            )
        y = (spare_height - gap * len(visible_range) - (tile_height - 1) * round_count + 1) // 2
        for index in visible_range:
            if index < len(award_rows):
                draw_award_row(canvas, y, heights[index], award_rows[index])
                y += heights[index] + gap
            else:
                y = _draw_round_result(canvas, y, view, index - len(award_rows), tile_height) + gap
        if first_index:
            _draw_scroll_arrow(canvas, 0, "▲", "up")
        if visible_range.stop < len(heights):
            _draw_scroll_arrow(canvas, canvas.height - 1, "▼", "down")


def _draw_round_result(
    canvas: Canvas, y: int, view: WordsView, index: int, tile_height: int
) -> int:
    """Draw the prompt and winning answer of round `index` from row `y`, and return the next row."""
    result, left = view.results[index], _get_indent(canvas.width)
    canvas.write_right_aligned(left - left // 3, y, str(index + 1), ColorRole.FAINT)
    for line in _wrap_prompt(result.prompt, *canvas.area.size):
        canvas.write_text(left, y, line, ColorRole.FAINT)
        y += 1
    if (winner := result.winner) is None:
        canvas.write_text(left, y + tile_height // 2, f"{result.void_reason}.")
        return y + tile_height
    area = Region(left, y, canvas.width - left, tile_height)
    _layout_winner(view, winner, canvas.width, tile_height).draw_answer(canvas, area, tile_height)
    return y + tile_height


def _draw_scroll_arrow(canvas: Canvas, y: int, symbol: str, key: str) -> None:
    """Draw `symbol` at the right of row `y`.

    A click anywhere in that half of `canvas` presses `key`.
    """
    canvas.write_text(
        canvas.width - 1 - (canvas.width >= STANDARD_SIZE.width), y, symbol, ColorRole.GOLD
    )
    half = canvas.area.split_horizontal(canvas.height // 2)[y > 0]
    canvas.add_hotspot(half, partial(KeyClicked, key))


def _get_indent(width: int) -> int:
    """Return the left indent of a round's text in a widget `width` columns wide."""
    return 3 if width < STANDARD_SIZE.width else 6


def _get_margin_width(width: int) -> int:
    """Return the total columns of padding around an answer and its byline at widget `width`."""
    return 2 * _get_indent(width) - 1


def _layout_winner(view: WordsView, winner: Answer, width: int, tile_height: int) -> AnswerLayout:
    """Lay out `winner`, followed by its author and points, in a widget `width` columns wide."""
    color_role, name = get_seat_color(winner.seat), format_author_name(view, winner)
    points_badge = f"+{winner.points}", color_role
    parts = AnswerParts(
        () if winner.is_hidden else build_answer_tiles(winner.text, winner.tiles),
        name,
        color_role,
        points_badge,
        placeholder="hidden by the host" * winner.is_hidden,
    )
    return AnswerLayout(
        parts,
        width - _get_margin_width(width),
        tile_height,
        byline=BylinePosition.RIGHT,
        reserved_width=cell_len(name) + measure_badges([points_badge]),
    )


def _choose_tile_height(view: WordsView, width: int, max_height: int) -> int:
    """Return the tile height in rows for all winning answers, at most `max_height` and at least 1.

    Tiles exceed the normal size only if every answer fits `width` at that size.
    """
    if max_height < NORMAL.height:
        return 1
    heights = (
        _layout_winner(view, result.winner, width, max_height).tile_size.height
        for result in view.results
        if result.winner and not result.winner.is_hidden
    )
    return max(NORMAL.height, min(heights, default=0))


def _wrap_prompt(prompt: str, width: int, height: int) -> list[str]:
    """Wrap `prompt` for a widget of `width` by `height`, leaving a row for the answer."""
    return wrap_text(prompt, width - _get_margin_width(width) + 1, max(1, height - 1))


def _compute_item_heights(view: WordsView, width: int, height: int) -> list[int]:
    """Return the minimum height of each list item: the award rows, then the rounds."""
    return [
        *(
            measure_award_row(award_row, width, height)
            for award_row in split_award_rows(format_awards(view), width)
        ),
        *(len(_wrap_prompt(result.prompt, width, height)) + 1 for result in view.results),
    ]


def _count_fitting_items(heights: Sequence[int], height: int) -> int:
    """Return how many leading items of `heights` fit in `height` rows."""
    return sum(total_height <= height for total_height in accumulate(heights))


def split_award_rows(
    awards: Sequence[FormattedAward], width: int
) -> list[Sequence[FormattedAward]]:
    """Split `awards` into rows that each fit side by side in `width` columns."""
    column_count = max(1, (width - 1) // _MIN_BOX_WIDTH)
    return [awards[first : first + column_count] for first in range(0, len(awards), column_count)]


def measure_award_row(awards: Sequence[FormattedAward], width: int, max_height: int) -> int:
    """Return the height that one row of `awards` needs at `width` columns, at most `max_height`."""
    text_width = _compute_box_width(awards, width) - 2
    line_count = max(
        len(wrap_text(award.names, text_width)) + len(wrap_text(award.detail, text_width))
        for award in awards
    )
    return min(max_height, 2 + min(line_count, _MAX_TEXT_LINES))


def draw_award_row(canvas: Canvas, y: int, height: int, awards: Sequence[FormattedAward]) -> None:
    """Draw `awards` as centered boxes side by side, `height` rows tall, starting at row `y`."""
    width = _compute_box_width(awards, canvas.width)
    left = (canvas.width - width * len(awards)) // 2
    for index, award in enumerate(awards):
        box_area = Region(left + index * width, y, width, height)
        inside = box_area.shrink((1, 1, 1, 1))
        canvas.draw_border(box_area, ColorRole.GOLD)
        canvas.write_centered(
            y,
            f" {truncate_text(award.title, width - 4)} ",
            ColorRole.GOLD,
            within=box_area,
            bold=True,
        )
        names = wrap_text(award.names, inside.width, max(1, inside.height - 1))
        detail = wrap_text(award.detail, inside.width, inside.height - len(names))
        for row, line in enumerate(names, start=inside.y):
            canvas.write_centered(row, line, get_seat_color(award.seat), within=inside, bold=True)
        for row, line in enumerate(detail, start=inside.y + len(names)):
            canvas.write_centered(row, line, within=inside)


def _compute_box_width(awards: Sequence[FormattedAward], width: int) -> int:
    """Return the width of each box when `awards` share a row of `width` columns."""
    return min(_MAX_BOX_WIDTH, (width - 1) // len(awards))
