"""The base class of each game's controller, which maps keys to actions and builds the model to
display.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ai.dice.solver import Solver
from engine.clock import Clock
from engine.errors import Illegal
from engine.game import BaseState
from tui.controllers.keys import KeyBinding, dispatch_key
from tui.controllers.motion import FRAME_MS, MAX_ANIMATION_MS
from tui.controllers.status_message import Severity, StatusMessage
from tui.controllers.table_client import TableClient
from tui.controllers.text_field import TextField
from tui.controllers.tips import Tip


@dataclass(frozen=True)
class PlayContext:
    """The dependencies of a controller that come from outside the game."""

    clock: Clock
    solver: Solver
    allows_coach: bool
    is_coach_enabled: Callable[[], bool]
    set_coach_enabled: Callable[[bool], object]
    request_rematch: Callable[[], object]
    get_frame_interval_ms: Callable[[], int | None]  # returns None to skip animation


class Controller[ViewT: BaseState, ActionT](ABC):
    """Handles the key presses of one client of a table, and tracks its view and animation time."""

    # So that repeated presses cannot skip the game-over screen, Enter must first be idle this long,
    REMATCH_DEBOUNCE_MS = 1000
    MAX_REMATCH_DELAY_MS = 3000  # unless the game has been over for this long

    def __init__(self, client: TableClient[ViewT, ActionT], context: PlayContext) -> None:
        self.client, self._context = client, context
        self.view = client.view
        self._rejection_message = ""  # why the last key was rejected
        self._enter_idle_since_ms = self._ended_at_ms = 0.0
        self._was_animating = False

    @abstractmethod
    def get_tips(self) -> Iterable[Tip]:
        """Return the tips that apply to the current view, highest priority first."""

    @abstractmethod
    def _get_in_game_key_bindings(self) -> Iterable[KeyBinding]:
        """Return the active key bindings while the game is not over."""
        ...

    @abstractmethod
    def _handle_player_text(self, text: str) -> None:
        """Handle `text` that a seated player typed and that matched no key binding."""
        ...

    @abstractmethod
    def _handle_view_change(self, previous_view: ViewT) -> None:
        """Update the controller's own state after `self.view` has replaced `previous_view`."""

    def get_key_bindings(self) -> Iterable[KeyBinding]:
        """Return the active key bindings. A spectator has none once the game is over."""
        if not self.view.is_over:
            return self._get_in_game_key_bindings()
        return self._get_game_over_key_bindings() if self.client.seats else ()

    def get_text_field(self) -> TextField | None:
        """Return the editable text field, or None if there is none.

        The tray is not a text field.
        """
        return None

    @property
    def accepts_text(self) -> bool:
        """Whether an unbound character may be valid input, rather than a mistaken key press."""
        return False

    def handle_text_input(self, text: str) -> None:
        """Handle `text` that matched no key binding. A spectator's text is ignored."""
        if self.client.seats:
            self._handle_player_text(text)

    def handle_key_press(self, name: str, character: str = "") -> bool:
        """Run the binding of the key `name`, or else type `character`.

        Return whether a binding matched.
        """
        self.prepare_for_key()
        return dispatch_key(self.get_key_bindings(), name, character, self.handle_text_input)

    def prepare_for_key(self) -> None:
        """Fetch the latest view and clear the rejection message.

        Call before every key press, including one that is handled outside the controller.
        """
        self.sync_view()
        self._rejection_message = ""

    def sync_view(self) -> None:
        """Fetch the table's latest view, and update the state that depends on it."""
        previous_view, self.view = self.view, self.client.view
        if not previous_view.is_over:
            self._enter_idle_since_ms = self._ended_at_ms = self._now_ms
        if self.view is not previous_view:
            self._handle_view_change(previous_view)
        # Recorded before drawing, so that an animation that ends meanwhile still gets its last
        # frame.
        self._was_animating = (
            elapsed_ms := self.animation_elapsed_ms
        ) is not None and elapsed_ms < self._animation_end_ms

    def get_redraw_delay_ms(self) -> int | None:
        """Return the time until the display changes without input, or None if it will not."""
        interval_ms = self._context.get_frame_interval_ms() if self._was_animating else None
        return interval_ms and interval_ms - (self.client.pause_elapsed_ms or 0) % interval_ms

    @property
    def is_pausing(self) -> bool:
        """Whether the table is in the pause that follows an event, as opposed to the host's
        pause.
        """
        return self.client.pause_elapsed_ms is not None

    @property
    def animation_elapsed_ms(self) -> int | None:
        """The time into the current animation, or None if none is shown.

        It is rounded down to whole frames, so that screens can share rendered frames.
        """
        pause_elapsed_ms = self.client.pause_elapsed_ms
        if pause_elapsed_ms is None or not self.client.is_animated:
            return None
        elapsed_ms = round(
            (pause_elapsed_ms - pause_elapsed_ms % FRAME_MS) / self.client.pause_factor
        )
        is_skipped = elapsed_ms < MAX_ANIMATION_MS and not self._context.get_frame_interval_ms()
        return None if is_skipped else elapsed_ms

    @property
    def own_seat(self) -> int | None:
        """The seat to address as "you".

        None for a spectator, or if several players share the keyboard.
        """
        return self.client.seats[0] if len(self.client.seats) == 1 else None

    @property
    def is_coached(self) -> bool:
        """Whether the coach is both enabled in the settings and available to this client."""
        return self._context.is_coach_enabled() and self._is_coach_available

    @property
    def _animation_end_ms(self) -> int:
        """The value of `animation_elapsed_ms` at which the current animation ends."""
        return MAX_ANIMATION_MS

    @property
    def _is_coach_available(self) -> bool:
        return self._context.allows_coach and bool(self.client.seats)

    @property
    def _now_ms(self) -> float:
        return self._context.clock.time() * 1000

    def _get_game_over_key_bindings(self) -> Iterable[KeyBinding]:
        yield KeyBinding("enter", self._request_rematch_debounced, "rematch")
        yield KeyBinding("r", self._context.request_rematch)

    def _request_rematch_debounced(self) -> None:
        """Request a rematch if Enter was idle for `REMATCH_DEBOUNCE_MS`, or the game ended at least
        `MAX_REMATCH_DELAY_MS` ago.
        """
        now_ms = self._now_ms
        if (
            now_ms - self._enter_idle_since_ms >= self.REMATCH_DEBOUNCE_MS
            or now_ms - self._ended_at_ms >= self.MAX_REMATCH_DELAY_MS
        ):
            self._context.request_rematch()
        self._enter_idle_since_ms = now_ms

    def _show_rejection(self, reason: str) -> None:
        """Display `reason` as a warning until the next key press."""
        self._rejection_message = reason

    def _get_rejection_or(self, default: StatusMessage) -> StatusMessage:
        """Return the rejection message as a warning if there is one, otherwise `default`."""
        return (
            StatusMessage(self._rejection_message, Severity.WARNING)
            if self._rejection_message
            else default
        )

    def _submit_action(self, seat: int, action: ActionT) -> None:
        """Submit `action` for `seat`. If it is illegal, show the reason instead of raising."""
        try:
            self.client.submit_action(seat, action)
        except Illegal as error:
            self._show_rejection(str(error))

    def _skip_pause(self) -> None:
        """Acknowledge the table's pause and fetch the new view, so that the same key can
        act on it.
        """
        self.client.acknowledge_pause()
        self.sync_view()
