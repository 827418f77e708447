"""A widget for a few centered lines of commentary."""

from copy import replace
from typing import override

from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.text import wrap_text
from tui.app.base.severity_colors import get_message_color
from tui.controllers.status_message import StatusMessage


def wrap_notes(notes: tuple[StatusMessage, ...], width: int) -> tuple[StatusMessage, ...]:
    """Return one message for each line of `notes` wrapped to `width`, keeping each note's style."""
    return tuple(replace(note, text=line) for note in notes for line in wrap_text(note.text, width))


class Notes(CanvasWidget[tuple[StatusMessage, ...]]):
    DEFAULT_CSS = "Notes { height: 3; }"

    @override
    def paint_content(self, canvas: Canvas, content: tuple[StatusMessage, ...]) -> None:
        lines = wrap_notes(content, canvas.width - 2)
        if len(lines) > canvas.height:
            overflow_text = " ".join(line.text for line in lines[canvas.height - 1 :])
            lines = (
                *lines[: canvas.height - 1],
                replace(lines[canvas.height - 1], text=overflow_text),
            )
        for y, line in enumerate(lines):
            canvas.write_centered(y, line.text, get_message_color(line))
