"""The table, which runs one game: it owns the log and the play time, and notifies subscribers.

It is independent of any screen. Each game's subclass defines its pauses and when bots move.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Any

from engine.bot import Bot, BotNotReadyError
from engine.clock import Clock, Stopwatch, Timer
from engine.errors import Illegal
from engine.events import (
    Chat,
    ChatHidden,
    DraftChanged,
    Event,
    GamePaused,
    GameStarted,
    GameStopped,
    HintShown,
    LogEntry,
    SeatChanged,
    SeatTaken,
    TableEvent,
)
from engine.game import BaseState, GameDefinition, check_seat
from engine.rng import create_rng, generate_seed
from engine.subscription import Subscription
from engine.text import sanitize_name

type EntryRecorder = Callable[[LogEntry], None]

# Beyond this, drafts, laughs and chat are dropped, so that no replay exceeds the reader's limit.
MAX_LOG_ENTRIES = 20_000

HURRY_TIMEOUT_MS = 5000  # time left to an awaited player once the host hurries them

_BOT_RETRY_INTERVAL_MS = 100  # after `BotNotReadyError`
_KIDS_PAUSE_FACTOR = 1.6


@dataclass(frozen=True)
class ScheduledAction:
    """A callback that the table runs at play time `due_ms`."""

    due_ms: int
    callback: Callable[[], object]


@dataclass
class _Pause:
    """A pause after an event. If `end_ms` is None, it lasts until the players acknowledge it."""

    start_ms: int
    end_ms: int | None
    acknowledged_by: set[Subscription[Any, Any]] = field(default_factory=set)


class Table[StateT: BaseState, ViewT: BaseState, ActionT](ABC):
    """Runs one game: validates actions, records events, moves for bots and notifies subscribers."""

    def __init__(
        self,
        game: GameDefinition[StateT, ViewT],
        header: GameStarted[Any],
        bots: Mapping[int, Bot[ViewT, ActionT]],
        clock: Clock,
        motion: bool,
    ) -> None:
        """Create a stopped table.

        `bots` maps each bot's seat, and each human's seat that may need a substitute, to a bot.
        `motion` enables the pauses in which screens animate.
        """
        self.game = game
        self.header = header
        self.motion = motion
        self.pause_factor = _KIDS_PAUSE_FACTOR if header.table and header.table.kids else 1.0
        self.state = game.start_game(header)
        self.log = [LogEntry(0, 0, header)]
        self._bots = dict(bots)
        self._seed = generate_seed() if header.seed is None else header.seed
        self._clock = clock
        self._stopwatch = Stopwatch(clock)
        self._is_started = self._is_paused_since_load = False
        self._timer: Timer | None = None
        self._hurry: tuple[Hashable, int] | None = None  # turn key, deadline in ms
        self._pause: _Pause | None = None
        self.change_count = 0  # changes that subscribers are notified of
        self._last_notified: object = None
        self._recorders: list[EntryRecorder] = []
        self._subscriptions: list[Subscription[ViewT, ActionT]] = []

    @abstractmethod
    def _convert_action(self, seat: int, action: ActionT) -> Event:
        """Return the event that `action` by `seat` causes, or raise `Illegal`."""

    @abstractmethod
    def _find_automatic_event(self) -> Event | None:
        """Return the next event if no player chooses it, else None."""

    @abstractmethod
    def _find_scheduled_action(self) -> ScheduledAction | None:
        """Return what the table does next without further human input, or None if it must wait for
        some.
        """

    @abstractmethod
    def _get_turn_key(self) -> Hashable:
        """Return a key for the current part of the game. A hurry applies until the key changes."""

    @abstractmethod
    def _get_pause_ms(self, event: Event) -> int | None:
        """Return how long to pause after `event`, or None to pause until the players acknowledge
        it.
        """

    @abstractmethod
    def _get_seats_to_move(self) -> Iterable[int]:
        """Return the seats whose action the rules are waiting for."""

    @property
    def now_ms(self) -> int:
        """The play time, which does not advance while the table is stopped or paused by the
        host.
        """
        return self._stopwatch.get_elapsed_ms()

    @property
    def is_running(self) -> bool:
        return self._stopwatch.is_running

    @property
    def awaited_seats(self) -> list[int]:
        """The humans' seats that the game is waiting for."""
        is_waiting = not self._pause and not self.state.is_over
        return [
            seat for seat in self._get_seats_to_move() if is_waiting and not self.state.is_bot(seat)
        ]

    @property
    def human_seats(self) -> list[int]:
        """The seats that no bot is playing."""
        return [seat for seat in self.state.seats if not self.state.is_bot(seat)]

    @property
    def pause_elapsed_ms(self) -> int | None:
        """The time since the pause after the latest event began, or None if there is no pause."""
        return None if self._pause is None else self.now_ms - self._pause.start_ms

    @property
    def time_left_ms(self) -> int | None:
        """The remaining time of the running countdown, or None if there is none."""
        deadline = None if self._pause or self.state.is_over else self._get_deadline_ms()
        return None if deadline is None else max(0, deadline - self.now_ms)

    @property
    def is_hurrying(self) -> bool:
        """Whether the host's hurry countdown is running."""
        return self._get_hurry_deadline_ms() is not None and bool(self.awaited_seats)

    def restore_history(self, history: Iterable[LogEntry]) -> None:
        """Replay `history`, a saved log without its header, to resume a game.

        Call before `start_clock`.
        """
        for entry in history:
            self._stopwatch.set_elapsed_ms(entry.time_ms)
            if not isinstance(entry.event, TableEvent):
                self._pause = None
            self._record_event(entry.event)

    def add_recorder(self, recorder: EntryRecorder, skip_existing: bool = False) -> None:
        """Send every log entry to `recorder`, including past ones unless `skip_existing`.

        Entries contain information that is hidden from the players.
        """
        for entry in () if skip_existing else self.log:
            recorder(entry)
        self._recorders.append(recorder)

    def add_subscription(
        self, seats: Iterable[int], on_change: Callable[[], object], guest_key: str = ""
    ) -> Subscription[ViewT, ActionT]:
        """Attach a client that plays `seats`. `on_change` is called when its view may have changed.

        A spectator has no seats. One who may vote and laugh has a unique `guest_key`.
        """
        subscription = Subscription(self, tuple(seats), on_change, guest_key)
        for seat in subscription.seats:
            check_seat(self.state, seat)
        self._subscriptions.append(subscription)
        return subscription

    def remove_subscription(self, subscription: Subscription[ViewT, ActionT]) -> None:
        if subscription in self._subscriptions:
            self._subscriptions.remove(subscription)
            self._update_and_notify()

    def acknowledge_pause(self, subscription: Subscription[ViewT, ActionT]) -> None:
        """Mark `subscription` as ready to continue. The pause ends once every playing client is."""
        if self._pause and not self.state.is_paused:
            self._pause.acknowledged_by.add(subscription)
            self._update_and_notify()

    def build_view(self, seats: tuple[int, ...], guest_key: str) -> ViewT:
        """Return what a client that plays `seats` may see: a spectator's view if there are none."""
        return self.game.build_view(self.state, seats[0] if seats else None)

    def start_clock(self) -> None:
        """Start or resume the play time, and run whatever is due."""
        if self.state.is_paused and not self._is_paused_since_load:
            # The host who paused a saved game may never return.
            self._record_event(GamePaused(False))
        self._is_started = True
        self._update_and_notify()

    def stop_clock(self) -> None:
        """Stop the play time. No timer remains, and nothing happens, until `start_clock`."""
        self._is_started = False
        self._update_and_notify()

    def pause_game(self) -> None:
        """Record the host's pause, which lasts until `unpause_game` even if the clock is restarted.

        A restored pause is lifted by `start_clock`, unless this is called first. Raise `Illegal` if
        the log is full.
        """
        if not self.state.is_paused:
            if self._is_log_full:
                raise Illegal("This game has run too long to be paused again.")
            self._record_event(GamePaused(True))
        self._is_paused_since_load = True
        self._update_and_notify()

    def unpause_game(self) -> None:
        """End the host's pause, if there is one."""
        if self.state.is_paused:
            self._record_event(GamePaused(False))
            self._update_and_notify()

    def hurry_players(self) -> None:
        """Give the awaited players `HURRY_TIMEOUT_MS` to act, then continue without them.

        Raise `Illegal` if nobody is awaited.
        """
        if not self.awaited_seats or not self.is_running:
            raise Illegal("Nobody is holding things up.")
        if self._get_hurry_deadline_ms() is None:
            self._hurry = self._get_turn_key(), self.now_ms + HURRY_TIMEOUT_MS
            self.change_count += 1
            self._update_and_notify()

    def end_early(self) -> None:
        """End the game now, recording the winners so far, if any."""
        self._record_event(GameStopped(self.game.end_early(self.state).winners))
        self._pause = None
        self._update_and_notify()

    def transfer_seat(self, seat: int, name: str, user_id: str | None = None) -> None:
        """Give `seat`, with its points and tiles, to the human `name`.

        Raise `Illegal` if another seat has that name.
        """
        check_seat(self.state, seat)
        name = sanitize_name(name)
        if name.casefold() in (self.state.name(s).casefold() for s in self.state.others(seat)):
            raise Illegal(f"There is already a {name} at this table.")
        self._record_event(SeatTaken(seat, name, user_id))
        self._update_and_notify()

    def substitute_bot(self, seat: int, bot_kind: str) -> None:
        """Let a bot of `bot_kind` play a human's seat.

        Raise `Illegal` if no human is playing it.
        """
        if seat not in self.human_seats:
            raise Illegal("No person is playing that seat.")
        self._record_event(SeatChanged(seat, bot_kind))
        self._update_and_notify()

    def end_substitution(self, seat: int) -> None:
        """Return `seat` to its human. Raise `Illegal` if no bot is substituting there."""
        if seat not in self.state.substituted_seats:
            raise Illegal("No bot is minding that seat.")
        self._record_event(SeatChanged(seat, None))
        self._update_and_notify()

    def record_table_event(self, event: Chat | HintShown) -> None:
        """Log an event that does not affect the game, unless the game is over or the log is
        full.
        """
        if not self.state.is_over and not self._is_log_full:
            self._record_event(event)

    def hide_chat(self, chat_index: int) -> None:
        """Record that the game's chat event at `chat_index`, counted from 0, is hidden.

        Ignored once the game is over.
        """
        if not self.state.is_over:
            self._record_event(ChatHidden(chat_index))

    def apply_amendment(self, event: TableEvent) -> None:
        """Apply `event` to a game that is over or stopped, and wake the subscribers.

        No recorder receives it. If the game is over, it is logged before the final entry.
        """
        self.state = self.game.apply_game_event(self.state, event)
        final = self.log.pop() if self.state.is_over else None
        self.log.append(LogEntry(len(self.log), (final or self.log[-1]).time_ms, event))
        if final:
            self.log.append(LogEntry(len(self.log), final.time_ms, final.event))
        self.change_count += 1
        self._update_and_notify()

    @property
    def _is_log_full(self) -> bool:
        return len(self.log) >= MAX_LOG_ENTRIES

    def submit_action(self, seat: int, action: ActionT) -> None:
        """Apply a human's action and run whatever follows, or raise `Illegal` and change
        nothing.
        """
        if seat not in self.human_seats:
            raise Illegal("That seat is not yours to play.")
        self._apply_action(seat, action)
        self._update_and_notify()

    def submit_guest_action(self, guest_key: str, action: ActionT) -> None:
        """Apply a spectator's action and run whatever follows, or raise `Illegal`."""
        self._apply_guest_action(guest_key, action)
        self._update_and_notify()

    def _apply_action(self, seat: int, action: ActionT) -> None:
        """Validate a human's action and record its event, or raise `Illegal`."""
        event = self._convert_action(seat, action)
        self._check_accepting_actions()
        self._record_event(event)

    def _apply_guest_action(self, guest_key: str, action: ActionT) -> None:
        """Apply a spectator's action, or raise `Illegal`. By default none is allowed."""
        raise Illegal("Only the players can do that.")

    def _check_accepting_actions(self, allow_during_pause: bool = False) -> None:
        """Raise `Illegal` if the table is stopped, paused by the host, or (unless
        `allow_during_pause`) pausing after an event.
        """
        if self.state.is_paused:
            raise Illegal("The game is paused.")
        if not self.is_running or (self._pause and not allow_during_pause):
            raise Illegal("One moment!")

    def _get_hurry_deadline_ms(self) -> int | None:
        """Return the deadline that the host's hurry set for the current turn, or None."""
        return self._hurry[1] if self._hurry and self._hurry[0] == self._get_turn_key() else None

    def _get_deadline_ms(self) -> int | None:
        """Return the play time at which the table continues without the awaited players, or
        None.
        """
        return self._get_hurry_deadline_ms() if self.is_hurrying else None

    def _create_rng(self, *key: str | int) -> Random:
        """Return a generator seeded by the game's seed and `key`."""
        return create_rng(self._seed, *key)

    def _record_event(self, event: Event) -> None:
        """Apply `event` to the state, log it, send it to the recorders and begin any pause that
        follows it.
        """
        self.state = self.game.apply_event(self.state, event)
        entry = LogEntry(len(self.log), self.now_ms, event)
        self.log.append(entry)
        self.change_count += not isinstance(event, DraftChanged)
        for recorder in self._recorders:
            recorder(entry)
        if (duration_ms := self._get_pause_ms(event)) != 0:
            self._start_pause(duration_ms)

    def _start_pause(self, duration_ms: int | None) -> None:
        """Pause for `duration_ms`, or until the players acknowledge it if that is None."""
        now = self.now_ms
        self._pause = _Pause(now, None if duration_ms is None else now + duration_ms)

    def _update_and_notify(self) -> None:
        """Run everything that is due, set a timer for what comes next, and notify subscribers of
        any change.
        """
        if self._timer:
            self._timer.cancel()
            self._timer = None
        if self.is_running != (should_run := self._is_started and not self.state.is_paused):
            self._stopwatch.start() if should_run else self._stopwatch.stop()
        if self.is_running and (due_ms := self._run_due_steps()) is not None:
            self._timer = self._clock.call_later(
                max(due_ms - self.now_ms, 1) / 1000, self._update_and_notify
            )
        # A draft notifies nobody: screens read rivals' trays when the race clock ticks.
        if (
            status := (self.change_count, self._pause is None, self.is_running)
        ) != self._last_notified:
            self._last_notified = status
            for subscription in list(self._subscriptions):
                subscription.on_change()

    def _run_due_steps(self) -> int | None:
        """Advance the game until it must wait.

        Return the play time to wait for, or None if there is none.
        """
        while not self.state.is_over:
            if self._pause and not self._is_pause_over(self._pause):
                return self._pause.end_ms
            self._pause = None
            if event := self._find_automatic_event():
                self._record_event(event)
                continue
            try:
                scheduled = self._find_scheduled_action()
                if scheduled is None or scheduled.due_ms > self.now_ms:
                    return scheduled.due_ms if scheduled else None
                scheduled.callback()
            except BotNotReadyError:
                return self.now_ms + _BOT_RETRY_INTERVAL_MS
        return None

    def _is_pause_over(self, pause: _Pause) -> bool:
        """Return whether `pause` has timed out, every playing client has acknowledged it, or it is
        untimed and no human is playing.
        """
        human_seats = set(self.human_seats)
        if pause.end_ms is None and not human_seats:
            return True
        seated = {
            subscription
            for subscription in self._subscriptions
            if human_seats.intersection(subscription.seats)
        }
        all_ready = bool(seated) and seated <= pause.acknowledged_by
        return all_ready or (pause.end_ms is not None and pause.end_ms <= self.now_ms)


type AnyTable = Table[Any, Any, Any]
