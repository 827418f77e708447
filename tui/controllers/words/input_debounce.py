"""Discards the characters that a player goes on typing just after a timeout has closed
their input.
"""

from collections.abc import Callable

_IDLE_MS = 800  # without a key, after which typing counts as stopped
_MAX_SUPPRESSION_MS = 2500
_PITCH_GUARD = 3000  # from a pitch's timeout, and from each key after it


class InputDebouncer:
    """Keeps the rest of an interrupted answer out of the pitch, and the rest of a pitch from
    triggering laughs.
    """

    def __init__(self, get_now_ms: Callable[[], int]) -> None:
        self._get_now_ms = get_now_ms
        self._typed_at_ms: int | None = None
        self._suppress_until_ms = self._pitch_guard_until = 0
        self._last_text = ""

    @property
    def is_suppressing(self) -> bool:
        """Whether the player is still typing into an input that has closed."""
        return bool(self.pitch_guard_left) or (
            self._is_typing and self._get_now_ms() < self._suppress_until_ms
        )

    @property
    def pitch_guard_left(self) -> int:
        """Milliseconds for which typing is still discarded after a pitch's timeout, or 0."""
        return max(0, self._pitch_guard_until - self._get_now_ms())

    def start_pitch_guard(self) -> None:
        """Discard typing until Enter, or until no key has come for `_PITCH_GUARD`."""
        self._pitch_guard_until = self._get_now_ms() + _PITCH_GUARD

    def start_suppressing(self) -> None:
        """If the player is typing, discard characters until they stop, for at most
        `_MAX_SUPPRESSION_MS`.
        """
        if self._is_typing:
            self._suppress_until_ms = self._get_now_ms() + _MAX_SUPPRESSION_MS

    def consume_key(self, text: str) -> bool:
        """Record that a character was typed, and return whether to discard it."""
        is_repeated_command = text == self._last_text and not text.isalpha()  # Space, or a digit
        self._last_text = text
        if self.pitch_guard_left and not is_repeated_command:
            self.start_pitch_guard()
        if not (is_suppressed := self.is_suppressing):
            self._suppress_until_ms = 0
        self._typed_at_ms = self._get_now_ms()
        return is_suppressed

    def reset_state(self) -> None:
        """Stop suppressing and clear the typing time, as the player has finished their input
        deliberately.
        """
        self._typed_at_ms, self._suppress_until_ms, self._pitch_guard_until = None, 0, 0

    @property
    def _is_typing(self) -> bool:
        return self._typed_at_ms is not None and self._get_now_ms() - self._typed_at_ms < _IDLE_MS
