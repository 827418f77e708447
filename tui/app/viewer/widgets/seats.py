"""Widgets for selecting a seat: to review it, or to play on from it."""

from dataclasses import dataclass
from functools import partial
from typing import override

from rich.cells import cell_len
from textual.geometry import Region
from textual.message import Message

from tui.app.base.breakpoints import STANDARD_SIZE
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.canvas import HEAVY_BORDER, Canvas
from tui.app.base.drawing.text import truncate_text
from tui.terminal.color_roles import ColorRole, get_seat_color

_MIN_NAME_WIDTH = 6
_MAX_SINGLE_COLUMN_SEATS = 6


@dataclass
class SeatSelected(Message):
    seat: int


@dataclass(frozen=True)
class SeatsModel:
    names: tuple[str, ...]
    selected_seat: int
    standings: tuple[str, ...] = ()


class SeatTabs(CanvasWidget[SeatsModel]):
    DEFAULT_CSS = "SeatTabs { height: 1; }"

    @override
    def paint_content(self, canvas: Canvas, content: SeatsModel) -> None:
        name_width = canvas.width // len(content.names) - 5
        names_selected_only = name_width < _MIN_NAME_WIDTH
        if names_selected_only:
            name_width = (
                canvas.width - sum(len(str(n + 1)) + 3 for n in range(len(content.names))) - 2
            )
        if name_width < _MIN_NAME_WIDTH:
            _draw_single_tab(canvas, content)
            return
        x = 1
        for seat, name in enumerate(content.names):
            left, color_role, label = (
                x,
                get_seat_color(seat),
                f"{seat + 1} {truncate_text(name, name_width)}",
            )
            if names_selected_only and seat != content.selected_seat:
                label = str(seat + 1)
            if seat == content.selected_seat:
                x = canvas.write_text(x, 0, f"▶{label} ", ColorRole.PRINT, color_role, bold=True)
            else:
                x = canvas.write_text(x, 0, f" {label} ", color_role)
            canvas.add_hotspot(Region(left, 0, x - left, 1), partial(SeatSelected, seat))
            x += 1


def _draw_single_tab(canvas: Canvas, model: SeatsModel) -> None:
    """Draw only the selected seat's tab, between arrows to the previous and next seats."""
    seat, seat_count = model.selected_seat, len(model.names)
    label = f" {seat + 1} of {seat_count}: {truncate_text(model.names[seat], canvas.width - 22)} "
    canvas.write_text(
        (canvas.width - cell_len(label)) // 2,
        0,
        label,
        ColorRole.PRINT,
        get_seat_color(seat),
        bold=True,
    )
    for x, arrow, step in ((0, "  ◀  ", -1), (canvas.width - 5, "  ▶  ", 1)):
        canvas.write_text(x, 0, arrow, ColorRole.GOLD, bold=True)
        canvas.add_hotspot(Region(x, 0, 5, 1), partial(SeatSelected, (seat + step) % seat_count))


class SeatPicker(CanvasWidget[SeatsModel]):
    """Overlays the bottom of the board, so that the game position stays visible."""

    BACKGROUND = ColorRole.BAR
    DEFAULT_CSS = "SeatPicker { layer: air; dock: bottom; margin: 0 0 1 0; }"

    @override
    def set_content(self, content: SeatsModel | None) -> None:
        if content:
            width, height = self.app.size
            row_count = -(-len(content.names) // _count_columns(content, width))
            self.styles.height = 3 + row_count * (
                1 + (self.is_touch and 2 * row_count + 6 <= height)
            )
        super().set_content(content)

    @override
    def paint_content(self, canvas: Canvas, content: SeatsModel) -> None:
        canvas.draw_border(canvas.area, ColorRole.GOLD, HEAVY_BORDER, "Play from here")
        instructions = "Take a seat. Bots play the others, and this replay is kept."
        canvas.write_centered(
            1,
            instructions
            if len(instructions) < canvas.width - 2
            else "Take a seat. Bots play the others.",
            bold=True,
        )
        names = [truncate_text(name, 20) for name in content.names]
        max_name_width = max(map(cell_len, names))
        column_count = _count_columns(content, canvas.width)
        row_count, width = -(-len(names) // column_count), max_name_width + 19
        left, row_stride = (
            (canvas.width - column_count * width) // 2,
            max(1, (canvas.height - 3) // row_count),
        )
        for seat, (name, standing) in enumerate(zip(names, content.standings, strict=True)):
            row = Region(
                left + seat // row_count * width, 2 + seat % row_count * row_stride, width - 1, 1
            )
            if seat == content.selected_seat:
                canvas.fill_area(row, ColorRole.FELT_LIGHT)
                canvas.write_text(row.x, row.y, "▶", ColorRole.GOLD)
            canvas.write_right_aligned(row.x + 3, row.y, str(seat + 1), ColorRole.GOLD, bold=True)
            canvas.write_text(row.x + 4, row.y, name, get_seat_color(seat), bold=True)
            canvas.write_right_aligned(row.right - 1, row.y, standing, ColorRole.FAINT)
            canvas.add_hotspot(row.grow((0, 0, row_stride - 1, 0)), partial(SeatSelected, seat))


def _count_columns(model: SeatsModel, width: int) -> int:
    """Return the number of columns in the seat picker: 2 for many seats on a wide screen,
    else 1.
    """
    return 2 if len(model.names) > _MAX_SINGLE_COLUMN_SEATS and width >= STANDARD_SIZE.width else 1
