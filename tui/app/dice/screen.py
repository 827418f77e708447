"""The live game screen for the dice game."""

from collections.abc import Iterable
from copy import replace
from typing import ClassVar, override

from textual.geometry import Region
from textual.widget import Widget

from ai.reactions import format_game_over_comment
from ai.words.line_history import LineHistory
from tui.app.base.bars import Title
from tui.app.dice.widgets.board import DiceBoard, format_turn_title
from tui.app.dice.widgets.cards import PlayerCard
from tui.app.game.live import LiveGameScreen
from tui.controllers.dice.accessibility import iter_dice_accessible_text
from tui.controllers.dice.controller import DiceController
from tui.rooms.table_session import TableSession


class DiceScreen(LiveGameScreen):
    BOARD_CLASS: ClassVar[type[DiceBoard]] = DiceBoard
    CONTROLLER_CLASS: ClassVar[type[DiceController]] = DiceController

    controller: DiceController

    def __init__(self, session: TableSession) -> None:
        super().__init__(session)
        self.controller = self.CONTROLLER_CLASS(
            session.create_client(self.request_redraw), self.create_play_context()
        )
        self._board = self.BOARD_CLASS(self.controller.view)
        self._closing_comment: str | None = None

    @override
    def get_board_widget(self) -> Widget:
        return self._board

    @override
    def get_game_title(self) -> Title:
        controller, coach_status = self.controller, ""
        if controller.is_coached:
            coach_status = "coach thinking…" if controller.coach.is_solving else "coach on"
        if self.screen_size.is_narrow:
            return Title(format_turn_title(controller.view), "", coach_status)
        return Title(controller.client.title, format_turn_title(controller.view), coach_status)

    @override
    def update_board(self) -> None:
        self._model = self.controller.build_model()
        if self._model.view.is_over:
            self._model = replace(self._model, closing_comment=self._ensure_closing_comment())
        self._board.show_model(self._model)

    @override
    def get_board_accessible_text(self) -> Iterable[str]:
        return iter_dice_accessible_text(self._model)

    @override
    def has_space_for_tip(self) -> bool:
        return not self.controller.coach.hint

    @override
    def get_tip_region(self) -> Region:
        log = self._board.turn_log.region
        width = min(log.width - 2, 90)
        return Region(log.x + (log.width - width) // 2, log.y, width, 1)

    def on_player_card_selected(self, message: PlayerCard.Selected) -> None:
        if key := self.controller.handle_card_click(message.seat):
            self.handle_key_press(*key)
        else:
            self.redraw_screen()

    def _ensure_closing_comment(self) -> str:
        """Return a bot's end-of-game comment, or "".

        The first call chooses it and saves it in the line history, so that the next game avoids it.
        """
        if self._closing_comment is None:
            view, line_history = (
                self.controller.view,
                LineHistory(self.stinker_app.settings.lines_heard),
            )
            self._closing_comment = format_game_over_comment(
                view, line_history, (view.turn.number, view.cards)
            )
            if self._closing_comment:
                self.stinker_app.update_settings(
                    lines_heard=line_history.compute_updated_bitmasks([self._closing_comment])
                )
        return self._closing_comment
