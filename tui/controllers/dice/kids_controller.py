"""The controller of a kids' table. Its captions are meant to be read aloud, and have no numbers."""

from collections.abc import Iterable
from functools import partial
from typing import override

from engine.dice.animals import Animal
from engine.dice.events import Face
from engine.dice.state import DicePhase, DiceView, Turn
from engine.game import with_item
from engine.text import join_names
from tui.controllers.dice.controller import DiceController
from tui.controllers.dice.model import is_just_rolled, is_roll_animating
from tui.controllers.instructions import KIDS_CONFIRM, format_instruction
from tui.controllers.keys import KeyBinding
from tui.controllers.status_message import Severity, StatusMessage


class KidsController(DiceController):
    """A dice controller in which any character acts as Space, and no key skips an animation."""

    REMATCH_DEBOUNCE_MS, MAX_REMATCH_DELAY_MS = 2500, 15_000

    @override
    def handle_card_click(self, seat: int) -> tuple[str, str] | None:
        if self._is_own_phase(DicePhase.HAND_OUT) and seat != self.view.turn.seat:
            self._select_recipient(seat)
        return ("space", "") if self._is_own_phase(DicePhase.ROLL) else None

    @override
    def get_redraw_delay_ms(self) -> int | None:
        remaining_ms = (
            MUD_REVEAL_MS - self.animation_elapsed_ms
            if self.animation_elapsed_ms is not None
            else 0
        )
        reveal_delay_ms = (
            round(remaining_ms * self.client.pause_factor) + 1 if remaining_ms > 0 else None
        )
        return super().get_redraw_delay_ms() or reveal_delay_ms

    @property
    @override
    def accepts_text(self) -> bool:
        return True

    @override
    def _get_in_game_key_bindings(self) -> Iterable[KeyBinding]:
        for binding in super()._get_in_game_key_bindings():
            if binding.name == "enter" and not self.is_pausing:
                yield KeyBinding("space enter", binding.action, binding.description)
        if self._is_own_phase(DicePhase.HAND_OUT):
            yield KeyBinding(
                "right down", partial(self._cycle_recipient, 1), "choose who gets them", "←→"
            )
            yield KeyBinding("left up", partial(self._cycle_recipient, -1))

    @override
    def _get_game_over_key_bindings(self) -> Iterable[KeyBinding]:
        yield KeyBinding("space enter", self._request_rematch_debounced, "play again")

    @override
    def _handle_player_text(self, text: str) -> None:
        if not self.is_pausing:
            self.handle_key_press("space")

    @override
    def _build_status_message(self, suggested_counts: tuple[int, ...]) -> StatusMessage:
        pairs = zip(self._hand_out_editor.assigned_counts, suggested_counts, strict=False)
        return build_kids_caption(
            self.view, self.client.seats, self.animation_elapsed_ms, tuple(map(sum, pairs))
        )

    @property
    @override
    def _shows_roll_prompt(self) -> bool:
        return super()._shows_roll_prompt or (self.view.is_over and bool(self.client.seats))

    def _cycle_recipient(self, step: int) -> None:
        """Give the whole hand-out to the next (`step` 1) or previous (`step` -1) other seat."""
        others, assigned_counts = (
            sorted(self.view.others(self.view.turn.seat)),
            self._hand_out_editor.assigned_counts,
        )
        index = next(
            (index for index, seat in enumerate(others) if assigned_counts[seat]), min(0, -step)
        )
        self._select_recipient(others[(index + step) % len(others)])

    def _select_recipient(self, seat: int) -> None:
        """Assign every Little Stinker to `seat`. A small child needs no finer choice."""
        zero_counts = (0,) * len(self.view.players)
        self._hand_out_editor.set_suggestion(
            with_item(zero_counts, seat, self.view.turn.count(Face.STINKER))
        )


MUD_REVEAL_MS = 1950  # time into a roll until which the child is left to find the mud


def build_kids_caption(
    view: DiceView,
    seats: tuple[int, ...],
    elapsed_ms: int | None,
    pending_hand_out: tuple[int, ...],
) -> StatusMessage:
    """Return the status message of a kids' table.

    `pending_hand_out` has the dice that a key press would give, by seat.
    """
    turn = view.turn
    name = view.get_display_name(turn.seat)
    # An animal has the colour of the seat with its index.
    color_seat = list(Animal).index(view.animals[turn.seat])
    if view.ended_early:
        return StatusMessage("That is all for this game.", Severity.IMPORTANT)
    if view.is_over:
        return StatusMessage(f"{name} has no dice left. {name} wins! Hooray!", Severity.IMPORTANT)
    if view.phase in (DicePhase.ROLL, DicePhase.WIN) and elapsed_ms is not None:
        return StatusMessage(_format_turn_end(view.recent[-1]))
    if view.phase is DicePhase.ROLL:
        return StatusMessage(
            f"{name}'s turn!"
            + format_instruction(t" {KIDS_CONFIRM:Press}.") * (turn.seat in seats),
            seat=color_seat,
        )
    if pending_hand_out:
        gift = "A piggy face" if sum(pending_hand_out) == 1 else "Piggy faces"
        return StatusMessage(
            t"{gift} for {_format_recipients(view, pending_hand_out)}! {KIDS_CONFIRM:Press}.",
            seat=color_seat,
        )
    if turn.given:
        return StatusMessage(
            f"{name} gives to {_format_recipients(view, turn.given)}. You little stinker!",
            seat=color_seat,
        )
    if turn.mud_taken:
        return StatusMessage(f"SPLAT! {name} slips in the puddle.", Severity.WARNING)
    if is_roll_animating(view, elapsed_ms):
        return StatusMessage(f"{name} shakes, shakes, shakes…", seat=color_seat)
    if is_just_rolled(view) and elapsed_ms is not None and elapsed_ms < MUD_REVEAL_MS:
        return StatusMessage("Can you see any mud?")
    if Face.MUD in turn.faces:
        return StatusMessage(f"Yes, mud! {name} is safe.")
    if view.phase is DicePhase.TAKE_MUD:
        return StatusMessage("No mud. Uh oh…", Severity.WARNING)
    return StatusMessage("No mud, but the puddle is empty. Phew!")


def _format_recipients(view: DiceView, counts: tuple[int, ...]) -> str:
    """Return the names of the seats whose entry in `counts` is not zero, as a list in prose."""
    return join_names([view.name(seat) for seat, count in enumerate(counts) if count])


def _format_turn_end(turn: Turn) -> str:
    """Return the caption for clearing away `turn`'s mud, apple and blank dice."""
    sounds = {
        Face.MUD: "Splish goes the mud!",
        Face.APPLE: "Crunch goes the apple!",
        Face.BLANK: "Plain dice go home.",
    }
    return " ".join(sound for face, sound in sounds.items() if face in turn.faces) or "All gone!"
