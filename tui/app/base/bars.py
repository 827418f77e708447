"""The bars around a screen's body: title bar, caption and key binding footer."""

from copy import replace
from dataclasses import dataclass
from functools import partial
from typing import override

from rich.cells import cell_len
from textual.geometry import Region
from textual.message import Message

from tui.app.base.breakpoints import STANDARD_SIZE
from tui.app.base.canvas_widget import AutoHeightCanvasWidget, CanvasWidget
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.text import truncate_text, wrap_text
from tui.app.base.severity_colors import get_message_color
from tui.controllers.keys import KeyBinding
from tui.controllers.status_message import StatusMessage
from tui.terminal.color_roles import ColorRole

# The ASCII fallbacks of these symbols would read as the left arrow, or as Ctrl+V.
_ASCII_KEY_NAMES = {"⌫": "bksp", "←→↑↓": "arrows", "↑↓": "up/dn"}
_NEXT_PAGE_LABEL = " » "


@dataclass
class KeyClicked(Message):
    """A click that acts as a press of the key `key_name`."""

    key_name: str


def _draw_binding(canvas: Canvas, x: int, y: int, binding: KeyBinding) -> int:
    """Draw a binding's label and description as a hotspot, and return the column after them."""
    right = canvas.write_text(x, y, binding.label, ColorRole.GOLD, bold=True)
    right = canvas.write_text(right + 1, y, binding.description)
    canvas.add_hotspot(Region(x, y, right - x, 1), partial(KeyClicked, binding.name))
    return right


def _spell_out_symbols(bindings: tuple[KeyBinding, ...], width: int) -> tuple[KeyBinding, ...]:
    """Return `bindings` with key symbols replaced by words, as far as they still fit in `width`."""
    for symbol, word in _ASCII_KEY_NAMES.items():
        expanded = tuple(
            replace(binding, key_display=binding.label.replace(symbol, word))
            for binding in bindings
        )
        if sum(_measure_binding(binding) + 1 for binding in expanded) <= width:
            bindings = expanded
    return bindings


def _measure_binding(binding: KeyBinding) -> int:
    """Return the width in cells of a binding's label and description."""
    return cell_len(f"{binding.label} {binding.description}")


@dataclass(frozen=True)
class Title:
    name: str
    detail: str = ""
    clock: str = ""


class TitleBar(CanvasWidget[tuple[Title, KeyBinding | None]]):
    """The top bar: the screen's title on the left, and its exit binding on the right."""

    BACKGROUND = ColorRole.BAR
    DEFAULT_CSS = "TitleBar { height: 1; dock: top; }"

    @override
    def paint_content(self, canvas: Canvas, content: tuple[Title, KeyBinding | None]) -> None:
        title, exit_binding = content
        is_narrow = canvas.width < STANDARD_SIZE.width
        right, gap = canvas.width - 1, 2 if is_narrow else 3
        if exit_binding:
            right -= _measure_binding(exit_binding)
            _draw_binding(canvas, right, 0, exit_binding)
            right -= gap
        right = canvas.write_right_aligned(right, 0, title.clock, bold=True)
        left = (
            canvas.write_text(
                1, 0, truncate_text(title.name.upper(), right - 2), ColorRole.GOLD, bold=True
            )
            + gap
        )
        if not is_narrow or cell_len(title.detail) < right - left:
            canvas.write_text(
                left, 0, truncate_text(title.detail, right - left - 1), ColorRole.FAINT
            )


class KeyBar(CanvasWidget[tuple[KeyBinding, ...]]):
    """The footer of key bindings.

    Those that do not fit are paginated, and a click shows the next page.
    """

    BACKGROUND = ColorRole.BAR
    DEFAULT_CSS = "KeyBar { height: 1; dock: bottom; }"

    class NextPageClicked(Message):
        pass

    _page_index = 0

    @override
    def set_content(self, content: tuple[KeyBinding, ...] | None) -> None:
        if content != self.content:
            self._page_index = 0
        super().set_content(content)

    def on_key_bar_next_page_clicked(self) -> None:
        self._page_index += 1
        self._repaint_canvas()

    @override
    def paint_content(self, canvas: Canvas, content: tuple[KeyBinding, ...]) -> None:
        if canvas.ascii:
            content = _spell_out_symbols(content, canvas.width * canvas.height - 1)
        width = canvas.width - 2
        rows = [list(content)]
        if (
            canvas.height > 1
            or sum(_measure_binding(binding) + 1 for binding in content) > canvas.width
        ):
            rows = _wrap_bindings(content, width)
        if len(rows) > canvas.height:
            width -= len(_NEXT_PAGE_LABEL)
            rows = _wrap_bindings(content, width)
            first_row_index = self._page_index % -(-len(rows) // canvas.height) * canvas.height
            rows = rows[first_row_index : first_row_index + canvas.height]
            left = canvas.write_right_aligned(
                canvas.width, canvas.height - 1, _NEXT_PAGE_LABEL, ColorRole.GOLD, bold=True
            )
            canvas.add_hotspot(
                Region(left, 0, len(_NEXT_PAGE_LABEL), canvas.height), self.NextPageClicked
            )
        for y, row in enumerate(rows):
            spare_width = width - sum(map(_measure_binding, row))
            gap = max(1, min(4, spare_width // max(1, len(row) - 1)))
            x = 1
            for binding in row:
                x = _draw_binding(canvas, x, y, binding) + gap


def _wrap_bindings(bindings: tuple[KeyBinding, ...], width: int) -> list[list[KeyBinding]]:
    """Split `bindings` into rows that are at most `width` cells wide."""
    rows: list[list[KeyBinding]] = [[]]
    for binding in bindings:
        if (
            rows[-1]
            and sum(_measure_binding(other) + 2 for other in rows[-1]) + _measure_binding(binding)
            > width
        ):
            rows.append([])
        rows[-1].append(binding)
    return rows


class Caption(AutoHeightCanvasWidget[StatusMessage]):
    """A status message that tells the player the current state."""

    DEFAULT_CSS = "Caption { height: 1; }"

    def __init__(self, content: StatusMessage | None = None, *, id: str | None = None) -> None:
        super().__init__(self._translate_message(content), id=id)

    @override
    def set_content(self, content: StatusMessage | None) -> None:
        super().set_content(self._translate_message(content))

    def _translate_message(self, message: StatusMessage | None) -> StatusMessage | None:
        """Return `message` in its touch wording on a touch screen, otherwise unchanged."""
        if message and self.is_touch:
            return replace(message, text=self.translate_for_touch(message.text))
        return message

    @override
    def measure_height(self, content: StatusMessage, width: int) -> int:
        return max(1, len(wrap_text(content.text, width - 2)))

    @override
    def paint_content(self, canvas: Canvas, content: StatusMessage) -> None:
        canvas.write_paragraph(
            canvas.area.shrink((0, 1, 0, 1)), content.text, get_message_color(content), bold=True
        )
