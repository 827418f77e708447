"""`CardStore` implementations for a server's users.

They give no access to the server's own pack files.
"""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from functools import partial
from typing import override

from engine.errors import Illegal
from engine.text import format_count
from engine.words.cards import Card
from tui.rooms.client_session import ClientSession
from tui.rooms.room import Room
from tui.rooms.room_cards import MAX_CARDS_PER_AUTHOR, MAX_ROOM_CARDS
from tui.rooms.room_service import RoomService
from tui.storage.card_repository import MAX_SAVED_CARDS, RoomCard, UserCardRepository
from tui.storage.card_store import (
    CardEdit,
    Cards,
    CardStore,
    CardStoreAction,
    EditResult,
    PendingInput,
    apply_card_edits,
)


class _ClientCardStore(CardStore):
    """A store that applies edits by replacing all of one client's cards."""

    @abstractmethod
    def _replace_cards(self, cards: Cards) -> str:
        """Replace the client's own cards with `cards`, and return a status message, which may be
        empty.
        """

    @override
    def apply_edits(self, edits: Sequence[CardEdit]) -> EditResult:
        self.reload_cards()
        before = self.own_cards
        message = self._replace_cards(apply_card_edits(before, edits))
        if self.own_cards == before:
            raise Illegal(message)
        return EditResult(partial(self._undo_edit, before, self.own_cards), message)

    def _undo_edit(self, before: Cards, after: Cards) -> None:
        """Restore the cards to `before`. Raise `Illegal` if they no longer equal `after`."""
        self.reload_cards()
        if self.own_cards != after:
            raise Illegal("Your cards have been changed since, so this cannot be undone.")
        self._replace_cards(before)


class UserCardStore(_ClientCardStore):
    """The cards saved in a user's account."""

    name = "Your cards"

    def __init__(self, room_service: RoomService, client: ClientSession) -> None:
        self._repository, self._client = UserCardRepository(room_service.accounts), client
        self.reload_cards()

    @property
    @override
    def cards(self) -> Cards:
        return self._cards

    @property
    @override
    def input_hint(self) -> str:
        return "Type or paste cards, to bring to any table."

    @property
    @override
    def usage_text(self) -> str:
        return f"{len(self._cards)} of {MAX_SAVED_CARDS}"

    @override
    def reload_cards(self) -> None:
        self._cards = self._repository.load_cards(self._client.user)

    @override
    def _replace_cards(self, cards: Cards) -> str:
        message = self._repository.save_cards(self._client.user, cards)
        self.reload_cards()
        return message


class RoomCardStore(_ClientCardStore):
    """One client's cards in a room. For the host, the other users' cards are listed first."""

    name = "For tonight"

    def __init__(self, room: Room, client: ClientSession) -> None:
        self._room, self._room_cards, self._client = room, room.cards, client
        self._others_cards: dict[str, RoomCard] = {}  # by prompt, as last listed
        self._importable_count = len(self._room_cards.list_importable_cards(client))

    @property
    @override
    def input_hint(self) -> str:
        if self._importable_count:
            return (
                f"Type a card, paste a list, or bring the {self._importable_count} that you kept."
            )
        if self.own_cards:
            return "Type another card. Keep yours, and you can bring them next time."
        is_host = self._client is self._room.host
        visibility_text = "As host, you see everyone's." if is_host else "Only the host can peek."
        return f"Type a card, or paste a list. {visibility_text}"

    @property
    @override
    def cards(self) -> Cards:
        client = self._client
        visible_cards = (
            self._room_cards.list_visible_cards(client) if client is self._room.host else ()
        )
        self._others_cards = {
            room_card.card.prompt: room_card
            for room_card in visible_cards
            if room_card.author != client.user.id
        }
        return (*(room_card.card for room_card in self._others_cards.values()), *self.own_cards)

    @property
    @override
    def own_cards(self) -> Cards:
        return self._room_cards.get_own_cards(self._client)

    @property
    @override
    def usage_text(self) -> str:
        return f"{len(self.own_cards)} of your {MAX_CARDS_PER_AUTHOR}"

    @override
    def get_other_author(self, card: Card) -> str:
        other = self._others_cards.get(card.prompt)
        return self._room_cards.get_author_name(other) if other else ""

    @override
    def apply_edits(self, edits: Sequence[CardEdit]) -> EditResult:
        match edits:
            case [CardEdit(Card(prompt), None)] if other := self._others_cards.get(prompt):
                self._room_cards.remove_card(self._client, other)
                return EditResult(None)
        return super().apply_edits(edits)

    @override
    def save_pending_input(self, pending_input: PendingInput) -> None:
        self._room_cards.save_pending_input(self._client, pending_input)

    @override
    def pop_pending_input(self) -> PendingInput | None:
        return self._room_cards.pop_pending_input(self._client)

    @override
    def get_actions(self) -> Iterable[CardStoreAction]:
        if self.own_cards:
            yield CardStoreAction(
                "ctrl+s", "keep", partial(self._room_cards.save_to_account, self._client)
            )
        if self._importable_count:
            yield CardStoreAction(
                "ctrl+o", f"bring {self._importable_count}", self._import_saved_cards
            )

    @override
    def _replace_cards(self, cards: Cards) -> str:
        return self._room_cards.set_own_cards(self._client, cards)

    def _import_saved_cards(self) -> str:
        """Add as many of the user's saved cards to the room as fit, preferring the newest.

        Return a status message.
        """
        own_cards, saved_cards = (
            self.own_cards,
            self._room_cards.list_importable_cards(self._client),
        )
        capacity = min(
            MAX_CARDS_PER_AUTHOR - len(own_cards), MAX_ROOM_CARDS - len(self._room_cards)
        )
        # With no capacity, the resulting error names the limit.
        imported_cards = saved_cards[-capacity:] if capacity else saved_cards
        message = self._replace_cards((*own_cards, *imported_cards))
        self._importable_count = remaining_count = len(saved_cards) - len(imported_cards)
        overflow_text = (
            f" There is no room for the other {remaining_count}." if remaining_count else ""
        )
        return (
            f"Brought {format_count(len(self.own_cards) - len(own_cards), 'card')}.{overflow_text} "
            f"{message}"
        )
