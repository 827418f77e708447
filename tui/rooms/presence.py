"""Presence monitoring for a shared game: countdowns, substitute bots, and stopping the table's
clock.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from ai.game_setup import SUBSTITUTE_BOT_KIND
from engine.clock import Clock, Timer
from engine.events import LogEntry, SeatChanged
from engine.table import AnyTable
from engine.words.events import StinkerCalled, TimeUp
from engine.words.state import Phase, WordsState
from engine.words.table import WordsTable
from tui.rooms.client_session import ClientSession

IDLE_TIMEOUT_SECONDS = 60  # without a key press, while other players wait
THINKING_TIMEOUT_SECONDS = 150  # without a key press, in a race that nobody has finished
COUNTDOWN_SECONDS = 10  # the warning to an idle player
RECONNECT_TIMEOUT = 60  # after a disconnect, or after the first return to an empty table

_TRAY_COUNTED = "Time ran out while you were away, so your tray counted as your answer."
_TRAY_EMPTY = "Time ran out while you were away. Your tray was empty, so you sat that round out."
_BOT_ANSWERED = "While you were away, a bot answered for you."
_BOT_TOOK_OVER = "You were away too long, so a bot minded your seat."


@dataclass(frozen=True)
class Countdown:
    """The time remaining until a substitute bot takes `seat`."""

    seat: int
    seconds: int
    is_absent: bool  # False if present but idle
    other_absent_count: int = 0


class PresenceMonitor:
    """Gives the seats of absent or idle players to substitute bots, and runs the table only while
    it is attended.
    """

    def __init__(
        self,
        table: AnyTable,
        clock: Clock,
        get_present_clients: Callable[[], Mapping[int, ClientSession]],
        announce: Callable[[str], object],
        on_change: Callable[[], object],
    ) -> None:
        """`get_present_clients` returns the connected seat holders, keyed by seat."""
        self.countdown: Countdown | None = None
        self._table, self._clock = table, clock
        self._get_present_clients, self._announce, self._on_change = (
            get_present_clients,
            announce,
            on_change,
        )
        self._viewers_by_screen: dict[object, ClientSession] = {}
        self._absent_since: dict[int, float] = {}
        self._absence_starts: dict[int, int] = {}  # by seat, an index into the table's log
        self._departed_seats: set[int] = set()
        self._awaited_since: dict[int, float] = {}
        # Set while a player can only wait for others.
        self._others_waiting_since: float | None = None
        self._reconnect_deadline: float | None = None  # None while no human is playing
        self._takeover_deadlines: dict[int, float] = {}  # by seat
        self._timer: Timer | None = None
        self._is_updating = self._is_closed = False
        self._last_display_state: object = None

    def set_viewer(self, screen: object, client: ClientSession | None) -> None:
        """Record that `client` is viewing the table on `screen`, or that nobody is if it is
        None.
        """
        if client and not self._is_closed:
            self._viewers_by_screen[screen] = client
        else:
            self._viewers_by_screen.pop(screen, None)
        self.update_presence()

    def mark_present(self, seat: int) -> None:
        """Record that the holder of `seat` arrived or pressed a key, and take it back from any
        substitute bot.
        """
        self._departed_seats.discard(seat)
        if (client := self._get_present_clients().get(seat)) and (
            report := self.pop_absence_report(seat)
        ):
            client.notification = report
            client.notify_changed()
        if seat in self._table.state.substituted_seats and not self._table.state.is_over:
            self._announce(f"{self._table.state.name(seat)} is back.")
            self._table.end_substitution(seat)
        elif self.countdown:
            self.update_presence()

    def pop_absence_report(self, seat: int) -> str:
        """End the absence at `seat`, and return what was done for its owner meanwhile, or ""."""
        start_index = self._absence_starts.pop(seat, None)
        return "" if start_index is None else describe_absence(self._table.log[start_index:], seat)

    def get_countdown(self, seat: int | None) -> Countdown | None:
        """Return the countdown to show to `seat`: its own if it has one, otherwise the earliest, or
        None.
        """
        if (
            self.countdown
            and seat is not None
            and seat in self._takeover_deadlines.keys() - self._absent_since
        ):
            remaining_seconds = round(self._takeover_deadlines[seat] - self._clock.time(), 3)
            if remaining_seconds <= COUNTDOWN_SECONDS:
                return Countdown(seat, math.ceil(remaining_seconds), is_absent=False)
        return self.countdown

    def is_awaiting_key_press(self, seat: int) -> bool:
        """Return whether the holder of `seat` is prompted to press any key, to keep or reclaim the
        seat.
        """
        has_own_countdown = (
            countdown := self.get_countdown(seat)
        ) is not None and countdown.seat == seat
        return has_own_countdown or seat in self._table.state.substituted_seats

    def mark_departed(self, seat: int) -> None:
        """Record that the holder of `seat` left deliberately, so that a bot takes it without a
        countdown.
        """
        self._departed_seats.add(seat)
        self._absence_starts.pop(seat, None)

    def update_presence(self) -> None:
        """Recompute countdowns and substitutions, and call `on_change` if the displayed state
        changed.

        Call it whenever the game or the set of present players changes.
        """
        if self._is_updating or self._is_closed:
            return  # a re-entrant call, caused by this monitor's own change to the table
        self._is_updating = True
        try:
            self._process_deadlines()
        finally:
            self._is_updating = False
        table, state = self._table, self._table.state
        display_state = (
            self.countdown,
            state.substituted_seats,
            state.is_paused,
            table.is_running,
            table.is_hurrying,
        )
        if display_state != self._last_display_state:
            self._last_display_state = display_state
            self._on_change()

    def close(self) -> None:
        self._is_closed, self.countdown = True, None
        self._viewers_by_screen.clear()
        self._cancel_timer()

    def _process_deadlines(self) -> None:
        """Give each seat whose deadline has passed to a bot, and start the countdown to the next
        deadline.
        """
        self._cancel_timer()
        self.countdown = None
        present_clients, now = self._get_present_clients(), self._clock.time()
        for seat in set(self._table.human_seats) - present_clients.keys() - self._departed_seats:
            self._absence_starts.setdefault(seat, len(self._table.log))
        while not self._table.state.is_over:
            self._update_table_running(present_clients, now)
            deadlines = self._takeover_deadlines = self._update_deadlines(present_clients, now)
            if not deadlines:
                return
            seat = min(deadlines, key=deadlines.__getitem__)
            if (remaining_seconds := round(deadlines[seat] - now, 3)) > 0:
                self._schedule_countdown(
                    seat, remaining_seconds, is_absent=seat not in present_clients
                )
                return
            self._announce(f"A bot takes over for {self._table.state.name(seat)}.")
            if seat not in self._departed_seats:
                self._absence_starts.setdefault(seat, len(self._table.log))
                if isinstance(self._table, WordsTable):
                    self._table.submit_tray(seat)
            self._table.substitute_bot(seat, SUBSTITUTE_BOT_KIND)

    def _update_table_running(
        self, present_clients: Mapping[int, ClientSession], now: float
    ) -> None:
        """Start or stop the table according to which humans are present, and update the reconnect
        deadline.
        """
        playing_clients = [
            present_clients[seat] for seat in self._table.human_seats if seat in present_clients
        ]
        if not playing_clients:
            self._reconnect_deadline = None
        elif self._reconnect_deadline is None:
            is_everyone_present = len(playing_clients) == len(self._table.human_seats)
            self._reconnect_deadline = now if is_everyone_present else now + RECONNECT_TIMEOUT
        # A game with one client and bots stops while that client is on another screen.
        should_run = len(set(playing_clients)) > 1 or any(
            client in playing_clients for client in self._viewers_by_screen.values()
        )
        if should_run and not self._table.is_running:
            self._table.start_clock()
        elif self._table.is_running and not should_run:
            self._table.stop_clock()

    def _update_deadlines(
        self, present_clients: Mapping[int, ClientSession], now: float
    ) -> dict[int, float]:
        """Update the absence and waiting times, and return the clock time at which a bot takes each
        seat.

        Only seats that are, or may be, keeping another human waiting are included.
        """
        human_seats = self._table.human_seats
        present_seats = {seat for seat in human_seats if seat in present_clients}
        # Phones sleep during a pause, so everyone gets time to reconnect.
        if self._table.state.is_paused:
            self._absent_since, self._awaited_since, self._reconnect_deadline = {}, {}, None
            return dict.fromkeys(
                self._departed_seats.intersection(human_seats) - present_seats, now
            )
        self._absent_since = {
            s: self._absent_since.get(s, now) for s in human_seats if s not in present_clients
        }
        client_count = len({present_clients[seat] for seat in present_seats})
        self._awaited_since = {
            seat: self._awaited_since.get(seat, now)
            for seat in self._table.awaited_seats
            if seat in present_seats and client_count > 1
        }
        if (
            not present_seats - {*self._awaited_since, self._judge_during_race}
            or not self._awaited_since
        ):
            self._others_waiting_since = None
        elif self._others_waiting_since is None:
            self._others_waiting_since = now
        if self._reconnect_deadline is None or self._table.state.is_over:
            return {}
        absent_deadlines = {
            seat: max(since + RECONNECT_TIMEOUT, self._reconnect_deadline)
            for seat, since in self._absent_since.items()
        }
        idle_deadlines = {
            seat: self._compute_idle_time(max(since, present_clients[seat].last_key_time))
            + COUNTDOWN_SECONDS
            for seat, since in self._awaited_since.items()
        }
        return (
            absent_deadlines
            | idle_deadlines
            | dict.fromkeys(self._departed_seats.intersection(absent_deadlines), now)
        )

    @property
    def _judge_during_race(self) -> int | None:
        """The judge's seat during a race, otherwise None.

        A rotating judge expects to wait through the race.
        """
        state = self._table.state
        return state.judge if isinstance(state, WordsState) and state.phase is Phase.RACE else None

    def _compute_idle_time(self, inactive_since: float) -> float:
        """Return the clock time at which a player with no input after `inactive_since` counts as
        idle.
        """
        if self._others_waiting_since is None:
            return inactive_since + THINKING_TIMEOUT_SECONDS
        return min(
            max(inactive_since + IDLE_TIMEOUT_SECONDS, self._others_waiting_since),
            inactive_since + THINKING_TIMEOUT_SECONDS,
        )

    def _schedule_countdown(self, seat: int, remaining_seconds: float, is_absent: bool) -> None:
        """Set `countdown` for `seat` if it should be visible yet, and schedule the next presence
        update.
        """
        if is_absent or remaining_seconds <= COUNTDOWN_SECONDS:
            other_absent_count = len(self._absent_since) - 1 if is_absent else 0
            self.countdown = Countdown(
                seat, math.ceil(remaining_seconds), is_absent, other_absent_count
            )
        delay = (
            (remaining_seconds % 1 or 1)
            if self.countdown
            else remaining_seconds - COUNTDOWN_SECONDS
        )
        self._timer = self._clock.call_later(delay, self.update_presence)

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None


def describe_absence(entries: Iterable[LogEntry], seat: int) -> str:
    """Return a message for the owner of `seat`, or "" if nothing was done in their name.

    `entries` were logged during the absence. Only the first answer is described, as that is the
    one which the player may have begun.
    """
    message = ""
    for entry in entries:
        match entry.event:
            case StinkerCalled(seat=caller, by_bot=by_bot) if caller == seat:
                return _BOT_ANSWERED if by_bot else _TRAY_COUNTED
            case TimeUp(out=empty_seats) if seat in empty_seats:
                return _TRAY_EMPTY
            case SeatChanged(seat=changed_seat, bot=bot) if changed_seat == seat and bot:
                message = _BOT_TOOK_OVER
    return message
