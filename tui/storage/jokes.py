"""Joke books: the answers that users have starred.

Hiding an answer or renaming a user updates all the books in that database.
"""

from collections.abc import Callable
from copy import replace
from pathlib import Path
from typing import override

import msgspec
from msgspec import Struct

from engine.errors import Illegal
from replays.editing import replace_name
from replays.jokes import Joke, JokeKey
from tui.storage.accounts import TABLE_RETENTION_DAYS
from tui.storage.database import LOCAL_USER_ID, Database, SqlStatement
from tui.storage.games import GameRepository
from tui.storage.repository import UserRepository, read_versioned_json

MAX_LOCAL_JOKES = 5000
MAX_JOKES_PER_USER = 300  # on a server
MAX_TOTAL_JOKES = 200_000

_MAX_FILE_BYTES = 10_000_000
_MATCHES_KEY_SQL = "game = ? AND round = ? AND place = ?"
_decode_joke = msgspec.json.Decoder(Joke).decode


class _JokeFileContents(Struct):
    jokes: list[Joke]


class JokeRepository(UserRepository):
    SUBJECT = "Your joke book"

    @property
    def retention_notice(self) -> str:
        """What to tell the user as they add a joke; empty unless they are a guest."""
        if not self.user.guest_code:
            return ""
        return f"A guest's lasts {TABLE_RETENTION_DAYS} days, and needs your seat code."

    def list_jokes(self) -> list[Joke]:
        """Return the jokes, most recently starred first."""
        query = "SELECT joke FROM jokes WHERE person = ? ORDER BY rowid DESC"
        return [_decode_joke(joke) for (joke,) in self._run_query(query, [self.user.id])]

    def update_jokes(self, replacements: dict[JokeKey, Joke | None]) -> None:
        """Replace each joke whose key is in `replacements`, or delete it if the value is None.

        Other keys are ignored.
        """
        self._run_transaction(
            *(_build_update_statement(self.user.id, *item) for item in replacements.items())
        )

    def toggle_joke(self, joke: Joke) -> bool:
        """Add `joke`, or remove it if present, and return whether it is now in the book.

        Raise `Illegal` if the book or the server is full, or `joke` has been hidden.
        """
        if self._count_rows(
            f"jokes WHERE person = ? AND {_MATCHES_KEY_SQL}", self.user.id, *joke.key
        ):
            self.update_jokes({joke.key: None})
            return False
        max_jokes = MAX_LOCAL_JOKES if self.user.id == LOCAL_USER_ID else MAX_JOKES_PER_USER
        if self._count_rows("jokes WHERE person = ?", self.user.id) >= max_jokes:
            raise Illegal(f"A joke book holds {max_jokes:,} jokes. Unstar some to make room.")
        if self._count_rows("jokes") >= MAX_TOTAL_JOKES:
            raise Illegal("This server has no room for more jokes.")
        # The user's screen may still show the game as it was before this answer was hidden.
        if self._count_rows(f"hidden_jokes WHERE {_MATCHES_KEY_SQL}", *joke.key):
            raise Illegal("That answer has been hidden.")
        if GameRepository(self.database).is_game_hidden(joke.game):
            raise Illegal("The operator has hidden that game.")
        self._run_transaction(self._build_insert_statement(joke))
        return True

    @override
    def _build_import_statements(self, path: Path) -> list[SqlStatement]:
        contents = read_versioned_json(path, _JokeFileContents, _MAX_FILE_BYTES, "stinker-jokes")
        return [self._build_insert_statement(joke) for joke in reversed(contents.jokes)]

    def _build_insert_statement(self, joke: Joke) -> SqlStatement:
        row = [self.user.id, *joke.key, msgspec.json.encode(joke)]
        return "INSERT OR IGNORE INTO jokes VALUES (?, ?, ?, ?, ?)", row

    def _count_rows(self, from_clause: str, *parameters: object) -> int:
        row_count: int = self._run_query(
            f"SELECT count(*) FROM {from_clause}", parameters
        ).fetchone()[0]
        return row_count


def hide_joke(database: Database, key: JokeKey) -> None:
    """Delete the joke with `key` from every user's joke book, and prevent it from being starred
    again.
    """
    database.write(
        (f"DELETE FROM jokes WHERE {_MATCHES_KEY_SQL}", key),
        ("REPLACE INTO hidden_jokes VALUES (?, ?, ?)", key),
    )


def rename_in_jokes(
    database: Database, old_name: str, new_name: str, is_old_name: Callable[[str], bool]
) -> None:
    """Replace `old_name`, and author names accepted by `is_old_name`, in the author and pitch of
    every stored joke.

    This includes jokes whose replay was deleted. As in a replay, the answer's text is unchanged.
    """
    query = "SELECT DISTINCT json_extract(CAST(joke AS TEXT), '$.author') FROM jokes"
    authors = {name.removesuffix("'s bot") for (name,) in database.read(query) if name}
    spellings, statements = {old_name, *filter(is_old_name, authors)}, []
    query = "SELECT person, joke FROM jokes WHERE instr(lower(CAST(joke AS TEXT)), lower(?))"
    for spelling in spellings:
        escaped_spelling = msgspec.json.encode(spelling).decode()[1:-1]
        for user_id, encoded_joke in database.read(query, [escaped_spelling]):
            joke = _decode_joke(encoded_joke)
            author, pitch = (
                replace_name(text, spellings, new_name) for text in (joke.author, joke.pitch)
            )
            statements.append(
                _build_update_statement(
                    user_id, joke.key, replace(joke, author=author, pitch=pitch)
                )
            )
    database.write(*statements)


def _build_update_statement(user_id: str, key: JokeKey, joke: Joke | None) -> SqlStatement:
    """Return the SQL and parameters that replace a user's joke with `joke`, or delete it if that is
    None.
    """
    if joke is None:
        return f"DELETE FROM jokes WHERE person = ? AND {_MATCHES_KEY_SQL}", [user_id, *key]
    row = [msgspec.json.encode(joke), user_id, *key]
    return f"UPDATE jokes SET joke = ? WHERE person = ? AND {_MATCHES_KEY_SQL}", row
