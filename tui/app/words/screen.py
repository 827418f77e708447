"""The live game screen for the word game."""

from collections.abc import Callable, Iterable
from copy import replace
from typing import override

from textual.geometry import Region
from textual.widget import Widget

from ai.reactions import collect_used_lines
from ai.words.line_history import LineHistory
from engine.words.state import Phase, RoundResult
from tui.app.base.bars import Title
from tui.app.base.drawing.text import format_duration
from tui.app.game.live import LiveGameScreen
from tui.app.words.widgets.answer_model import AnswerSelected
from tui.app.words.widgets.board import WordsBoard, format_round_title, format_time_left
from tui.controllers.instructions import KEEP_ANSWERS, format_instruction
from tui.controllers.keys import KeyBinding
from tui.controllers.words.accessibility import iter_words_accessible_text
from tui.controllers.words.captions import format_game_result
from tui.controllers.words.controller import WordsController
from tui.controllers.words.judging_text import get_judging_text
from tui.controllers.words.model import (
    COMPACT_LAYOUT_THRESHOLD,
    find_focused_index,
    is_showing_answers,
)
from tui.rooms.table_session import TableSession

# Minimum prompt card widths, in columns.
_ONE_LINE_TIP_MIN_WIDTH, _TWO_LINE_TIP_MIN_WIDTH = 80, 45
_MAX_TWO_LINE_PROMPT_LENGTH = 95


class WordsScreen(LiveGameScreen):
    IS_TIP_ABOVE_BOARD = True

    controller: WordsController

    def __init__(self, session: TableSession) -> None:
        super().__init__(session)
        self.controller = self.create_controller(session)
        self._board = WordsBoard(lambda: self.controller.tray_editor)
        self._has_saved_bot_lines = False
        self._offer: Callable[[], object] | None = None
        self._offered_results: tuple[RoundResult, ...] | None = None
        services = self.stinker_app.services
        needs_checkpoints = services.capabilities.can_reconnect and session.seats
        self._checkpoints = services.checkpoints if needs_checkpoints else None
        if self._checkpoints:
            self.controller.restore_tray_checkpoint(self._checkpoints.game_tray, session.replay_id)

    def create_controller(self, session: TableSession) -> WordsController:
        return WordsController(
            session.create_words_client(self.request_redraw), self.create_play_context()
        )

    @override
    def get_board_widget(self) -> Widget:
        return self._board

    @override
    def get_game_title(self) -> Title:
        view, table_client = self.controller.view, self.controller.client
        detail, clock = format_round_title(view), self._format_clock()
        if self.screen_size.is_narrow:
            return Title(detail.replace(" of ", "/"), "", clock)
        judging = (
            ""
            if view.is_round_decided or view.is_over
            else get_judging_text(view).format_title_text(view)
        )
        is_last_round_before_deal = view.round < view.rules.rounds and view.needs_new_deal(
            view.round + 1
        )
        if (
            is_last_round_before_deal
            and not view.is_over
            and not (judging and is_showing_answers(view))
        ):
            detail += "   new tiles after this round"
        elif judging:
            detail += f"   {judging}"
        return Title(table_client.title, detail, clock)

    @override
    def get_game_over_bindings(self) -> Iterable[KeyBinding]:
        if self._save_examples_action:
            yield self.make_overlay_key("k", self._save_examples_action, "keep answers")
        yield from super().get_game_over_bindings()
        yield from self._board.winners.get_scroll_bindings()

    @override
    def update_board(self) -> None:
        self._model = model = self.controller.build_model()
        if model.view.is_over and self._save_examples_action:
            caption_text = format_instruction(
                t"{format_game_result(model.view)} "
                t"{KEEP_ANSWERS:Press} to keep your answers for the bots."
            )
            self._model = replace(
                model, status_message=replace(model.status_message, text=caption_text)
            )
        self._board.show_model(self._model)
        if self._checkpoints:
            self._checkpoints.game_tray = self.controller.create_tray_checkpoint(
                self.session.replay_id
            )
        if model.view.is_over:
            self._save_bot_line_history()

    @override
    def get_board_accessible_text(self) -> Iterable[str]:
        return iter_words_accessible_text(self._model)

    @override
    def has_space_for_tip(self) -> bool:
        """Return False while a large table's answers are in the stacked layout, which needs every
        row.
        """
        view = self.controller.view
        return not (
            is_showing_answers(view)
            and len(view.players) > COMPACT_LAYOUT_THRESHOLD
            and self._board.has_class("stacked")
        )

    @override
    def get_tip_region(self) -> Region:
        card = self._board.card.region
        if (
            card.width < _TWO_LINE_TIP_MIN_WIDTH
            or len(self.controller.view.players) > COMPACT_LAYOUT_THRESHOLD
        ):
            return Region(card.x, card.bottom - 1, self._board.score_pad.region.right - card.x, 1)
        row_count = 1 if card.width >= _ONE_LINE_TIP_MIN_WIDTH else 2
        overhang = (
            row_count == 2 and len(self.controller.view.prompt) > _MAX_TWO_LINE_PROMPT_LENGTH
        )  # so that the tip does not cover a long prompt
        top = card.bottom - 1 - row_count + overhang
        return Region(card.x + 1, top, max(0, card.width - 2), row_count)

    @override
    def find_focused_answer_index(self) -> int | None:
        return find_focused_index(self._model)

    @override
    def on_unmount(self) -> None:
        self._save_bot_line_history()

    def on_answer_selected(self, message: AnswerSelected) -> None:
        if key := self.controller.handle_answer_click(message.index):
            self.handle_key_press(key)
        else:
            self.redraw_screen()

    @property
    def _save_examples_action(self) -> Callable[[], object] | None:
        """The callback that opens the screen for saving answers as examples, or None if none
        qualify.

        Read it only after the game is over. It is cached until the host hides one of the answers.
        """
        if (results := self.controller.view.results) != self._offered_results:
            self._offered_results = results
            self._offer = self.stinker_app.find_save_examples_action(
                self.controller.client.build_replay
            )
        return self._offer

    def _save_bot_line_history(self) -> None:
        """Save the lines that the bots said to the settings, once, so that the next game avoids
        them.
        """
        view, table_client = self.controller.view, self.controller.client
        if table_client.seats and view.results and not self._has_saved_bot_lines:
            self._has_saved_bot_lines = True
            line_history = LineHistory(
                self.stinker_app.settings.lines_heard
            ).compute_updated_bitmasks(collect_used_lines(view, table_client.line_history))
            self.stinker_app.update_settings(lines_heard=line_history)

    def _format_clock(self) -> str:
        """Return the title bar's clock text: "paused", the time left, the elapsed race
        time, or "".
        """
        view, table_client = self.controller.view, self.controller.client
        if view.is_over:
            return ""
        if view.is_paused:
            return "paused"
        if (time_left_ms := table_client.time_left_ms) is not None:
            return format_time_left(time_left_ms)
        return format_duration(table_client.race_elapsed_ms) if view.phase is Phase.RACE else ""
