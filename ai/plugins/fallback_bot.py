"""A seat's plugin bot: it gets views in the form of the standard rules, and a built-in bot
replaces it after an error.
"""

from collections.abc import Callable
from copy import replace
from pathlib import Path
from random import Random
from typing import Any

from ai.plugins.execution import BotPluginError, limit_cpu_time, wrap_plugin_code
from ai.plugins.move_validation import validate_decision
from engine.bot import Bot, Decision
from engine.words.state import Answer, Phase, RoundResult
from engine.words.view import WordsView


class FallbackBot:
    """Runs one seat's plugin bot. After its first error, calls `on_error` and uses `fallback`."""

    def __init__(
        self,
        path: Path,
        create_bot: Callable[[], Any],
        fallback: Bot[Any, Any],
        on_error: Callable[[BotPluginError], object],
    ) -> None:
        self._path = path
        self._create_bot = create_bot
        self._fallback = fallback
        self._on_error = on_error
        # Created on its first move, when a table exists to report errors to.
        self._bot: Any = None
        self._has_failed = False

    def decide(self, view: Any, rng: Random) -> Decision[Any]:
        if not self._has_failed and not is_anonymous_pitch_turn(view):
            try:
                return self._call_plugin(view, rng)
            except BotPluginError as error:
                self._has_failed = True
                self._on_error(error)
        return self._fallback.decide(view, rng)

    def _call_plugin(self, view: Any, rng: Random) -> Decision[Any]:
        """Return the plugin's validated decision, instantiating it if needed, or raise
        `BotPluginError`.
        """
        if self._bot is None:
            self._bot = self._create_bot()
        with wrap_plugin_code(self._path), limit_cpu_time():
            return validate_decision(view, self._bot.decide(adapt_view(view), rng))


def is_anonymous_pitch_turn(view: object) -> bool:
    """Return whether `view` asks for a pitch while authors are hidden.

    A plugin is not asked then, because its style of pitch would identify it.
    """
    return isinstance(view, WordsView) and view.rules.hidden and view.phase is Phase.READING


def adapt_view(view: object) -> object:
    """Return `view` with a judge, an answer and a winner in every result, as plugins expect.

    A dice or spectator view is returned unchanged.
    """
    if not isinstance(view, WordsView) or view.seat is None:
        return view
    return replace(
        view, results=tuple(_fill_result_defaults(result, view.seat) for result in view.results)
    )


def _fill_result_defaults(result: RoundResult, seat: int) -> RoundResult:
    """Return `result` with `seat` for a missing judge, and an empty answer by it for a missing
    winner.
    """
    winner = result.winner or Answer(seat, "", "")
    judge = seat if result.judge is None else result.judge
    return replace(result, judge=judge, winner=winner, answers=result.answers or (winner,))
