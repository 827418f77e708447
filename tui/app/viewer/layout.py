"""The viewer's layout: the board, the event list and the chart, as space allows."""

from dataclasses import dataclass
from typing import override

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.geometry import Size
from textual.widget import Widget

from engine.events import GameEnded, GameStarted, GameStopped, TableEvent
from engine.words.events import AnswerDisqualified, AudienceVoted, VoteCast
from replays.replay import Replay
from replays.timeline import ReplayFrame, build_frame
from tui.app.base.bars import Caption
from tui.app.base.breakpoints import ScreenSize
from tui.app.dice.widgets.board import DiceBoard
from tui.app.kids.board import KidsBoard
from tui.app.viewer.replay_outline import ReplayOutline
from tui.app.viewer.widgets.chart import Chart, ChartModel
from tui.app.viewer.widgets.event_list import EventList, EventListModel
from tui.app.viewer.widgets.notes import wrap_notes
from tui.app.viewer.widgets.words_board import ReplayWordsBoard
from tui.controllers.dice.model import DiceModel, is_roll_animating
from tui.controllers.instructions import Instruction, format_instruction
from tui.controllers.status_message import Severity, StatusMessage
from tui.controllers.words.model import WordsModel

_SIDE_BY_SIDE_MIN_WIDTH = 116  # columns for the smallest board with the list beside it
_BOARD_HEIGHT = 29  # including the bars; the chart gets only the remaining rows
_UNANIMATED_EVENTS = (
    TableEvent,
    GameStarted,
    GameEnded,
    GameStopped,
    VoteCast,
    AudienceVoted,
    AnswerDisqualified,
)


@dataclass(frozen=True)
class ViewerFrame:
    outline: ReplayOutline
    index: int
    elapsed_ms: int | None  # into the event's animation; None if not animating
    seat: int  # under review
    caption_suffix: str  # appended to the event's description


@dataclass(frozen=True)
class _Layout:
    shows_board: bool
    shows_events: bool
    bar_height: int  # chart rows per player


class ViewerLayout(Widget):
    DEFAULT_CSS = """
    ViewerLayout {
        height: 1fr;
        #top { height: 1fr; }
        DiceBoard, ReplayWordsBoard { width: 1fr; }
        EventList { width: 1fr; height: 100%; }
        #top TurnLog { height: 3; }
        #top .upright TurnLog { height: 5; }
        #top .short TurnLog { height: auto; }
        #top KidsBoard TurnLog { height: 0; }
        #top.shared EventList { width: 30%; max-width: 60; }
        #top.shared TurnLog { height: 0; margin-bottom: 1; }
    }
    """

    def __init__(self, replay: Replay) -> None:
        super().__init__()
        self._player_count, self._is_dice = len(replay.names), replay.game.id == "dice"
        dice_board = KidsBoard if replay.header.table and replay.header.table.kids else DiceBoard
        self._board = dice_board(replay.states[0]) if self._is_dice else ReplayWordsBoard()
        self._event_list, self._chart, self._caption = EventList(), Chart(), Caption()
        self._top = Horizontal(self._board, self._event_list, id="top")
        self._event_list_override: bool | None = None  # None: the screen size decides
        self._index = 0
        self._scrolled_to: int | None = None

    @override
    def compose(self) -> ComposeResult:
        yield from (self._top, self._caption, self._chart)

    @property
    def toggle_description(self) -> str:
        """The footer label of the key that calls `toggle_event_list`."""
        return (
            "table" if self._shows_everything or not self._choose_layout().shows_board else "events"
        )

    def toggle_event_list(self) -> None:
        """Show or hide the event list and the chart."""
        if self._choose_layout().shows_board:
            self._event_list_override = not self._shows_everything
        else:
            self._event_list_override = None

    def scroll_event_list(self, event_delta: int) -> None:
        self._scrolled_to = self._event_list.find_top_index(event_delta)

    def scroll_by_pages(self, page_delta: int) -> None:
        """Scroll the event list, and the word game's list of winners, by `page_delta` pages."""
        self.scroll_event_list(page_delta * self._event_list.page_size)
        if isinstance(self._board, ReplayWordsBoard):
            self._board.scroll_winners_by_pages(page_delta)

    def reset_scroll(self) -> None:
        """Make the event list follow the current event again, and scroll the winners to the top."""
        self._scrolled_to = None
        if isinstance(self._board, ReplayWordsBoard):
            self._board.reset_winners_scroll()

    def show_frame(self, frame: ViewerFrame) -> None:
        """Update the board, the event list and the chart for `frame`, hiding those not in the
        layout.
        """
        outline, index, layout = frame.outline, frame.index, self._choose_layout()
        last_index = len(outline.replay.entries) - 1
        if index != self._index:
            self._index = index
            self.reset_scroll()
        if self._board.display != layout.shows_board:
            self._board.display = layout.shows_board
        if layout.shows_board:
            self._update_board(frame, with_notes=not layout.shows_events)
        self._caption.set_content(None if layout.shows_board else _LIST_ONLY_CAPTION)

        self._top.set_class(layout.shows_board and layout.shows_events, "shared")
        events = EventListModel(outline.build_list_item, last_index, index, self._scrolled_to)
        self._event_list.set_content(events if layout.shows_events else None)
        self._chart.styles.height = 1 + self._player_count * layout.bar_height
        chart = ChartModel(outline.chart_data, index, last_index, frame.seat)
        self._chart.set_content(chart if layout.bar_height else None)

    def _update_board(self, frame: ViewerFrame, with_notes: bool) -> None:
        """Show the game state at `frame` on the board.

        `with_notes` adds the dice game's analysis notes.
        """
        outline, index = frame.outline, frame.index
        replay_frame = build_frame(outline.replay, index, outline.perspective_seat)
        event, view = replay_frame.event, replay_frame.view
        elapsed_ms = None if isinstance(event, _UNANIMATED_EVENTS) else frame.elapsed_ms
        if isinstance(self._board, ReplayWordsBoard):
            headlines = [headline.text for headline in outline.get_headlines(index)[:1]]
            model = WordsModel(
                view, _build_caption(replay_frame, *headlines, frame.caption_suffix), elapsed_ms
            )
            self._board.show_with_trays(model, replay_frame.trays, replay_frame.actor)
            return

        message, last_revealed_index = _build_caption(replay_frame, frame.caption_suffix), index
        if is_roll_animating(view, elapsed_ms):
            message, last_revealed_index = (
                StatusMessage(f"{view.name(view.turn.seat)} shakes the pig…"),
                index - 1,
            )
        previous_turn = (
            view.recent[-1] if view.recent and elapsed_ms is None and not view.is_over else None
        )
        notes = wrap_notes(outline.get_notes(index), self.app.size.width - 2) if with_notes else ()
        win_probabilities = outline.get_win_probabilities(last_revealed_index)
        self._board.show_model(
            DiceModel(
                view,
                message,
                elapsed_ms,
                previous_turn=previous_turn,
                win_probabilities=win_probabilities,
                advice=notes,
            )
        )

    @property
    def _shows_everything(self) -> bool:
        layout = self._choose_layout()
        return layout.shows_board and layout.shows_events and layout.bar_height > 0

    def _choose_layout(self) -> _Layout:
        """Return which panels to show, given the terminal size and the user's toggle."""
        size = ScreenSize(*self.app.size)
        bar_height = 0 if size.is_narrow else self._get_bar_height(size)
        if self._event_list_override is False:
            return _Layout(shows_board=True, shows_events=False, bar_height=0)
        if self._event_list_override and not (size.width >= _SIDE_BY_SIDE_MIN_WIDTH and bar_height):
            # Otherwise the list would get no rows.
            fits_chart = self._player_count <= size.height // 3
            return _Layout(
                shows_board=False, shows_events=True, bar_height=max(fits_chart, bar_height)
            )
        return _Layout(
            True,
            shows_events=size.width >= _SIDE_BY_SIDE_MIN_WIDTH and not size.is_short,
            bar_height=bar_height,
        )

    def _get_bar_height(self, size: Size) -> int:
        """Return the chart rows per player that fit below the board at `size`; 0 if none do."""
        return max(
            0,
            min((size.height - _BOARD_HEIGHT - 1) // self._player_count, 3 if self._is_dice else 1),
        )


_LIST_ONLY_CAPTION = StatusMessage(
    Instruction(
        "Step with ← and →, or click an event. Press e to see it on the table.", "Tap an event."
    ),
    Severity.IMPORTANT,
)


def _build_caption(replay_frame: ReplayFrame, *suffixes: str) -> StatusMessage:
    """Return the description of `replay_frame`'s event, followed by the non-empty `suffixes`."""
    text = replay_frame.sentence
    for suffix in filter(None, suffixes):
        text = format_instruction(t"{text} {suffix}").strip()
    return StatusMessage(text, Severity.IMPORTANT if replay_frame.view.is_over else Severity.NORMAL)
