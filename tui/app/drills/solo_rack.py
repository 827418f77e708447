"""A tray and a rack that work without a table, for the words drill and the daily."""

from collections.abc import Callable
from typing import cast

from textual.widget import Widget

from engine.text import collapse_whitespace
from engine.words.tiles import BLANKS_PER_RACK, RACK_SIZE
from tui.app.base.screen import StinkerScreen
from tui.app.words.widgets.rack import FACE_DOWN_SLOT, Rack, RackModel
from tui.app.words.widgets.tray import SpellingArea, Tray, TrayWidgetModel
from tui.controllers.motion import FRAME_MS
from tui.controllers.words.tray_editor import TrayEditor

SOLO_CSS = """
    #cards { height: 34%; min-height: 8; max-height: 24; padding: 0 1; }
    PromptCard { width: 1fr; height: 100%; }
    #stage { height: 1fr; }
    Tray { height: 6fr; }
    Rack { height: 7fr; min-height: 7; }
"""


class SoloRack(SpellingArea):
    def __init__(
        self, get_editor: Callable[[], TrayEditor | None], *result_widgets: Widget
    ) -> None:
        """`result_widgets` replace the tray and the rack once the answer is submitted."""
        self._tray, self.rack = Tray(), Rack()
        super().__init__(self._tray, self.rack, *result_widgets, get_editor=get_editor, id="stage")

    def get_next_frame_delay_ms(self) -> int | None:
        """Return the time until the tray needs redrawing, or None if no redraw is due."""
        editor = self._get_editor()
        return FRAME_MS if self._shake_offset else editor.get_redraw_delay_ms() if editor else None

    def confirm_answer(self, editor: TrayEditor) -> str:
        """Confirm `editor`'s answer and return it as one line, or return "" if none is ready."""
        return collapse_whitespace(editor.confirm_answer())

    def update_widgets(self, is_visible: bool) -> None:
        """Poll the editor's respelling, then update the tray and the rack, or hide them.

        Call this before showing the editor's status message.
        """
        if editor := self._get_editor():
            editor.poll_respelling()
        self._tray.set_content(
            _build_tray_model(editor, self._shake_offset) if is_visible else None
        )
        self.rack.set_content(_build_rack_model(editor) if is_visible else None)

    @property
    def _shake_offset(self) -> int:
        editor, settings = self._get_editor(), cast(StinkerScreen, self.screen).stinker_app.settings
        return editor.shake_offset if editor and settings.motion else 0


def _build_tray_model(editor: TrayEditor | None, shake_offset: int) -> TrayWidgetModel:
    """Return the tray widget's model for `editor`, or an empty tray if it is None."""
    if editor is None:
        return TrayWidgetModel("Your answer", "", "")
    line = editor.tray.line
    return TrayWidgetModel(
        "Your answer", line.text, editor.tray.assigned_tiles, line.cursor, shake_offset=shake_offset
    )


def _build_rack_model(editor: TrayEditor | None) -> RackModel:
    """Return the rack widget's model for `editor`, or a face-down rack if it is None."""
    if editor is None:
        return RackModel("Your rack", FACE_DOWN_SLOT * (RACK_SIZE + BLANKS_PER_RACK))
    return RackModel(
        "Your rack", editor.tray.slots, is_playable=True, picker_characters=editor.picker_characters
    )
