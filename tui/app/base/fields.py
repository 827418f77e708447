"""Form field types, and the drawing of a line that is being edited."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import override

from rich.cells import cell_len
from textual.geometry import Offset, Region

from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.text import truncate_text
from tui.controllers.text_field import LineBuffer, TextField
from tui.terminal.color_roles import ColorRole


@dataclass(frozen=True)
class FieldRow:
    """The display state of one form field."""

    label: str
    choice: str = ""
    text: LineBuffer | None = None
    placeholder: str = ""


class FormField:
    hint: str

    def build_row(self) -> FieldRow:
        """Return the field's current label and value for display."""
        raise NotImplementedError

    def cycle_value(self, delta: int) -> None:
        """Move `delta` options forward or back, wrapping around. Does nothing without options."""

    def get_text_field(self) -> TextField | None:
        """Return the field's editable text, or None if it has none."""
        return None


@dataclass(eq=False)
class ChoiceField[ValueT](FormField):
    """A field whose `value` is one of the keys of `options`, which maps values to labels."""

    label: str
    options: Mapping[ValueT, str]
    value: ValueT
    hint: str

    @override
    def build_row(self) -> FieldRow:
        return FieldRow(self.label, self.options[self.value])

    @override
    def cycle_value(self, delta: int) -> None:
        values = list(self.options)
        self.value = values[(values.index(self.value) + delta) % len(values)]


class TextFormField(FormField):
    """A field of free text. The first input replaces the default `text`."""

    def __init__(
        self, label: str, max_length: int, hint: str, placeholder: str = "", text: str = ""
    ) -> None:
        self.label, self.hint, self._placeholder = label, hint, placeholder
        self._text_field = TextField(
            label, max_length, LineBuffer.from_text(text), is_all_selected=True
        )

    @property
    def text(self) -> str:
        return self._text_field.text

    @override
    def build_row(self) -> FieldRow:
        return FieldRow(self.label, text=self._text_field.line, placeholder=self._placeholder)

    @override
    def get_text_field(self) -> TextField:
        return self._text_field


def create_toggle_field(label: str, is_on: bool, hint: str) -> ChoiceField[bool]:
    return ChoiceField(label, {True: "on", False: "off"}, is_on, hint)


def draw_input_line(
    canvas: Canvas,
    area: Region,
    line: LineBuffer,
    color_role: ColorRole = ColorRole.CHALK,
    *,
    bold: bool = False,
    underscore_color: ColorRole | None = None,
) -> None:
    """Draw `line` on the top row of `area`, scrolled to keep its cursor visible, and set the caret.

    The cursor is a block, or at the end of the text an underscore if `underscore_color` is set.
    """
    before, grapheme = line.text[: line.cursor], line.grapheme_at_cursor
    after = line.text[line.cursor + len(grapheme) :]
    while before and cell_len(before + (grapheme or " ")) > area.width:
        before = before[1:]
    x, y = canvas.write_text(*area.offset, before, color_role, bold=bold), area.y
    canvas.caret = Offset(x, y)
    if underscore_color is not None and not grapheme:
        canvas.write_text(x, y, "_", underscore_color, bold=True)
    else:
        x = canvas.write_text(
            x, y, grapheme or " ", ColorRole.PRINT, ColorRole.GOLD, underline=True
        )
        canvas.write_text(x, y, truncate_text(after, area.right - x), color_role, bold=bold)
