"""The interface between a table and a bot."""

from dataclasses import dataclass
from random import Random
from typing import Protocol


class BotNotReadyError(Exception):
    """Raised by a bot that is still loading or computing. The table retries shortly."""


@dataclass(frozen=True)
class Decision[ActionT]:
    """A bot's action, with an optional `reason` that is shown at the table."""

    action: ActionT
    reason: str = ""
    dawdle: float = 0.5  # how late in a race the bot tends to finish, from 0 (first) to 1 (last)


class Bot[ViewT, ActionT](Protocol):
    def decide(self, view: ViewT, rng: Random, /) -> Decision[ActionT]:
        """Choose a move. Using only `rng` for randomness keeps a seeded game reproducible."""
        ...
