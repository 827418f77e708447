"""The coach of Stinker, which reveals more of a hint on each request."""

from functools import partial
from typing import TYPE_CHECKING

from engine.clock import Clock, FutureLike
from engine.text import format_count, join_names
from engine.words.cards import Card
from engine.words.view import WordsView
from tui.controllers.status_message import Severity, StatusMessage

if TYPE_CHECKING:
    from ai.words.hints import WordsHint


class WordsCoach:
    """The coach for one round.

    A hint needs the judge's model, so it is computed in the clock's executor.
    """

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._pending: FutureLike[WordsHint] | None = None
        self._hint: WordsHint | None = None
        self._is_answer_revealed = False

    def request_hint(self, card: Card, view: WordsView) -> None:
        """Start computing a hint for `card` or, if one is ready, reveal its full answer."""
        if self._hint:
            self._is_answer_revealed = True
        elif not self._pending:
            task = partial(_compute_hint, card, view.rack, view.rules.turning)
            self._pending = self._clock.run_in_executor(None, task)
            self.poll_hint()

    def poll_hint(self) -> None:
        """Store the background task's hint, if the task has finished."""
        if self._pending and self._pending.done():
            future, self._pending = self._pending, None
            self._hint = future.result()

    @property
    def is_computing(self) -> bool:
        return self._pending is not None

    @property
    def revealed_answer(self) -> str:
        """The hint's full answer once it is revealed, otherwise ""."""
        hint = self._hint
        return hint.answer.text if hint and (self._is_answer_revealed or not hint.words) else ""

    @property
    def key_description(self) -> str:
        """The footer's description of what the hint key does next."""
        return "use it" if self.revealed_answer else "more" if self._hint else "hint"

    @property
    def status_message(self) -> StatusMessage | None:
        """The coach's current message, or None if no hint was requested."""
        if self._hint is None:
            return (
                StatusMessage("Coach: let me think…", Severity.ADVICE)
                if self.is_computing
                else None
            )
        if self.revealed_answer:
            points_text = format_count(self._hint.answer.points, "point")
            return StatusMessage(
                f"Coach: {self.revealed_answer} is worth {points_text}.", Severity.ADVICE
            )
        return StatusMessage(
            f"Coach: you could use {join_names(list(self._hint.words), 'or')}.", Severity.ADVICE
        )


def _compute_hint(card: Card, rack: str, turning: bool) -> WordsHint:
    """Return a hint for answering `card` from `rack`. `turning` allows turned tiles."""
    from ai.words.hints import build_words_hint  # deferred, as it imports numpy

    return build_words_hint(card, rack, turning)
