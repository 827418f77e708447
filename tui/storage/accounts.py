"""Users and their names, tables and seat holders.

Key fingerprints and codes are stored only here, because replays are given to users.
"""

import hashlib
import secrets
import time
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

import msgspec

from engine.errors import FileError
from engine.text import MAX_NAME_LENGTH, collapse_whitespace
from tui.storage.database import IS_ORPHANED_SQL, LOCAL_USER_ID, Database
from tui.storage.room_state import RoomState
from tui.storage.settings import Settings, decode_settings, encode_settings
from tui.storage.timeouts import TimeoutKind

DAY_SECONDS = 24 * 3600
PARTY_HOST_KEY = "host"  # instead of a key; no fingerprint or token looks like it
TABLE_RETENTION_DAYS = 7  # also the lifetime of a guest code
ROOM_STATE_RETENTION_DAYS = 1  # for a room that is between games
MAX_ROOM_STATES = 5_000
UNPLAYED_USER_RETENTION_DAYS = 30  # how long a key that never played reserves its name
# Above this, users who never played are deleted first, then the least recently seen.
MAX_USERS = 100_000


@dataclass(eq=False)
class User:
    """A user account, authenticated by a key fingerprint or, for a guest, by `guest_code`."""

    name: str
    key_fingerprint: str | None = None  # None for a guest
    guest_code: str | None = None
    settings: Settings = field(default_factory=Settings)
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    has_played: bool = False


@dataclass(frozen=True)
class TableRow:
    """A row of the `tables` table. `replay_file_name` is empty between games."""

    code: str
    game_id: str
    replay_file_name: str
    holder_names: str  # comma-separated


@dataclass(frozen=True)
class RoomStateRow:
    """A row of the `nights` table: what is needed to restore a room."""

    room_state: RoomState
    encoded_header: bytes = (
        b""  # between games, or at a party: the first line of such a game's replay
    )
    bot_kinds: tuple[str, ...] = ()


class Accounts:
    """Queries and updates of the users, tables and seats in the accounts database."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self._read, self._write = self.database.read, self.database.write

    def close(self) -> None:
        self.database.close()

    def find_user(
        self, key_fingerprint: str | None = None, guest_code: str | None = None
    ) -> User | None:
        """Return the stored user with `key_fingerprint` or `guest_code`, or None if there
        is none.
        """
        query = "SELECT id, name, settings, played FROM people WHERE proof = ?"
        for user_id, name, encoded_settings, has_played in self._read(
            query, [_encode_credential(key_fingerprint, guest_code)]
        ):
            user = User(name, key_fingerprint, guest_code, id=user_id, has_played=bool(has_played))
            with suppress(FileError):
                user.settings = decode_settings(encoded_settings)
            return user
        return None

    def get_name_owner_ids(self, name: str) -> set[str]:
        """Return the IDs of the key user who reserves `name`, and of users holding a seat
        under it.
        """
        query = (
            "SELECT id FROM people WHERE likeness = :like"
            " UNION SELECT person FROM seats WHERE likeness = :like"
        )
        return {user_id for (user_id,) in self._read(query, {"like": normalize_name(name)})}

    def find_key_by_name(self, name: str) -> str | None:
        """Return the key fingerprint of the user who reserves `name`, or None."""
        rows = self._read("SELECT proof FROM people WHERE likeness = ?", [normalize_name(name)])
        return next((key_fingerprint for (key_fingerprint,) in rows), None)

    def get_user_ids_by_name(self, name: str) -> set[str]:
        """Return the IDs of the owners of `name`, and of every guest whose latest name it is."""
        guests = self._read("SELECT id, name FROM people WHERE likeness IS NULL")
        normalized_name = normalize_name(name)
        return self.get_name_owner_ids(name) | {
            user_id
            for user_id, guest_name in guests
            if normalize_name(guest_name) == normalized_name
        }

    def replace_name(self, old_name: str, new_name: str) -> None:
        """Rename all users and seats called `old_name`.

        Withdraw `old_name`, and reinstate `new_name`.
        """
        parameters = {
            "new": new_name,
            "like": normalize_name(new_name),
            "old": normalize_name(old_name),
        }
        rename_guest_sql = "UPDATE people SET name = ? WHERE id = ? AND likeness IS NULL"
        self._write(
            *(
                (rename_guest_sql, [new_name, user_id])
                for user_id in self.get_user_ids_by_name(old_name)
            ),
            ("UPDATE people SET name = :new, likeness = :like WHERE likeness = :old", parameters),
            ("UPDATE seats SET name = :new, likeness = :like WHERE likeness = :old", parameters),
            ("REPLACE INTO withdrawn_names VALUES (:old)", parameters),
            ("DELETE FROM withdrawn_names WHERE likeness = :like", parameters),
        )

    def is_name_withdrawn(self, name: str) -> bool:
        """Return whether the operator has made `name` unavailable by renaming its user."""
        query = "SELECT 1 FROM withdrawn_names WHERE likeness = ?"
        return bool(self._read(query, [normalize_name(name)]).fetchall())

    def save_user(self, user: User) -> None:
        """Insert or replace the row of `user`.

        A guest who has not played is not stored, as they have no game to return to.
        """
        if user.key_fingerprint or user.has_played:
            row = [
                user.id,
                _encode_credential(user.key_fingerprint, user.guest_code),
                user.name,
                normalize_name(user.name) if user.key_fingerprint else None,
                encode_settings(user.settings),
                user.has_played,
                time.time(),
            ]
            self._write(
                ("DELETE FROM people WHERE id = ?", [user.id]),
                ("INSERT INTO people VALUES (?, ?, ?, ?, ?, ?, ?)", row),
            )

    def retain_user(self, user: User) -> None:
        """Store `user` for as long as a player, because they have data to return to."""
        if user.id != LOCAL_USER_ID:
            user.has_played = True
            self.save_user(user)

    def save_table(
        self,
        room_code: str,
        game_id: str,
        replay_file_name: str,
        holder_names: Mapping[str, str],
        present_user_ids: Iterable[str],
    ) -> None:
        """Insert or update a table's row and its seats, and update the last-seen time of
        `present_user_ids`.

        `holder_names` maps each seat holder's user ID to a name. Between games, it and
        `replay_file_name` are empty.
        """
        now = time.time()
        update_table_sql = "UPDATE tables SET game = ?, file = ?, touched = ? WHERE code = ?"
        delete_seat_sql = "DELETE FROM seats WHERE person = ? AND code = ?"
        insert_seat_sql = "INSERT OR IGNORE INTO seats VALUES (?, ?, ?, ?, 0)"
        update_seen_sql = "UPDATE seats SET seen = ? WHERE person = ? AND code = ?"
        self._write(
            ("INSERT OR IGNORE INTO tables VALUES (?, ?, '', 0)", [room_code, game_id]),
            (update_table_sql, [game_id, replay_file_name, now, room_code]),
            *(
                (delete_seat_sql, [user_id, room_code])
                for user_id in self.get_seat_holder_ids(room_code).difference(holder_names)
            ),
            *(
                (insert_seat_sql, [user_id, room_code, name, normalize_name(name)])
                for user_id, name in holder_names.items()
            ),
            *((update_seen_sql, [now, user_id, room_code]) for user_id in present_user_ids),
        )

    def save_room_state(self, room_code: str, state_row: RoomStateRow) -> None:
        """Store a room's state and its seat queue. They are deleted with the table's row."""
        row = [
            room_code,
            msgspec.json.encode(state_row.room_state),
            state_row.encoded_header,
            ",".join(state_row.bot_kinds),
        ]
        self._write(
            ("REPLACE INTO nights VALUES (?, ?, ?, ?)", row),
            ("DELETE FROM in_line WHERE code = ?", [room_code]),
            *(
                ("INSERT INTO in_line VALUES (?, ?)", [user_id, room_code])
                for user_id in state_row.room_state.queue
            ),
        )

    def find_room_state_row(self, room_code: str) -> RoomStateRow | None:
        """Return the stored state of the room, or None if it is missing or cannot be decoded."""
        query = "SELECT night, options, bots FROM nights WHERE code = ?"
        for encoded_state, encoded_header, bots in self._read(query, [room_code]):
            with suppress(msgspec.DecodeError):
                bot_kinds = tuple(filter(None, bots.split(",")))
                return RoomStateRow(
                    msgspec.json.decode(encoded_state, type=RoomState), encoded_header, bot_kinds
                )
        return None

    def list_queued_tables_between_games(self, user_id: str) -> list[TableRow]:
        """Return the tables between games whose seat queue contains `user_id`, most recent
        first.
        """
        clause = "JOIN in_line USING (code) WHERE person = ? AND file = '' ORDER BY touched DESC"
        return self._select_table_rows(clause, user_id)

    def list_queued_tables(self, user_id: str) -> list[TableRow]:
        """Return the tables whose seat queue contains `user_id`, in a game or not, most recent
        first.
        """
        clause = "JOIN in_line USING (code) WHERE person = ? ORDER BY touched DESC"
        return self._select_table_rows(clause, user_id)

    def list_claimed_tables(self, user_id: str) -> list[TableRow]:
        """Return the tables that `user_id` left as the host, and can still take back."""
        clause = (
            f"JOIN timeouts USING (code) WHERE person = ? AND kind = '{TimeoutKind.HOST_CLAIM}'"
        )
        return self._select_table_rows(clause, user_id)

    def save_banned_keys(self, room_code: str, identity_keys: Iterable[str]) -> None:
        """Store `identity_keys` as banned from the room. They are deleted with the table's row."""
        self._write(
            *(
                ("REPLACE INTO removed VALUES (?, ?)", [room_code, identity_key])
                for identity_key in identity_keys
            )
        )

    def get_banned_keys(self, room_code: str) -> set[str]:
        """Return the identity keys that the room's host has banned."""
        return {
            identity_key
            for (identity_key,) in self._read(
                "SELECT mark FROM removed WHERE code = ?", [room_code]
            )
        }

    def get_unfinished_replay_names(self) -> set[str]:
        """Return the replay file names of all stored tables that have an unfinished game."""
        return {file for (file,) in self._read("SELECT file FROM tables WHERE file != ''")}

    def delete_table(self, room_code: str) -> None:
        """Delete the table's row and everything stored under `room_code`, including the room's
        cards.
        """
        self._write(
            ("DELETE FROM tables WHERE code = ?", [room_code]),
            ("DELETE FROM tonight_cards WHERE code = ?", [room_code]),
        )

    def find_table_row(self, room_code: str) -> TableRow | None:
        """Return the row for `room_code`, or None if it has no unfinished game."""
        return next(iter(self._select_table_rows("WHERE code = ? AND file != ''", room_code)), None)

    def list_seated_tables(self, user_id: str) -> list[TableRow]:
        """Return the tables where `user_id` holds a seat, most recently visited first."""
        return self._select_table_rows(
            "JOIN seats USING (code) WHERE person = ? ORDER BY seen DESC", user_id
        )

    def get_seat_holder_ids(self, room_code: str) -> set[str]:
        """Return the IDs of the users who hold a seat in the room's unfinished game."""
        rows = self._read("SELECT person FROM seats WHERE code = ?", [room_code])
        return {user_id for (user_id,) in rows}

    def delete_expired_rows(self) -> None:
        """Delete the tables and users that exceed their retention period or row limit, with their
        cards and jokes.
        """
        room_state_cutoff, table_cutoff, unplayed_cutoff = (
            time.time() - days * DAY_SECONDS
            for days in (
                ROOM_STATE_RETENTION_DAYS,
                TABLE_RETENTION_DAYS,
                UNPLAYED_USER_RETENTION_DAYS,
            )
        )
        excess_rooms_sql = (
            "SELECT code FROM tables WHERE file = '' ORDER BY touched DESC LIMIT -1 OFFSET ?"
        )
        delete_users_sql = "DELETE FROM people WHERE id NOT IN (SELECT person FROM seats) AND "
        excess_users_sql = "SELECT id FROM people ORDER BY played DESC, seen DESC LIMIT -1 OFFSET ?"
        self._write(
            ("DELETE FROM tables WHERE touched < ?", [table_cutoff]),
            ("DELETE FROM tables WHERE file = '' AND touched < ?", [room_state_cutoff]),
            (f"DELETE FROM tables WHERE code IN ({excess_rooms_sql})", [MAX_ROOM_STATES]),
            (
                delete_users_sql + "(likeness IS NULL AND seen < ? OR NOT played AND seen < ?)",
                [table_cutoff, unplayed_cutoff],
            ),
            (delete_users_sql + f"id IN ({excess_users_sql})", [MAX_USERS]),
            ("DELETE FROM tonight_cards WHERE code NOT IN (SELECT code FROM tables)", []),
            (f"DELETE FROM kept_cards WHERE {IS_ORPHANED_SQL}", []),
            (f"DELETE FROM jokes WHERE {IS_ORPHANED_SQL}", []),
        )

    def _select_table_rows(self, clause: str, value: str) -> list[TableRow]:
        """Return the rows of `tables` selected by the SQL `clause`, whose one parameter is
        `value`.
        """
        holder_names_sql = (
            "SELECT group_concat(name, ', ') FROM seats WHERE seats.code = tables.code"
        )
        query = f"SELECT code, game, file, coalesce(({holder_names_sql}), '') FROM tables {clause}"
        return [TableRow(*row) for row in self._read(query, [value])]


def _encode_credential(key_fingerprint: str | None, guest_code: str | None) -> str:
    """Return the value that identifies a user in storage: `key_fingerprint`, or a hash of
    `guest_code`.
    """
    return key_fingerprint or "guest:" + hashlib.sha256((guest_code or "").encode()).hexdigest()


# Cyrillic and Greek letters that resemble Latin ones in lower or upper case. The third argument
# deletes the Hangul fillers, which are invisible letters.
_HOMOGLYPHS = str.maketrans(
    "авекмнорстухіјѕαβεζηικμνορτυχ", "abekmhopctyxijsabezhikmnoptyx", "\u115f\u1160"
)


def normalize_name(name: str) -> str:
    """Return a comparison key that is equal for names that look alike, ignoring case and
    punctuation.
    """
    letters = unicodedata.normalize("NFKC", name).casefold().translate(_HOMOGLYPHS)
    return "".join(char for char in letters if unicodedata.category(char)[0] in "LN")


def make_available_name(requested_name: str, is_taken: Callable[[str], bool]) -> str:
    """Return `requested_name` sanitized for display, with a number appended if `is_taken` rejects
    it.
    """
    name = unicodedata.normalize("NFC", collapse_whitespace(requested_name))[
        :MAX_NAME_LENGTH
    ].strip()
    if not normalize_name(name):
        name = "Guest"
    numbered_names = (
        f"{name[: MAX_NAME_LENGTH - len(str(number))]}{number}" for number in count(2)
    )
    return (
        next(candidate for candidate in numbered_names if not is_taken(candidate))
        if is_taken(name)
        else name
    )
