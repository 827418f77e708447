"""The live game screen for kids mode, and its pause screen."""

from collections.abc import Iterable
from typing import override

from textual.widget import Widget

from tui.app.base.bars import Title
from tui.app.base.drawing import art
from tui.app.base.screen import StinkerScreen
from tui.app.dice.screen import DiceScreen
from tui.app.kids.board import KidsBoard
from tui.app.kids.picture_row import SPACE_BAR
from tui.app.kids.rules_screen import KidsRulesScreen, RulesPage, RulesPageWidget
from tui.controllers.dice.kids_controller import KidsController
from tui.controllers.instructions import KIDS_CONFIRM, format_instruction
from tui.controllers.keys import KeyBinding
from tui.rooms.table_session import TableSession


class KidsScreen(DiceScreen):
    BOARD_CLASS, CONTROLLER_CLASS = KidsBoard, KidsController

    @override
    def get_game_title(self) -> Title:
        return Title(self.controller.client.title)

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        """Yield the dice screen's bindings, adding the controller's beside a shared table's rematch
        key.

        The key pictured on the game over screen then also requests a rematch.
        """
        base_bindings = super().get_key_bindings()
        for binding in base_bindings:
            if binding.name == "r" and self.controller.view.is_over:
                yield from self.controller.get_key_bindings()
                yield KeyBinding("r", binding.action)
            else:
                yield binding

    @override
    def get_game_over_bindings(self) -> Iterable[KeyBinding]:
        return ()

    @override
    def get_exit_binding(self) -> KeyBinding:
        if self.session.can_pause:
            return KeyBinding(
                "escape", lambda: self.app.push_screen(KidsPauseScreen(self.session)), "pause"
            )
        return super().get_exit_binding()

    @override
    def show_help(self) -> None:
        self.app.push_screen(KidsRulesScreen())


class KidsPauseScreen(StinkerScreen):
    def __init__(self, session: TableSession) -> None:
        super().__init__()
        self._session = session

    @override
    def compose_body(self) -> Iterable[Widget]:
        return [
            RulesPageWidget(
                RulesPage(
                    format_instruction(t"Piggy is having a rest. {KIDS_CONFIRM:Press}!"),
                    (art.PIG, SPACE_BAR),
                )
            )
        ]

    @override
    def get_title(self) -> Title:
        return Title("Paused", self._session.save_status_text)

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        yield KeyBinding("space enter", self.stinker_app.close_current_screen, "play on")
        yield KeyBinding(
            "ctrl+l",
            self.stinker_app.show_home_screen,
            f"leave for the {self.stinker_app.home_screen_name}",
        )
        yield KeyBinding("ctrl+q", self.app.exit, "quit")

    @override
    def handle_text_input(self, text: str) -> None:
        self.stinker_app.close_current_screen()

    @override
    def show_help(self) -> None:
        self.app.push_screen(KidsRulesScreen())
