"""Stinker's hotseat controller, and the handover that hides the table between two players."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import override

from engine.words.events import TakeKeyboard
from engine.words.state import Phase
from engine.words.view import WordsView
from tui.controllers.controller import PlayContext
from tui.controllers.instructions import CONFIRM, format_instruction
from tui.controllers.keys import KeyBinding
from tui.controllers.status_message import Severity, StatusMessage
from tui.controllers.table_client import HotseatTableClient
from tui.controllers.tips import Tip
from tui.controllers.words.controller import WordsController
from tui.controllers.words.model import has_verdict

# So that the last player's typing cannot dismiss a handover, the keys must first be idle this long,
_DISMISS_DEBOUNCE_MS = 500
_MAX_DISMISS_DELAY_MS = 3000  # unless it has been displayed for this long


@dataclass(frozen=True)
class SpellingTime:
    seat: int
    name: str
    milliseconds: int


@dataclass(frozen=True)
class HandoverModel:
    intro: str
    headline: str
    instructions: str
    enter_description: str
    seat: int | None = None  # the seat that takes the keyboard next
    times: tuple[SpellingTime, ...] = ()  # fastest first

    def iter_accessible_text(self) -> Iterator[str]:
        """Yield the headline and each spelling time, for a screen reader."""
        yield f"{self.intro} {self.headline}"
        for time in self.times:
            yield f"{time.name}: {time.milliseconds // 1000} seconds"


def build_player_handover(view: WordsView, seat: int) -> HandoverModel:
    """Return the handover screen that passes the keyboard to `seat`, to spell or to vote."""
    name = view.name(seat)
    if view.phase is Phase.VOTING:
        enter_description, purpose = "vote in secret", "to vote"
    elif view.rules.seconds:
        enter_description, purpose = (
            "start my clock",
            f"for the card and your {view.rules.seconds} seconds",
        )
    else:
        enter_description, purpose = (
            "start my stopwatch",
            "to see the card and start your stopwatch",
        )
    instructions = format_instruction(
        t"Everyone else, look away. {name}, {CONFIRM:press} {purpose}."
    )
    return HandoverModel("Pass the keyboard to", name, instructions, enter_description, seat)


def build_race_end_handover(view: WordsView, times_ms: Mapping[int, int]) -> HandoverModel:
    """Return the handover screen that asks everyone to look after a race, with the spelling times.

    The times are omitted if authors are hidden: a long answer takes longer, so a time could reveal
    its author.
    """
    seats_by_time = [] if view.rules.hidden else sorted(times_ms, key=times_ms.__getitem__)
    judge_text = ""
    if (judge := view.judge) is not None:
        was_last = view.can_offer_to_judge and judge != view.volunteer_seat
        judge_text = f"{view.name(judge)}{' was last, and' * was_last} is the judge. "
    return HandoverModel(
        "The race is over.",
        "All look!",
        format_instruction(t"{judge_text}{CONFIRM:Press} when everyone can see."),
        "hear the answers",
        times=tuple(SpellingTime(seat, view.name(seat), times_ms[seat]) for seat in seats_by_time),
    )


VOTE_END_HANDOVER = HandoverModel(
    "The votes are in.",
    "All look!",
    format_instruction(t"{CONFIRM:Press} when everyone can see."),
    "count the votes",
)


class HotseatController(WordsController):
    client: HotseatTableClient

    def __init__(self, client: HotseatTableClient, context: PlayContext) -> None:
        super().__init__(client, context)
        self._group_handover: HandoverModel | None = None
        self.handover: HandoverModel | None = None
        self._handover_shown_at_ms = self._last_key_at_ms = 0.0
        self.sync_view()

    @property
    def is_waiting_for_group(self) -> bool:
        """Whether the handover that asks everyone to look is displayed, during which the table must
        wait.
        """
        return self._group_handover is not None

    @override
    def sync_view(self) -> None:
        super().sync_view()
        seat = self.client.next_keyboard_seat
        handover = self._group_handover or (
            None if seat is None else build_player_handover(self.view, seat)
        )
        if handover != self.handover:
            self.handover = handover
            self._handover_shown_at_ms = self._last_key_at_ms = self._now_ms

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        return (
            [KeyBinding("enter", self._dismiss_handover, self.handover.enter_description)]
            if self.handover
            else super().get_key_bindings()
        )

    @override
    def handle_text_input(self, text: str) -> None:
        if self.handover:
            self._last_key_at_ms = self._now_ms
        else:
            super().handle_text_input(text)

    @override
    def get_tips(self) -> Iterable[Tip]:
        return () if self.handover else super().get_tips()

    @override
    def get_redraw_delay_ms(self) -> int | None:
        return None if self.handover else super().get_redraw_delay_ms()

    @property
    @override
    def accepts_text(self) -> bool:
        return bool(self.handover) or super().accepts_text  # late typing is silently dropped

    @override
    def _handle_view_change(self, previous_view: WordsView) -> None:
        super()._handle_view_change(previous_view)
        if previous_view.phase is not self.view.phase:
            if previous_view.phase is Phase.RACE:
                self._group_handover = build_race_end_handover(
                    self.view, self.client.spelling_times_ms
                )
            elif previous_view.phase is Phase.VOTING:
                self._group_handover = VOTE_END_HANDOVER

    def _dismiss_handover(self) -> None:
        """Dismiss the handover screen, giving the keyboard to the next player if there is one.

        A press within `_DISMISS_DEBOUNCE_MS` of another key is ignored, until
        `_MAX_DISMISS_DELAY_MS` has passed.
        """
        now_ms = self._now_ms
        is_deliberate = (
            now_ms - self._last_key_at_ms >= _DISMISS_DEBOUNCE_MS
            or now_ms - self._handover_shown_at_ms >= _MAX_DISMISS_DELAY_MS
        )
        self._last_key_at_ms = now_ms
        if is_deliberate and self._group_handover:
            self._group_handover = None
        elif is_deliberate and (seat := self.client.next_keyboard_seat) is not None:
            self._submit_action(seat, TakeKeyboard())

    @override
    def _build_status_message(self) -> StatusMessage:
        view, default = self.view, super()._build_status_message()
        if has_verdict(view):
            return StatusMessage(t"{default.text} {CONFIRM:Press} to go on.", default.severity)
        if view.phase is Phase.READING and not view.read and view.judge is not None:
            return StatusMessage(f"The answers are in, and {view.name(view.judge)} is the judge.")
        if view.seat is None:
            return default
        name = view.name(view.seat)
        if view.phase is Phase.JUDGING:
            return StatusMessage(
                f"{name}, you are the judge. Which answer wins?", Severity.IMPORTANT
            )
        if view.phase is Phase.VOTING:
            return StatusMessage(
                f"{name}, which answer wins? Your vote is secret.", Severity.IMPORTANT
            )
        if view.can_pitch:
            is_time_up = self.client.race_elapsed_ms // 1000 == view.rules.seconds
            prefix = "Time's up!" if is_time_up else "Your clock has stopped."
            return StatusMessage(
                t"{prefix} Type a pitch, or just {CONFIRM:press}.", Severity.IMPORTANT
            )
        if (
            default.severity is Severity.WARNING
            or self._round.coach.status_message
            or self._tray.tiles
        ):
            return default
        return StatusMessage(f"{name}, spell an answer to the card. Your clock is running.")
