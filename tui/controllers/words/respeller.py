"""Searches for a respelling to suggest when the rack cannot spell the typed answer."""

from functools import partial
from typing import NamedTuple

from engine.clock import Clock, FutureLike
from tui.controllers.words.tray_model import TrayModel

_DEBOUNCE_SECONDS = 0.25  # without a key, so that no search runs for each letter of a word
_POLL_INTERVAL_SECONDS = 0.03


class Respelling(NamedTuple):
    text: str
    is_complete: bool  # False if no spelling fits, so that the answer is truncated


class Respeller:
    """Runs one respelling search at a time.

    It needs the judge's word table, so it runs in the clock's executor.
    """

    def __init__(self, tray: TrayModel, clock: Clock) -> None:
        self._tray, self._clock = tray, clock
        self.suggestion: Respelling | None = None  # for the tray's current text
        self._search_due_at: float | None = None
        self._search: tuple[str, FutureLike[Respelling | None]] | None = None

    def restart_search(self) -> None:
        """Discard the suggestion after the tray has changed, and schedule a debounced search if
        letters lack tiles.
        """
        self.suggestion = None
        self._search_due_at = (
            self._clock.time() + _DEBOUNCE_SECONDS if self._tray.missing_letters else None
        )

    def skip_debounce(self) -> None:
        """Make any scheduled search due immediately."""
        if self._search_due_at is not None:
            self._search_due_at = self._clock.time()

    def get_poll_delay_ms(self) -> int | None:
        """Return the time until `poll_search` should next be called, or None if no search is
        scheduled.
        """
        if self._search_due_at is None:
            return None
        return round(1000 * max(self._search_due_at - self._clock.time(), _POLL_INTERVAL_SECONDS))

    def poll_search(self) -> bool:
        """Start the search if it is due, and store its result in `suggestion` if it has finished.

        Return whether this call stored one.
        """
        if self._search_due_at is None or self._clock.time() < self._search_due_at:
            return False
        tray, text = self._tray, self._tray.line.text
        if self._search is None or (self._search[0] != text and self._search[1].done()):
            task = partial(_find_respelling, text, tray.rack, tray.turning)
            self._search = text, self._clock.run_in_executor(None, task)
        searched_text, search = self._search
        if searched_text != text or not search.done():
            return False
        result, self._search_due_at = search.result(), None
        self.suggestion = result or Respelling(tray.truncated_text, is_complete=False)
        return True


def _find_respelling(answer: str, rack: str, turning: bool) -> Respelling | None:
    """Return a respelling of `answer` that `rack` can spell, else its best part that can be
    spelled, else None.
    """
    from ai.words.respelling import (  # deferred, as it imports numpy
        respell_answer,
        respell_longest_phrase,
    )

    if respelled := respell_answer(answer, rack, turning):
        return Respelling(respelled, is_complete=True)
    part = respell_longest_phrase(answer, rack, turning)
    return Respelling(part, is_complete=False) if part else None
