"""Who may read a game: the `games` table, the spectators and the share links.

A game with no row, such as a replay that was copied into the directory, is private and is never
pruned.
"""

import os
import secrets
from collections.abc import Collection, Iterable
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from engine.events import GameStarted, TableInfo
from replays.recorder import parse_recorded_game_id
from replays.redaction import Recipient
from tui.storage.database import Database

MAX_SPECTATED_GAMES = 200  # per user; the most recent are retained
MAX_ROWS = 100_000  # for links and for hidden jokes; far more than the number of replays

# A branch begins with a copy of its parent's answers. It is therefore denied to anyone who is
# denied a hidden ancestor, even to its own player.
_READABLE_GAMES_SQL = """
    WITH RECURSIVE
        played (id) AS (SELECT game FROM results WHERE person = :person),
        denied (id) AS (
            SELECT id FROM games WHERE visibility = 'hidden' AND id NOT IN played
            UNION SELECT games.id FROM denied JOIN games ON parent_id = denied.id
        )
    SELECT json_group_object(id, visibility != 'public') FROM games
    WHERE origin = 'server' AND id NOT IN denied AND {condition}
"""
_IS_PLAYED_SQL = "id IN played"
_IS_READABLE_SQL = (
    "(visibility = 'public' OR id IN played"
    " OR id IN (SELECT game FROM watchers WHERE person = :person))"
)
# Gives visibility ?1 to the descendants of the games that have it, unless they are hidden.
_PROPAGATE_VISIBILITY_SQL = """
    WITH RECURSIVE descendants (id) AS (
        SELECT child.id FROM games child JOIN games parent ON child.parent_id = parent.id
        WHERE parent.visibility = ?1 AND child.parent_id IS NOT NULL
        UNION SELECT games.id FROM descendants JOIN games ON parent_id = descendants.id
    )
    UPDATE games SET visibility = ?1 WHERE id IN descendants AND visibility != 'hidden'
"""
_GAME_IDS_SQL = "SELECT json_group_array(id) FROM games WHERE origin = ?"
_HIDDEN_IDS_SQL = "SELECT id FROM games WHERE visibility = 'hidden'"
_ENFORCE_HIDDEN_STATEMENTS = (
    (_PROPAGATE_VISIBILITY_SQL, ("hidden",)),
    (f"DELETE FROM links WHERE game IN ({_HIDDEN_IDS_SQL})", ()),
    (f"DELETE FROM jokes WHERE game IN ({_HIDDEN_IDS_SQL})", ()),
)
_FINISH_IMPORT_STATEMENT = ("DELETE FROM pending_game_import", ())


class Visibility(StrEnum):
    PUBLIC = "public"  # anyone
    PRIVATE = "private"  # its players, its spectators, and anyone with its share link
    HIDDEN = "hidden"  # by the operator: only its players


class GameRow(NamedTuple):
    id: str
    origin: str
    visibility: Visibility
    parent_id: str | None


class GameRepository:
    """The games that were started here. It is the replay catalog's `GameAccess`."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add_game(self, header: GameStarted[Any]) -> None:
        """Insert the row of a new game. A branch is never more visible than its parent."""
        table = header.table or TableInfo()
        visibility = self.find_visibility(table.branched_from) or Visibility.PUBLIC
        if visibility is Visibility.PUBLIC and (table.private or table.origin != "server"):
            visibility = Visibility.PRIVATE
        row = GameRow(header.id, table.origin, visibility, table.branched_from or None)
        self._database.write(("INSERT OR IGNORE INTO games VALUES (?, ?, ?, ?)", row))

    def find_visibility(self, game_id: str) -> Visibility | None:
        """Return the game's visibility, or None if it has no row."""
        value = self._select_string("SELECT visibility FROM games WHERE id = ?", game_id)
        return Visibility(value) if value else None

    def is_game_hidden(self, game_id: str) -> bool:
        return self.find_visibility(game_id) is Visibility.HIDDEN

    def hide_game(self, game_id: str) -> None:
        """Hide the game and its descendants, and delete their share links and jokes."""
        self._database.write(
            ("UPDATE games SET visibility = 'hidden' WHERE id = ?", [game_id]),
            *_ENFORCE_HIDDEN_STATEMENTS,
        )

    def list_readable_games(
        self, user_id: str, *, own_only: bool = False, game_id: str | None = None
    ) -> dict[str, bool]:
        """Return whether each game that `user_id` may read is private, by id.

        This is the only access check for a server's replays. It blocks; any thread may call it.
        """
        condition = _IS_PLAYED_SQL if own_only else _IS_READABLE_SQL
        condition += "" if game_id is None else " AND id = :game"
        query = _READABLE_GAMES_SQL.format(condition=condition)
        rows = self._database.read_committed(query, {"person": user_id, "game": game_id})
        return msgspec.json.decode(rows[0][0], type=dict[str, bool], strict=False) if rows else {}

    def list_server_game_ids(self) -> set[str]:
        """Return the ids of this server's games. It blocks; any thread may call it."""
        rows = self._database.read_committed(_GAME_IDS_SQL, ["server"])
        return msgspec.json.decode(rows[0][0], type=set[str]) if rows else set()

    def list_local_game_ids(self) -> set[str]:
        (encoded_ids,) = self._database.read(_GAME_IDS_SQL, ["local"]).fetchone()
        return msgspec.json.decode(encoded_ids, type=set[str])

    def update_spectators(
        self, game_id: str, added_user_ids: Collection[str], removed_user_ids: Collection[str]
    ) -> None:
        """Grant a spectator's access to `added_user_ids`, and revoke it from `removed_user_ids`."""
        trim_sql = (
            "DELETE FROM watchers WHERE rowid IN"
            " (SELECT rowid FROM watchers WHERE person = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)"
        )
        self._database.write(
            *(
                ("INSERT OR IGNORE INTO watchers VALUES (?, ?)", [user_id, game_id])
                for user_id in added_user_ids
            ),
            *((trim_sql, [user_id, MAX_SPECTATED_GAMES]) for user_id in added_user_ids),
            *(
                ("DELETE FROM watchers WHERE person = ? AND game = ?", [user_id, game_id])
                for user_id in removed_user_ids
            ),
        )

    def list_spectated_game_ids(self, user_id: str) -> list[str]:
        """Return the games for which `user_id` has a spectator's access."""
        query = f"SELECT game FROM watchers WHERE person = ? AND game NOT IN ({_HIDDEN_IDS_SQL})"
        return [game_id for (game_id,) in self._database.read(query, [user_id])]

    def get_recipient(self, user_id: str | None, game_id: str) -> Recipient:
        """Return the `Recipient` of `game_id` for `user_id`, which is empty if anonymous."""
        if not user_id:
            return Recipient()
        return Recipient(user_id, was_spectator=game_id in self.list_spectated_game_ids(user_id))

    def get_link_secret(self, game_id: str) -> str:
        """Return the secret in the game's share link, or "" if it has no link."""
        return self._select_string("SELECT secret FROM links WHERE game = ?", game_id)

    def get_linked_game_id(self, secret: str) -> str:
        """Return the id of the game whose share link has `secret`, or "" if there is none."""
        return self._select_string("SELECT game FROM links WHERE secret = ?", secret)

    def create_link(self, game_id: str) -> None:
        """Create the game's share link, which all its players share, unless it has one."""
        row = [game_id, generate_url_secret()]
        self._database.write(("INSERT OR IGNORE INTO links VALUES (?, ?)", row))

    def delete_link(self, game_id: str) -> None:
        self._database.write(("DELETE FROM links WHERE game = ?", [game_id]))

    def delete_orphaned_rows(self) -> None:
        """Delete the spectator rows of deleted users, and the links and hidden jokes
        beyond `MAX_ROWS`.
        """
        trim_sql = (
            "DELETE FROM {0} WHERE rowid IN"
            " (SELECT rowid FROM {0} ORDER BY rowid DESC LIMIT -1 OFFSET ?)"
        )
        self._database.write(
            ("DELETE FROM watchers WHERE person NOT IN (SELECT id FROM people)", []),
            *(
                (trim_sql.format(table_name), [MAX_ROWS])
                for table_name in ("links", "hidden_jokes")
            ),
        )

    @property
    def is_server_import_pending(self) -> bool:
        """Whether a release without the `games` table used this database, and its games have not
        all been imported.
        """
        query = "SELECT 1 FROM pending_game_import WHERE from_version > 0"
        return any(self._database.read(query))

    def list_user_ids(self) -> set[str]:
        return {user_id for (user_id,) in self._database.read("SELECT id FROM people")}

    def import_rows(self, rows: Iterable[GameRow]) -> None:
        """Insert `rows` in one transaction. An existing row keeps its visibility."""
        statement = (
            "INSERT INTO games VALUES (?, ?, ?, ?)"
            " ON CONFLICT DO UPDATE SET parent_id = excluded.parent_id"
        )
        self._database.write(*((statement, row) for row in rows))

    def finish_server_import(self) -> None:
        """Make no imported branch more visible than its parent, and mark the import as done."""
        self._database.write(
            (_PROPAGATE_VISIBILITY_SQL, ["private"]),
            *_ENFORCE_HIDDEN_STATEMENTS,
            _FINISH_IMPORT_STATEMENT,
        )

    def import_local_games(self, replay_directory: Path, has_played: bool) -> None:
        """Give a row to each replay that still has its recorded file name, once per database.

        Unless the user `has_played` here before, every replay is a copy and gets none. This reads
        no replay and is one transaction. If `replay_directory` is unreadable, it stays pending.
        """
        if not any(self._database.read("SELECT 1 FROM pending_game_import")):
            return
        statement = (
            "INSERT OR IGNORE INTO games SELECT value, 'local', 'private', NULL FROM json_each(?)"
        )
        with suppress(OSError):
            has_replays = has_played and replay_directory.exists()
            names = os.listdir(replay_directory) if has_replays else []  # noqa: PTH208 (thousands, on the loop)
            game_ids = list(filter(None, map(parse_recorded_game_id, names)))
            parameters = [msgspec.json.encode(game_ids).decode()]
            self._database.write((statement, parameters), _FINISH_IMPORT_STATEMENT)

    def _select_string(self, query: str, value: str) -> str:
        """Return the first value that `query` selects with the parameter `value`, or ""."""
        return next((result for (result,) in self._database.read(query, [value])), "")


def generate_url_secret() -> str:
    """Return 128 random bits as hexadecimal, which no chat program cuts off the end of a link."""
    return secrets.token_hex(16)
