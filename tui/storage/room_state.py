"""The state of a room that is not in a replay: its host, seat queue, lock and scores.

The accounts store it as JSON, so a field's JSON key must never change, and a new field needs a
default.
"""

from collections.abc import Collection, Mapping

import msgspec
from msgspec import Struct

from engine.words.state import UnloggedInput


class RoomScore(Struct):
    name: str
    won: int = 0
    played: int = 0


class RoomState(Struct, omit_defaults=True):
    """A room's persistent state. Users are referred to by ID."""

    host: str = ""  # another client acts as host while this user is disconnected
    # All users who want to play, seated or not; those at the front have the seats.
    queue: list[str] = msgspec.field(name="line", default=[])
    allowed_keys: set[str] = msgspec.field(
        name="let_in", default=set()
    )  # the identity keys that may join while the room is locked
    scores: dict[str, RoomScore] = {}
    has_had_multiple_clients: bool = msgspec.field(name="has_had_company", default=False)
    # The prompts of the room's cards that were drawn, newest first.
    cards_played: list[str] = []
    # By game ID: the last options of a replaced game, as a replay's header line.
    options: dict[str, bytes] = {}
    names: dict[str, str] = {}  # by user ID: names transferred from another device
    # Maps a human's earlier user IDs to the one that now has their queue position.
    moved_to: dict[str, str] = {}
    is_hosted: bool = False  # opened for others to join, rather than for a game against bots
    # The number of seated humans at which the game starts automatically.
    auto_start_count: int | None = None
    unlogged_input: UnloggedInput | None = None  # of the current game

    @property
    def is_locked(self) -> bool:
        return bool(self.allowed_keys)

    def join_queue(self, user_id: str) -> None:
        """Append `user_id` to the seat queue, unless it is already there."""
        if user_id not in self.queue:
            self.queue.append(user_id)

    def leave_queue(self, user_id: str) -> None:
        if user_id in self.queue:
            self.queue.remove(user_id)

    def get_seating_order(self, present_user_ids: Collection[str]) -> list[str]:
        """Return the queued users among `present_user_ids` in queue order, with the host first so
        that they keep a seat.
        """
        queued_user_ids = (user_id for user_id in self.queue if user_id in present_user_ids)
        return sorted(queued_user_ids, key=lambda user_id: user_id != self.host)

    def rotate_queue(self, player_ids: Collection[str]) -> None:
        """Move `player_ids` to the back of the queue after a game, so that users who waited are
        seated first.
        """
        self.queue.sort(key=lambda user_id: user_id in player_ids)

    def record_result(
        self, names_by_user_id: Mapping[str, str], winner_ids: Collection[str]
    ) -> None:
        """Add one game to the score of each user in `names_by_user_id`, and one win for each of
        `winner_ids`.
        """
        for user_id, name in names_by_user_id.items():
            score = self.scores.setdefault(user_id, RoomScore(name))
            score.name = name
            score.played += 1
            score.won += user_id in winner_ids

    def get_standings(self) -> list[RoomScore]:
        """Return the scores, sorted by most wins and then by fewest games played."""
        return sorted(self.scores.values(), key=lambda score: (-score.won, score.played))

    def transfer_queue_position(self, old_user_id: str | None, new_user_id: str) -> None:
        """Put `new_user_id` at the queue position of `old_user_id`, or append it if that user is
        not queued.
        """
        if old_user_id in self.queue:
            self.leave_queue(new_user_id)
            self.queue[self.queue.index(old_user_id)] = new_user_id
        self.join_queue(new_user_id)

    def transfer_user(self, old_user_id: str, new_user_id: str, name: str) -> None:
        """Move the queue position, host role, name and score of `old_user_id` to `new_user_id`,
        their other device.
        """
        if old_user_id in self.queue:
            self.transfer_queue_position(old_user_id, new_user_id)
        self.host = new_user_id if self.host == old_user_id else self.host
        self.names.pop(old_user_id, None)
        self.names[new_user_id] = name
        transfers = (self.moved_to | {old_user_id: new_user_id}).items()
        self.moved_to = {
            source_id: new_user_id if target_id == old_user_id else target_id
            for source_id, target_id in transfers
            if source_id != new_user_id
        }
        if old_score := self.scores.pop(old_user_id, None):
            score = self.scores.setdefault(new_user_id, RoomScore(old_score.name))
            score.won += old_score.won
            score.played += old_score.played
