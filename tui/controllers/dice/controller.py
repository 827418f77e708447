"""The controller of You Little Stinker."""

from collections.abc import Iterable
from functools import partial
from typing import override

from engine.dice.events import DiceAction, HandOut, Roll
from engine.dice.rules import complete_hand_out_evenly
from engine.dice.state import DicePhase, DiceView, Turn
from tui.controllers.controller import Controller, PlayContext
from tui.controllers.dice.captions import (
    PAUSED_MESSAGE,
    build_dice_caption,
    build_hand_out_caption,
    iter_dice_tips,
)
from tui.controllers.dice.coach import DiceCoach
from tui.controllers.dice.hand_out_editor import HandOutEditor
from tui.controllers.dice.model import (
    TRAVEL_SPAN_MS,
    TUMBLE_SPAN_MS,
    DiceModel,
    is_just_rolled,
    is_roll_animating,
)
from tui.controllers.keys import KeyBinding, to_qwerty
from tui.controllers.status_message import Severity, StatusMessage
from tui.controllers.table_client import TableClient
from tui.controllers.tips import Tip

_SOLVER_POLL_INTERVAL_MS = 200


class DiceController(Controller[DiceView, DiceAction]):
    def __init__(self, client: TableClient[DiceView, DiceAction], context: PlayContext) -> None:
        super().__init__(client, context)
        self.coach = DiceCoach(context.solver)
        self._hand_out_editor = HandOutEditor(self.view, self._show_rejection)
        self._win_probabilities: tuple[float, ...] = ()

    def build_model(self) -> DiceModel:
        """Return the model that the dice board displays now."""
        view = self.view
        assigned_counts: tuple[int, ...] = ()
        suggested_counts: tuple[int, ...] = ()
        if self._is_own_phase(DicePhase.HAND_OUT):
            assigned_counts = self._hand_out_editor.assigned_counts
            suggested_counts = tuple(
                b - a
                for a, b in zip(
                    assigned_counts, complete_hand_out_evenly(view, assigned_counts), strict=True
                )
            )
        return DiceModel(
            view,
            PAUSED_MESSAGE
            if view.is_paused
            else self._get_rejection_or(self._build_status_message(suggested_counts)),
            self.animation_elapsed_ms,
            self.own_seat,
            assigned_counts,
            suggested_counts,
            shows_roll_prompt=self._shows_roll_prompt,
            previous_turn=None if self.client.is_animated else self._find_last_own_turn(),
            win_probabilities=self._update_win_probabilities(),
            advice=self.coach.format_ranking(view),
        )

    def handle_card_click(self, seat: int) -> tuple[str, str] | None:
        """Return the (key name, character) to press for a click on `seat`'s card, or None for no
        key.
        """
        own_roll = seat == self.view.turn.seat and self._is_own_phase(DicePhase.ROLL)
        return "enter" if own_roll else str(seat + 1), str(seat + 1)

    @override
    def get_tips(self) -> Iterable[Tip]:
        return iter_dice_tips(
            self.view, self.client.seats, is_roll_visible=not self._is_roll_animating
        )

    @override
    def get_redraw_delay_ms(self) -> int | None:
        is_solving = self.is_coached and self.coach.is_solving
        return super().get_redraw_delay_ms() or (_SOLVER_POLL_INTERVAL_MS if is_solving else None)

    @override
    def _get_in_game_key_bindings(self) -> Iterable[KeyBinding]:
        seat = self.view.turn.seat
        if self.view.is_paused:
            return
        if self._is_own_phase(DicePhase.ROLL):
            yield KeyBinding("enter space", partial(self._submit_action, seat, Roll()), "roll")
        elif self._is_own_phase(DicePhase.HAND_OUT):
            yield from self._hand_out_editor.get_key_bindings()
            hand_out = HandOut(
                complete_hand_out_evenly(self.view, self._hand_out_editor.assigned_counts)
            )
            yield KeyBinding(
                "enter space", partial(self._submit_action, seat, hand_out), "hand them out"
            )
        elif self.is_pausing and self.client.seats:
            yield KeyBinding("enter", self.client.acknowledge_pause, "skip ahead")
        if self._is_coach_available:
            is_handing_out = self._is_own_phase(DicePhase.HAND_OUT)
            if is_handing_out:
                yield KeyBinding("h", self._show_hint, "hint" if self.is_coached else "")
            description = (
                ""
                if is_handing_out and self.is_coached
                else "coach off"
                if self.is_coached
                else "coach"
            )
            yield KeyBinding(
                "c", partial(self._context.set_coach_enabled, not self.is_coached), description
            )

    @override
    def _handle_player_text(self, text: str) -> None:
        """Skip the animation on any character.

        If `text` is a player's number and a hand-out follows, also give them a die.
        """
        if self.is_pausing and not self.view.is_paused:
            self._skip_pause()
            number = to_qwerty(text)
            if self._is_own_phase(DicePhase.HAND_OUT) and number in [
                str(s + 1) for s in self.view.seats
            ]:
                self._hand_out_editor.assign_die(int(number) - 1)

    @override
    def _handle_view_change(self, previous_view: DiceView) -> None:
        if self.view.turn != previous_view.turn:
            self._hand_out_editor = HandOutEditor(self.view, self._show_rejection)
            self.coach.hint = None

    def _build_status_message(self, suggested_counts: tuple[int, ...]) -> StatusMessage:
        """Return the caption or the coach's hint.

        `suggested_counts` is empty unless this client is handing out.
        """
        if not suggested_counts:
            return build_dice_caption(
                self.view, self.client.seats, self.animation_elapsed_ms, self.is_coached
            )
        hint = self.coach.hint
        return (
            StatusMessage(hint.explanation, Severity.ADVICE)
            if hint
            else build_hand_out_caption(self.view, suggested_counts)
        )

    @property
    @override
    def _animation_end_ms(self) -> int:
        return (TUMBLE_SPAN_MS if is_just_rolled(self.view) else TRAVEL_SPAN_MS)[1]

    @property
    def _shows_roll_prompt(self) -> bool:
        return self._is_own_phase(DicePhase.ROLL)

    def _is_own_phase(self, phase: DicePhase) -> bool:
        """Return whether the game is in `phase`, on the turn of one of this client's seats, and not
        paused in any way.
        """
        view = self.view
        is_paused = self.is_pausing or view.is_paused
        return view.phase is phase and view.turn.seat in self.client.seats and not is_paused

    def _show_hint(self) -> None:
        """Fill in the coach's best hand-out and log the turn's first hint, or warn that the odds
        are not ready.
        """
        was_shown = self.coach.hint is not None
        if hint := self.coach.update_hint(self.view):
            self._hand_out_editor.set_suggestion(hint.best.to)
            if not was_shown:
                self.client.record_hint(self.view.turn.seat)
        else:
            self._show_rejection("The coach has not worked out the odds yet.")

    @property
    def _is_roll_animating(self) -> bool:
        return is_roll_animating(self.view, self.animation_elapsed_ms)

    def _update_win_probabilities(self) -> tuple[float, ...]:
        """Update and return the win probabilities to display, or () without the coach.

        They are frozen during the roll animation, as they would reveal its result.
        """
        if not self.is_coached:
            self._win_probabilities = ()
        elif not self._is_roll_animating:
            self._win_probabilities = self.coach.get_win_probabilities(self.view)
        return self._win_probabilities

    def _find_last_own_turn(self) -> Turn | None:
        """Return the latest turn of this client's seats (of any seat, for a spectator), or None.

        Without animation a turn ends at once, so its dice stay on display.
        """
        seats = self.client.seats or self.view.seats
        return next((turn for turn in reversed(self.view.recent) if turn.seat in seats), None)
