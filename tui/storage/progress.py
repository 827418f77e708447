"""A user's results that have no replay: daily attempts and drills."""

import hashlib
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Annotated, override

import msgspec
from msgspec import Meta, Struct

from ai.words.daily.poll import CARDS_PER_DAY, Poll
from tui.storage.accounts import Accounts, User
from tui.storage.database import IS_ORPHANED_SQL, Database, SqlStatement
from tui.storage.repository import UserRepository, read_versioned_json

MAX_DAYS = 4000  # per user, for dailies and separately for drills; the oldest are deleted first
MAX_ROWS = 500_000  # for each of attempts, drills and laughs; the oldest are deleted first
MAX_RANKED_GUESTS = 8  # per login name and address

HIDDEN_ORIGIN = "hidden"  # the `origin` of an attempt that is excluded from the feed
IS_OWN_SQL = "(owner = :owner OR person = :person)"

_MAX_FILE_BYTES = 16_000_000
# Orders attempts by their number of answers, and then of polls.
_ATTEMPT_STAGE_SQL = f"""(
    SELECT total({CARDS_PER_DAY + 1} + (json_extract(value, '$.poll') IS NOT NULL))
    FROM json_each(CAST({{}} AS TEXT), '$.cards')
)"""
_DELETE_EARLIER_ATTEMPT_SQL = f"""
    DELETE FROM daily_tries WHERE {IS_OWN_SQL} AND day = :day AND CASE
        WHEN json_valid(CAST(try AS TEXT))
        THEN {_ATTEMPT_STAGE_SQL.format("try")} < {_ATTEMPT_STAGE_SQL.format(":value")} ELSE 1
    END
"""
_INSERT_ATTEMPT_SQL = f"""
    INSERT INTO daily_tries SELECT :owner, :person, :day, :value, :origin, :finished
    WHERE NOT EXISTS (SELECT 1 FROM daily_tries WHERE {IS_OWN_SQL} AND day = :day)
"""
# The SQL equivalent of `DrillTotals.__add__`, so that concurrent increments are all counted.
_ADD_DRILL_TOTALS_SQL = """
    INSERT INTO drills VALUES (:owner, :person, :day, :value)
    ON CONFLICT (owner, day) DO UPDATE SET tally = (
        SELECT CAST(json_group_object(key, combined) AS BLOB) FROM (
            SELECT key, iif(key = 'best_ms', min(value), sum(value)) AS combined FROM (
                SELECT key, value FROM json_each(CAST(:value AS TEXT)) UNION ALL
                SELECT key, value FROM json_each(
                    iif(json_valid(CAST(tally AS TEXT)), CAST(tally AS TEXT), '{}')
                )
            ) GROUP BY key
        )
    )
"""

type _Count = Annotated[int, Meta(ge=0)]


class DailyAnswer(Struct, frozen=True):
    answer: str
    # None until the poll; the answer is saved first, so that quitting cannot retract it.
    poll: Poll | None = None


class DailyAttempt(Struct, frozen=True):
    cards: Annotated[tuple[DailyAnswer, ...], Meta(max_length=CARDS_PER_DAY)] = ()
    # True while every answer has been on time; only such an attempt extends a streak.
    on_time: bool = False

    @property
    def polls(self) -> list[Poll]:
        return [card.poll for card in self.cards if card.poll]

    @property
    def is_fully_answered(self) -> bool:
        return len(self.cards) == CARDS_PER_DAY


class DrillTotals(Struct, frozen=True, omit_defaults=True):
    """One day's drill results."""

    cards: _Count = 0
    rated: _Count = 0  # answers that were eligible for `best_ms`
    best_ms: _Count | None = None
    puzzles: _Count = 0
    solved: _Count = 0  # puzzles answered with the best hand-out

    def __add__(self, other: DrillTotals) -> DrillTotals:
        times = (totals.best_ms for totals in (self, other) if totals.best_ms is not None)
        return DrillTotals(
            self.cards + other.cards,
            self.rated + other.rated,
            min(times, default=None),
            self.puzzles + other.puzzles,
            self.solved + other.solved,
        )


def get_best_time_ms(drills: Mapping[date, DrillTotals]) -> int | None:
    """Return the fastest drill time over all days in `drills`, or None if there is none."""
    return sum(drills.values(), DrillTotals()).best_ms


@dataclass(frozen=True)
class ProgressOwner:
    """The key of a user's progress, which outlives a guest's user ID, and what bans match it by."""

    key: str
    origin: str = ""  # from `hash_origin`, or `HIDDEN_ORIGIN`


class _ProgressFileContents(Struct):
    daily: dict[date, DailyAttempt] = {}
    drills: dict[date, DrillTotals] = {}


class ProgressRepository(UserRepository):
    SUBJECT = "Your dailies and drills"

    def __init__(
        self,
        accounts: Accounts,
        user: User,
        import_path: Path | None = None,
        owner: ProgressOwner | None = None,
    ) -> None:
        super().__init__(accounts, user, import_path)
        self.owner = owner or ProgressOwner(user.id)
        self.owner_parameters = {"owner": self.owner.key, "person": user.id}  # for `IS_OWN_SQL`

    def get_daily_attempts(self) -> Mapping[date, DailyAttempt]:
        return dict(self._load_rows("daily_tries", "try", DailyAttempt))

    def save_daily_attempt(self, day: date, attempt: DailyAttempt) -> None:
        """Store `attempt` for `day`, unless the stored attempt is at least as far advanced."""
        self._write_rows("daily_tries", *self._build_attempt_statements(day, attempt))

    def get_drill_totals(self) -> Mapping[date, DrillTotals]:
        totals_by_day: dict[date, DrillTotals] = {}
        for day, totals in self._load_rows("drills", "tally", DrillTotals):
            totals_by_day[day] = totals_by_day.get(day, DrillTotals()) + totals
        return totals_by_day

    def add_drill_totals(self, day: date, increment: DrillTotals) -> None:
        self._write_rows("drills", (_ADD_DRILL_TOTALS_SQL, self._build_parameters(day, increment)))

    @override
    def _build_import_statements(self, path: Path) -> list[SqlStatement]:
        contents = read_versioned_json(path, _ProgressFileContents, _MAX_FILE_BYTES)
        statements: list[SqlStatement] = [
            (_ADD_DRILL_TOTALS_SQL, self._build_parameters(day, totals))
            for day, totals in contents.drills.items()
        ]
        for day, attempt in contents.daily.items():
            statements += self._build_attempt_statements(day, attempt)
        return statements

    def _build_parameters(self, day: date, value: Struct) -> dict[str, object]:
        return {
            **self.owner_parameters,
            "day": day.isoformat(),
            "value": msgspec.json.encode(value),
        }

    def _build_attempt_statements(self, day: date, attempt: DailyAttempt) -> list[SqlStatement]:
        parameters = self._build_parameters(day, attempt) | {
            "origin": self.owner.origin,
            "finished": len(attempt.polls) == CARDS_PER_DAY,
        }
        return [(_DELETE_EARLIER_ATTEMPT_SQL, parameters), (_INSERT_ATTEMPT_SQL, parameters)]

    def _load_rows[T](
        self, table_name: str, column: str, value_type: type[T]
    ) -> list[tuple[date, T]]:
        """Return the day and decoded `column` of the user's valid rows in `table_name`, by day."""
        query, rows = f"SELECT day, {column} FROM {table_name} WHERE {IS_OWN_SQL} ORDER BY day", []
        for day, encoded in self._run_query(query, self.owner_parameters):
            with suppress(ValueError):
                rows.append(
                    (date.fromisoformat(day), msgspec.json.decode(encoded, type=value_type))
                )
        return rows

    def _write_rows(self, table_name: str, *statements: SqlStatement) -> None:
        """Execute `statements`, and delete the user's rows in `table_name` beyond `MAX_DAYS`.

        Rows with the same owner but an earlier user ID are reassigned to the current one.
        """
        reassign_sql = "UPDATE {} SET person = :person WHERE owner = :owner AND person != :person"
        delete_excess_sql = f"""
            DELETE FROM {table_name} WHERE rowid IN (
                SELECT rowid FROM {table_name} WHERE {IS_OWN_SQL}
                ORDER BY day DESC LIMIT -1 OFFSET {MAX_DAYS}
            )
        """
        self._run_transaction(
            (reassign_sql.format("daily_tries"), self.owner_parameters),
            (reassign_sql.format("drills"), self.owner_parameters),
            *statements,
            (delete_excess_sql, self.owner_parameters),
        )


def select_guest_owner(
    database: Database, user_id: str, identity: str, origin: str, claimed_keys: Collection[str]
) -> ProgressOwner:
    """Return the owner of a guest's progress, with a key that is not in `claimed_keys`.

    A guest who returns under `user_id` keeps their key. Any other gets the first free one of the
    `MAX_RANKED_GUESTS` keys of `identity`, so that reconnecting gives no new attempt. If none is
    free, their attempts are excluded from the feed.
    """
    query = (
        "SELECT owner, day FROM daily_tries WHERE person = :person"
        " UNION SELECT owner, day FROM drills WHERE person = :person ORDER BY day DESC LIMIT 1"
    )
    previous_keys = [key for key, _ in database.read(query, {"person": user_id}) if key != user_id]
    numbered_keys = (f"{identity}:{index}" for index in range(1, MAX_RANKED_GUESTS))
    for key in (*previous_keys, identity, *numbered_keys):
        if key not in claimed_keys:
            return ProgressOwner(key, origin)
    return ProgressOwner(user_id, HIDDEN_ORIGIN)


def prune_daily_rows(accounts: Accounts) -> None:
    """Delete the attempts, drills and laughs that belong to deleted users or exceed `MAX_ROWS`."""
    select_excess_sql = "SELECT rowid FROM {0} ORDER BY rowid DESC LIMIT -1 OFFSET ?"
    delete_excess_sql = f"DELETE FROM {{0}} WHERE rowid IN ({select_excess_sql})"
    accounts.database.write(
        (f"DELETE FROM daily_tries WHERE {IS_ORPHANED_SQL}", []),
        (f"DELETE FROM drills WHERE {IS_ORPHANED_SQL}", []),
        *(
            (delete_excess_sql.format(table_name), [MAX_ROWS])
            for table_name in ("daily_tries", "drills", "daily_laughs")
        ),
        ("DELETE FROM daily_laughs WHERE author NOT IN (SELECT owner FROM daily_tries)", []),
    )


def hash_origin(origin: str) -> str:
    """Return a short hash of a key or address group, so that bans can be matched without storing an
    address.
    """
    return hashlib.sha256(origin.encode()).hexdigest()[:16]
