"""A bordered list of form fields."""

from dataclasses import dataclass
from functools import partial
from typing import override

from rich.cells import cell_len
from textual.geometry import Offset, Region
from textual.message import Message

from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.text import truncate_text
from tui.app.base.fields import FieldRow, draw_input_line
from tui.app.base.scrolling import (
    ScrollState,
    WheelScrollable,
    compute_touch_row_height,
)
from tui.terminal.color_roles import ColorRole

_MAX_ROW_WIDTH = 58
_ARROW_TOUCH_WIDTH = 5  # columns in which a tap hits an arrow


@dataclass(frozen=True)
class FieldPanelModel:
    title: str
    rows: tuple[FieldRow, ...]
    focused_index: int | None


class FieldPanel(CanvasWidget[FieldPanelModel], WheelScrollable):
    @dataclass
    class FieldSelected(Message):
        """The field at `index` was clicked. `step` is -1 or 1 on one of its arrows, otherwise 0."""

        panel: FieldPanel
        index: int
        step: int
        starts_editing: bool = False

    def __init__(self) -> None:
        super().__init__()
        self._scroll = ScrollState()

    @override
    def paint_content(self, canvas: Canvas, content: FieldPanelModel) -> None:
        canvas.draw_border(
            canvas.area, ColorRole.GHOST if content.focused_index is None else ColorRole.GOLD
        )
        canvas.write_border_title(content.title)
        if not content.rows:
            canvas.write_centered(canvas.height // 2, "loading…", ColorRole.FAINT)
            return
        inside, row_count = canvas.area.shrink((1, 1, 1, 1)), len(content.rows)
        row_height = compute_touch_row_height(row_count, inside.height) if self.is_touch else 1
        row_stride = max(row_height, 2 if inside.height >= 2 * row_count - 1 else 1)
        self._scroll.update_layout(row_count, content.focused_index, inside.height, row_height)
        visible_range = self._scroll.visible_range
        top = inside.y + (inside.height - row_stride * (len(visible_range) - 1) - row_height) // 2
        margin = max(0, inside.width - _MAX_ROW_WIDTH) // 2
        max_label_width = min(max(cell_len(row.label) for row in content.rows), inside.width - 11)
        for index in visible_range:
            row = content.rows[index]
            area = Region(
                inside.x, top + (index - visible_range.start) * row_stride, inside.width, row_height
            )
            area = area.shrink((0, margin, 0, margin))
            # A long label in another row must not truncate this row's value.
            value_width = (
                cell_len(row.choice) + 6 + (cell_len(row.text.text) + 2 if row.text else 0)
            )
            label_width = min(max_label_width, max(cell_len(row.label), area.width - value_width))
            self._paint_row(canvas, area, label_width, row, index, index == content.focused_index)
        if visible_range.start:
            self._paint_overflow_link(
                canvas, 0, " ▲ more ", max(0, visible_range.start - len(visible_range))
            )
        if visible_range.stop < row_count:
            last_index = min(visible_range.stop + len(visible_range), row_count) - 1
            self._paint_overflow_link(canvas, canvas.height - 1, " ▼ more ", last_index)

    @override
    def scroll_by_steps(self, step_count: int) -> None:
        """Scroll by `step_count` cells, and move the focus to the nearest visible field."""
        if self.content and self.content.rows:
            index = self._scroll.scroll_by_cells(step_count, self.content.focused_index or 0)
            self.post_message(self.FieldSelected(self, index, 0))
            if index == self.content.focused_index:
                self._repaint_canvas()

    def _paint_overflow_link(self, canvas: Canvas, y: int, text: str, target_index: int) -> None:
        """Draw `text` at the right of row `y` as a hotspot that selects the field at
        `target_index`.
        """
        left = canvas.write_right_aligned(canvas.width - 2, y, text, ColorRole.FAINT)
        canvas.add_hotspot(
            Region(left, y, len(text), 1), partial(self.FieldSelected, self, target_index, 0)
        )

    def _paint_row(
        self,
        canvas: Canvas,
        area: Region,
        label_width: int,
        row: FieldRow,
        index: int,
        is_focused: bool,
    ) -> None:
        """Draw one field's label, choice arrows and text in `area`, and register their hotspots."""

        def add_row_hotspot(left: int, right: int, step: int, starts_editing: bool = False) -> None:
            hotspot_area = Region(left, area.y, right - left, area.height)
            canvas.add_hotspot(
                hotspot_area, partial(self.FieldSelected, self, index, step, starts_editing)
            )

        y = area.y + (area.height - 1) // 2
        if is_focused:
            canvas.selection = Offset(area.x, y)
            canvas.fill_area(area, ColorRole.FELT_LIGHT)
            for line in area.line_range:
                canvas.write_text(area.x, line, "▌", ColorRole.GOLD, bold=True)
        canvas.write_text(
            area.x + 1,
            y,
            truncate_text(row.label, label_width),
            ColorRole.CHALK if is_focused else ColorRole.FAINT,
        )
        add_row_hotspot(area.x, area.right, 0, starts_editing=row.text is not None)
        x = area.x + label_width + 2
        if row.choice:
            arrow_color = (
                ColorRole.GOLD
                if is_focused
                else ColorRole.FAINT
                if self.is_touch
                else ColorRole.GHOST
            )
            left, x = x, canvas.write_text(x, y, "◀ ", arrow_color)
            x = canvas.write_text(
                x, y, truncate_text(row.choice, area.right - x - 2), bold=is_focused
            )
            # Fixed position, so that repeated taps hit it.
            if self.is_touch and row.text is None:
                x = max(x, area.right - _ARROW_TOUCH_WIDTH)
            x = canvas.write_text(x, y, " ▶ ", arrow_color) if x + 3 <= area.right else x
            hit_margin = _ARROW_TOUCH_WIDTH // 2 if self.is_touch else 1
            add_row_hotspot(left, area.right if self.is_touch and row.text is None else x, 1)
            add_row_hotspot(left - hit_margin, left + hit_margin + 1, -1)
        if row.text is not None:
            x += 0 if row.choice else 2
            if not row.text.text:
                canvas.write_text(x + is_focused, y, row.placeholder, ColorRole.FAINT)
            if is_focused:
                text_area = Region(x, y, area.right - x, 1)
                draw_input_line(
                    canvas, text_area, row.text, bold=True, underscore_color=ColorRole.GOLD
                )
            else:
                canvas.write_text(x, y, truncate_text(row.text.text, area.right - x - 1), bold=True)
