"""The pause screen."""

from collections.abc import Iterable
from functools import partial
from typing import override

from textual.widget import Widget

from tui.app.base.bars import Title
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing import art
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.text import wrap_balanced
from tui.app.base.screen import StinkerScreen
from tui.controllers.instructions import format_instruction
from tui.controllers.keys import KeyBinding
from tui.rooms.table_session import TableSession
from tui.terminal.color_roles import ColorRole


class PauseMessage(CanvasWidget[str]):
    """A picture of the pig with a message below it."""

    DEFAULT_CSS = "PauseMessage { height: 1fr; }"

    @override
    def paint_content(self, canvas: Canvas, content: str) -> None:
        lines = wrap_balanced(self.translate_for_touch(content), canvas.width - 2, 4)
        scale = 3 if canvas.height >= 30 and canvas.width >= 60 else 2 if canvas.height >= 13 else 1
        pig = art.scale_pixels(art.PIG, scale)
        top = (canvas.height - len(pig) // 2 - 2 - len(lines)) // 2
        canvas.draw_pixels((canvas.width - len(pig[0])) // 2, top, pig)
        for y, line in enumerate(lines, start=top + len(pig) // 2 + 2):
            canvas.write_centered(y, line, ColorRole.CHALK, bold=True)


class PauseScreen(StinkerScreen):
    def __init__(self, session: TableSession) -> None:
        super().__init__()
        self.help_topic = session.game_id
        self._session = session

    @override
    def compose_body(self) -> Iterable[Widget]:
        save_status, resume_text = self._session.save_status_text, self._session.resume_prompt
        return [
            PauseMessage(
                format_instruction(t"The clock is stopped, and {save_status}. {resume_text}")
            )
        ]

    @override
    def get_title(self) -> Title:
        return Title("Paused")

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        yield KeyBinding("enter", self.stinker_app.close_current_screen, "play on")
        if self._session.allows_coach:
            is_coach_on = self.stinker_app.settings.coach
            toggle_coach = partial(self.stinker_app.update_settings, coach=not is_coach_on)
            yield KeyBinding("c", toggle_coach, "coach off" if is_coach_on else "coach on")
        yield KeyBinding(
            "m",
            self.stinker_app.show_home_screen,
            f"leave for the {self.stinker_app.home_screen_name}",
        )
        yield KeyBinding("q", self.app.exit, "quit")
