"""Selects the tips to show during a user's first game, one at a time."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

_MIN_DISPLAY_MS = 3000  # for a tip that no longer applies
_REPLACE_AFTER_MS = 6000  # for a tip that still applies, when an unseen one is waiting


class Tip(NamedTuple):
    name: str
    text: str  # at most 70 characters, to fit two rows of the smallest screen


class TipScheduler:
    """Schedules the tips of the game `game_id`.

    `get_seen` returns the keys of the tips that were shown and the games that were finished;
    `mark_seen` adds one.
    """

    def __init__(
        self,
        game_id: str,
        get_seen: Callable[[], tuple[str, ...]],
        mark_seen: Callable[[str], object],
    ) -> None:
        self._game_id, self._get_seen, self._mark_seen = game_id, get_seen, mark_seen
        self._current_tip: Tip | None = None
        self._shown_since_ms = 0

    @property
    def is_done(self) -> bool:
        """Whether the user has finished this game before, and so needs no tips."""
        return self._game_id in self._get_seen()

    def update_tip(self, applicable_tips: Iterable[Tip], now_ms: int) -> str:
        """Return the text of the tip to show, or "", and mark a newly shown tip as seen.

        `applicable_tips` is ordered by priority, highest first.
        """
        applicable_tips = list(applicable_tips)
        unseen_tip = next(
            (
                tip
                for tip in applicable_tips
                if f"{self._game_id}/{tip.name}" not in self._get_seen()
            ),
            None,
        )
        shown_ms, is_stale = now_ms - self._shown_since_ms, self._current_tip not in applicable_tips
        if unseen_tip and (is_stale or shown_ms >= _REPLACE_AFTER_MS):
            self._current_tip, self._shown_since_ms = unseen_tip, now_ms
            self._mark_seen(f"{self._game_id}/{unseen_tip.name}")
        elif is_stale and shown_ms >= _MIN_DISPLAY_MS:
            self._current_tip = None
        return self._current_tip.text if self._current_tip else ""

    def mark_game_finished(self) -> None:
        self._mark_seen(self._game_id)
