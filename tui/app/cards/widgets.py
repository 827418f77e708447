"""Widgets of the card editor screens."""

from dataclasses import dataclass
from functools import partial
from typing import override

from rich.cells import cell_len, chop_cells
from textual.geometry import Offset, Region

from tui.app.base.bars import KeyClicked
from tui.app.base.canvas_widget import AutoHeightCanvasWidget, CanvasWidget
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.text import truncate_text, wrap_text
from tui.app.base.list_view import VirtualList
from tui.controllers.text_field import LineBuffer
from tui.terminal.color_roles import ColorRole, get_seat_color


@dataclass(frozen=True)
class EditorListItem:
    text: str
    detail: str = ""  # right-aligned
    color_role: ColorRole = ColorRole.CHALK


class EditorList(VirtualList[EditorListItem]):
    def __init__(self, title: str = "") -> None:
        super().__init__()
        self.is_prose = False
        self._header_labels = title, ""

    @property
    @override
    def is_touch(self) -> bool:
        """False for prose, so that a paragraph's lines are not spaced out as touch targets."""
        return super().is_touch and not self.is_prose

    def set_header(self, left: str, right: str = "") -> None:
        """Set the labels at the left and right of the list's header."""
        if (left, right) != self._header_labels:
            self._header_labels = left, right
            self._repaint_canvas()

    @override
    def paint_header(self, canvas: Canvas, area: Region) -> None:
        left, right = self._header_labels
        end = canvas.write_text(
            area.x - 1, area.y, f" {truncate_text(left, area.width)} ", ColorRole.GOLD, bold=True
        )
        if right and end + cell_len(right) < area.right:
            canvas.write_right_aligned(area.right + 1, area.y, f" {right} ", ColorRole.FAINT)

    @override
    def paint_row(
        self, canvas: Canvas, area: Region, row: EditorListItem, is_selected: bool
    ) -> None:
        detail = truncate_text(row.detail, area.width // 2)
        right = canvas.write_right_aligned(area.right, area.y, detail, ColorRole.FAINT) - bool(
            detail
        )
        canvas.write_text(
            area.x,
            area.y,
            truncate_text(row.text, right - area.x),
            row.color_role,
            bold=is_selected,
        )


_MARGIN = 2
_COUNTER_THRESHOLD = 0.7


@dataclass(frozen=True)
class TextInputModel:
    label: str
    line: LineBuffer
    max_length: int


class TextInput(AutoHeightCanvasWidget[TextInputModel]):
    """A text input that grows in height, so that all of a long card stays visible."""

    DEFAULT_CSS = "TextInput { height: auto; }"

    @override
    def measure_height(self, content: TextInputModel, width: int) -> int:
        return len(_split_into_rows(content.line.text, width)) + 2

    @override
    def paint_content(self, canvas: Canvas, content: TextInputModel) -> None:
        line = content.line
        canvas.draw_border(canvas.area, ColorRole.GOLD)
        canvas.add_hotspot(canvas.area, partial(KeyClicked, "insert"))
        canvas.write_border_title(content.label)
        if len(line.text) > _COUNTER_THRESHOLD * content.max_length:
            counter_label = f" {len(line.text)} of {content.max_length} "
            canvas.write_right_aligned(canvas.width - 2, 0, counter_label, ColorRole.FAINT)
        start = 0
        for y, row in enumerate(_split_into_rows(line.text, canvas.width), start=1):
            canvas.write_text(_MARGIN, y, row, bold=True)
            if start <= line.cursor < start + len(row):
                canvas.caret = Offset(_MARGIN + cell_len(row[: line.cursor - start]), y)
                canvas.write_text(
                    *canvas.caret,
                    line.grapheme_at_cursor or " ",
                    ColorRole.PRINT,
                    ColorRole.GOLD,
                    underline=True,
                )
            start += len(row)


def _split_into_rows(text: str, width: int) -> list[str]:
    """Split `text` into rows for an input `width` cells wide, adding a final cell for the
    cursor.
    """
    return chop_cells(f"{text} ", max(2, width - 2 * _MARGIN))


@dataclass(frozen=True)
class AnswersPanelModel:
    title: str
    text: str = ""
    bot_answers: tuple[tuple[str, str], ...] = ()  # (bot name, answer) pairs


class AnswersPanel(CanvasWidget[AnswersPanelModel]):
    @override
    def paint_content(self, canvas: Canvas, content: AnswersPanelModel) -> None:
        canvas.draw_border(canvas.area, ColorRole.GOLD if content.bot_answers else ColorRole.GHOST)
        canvas.write_border_title(content.title)
        inside = canvas.area.shrink((1, 2, 1, 2))
        name_width = max((cell_len(name) for name, _ in content.bot_answers), default=0) + 2
        y = inside.y
        for seat, (name, answer) in enumerate(content.bot_answers):
            lines = wrap_text(answer, inside.width - name_width)
            if y + len(lines) > inside.bottom:
                break
            canvas.write_text(inside.x, y, truncate_text(name, name_width), get_seat_color(seat))
            for line in lines:
                canvas.write_text(inside.x + name_width, y, line, bold=True)
                y += 1
        for row, line in enumerate(wrap_text(content.text, inside.width, inside.height), start=y):
            canvas.write_text(inside.x, row, line, ColorRole.FAINT)
