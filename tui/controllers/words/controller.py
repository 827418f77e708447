"""The controller of Stinker."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from string import digits
from typing import override

from ai.reactions import RoundComments, format_game_over_comment, get_round_comments
from engine.errors import Illegal
from engine.words.events import Draft, OfferToJudge, WordsAction, Yell
from engine.words.pauses import count_revealed_votes
from engine.words.state import Phase
from engine.words.view import WordsView
from tui.controllers.controller import Controller, PlayContext
from tui.controllers.instructions import CONFIRM, format_instruction
from tui.controllers.keys import KeyBinding, to_qwerty
from tui.controllers.motion import FRAME_MS
from tui.controllers.status_message import Severity, StatusMessage
from tui.controllers.table_client import WordsTableClient
from tui.controllers.text_field import TextField
from tui.controllers.tips import Tip
from tui.controllers.words.animation import get_next_highlight_delay_ms
from tui.controllers.words.answer_selector import AnswerSelection
from tui.controllers.words.captions import build_words_caption
from tui.controllers.words.coach import WordsCoach
from tui.controllers.words.input_debounce import InputDebouncer
from tui.controllers.words.judging_text import get_judging_text
from tui.controllers.words.model import (
    LOW_TIME_MS,
    SCORING_SPAN_MS,
    WordsModel,
    has_verdict,
    is_pitch_editable,
    is_showing_answers,
)
from tui.controllers.words.pitch import PitchEditor, RemarkEditor
from tui.controllers.words.tips import iter_words_tips
from tui.controllers.words.tray_editor import TrayEditor
from tui.controllers.words.tray_model import TrayModel
from tui.storage.checkpoints import TrayCheckpoint

# After a race, in which the rest of an answer must not skip the readings.
_LATE_TYPING_MS = 3000
_HINT_POLL_INTERVAL_MS = 100


@dataclass
class _RoundState:
    """The client-side state of one round."""

    editor: TrayEditor
    coach: WordsCoach
    pitch: PitchEditor
    remark: RemarkEditor
    selection: AnswerSelection
    debouncer: InputDebouncer
    is_scoring_skipped: bool = False
    was_late_yell_reported: bool = False
    race_ended_at_ms: int = -_LATE_TYPING_MS


class WordsController(Controller[WordsView, WordsAction]):
    client: WordsTableClient

    def __init__(self, client: WordsTableClient, context: PlayContext) -> None:
        super().__init__(client, context)
        self._round = self._create_round_state()

    @override
    def sync_view(self) -> None:
        super().sync_view()
        if self._tray.missing_letters and self._is_spelling:
            self._round.editor.poll_respelling(self._is_time_short)

    def build_model(self) -> WordsModel:
        """Return the model that the Stinker board displays now.

        Also poll the coach and start the selection's guard timer.
        """
        state = self._round
        state.coach.poll_hint()
        state.selection.start_guard_timer()
        return WordsModel(
            self.view,
            self._get_rejection_or(self._build_status_message()),
            self.animation_elapsed_ms,
            self.own_seat,
            None if self.own_seat is None else self._tray,
            picker_characters=state.editor.picker_characters,
            shake_offset=self._shake_offset,
            pitch=state.pitch.display_line if state.pitch.is_shown else None,
            highlighted_index=state.selection.highlighted_index,
            time_left_ms=self.client.time_left_ms,
            pitch_time_left=state.pitch.time_left,
            remark=state.remark.text_field.line if state.remark.is_open else None,
            comments=get_round_comments(self.view, self.client.line_history)
            if is_showing_answers(self.view)
            else RoundComments(),
            closing_comment=format_game_over_comment(
                self.view, self.client.line_history, self.view.scores
            )
            if self.view.is_over
            else "",
        )

    def create_tray_checkpoint(self, game_id: str) -> TrayCheckpoint:
        return self._round.editor.create_checkpoint(f"{game_id} {self.view.round} {self.own_seat}")

    def restore_tray_checkpoint(self, checkpoint: TrayCheckpoint | None, game_id: str) -> None:
        """Restore `checkpoint` if it is of this round, unless the seat's answer is final."""
        view = self.view
        if view.phase is Phase.DRAW or (
            view.phase is Phase.RACE and self.own_seat in view.racing_seats
        ):
            self._round.editor.restore_checkpoint(
                checkpoint, f"{game_id} {view.round} {self.own_seat}"
            )

    def handle_answer_click(self, index: int) -> str:
        """Handle a click on the answer at `index`, and return the name of the key to press for it,
        or "".
        """
        if self._round.selection.can_select:
            return self._round.selection.handle_click(index)
        return "" if self._round.pitch.is_prompted else "enter"

    @override
    def get_text_field(self) -> TextField | None:
        return self._round.pitch.get_text_field() or self._round.remark.get_text_field()

    @override
    def get_tips(self) -> Iterable[Tip]:
        return iter_words_tips(self.view, self._tray, self._round.pitch.is_prompted)

    @override
    def get_redraw_delay_ms(self) -> int | None:
        if self.view.is_paused:
            return None
        delays_ms = [super().get_redraw_delay_ms(), self._round.debouncer.pitch_guard_left]
        if self._shake_offset:
            delays_ms.append(FRAME_MS)
        if self._is_spelling:
            delays_ms.append(self._round.editor.get_redraw_delay_ms())
        if self._round.coach.is_computing:
            delays_ms.append(_HINT_POLL_INTERVAL_MS)
        if time_left_ms := self.client.time_left_ms:
            delays_ms.append(time_left_ms % 1000 or 1000)
        elif self.view.phase is Phase.RACE and not self.view.is_over:
            delays_ms.append(1000 - self.client.race_elapsed_ms % 1000)
        if self.view.phase is Phase.TALLY and (elapsed_ms := self.animation_elapsed_ms) is not None:
            count_shown = partial(count_revealed_votes, len(self.view.votes))
            steps = range(FRAME_MS, 3000, FRAME_MS)
            delays_ms.append(
                next(
                    (
                        step
                        for step in steps
                        if count_shown(elapsed_ms + step) > count_shown(elapsed_ms)
                    ),
                    None,
                )
            )
        if self.view.suspense_ms and (elapsed_ms := self.animation_elapsed_ms) is not None:
            delays_ms.append(get_next_highlight_delay_ms(self.view, elapsed_ms))
        return min(filter(None, delays_ms), default=None)

    @property
    @override
    def animation_elapsed_ms(self) -> int | None:
        # Even if a busy server skips animation.
        if self.view.phase is Phase.TALLY or self.view.suspense_ms:
            return self.client.pause_elapsed_ms
        return None if self._round.is_scoring_skipped else super().animation_elapsed_ms

    @property
    @override
    def own_seat(self) -> int | None:
        return self.view.seat

    @property
    @override
    def accepts_text(self) -> bool:
        state = self._round
        is_voting = state.selection.is_choosing and not state.remark.is_open
        return self.own_seat is not None and not (self.view.is_over or is_voting)

    @property
    def tray_editor(self) -> TrayEditor | None:
        """The tray editor while this client is spelling an answer, otherwise None."""
        return self._round.editor if self._is_spelling else None

    @property
    @override
    def _animation_end_ms(self) -> int:
        return 0 if self.view.suspense_ms else super()._animation_end_ms

    @override
    def _handle_view_change(self, previous_view: WordsView) -> None:
        view = self.view
        if (view.round, view.rack, view.seat) != (
            previous_view.round,
            previous_view.rack,
            previous_view.seat,
        ):
            self._round = self._create_round_state()
        elif view.phase is not Phase.RACE and previous_view.phase is Phase.RACE:
            self._round.race_ended_at_ms = self.client.now_ms
            self._round.editor.close_picker()
        state = self._round
        was_spelling = (
            previous_view.phase is Phase.RACE and previous_view.seat in previous_view.racing_seats
        )
        was_interrupted = (
            was_spelling and view.seat not in view.racing_seats and view.judge != view.seat
        )
        pitch_closed = is_pitch_editable(previous_view) and not is_pitch_editable(view)
        if was_interrupted or pitch_closed:
            state.debouncer.start_suppressing()
        timed_out = pitch_closed and not (previous_view.is_pitch_sent or state.pitch.was_submitted)
        if timed_out and state.pitch.text_field.text:
            state.debouncer.start_pitch_guard()
        if was_interrupted and self._tray.missing_letters:
            state.editor.set_text(view.draft)  # the draft that was submitted
        if previous_view.phase is not Phase.RACE and state.editor.draft != view.draft:
            self._send_draft(state.editor.draft)  # typed before the race began
        if (view.phase, len(view.read)) != (previous_view.phase, len(previous_view.read)):
            self._rejection_message = ""
            state.selection.clear_selection()
        if (
            previous_view.chosen_index is not None and view.chosen_index is None
        ):  # the vote was returned
            state.selection.clear_selection()
            state.selection.reset_guard_timer()

    @override
    def _get_in_game_key_bindings(self) -> Iterable[KeyBinding]:
        state = self._round
        if self.view.is_paused:
            return
        if state.debouncer.is_suppressing:
            yield KeyBinding("enter", state.debouncer.reset_state)
        if self._is_spelling:
            yield from self._get_race_key_bindings()
            return
        yield from self._get_enter_key_bindings()
        yield from state.pitch.get_key_bindings()
        yield from state.remark.get_key_bindings()
        is_writing = state.pitch.is_open or state.remark.has_text
        is_writing = is_writing or state.debouncer.is_suppressing or self._was_just_made_judge
        yield from state.selection.get_key_bindings(is_writing)

    @override
    def _handle_player_text(self, text: str) -> None:
        state, view, number = self._round, self.view, to_qwerty(text)
        if view.is_paused or state.debouncer.consume_key(text):
            return
        # Neither the rest of an interrupted answer nor a key that skips a reading starts a remark.
        was_judging = state.remark.is_open and not self._was_just_made_judge
        if has_verdict(view):
            state.is_scoring_skipped = True
        elif self._was_just_made_judge and not text.isdigit():
            state.selection.reset_guard_timer()
        elif self.is_pausing and not (view.has_automatic_readings and is_showing_answers(view)):
            self._skip_pause()
        view = self.view
        if state.selection.is_choosing and number in list(digits) and not state.remark.has_text:
            state.selection.select_by_digit(int(number))
        elif was_judging:
            state.remark.text_field.insert_text(text)
        elif state.pitch.is_open:
            state.pitch.text_field.insert_text(text)
        elif self._is_spelling or (view.phase is Phase.DRAW and view.judge != self.own_seat):
            state.editor.insert_text(text)

    def _create_round_state(self) -> _RoundState:
        view, get_now_ms = self.view, lambda: self.client.now_ms
        return _RoundState(
            TrayEditor(
                TrayModel.from_draft(view.rack, view.rules.turning, view.draft),
                get_now_ms,
                self._send_draft,
                self._context.clock,
            ),
            WordsCoach(self._context.clock),
            PitchEditor(self.client, self._submit_own_action),
            RemarkEditor(self.client),
            AnswerSelection(self.client, self._submit_own_action),
            InputDebouncer(get_now_ms),
        )

    @property
    def _tray(self) -> TrayModel:
        return self._round.editor.tray

    @property
    def _shake_offset(self) -> int:
        """The tray's horizontal offset in cells; 0 without animation."""
        return self._round.editor.shake_offset if self.client.is_animated else 0

    @property
    def _is_spelling(self) -> bool:
        """Whether this client's seat is still in the race, and the host has not paused the game."""
        view = self.view
        return (
            view.phase is Phase.RACE and self.own_seat in view.racing_seats and not view.is_paused
        )

    @property
    def _is_time_short(self) -> bool:
        """Whether the host is hurrying the players, or the countdown is nearly over."""
        time_left_ms = self.client.time_left_ms
        return self.client.is_hurrying or (time_left_ms is not None and time_left_ms <= LOW_TIME_MS)

    @property
    def _was_just_made_judge(self) -> bool:
        """Whether this seat became the judge involuntarily, with tiles in its tray, within the last
        `_LATE_TYPING_MS`.
        """
        is_recent = self.client.now_ms - self._round.race_ended_at_ms < _LATE_TYPING_MS
        made_judge = self.view.judge == self.own_seat != self.view.volunteer_seat
        return made_judge and is_recent and not has_verdict(self.view) and bool(self._tray.tiles)

    def _build_status_message(self) -> StatusMessage:
        """Return the tray's message, else the coach's hint, else the table's caption.

        A countdown warning overrides the hint.
        """
        client, has_tiles = self.client, bool(self._tray.tiles)
        if self._is_spelling and (
            tray_message := self._round.editor.build_status_message(self._is_time_short)
        ):
            return tray_message
        if warning := self._get_pitch_warning():
            return StatusMessage(warning, Severity.WARNING)
        caption = build_words_caption(
            self.view,
            self.is_pausing,
            has_tiles,
            client.last_bot_waits,
            self.animation_elapsed_ms,
            client.is_hurrying,
            client.time_left_ms,
        )
        is_time_warning = caption.severity is Severity.WARNING and client.time_left_ms is not None
        advice = (
            self._round.coach.status_message if self._is_spelling and not is_time_warning else None
        )
        return advice or caption

    def _get_pitch_warning(self) -> str:
        """Return the caption for a begun pitch that is about to time out or just has, or ""."""
        state = self._round
        if self.view.is_paused or self.view.is_round_decided or not state.pitch.text_field.text:
            return ""
        if state.debouncer.pitch_guard_left:
            return "Time's up! Your pitch went as it stood."
        if state.pitch.time_left is None or self.client.is_hurrying:
            return ""
        return format_instruction(
            t"{CONFIRM:Press} to send your pitch. If you stop typing, it goes as it stands."
        )

    def _get_race_key_bindings(self) -> Iterable[KeyBinding]:
        has_volunteered = self.view.volunteer_seat == self.own_seat
        yield KeyBinding("enter", self._yell_answer, self._round.editor.enter_description)
        yield from self._round.editor.get_key_bindings()
        if self.view.can_offer_to_judge:
            offer = partial(self._submit_own_action, OfferToJudge(not has_volunteered))
            yield KeyBinding("f2", offer, "spell" if has_volunteered else "be judge")
        if self._is_coach_available:
            shows_hint_key = self.is_coached or self._round.coach.status_message
            yield KeyBinding(
                "f3",
                self._advance_hint,
                self._round.coach.key_description if shows_hint_key else "",
            )

    def _get_enter_key_bindings(self) -> Iterable[KeyBinding]:
        """Yield the binding of Enter outside the race: send the pitch, choose an answer or skip the
        pause.

        During the draw, also yield F2 to volunteer as judge.
        """
        view, state = self.view, self._round
        if state.pitch.is_prompted and not state.pitch.is_sent:
            yield KeyBinding("enter", self._send_pitch, state.pitch.enter_description)
        elif state.selection.is_choosing:
            yield KeyBinding(
                "enter", self._choose_answer, get_judging_text(view).CHOOSE_DESCRIPTION
            )
        elif self.is_pausing and self.client.seats:
            yield KeyBinding(
                "enter", self._handle_enter_in_pause, "go on" if has_verdict(view) else "skip ahead"
            )
            if view.phase is Phase.DRAW and view.can_offer_to_judge:
                yield KeyBinding("f2", self._skip_draw_and_volunteer)

    def _submit_own_action(self, action: WordsAction) -> None:
        """Submit `action` for this client's seat, or as a guest if it has none.

        If it is illegal, show the reason.
        """
        if self.own_seat is not None:
            self._submit_action(self.own_seat, action)
            return
        try:
            self.client.submit_guest_action(action)
        except Illegal as error:
            self._show_rejection(str(error))

    def _send_draft(self, text: str) -> None:
        """Submit `text` as this seat's draft answer, if the seat is still spelling."""
        if self._is_spelling:
            self._submit_own_action(Draft(text))

    def _send_pitch(self) -> None:
        self._round.debouncer.reset_state()
        self._round.pitch.send_pitch()

    def _advance_hint(self) -> None:
        """Put the coach's revealed answer in the tray, or else request more of the hint and log
        that.
        """
        coach = self._round.coach
        if coach.revealed_answer:
            self._round.editor.set_text(coach.revealed_answer)
        elif not coach.is_computing and self.own_seat is not None:
            coach.request_hint(self.client.card, self.view)
            self.client.record_hint(self.own_seat)

    def _skip_draw_and_volunteer(self) -> None:
        """Skip the pause before the race, and offer to be the judge."""
        self._skip_pause()
        self._submit_own_action(OfferToJudge())

    def _yell_answer(self) -> None:
        """Submit the tray's answer, if there is one.

        If letters lack tiles, put a respelling in the tray instead.
        """
        editor = self._round.editor
        if answer := editor.confirm_answer() if self._is_spelling else editor.tray.line.text:
            self._round.debouncer.reset_state()
            self._round.was_late_yell_reported = self._was_just_made_judge
            self._submit_own_action(Yell(answer))

    def _handle_enter_in_pause(self) -> None:
        """Report a yell that came too late, or else skip the scoring animation, or else acknowledge
        the pause.
        """
        if (
            self._was_just_made_judge
            and not self.view.read
            and not self._round.was_late_yell_reported
        ):
            self._yell_answer()  # the table rejects it with a message that it came too late
        elif (
            has_verdict(self.view)
            and self.animation_elapsed_ms is not None
            and self.animation_elapsed_ms < SCORING_SPAN_MS[1]
        ):
            self._round.is_scoring_skipped = True
        else:
            self.client.acknowledge_pause()

    def _choose_answer(self) -> None:
        """Pick or vote for the focused answer.

        If the guard timer blocks that and this seat was just made the judge, treat the key as a
        late yell.
        """
        if (
            not self._round.selection.submit_choice(self._round.remark.text_field.text)
            and self._was_just_made_judge
        ):
            self._yell_answer()
