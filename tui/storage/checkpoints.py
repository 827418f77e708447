"""Screen state that is restored to a reconnecting user. It is held in memory, and never stored."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from datetime import date

    from engine.dice.state import DiceState
    from engine.words.cards import Card
    from tui.storage.progress import DailyAttempt

MAX_CACHED_USERS = 1000  # whose checkpoints a server retains
MAX_RECENT_PROMPTS = 200  # in one `WordsDrillCheckpoint`


@dataclass(frozen=True)
class TrayCheckpoint:
    """A tray and its rack. `context` identifies the card and rack that it is valid for."""

    context: str
    text: str
    cursor: int
    draft: str  # the spellable form of `text`
    rack_order: tuple[int, ...]
    taken_pieces: tuple[int, ...]


@dataclass(frozen=True)
class UnansweredCard:
    card: Card
    rack: str
    tray: TrayCheckpoint
    elapsed_ms: int


@dataclass(frozen=True)
class WordsDrillCheckpoint:
    card_number: int
    recent_prompts: tuple[str, ...]
    unanswered: UnansweredCard | None


@dataclass(frozen=True)
class DiceDrillCheckpoint:
    puzzle_number: int
    streak: int
    previous_best_streak: int
    unanswered: DiceState | None
    placed_dice: tuple[int, ...]  # by seat


@dataclass
class Checkpoints:
    """One user's latest checkpoint of each kind."""

    game_tray: TrayCheckpoint | None = None
    daily_tray: TrayCheckpoint | None = None
    daily_practice: tuple[date, DailyAttempt] | None = None
    words_drill: WordsDrillCheckpoint | None = None
    dice_drill: DiceDrillCheckpoint | None = None


class CheckpointCache:
    """The checkpoints of the `MAX_CACHED_USERS` users who connected most recently."""

    def __init__(self) -> None:
        self._by_user: dict[str, Checkpoints] = {}

    def get_checkpoints(self, user_id: str) -> Checkpoints:
        """Return the checkpoints of `user_id`, which are empty for a new or evicted user."""
        checkpoints = self._by_user.pop(user_id, None) or Checkpoints()
        self._by_user[user_id] = checkpoints
        if len(self._by_user) > MAX_CACHED_USERS:
            del self._by_user[next(iter(self._by_user))]
        return checkpoints
