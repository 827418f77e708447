"""A searchable catalog of the replays in a directory. The index is only a cache of them.

Every method may block, and may be called from any thread. A query takes the `user_id` of the
requester. None is the local user, who sees every file. A server's user sees only the finished games
that the catalog's `GameAccess` lists: nothing in a file grants access to it.
"""

import os
import sqlite3
import stat
import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from copy import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple, Protocol

import msgspec

from engine.errors import FileError
from engine.text import strip_control_characters
from replays.index import IndexDatabase
from replays.locks import is_being_played
from replays.reader import read_replay
from replays.summary import (
    EPOCH,
    EXAMPLES_DIRECTORY,
    GameSummary,
    build_search_text,
    matches_search,
    parse_search_terms,
)

_BATCH_SIZE = 25  # files per commit and per progress report
_RECENT_PROMPT_GAME_COUNT = 20
_ID_IN_LIST_SQL = "id IN (SELECT value FROM json_each(?))"
_ORDER_NEWEST = "started DESC, file DESC"
_ORDER_LAST_PLAYED = "written DESC, file DESC"

_REPLAY_SUFFIXES = (".jsonl", ".jsonl.gz")


class GameAccess(Protocol):
    def list_readable_games(
        self, user_id: str, *, own_only: bool = False, game_id: str | None = None
    ) -> Mapping[str, bool]:
        """Return whether each game that `user_id` may read is private, by case-folded id.

        `own_only` keeps the games that the user played in, and `game_id` keeps only that game.
        """


class ReplayCatalog:
    def __init__(self, directory: Path, index_path: Path, access: GameAccess | None = None) -> None:
        """Index the replays in `directory`. Without `access`, only the local user sees any game."""
        self.directory, self._access = directory, access
        self._index = IndexDatabase(index_path)
        self._update_lock = threading.Lock()
        # The index's generation at the last complete refresh.
        self._refreshed_generation: int | None = None
        self._decoder = msgspec.msgpack.Decoder(
            GameSummary, dec_hook=lambda _, name: directory / os.fsdecode(bytes(name))
        )

    def refresh_index(
        self,
        on_progress: Callable[[int, int], object] | None = None,
        is_cancelled: Callable[[], bool] | None = None,
    ) -> None:
        """Bring the index up to date with the directory, reading only files that have changed.

        Between batches, call `on_progress(done, total)`, and stop if `is_cancelled()` is true.
        """
        for _ in range(3):  # retry if the index was lost meanwhile
            indexed = dict(self._index.run_transaction(_select_fingerprints))
            generation, on_disk = self._index.generation, scan_replay_versions(self.directory)
            deleted = [name for name in indexed if name not in on_disk]
            changed = [
                name
                for name, version in on_disk.items()
                if indexed.get(name) != version.fingerprint
            ]
            names = deleted + sorted(changed, key=on_disk.__getitem__, reverse=True)
            for done in range(0, len(names), _BATCH_SIZE):
                if is_cancelled and is_cancelled():
                    return
                if on_progress:
                    on_progress(done, len(names))
                self._sync_files(names[done : done + _BATCH_SIZE])
            if names and on_progress:
                on_progress(len(names), len(names))
            if generation == self._index.generation:
                self._refreshed_generation = generation
                return

    def index_file(self, path: Path) -> None:
        """Update the index for one file that was created, modified or deleted."""
        self._sync_files([os.fsencode(path.name)])

    def list_games(
        self,
        user_id: str | None,
        search: str = "",
        *,
        own_only: bool = False,
        offset: int = 0,
        limit: int | None = None,
    ) -> list[GameSummary]:
        """Return the games visible to `user_id` that match `search`, newest first.

        `own_only` keeps those that the user played in, or local games if `user_id` is None.
        """
        access = self._read_access(user_id, own_only)
        condition, parameters = _build_filter(access, search, own_only)
        games = self._select_games(condition, parameters, offset=offset, limit=limit)
        return _apply_access(games, access)

    def count_games(self, user_id: str | None, search: str = "", *, own_only: bool = False) -> int:
        """Return how many games `list_games` would return with no `offset` or `limit`."""
        condition, parameters = _build_filter(
            self._read_access(user_id, own_only), search, own_only
        )
        query = f"SELECT count(*) FROM games WHERE {condition}"
        return self._run_query(
            lambda connection: int(connection.execute(query, parameters).fetchone()[0])
        )

    def find_game(self, user_id: str | None, game_id: str) -> GameSummary | None:
        """Return the game with `game_id`, or None if there is none that `user_id` may see."""
        game_id = strip_control_characters(game_id).casefold()
        condition, parameters = _build_filter(access := self._read_access(user_id, game_id=game_id))
        games = self._select_games(f"{condition} AND id = ? AND id != ''", [*parameters, game_id])
        return next(iter(_apply_access(games, access)), None)

    def list_examples(self, search: str = "") -> list[GameSummary]:
        """Return the bundled example games that match `search`.

        No other listing or count has them.
        """
        return [game for game in _load_examples() if matches_search(game, search)]

    def list_recent_prompts(self, user_id: str | None) -> tuple[str, ...]:
        """Return the distinct prompts of the user's latest games, most recently drawn first."""
        condition, parameters = _build_filter(
            self._read_access(user_id, own_only=True), own_only=True
        )
        condition += " AND kind = 'words'"
        games = self._select_games(
            condition, parameters, _ORDER_LAST_PLAYED, limit=_RECENT_PROMPT_GAME_COUNT
        )
        return tuple(dict.fromkeys(prompt for game in games for prompt in reversed(game.prompts)))

    def list_resumable_games(self, origin: str) -> list[GameSummary]:
        """Return the resumable games from `origin`, last played first.

        It has no access check, so it must not be exposed to a remote user.
        """
        return self._select_games("resumable AND place = ?", [origin], _ORDER_LAST_PLAYED)

    def list_finished_games(self, game_ids: Collection[str]) -> list[GameSummary]:
        """Return the finished games in `game_ids`, newest first. It has no access check."""
        return self._select_games(*_build_filter(game_ids))

    def list_prunable_games(self, game_ids: Collection[str], keep_count: int) -> list[GameSummary]:
        """Return the games in `game_ids` except the `keep_count` finished and the `keep_count`
        resumable ones that were last played, oldest first. It has no access check.
        """
        parameters = [_encode_ids(game_ids)]
        return [
            game
            for status in ("finished", "resumable")
            for game in self._select_games(
                f"{status} AND {_ID_IN_LIST_SQL}", parameters, _ORDER_LAST_PLAYED, keep_count
            )[::-1]
        ]

    def delete_replay(self, path: Path) -> None:
        """Delete a replay file and its index row.

        Raise `FileError` if it is outside `directory`, is being played, or cannot be deleted.
        """
        if path.parent != self.directory:
            raise FileError("Only your own replays can be deleted.")
        if is_being_played(path):
            raise FileError("That game is being played, so it cannot be deleted.")
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise FileError(f"That replay cannot be deleted: {error.strerror}.") from error
        self.index_file(path)

    def close(self) -> None:
        self._index.close()

    def _read_access(
        self, user_id: str | None, own_only: bool = False, game_id: str | None = None
    ) -> Mapping[str, bool] | None:
        """Return the games that `user_id` may read, or None for all: the local user."""
        if user_id is None:
            return None
        if self._access is None:
            return {}
        return self._access.list_readable_games(user_id, own_only=own_only, game_id=game_id)

    def _sync_files(self, names: Sequence[bytes]) -> None:
        """Reindex each changed file in `names`, and delete the rows of those that no longer
        exist.
        """
        # Query the index again under the lock, as a concurrent refresh may already have done this.
        with self._update_lock:
            indexed = dict(
                self._index.run_transaction(
                    lambda connection: _select_fingerprints(connection, names)
                )
            )
            deleted, rows = [], []
            for name in names:
                path = self.directory / os.fsdecode(name)
                if (version := get_file_version(path)) is None:
                    deleted.append((name,))
                elif version.fingerprint != indexed.get(name):
                    rows.append(_build_row(*read_game_summary(path, version)))

            def write_rows(connection: sqlite3.Connection) -> None:
                connection.executemany("DELETE FROM games WHERE file = ?", deleted)
                connection.executemany(f"REPLACE INTO games VALUES ({','.join('?' * 11)})", rows)

            self._index.run_transaction(write_rows)

    def _select_games(
        self,
        condition: str,
        parameters: Sequence[object],
        order: str = _ORDER_NEWEST,
        offset: int = 0,
        limit: int | None = None,
    ) -> list[GameSummary]:
        """Return the games whose rows satisfy the SQL `condition`, sorted by the SQL `order`."""
        query = f"SELECT game FROM games WHERE {condition} ORDER BY {order} LIMIT ? OFFSET ?"
        parameters = [*parameters, -1 if limit is None else limit, offset]
        return self._run_query(
            lambda connection: [
                self._decoder.decode(game) for (game,) in connection.execute(query, parameters)
            ]
        )

    def _run_query[ResultT](self, query: Callable[[sqlite3.Connection], ResultT]) -> ResultT:
        """Return the result of `query`.

        If the index was lost since its last refresh, rebuild it and retry.
        """
        result = self._index.run_transaction(query)
        if self._refreshed_generation in (None, self._index.generation):
            return result
        self.refresh_index()
        return self._index.run_transaction(query)


@cache
def _load_examples() -> list[GameSummary]:
    """Return the summaries of the bundled example replays, sorted by file name."""
    on_disk = sorted(scan_replay_versions(EXAMPLES_DIRECTORY).items())
    return [
        read_game_summary(EXAMPLES_DIRECTORY / os.fsdecode(name), version)[0]
        for name, version in on_disk
    ]


def _select_fingerprints(
    connection: sqlite3.Connection, names: Sequence[bytes] = ()
) -> list[tuple[bytes, str]]:
    """Return `(file name, fingerprint)` for the indexed files in `names`, or for all if it is
    empty.
    """
    where_clause = f"WHERE file IN ({','.join('?' * len(names))})" if names else ""
    return connection.execute(f"SELECT file, stamp FROM games {where_clause}", names).fetchall()


def _build_filter(
    game_ids: Collection[str] | None, search: str = "", own_only: bool = False
) -> tuple[str, list[object]]:
    """Return the SQL condition and parameters for the finished games in `game_ids` that match
    `search`.

    If `game_ids` is None, any file may match, or with `own_only` any local game.
    """
    parameters: list[object] = []
    if game_ids is None:
        condition = "place = 'local'" if own_only else "1"
    else:
        condition = f"finished AND {_ID_IN_LIST_SQL}"
        parameters.append(_encode_ids(game_ids))
    for term in parse_search_terms(search):
        condition += " AND (instr(search, ?) OR id = ?)"
        parameters += [term, term]
    return condition, parameters


def _encode_ids(game_ids: Collection[str]) -> str:
    """Return `game_ids` as the parameter of `_ID_IN_LIST_SQL`."""
    return msgspec.json.encode(list(game_ids)).decode()


def _apply_access(games: list[GameSummary], access: Mapping[str, bool] | None) -> list[GameSummary]:
    """Return `games` with `private` taken from `access`, if given, instead of from their files."""
    if access is None:
        return games
    return [replace(game, private=access[game.id.casefold()]) for game in games]


def _build_row(game: GameSummary, version: FileVersion) -> tuple[object, ...]:
    """Return the column values of the `games` table for `game`."""
    return (
        os.fsencode(game.path.name),
        version.fingerprint,
        version.mtime,
        (game.started_at - EPOCH).total_seconds(),
        game.id.casefold(),
        game.game,
        game.origin,
        game.is_finished,
        game.is_resumable,
        build_search_text(game),
        msgspec.msgpack.encode(game, enc_hook=lambda path: os.fsencode(path.name)),
    )


class FileVersion(NamedTuple):
    mtime: float
    fingerprint: str  # differs once the file has changed


def scan_replay_versions(directory: Path) -> dict[bytes, FileVersion]:
    """Return the version of each replay file in `directory` by name, or {} if it is unreadable.

    Names are bytes, because a file name need not be valid text.
    """
    try:
        with os.scandir(directory) as entries:
            return {
                os.fsencode(entry.name): version
                for entry in entries
                if (version := get_file_version(entry))
            }
    except OSError:
        return {}


def get_file_version(file: Path | os.DirEntry[str]) -> FileVersion | None:
    """Return the file's version, or None unless it is a regular file with a replay's suffix.

    That excludes a named pipe, which reading would drain.
    """
    if not file.name.lower().endswith(_REPLAY_SUFFIXES):
        return None
    try:
        status = file.stat()
    except OSError:
        return None
    if not stat.S_ISREG(status.st_mode):
        return None
    return FileVersion(
        status.st_mtime, f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    )


def read_game_summary(path: Path, version: FileVersion) -> tuple[GameSummary, FileVersion]:
    """Return the summary of the replay at `path`, even if unreadable, and the version to index it
    under.

    After an OS error the version's fingerprint is empty, so that the file is retried.
    """
    try:
        return GameSummary.from_replay(path, read_replay(path)), version
    except FileError as error:
        if getattr(error.__cause__, "errno", None):  # an OS error, which may be transient
            version = FileVersion(version.mtime, "")
        return GameSummary.from_error(path, str(error), version.mtime), version
