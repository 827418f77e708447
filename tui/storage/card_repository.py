"""Card storage in the accounts database: each room's cards, and each user's saved cards."""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress

import msgspec
from msgspec import Struct

from engine.errors import FileError, Illegal
from engine.text import format_count
from engine.words.cards import Card, normalize_prompt
from engine.words.parse_result import quote_excerpt, validate_answer, validate_prompt
from tui.storage.accounts import TABLE_RETENTION_DAYS, Accounts, User
from tui.storage.database import Database

MAX_EXAMPLES_PER_CARD = 12
MAX_SAVED_CARDS = 200  # per user
MAX_TOTAL_CARD_BYTES = 50_000_000  # for all rooms' cards, and separately for all saved cards


class RoomCard(Struct, frozen=True):
    card: Card
    author: str  # a user ID


class RoomCardRepository:
    def __init__(self, accounts: Accounts, room_code: str) -> None:
        self._database, self._room_code = accounts.database, room_code

    def load_cards(self) -> list[RoomCard] | None:
        """Return the room's stored cards, or None if none were ever stored or they cannot be
        decoded.
        """
        rows = self._database.read(
            "SELECT cards FROM tonight_cards WHERE code = ?", [self._room_code]
        )
        return next((_try_decode(encoded, list[RoomCard]) for (encoded,) in rows), None)

    def check_capacity(self) -> None:
        """Raise `Illegal` if all rooms' cards together have reached `MAX_TOTAL_CARD_BYTES`."""
        _check_capacity(self._database, "tonight_cards")

    def save_cards(self, cards: Sequence[RoomCard]) -> None:
        row = [self._room_code, msgspec.json.encode(cards), time.time()]
        self._database.write(("REPLACE INTO tonight_cards VALUES (?, ?, ?)", row))


class UserCardRepository:
    """Each user's saved cards, which they can import into a later room."""

    def __init__(self, accounts: Accounts) -> None:
        self._accounts = accounts

    def load_cards(self, user: User) -> tuple[Card, ...]:
        query = "SELECT cards FROM kept_cards WHERE person = ?"
        rows = self._accounts.database.read(query, [user.id])
        return next((tuple(_try_decode(encoded, list[Card]) or ()) for (encoded,) in rows), ())

    def save_cards(self, user: User, cards: Sequence[Card]) -> str:
        """Replace the saved cards of `user`, and return a message that says how long they are
        retained.

        Raise `Illegal` if a card is invalid or a limit is exceeded.
        """
        if len(cards) > MAX_SAVED_CARDS:
            raise Illegal(f"You can keep {MAX_SAVED_CARDS} cards. Delete some to make room.")
        if len(cards := sanitize_cards(cards)) > len(self.load_cards(user)):
            _check_capacity(self._accounts.database, "kept_cards")
        self._accounts.retain_user(user)
        row = [user.id, msgspec.json.encode(cards)]
        self._accounts.database.write(("REPLACE INTO kept_cards VALUES (?, ?)", row))
        summary = f"You have {format_count(len(cards), 'card')} kept"
        if user.key_fingerprint:
            return f"{summary} for next time."
        return (
            f"{summary} for {TABLE_RETENTION_DAYS} days. For them, "
            f"join with your code: {user.guest_code}"
        )


def sanitize_cards(cards: Iterable[Card]) -> tuple[Card, ...]:
    """Return `cards` validated, merged by prompt, and reduced to prompt and examples.

    Raise `Illegal` if a card is invalid or has too many examples.
    """
    cards_by_prompt: dict[str, Card] = {}
    for card in cards:
        try:
            prompt, answers = validate_prompt(card.prompt), [*map(validate_answer, card.examples)]
        except FileError as error:
            raise Illegal(f"{quote_excerpt(card.prompt)}: {error}") from error
        existing_card = cards_by_prompt.get(normalize_prompt(prompt), Card(prompt))
        examples = tuple(dict.fromkeys([*existing_card.answers, *answers]))
        if len(examples) > MAX_EXAMPLES_PER_CARD:
            raise Illegal(
                f"A card here has at most {MAX_EXAMPLES_PER_CARD} examples: {quote_excerpt(prompt)}"
            )
        cards_by_prompt[normalize_prompt(prompt)] = Card(existing_card.prompt, answers=examples)
    return tuple(cards_by_prompt.values())


def _check_capacity(database: Database, table_name: str) -> None:
    """Raise `Illegal` if the cards in the SQL table `table_name` have reached
    `MAX_TOTAL_CARD_BYTES`.
    """
    if (
        database.read(f"SELECT total(length(cards)) FROM {table_name}").fetchone()[0]
        >= MAX_TOTAL_CARD_BYTES
    ):
        raise Illegal("This server has no room for more cards.")


def _try_decode[T](encoded: bytes, target_type: type[T]) -> T | None:
    """Return the JSON `encoded` as a `target_type`, or None if it is invalid."""
    with suppress(ValueError, TypeError):
        return msgspec.json.decode(encoded, type=target_type)
    return None
