"""The replay catalog's SQLite file. It is only a cache, so it is rebuilt after any error."""

import sqlite3
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from engine.events import VERSION
from engine.files import create_private_file

# Increment on any change to the table, to `GameSummary`, or to what the reader accepts.
_LAYOUT_VERSION = 7
_VERSION = 1000 * VERSION + _LAYOUT_VERSION
_BUSY_TIMEOUT_SECONDS = 2.0  # how long to wait for another process's lock

# `newest` and `stamps` are covering indexes, so counting and checking for changes read no rows.
_SCHEMA = f"""
    BEGIN IMMEDIATE;
    DROP TABLE IF EXISTS games;
    CREATE TABLE games (
        file BLOB PRIMARY KEY, stamp TEXT, written REAL, started REAL, id TEXT, kind TEXT,
        place TEXT, finished INTEGER, resumable INTEGER, search TEXT, game BLOB
    );
    CREATE INDEX newest ON games (started, file, finished, id);
    CREATE INDEX stamps ON games (file, stamp);
    CREATE INDEX ids ON games (id);
    PRAGMA user_version = {_VERSION};
    COMMIT;
"""
# sqlite reports text that is not UTF-8 in a damaged schema as a decoding error.
_RECOVERABLE_ERRORS = (sqlite3.Error, OSError, msgspec.DecodeError, UnicodeDecodeError)


class IndexDatabase:
    """One lazily opened connection, shared by threads."""

    def __init__(self, path: Path) -> None:
        self.generation = 0  # incremented whenever stored rows may have been lost
        self._path = path
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None

    def run_transaction[ResultT](self, work: Callable[[sqlite3.Connection], ResultT]) -> ResultT:
        """Call `work` in one transaction and return its result.

        On an error, retry after reopening the file, then after recreating it, then in memory.
        """
        with self._lock:
            for failure_count in range(3):
                try:
                    if failure_count == 2:  # reopening did not help
                        self._path.unlink(missing_ok=True)
                    with self._connection or self._open_connection(self._path) as connection:
                        return work(connection)
                except _RECOVERABLE_ERRORS as error:
                    self._close_connection()
                    if getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY"):
                        break  # the file is intact, but another process has locked it
            with self._open_connection(None) as connection:
                return work(connection)

    def close(self) -> None:
        with self._lock:
            self._close_connection()

    def _open_connection(self, path: Path | None) -> sqlite3.Connection:
        """Open the database at `path`, or in memory if None, and recreate its schema if
        outdated.
        """
        if path:
            create_private_file(path)  # SQLite gives its journal the same mode
        connection = sqlite3.connect(
            path or ":memory:", timeout=_BUSY_TIMEOUT_SECONDS, check_same_thread=False
        )
        self._connection = connection
        weakref.finalize(self, connection.close).atexit = False
        if connection.execute("PRAGMA user_version").fetchone() != (_VERSION,):
            connection.executescript(_SCHEMA)
        return connection

    def _close_connection(self) -> None:
        """Close the connection, if any, ignoring errors, and increment `generation`."""
        if self._connection:
            with suppress(sqlite3.Error):
                self._connection.close()
        self._connection = None
        self.generation += 1
