"""A list of any length with one selected row. Only the visible rows are fetched and drawn."""

from collections.abc import Callable, Iterator, Sequence
from copy import replace
from dataclasses import dataclass
from functools import partial
from typing import override

from textual.geometry import Region
from textual.message import Message

from tui.app.base.bars import KeyClicked
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.text import truncate_text
from tui.app.base.scrolling import (
    ScrollState,
    WheelScrollable,
    compute_touch_row_height,
)
from tui.controllers.keys import KeyBinding
from tui.terminal.color_roles import ColorRole

_COLUMN_GAP = 2  # cells


@dataclass(frozen=True)
class VisibleRows[RowT]:
    """The rows of a `VirtualList` that are on screen. A row is None while it is loading."""

    rows: tuple[RowT | None, ...]
    first_index: int
    selected_index: int
    total_count: int
    empty_text: str
    row_height: int


class VirtualList[RowT](CanvasWidget[VisibleRows[RowT]], WheelScrollable):
    """A scrolling list. A click selects a row, and a click on the selected row acts as Enter."""

    DEFAULT_CSS = "VirtualList { height: 1fr; }"

    ROW_HEIGHT = 1
    # If set, fit as many rows as possible, and omit "4 of 6", which would read as a seat count.
    IS_PLAYER_LIST = False

    @dataclass
    class ViewChanged(Message):
        """The selection or visible rows changed without a key press, so the screen must redraw."""

    @dataclass
    class RowSelected(Message):
        index: int

    def __init__(self, title: str = "") -> None:
        super().__init__()
        self.selected_index = 0
        self._title, self._empty_text = title, ""
        self._scroll, self._row_count = ScrollState(), 0
        self._get_row: Callable[[int], RowT | None] = lambda _: None

    def paint_row(self, canvas: Canvas, area: Region, row: RowT, is_selected: bool) -> None:
        """Draw one `row` of the list inside `area`."""
        raise NotImplementedError

    def paint_header(self, canvas: Canvas, area: Region) -> None:
        """Draw the list's title in `area`, which is on the top border."""
        if self._title:
            canvas.write_text(area.x - 1, area.y, f" {self._title} ", ColorRole.GOLD, bold=True)

    def set_rows(
        self, row_count: int, get_row: Callable[[int], RowT | None], empty_text: str = ""
    ) -> None:
        """Show `row_count` rows, fetching the visible ones with `get_row(index)`.

        `get_row` may return None for a row that is still loading. `empty_text` is shown if there
        are no rows.
        """
        self._row_count, self._get_row, self._empty_text = row_count, get_row, empty_text
        self.select_row(self.selected_index)

    def select_row(self, index: int) -> None:
        """Select the row at `index`, clamped to the valid range, and scroll it into view."""
        self.selected_index = max(0, min(index, self._row_count - 1))
        scroll, available_height, row_height = self._scroll, self.size.height - 2, self.ROW_HEIGHT
        if self.is_touch:
            touch_height = compute_touch_row_height(self._row_count, available_height)
            if self.IS_PLAYER_LIST:
                touch_height = min(touch_height, available_height // max(1, self._row_count))
            row_height = max(row_height, touch_height)
        scroll.update_layout(self._row_count, self.selected_index, available_height, row_height)
        rows, first_index = tuple(map(self._get_row, self.visible_range)), self.visible_range.start
        self.set_content(
            VisibleRows(
                rows,
                first_index,
                self.selected_index,
                self._row_count,
                self._empty_text,
                row_height,
            )
        )

    @property
    def visible_range(self) -> range:
        return self._scroll.visible_range

    def get_navigation_bindings(self, description: str = "choose") -> Iterator[KeyBinding]:
        """Yield the arrow, page, Home and End bindings, unless there are fewer than two rows.

        `description` labels the arrows in the footer.
        """
        if self._row_count > 1:
            yield KeyBinding("down", partial(self._move_selection, 1), description, "↑↓")
            yield KeyBinding("up", partial(self._move_selection, -1))
            yield KeyBinding("pagedown", partial(self._move_selection, self._scroll.page_size))
            yield KeyBinding("pageup", partial(self._move_selection, -self._scroll.page_size))
            yield KeyBinding("home", partial(self.select_row, 0))
            yield KeyBinding("end", partial(self.select_row, self._row_count - 1))

    def on_resize(self) -> None:
        self._select_and_notify(self.selected_index)

    def on_virtual_list_row_selected(self, message: RowSelected) -> None:
        message.stop()
        self._select_and_notify(message.index)

    @override
    def paint_content(self, canvas: Canvas, content: VisibleRows[RowT]) -> None:
        canvas.draw_border(canvas.area, ColorRole.GHOST)
        inside = canvas.area.shrink((1, 1, 1, 1))
        self.paint_header(canvas, Region(inside.x + 2, 0, inside.width - 3, 1))
        if not content.total_count:
            canvas.write_paragraph(inside, content.empty_text, ColorRole.FAINT)
        for index, row in enumerate(content.rows, start=content.first_index):
            top = inside.y + (index - content.first_index) * content.row_height
            area = Region(inside.x, top, inside.width, content.row_height)
            is_selected = index == content.selected_index
            if is_selected:
                canvas.selection = area.offset
                canvas.fill_area(area, ColorRole.FELT_LIGHT)
                for y in area.line_range:
                    canvas.write_text(area.x, y, "▌", ColorRole.GOLD, bold=True)
            if row is not None:
                y = top + (area.height - self.ROW_HEIGHT) // 2
                row_area = Region(area.x + 2, y, area.width - 3, self.ROW_HEIGHT)
                self.paint_row(canvas, row_area, row, is_selected)
            canvas.add_hotspot(
                area,
                partial(KeyClicked, "enter") if is_selected else partial(self.RowSelected, index),
            )
        if content.total_count > len(content.rows):
            self._paint_scrollbar(canvas, content)

    def _paint_scrollbar(self, canvas: Canvas, content: VisibleRows[RowT]) -> None:
        """Draw a clickable scrollbar on the right border and the list position on the bottom
        border.
        """
        height, visible_count, row_count = canvas.height - 2, len(content.rows), content.total_count
        thumb_height = max(1, height * visible_count // row_count)
        thumb_top = (height - thumb_height) * content.first_index // (row_count - visible_count)
        for y in range(height):
            if thumb_top <= y < thumb_top + thumb_height:
                canvas.write_text(canvas.width - 1, y + 1, "█", ColorRole.FAINT)
            index = (row_count - 1) * y // max(1, height - 1)
            canvas.add_hotspot(
                Region(canvas.width - 1, y + 1, 1, 1), partial(self.RowSelected, index)
            )
        label = f"{content.selected_index + 1:,} of {row_count:,}"
        label = label if content.selected_index >= 0 else f"{row_count:,} in all"
        label = f"{row_count - visible_count:,} more" if self.IS_PLAYER_LIST else label
        canvas.write_right_aligned(
            canvas.width - 2, canvas.height - 1, f" {label} ", ColorRole.FAINT
        )

    @override
    def scroll_by_steps(self, step_count: int) -> None:
        """Move the selection one row per step, or on a touch screen scroll one cell per step."""
        self._select_and_notify(
            self._scroll.scroll_by_cells(step_count, self.selected_index)
            if self.is_touch
            else self.selected_index + step_count
        )

    def _move_selection(self, delta: int) -> None:
        self.select_row(self.selected_index + delta)

    def _select_and_notify(self, index: int) -> None:
        """Select the row at `index` and post `ViewChanged`."""
        self.select_row(index)
        self.post_message(self.ViewChanged())


@dataclass(frozen=True)
class ListColumn:
    title: str
    width: int  # minimum, in cells
    stretch: int = 0  # relative share of any spare width
    is_right_aligned: bool = False
    narrow_width: int | None = None  # used if the columns do not all fit; 0 hides the column


@dataclass(frozen=True)
class ListCell:
    text: str
    color_role: ColorRole = ColorRole.CHALK


class MultiColumnList(VirtualList[Sequence[ListCell]]):
    """A list with column headers and one line per row.

    If a row has fewer cells than there are columns, its last cell spans the remaining ones.
    """

    def __init__(self, columns: Sequence[ListColumn]) -> None:
        super().__init__()
        self._columns = columns

    @override
    def paint_header(self, canvas: Canvas, area: Region) -> None:
        for column, cell_area in zip(self._columns, self._compute_column_areas(area), strict=True):
            if column.title and cell_area.width:
                x = cell_area.right - len(column.title) if column.is_right_aligned else cell_area.x
                canvas.write_text(x - 1, area.y, f" {column.title} ", ColorRole.GOLD, bold=True)

    @override
    def paint_row(
        self, canvas: Canvas, area: Region, row: Sequence[ListCell], is_selected: bool
    ) -> None:
        cell_areas = self._compute_column_areas(area)
        last = cell_areas[len(row) - 1]
        if last.width:
            cell_areas[len(row) - 1] = last.union(
                next(cell_area for cell_area in cell_areas[::-1] if cell_area.width)
            )
        for cell, column, cell_area in zip(row, self._columns, cell_areas, strict=False):
            text = truncate_text(cell.text, cell_area.width)
            if column.is_right_aligned:
                canvas.write_right_aligned(
                    cell_area.right, area.y, text, cell.color_role, bold=is_selected
                )
            else:
                canvas.write_text(cell_area.x, area.y, text, cell.color_role, bold=is_selected)

    def _compute_column_areas(self, area: Region) -> list[Region]:
        """Return each column's one-line region within `area`. A hidden column has width 0."""
        columns = self._columns
        if _compute_spare_width(columns, area) < 0:
            columns = [
                c if c.narrow_width is None else replace(c, width=c.narrow_width) for c in columns
            ]
        spare_width = _compute_spare_width(columns, area)
        total_stretch = sum(column.stretch for column in columns if column.width) or 1
        cell_areas, x = [], area.x
        for column in columns:
            width = column.width and max(
                0, column.width + spare_width * column.stretch // total_stretch
            )
            cell_areas.append(Region(x, area.y, width, 1))
            x += width and width + _COLUMN_GAP
        return cell_areas


def _compute_spare_width(columns: Sequence[ListColumn], area: Region) -> int:
    """Return the width of `area` minus that of `columns` and their gaps; negative if they
    overflow.
    """
    return (
        area.width
        + _COLUMN_GAP
        - sum(column.width + _COLUMN_GAP for column in columns if column.width)
    )
