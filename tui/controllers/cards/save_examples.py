"""Saves the humans' answers from a finished game as examples for their cards."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from engine.errors import Illegal
from engine.events import DraftChanged
from engine.text import format_count
from engine.words.cards import Card, normalize_prompt
from engine.words.parse_result import validate_answer
from engine.words.state import WordsState
from replays.replay import Replay
from tui.storage.card_store import CardEdit, CardStore, add_examples
from tui.storage.pack_files import ConversionRequiredError, FileCardStore


@dataclass(frozen=True)
class ExampleCandidate:
    """A human's answer, which may be saved as an example for its card."""

    prompt: str
    text: str  # normalized as an example
    author: str
    won: bool


def collect_human_answers(replay: Replay, start_seq: int = 0) -> list[ExampleCandidate]:
    """Return the answers that humans yelled at or after log entry `start_seq`, except hidden or
    masked ones.
    """
    results = replay.build_view(len(replay.entries) - 1).results
    human_yells = set(_iter_human_yells(replay, start_seq))
    return [
        ExampleCandidate(
            result.prompt, validate_answer(answer.text), answer.author, answer == result.winner
        )
        for round_index, result in enumerate(results)
        for answer in result.answers
        if (round_index, answer.seat, answer.text) in human_yells and not answer.is_hidden
    ]


def _iter_human_yells(replay: Replay, start_seq: int) -> Iterator[tuple[int, int, str]]:
    """Yield (round index, seat, text) for each answer that a human wrote and yelled at or after log
    entry `start_seq`.
    """
    # A substitute bot's draft stays in the tray when the human returns.
    bot_drafts = set()
    before: WordsState
    for entry, (before, after) in zip(replay.entries[1:], pairwise(replay.states), strict=True):
        event, round_index = entry.event, len(before.results)
        if isinstance(event, DraftChanged) and before.is_bot(event.seat):
            bot_drafts.add((round_index, event.seat, event.answer))
        for answer in after.yelled_answers[len(before.yelled_answers) :]:
            yelled = round_index, answer.seat, answer.text
            by_bot = answer.by_bot or before.is_bot(answer.seat) or yelled in bot_drafts
            if entry.seq >= start_seq and not by_bot:
                yield yelled


def filter_new_examples(
    answers: Sequence[ExampleCandidate], cards: Sequence[Card]
) -> list[ExampleCandidate]:
    """Return the `answers` to any of `cards` that are not yet among its examples, without
    duplicates.
    """
    cards_by_prompt, new_answers = {normalize_prompt(card.prompt): card for card in cards}, []
    for answer in answers:
        card = cards_by_prompt.get(key := normalize_prompt(answer.prompt))
        if card and (updated_card := add_examples(card, [answer.text])) != card:
            cards_by_prompt[key] = updated_card
            new_answers.append(answer)
    return new_answers


class ExampleSaver:
    """Tracks which answers are selected, and saves them as examples.

    The winning answers are selected initially, or all if none won. A file is converted only after
    confirmation.
    """

    def __init__(self, answers: Sequence[ExampleCandidate], stores: Sequence[CardStore]) -> None:
        self.answers, self._stores = answers, stores
        self.uses_disk = any(store.is_on_disk for store in stores)
        self.selected = {answer for answer in answers if answer.won} or set(answers)
        self.pending_conversion: FileCardStore | None = None

    @property
    def are_all_selected(self) -> bool:
        return len(self.selected) == len(self.answers)

    def toggle_answer(self, index: int) -> None:
        """Select or deselect the answer at `index`."""
        self.selected ^= {self.answers[index]}

    def toggle_all(self) -> None:
        """Select every answer, or none if all are already selected."""
        self.selected = set() if self.are_all_selected else set(self.answers)

    def save_examples(self) -> bool:
        """Add the selected answers to their cards, and return True.

        Raise `Illegal` if a card no longer exists.

        Return False if the store in `pending_conversion` must be converted first; calling again
        confirms that.
        """
        if confirmed_store := self.pending_conversion:
            self.pending_conversion = None
            confirmed_store.convert_to_toml()
        selected = [answer for answer in self.answers if answer in self.selected]
        for store in self._stores:
            try:
                _add_examples_to_store(selected, store)
            except ConversionRequiredError:
                assert isinstance(store, FileCardStore)
                self.pending_conversion = store
                return False
        existing_prompts = {
            normalize_prompt(card.prompt) for store in self._stores for card in store.own_cards
        }
        if unsaved_count := sum(
            normalize_prompt(answer.prompt) not in existing_prompts for answer in selected
        ):
            raise Illegal(
                f"{format_count(unsaved_count, 'answer')} could not be kept, as the card has gone."
            )
        return True


def _add_examples_to_store(answers: Sequence[ExampleCandidate], store: CardStore) -> None:
    """Reload `store`, and add each of `answers` as an example to the user's own card with the same
    prompt.
    """
    store.reload_cards()
    edits = []
    for card in store.own_cards:
        texts = (
            answer.text
            for answer in answers
            if normalize_prompt(answer.prompt) == normalize_prompt(card.prompt)
        )
        if (updated_card := add_examples(card, texts)) != card:
            edits.append(CardEdit(card, updated_card))
    if edits:
        store.apply_edits(edits)
