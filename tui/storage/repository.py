"""The contract of the repositories of a user's data, and the import of their former JSON files."""

from abc import ABC, abstractmethod
from pathlib import Path
from sqlite3 import Cursor
from typing import Annotated, ClassVar

import msgspec
from msgspec import Meta, Struct

from engine.errors import FileError
from engine.files import read_with_limit
from engine.text import collapse_whitespace, convert_to_utf8
from tui.storage.accounts import Accounts, User
from tui.storage.database import SqlParameters, SqlStatement

_JSON_VERSION = 1  # the only version that either file had


class UserRepository(ABC):
    """One kind of one user's data, in the server's database or in the local one.

    A database that cannot be opened or written raises nothing: the change takes effect in memory,
    `error_message` is set, and the write is retried. A change that is not allowed raises `Illegal`.
    """

    SUBJECT: ClassVar[str]  # names the data in `error_message`

    def __init__(self, accounts: Accounts, user: User, import_path: Path | None = None) -> None:
        """`import_path` is a JSON file of an earlier release, which is imported once on first use.

        It is never changed. While it is unreadable, each call retries it.
        """
        self.database, self.user = accounts.database, user
        self._accounts, self._import_path = accounts, import_path
        self._import_error_message = ""

    @property
    def error_message(self) -> str:
        """Why data was unsaved or missing as of the last call, for display; otherwise empty."""
        if cause := self.database.error_message.rstrip("."):
            return f"{self.SUBJECT} cannot be saved yet: {cause}."
        return self._import_error_message

    @abstractmethod
    def _build_import_statements(self, path: Path) -> list[SqlStatement]:
        """Return the statements that merge the file at `path`, or raise `FileError`."""

    def _run_query(self, query: str, parameters: SqlParameters) -> Cursor:
        self._import_file()
        return self.database.read(query, parameters)

    def _run_transaction(self, *statements: SqlStatement) -> None:
        self._import_file()
        self._accounts.retain_user(self.user)
        self.database.write(*statements)

    def _import_file(self) -> None:
        if not (path := self._import_path):
            return
        self._import_error_message = ""
        query = "SELECT 1 FROM imported_files WHERE name = ?"
        if not self.database.read(query, [path.name]).fetchall():
            try:
                statements = self._build_import_statements(path)
            except FileError as error:
                if not isinstance(error.__cause__, FileNotFoundError):
                    self._import_error_message = (
                        f"{path.name} cannot be read: {error}. It is left as it is. "
                        f"Mend it or move it out of {path.parent}."
                    )
                    return
            else:
                # The primary key rolls the transaction back if another process imported first.
                marker = "INSERT INTO imported_files VALUES (?)", [path.name]
                self.database.write(marker, *statements)
        self._import_path = None


class _VersionHeader(Struct):
    version: Annotated[int, Meta(ge=1)]
    format: str = ""


def read_versioned_json[ContentsT: Struct](
    path: Path, contents_type: type[ContentsT], max_bytes: int, expected_format: str = ""
) -> ContentsT:
    """Decode the JSON file at `path` as `contents_type`.

    Raise `FileError` if it is missing, unreadable, invalid, larger than `max_bytes`, of a newer
    version, or not of `expected_format`.
    """
    data = read_with_limit(path, max_bytes)
    if len(data) > max_bytes:
        raise FileError(f"it is over the limit of {max_bytes // 1_000_000} MB")
    try:
        header = msgspec.json.decode(data := convert_to_utf8(data), type=_VersionHeader)
        if header.format != expected_format:
            raise FileError("it is some other kind of file")
        if header.version > _JSON_VERSION:
            raise FileError(f"a newer Stinker made it (format version {header.version})")
        return msgspec.json.decode(data, type=contents_type)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise FileError(f"it is damaged ({collapse_whitespace(str(error))[:100]})") from error
