"""Widgets for a player's speech with their portrait, and for a pitch or remark being typed."""

import re
from dataclasses import dataclass
from typing import override

from rich.cells import cell_len, chop_cells
from textual.geometry import Offset, Region, Size
from textual.widget import Widget

from ai.characters import Mood
from tui.app.base.breakpoints import STANDARD_SIZE, ScreenSize
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.portrait import LARGE, SMALL, Portrait, find_largest_portrait_size
from tui.app.base.drawing.text import wrap_text
from tui.controllers.text_field import LineBuffer
from tui.controllers.words.model import COMPACT_LAYOUT_THRESHOLD
from tui.terminal.color_roles import ColorRole, get_seat_color

PITCH_PLACEHOLDER = "why should it win?"


@dataclass(frozen=True)
class SpeechModel:
    seat: int
    character: str | None
    text: str
    mood: Mood = Mood.AT_REST
    name: str = ""
    note: str = ""  # beside the name
    byline: str = ""  # names the speaker where the portrait alone would not
    cursor: int | None = None  # None unless the text is being edited
    placeholder: str = ""  # shown while the edited text is empty
    countdown: str = ""  # the time left to type it
    answer_count: int = 0  # the answers above it, which have priority for rows

    @property
    def portrait(self) -> Portrait:
        return Portrait(self.character, get_seat_color(self.seat), self.mood)

    @property
    def quoted_text(self) -> str:
        return f"{self.byline}: “{self.text}”" if self.byline else f"“{self.text}”"


_LARGE_PORTRAIT_MIN_HEIGHT = 34  # screen rows
_MARGIN_MIN_WIDTH = 64  # columns from which the text has a margin


def measure_speech_height(text: str, width: int, max_height: int) -> int:
    """Return the rows for quoted `text` at `width` columns, with a portrait if `max_height` allows.

    The result is at least 2, and long text is limited to `max_height` rows, or 3 at standard width.
    """
    portrait_size = SMALL if max_height >= SMALL.height else None
    line_count = len(_wrap_speech(f"“{text} ”", width, portrait_size))
    return max(
        portrait_size.height if portrait_size else 2,
        min(line_count, max_height if width < STANDARD_SIZE.width else 3),
    )


def _get_text_left(width: int, portrait_size: Size | None) -> int:
    """Return the column at which text starts, beside a portrait of `portrait_size` if there
    is one.
    """
    return portrait_size.width + (4 if width >= _MARGIN_MIN_WIDTH else 1) if portrait_size else 2


def _wrap_speech(
    text: str, width: int, portrait_size: Size | None, max_lines: int | None = None
) -> list[str]:
    """Wrap `text` to the part of `width` that is beside the portrait, in at most
    `max_lines` lines.
    """
    return wrap_text(
        text, width - _get_text_left(width, portrait_size) - (width >= _MARGIN_MIN_WIDTH), max_lines
    )


class Speech(CanvasWidget[SpeechModel]):
    @override
    def set_content(self, content: SpeechModel | None) -> None:
        """Resize the widget to fit `content`, and display it."""
        if content:
            # A hidden widget has no width yet, so use its parent's.
            parent_width = self.parent.size.width if isinstance(self.parent, Widget) else 0
            screen_size = ScreenSize(*self.app.size)
            self.styles.height = _compute_widget_height(
                content, parent_width or screen_size.width, screen_size
            )
            self.styles.margin = (1, 0) if screen_size.height >= _LARGE_PORTRAIT_MIN_HEIGHT else 0
        super().set_content(content)

    @override
    def paint_content(self, canvas: Canvas, content: SpeechModel) -> None:
        portrait_size = find_largest_portrait_size(canvas.width // 4 + 1, canvas.height)
        if (
            content.cursor is None
            and len(_wrap_speech(content.quoted_text, canvas.width, portrait_size)) > canvas.height
        ):
            portrait_size = None  # the text has priority over the portrait
        left = _get_text_left(canvas.width, portrait_size)
        if portrait_size:
            content.portrait.draw_at(
                canvas, 2 * (canvas.width >= _MARGIN_MIN_WIDTH), 0, portrait_size
            )
        else:
            canvas.draw_ascii_art(0, 0, "▐" * canvas.height, content.portrait.color_role)
        if content.cursor is not None:
            area = Region(left, 0, canvas.width - left - 1, canvas.height)
            area = area.shrink((canvas.height // 2 - 1 if portrait_size else 0, 0, 0, 0))
            if content.countdown:
                label = f" {content.countdown} "
                area = area.shrink((0, len(label) + 1, 0, 0))
                canvas.write_text(
                    area.right + 1, area.y, label, ColorRole.PAD, ColorRole.RED_PRINT, bold=True
                )
            _draw_text_input(canvas, area, content.text, content.cursor, content.placeholder)
            return
        lines = _wrap_speech(f"“{content.text}”" * bool(content.text), canvas.width, portrait_size)
        shows_name = len(lines) < canvas.height
        if not shows_name:
            lines = _wrap_speech(content.quoted_text, canvas.width, portrait_size, canvas.height)
        top = (canvas.height - len(lines) - shows_name) // 2
        if shows_name:
            x = canvas.write_text(left, top, content.name, content.portrait.color_role, bold=True)
            if x + 1 + cell_len(content.note) <= canvas.width:
                canvas.write_text(x + 1, top, content.note, ColorRole.FAINT)
        for y, line in enumerate(lines, start=top + shows_name):
            canvas.write_text(left, y, line)


def _compute_widget_height(model: SpeechModel, width: int, screen_size: ScreenSize) -> int:
    """Return the height in rows of the speech widget for `model`, at `width` columns.

    The answers have priority over a portrait, which gets no rows during typing unless the screen is
    tall or upright.
    """
    text = f"{model.byline}: {model.text}" if model.byline else model.text
    if (
        screen_size.height >= _LARGE_PORTRAIT_MIN_HEIGHT
        and not screen_size.is_narrow
        and model.answer_count <= COMPACT_LAYOUT_THRESHOLD
    ):
        return LARGE.height
    has_spare_rows = screen_size.height - model.answer_count >= (
        14 if screen_size.is_narrow else 12
    )
    if has_spare_rows and (model.cursor is None or screen_size.is_upright):
        return measure_speech_height(text, width, max(SMALL.height, screen_size.height // 3))
    line_count = len(_wrap_speech(f"“{text} ”", width, None))
    return max(
        1 + (model.cursor is None),
        min(line_count, screen_size.height // 4 if screen_size.is_narrow else 3),
    )


@dataclass(frozen=True)
class PitchBoxModel:
    line: LineBuffer
    is_sent: bool


class PitchBox(CanvasWidget[PitchBoxModel]):
    """The input box that replaces the rack, for typing a pitch while others are still racing."""

    @override
    def paint_content(self, canvas: Canvas, content: PitchBoxModel) -> None:
        line, margin = content.line, int(canvas.width >= STANDARD_SIZE.width)
        inside = canvas.area.shrink((0, 1, 0, 1))
        if canvas.height >= 3:
            frame_height = min(canvas.height, 4 if margin else 6)
            frame = Region(
                margin, (canvas.height - frame_height) // 3, canvas.width - 2 * margin, frame_height
            )
            title = "Your pitch is in ✓" if content.is_sent else "Your pitch"
            canvas.draw_border(
                frame, ColorRole.FAINT if content.is_sent else ColorRole.GOLD, title=title
            )
            inside = frame.shrink((1, 2, 1, 2))
        _draw_text_input(canvas, inside, line.text, line.cursor, PITCH_PLACEHOLDER)


def _draw_text_input(
    canvas: Canvas, area: Region, text: str, cursor: int, placeholder: str
) -> None:
    """Draw `text` in quotes with its cursor, wrapped to `area` and scrolled to the cursor's line.

    `placeholder` is shown if `text` is empty.
    """
    lines = _wrap_keeping_spaces(f"“{text} ”", area.width)
    row, column = 0, cursor + 1
    while column >= len(lines[row]):
        row, column = row + 1, column - len(lines[row])
    scroll_top = max(0, row + 1 - area.height)
    for y, line in zip(area.line_range, lines[scroll_top:], strict=False):
        canvas.write_text(area.x, y, line)
    if not text:
        canvas.write_text(area.x + 4, area.y, placeholder, ColorRole.FAINT)
    cursor_character = LineBuffer(text, cursor).grapheme_at_cursor or " "
    canvas.caret = Offset(area.x + cell_len(lines[row][:column]), area.y + row - scroll_top)
    canvas.write_text(*canvas.caret, cursor_character, ColorRole.PRINT, ColorRole.GOLD)


def _wrap_keeping_spaces(text: str, width: int) -> list[str]:
    """Word-wrap `text` to `width` cells, keeping every character so that cursor indexes
    stay valid.
    """
    lines = [""]
    for word in re.findall(r"\S+ ?|\s", text):
        for piece in chop_cells(word, max(2, width)):
            if lines[-1] and cell_len(lines[-1] + piece) > width:
                lines.append("")
            lines[-1] += piece
    return lines
