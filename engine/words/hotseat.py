"""A table at which several humans share one keyboard, and so take turns to spell and to vote."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import replace
from typing import override

from engine.errors import Illegal
from engine.events import DraftChanged, Event, JudgeOffered, LogEntry
from engine.table import ScheduledAction
from engine.text import collapse_whitespace
from engine.words.actions import create_yell_event
from engine.words.audience import Audience
from engine.words.events import (
    DraftPitch,
    KeyboardTaken,
    Laugh,
    PitchSent,
    Read,
    Spelled,
    StinkerCalled,
    TakeKeyboard,
    VoteCast,
    WordsAction,
    Yell,
)
from engine.words.judging import get_judging_strategy
from engine.words.rules import check_pitch
from engine.words.state import Phase
from engine.words.table import WordsTable
from engine.words.tiles import extract_tile_characters
from engine.words.view import WordsView


class HotseatTable(WordsTable):
    """Holds each yell until everyone has had a turn, then records them in order of spelling
    time.
    """

    _shares_keyboard = True

    @property
    def keyboard_seat(self) -> int | None:
        """The seat whose turn it is at the keyboard, or None."""
        if self.state.phase is Phase.JUDGING and self.state.judge in self.human_seats:
            return self.state.judge  # a judge has no secret, so needs no handover
        return self._holder_seat

    @property
    def next_keyboard_seat(self) -> int | None:
        """The seat that the keyboard is being passed to, or None."""
        if self._pause or self.state.is_over or self.keyboard_seat is not None:
            return None
        return next(iter(self._get_pending_seats()), None)

    @property
    @override
    def race_elapsed_ms(self) -> int:
        """The spelling time of the seat that has the keyboard, or 0 if none has."""
        if self._holder_seat is None:
            return 0
        spelled = self._pending_yells.get(self._holder_seat)
        return spelled.duration_ms if spelled else self.now_ms - self._turn_start_ms

    @property
    def spelling_times_ms(self) -> dict[int, int]:
        """Each racer's spelling time by seat.

        Empty during the race, and while authors are hidden.
        """
        state = self.state
        is_secret = state.phase in (Phase.DRAW, Phase.RACE) or (
            state.rules.hidden and not state.is_round_decided
        )
        return {} if is_secret else dict(self._spelling_times_ms)

    @override
    def _reset_round(self) -> None:
        super()._reset_round()
        self._audience = Audience(max_laughs_per_guest=len(self.human_seats))
        self._holder_seat: int | None = None
        self._turn_start_ms = 0
        self._interrupted_elapsed_ms = 0  # of a turn that was saved unfinished
        self._pending_yells: dict[int, Spelled] = {}
        self._spelling_times_ms: dict[int, int] = {}

    @override
    def _record_event(self, event: Event) -> None:
        """Record `event`, and track who has the keyboard and how long each seat took to spell."""
        super()._record_event(event)
        match event:
            case KeyboardTaken(seat, elapsed_ms):
                self._holder_seat, self._turn_start_ms, self._interrupted_elapsed_ms = (
                    seat,
                    self.now_ms - elapsed_ms,
                    0,
                )
            case Spelled(seat, answer, duration_ms):
                self._pending_yells[seat], self._spelling_times_ms[seat] = event, duration_ms
                if not answer:
                    self._holder_seat = None
            case PitchSent(seat) | JudgeOffered(seat) | VoteCast(seat) if seat == self._holder_seat:
                self._holder_seat = None

    @override
    def stop_clock(self) -> None:
        """Record the current turn's elapsed time, so that it continues on resume, then stop the
        play time.
        """
        seat = self._spelling_seat
        if self._is_started and seat is not None and not self._is_log_full:
            self._record_event(KeyboardTaken(seat, self.race_elapsed_ms))
        super().stop_clock()

    @property
    def _spelling_seat(self) -> int | None:
        """The seat whose spelling is being timed, or None."""
        is_racing = self.state.phase is Phase.RACE and self._holder_seat not in self._pending_yells
        return self._holder_seat if is_racing else None

    @override
    def restore_history(self, history: Iterable[LogEntry]) -> None:
        """Replay `history`.

        An unfinished turn returns to its handover, as anyone may be looking.
        """
        super().restore_history(history)
        self._interrupted_elapsed_ms = self.race_elapsed_ms if self.state.phase is Phase.RACE else 0
        self._holder_seat = None

    def _get_pending_seats(self) -> list[int]:
        """Return the humans' seats that still need a turn to spell or vote, in order.

        The first seat rotates each round, since those who wait may overhear the card.
        """
        state = self.state
        if state.phase is Phase.RACE:
            seats = [
                seat for seat in super()._get_seats_to_move() if not self._has_finished_turn(seat)
            ]
        else:
            seats = super()._get_seats_to_move() if state.phase is Phase.VOTING else []
        human_seats = self.human_seats
        first_index = (state.round - 1) % max(len(human_seats), 1)
        return [
            seat for seat in human_seats[first_index:] + human_seats[:first_index] if seat in seats
        ]

    def _has_finished_turn(self, seat: int) -> bool:
        """Return whether `seat` has spelled and sent its pitch, or timed out with an empty tray."""
        spelled = self._pending_yells.get(seat)
        return spelled is not None and (not spelled.answer or self.state.pitches[seat] is not None)

    @override
    def _get_seats_to_move(self) -> list[int]:
        seats = super()._get_seats_to_move()
        if self.state.phase not in (Phase.RACE, Phase.VOTING):
            return seats
        return [*self._get_pending_seats()[:1], *filter(self.state.is_bot, seats)]

    @override
    def _apply_action(self, seat: int, action: WordsAction) -> None:
        """Apply a human's action.

        Raise `Illegal` if it is not `seat`'s turn at the keyboard, except for a laugh.
        """
        if isinstance(action, TakeKeyboard):
            self._check_accepting_actions()
            if seat != self.next_keyboard_seat:
                raise Illegal("It is not that player's turn for the keyboard.")
            self._record_event(KeyboardTaken(seat, self._interrupted_elapsed_ms))
        elif seat != self.keyboard_seat and not isinstance(action, Laugh):
            raise Illegal("Wait for the keyboard.")
        elif self.state.phase is Phase.RACE:
            self._apply_race_action(seat, action)
        else:
            super()._apply_action(seat, action)

    def _apply_race_action(self, seat: int, action: WordsAction) -> None:
        """Apply an action of the seat at the keyboard during the race.

        A yell is held, and only a pitch may follow it.
        """
        self._check_accepting_actions()
        if seat in self._pending_yells:
            if isinstance(action, Read):
                check_pitch(pitch := collapse_whitespace(action.pitch))
                self._record_event(PitchSent(seat, pitch))
            elif not isinstance(action, DraftPitch):
                raise Illegal("You have yelled, so your answer is locked.")
        elif isinstance(action, Yell):
            yell = self._convert_action(seat, action)
            assert isinstance(yell, StinkerCalled)
            self._record_event(Spelled(seat, yell.answer, self.race_elapsed_ms))
        else:
            super()._apply_action(seat, action)

    @override
    def build_view(self, seats: tuple[int, ...], guest_key: str) -> WordsView:
        """Return the view of the seat at the keyboard, with its yell if that is being held."""
        state, seat = self._visible_state, self.keyboard_seat
        laughable_indices = self._audience.build_guest_view(
            guest_key, state, view := self._build_seat_view(state, seat)
        ).laughable_indices
        view = replace(view, laughable_indices=laughable_indices if guest_key else ())
        if state.phase is not Phase.RACE:
            return view
        view = replace(view, awaited_seats=tuple(self.awaited_seats))
        if seat is not None and (spelled := self._pending_yells.get(seat)):
            return replace(view, draft=spelled.answer, yelled_seats=(seat,), can_pitch=True)
        return view

    @override
    def _get_pause_ms(self, event: Event) -> int | None:
        duration_ms = super()._get_pause_ms(event)
        return None if duration_ms and self.state.is_round_decided else duration_ms

    @override
    def _get_deadline_ms(self) -> int | None:
        state = self.state
        if state.phase is not Phase.RACE:
            return super()._get_deadline_ms()
        if self._spelling_seat is None or not state.rules.seconds:
            return None
        return self._turn_start_ms + 1000 * state.rules.seconds

    @override
    def _iter_race_actions(self, deadline_ms: int | None) -> Iterator[ScheduledAction]:
        """Yield the current speller's next draft and timeout, or the end of the race once everyone
        has had a turn.
        """
        if self._holder_seat is None and not self._get_pending_seats():
            yield ScheduledAction(self.now_ms, self._record_pending_yells)
        if (seat := self._spelling_seat) is None:
            return
        draft = self._race.buffered_drafts.get(seat, self.state.drafts[seat])
        if draft != self.state.drafts[seat] and not self._is_log_full:
            due_ms = self._race.next_draft_ms.get(seat, 0)
            yield ScheduledAction(due_ms, lambda: self._record_event(DraftChanged(seat, draft)))
        if deadline_ms is not None:
            answer = collapse_whitespace(draft) if extract_tile_characters(draft) else ""
            duration_ms = deadline_ms - self._turn_start_ms
            yield ScheduledAction(
                deadline_ms, lambda: self._record_event(Spelled(seat, answer, duration_ms))
            )

    def _record_pending_yells(self) -> None:
        """End the race by recording everyone's yell, the fastest first.

        Among those who timed out, the fullest tray is first.
        """
        state, race = self.state, self._race
        yells: dict[int, StinkerCalled | None] = dict.fromkeys(state.racing_seats)
        for seat in yells:
            if state.is_bot(seat):
                yells[seat] = race.create_bot_yell(state, seat)
                self._spelling_times_ms[seat] = race.get_plan(seat).duration_ms
            elif spelled := self._pending_yells.get(seat):
                with suppress(Illegal):
                    yells[seat] = create_yell_event(
                        seat, spelled.answer, state.racks[seat], state.rules.turning
                    )

        def get_sort_key(seat: int) -> tuple[bool, bool, int, int]:
            yell = yells[seat]
            tile_count = len(yell.tiles) if yell else 0
            return (
                seat == state.volunteer_seat,
                not yell,
                self._spelling_times_ms.get(seat, 0),
                -tile_count,
            )

        order = sorted(yells, key=get_sort_key)[
            : len(yells) - get_judging_strategy(state).racers_left_at_end
        ]
        self._end_race({seat: yells[seat] for seat in order}, timed_out=False)
