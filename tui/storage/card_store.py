"""The interface to a collection of cards that one user can list and edit, wherever it is stored."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from copy import replace
from dataclasses import dataclass
from typing import Any, override

from engine.errors import Illegal
from engine.words.cards import Card, Pack
from engine.words.tiles import extract_tile_characters

type Cards = tuple[Card, ...]

EXAMPLE_FIELD_NAMES = ("great", "good", "answers")


@dataclass(frozen=True)
class CardEdit:
    """A replacement of `old` with `new`.

    If `old` is None it appends a card, and if `new` is None it deletes one.
    """

    old: Card | None
    new: Card | None


@dataclass(frozen=True)
class EditResult:
    """The outcome of a change: a function that undoes it, if that is possible, and a status
    message.
    """

    undo: Callable[[], object] | None
    message: str = ""


@dataclass(frozen=True)
class CardStoreAction:
    """An additional command that a card store offers, with its key."""

    key: str
    label: str
    action: Callable[[], str]  # returns a status message


@dataclass(frozen=True)
class PendingInput:
    """The unsubmitted text in the card editor when its screen closed."""

    text: str
    target_prompt: str | None = None  # set if the text is an example answer to this prompt
    replaced_text: str | None = None  # the row that was being edited


class CardStore(ABC):
    """An editable collection of cards.

    A change that fails raises a `StinkerError`, and has no effect.
    """

    name: str
    is_on_disk = False  # if True, operations are slow and may run on a worker thread
    read_only_reason = ""  # empty if the store is editable

    @property
    @abstractmethod
    def cards(self) -> Cards: ...

    @abstractmethod
    def apply_edits(self, edits: Sequence[CardEdit]) -> EditResult:
        """Apply and store `edits`, and return the means to undo them."""
        ...

    @property
    def own_cards(self) -> Cards:
        return tuple(card for card in self.cards if not self.get_other_author(card))

    @property
    def input_hint(self) -> str:
        """The text that prompts the user to type or paste cards."""
        return "Type a card, such as “Why Dad is always late”, or paste a whole list."

    @property
    def usage_text(self) -> str:
        """The card count against the store's limit, as display text, or "" if there is no limit."""
        return ""

    def reload_cards(self) -> None:  # noqa: B027
        """Reload the cards, to pick up any change made elsewhere."""

    def save_pending_input(self, pending_input: PendingInput) -> None:  # noqa: B027
        """Retain `pending_input` for `pop_pending_input`, in a store whose screen can be closed by
        another user's action.
        """

    def pop_pending_input(self) -> PendingInput | None:
        """Remove and return the input retained by `save_pending_input`, or None."""
        return None

    def get_other_author(self, card: Card) -> str:
        """Return the author's name if `card` is another user's, and otherwise "".

        Another user's card can be deleted, with no undo, but not edited.
        """
        return ""

    def get_actions(self) -> Iterable[CardStoreAction]:
        """Return the additional commands that this store currently offers."""
        return ()


class BuiltInCardStore(CardStore):
    read_only_reason = "These cards come with the game, so they cannot be changed."

    def __init__(self, pack: Pack) -> None:
        self.name, self._pack = pack.name, pack

    @property
    @override
    def cards(self) -> Cards:
        return self._pack.cards

    @override
    def apply_edits(self, edits: Sequence[CardEdit]) -> EditResult:
        raise Illegal(self.read_only_reason)


def apply_card_edits(cards: Cards, edits: Sequence[CardEdit]) -> Cards:
    """Return `cards` with `edits` applied.

    Raise `Illegal` if an edit's old card is not in `cards`.
    """
    changes = {edit.old: edit.new for edit in edits if edit.old}
    if not changes.keys() <= set(cards):
        raise Illegal("That card has just been changed somewhere else. Here it is as it is now.")
    added = (edit.new for edit in edits if not edit.old)
    return tuple(filter(None, (*(changes.get(card, card) for card in cards), *added)))


def add_examples(card: Card, examples: Iterable[str]) -> Card:
    """Return a copy of `card` with those of `examples` that it does not already have appended to
    its answers.
    """
    known_examples, answers = set(map(normalize_example, card.examples)), list(card.answers)
    for example in examples:
        if normalize_example(example) not in known_examples:
            known_examples.add(normalize_example(example))
            answers.append(example)
    return replace(card, answers=tuple(answers))


def replace_example(card: Card, old_example: str, new_example: str | None) -> Card:
    """Return a copy of `card` with `old_example` replaced in every example list, or deleted if
    `new_example` is None.
    """
    lists: dict[str, Any] = {
        field_name: tuple(
            filter(
                None,
                (
                    new_example if example == old_example else example
                    for example in getattr(card, field_name)
                ),
            )
        )
        for field_name in EXAMPLE_FIELD_NAMES
    }
    return replace(card, **lists)


def normalize_example(example: str) -> str:
    """Return a comparison key that is equal for answers that differ only in case, spaces and
    punctuation.
    """
    return extract_tile_characters(example.upper())
