"""A table of Stinker: it moves for the bots, and continues when a countdown ends."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from copy import replace
from functools import partial
from typing import NamedTuple, override

from engine.bot import Bot, BotNotReadyError, Decision
from engine.clock import Clock
from engine.errors import Illegal
from engine.events import (
    DraftChanged,
    Event,
    GameStarted,
    GameStopped,
    JudgeOffered,
    SeatTaken,
    TableEvent,
)
from engine.table import ScheduledAction, Table
from engine.text import collapse_whitespace
from engine.words import audience, rules
from engine.words.actions import convert_action, create_yell_event
from engine.words.audience import Audience
from engine.words.deck import Deck
from engine.words.events import (
    AnswerDisqualified,
    AnswerHidden,
    AnswerRead,
    Choose,
    DraftPitch,
    Laugh,
    Laughed,
    Pick,
    PitchSent,
    PromptDrawn,
    Read,
    RoundVoid,
    RoundWon,
    StinkerCalled,
    TimeUp,
    WordsAction,
    WordsRules,
    Yell,
)
from engine.words.game import WORDS
from engine.words.judging import get_judging_strategy
from engine.words.pace import BotRacePlan, Pace, create_race_plan
from engine.words.pauses import (
    BOT_DELIBERATION_MS,
    VERDICT_DELAY_MS,
    PitchDeadlines,
    get_pause_ms,
    get_tally_pause_ms,
)
from engine.words.race import RaceScheduler
from engine.words.rules import list_pending_disqualifications
from engine.words.state import Phase, UnloggedInput, WordsState
from engine.words.view import WordsView, build_ballot, build_view, get_seats_to_move

type WordsBot = Bot[WordsView, WordsAction]


class _PendingVerdict(NamedTuple):
    """A judge's choice before its announcement.

    It is kept out of the state, so no view can reveal it.
    """

    seat: int
    choice: Choose | Pick
    by_bot: bool
    suspense_ms: int


class WordsTable(Table[WordsState, WordsView, WordsAction]):
    _shares_keyboard = False

    def __init__(
        self,
        header: GameStarted[WordsRules],
        bots: Mapping[int, WordsBot],
        clock: Clock,
        deck: Deck,
        pace: Pace,
        motion: bool = True,
    ) -> None:
        super().__init__(WORDS, header, bots, clock, motion)
        self.deck = deck
        self.pace = pace
        self.line_history: Mapping[str, int] = {}  # the bots' lines from earlier games
        self.on_unlogged_input: Callable[[], object] = lambda: None
        self._last_advance_ms = 0  # the time of the last move, or the end of its pause
        self._readings_end_ms = 0
        self._idle_guests: set[str] = set()  # they skipped the last vote, so are not awaited
        self._reset_round()

    @property
    def race_elapsed_ms(self) -> int:
        return self.now_ms - self._race.start_ms

    @override
    def stop_clock(self) -> None:
        """Record any rate-limited drafts, as the program may be about to exit, then stop the play
        time.
        """
        is_racing = self._is_started and self.state.phase is Phase.RACE
        for seat, text in self._race.buffered_drafts.items() if is_racing else ():
            if seat in self.awaited_seats and text != self.state.drafts[seat]:
                self._stopwatch.set_elapsed_ms(
                    max(self.now_ms, self._race.next_draft_ms.get(seat, 0))
                )
                self._record_event(DraftChanged(seat, text))
        super().stop_clock()

    def export_unlogged_input(self) -> UnloggedInput | None:
        """Return the spectators' votes and laughs and the unsent pitches, or None if empty."""
        votes, drafts = dict(self._audience.votes), dict(self._pitch_deadlines.drafts)
        laughs = list(self._audience.laugh_counts.elements())
        if not (votes or laughs or drafts):
            return None
        return UnloggedInput(self.state.round, len(self.log), votes, laughs, drafts)

    def restore_unlogged_input(self, saved: UnloggedInput) -> None:
        """Restore `saved` after `restore_history`, except what later log entries supersede."""
        if saved.round != self.state.round:
            return
        choosable_indices = self.state.get_choosable_indices(None)
        self._audience.votes = {
            guest_key: index
            for guest_key, index in saved.votes.items()
            if index in choosable_indices
        }
        self._audience.laugh_counts.update(saved.laughs)
        superseded_seats = {
            entry.event.seat
            for entry in self.log[saved.entry_count :]
            if isinstance(entry.event, PitchSent | SeatTaken)
        }
        for seat, text in saved.pitch_drafts.items():
            if seat not in superseded_seats and self.state.can_pitch(seat):
                self._pitch_deadlines.update_draft(seat, text, self.now_ms)

    def hide_answer(self, answer_index: int, round_number: int | None = None) -> None:
        """Hide an answer from every view. `round_number` defaults to the current round.

        Raise `Illegal` if no answer has been read at `answer_index`.
        """
        state = self.state
        by_round = {
            result_round: result.answers
            for result_round, result in enumerate(state.results, start=1)
        }
        target_round = state.round if round_number is None else round_number
        answers = (by_round | {state.round: state.read}).get(target_round, ())
        if answer_index not in range(len(answers)):
            raise Illegal("No such answer has been read.")
        if (target_round, answers[answer_index].seat) not in state.hidden_answers:
            self._record_event(AnswerHidden(answers[answer_index].seat, target_round))
            for event in list_pending_disqualifications(self.state):  # even during a pause
                self._record_event(event)
            self._update_and_notify()

    def submit_tray(self, seat: int) -> None:
        """Yell the tray at `seat` as its owner's answer, before a bot replaces them.

        Does nothing if the race is not waiting for `seat`, or if its owner has spelled nothing.
        """
        is_racing = self.state.phase is Phase.RACE and seat in self.awaited_seats
        if is_racing and (tray := self._race.get_own_tray(self.state, seat)):
            self._record_event(tray)
            self._update_and_notify()

    def _reset_round(self) -> None:
        """Reset the per-round data: the race, pitch deadlines, audience and pending verdict."""
        self._race = RaceScheduler(self.now_ms, self._create_bot_plan, self.motion)
        self._pitch_deadlines = PitchDeadlines()
        self._audience = Audience()
        self._is_tally_revealed = False
        self._pending_verdict: _PendingVerdict | None = None

    @override
    def _record_event(self, event: Event) -> None:
        """Record `event`, and update the race, the pitch deadlines and the round's timestamps."""
        previous_state, hurry_deadline_ms = self.state, self._get_hurry_deadline_ms()
        super()._record_event(event)
        self._race.handle_event(event, self.state, self.now_ms)
        if not isinstance(event, TableEvent | AnswerDisqualified):
            self._last_advance_ms = (self._pause and self._pause.end_ms) or self.now_ms
        match event:
            case PromptDrawn():
                self._reset_round()
                # Planned immediately, so that restoring a game also restores its bots' used
                # answers.
                with suppress(BotNotReadyError):  # the race retries later
                    for seat in filter(self.state.is_bot, self.state.racing_seats):
                        self._race.get_plan(seat)
            case StinkerCalled(seat):
                self._pitch_deadlines.start_grace_period(seat, self.now_ms, hurry_deadline_ms)
            case AnswerRead():
                self._readings_end_ms = self._last_advance_ms
            case SeatTaken(seat) if self.state.name(seat) != previous_state.name(seat):
                self._race.buffered_drafts.pop(seat, None)
                self._pitch_deadlines.drafts.pop(seat, None)
            case PitchSent(seat):
                self._pitch_deadlines.drafts.pop(seat, None)
            case AnswerDisqualified(seat):
                had_audience_votes = self._audience.return_votes(
                    previous_state.find_answer_index(seat)
                )
                if had_audience_votes or previous_state.votes != self.state.votes:
                    self._reopen_vote()
            case RoundVoid() | GameStopped():
                self._pending_verdict = None
        if self.state.phase is Phase.READING and previous_state.phase is not Phase.READING:
            self._pitch_deadlines.start_readings(self._last_advance_ms)

    def _reopen_vote(self) -> None:
        """Cancel the tally and restart the timeouts, so that returned votes can be cast again."""
        if self.state.phase is Phase.READING:
            return
        if self._is_tally_revealed:
            self._is_tally_revealed, self._pause = False, None
        self._hurry, self._readings_end_ms = None, self.now_ms

    # Humans' actions and views

    @override
    def _convert_action(self, seat: int, action: WordsAction) -> Event:
        return convert_action(self.state, seat, action)

    @override
    def _apply_action(self, seat: int, action: WordsAction) -> None:
        """Validate a human's action, then record it, or buffer it if it is a draft or a suspenseful
        verdict.
        """
        if isinstance(action, DraftPitch):
            if self.state.can_pitch(seat):
                self._pitch_deadlines.update_draft(seat, action.text, self.now_ms)
                self.on_unlogged_input()
            return
        event = self._convert_action(seat, action)
        self._check_accepting_actions(allow_during_pause=isinstance(action, Read | Laugh))
        match event:
            case DraftChanged():
                self._race.buffered_drafts[seat] = event.answer
            case AnswerRead() if self._pause:
                self._record_event(PitchSent(seat, event.pitch))
            case RoundWon() if self._should_delay_verdict and isinstance(action, Choose | Pick):
                self._delay_verdict(_PendingVerdict(seat, action, False, VERDICT_DELAY_MS))
            case JudgeOffered() | Laughed() if self._is_log_full:
                pass
            case PitchSent() if self._is_log_full and self.state.pitches[seat] is not None:
                self._pitch_deadlines.drafts[seat] = event.pitch
            case _:
                self._record_event(event)

    @override
    def _apply_guest_action(self, guest_key: str, action: WordsAction) -> None:
        """Apply a spectator's vote or laugh. Raise `Illegal` for any other action."""
        self._check_accepting_actions(allow_during_pause=True)
        if isinstance(action, Choose):
            self._audience.cast_vote(self._visible_state, guest_key, action.answer_index)
        elif not isinstance(action, Laugh):
            super()._apply_guest_action(guest_key, action)
        elif not self._is_log_full:
            self._record_event(self._audience.add_laugh(self.state, guest_key, action.answer_index))
        self.on_unlogged_input()

    @property
    def _should_delay_verdict(self) -> bool:
        """Whether a human judge's choice gets a suspense pause: only with motion, and other humans
        who have not seen it made.
        """
        is_hotseat = self.header.table and self.header.table.is_hotseat
        return self.motion and not (self.state.has_single_human or is_hotseat)

    @property
    def _visible_state(self) -> WordsState:
        """The state, held in `VOTING` until the tally is revealed, so that votes stay secret while
        the audience can vote.
        """
        is_secret = self.state.phase is Phase.TALLY and not self._is_tally_revealed
        return replace(self.state, phase=Phase.VOTING) if is_secret else self.state

    def _build_seat_view(self, state: WordsState, seat: int | None) -> WordsView:
        """Return `seat`'s view of `state`, with no choices on offer while a verdict is pending."""
        view = build_view(state, seat, self._shares_keyboard)
        if self._pending_verdict is None:
            return view
        return replace(
            view,
            suspense_ms=self._pending_verdict.suspense_ms,
            choosable_indices=(),
            awaited_seats=(),
        )

    @override
    def build_view(self, seats: tuple[int, ...], guest_key: str) -> WordsView:
        state = self._visible_state
        view = self._build_seat_view(state, seats[0] if seats else None)
        if seats and seats[0] in self._pitch_deadlines.drafts:
            pitch = self._pitch_deadlines.drafts[seats[0]]
            return replace(view, pitch=pitch, is_pitch_sent=pitch == state.pitches[seats[0]])
        return (
            self._audience.build_guest_view(guest_key, state, view)
            if guest_key and not seats
            else view
        )

    # Automatic play

    @override
    def _find_automatic_event(self) -> Event | None:
        state = self._visible_state
        if pending := list_pending_disqualifications(state):  # hidden before the game was restored
            return pending[0]
        if forced := rules.find_forced_event(state):
            return forced
        if state.phase is Phase.TILES:
            return rules.deal_tiles(state, self._create_rng("deal", len(state.results)))
        if state.phase is Phase.DRAW:
            return rules.draw_prompt(state, self.deck, self._create_rng("draw", state.round))
        return None

    @override
    def _get_pause_ms(self, event: Event) -> int | None:
        return get_pause_ms(event, self.state, self.motion)

    @override
    def _get_seats_to_move(self) -> list[int]:
        state = self.state
        if state.phase is Phase.READING and self._pitch_deadlines.drafts:
            state = replace(state, pitches=self._pitch_deadlines.exclude_edited(state.pitches))
        return get_seats_to_move(state)

    @override
    def _get_turn_key(self) -> Hashable:
        return self.state.round, self.state.phase

    @override
    def _get_deadline_ms(self) -> int | None:
        state, phase_deadline_ms = self.state, None
        if state.phase is Phase.RACE and state.is_time_up:
            phase_deadline_ms = self.now_ms  # restored between two of the final yells
        elif state.phase is Phase.RACE and state.rules.seconds:
            phase_deadline_ms = self._race.start_ms + 1000 * state.rules.seconds
        elif state.phase is Phase.READING and self.awaited_seats and not state.has_single_human:
            phase_deadline_ms = self._pitch_deadlines.get_deadline_ms(
                self.awaited_seats, self._last_advance_ms
            )
        elif state.phase is Phase.TALLY and self._get_guests_yet_to_vote() - self._idle_guests:
            phase_deadline_ms = self._readings_end_ms + audience.AUDIENCE_VOTE_TIMEOUT_MS
        return min(
            (
                time_ms
                for time_ms in (phase_deadline_ms, super()._get_deadline_ms())
                if time_ms is not None
            ),
            default=None,
        )

    def _get_guests_yet_to_vote(self) -> set[str]:
        """Return the keys of the subscribed spectators who have not voted in this round."""
        guest_keys = {
            subscription.guest_key
            for subscription in self._subscriptions
            if subscription.guest_key and not subscription.seats
        }
        return self._audience.filter_yet_to_vote(guest_keys)

    @override
    def _find_scheduled_action(self) -> ScheduledAction | None:
        state, deadline_ms = self.state, self._get_deadline_ms()
        if self._pending_verdict:
            return ScheduledAction(
                self.now_ms, partial(self._announce_verdict, self._pending_verdict)
            )
        if state.phase is Phase.RACE:
            return min(
                self._iter_race_actions(deadline_ms), key=lambda action: action.due_ms, default=None
            )
        if state.phase is Phase.TALLY:
            return ScheduledAction(deadline_ms or self.now_ms, self._reveal_tally)
        if state.phase is Phase.READING:
            if not self.awaited_seats:
                return ScheduledAction(self.now_ms, self._read_next_answer)
            return (
                None
                if deadline_ms is None
                else ScheduledAction(deadline_ms, self._send_awaited_pitches)
            )
        if deadline_ms is not None and deadline_ms <= self.now_ms:
            return ScheduledAction(
                self.now_ms, partial(self._handle_choice_timeout, self.awaited_seats[0])
            )
        for seat in filter(state.is_bot, self._get_seats_to_move()):
            return ScheduledAction(self.now_ms, partial(self._choose_by_bot, seat))
        return None if deadline_ms is None else ScheduledAction(deadline_ms, lambda: None)

    def _request_bot_decision(self, seat: int, view: WordsView) -> Decision[WordsAction]:
        """Return the decision of `seat`'s bot for `view`, with a reproducible generator."""
        return self._bots[seat].decide(
            view, self._create_rng("bot", view.round, view.phase.name, seat)
        )

    def _create_bot_plan(self, seat: int) -> BotRacePlan:
        """Get the answer of `seat`'s bot, and schedule its drafts and yell.

        Raise `Illegal` if it gives no valid answer.
        """
        state = self.state
        decision = self._request_bot_decision(seat, build_view(state, seat))
        if not isinstance(decision.action, Yell):
            raise Illegal(f"{state.name(seat)} has to answer the card.")
        answer = create_yell_event(
            seat, decision.action.answer, state.racks[seat], state.rules.turning
        ).answer
        rng = self._create_rng("pace", state.round, seat)
        return create_race_plan(
            answer, self.now_ms, self.pace, decision.dawdle, rng, state.rules.seconds
        )

    def _iter_race_actions(self, deadline_ms: int | None) -> Iterator[ScheduledAction]:
        """Yield the race's upcoming actions: each tray's next draft, the next bot's yell, and the
        timeout at `deadline_ms`.
        """
        state, race = self.state, self._race
        for due_ms, draft in () if self._is_log_full else race.iter_next_drafts(state, self.now_ms):
            yield ScheduledAction(due_ms, partial(self._record_event, draft))
        if yell := race.find_next_bot_yell(state, wait_for_human=self.pace is Pace.RELAXED):
            yield ScheduledAction(
                yell[0], lambda: self._record_event(race.create_bot_yell(state, yell[1]))
            )
        if deadline_ms is not None:
            yield ScheduledAction(deadline_ms, self._handle_race_timeout)

    def _handle_race_timeout(self) -> None:
        """End the race, yelling each remaining racer's tray as it stands."""
        self._end_race(
            self._race.create_timeout_yells(self.state), timed_out=not self.state.is_time_up
        )

    def _end_race(self, yells: dict[int, StinkerCalled | None], timed_out: bool) -> None:
        """Record `yells` in order to end the race.

        None is an empty tray: that seat sits out, or under the boxed rules its bot answers.
        """
        state = self.state
        empty_seats = sorted(seat for seat, yell in yells.items() if yell is None)
        if rules.is_standard_game(state.rules, len(state.players)):
            # The boxed rules let nobody sit a round out.
            yells |= {seat: self._race.create_bot_yell(state, seat) for seat in empty_seats}
        elif empty_seats or timed_out:
            self._record_event(TimeUp(tuple(empty_seats)))
        for yell in filter(None, yells.values()):
            self._record_event(yell)

    def _send_awaited_pitches(self) -> None:
        """Send each awaited human's pitch as typed so far, once the deadline has passed."""
        for seat in self.awaited_seats:
            self._send_draft_pitch(seat)

    def _send_draft_pitch(self, seat: int) -> None:
        """Record whatever `seat` has typed of its pitch as sent."""
        self._record_event(
            PitchSent(seat, collapse_whitespace(self._pitch_deadlines.drafts.get(seat, "")))
        )

    def _read_next_answer(self) -> None:
        """Read out the next answer (a random one if authors are hidden) with its pitch.

        An unsent draft pitch is sent first instead.
        """
        state = self.state
        if (seat := state.reader_seat) is None:
            seat = self._create_rng("reading", state.round, len(state.read)).choice(
                sorted(state.unread_seats)
            )
        answer, is_substitute = state.find_yelled_answer(seat), not state.players[seat].bot
        if seat in self._pitch_deadlines.drafts:
            self._send_draft_pitch(seat)
        elif (pitch := state.pitches[seat]) is not None:
            self._record_event(AnswerRead(seat, pitch))
        elif is_substitute and answer and not answer.by_bot:
            self._record_event(AnswerRead(seat, ""))  # a bot does not pitch a human's own answer
        else:
            read = self._request_bot_decision(
                seat, replace(build_view(state, seat), reader_seat=seat)
            ).action
            pitch = collapse_whitespace(read.pitch) if isinstance(read, Read) else ""
            self._record_event(AnswerRead(seat, pitch, is_substitute and bool(pitch)))

    def _choose_by_bot(self, seat: int) -> None:
        """Have `seat`'s bot pick or vote for an answer.

        Raise `Illegal` if its choice is invalid.
        """
        view, answer_indices = build_ballot(self.state, seat)
        pick = self._request_bot_decision(seat, view).action
        if not isinstance(pick, Pick) or pick.seat not in answer_indices:
            raise Illegal(f"{self.state.name(seat)} has to choose an answer.")
        is_substitute = not self.state.players[seat].bot
        choice = Choose(answer_indices[pick.seat], pick.remark)
        event = convert_action(self.state, seat, choice, is_substitute)
        if self.motion and isinstance(event, RoundWon):
            self._delay_verdict(_PendingVerdict(seat, choice, is_substitute, BOT_DELIBERATION_MS))
        else:
            self._record_event(event)

    def _delay_verdict(self, verdict: _PendingVerdict) -> None:
        """Hold `verdict` back, and pause for its `suspense_ms` before it is announced."""
        self._pending_verdict = verdict
        self.change_count += 1
        self._start_pause(verdict.suspense_ms)

    def _announce_verdict(self, verdict: _PendingVerdict) -> None:
        """Record the delayed `verdict`, or discard it if it is no longer legal."""
        self._pending_verdict = None
        self.change_count += 1
        # The host has since hidden that answer, so the judge picks again.
        with suppress(Illegal):
            self._record_event(
                convert_action(self.state, verdict.seat, verdict.choice, verdict.by_bot)
            )

    def _handle_choice_timeout(self, seat: int) -> None:
        """Continue without `seat`'s choice: abstain if it is a voter, else let its bot pick."""
        if abstention := get_judging_strategy(self.state).create_abstention_event(seat):
            self._record_event(abstention)
        else:
            self._choose_by_bot(seat)

    def _reveal_tally(self) -> None:
        """Record the audience's vote, if any, and begin revealing all the votes."""
        has_audience_voted = any(vote.seat is None for vote in self.state.votes)
        if not has_audience_voted and (
            audience_vote := self._audience.create_vote_event(self.state)
        ):
            self._record_event(audience_vote)
        self._is_tally_revealed, self._idle_guests = True, self._get_guests_yet_to_vote()
        self.change_count += 1
        if self.motion:
            self._start_pause(get_tally_pause_ms(len(self.state.votes)))
