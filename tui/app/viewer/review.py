"""The review of a whole game, for one seat at a time."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import override

from textual.widget import Widget

from replays.replay import Replay
from tui.app.base.bars import Caption, Title
from tui.app.base.drawing.text import format_date
from tui.app.base.screen import StinkerScreen
from tui.app.viewer.analysis import PENDING, Analysis, AnalysisLoader
from tui.app.viewer.review_dice import DiceReviewPage
from tui.app.viewer.review_words import WordsReviewPage
from tui.app.viewer.widgets.seats import SeatSelected, SeatsModel, SeatTabs
from tui.app.viewer.widgets.timeline import EventSelected
from tui.controllers.instructions import CONFIRM
from tui.controllers.keys import KeyBinding
from tui.controllers.status_message import Severity, StatusMessage


@dataclass(frozen=True)
class ViewerState:
    """The state of the viewer that the review was opened from."""

    analysis: Analysis
    seat: int
    index: int
    # Takes an event index and the seat under review.
    restore: Callable[[int, int], object]


class ReviewScreen(StinkerScreen):
    help_topic = "review"

    def __init__(self, replay: Replay, viewer: ViewerState | None = None) -> None:
        super().__init__()
        self.replay = replay
        self.analysis_loader = AnalysisLoader(
            self, replay, self._select_initial_row, viewer.analysis if viewer else PENDING
        )
        self._viewer = viewer
        self._page = DiceReviewPage(replay) if replay.game.id == "dice" else WordsReviewPage(replay)
        self._tabs, self._caption = SeatTabs(), Caption()
        self.analysis_loader.select_seat(viewer.seat if viewer else self.analysis_loader.seat)
        if viewer and 0 < viewer.index < len(replay.entries) - 1:
            self._page.row_list.selected_index = bisect_left(
                self._page.get_event_indexes(self.analysis_loader.analysis), viewer.index
            )

    @override
    def compose_body(self) -> Iterable[Widget]:
        return [self._tabs, *self._page.get_widgets(), self._caption]

    @override
    def get_title(self) -> Title:
        replay = self.replay
        if self.screen_size.is_narrow:
            return Title("Review", replay.outcome)
        return Title(
            "Review",
            f"{replay.game.title}   {format_date(replay.header.started_at)}   {replay.outcome}",
        )

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        if event_indexes := self._page.get_event_indexes(self.analysis_loader.analysis):
            watch = partial(self._show_event, event_indexes[self._page.row_list.selected_index])
            yield KeyBinding("enter", watch, "see it on the table")
        else:
            yield KeyBinding("enter", partial(self._show_event, 0), "watch the game")
        yield from self._page.row_list.get_navigation_bindings()
        yield KeyBinding(
            "right tab",
            partial(self.analysis_loader.select_seat, self.analysis_loader.seat + 1),
            "another player",
            "←→",
        )
        yield KeyBinding(
            "left shift+tab",
            partial(self.analysis_loader.select_seat, self.analysis_loader.seat - 1),
        )
        yield from self.analysis_loader.get_seat_key_bindings()

    def _select_initial_row(self) -> None:
        self._page.row_list.selected_index = self._page.get_initial_row(
            self.analysis_loader.analysis, self.analysis_loader.seat
        )

    @override
    def update_widgets(self) -> None:
        self._tabs.set_content(SeatsModel(tuple(self.replay.names), self.analysis_loader.seat))
        self._page.update_widgets(
            self.analysis_loader.analysis, self.analysis_loader.seat, self.screen_size
        )
        self._caption.set_content(self._build_caption())

    @override
    def on_mount(self) -> None:
        if self.analysis_loader.analysis.is_pending:
            self.analysis_loader.start_analysis(self.replay)

    def on_virtual_list_view_changed(self) -> None:
        self.redraw_screen()

    def on_seat_selected(self, message: SeatSelected) -> None:
        self.handle_key_press(str(message.seat + 1))

    def on_event_selected(self, message: EventSelected) -> None:
        if self.app.screen is self:
            self._show_event(message.index)

    def _build_caption(self) -> StatusMessage:
        if self.analysis_loader.analysis.is_pending:
            return StatusMessage("Going over the game…", Severity.MUTED)
        if self.analysis_loader.analysis.error_message:
            return StatusMessage(self.analysis_loader.analysis.error_message, Severity.WARNING)
        target_text = (
            "this moment"
            if self._page.get_event_indexes(self.analysis_loader.analysis)
            else "the game"
        )
        summary = self._page.format_summary(
            self.analysis_loader.analysis, self.analysis_loader.seat
        )
        return StatusMessage(t"{summary} {CONFIRM} shows {target_text}.")

    def _show_event(self, index: int) -> None:
        """Show event `index` in the replay viewer, returning to the viewer if it opened this
        review.
        """
        if self._viewer:
            self._viewer.restore(index, self.analysis_loader.seat)
            self.stinker_app.close_current_screen()
        else:
            self.stinker_app.show_replay(self.replay, index)
