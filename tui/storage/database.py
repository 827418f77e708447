"""The SQLite databases of a server and of local play, which have one schema.

A write never raises. If the file cannot be written, the database continues in memory, sets
`error_message`, and saves the changes once it can.
"""

import logging
import sqlite3
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, override

from engine.errors import FileError
from engine.files import create_private_file
from tui.storage.paths import get_local_database_path
from tui.storage.schema import MIGRATIONS, VERSION

type SqlParameters = Sequence[object] | Mapping[str, object]
type SqlStatement = tuple[str, SqlParameters]

LOCAL_USER_ID = "local"  # the only user of the local database
# Matches the rows of deleted users. The local user never expires.
IS_ORPHANED_SQL = f"person != '{LOCAL_USER_ID}' AND person NOT IN (SELECT id FROM people)"

# Short, because every table is blocked while another process holds the lock.
_SERVER_BUSY_TIMEOUT_SECONDS = 0.1
_LOCAL_BUSY_TIMEOUT_SECONDS = 2  # several windows share the local database
_LOCK_POLL_INTERVAL_SECONDS = 0.005
_LIST_COLUMNS_SQL = (
    "SELECT tables.name, columns.name FROM sqlite_master tables, pragma_table_info(tables.name)"
    " columns WHERE tables.type = 'table' AND tables.name NOT LIKE 'sqlite%'"
)
_RESTORE_ADVICE = "Restore it from a backup, or move it away to start an empty one"

log = logging.getLogger("stinker")


class Database:
    """A server's database, which only that process writes."""

    error_message = ""  # why changes are only in memory; empty if all are saved
    _file_connection: sqlite3.Connection | None = None
    _fallback_connection: sqlite3.Connection | None = None

    def __init__(self, path: Path) -> None:
        """Open or create the database at `path`, and migrate it.

        Raise `FileError` for an unusable file, which is left unchanged.
        """
        self.on_failure: Callable[[], object] = lambda: None
        self._path = path
        self._open_eagerly()

    @property
    def is_saved(self) -> bool:
        """Whether all changes are in the file, rather than only in the in-memory fallback."""
        return self._fallback_connection is None

    def read(self, query: str, parameters: SqlParameters = ()) -> sqlite3.Cursor:
        return self._get_connection().execute(query, parameters)

    def read_committed(self, query: str, parameters: SqlParameters = ()) -> list[Any]:
        """Return the rows of `query` from the file, ignoring the in-memory fallback.

        It has its own connection, so any thread may call it and a slow query blocks no other. An
        error is logged, and gives no rows.
        """
        try:
            with closing(_connect_with_option(self._path, "mode=ro")) as connection:
                return connection.execute(query, parameters).fetchall()
        except sqlite3.Error as error:
            log.error("The accounts cannot be read: %s", error)
            return []

    def write(self, *statements: SqlStatement) -> None:
        """Execute `statements` in one transaction. One that violates a constraint is dropped.

        If the file cannot be written, switch to an in-memory copy and call `on_failure`.
        """
        try:
            try:
                self._execute_transaction(self._get_connection(), statements)
            except sqlite3.DatabaseError as error:
                if not self.is_saved or not _is_storage_error(error):
                    raise
                self._start_fallback(error)
                self.on_failure()
                self._execute_transaction(self._get_connection(), statements)
        except sqlite3.Error as error:
            log.error("A change to the accounts is lost: %s", error)

    def flush_pending(self) -> None:
        """Try once to write to the file the changes that are only in memory."""
        if self._fallback_connection and self._file_connection:
            with suppress(sqlite3.Error):
                self._fallback_connection.backup(self._file_connection, progress=_raise_if_locked)
                self._end_fallback()

    def to_bytes(self) -> bytes:
        """Return the current contents, serialized as an SQLite database file."""
        return self._get_connection().serialize()

    def close(self) -> None:
        for connection in filter(None, (self._fallback_connection, self._file_connection)):
            connection.close()

    def _open_eagerly(self) -> None:
        self._file_connection = _open_file(self._path, _SERVER_BUSY_TIMEOUT_SECONDS)

    def _get_connection(self) -> sqlite3.Connection:
        connection = self._fallback_connection or self._file_connection
        assert connection
        return connection

    def _execute_transaction(
        self, connection: sqlite3.Connection, statements: Sequence[SqlStatement]
    ) -> None:
        if statements:
            with _begin_transaction(connection):
                for statement, parameters in statements:
                    connection.execute(statement, parameters)

    def _start_fallback(self, error: Exception) -> None:
        log.error("The accounts cannot be written, and are held in memory: %s", error)
        self._fallback_connection = _copy_to_memory(self._get_connection())
        self.error_message = str(error)

    def _end_fallback(self) -> None:
        if self._fallback_connection:
            self._fallback_connection.close()
        self._fallback_connection, self.error_message = None, ""


class LocalDatabase(Database):
    """The database of local play, which several processes write.

    The file is opened on first use, and an unusable one starts the fallback instead of raising.
    Each later call retries. Pending transactions are executed again on the file's current contents,
    so a statement must not overwrite a row with a value that was computed from an earlier read.
    """

    def __init__(self, path: Path) -> None:
        self._pending_transactions: deque[Sequence[SqlStatement]] = deque()
        super().__init__(path)

    @override
    def read(self, query: str, parameters: SqlParameters = ()) -> sqlite3.Cursor:
        self._synchronize_file()
        return super().read(query, parameters)

    @override
    def write(self, *statements: SqlStatement) -> None:
        self._synchronize_file()
        super().write(*statements)

    @override
    def flush_pending(self) -> None:
        if not self.is_saved:
            self._synchronize_file()

    @override
    def to_bytes(self) -> bytes:
        self._synchronize_file()
        return super().to_bytes()

    @override
    def close(self) -> None:
        """Make a last attempt at the pending transactions, and close. A later call reopens."""
        if self._pending_transactions:
            self._synchronize_file(is_last_attempt=True)
        super().close()
        self._end_fallback()
        self._file_connection = None
        self._pending_transactions.clear()

    @override
    def _open_eagerly(self) -> None:
        pass

    @override
    def _execute_transaction(
        self, connection: sqlite3.Connection, statements: Sequence[SqlStatement]
    ) -> None:
        super()._execute_transaction(connection, statements)
        if connection is self._fallback_connection:
            self._pending_transactions.append(statements)

    @override
    def _start_fallback(self, error: Exception) -> None:
        """Continue with a copy of the file if it is readable and valid, and otherwise empty."""
        self.error_message = str(error)
        try:
            if self._file_connection:
                self._fallback_connection = _copy_to_memory(self._file_connection)
                return
            # An immutable file needs no side files, which cannot be created on a full disk.
            with closing(_connect_with_option(self._path, "immutable=1")) as connection:
                _validate_database(connection)
                self._fallback_connection = _copy_to_memory(connection)
        except sqlite3.Error, FileError:
            self._fallback_connection = _open_connection(":memory:")
        _migrate_schema(self._fallback_connection, VERSION)

    def _synchronize_file(self, is_last_attempt: bool = False) -> None:
        """Open the file if it is closed, and execute the pending transactions on it."""
        if self._file_connection and self.is_saved:
            return
        # A retry does not wait for the lock, or every key press would.
        timeout_seconds = _LOCAL_BUSY_TIMEOUT_SECONDS if self.is_saved or is_last_attempt else 0
        try:
            connection = self._file_connection or _open_file(self._path, timeout_seconds)
            self._file_connection = connection
            _set_busy_timeout(connection, timeout_seconds)
            while self._pending_transactions:
                with suppress(sqlite3.IntegrityError):  # another process made the same change
                    self._execute_transaction(connection, self._pending_transactions[0])
                self._pending_transactions.popleft()
        except (FileError, sqlite3.Error) as error:
            if self.is_saved:
                self._start_fallback(error)
            self.error_message = str(error)
        else:
            _set_busy_timeout(connection, _LOCAL_BUSY_TIMEOUT_SECONDS)
            self._end_fallback()


def open_local_database() -> Database:
    """Return the database of local play, whose only user is `LOCAL_USER_ID`."""
    return LocalDatabase(get_local_database_path())


def serialize_database_file(path: Path) -> bytes:
    """Return a consistent copy of the database at `path`, which other processes may be writing.

    A damaged file is returned as it is. Raise `FileError` or `OSError` if it cannot be read.
    """
    try:
        with (
            closing(_connect_with_option(path, "mode=ro")) as source,
            closing(_copy_to_memory(source)) as copy,
        ):
            return copy.serialize()
    except sqlite3.OperationalError as error:
        raise FileError(f"{path}: {error}") from error
    except sqlite3.DatabaseError:
        return path.read_bytes()


def _open_file(path: Path, busy_timeout_seconds: float) -> sqlite3.Connection:
    """Create, validate and migrate the database at `path`, or raise `FileError`."""
    try:
        with ExitStack() as cleanup_on_error:
            create_private_file(path)  # SQLite gives its side files the same mode
            # Read-only, because closing would otherwise merge the write-ahead log into a damaged
            # file. Only a writer can roll back the journal of a process killed in `_enable_wal`.
            mode = "rw" if Path(f"{path}-journal").exists() else "ro"
            with closing(_connect_with_option(path, f"mode={mode}")) as connection:
                _set_busy_timeout(connection, busy_timeout_seconds)
                version = _validate_database(connection)
            connection = cleanup_on_error.enter_context(closing(_open_connection(path)))
            _set_busy_timeout(connection, busy_timeout_seconds)
            _enable_wal(connection, busy_timeout_seconds)
            if version < VERSION:
                _migrate_schema(connection, VERSION)
            cleanup_on_error.pop_all()
    except (OSError, sqlite3.Error, FileError) as error:
        raise FileError(f"{path}: {getattr(error, 'strerror', error)}") from error
    if 0 < version < VERSION:
        log.info("The accounts went from format version %d to %d", version, VERSION)
    return connection


def _open_connection(path: Path | str) -> sqlite3.Connection:
    """Open an SQLite connection to `path`, with foreign keys enforced."""
    connection = sqlite3.connect(path, autocommit=True)
    connection.execute("PRAGMA foreign_keys = ON")
    return connection


def _connect_with_option(path: Path, uri_option: str) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.absolute().as_uri()}?{uri_option}", uri=True, autocommit=True)


def _set_busy_timeout(connection: sqlite3.Connection, timeout_seconds: float) -> None:
    connection.execute(f"PRAGMA busy_timeout = {round(timeout_seconds * 1000)}")


def _enable_wal(connection: sqlite3.Connection, timeout_seconds: float) -> None:
    """Enable the write-ahead log, with which a commit survives a kill without a disk sync."""
    deadline = time.monotonic() + timeout_seconds
    while True:
        try:
            connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
            return
        except sqlite3.OperationalError as error:  # this pragma can ignore the busy timeout
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() >= deadline:
                raise
        time.sleep(_LOCK_POLL_INTERVAL_SECONDS)


def _copy_to_memory(source: sqlite3.Connection) -> sqlite3.Connection:
    with ExitStack() as cleanup_on_error:
        copy = cleanup_on_error.enter_context(closing(_open_connection(":memory:")))
        source.backup(copy, progress=_raise_if_locked)
        cleanup_on_error.pop_all()
    return copy


@contextmanager
def _begin_transaction(connection: sqlite3.Connection) -> Iterator[None]:
    """Hold the write lock within the block. Commit at its end, or roll back if it raises."""
    connection.execute("BEGIN IMMEDIATE")
    try:
        yield
        connection.execute("COMMIT")
    finally:
        if connection.in_transaction:
            connection.execute("ROLLBACK")


def _is_storage_error(error: sqlite3.DatabaseError) -> bool:
    """Return whether `error` is caused by the file, rather than by the statement."""
    return not isinstance(error, sqlite3.IntegrityError | sqlite3.ProgrammingError)


def _validate_database(connection: sqlite3.Connection) -> int:
    """Check the integrity and schema, and return the format version, or raise `FileError`."""
    try:
        connection.execute("BEGIN")  # one snapshot, as another process may be migrating
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > VERSION:
            raise FileError(f"made by a newer version of Stinker (format version {version})")
        is_intact = connection.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
        columns = set(connection.execute(_LIST_COLUMNS_SQL))
        connection.execute("COMMIT")
    except sqlite3.OperationalError:
        raise  # a read failure does not imply that the contents are damaged
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        raise FileError(f"it is damaged ({error}). {_RESTORE_ADVICE}.") from error
    if not is_intact:
        raise FileError(f"it is damaged. {_RESTORE_ADVICE}.")
    with closing(_open_connection(":memory:")) as reference_database:
        _migrate_schema(reference_database, version)
        if version < 0 or columns != set(reference_database.execute(_LIST_COLUMNS_SQL)):
            raise FileError(f"its tables are not those of Stinker's accounts. {_RESTORE_ADVICE}.")
    return version


def _migrate_schema(connection: sqlite3.Connection, end_version: int) -> None:
    """Apply the missing migrations up to `end_version` in one transaction."""
    with _begin_transaction(connection):
        # Read under the lock, as another process may have migrated first.
        (start_version,) = connection.execute("PRAGMA user_version").fetchone()
        if start_version < end_version:
            script = "".join(MIGRATIONS[start_version:end_version])
            connection.executescript(f"{script} PRAGMA user_version = {end_version};")


def _raise_if_locked(status: int, remaining: int, total: int) -> None:
    """Abort an SQLite backup, as its progress callback, if `status` says that the target is busy or
    locked.
    """
    # `backup` would retry indefinitely.
    if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        raise sqlite3.OperationalError("database is locked")
