"""Confirmation of irreversible actions, by pressing the same key twice."""

from collections.abc import Callable
from functools import partial

from tui.controllers.instructions import Instruction
from tui.controllers.keys import KeyBinding, get_candidate_key_names
from tui.controllers.status_message import Severity, StatusMessage


class Confirmation:
    def __init__(self) -> None:
        # The key name, and its confirmation text.
        self._pending: tuple[str, str] | None = None

    @property
    def prompt(self) -> StatusMessage | None:
        """The message that asks for a second key press, or None if nothing is pending."""
        if self._pending is None:
            return None
        name, confirmation_text = self._pending
        label = "Esc" if name == "escape" else name.capitalize()
        gesture = Instruction(f"Press {label}", "Tap it")
        return StatusMessage(t"{gesture} again to {confirmation_text}.", Severity.WARNING)

    def create_binding(
        self, name: str, action: Callable[[], object], description: str, confirmation_text: str
    ) -> KeyBinding:
        """Return a binding that runs `action` on the second consecutive press of key `name`.

        `confirmation_text` completes the prompt "Press X again to ...".
        """
        return KeyBinding(
            name, partial(self._handle_press, (name, confirmation_text), action), description
        )

    def cancel_on_other_key(self, name: str, character: str) -> None:
        """Cancel the pending confirmation unless this is its key. Call this for every key press."""
        if self._pending and self._pending[0] not in get_candidate_key_names(name, character):
            self.cancel_pending()

    def cancel_pending(self) -> None:
        self._pending = None

    def _handle_press(self, request: tuple[str, str], action: Callable[[], object]) -> None:
        """Run `action` if `request` is already pending; otherwise make `request` pending."""
        if self._pending == request:
            self.cancel_pending()
            action()
        else:
            self._pending = request
