"""A subscription to a table, plus the table's properties that every seat may read.

It is a controller's or a screen's only access to the table. It does not expose the state, the log
or the seed.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from ai.words.line_history import LineHistory
from engine.errors import Illegal
from engine.events import ChatHidden, HintShown
from engine.game import BaseState
from engine.table import Table
from engine.words.cards import Card
from engine.words.events import AnswerHidden, WordsAction
from engine.words.hotseat import HotseatTable
from engine.words.pace import Pace
from engine.words.table import WordsTable
from engine.words.view import WordsView
from replays.redaction import Recipient, build_visible_replay
from replays.replay import Replay


class TableClient[ViewT: BaseState, ActionT]:
    """One keyboard's access to a table: its view, its actions and the public timers."""

    def __init__(
        self,
        table: Table[Any, ViewT, ActionT],
        seats: tuple[int, ...],
        on_change: Callable[[], object],
        guest_key: str = "",
        get_recipient: Callable[[], Recipient | None] = Recipient,
    ) -> None:
        """Subscribe to `table` for `seats`, calling `on_change` when the table changes.

        `guest_key` uniquely identifies a spectator who may vote and laugh. `get_recipient` returns
        whom `replay` is filtered for, or None for the complete game.
        """
        self._get_recipient = get_recipient
        self._table, self._subscription = table, table.add_subscription(seats, on_change, guest_key)
        self.submit_action, self.submit_guest_action = (
            self._subscription.submit_action,
            self._subscription.submit_guest_action,
        )
        self.acknowledge_pause, self.leave_table = (
            self._subscription.acknowledge_pause,
            self._subscription.leave_table,
        )
        self.is_guest = bool(guest_key)
        self.seats = seats  # empty for a spectator
        self.title, self.is_animated, self.pause_factor = (
            table.game.title,
            table.motion,
            table.pause_factor,
        )

    @property
    def view(self) -> ViewT:
        return self._subscription.view

    @property
    def now_ms(self) -> int:
        """The table's play time, which stands still while its clock is stopped."""
        return self._table.now_ms

    @property
    def pause_elapsed_ms(self) -> int | None:
        """The time into the pause that follows the latest event, or None if there is no
        such pause.
        """
        return self._table.pause_elapsed_ms

    @property
    def is_running(self) -> bool:
        return self._table.is_running

    @property
    def time_left_ms(self) -> int | None:
        """The time left on the running countdown, or None if none is running."""
        return self._table.time_left_ms

    @property
    def is_hurrying(self) -> bool:
        """Whether the host has started a countdown for the awaited players."""
        return self._table.is_hurrying

    def count_hidden_items(self) -> int:
        """Return how many answers and chat lines the host has hidden. It scans the whole log."""
        return sum(isinstance(entry.event, AnswerHidden | ChatHidden) for entry in self._table.log)

    def record_hint(self, seat: int) -> None:
        """Record in the game's log that `seat` was shown a hint."""
        self._table.record_table_event(HintShown(seat))

    @property
    def is_family_friendly(self) -> bool:
        info = self._table.header.table
        return bool(info and info.family)

    def build_replay(self) -> Replay:
        """Return the finished game's replay. Raise `Illegal` if the game is not over."""
        if not self._table.state.is_over:
            raise Illegal("A replay holds the game's secrets, so it has to wait for the end.")
        if recipient := self._get_recipient():
            return build_visible_replay(self._table.log, recipient)
        return Replay.from_entries(self._table.header, self._table.log[1:])


class WordsTableClient(TableClient[WordsView, WordsAction]):
    """A `TableClient` for Stinker, the word game."""

    _table: WordsTable

    @property
    def race_elapsed_ms(self) -> int:
        return self._table.race_elapsed_ms

    @property
    def last_bot_waits(self) -> bool:
        """Whether the last bot in a race waits for the only human player to yell."""
        is_alone = len(self._table.human_seats) == 1
        return self._table.pace is Pace.RELAXED and is_alone and not self.view.rules.seconds

    @cached_property
    def line_history(self) -> LineHistory:
        """The history of the bots' lines as it was at the start of the game."""
        return LineHistory(self._table.line_history)

    @property
    def card(self) -> Card:
        """The current round's card."""
        return self._table.deck.get_card(self.view.prompt)


class HotseatTableClient(WordsTableClient):
    """A client whose view is that of the seat at the keyboard, or a guest's between turns."""

    _table: HotseatTable

    def __init__(
        self, table: HotseatTable, seats: tuple[int, ...], on_change: Callable[[], object]
    ) -> None:
        super().__init__(table, seats, on_change, guest_key="sofa", get_recipient=lambda: None)

    @property
    def next_keyboard_seat(self) -> int | None:
        """The seat that the keyboard is being passed to, or None."""
        return self._table.next_keyboard_seat

    @property
    def spelling_times_ms(self) -> dict[int, int]:
        return self._table.spelling_times_ms
