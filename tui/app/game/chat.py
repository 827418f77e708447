"""A screen's chat: a bar with the latest messages, a panel with the history, and the editor."""

from collections.abc import Iterator
from copy import replace
from dataclasses import dataclass
from functools import partial
from typing import override

from rich.cells import cell_len
from textual.geometry import Region

from tui.app.base.bars import KeyClicked, Title
from tui.app.base.breakpoints import STANDARD_SIZE, ScreenSize
from tui.app.base.canvas_widget import AutoHeightCanvasWidget, CanvasWidget
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.text import truncate_text, wrap_text
from tui.app.base.fields import draw_input_line
from tui.controllers.chat import ChatChannel, ChatEditor, ChatLine
from tui.controllers.instructions import Instruction, get_touch_text
from tui.controllers.text_field import LineBuffer
from tui.terminal.color_roles import ColorRole, get_seat_color

_MIN_MESSAGE_WIDTH = 14  # cells


@dataclass(frozen=True)
class ChatBarModel:
    messages: tuple[ChatLine, ...]
    warning: str
    is_muted: bool


class ChatBar(AutoHeightCanvasWidget[ChatBarModel]):
    BACKGROUND = ColorRole.FELT_LIGHT
    SCOPED_CSS = False
    DEFAULT_CSS = """
    ChatBar { height: 7%; min-height: 1; max-height: 3; }
    StinkerScreen.narrow ChatBar { height: auto; max-height: 3; }
    """

    @override
    def measure_height(self, content: ChatBarModel, width: int) -> int:
        return max(1, len(wrap_text(content.warning, width - 2)))

    @override
    def paint_content(self, canvas: Canvas, content: ChatBarModel) -> None:
        canvas.add_hotspot(canvas.area, partial(KeyClicked, "tab"))
        if content.warning and canvas.width < STANDARD_SIZE.width:
            within = canvas.area.shrink((0, 1, 0, 1))
            canvas.write_paragraph(within, content.warning, ColorRole.WARNING, bold=True)
            return
        last_row = canvas.height - 1
        right = canvas.write_right_aligned(
            canvas.width - 1, last_row, "muted" if content.is_muted else "chat"
        )
        key_label = "tap" if self.is_touch else "tab"
        right = (
            canvas.write_right_aligned(right - 1, last_row, key_label, ColorRole.GOLD, bold=True)
            - 2
        )
        if content.warning:
            x = (
                canvas.write_text(
                    1,
                    last_row,
                    truncate_text(content.warning, right - 1),
                    ColorRole.WARNING,
                    bold=True,
                )
                + 2
            )
            if (
                not last_row
                and content.messages
                and content.messages[-1].name
                and right - x >= _MIN_MESSAGE_WIDTH
            ):
                _draw_message(canvas, Region(x, 0, right - x, 1), content.messages[-1])
            last_row -= 1
        for y, message in zip(range(last_row, -1, -1), reversed(content.messages), strict=False):
            _draw_message(canvas, Region(1, y, right - 1, 1), message)


@dataclass(frozen=True)
class ChatPanelModel:
    messages: tuple[ChatLine, ...]
    input_buffer: LineBuffer | None  # None unless the user is typing
    warning: str = ""


class ChatPanel(CanvasWidget[ChatPanelModel]):
    @override
    def paint_content(self, canvas: Canvas, content: ChatPanelModel) -> None:
        canvas.draw_border(
            canvas.area, ColorRole.GHOST if content.input_buffer is None else ColorRole.GOLD
        )
        canvas.write_border_title("Chat")
        inside = canvas.area.shrink((1, 2, 1, 2))
        if cell_len(content.warning) > canvas.width - 6:
            top, inside = inside.split_horizontal(len(wrap_text(content.warning, inside.width)))
            canvas.write_paragraph(top, content.warning, ColorRole.WARNING, bold=True)
        elif content.warning:
            canvas.write_text(
                2, canvas.height - 1, f" {content.warning} ", ColorRole.WARNING, bold=True
            )
        y = inside.bottom - 1
        if content.input_buffer is None:
            canvas.write_text(
                inside.x,
                y,
                self.translate_for_touch(
                    Instruction("Press Tab to say something.", "Tap here to say something.")
                ),
                ColorRole.FAINT,
            )
            canvas.add_hotspot(canvas.area, partial(KeyClicked, "tab"))
        else:
            x = canvas.write_text(inside.x, y, "> ", ColorRole.GOLD, bold=True)
            draw_input_line(canvas, Region(x, y, inside.right - x, 1), content.input_buffer)
        for message in reversed(content.messages):
            row_count = max(
                1, len(wrap_text(message.text, inside.width - cell_len(message.name) - 2))
            )
            if (y := y - row_count) < inside.y:
                break
            _draw_message(canvas, Region(inside.x, y, inside.width, row_count), message)


def _draw_message(canvas: Canvas, area: Region, message: ChatLine) -> None:
    """Draw a chat message in `area`: the sender's name, if any, then the wrapped text."""
    x = area.x
    if message.name:
        color_role = ColorRole.FAINT if message.seat is None else get_seat_color(message.seat)
        x = canvas.write_text(
            x, area.y, f"{truncate_text(message.name, area.width // 2)}: ", color_role, bold=True
        )
    for y, line in enumerate(wrap_text(message.text, area.right - x, area.height), start=area.y):
        canvas.write_text(x, y, line, ColorRole.CHALK if message.name else ColorRole.FAINT)


class ChatView:
    def __init__(self, channel: ChatChannel) -> None:
        self._channel = channel
        self.editor = ChatEditor(channel)
        self.bar, self.panel = ChatBar(), ChatPanel()

    def with_reminder(self, title: Title, screen_size: ScreenSize) -> Title:
        """Return `title` with the channel's seat code reminder added to its clock text.

        The title bar is used because nothing ever covers or replaces it.
        """
        reminder = self.bar.translate_for_touch(self._channel.reminder)
        if not screen_size.is_narrow:
            return replace(title, clock=f"{reminder}   {title.clock}".strip())
        # Only the code itself fits, not advice about it.
        if reminder and ":" not in reminder:
            return replace(title, clock=reminder.replace("seat code", "seat"))
        return title

    def get_accessible_text(self) -> Iterator[str]:
        """Yield the latest chat message and the current warning for a screen reader.

        Always two strings, so that later lines keep their indexes and are not announced again.
        """
        messages = self._channel.visible_lines
        yield ": ".join(filter(None, (messages[-1].name, messages[-1].text))) if messages else ""
        yield self.bar.translate_for_touch(
            self.editor.rejection_message or self._channel.status_text
        )

    def update_widgets(self, is_panel_pinned: bool = False) -> None:
        """Update the chat bar and panel.

        Unless `is_panel_pinned`, the panel appears only while the user is typing. It then covers
        the bar, and shows the bar's warning.
        """
        channel, editor = self._channel, self.editor
        messages, warning = channel.visible_lines, self.bar.translate_for_touch(channel.status_text)
        if self.bar.is_touch:
            messages = tuple(replace(line, text=get_touch_text(line.text)) for line in messages)
        if is_panel_pinned:
            self.panel.set_content(ChatPanelModel(messages, editor.line, editor.rejection_message))
        else:
            overlay_model = ChatPanelModel(
                messages, editor.line, editor.rejection_message or warning
            )
            self.panel.set_content(overlay_model if editor.is_open else None)
        latest = () if is_panel_pinned else messages[-3:]
        self.bar.set_content(ChatBarModel(latest, warning, channel.is_muted))
