"""The rooms' stored timeouts, and the wall-clock time that the server last saw."""

from enum import StrEnum
from typing import NamedTuple

from tui.storage.database import Database


class TimeoutKind(StrEnum):
    """The kind of a room timeout. The values are stored, so they must not change."""

    HOST_CLAIM = "host_claim"  # a host who left the table can no longer take it back
    EMPTY_TABLE = "empty_table"  # a table that only ever had its host, and is empty, is deleted


class Timeout(NamedTuple):
    room_code: str
    kind: TimeoutKind
    user_id: str = ""  # empty if it applies to the whole room


class TimeoutRepository:
    """Timeouts with their deadlines, in Unix time. They are deleted with their table's row."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add_timeout(self, timeout: Timeout, deadline: float) -> None:
        """Store `timeout`. If it is already stored, it keeps its deadline."""
        statement = "INSERT OR IGNORE INTO timeouts VALUES (?, ?, ?, ?)"
        self._database.write((statement, [*timeout, deadline]))

    def delete_timeout(self, timeout: Timeout) -> None:
        statement = "DELETE FROM timeouts WHERE code = ? AND kind = ? AND person = ?"
        self._database.write((statement, timeout))

    def list_user_ids(self, room_code: str, kind: TimeoutKind) -> list[str]:
        """Return the `user_id` of each of the room's timeouts of `kind`, oldest first."""
        query = "SELECT person FROM timeouts WHERE code = ? AND kind = ? ORDER BY rowid"
        return [user_id for (user_id,) in self._database.read(query, [room_code, kind])]

    def find_earliest(self) -> tuple[Timeout, float] | None:
        """Return the timeout with the earliest deadline and that deadline, or None."""
        query = "SELECT code, kind, person, deadline FROM timeouts ORDER BY deadline LIMIT 1"
        for room_code, kind, user_id, deadline in self._database.read(query).fetchall():
            return Timeout(room_code, TimeoutKind(kind), user_id), deadline
        return None

    def load_server_time(self) -> float | None:
        """Return the time that `save_server_time` stored, or None for a new database."""
        [(server_time,)] = self._database.read("SELECT max(time) FROM server_clock")
        return None if server_time is None else float(server_time)

    def save_server_time(self, now: float, gap_seconds: float, only_games: bool) -> None:
        """Store `now`, and move the stored times so that `gap_seconds` does not age any row.

        With `only_games`, only the tables of unfinished games are moved. A negative gap only limits
        last-use times to `now`, because rows written since the gap are already correct.
        """
        statements = ["UPDATE server_clock SET time = :now"]
        if gap_seconds:
            shifted_sql = "min({} + max(:gap, 0), :now)".format
            statements.append(
                f"UPDATE tables SET touched = {shifted_sql('touched')}"
                + " WHERE file != ''" * only_games
            )
            if not only_games:
                statements.append(f"UPDATE people SET seen = {shifted_sql('seen')}")
                statements.append("UPDATE timeouts SET deadline = deadline + :gap")
        parameters = {"now": now, "gap": gap_seconds}
        self._database.write(*((statement, parameters) for statement in statements))
