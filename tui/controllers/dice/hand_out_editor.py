"""The editor of a hand-out, which assigns each rolled Little Stinker to another seat."""

from collections.abc import Callable, Iterable
from functools import partial

from engine.dice.events import Face
from engine.dice.state import DiceState
from tui.controllers.instructions import CONFIRM, TAKE_BACK_HINT, format_instruction
from tui.controllers.keys import KeyBinding


class HandOutEditor:
    def __init__(self, state: DiceState, on_reject: Callable[[str], object]) -> None:
        self._state, self._on_reject = state, on_reject
        self._recipients: list[int] = []  # a seat for each die, in order of assignment
        self._is_suggestion = False

    @property
    def assigned_counts(self) -> tuple[int, ...]:
        """The number of dice assigned so far, by seat."""
        return tuple(self._recipients.count(seat) for seat in self._state.seats)

    @property
    def unassigned_count(self) -> int:
        return self._state.turn.count(Face.STINKER) - len(self._recipients)

    def get_key_bindings(self) -> Iterable[KeyBinding]:
        """Yield a number key for each seat, and Backspace to undo the last assignment."""
        others = sorted(self._state.others(self._state.turn.seat))
        numbers = " ".join(str(seat + 1) for seat in others)
        for seat in self._state.seats:
            description = "give a die" if seat == others[0] else ""
            button_label = f"give to {self._state.name(seat)}" if seat in others else ""
            yield KeyBinding(
                str(seat + 1), partial(self.assign_die, seat), description, numbers, button_label
            )
        if self._recipients:
            yield KeyBinding("backspace", self._recipients.pop, "take back")

    def assign_die(self, seat: int) -> None:
        """Assign one die to `seat`, or call `on_reject` if it is the roller's or no die is left.

        A complete suggestion is discarded first.
        """
        if seat == self._state.turn.seat:
            self._on_reject("Little Stinkers go to the other players.")
        elif self._is_suggestion and not self.unassigned_count:
            self._recipients[:], self._is_suggestion = [seat], False
        elif not self.unassigned_count:
            self._on_reject(
                format_instruction(t"That's all of them. {CONFIRM:Press}, or {TAKE_BACK_HINT}.")
            )
        else:
            self._recipients.append(seat)

    def set_suggestion(self, counts: tuple[int, ...]) -> None:
        """Replace the assignments with `counts`, by seat. The next `assign_die` discards them."""
        self._is_suggestion = True
        self._recipients[:] = [seat for seat, count in enumerate(counts) for _ in range(count)]
