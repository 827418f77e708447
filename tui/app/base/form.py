"""The base screen for forms: fields grouped in panels, with one field focused."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import override

from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from engine.errors import SetupError
from tui.app.base.banner import Banner
from tui.app.base.bars import Caption
from tui.app.base.fields import FormField
from tui.app.base.panel import FieldPanel, FieldPanelModel
from tui.app.base.screen import StinkerScreen
from tui.controllers.instructions import format_instruction
from tui.controllers.keys import KeyBinding
from tui.controllers.status_message import Severity, StatusMessage
from tui.controllers.text_field import TextField


class FormScreen(StinkerScreen):
    DEFAULT_CSS = """
    FormScreen {
        #panels { height: 1fr; padding: 1 1 0 1; align-horizontal: center; }
        Vertical { width: 1fr; max-width: 78; }
        Vertical > * { height: 1fr; }
        Caption { height: 3; }
        &.small #panels { padding: 0; }
        &.narrow #panels { layout: vertical; }
        &.narrow Caption { min-height: 3; }
        &.small #aside { display: none; }
    }
    """

    def __init__(
        self, sections: dict[str, list[FormField]], submit_label: str, submit_hint: str
    ) -> None:
        """Create one panel for each title and field list in `sections`.

        `submit_label` describes Enter in the footer. `submit_hint` is appended to each field's
        hint, except on a touch screen.
        """
        super().__init__()
        self.panels = {FieldPanel(): section for section in sections.items()}
        self._submit_label, self._submit_hint = submit_label, submit_hint
        self._focused_field = self._fields[0]
        self._banner, self._caption = Banner(), Caption()
        self._error_message = ""
        self._tapped_text_field: FormField | None = None

    def submit_form(self) -> None:
        """Act on the field values, or raise `SetupError` if they are invalid."""
        raise NotImplementedError

    def compose_right_column(self) -> Sequence[Widget]:
        """Return the widgets of the right column: by default, the panels after the first two."""
        return list(self.panels)[2:]

    @override
    def compose_body(self) -> Iterable[Widget]:
        left_column = Vertical(*list(self.panels)[:2], id="fields")
        panels = Horizontal(
            left_column, Vertical(*self.compose_right_column(), id="aside"), id="panels"
        )
        return [self._banner, panels, self._caption]

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        yield KeyBinding("enter", self.try_submit_form, self._submit_label)
        yield KeyBinding("down tab", partial(self._cycle_focused_field, 1), "move", "↑↓")
        yield KeyBinding("up shift+tab", partial(self._cycle_focused_field, -1))
        field, text_field = self._focused_field, self._focused_field.get_text_field()
        if field.build_row().choice:  # its arrows take precedence over those of its text
            yield KeyBinding("right", partial(field.cycle_value, 1), "change", "←→")
            yield KeyBinding("left", partial(field.cycle_value, -1))
        if text_field:
            yield from text_field.get_key_bindings(is_listed=False)
        else:
            yield KeyBinding("space", partial(field.cycle_value, 1))

    @override
    def get_active_text_field(self) -> TextField | None:
        if text_field := self._focused_field.get_text_field():
            text_field.autofocus = self._focused_field is self._tapped_text_field
        return text_field

    @override
    def handle_key_press(self, key_name: str, character: str = "") -> bool:
        self._error_message = ""
        return super().handle_key_press(key_name, character)

    @override
    def update_widgets(self) -> None:
        self._banner.show_if_tall_enough(self.get_title().name)
        sections = self._get_visible_sections()
        for panel in self.panels:
            panel.set_content(
                self._build_panel_model(*sections[panel]) if panel in sections else None
            )
        hint = StatusMessage(
            self._focused_field.hint
            if self.is_touch
            else format_instruction(t"{self._focused_field.hint} {self._submit_hint}")
        )
        self._caption.set_content(
            StatusMessage(self._error_message, Severity.WARNING) if self._error_message else hint
        )

    def on_field_panel_field_selected(self, message: FieldPanel.FieldSelected) -> None:
        """Focus the clicked field, and step its value if an arrow was clicked."""
        _, fields = self._get_visible_sections().get(message.panel, self.panels[message.panel])
        self._focused_field, self._error_message = fields[message.index], ""
        self._tapped_text_field = self._focused_field if message.starts_editing else None
        self._focused_field.cycle_value(message.step)
        self.redraw_screen()

    def try_submit_form(self) -> None:
        """Submit the form, and store a `SetupError`'s message to show in the caption."""
        try:
            self.submit_form()
        except SetupError as error:
            self._error_message = str(error)

    @property
    def _fields(self) -> list[FormField]:
        return [field for _, fields in self.panels.values() for field in fields]

    def _get_visible_sections(self) -> dict[FieldPanel, tuple[str, list[FormField]]]:
        """Return the title and fields of each visible panel.

        A small screen has all fields in its first panel, titled after the focused field's section.
        """
        if not self.screen_size.is_small:
            return self.panels
        title = next(
            title for title, fields in self.panels.values() if self._focused_field in fields
        )
        return {next(iter(self.panels)): (title, self._fields)}

    def _build_panel_model(self, title: str, fields: list[FormField]) -> FieldPanelModel:
        focused_index = fields.index(self._focused_field) if self._focused_field in fields else None
        return FieldPanelModel(title, tuple(field.build_row() for field in fields), focused_index)

    def _cycle_focused_field(self, delta: int) -> None:
        """Move the focus by `delta` fields, wrapping around at either end."""
        self._focused_field = self._fields[
            (self._fields.index(self._focused_field) + delta) % len(self._fields)
        ]
