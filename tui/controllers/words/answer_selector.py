"""The selection among a round's answers: highlighting one, laughing at it, and picking it or voting
for it.
"""

from collections.abc import Callable, Iterable
from functools import partial

from engine.words.events import Choose, Laugh, WordsAction
from engine.words.state import Phase
from tui.controllers.keys import KeyBinding
from tui.controllers.table_client import WordsTableClient
from tui.controllers.words.model import (
    COMPACT_LAYOUT_THRESHOLD,
    find_active_answer_index,
    is_practice_game,
    is_showing_answers,
)

_CHOICE_GUARD_MS = 400  # so that an Enter meant for the previous step does not choose an answer
_SECOND_DIGIT_TIMEOUT_MS = 1200  # within which 1 followed by 2 selects answer 12


class AnswerSelection:
    """One client's selection among the answers of one round."""

    def __init__(
        self, client: WordsTableClient, submit_action: Callable[[WordsAction], object]
    ) -> None:
        self._client, self._submit_action = client, submit_action
        self._selected_index: int | None = None  # None follows the table's latest event
        self._digit_one_typed_at_ms: int | None = None
        self._guard_started_at_ms: int | None = None

    @property
    def is_choosing(self) -> bool:
        """Whether this client can pick or vote now. A guest can vote from the first reading on."""
        view = self._client.view
        return bool(view.choosable_indices) and (
            view.seat is None or self._client.pause_elapsed_ms is None
        )

    @property
    def can_select(self) -> bool:
        """Whether this client can move the highlight between the answers."""
        view = self._client.view
        if not self._can_react:
            return False
        is_own_turn = view.reader_seat == view.seat and not view.has_automatic_readings
        return (
            self.is_choosing
            or self._has_other_humans
            or (self._has_many_answers and not is_own_turn)
        )

    @property
    def highlighted_index(self) -> int | None:
        """The index of the highlighted answer, or None."""
        view = self._client.view
        if not self.can_select:
            return None
        if self._selected_index is not None or view.phase not in (Phase.JUDGING, Phase.VOTING):
            return self._selected_index
        if view.chosen_index is not None:
            return view.chosen_index
        return (
            view.choosable_indices[0]
            if self.is_choosing and self._client.pause_elapsed_ms is None
            else None
        )

    def get_key_bindings(self, is_writing: bool) -> Iterable[KeyBinding]:
        """Yield the bindings to laugh and to move the highlight.

        If `is_writing`, leave Space and the digits unbound, for text input.
        """
        view, index = self._client.view, self._focused_index
        read_count, is_choosing = len(view.read), self.is_choosing
        if self._can_react and view.seat is not None and is_practice_game(view):
            yield KeyBinding("f2", self._submit_laugh)
        elif self._can_react:
            yield KeyBinding("f2" if is_writing else "space f2", self._submit_laugh, "laugh")
        if not self.can_select:
            return
        description = "choose" if is_choosing else "look" if self._has_many_answers else ""
        yield KeyBinding(
            "down tab", partial(self._select_answer, (index + 1) % read_count), description, "↑↓"
        )
        yield KeyBinding("up shift+tab", partial(self._select_answer, (index - 1) % read_count))
        for digit in () if is_writing else (1, *range(2, 10), 0):
            description = "by number" if is_choosing and digit == 1 and read_count > 1 else ""
            yield KeyBinding(
                str(digit), partial(self.select_by_digit, digit), description, f"1-{read_count}"
            )

    def select_by_digit(self, digit: int) -> None:
        """Select the answer numbered `digit`. 0 means 10, and a digit typed soon after a 1 means 10
        + `digit`.
        """
        now_ms, read_count, one_typed_at_ms = (
            self._client.now_ms,
            len(self._client.view.read),
            self._digit_one_typed_at_ms,
        )
        is_second_digit = (
            one_typed_at_ms is not None
            and now_ms - one_typed_at_ms < _SECOND_DIGIT_TIMEOUT_MS
            and 10 + digit <= read_count
        )
        number = 10 + digit if is_second_digit or not digit else digit
        if number <= read_count:
            self._select_answer(number - 1)
        if number == 1:
            self._digit_one_typed_at_ms = now_ms

    def handle_click(self, index: int) -> str:
        """Select the answer at `index`, and return the name of the key to press for the click, or
        "".

        With many answers only the focused one shows its whole pitch, so the first click only
        selects. With other humans a click laughs and never chooses, as the vote could open just
        before a tap lands.
        """
        if index >= len(self._client.view.read):
            return ""
        previous_index = self._focused_index
        self._select_answer(index)
        if index != previous_index and (
            self._has_many_answers or (self._has_other_humans and self.is_choosing)
        ):
            return ""
        return "f2" if self._has_other_humans else "enter"

    def start_guard_timer(self) -> None:
        """Start the `_CHOICE_GUARD_MS` delay, if a choice is now displayed and the delay has not
        started.
        """
        if self.is_choosing and self._guard_started_at_ms is None:
            self._guard_started_at_ms = self._client.now_ms

    def reset_guard_timer(self) -> None:
        """Block choosing until the guard timer has been started again and has expired."""
        self._guard_started_at_ms = None

    def clear_selection(self) -> None:
        """Clear the selection, so that the focus follows the table's latest event."""
        self._selected_index = None

    def submit_choice(self, remark: str) -> bool:
        """Pick or vote for the focused answer with `remark`, if the guard timer has expired.

        Return whether it had.
        """
        started_at_ms = self._guard_started_at_ms
        if (
            is_deliberate := started_at_ms is not None
            and self._client.now_ms - started_at_ms >= _CHOICE_GUARD_MS
        ):
            self._submit_action(Choose(self._focused_index, remark))
        return is_deliberate

    @property
    def _can_react(self) -> bool:
        """Whether this client is a player or guest, an answer has been read and is on display, and
        the game is not paused.
        """
        view = self._client.view
        is_participant = view.seat is not None or self._client.is_guest
        return (
            is_participant and is_showing_answers(view) and bool(view.read) and not view.is_paused
        )

    @property
    def _has_other_humans(self) -> bool:
        view = self._client.view
        return view.seat is None or not view.has_single_human

    @property
    def _has_many_answers(self) -> bool:
        return self._client.view.answer_count > COMPACT_LAYOUT_THRESHOLD

    @property
    def _focused_index(self) -> int:
        """The index of the highlighted answer, else of the answer in the table's latest event, else
        0.
        """
        index = self.highlighted_index
        if index is None:
            index = find_active_answer_index(self._client.view, self._client.pause_elapsed_ms)
        return index or 0

    def _select_answer(self, index: int) -> None:
        self._selected_index, self._digit_one_typed_at_ms = index, None

    def _submit_laugh(self) -> None:
        """Laugh at the focused answer."""
        self._submit_action(Laugh(self._focused_index))
