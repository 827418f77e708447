"""Scheduling of one round's race: bots' plans, rate-limited drafts, and the trays at a timeout.

Times are in milliseconds of play.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress

from engine.errors import Illegal
from engine.events import DraftChanged, Event, JudgeOffered
from engine.words.actions import create_yell_event
from engine.words.events import StinkerCalled
from engine.words.judging import get_judging_strategy
from engine.words.pace import BotRacePlan
from engine.words.state import WordsState

MIN_DRAFT_INTERVAL_MS = 550  # limits a seat to two recorded drafts a second
HURRIED_YELL_INTERVAL_MS = 350
_MAX_HURRIED_YELLS_MS = 1750  # in total, so more than five bots yell faster
_CARD_READING_MS = 2500  # for a human who is not racing


class RaceScheduler:
    """Decides when drafts are recorded and when bots yell, for one round."""

    def __init__(
        self, start_ms: int, create_plan: Callable[[int], BotRacePlan], motion: bool
    ) -> None:
        self.start_ms = start_ms
        self.buffered_drafts: dict[int, str] = {}  # humans' trays, which may be ahead of the log
        self.next_draft_ms: dict[int, int] = {}
        self._create_plan = create_plan
        self._motion = motion
        self._plans: dict[int, BotRacePlan] = {}
        self._bot_drafted_seats: set[int] = set()
        self._last_yell_ms = start_ms + (_CARD_READING_MS if motion else 0)

    def get_plan(self, seat: int) -> BotRacePlan:
        """Return the plan of `seat`'s bot, creating it on first use."""
        if seat not in self._plans:
            self._plans[seat] = self._create_plan(seat)
        return self._plans[seat]

    def handle_event(self, event: Event, state: WordsState, now_ms: int) -> None:
        """Update the draft rate limits and the time of the last yell after `event` is recorded."""
        match event:
            case DraftChanged(seat):
                self.next_draft_ms[seat] = now_ms + MIN_DRAFT_INTERVAL_MS
                if state.is_bot(seat):
                    self._bot_drafted_seats.add(seat)
                    self.buffered_drafts.pop(seat, None)
            case StinkerCalled() | JudgeOffered():
                self._last_yell_ms = now_ms

    def iter_next_drafts(
        self, state: WordsState, now_ms: int
    ) -> Iterator[tuple[int, DraftChanged]]:
        """Yield the next change of each racing seat's tray, with the play time at which it
        is due.
        """
        for seat in state.racing_seats:
            recorded = state.drafts[seat]
            if state.is_bot(seat):
                upcoming = [
                    (due_ms, text)
                    for due_ms, text in self.get_plan(seat).drafts
                    if len(text) > len(recorded)
                ]
            else:
                upcoming = (
                    [(now_ms, self.buffered_drafts[seat])]
                    if self.buffered_drafts.get(seat, recorded) != recorded
                    else []
                )
            for due_ms, text in upcoming[:1]:
                yield max(due_ms, self.next_draft_ms.get(seat, 0)), DraftChanged(seat, text)

    def find_next_bot_yell(self, state: WordsState, wait_for_human: bool) -> tuple[int, int] | None:
        """Return the (play time, seat) of the next bot to yell, or None if no bot is due to.

        Bots yell in quick succession once no human is racing. With `wait_for_human`, the last bot
        waits for a single human.
        """
        racing_seats = state.racing_seats
        bot_seats = [seat for seat in racing_seats if state.is_bot(seat)]
        if not bot_seats:
            return None
        seat = min(bot_seats, key=lambda seat: self.get_plan(seat).yell_time_ms)
        due_ms = self.get_plan(seat).yell_time_ms
        human_count = sum(not state.is_bot(seat) for seat in state.seats)
        if human_count and not set(racing_seats) - {*bot_seats, state.volunteer_seat}:
            interval_ms = min(
                HURRIED_YELL_INTERVAL_MS, _MAX_HURRIED_YELLS_MS // (len(state.players) - 1)
            )
            due_ms = min(due_ms, self._last_yell_ms + (interval_ms if self._motion else 0))
        elif (
            wait_for_human
            and human_count == len(bot_seats) == get_judging_strategy(state).racers_left_at_end
        ):
            return None
        return due_ms, seat

    def create_bot_yell(self, state: WordsState, seat: int) -> StinkerCalled:
        """Return the event that yells the answer planned by `seat`'s bot."""
        rack, is_substitute = state.racks[seat], not state.players[seat].bot
        return create_yell_event(
            seat, self.get_plan(seat).answer, rack, state.rules.turning, is_substitute
        )

    def create_timeout_yells(self, state: WordsState) -> dict[int, StinkerCalled | None]:
        """Return each racer's yell as time runs out, the fullest tray first, with None for an empty
        one.

        If the race selects the judge, that seat is omitted: whoever offered, or else has the fewest
        tiles down, or else has judged least.
        """
        yells = {seat: self._create_tray_yell(state, seat) for seat in state.racing_seats}
        judges = [result.judge for result in state.results]

        def get_sort_key(seat: int) -> tuple[bool, int, int]:
            yell = yells[seat]
            return (
                seat == state.volunteer_seat,
                -len(yell.tiles if yell else ""),
                -judges.count(seat),
            )

        order = sorted(yells, key=get_sort_key)
        return {
            seat: yells[seat]
            for seat in order[: len(order) - get_judging_strategy(state).racers_left_at_end]
        }

    def get_own_tray(self, state: WordsState, seat: int) -> StinkerCalled | None:
        """Return the call for what the human at `seat` has spelled, or None if there is none."""
        tray = None if state.is_bot(seat) else self._create_tray_yell(state, seat)
        return None if tray is None or tray.by_bot else tray

    def _create_tray_yell(self, state: WordsState, seat: int) -> StinkerCalled | None:
        """Return the yell for a bot's planned answer or a human's current tray, or None if the tray
        is not a legal answer.
        """
        if state.is_bot(seat):
            return self.create_bot_yell(state, seat)
        text = self.buffered_drafts.get(seat, state.drafts[seat])
        by_bot = seat in self._bot_drafted_seats and seat not in self.buffered_drafts
        with suppress(Illegal):
            return create_yell_event(seat, text, state.racks[seat], state.rules.turning, by_bot)
        return None
