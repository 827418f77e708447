"""A room's own cards, shown as "tonight's cards": written by its members, and dealt only in its
games.
"""

from collections.abc import Sequence
from copy import replace
from functools import lru_cache
from typing import Protocol

from ai.game_setup import GameSetup, WordsSetup
from engine.clock import Clock
from engine.errors import Illegal
from engine.profanity import mask_profanity
from engine.table import AnyTable
from engine.text import format_count
from engine.words.cards import Card, Pack, normalize_prompt
from engine.words.deck import format_shortage_warning
from engine.words.events import PromptDrawn
from tui.rate_limit import RateLimit
from tui.rooms.chat import ChatLog
from tui.rooms.client_session import ClientSession
from tui.storage.accounts import Accounts
from tui.storage.card_repository import (
    MAX_EXAMPLES_PER_CARD,
    MAX_SAVED_CARDS,
    RoomCard,
    RoomCardRepository,
    UserCardRepository,
    sanitize_cards,
)
from tui.storage.card_store import PendingInput
from tui.storage.room_state import RoomState

__all__ = [
    "MAX_CARDS_PER_AUTHOR",
    "MAX_EXAMPLES_PER_CARD",
    "MAX_ROOM_CARDS",
    "MAX_SAVED_CARDS",
    "RoomCard",
    "RoomCards",
]  # fmt: skip

MAX_ROOM_CARDS = 200
MAX_CARDS_PER_AUTHOR = 60
EDIT_RATE_LIMIT, EDIT_RATE_WINDOW_SECONDS = 90, 60  # per user

_ANNOUNCEMENT_INTERVAL_SECONDS = 60  # minimum time between two announcements of one user's cards


class RoomCardsContext(Protocol):
    """The part of a room that `RoomCards` uses."""

    code: str
    setup: GameSetup
    host: ClientSession | None
    clients: list[ClientSession]
    chat: ChatLog
    state: RoomState

    @property
    def game(self) -> object: ...

    def get_display_name(self, client: ClientSession) -> str: ...

    def find_client(self, user_id: str | None) -> ClientSession | None: ...

    def reconcile_state(self) -> None:
        """Update, save and redisplay the room after a change."""
        ...

    def mask_text(self, text: str) -> str: ...


class RoomCards:
    """The cards written in one room.

    Each command takes the issuing client, and raises `Illegal` if it is not permitted.
    """

    def __init__(self, room: RoomCardsContext, clock: Clock, accounts: Accounts) -> None:
        self._room, self._accounts, self._user_repository = (
            room,
            accounts,
            UserCardRepository(accounts),
        )
        self._pending_inputs: dict[str, PendingInput] = {}  # by user ID
        self._room_repository = RoomCardRepository(accounts, room.code)
        self._cards: list[RoomCard] = []
        # While False, a game branched from a replay keeps that replay's room cards.
        self._is_in_use = False
        self._edit_limit = RateLimit(clock, EDIT_RATE_LIMIT, EDIT_RATE_WINDOW_SECONDS)
        self._announcement_limit = RateLimit(clock, 1, _ANNOUNCEMENT_INTERVAL_SECONDS)

    def __len__(self) -> int:
        return len(self._cards)

    def load_cards(self) -> None:
        """Load the room's cards from the accounts database."""
        stored_cards = self._room_repository.load_cards()
        self._cards, self._is_in_use = stored_cards or [], stored_cards is not None

    def may_add_cards(self, client: ClientSession) -> bool:
        """Return whether `client` is in the room, and it is between games of Stinker."""
        room = self._room
        return isinstance(room.setup, WordsSetup) and not room.game and client in room.clients

    def get_own_cards(self, client: ClientSession) -> tuple[Card, ...]:
        """Return the cards that the user of `client` has written in this room."""
        return tuple(
            room_card.card for room_card in self._cards if room_card.author == client.user.id
        )

    def set_own_cards(self, client: ClientSession, cards: Sequence[Card]) -> str:
        """Replace the cards of `client` with `cards`, omitting prompts that another user has
        already added.

        Return a message that counts those omitted, or "". Raise `Illegal` if a card is invalid or a
        limit is exceeded.
        """
        author_id = client.user.id
        others_cards = [room_card for room_card in self._cards if room_card.author != author_id]
        if not self.may_add_cards(client):
            raise Illegal("Cards are written at a table of Stinker, between games.")
        # Cards merged from two devices may already exceed the limit.
        if len(cards) > max(MAX_CARDS_PER_AUTHOR, len(self.get_own_cards(client))):
            raise Illegal(
                f"Each person can bring {MAX_CARDS_PER_AUTHOR} cards, and that makes {len(cards)}."
            )
        self._enforce_edit_limit(client)
        used_prompts, cards = (
            {normalize_prompt(room_card.card.prompt) for room_card in others_cards},
            sanitize_cards(cards),
        )
        own_cards = [
            RoomCard(card, author_id)
            for card in cards
            if normalize_prompt(card.prompt) not in used_prompts
        ]
        if len(others_cards) + len(own_cards) > MAX_ROOM_CARDS:
            raise Illegal(f"A table has room for {MAX_ROOM_CARDS} cards.")
        is_growing = len(others_cards) + len(own_cards) > len(self)
        if is_growing:
            self._room_repository.check_capacity()
        if is_growing and not self._announcement_limit.is_exhausted(author_id):
            self._announcement_limit.record_use(author_id)
            self._room.chat.add_announcement(
                f"{self._room.get_display_name(client)} has added cards for tonight."
            )
        for room_card in own_cards:
            # Cache the masking now, so that it does not delay the game's start.
            self._mask_if_family_friendly(room_card.card)
        # So that a guest's seat code restores these cards.
        if own_cards and not client.user.has_played:
            client.user.has_played = True
            self._accounts.save_user(client.user)
        self._save_and_notify(others_cards + own_cards)
        duplicate_count = len(cards) - len(own_cards)
        return (
            f"{format_count(duplicate_count, 'card was', 'cards were')} on the table already."
            if duplicate_count
            else ""
        )

    def list_visible_cards(self, client: ClientSession) -> list[RoomCard]:
        """Return the cards that `client` may see, masked as they would be dealt: all for the host,
        otherwise only their own.
        """
        visible_cards = (
            room_card for room_card in self._cards if self.may_remove_card(client, room_card)
        )
        return [
            RoomCard(self._mask_if_family_friendly(room_card.card), room_card.author)
            for room_card in visible_cards
        ]

    def get_author_name(self, card: RoomCard) -> str:
        """Return the display name of the author of `card`, or "someone who left"."""
        author = self._room.find_client(card.author)
        name = self._room.get_display_name(author) if author else "someone who left"
        return self._room.mask_text(name)

    def may_remove_card(self, client: ClientSession, card: RoomCard) -> bool:
        """Return whether `client` is in the room, and is the host or the author of `card`."""
        is_host_or_author = client is self._room.host or client.user.id == card.author
        return is_host_or_author and client in self._room.clients

    def remove_card(self, client: ClientSession, card: RoomCard) -> None:
        """Remove a card returned by `list_visible_cards`.

        A game that has already started keeps it.
        """
        if not self.may_remove_card(client, card):
            raise Illegal("Only the host or its author removes a card.")
        for room_card in self._cards:
            if room_card.author == card.author and card.card in (
                room_card.card,
                self._mask_if_family_friendly(room_card.card),
            ):
                self._save_and_notify([other for other in self._cards if other is not room_card])
                return

    def remove_cards_by_author(self, user_id: str) -> None:
        if any(room_card.author == user_id for room_card in self._cards):
            self._save_cards(
                [room_card for room_card in self._cards if room_card.author != user_id]
            )

    def transfer_cards(self, old_user_id: str, new_user_id: str) -> None:
        """Make `new_user_id`, the same human on another device, the author of the cards of
        `old_user_id`.
        """
        if any(room_card.author == old_user_id for room_card in self._cards):
            self._save_cards(
                [
                    RoomCard(room_card.card, new_user_id)
                    if room_card.author == old_user_id
                    else room_card
                    for room_card in self._cards
                ]
            )

    def save_pending_input(self, client: ClientSession, pending_input: PendingInput) -> None:
        """Retain the unsubmitted editor text of `client`, and discard that of users who are neither
        present nor queued.
        """
        room, pending_inputs = self._room, self._pending_inputs | {client.user.id: pending_input}
        self._pending_inputs = {
            author_id: author_input
            for author_id, author_input in pending_inputs.items()
            if author_input.text and (room.find_client(author_id) or author_id in room.state.queue)
        }

    def pop_pending_input(self, client: ClientSession) -> PendingInput | None:
        """Remove and return the unsubmitted editor text retained for `client`, or None."""
        return self._pending_inputs.pop(client.user.id, None)

    def save_to_account(self, client: ClientSession) -> str:
        """Add the room cards of `client` to their saved cards, and return a message that says how
        long they are retained.
        """
        if not (own_cards := self.get_own_cards(client)):
            raise Illegal("You have written no cards at this table.")
        self._enforce_edit_limit(client)
        return self._user_repository.save_cards(
            client.user, (*self._get_saved_cards_except(client, own_cards), *own_cards)
        )

    def list_importable_cards(self, client: ClientSession) -> tuple[Card, ...]:
        """Return the saved cards of `client` that they have not yet added to this room."""
        return self._get_saved_cards_except(client, self.get_own_cards(client))

    @property
    def shortage_warning(self) -> str:
        """A warning that the packs have too few cards for the number of rounds, or ""."""
        setup = self._room.setup
        return (
            format_shortage_warning(self._build_packs(setup), setup.rounds)
            if isinstance(setup, WordsSetup)
            else ""
        )

    def add_to_setup(self, setup: GameSetup) -> GameSetup:
        """Return `setup` with the room's cards as an extra pack, for a game that is about to start.

        A room card counts as recently seen only if it was played in this room.
        """
        if not isinstance(setup, WordsSetup):
            return setup
        packs = self._build_packs(setup)
        dealt_prompts = {
            room_card.card.prompt: self._mask_if_family_friendly(room_card.card).prompt
            for room_card in self._cards
        }
        played_prompts = [
            dealt_prompts[prompt]
            for prompt in self._room.state.cards_played
            if prompt in dealt_prompts
        ]
        room_prompts = set(dealt_prompts.values())
        other_prompts = (prompt for prompt in setup.recently_seen if prompt not in room_prompts)
        return replace(setup, packs=packs, recently_seen=(*played_prompts, *other_prompts))

    def remove_from_setup(self, setup: GameSetup) -> GameSetup:
        """Return `setup` without the pack of room cards, unless that is its only pack."""
        if not isinstance(setup, WordsSetup):
            return setup
        return replace(
            setup, packs=tuple(pack for pack in setup.packs if not pack.is_room_pack) or setup.packs
        )

    def record_played_cards(self, table: AnyTable) -> None:
        """Add the room cards that were drawn at `table` to the room's list of recently played
        prompts.
        """
        original_prompts = {
            self._mask_if_family_friendly(room_card.card).prompt: room_card.card.prompt
            for room_card in self._cards
        }
        drawn_prompts = (
            entry.event.prompt
            for entry in reversed(table.log)
            if isinstance(entry.event, PromptDrawn)
        )
        played_prompts, room_state = (
            (original_prompts[prompt] for prompt in drawn_prompts if prompt in original_prompts),
            self._room.state,
        )
        room_state.cards_played = [*dict.fromkeys((*played_prompts, *room_state.cards_played))][
            :MAX_ROOM_CARDS
        ]

    def _build_packs(self, setup: WordsSetup) -> tuple[Pack, ...]:
        """Return the packs of `setup`, with the pack of room cards rebuilt from the current
        cards.
        """
        if not self._is_in_use:
            return setup.packs
        packs = tuple(pack for pack in setup.packs if not pack.is_room_pack)
        if cards := tuple(
            self._mask_if_family_friendly(room_card.card) for room_card in self._cards
        ):
            packs += (Pack("tonight", "Tonight's cards", "", cards, is_room_pack=True),)
        return packs or setup.packs

    def _mask_if_family_friendly(self, card: Card) -> Card:
        """Return `card` as it would be dealt: with profanity masked if the room is
        family-friendly.
        """
        return _mask_card(card) if self._room.setup.family else card

    def _get_saved_cards_except(
        self, client: ClientSession, cards: Sequence[Card]
    ) -> tuple[Card, ...]:
        """Return the saved cards of `client` whose prompts match none of `cards`."""
        excluded_prompts = {normalize_prompt(card.prompt) for card in cards}
        return tuple(
            saved_card
            for saved_card in self._user_repository.load_cards(client.user)
            if normalize_prompt(saved_card.prompt) not in excluded_prompts
        )

    def _enforce_edit_limit(self, client: ClientSession) -> None:
        """Count one edit by `client`. Raise `Illegal` if they exceed the rate limit."""
        if self._edit_limit.is_exhausted(client.user.id):
            raise Illegal("That is a lot of changes. Please wait a minute.")
        self._edit_limit.record_use(client.user.id)

    def _save_and_notify(self, cards: list[RoomCard]) -> None:
        """Replace and store the room's cards, and reconcile the room's state."""
        self._save_cards(cards)
        self._room.reconcile_state()

    def _save_cards(self, cards: list[RoomCard]) -> None:
        """Replace the room's cards with `cards`, in memory and in the accounts database."""
        self._cards, self._is_in_use = cards, True
        self._room_repository.save_cards(cards)


@lru_cache(maxsize=10 * MAX_ROOM_CARDS)  # the host's screen calls this on every redraw
def _mask_card(card: Card) -> Card:
    """Return `card` with profanity masked in its prompt, and without the answers that contain
    profanity.
    """
    clean_answers = tuple(answer for answer in card.answers if mask_profanity(answer) == answer)
    return Card(mask_profanity(card.prompt), answers=clean_answers)
