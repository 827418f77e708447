"""Widgets of the drills: the ranking of hand-outs, the stopwatch and the streak bar."""

from dataclasses import dataclass
from functools import partial
from typing import override

from rich.cells import cell_len
from textual.geometry import Region
from textual.message import Message

from ai.dice.hints import HandOutGrade, grade_hand_out
from ai.dice.odds import PERCENTAGE_POINT
from tui.app.base.breakpoints import STANDARD_SIZE
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing import font
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.text import truncate_text, wrap_balanced
from tui.terminal.color_roles import ColorRole

_MAX_WIDTH = 120
_NUMBERS_WIDTH = 22  # cells for the win probability, the cost and "you"
_MIN_BAR_WIDTH = 10
_GRADE_COLORS = {
    HandOutGrade.BEST: ColorRole.LIME,
    HandOutGrade.FINE: ColorRole.GOLD,
    HandOutGrade.MISTAKE: ColorRole.PEACH,
    HandOutGrade.BLUNDER: ColorRole.WARNING,
}


@dataclass(frozen=True)
class RankingRow:
    label: str
    win_probability: float
    cost: float


@dataclass(frozen=True)
class RankingModel:
    rows: tuple[RankingRow, ...]
    answer_index: int
    shown_index: int
    explanation: str
    bar_progress: float = 1.0  # of the bars' animation, from 0 to 1


class Ranking(CanvasWidget[RankingModel]):
    DEFAULT_CSS = "Ranking { height: 1fr; }"

    @dataclass
    class OptionSelected(Message):
        index: int

    @override
    def paint_content(self, canvas: Canvas, content: RankingModel) -> None:
        best_lines = wrap_balanced(f"Best: {content.rows[0].label}.", canvas.width, 2)
        explanation_lines = wrap_balanced(content.explanation, canvas.width, 3)
        if (
            canvas.height < len(best_lines) + len(explanation_lines) + 5
        ):  # the first row also names the best
            best_lines = []
        available_height = canvas.height - 2 - len(best_lines) - len(explanation_lines)
        indices = _get_visible_indexes(content, available_height)
        row_stride = 2 if 2 * len(indices) + 1 <= available_height else 1
        width, height = (
            min(canvas.width - 2, _MAX_WIDTH),
            row_stride * len(indices) + row_stride + 1,
        )
        top = (canvas.height - height - len(best_lines) - len(explanation_lines)) // 2
        frame = Region((canvas.width - width) // 2, top, width, height)
        canvas.draw_border(frame, ColorRole.FAINT, title="Your chance to win")
        if hidden := [index for index in range(len(content.rows)) if index not in indices]:
            more_label = f" {len(hidden)} more "
            left = canvas.write_right_aligned(
                frame.right - 2, frame.bottom - 1, more_label, ColorRole.FAINT
            )
            area = Region(left, frame.bottom - 1, len(more_label), 1)
            next_hidden_index = next(
                (index for index in hidden if index > content.shown_index), hidden[0]
            )
            canvas.add_hotspot(area, partial(self.OptionSelected, next_hidden_index))
        for row_number, index in enumerate(indices, start=1):
            area = Region(frame.x + 1, frame.y + row_stride * row_number, frame.width - 2, 1)
            _paint_row(canvas, area, content, index)
            canvas.add_hotspot(area, partial(self.OptionSelected, index))
        for row, line in enumerate((*best_lines, *explanation_lines)):
            color_role = ColorRole.LIME if row < len(best_lines) else ColorRole.CHALK
            canvas.write_centered(frame.bottom + row, line, color_role, bold=True)


def _get_visible_indexes(model: RankingModel, available_height: int) -> list[int]:
    """Return the sorted indexes of the rows that fit in `available_height`.

    Priority goes to the shown option, the best, the user's answer, then the rest by rank.
    """
    prioritized_indexes = dict.fromkeys(
        (model.shown_index, 0, model.answer_index, *range(len(model.rows)))
    )
    return sorted(list(prioritized_indexes)[: max(available_height, 1)])


def _paint_row(canvas: Canvas, area: Region, model: RankingModel, index: int) -> None:
    """Draw option `index` in `area`: its label and win probability, and if wide, its bar
    and cost.
    """
    row, y, bold = model.rows[index], area.y, index == model.shown_index
    color_role = _GRADE_COLORS[grade_hand_out(row.cost)]
    if bold:
        canvas.fill_area(area, ColorRole.FELT_LIGHT)
        canvas.write_text(area.x, y, "▶", ColorRole.GOLD)
    if canvas.width < STANDARD_SIZE.width:
        canvas.write_right_aligned(
            area.right, y, " you" * (index == model.answer_index), ColorRole.GOLD, bold=True
        )
        canvas.write_right_aligned(
            area.right - 4, y, f"{row.win_probability:.1%}", color_role, bold=bold
        )
        canvas.write_text(area.x + 1, y, truncate_text(row.label, area.width - 11), bold=bold)
        return
    left = canvas.write_text(area.x + 1, y, f"{index + 1:2}  ", ColorRole.FAINT)
    right = area.right - _NUMBERS_WIDTH
    label_width = min(
        max(cell_len(other_row.label) for other_row in model.rows),
        right - left - _MIN_BAR_WIDTH - 2,
    )
    canvas.write_text(left, y, truncate_text(row.label, label_width), bold=bold)

    left += label_width + 2
    half_cell_count = round(
        2
        * (right - left)
        * model.bar_progress
        * row.win_probability
        / model.rows[0].win_probability
    )
    canvas.write_text(
        left, y, "█" * (half_cell_count // 2) + "▌" * (half_cell_count % 2), color_role
    )
    canvas.write_right_aligned(right + 7, y, f"{row.win_probability:.1%}", bold=bold)
    canvas.write_right_aligned(
        right + 14, y, f"-{row.cost / PERCENTAGE_POINT:.1f}" if index else "best", color_role
    )
    if index == model.answer_index:
        canvas.write_text(right + 16, y, "◀ you", ColorRole.GOLD, bold=True)


_MAX_SECONDS = 999
_DIGIT_WIDTH = 6  # cells


@dataclass(frozen=True)
class StopwatchModel:
    elapsed_ms: int
    best_ms: int | None
    is_stopped: bool = False
    is_new_best: bool = False


def format_seconds(milliseconds: int) -> str:
    """Return `milliseconds` as seconds, rounded down to a tenth, such as "4.2 s"."""
    return f"{milliseconds // 100 / 10:.1f} s"


class StopwatchDisplay(CanvasWidget[StopwatchModel]):
    @override
    def paint_content(self, canvas: Canvas, content: StopwatchModel) -> None:
        face = canvas.area.shrink((1, 3, 1, 3))
        is_over_best = content.best_ms is not None and content.elapsed_ms >= content.best_ms
        color_role = (
            ColorRole.LEAF
            if content.is_new_best
            else ColorRole.RED_PRINT
            if is_over_best
            else ColorRole.PRINT
        )
        if canvas.height == 1:
            canvas.fill_area(canvas.area, ColorRole.TILE_SHADE)
            time = (
                format_seconds(content.elapsed_ms)
                if content.is_stopped
                else f"{content.elapsed_ms // 1000} s"
            )
            canvas.write_text(
                1, 0, time, ColorRole.RED_PRINT if is_over_best else ColorRole.PRINT, bold=True
            )
            canvas.write_right_aligned(
                canvas.width - 1, 0, _format_best_time(content), ColorRole.PRINT
            )
            return
        canvas.draw_card(canvas.area, ColorRole.PAD)
        scale = 2 if face.height >= 10 and face.width >= 6 * _DIGIT_WIDTH else 1
        digit_height, gap = 2 * scale + 1, int(face.height >= 8)
        top = face.y + (face.height - digit_height - 2 - gap + 1) // 2

        digits = str(min(content.elapsed_ms // 1000, _MAX_SECONDS))
        unit = f".{content.elapsed_ms // 100 % 10} s" if content.is_stopped else "s"
        x = face.x + (face.width - _DIGIT_WIDTH * scale * len(digits) - len(unit)) // 2
        font.draw_text(canvas, x, top, digits, color_role, 5 * scale)
        x += _DIGIT_WIDTH * scale * len(digits)
        canvas.write_text(x, top + digit_height - 1, unit, color_role, bold=True)
        _paint_best_time_bar(
            canvas, Region(face.x, top + digit_height + gap, face.width, 2), content, color_role
        )


def _paint_best_time_bar(
    canvas: Canvas, area: Region, model: StopwatchModel, color_role: ColorRole
) -> None:
    """Draw a bar that shrinks to nothing as the best time is reached, and the best time
    below it.
    """
    if model.best_ms is not None:
        remaining_width = round(area.width * max(0, 1 - model.elapsed_ms / max(model.best_ms, 1)))
        canvas.write_text(area.x, area.y, "·" * area.width, ColorRole.PENCIL)
        canvas.write_text(area.x, area.y, "━" * remaining_width, color_role)
    canvas.write_centered(
        area.y + 1, _format_best_time(model), ColorRole.PRINT, within=area, bold=model.is_new_best
    )


def _format_best_time(model: StopwatchModel) -> str:
    if model.is_new_best:
        return "★ your best time ★"
    return "no best time yet" if model.best_ms is None else f"best {format_seconds(model.best_ms)}"


_MIN_STARS = 5
_MAX_STARS = 20
_LABELS_WIDTH = 28  # columns


@dataclass(frozen=True)
class StreakModel:
    length: int
    best_length: int


class StreakBar(CanvasWidget[StreakModel]):
    DEFAULT_CSS = "StreakBar { height: 1; }"

    @override
    def paint_content(self, canvas: Canvas, content: StreakModel) -> None:
        max_stars = min(_MAX_STARS, (canvas.width - _LABELS_WIDTH) // 2)
        star_count = min(max_stars, max(_MIN_STARS, content.best_length, content.length))
        earned_count = min(star_count, content.length)
        is_new_best = content.length > content.best_length
        label = f"Streak {content.length}   "
        best = "  your best yet!" if is_new_best else f"  best {content.best_length}"
        x = (canvas.width - len(label) - 2 * star_count - len(best)) // 2
        x = canvas.write_text(x, 0, label, bold=True)
        x = canvas.write_text(x, 0, "★ " * earned_count, ColorRole.GOLD)
        x = canvas.write_text(x, 0, "· " * (star_count - earned_count), ColorRole.FAINT)
        canvas.write_text(
            x, 0, best, ColorRole.GOLD if is_new_best else ColorRole.FAINT, bold=is_new_best
        )
