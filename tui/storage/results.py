"""The results of a server's finished games, which outlive their replay files.

A method that reads blocks, and any thread may call it.
"""

from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from typing import Any

import msgspec

from engine.profanity import mask_profanity
from replays.statistics import LeaderboardEntry, SeatResult, WinCount
from tui.storage.database import Database

# In the order of the fields of `SeatResult`.
_COLUMNS = (
    "game, kind, started, seat, name, person, bot, is_counted, is_ranked, is_masked, has_won,"
    " rounds_won, points"
)
_INSERT_SQL = f"INSERT OR IGNORE INTO results (position, {_COLUMNS}) VALUES ({','.join('?' * 14)})"
_USER_RESULTS_SQL = f"""
    SELECT {_COLUMNS} FROM results WHERE game IN (SELECT game FROM results WHERE person = ?)
    ORDER BY started, game, position
"""
_LEADERBOARD_SQL = """
    SELECT person, kind, count(*), sum(has_won), (
        SELECT name FROM results latest WHERE latest.person = results.person
        ORDER BY started DESC, rowid DESC LIMIT 1
    )
    FROM results WHERE is_ranked AND person IS NOT NULL GROUP BY person, kind
"""


class ResultRepository:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._revision = 0
        self._cached_leaderboard: tuple[object, list[LeaderboardEntry]] = (None, [])

    def add_results(self, results_by_game: Iterable[Sequence[SeatResult]]) -> None:
        """Store each game's results in one transaction. Those that are stored already stay."""
        self._database.write(
            *(
                (_INSERT_SQL, [position, game_id, game, started_at.isoformat(), *fields])
                for results in results_by_game
                for position, (game_id, game, started_at, *fields) in enumerate(results)
            )
        )
        self._revision += 1

    def replace_names(self, old_names: Collection[str], new_name: str) -> None:
        """Rename each human who has one of `old_names`."""
        statement = "UPDATE results SET name = ? WHERE name = ? AND bot IS NULL"
        self._database.write(*((statement, [new_name, old_name]) for old_name in old_names))
        self._revision += 1

    def list_human_names(self) -> list[str]:
        query = "SELECT DISTINCT name FROM results WHERE bot IS NULL"
        return [name for (name,) in self._database.read_committed(query)]

    def has_results(self, game_id: str) -> bool:
        return bool(
            self._database.read_committed("SELECT 1 FROM results WHERE game = ?", [game_id])
        )

    def list_game_ids_without_results(self) -> list[str]:
        query = "SELECT id FROM games WHERE id NOT IN (SELECT game FROM results)"
        return [game_id for (game_id,) in self._database.read_committed(query)]

    def list_results(self, user_id: str) -> list[list[SeatResult]]:
        """Return all the results of each game that `user_id` played in, oldest game first."""
        results = map(_decode_result, self._database.read_committed(_USER_RESULTS_SQL, [user_id]))
        return [list(group) for _, group in groupby(results, lambda result: result.game_id)]

    def get_leaderboard(self) -> list[LeaderboardEntry]:
        """Return the users under their latest names, by most wins and then by fewest games."""
        cache_key = self._revision, self._database.is_saved
        cached_key, entries = self._cached_leaderboard
        if cached_key != cache_key or not entries:
            entries = self._compute_leaderboard()
            self._cached_leaderboard = cache_key, entries
        return list(entries)

    def _compute_leaderboard(self) -> list[LeaderboardEntry]:
        entries: dict[str, LeaderboardEntry] = {}
        for user_id, game, game_count, win_count, name in self._database.read_committed(
            _LEADERBOARD_SQL
        ):
            entry = entries.setdefault(
                user_id, LeaderboardEntry(user_id=user_id, name=mask_profanity(name))
            )
            entry.by_game[game] = WinCount(game_count, win_count)
            entry.games += game_count
            entry.wins += win_count
        return sorted(
            entries.values(), key=lambda entry: (-entry.wins, entry.games, entry.name.casefold())
        )


def _decode_result(row: Sequence[Any]) -> SeatResult:
    """Convert a row of `_COLUMNS`, in which the time is text and the flags are integers."""
    return msgspec.convert(row, SeatResult, strict=False)
