"""The screen that copies text to the clipboard.

It also displays the text, because a terminal does not report whether copying succeeded.
"""

from collections.abc import Iterable
from functools import partial
from typing import override

from textual import events
from textual.widget import Widget

from engine.text import strip_control_characters
from tui.app.base.bars import Caption, Title
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.text import wrap_text
from tui.app.base.screen import StinkerScreen
from tui.app.base.scrolling import WheelScrollable, clamp_first_index
from tui.controllers.keys import KeyBinding
from tui.controllers.status_message import StatusMessage
from tui.terminal.color_roles import ColorRole
from tui.terminal.page_state import PageText

_TERMINAL_HINT = "Copied, if your terminal can. If not, hold Shift or Option and select it."
_BROWSER_HINT = "Paste it wherever you like."


class SelectableText(CanvasWidget[tuple[str, ...]], WheelScrollable):
    BACKGROUND = ColorRole.PAPER
    DEFAULT_CSS = "SelectableText { height: 1fr; }"

    _scroll_top = 0

    @property
    def overflow_row_count(self) -> int:
        """The number of wrapped rows that do not fit in the widget."""
        return max(0, len(self._wrap_lines(self.size.width)) - self.size.height)

    @override
    def scroll_by_steps(self, step_count: int) -> None:
        row_count = len(self._wrap_lines(self.size.width))
        self._scroll_top = clamp_first_index(
            self._scroll_top + step_count, row_count, self.size.height
        )
        self._repaint_canvas()

    @override
    def paint_content(self, canvas: Canvas, content: tuple[str, ...]) -> None:
        rows = self._wrap_lines(canvas.width)
        spare_height = canvas.height - len(rows)
        for y, row in enumerate(
            rows,
            start=max(-self._scroll_top, spare_height) if spare_height < 0 else spare_height // 3,
        ):
            canvas.write_text(0, y, row, ColorRole.PRINT)

    def _wrap_lines(self, width: int) -> list[str]:
        """Return the content word-wrapped to `width` cells, keeping blank lines."""
        return [row for line in self.content or () for row in wrap_text(line, width) or [""]]


class CopyScreen(StinkerScreen):
    help_topic = None

    def __init__(self, title: str, lines: Iterable[str]) -> None:
        super().__init__()
        self._title, self._lines = title, tuple(map(strip_control_characters, lines))
        self._text_widget = SelectableText(self._lines)

    @override
    def compose_body(self) -> Iterable[Widget]:
        return [
            self._text_widget,
            Caption(
                StatusMessage(_BROWSER_HINT if self.stinker_app.browser_page else _TERMINAL_HINT)
            ),
        ]

    @override
    def get_title(self) -> Title:
        return Title(self._title)

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        yield KeyBinding("enter f4", self.stinker_app.close_current_screen, "back")
        if not self.stinker_app.browser_page:  # a browser page has its own text and copy button
            yield KeyBinding("c", self._copy_text, "copy again")
            description = "scroll" if self._text_widget.overflow_row_count else ""
            yield KeyBinding(
                "down", partial(self._text_widget.scroll_by_steps, 1), description, "↑↓"
            )
            yield KeyBinding("up", partial(self._text_widget.scroll_by_steps, -1))

    @override
    def get_selectable_text(self) -> PageText:
        return PageText("\n".join(self._lines))

    @override
    def on_mount(self) -> None:
        self._copy_text()

    @override
    def on_resize(self, _: events.Resize) -> None:
        # The text's overflow is known only after layout.
        self.call_after_refresh(self.redraw_screen)

    def _copy_text(self) -> None:
        self.app.copy_to_clipboard(self.get_selectable_text().text)
