"""Held-out answers, written by a model with no access to the packs or the judge's training data.

Never tune on them. Answers whose letters match an answer in a pack or the training data are
excluded.
"""

import tomllib
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ai.training.judge_model.dataset import load_cards, load_generic_texts
from ai.words.answer_index import get_answer_index
from engine.words.cards import Card
from engine.words.packs import load_builtin_packs
from engine.words.tiles import extract_tile_characters, normalize_answer

DATA_DIRECTORY = Path(__file__).parent / "data"


class HeldOutCard(NamedTuple):
    """A card and its held-out answers."""

    card: Card
    jokes: list[str]
    dull: list[str]
    topical: list[str]  # single words on the card's subject
    pitch: tuple[str, str]  # a joke, and a pitch for it


class RackAnswer(NamedTuple):
    """A held-out answer to `card`, spelled from `rack`."""

    card: Card
    rack: str
    answer: str


def normalize_letters(text: str) -> str:
    """Return the characters of `text` that need tiles, in lower case, for comparing answers."""
    return extract_tile_characters(normalize_answer(text)).lower()


@cache
def load_cards_by_prompt() -> dict[str, Card]:
    """Return every built-in card, keyed by its prompt."""
    return {card.prompt: card for pack in load_builtin_packs() for card in pack.cards}


def get_builtin_card(prompt: str) -> Card:
    """Return the built-in card with `prompt`, or raise `SystemExit` if there is none."""
    if prompt not in load_cards_by_prompt():
        raise SystemExit(
            f"{DATA_DIRECTORY} has answers to a card that is not in the deck: {prompt}"
        )
    return load_cards_by_prompt()[prompt]


def load_builtin_card_answers() -> list[HeldOutCard]:
    return [
        _build_held_out_card(get_builtin_card(entry["prompt"]), entry)
        for entry in load_data_file("deck")["card"]
    ]


def load_unseen_card_answers() -> list[HeldOutCard]:
    """Return the held-out answers to prompts that are in no pack."""
    return [
        _build_held_out_card(Card(entry["prompt"]), entry)
        for entry in load_data_file("unseen")["card"]
    ]


def load_rack_answers() -> list[RackAnswer]:
    return [
        RackAnswer(get_builtin_card(entry["prompt"]), entry["rack"], entry["answer"])
        for entry in load_data_file("racks")["card"]
    ]


def load_generic_lines(kind: str) -> list[str]:
    """Return held-out texts that suit any card. `kind` is "answers" (non-answers) or "pitches"."""
    known = set(map(normalize_letters, getattr(load_generic_texts(), kind)))
    return [text for text in load_data_file("stock")[kind] if normalize_letters(text) not in known]


def load_data_file(name: str) -> dict[str, Any]:
    """Return the parsed contents of `<name>.toml` in `DATA_DIRECTORY`."""
    return tomllib.loads((DATA_DIRECTORY / f"{name}.toml").read_text("utf-8"))


def _build_held_out_card(card: Card, entry: dict[str, Any]) -> HeldOutCard:
    """Return the answers in `entry`, without the jokes and dull answers that the packs or training
    data hold.
    """
    known = set(map(normalize_letters, [*get_answer_index(card, True).texts, *card.obvious]))
    known |= _load_training_answers()[card.prompt]
    jokes, dull = (
        [text for text in entry[kind] if normalize_letters(text) not in known]
        for kind in ("jokes", "dull")
    )
    return HeldOutCard(card, jokes, dull, entry["topical"], (entry["jokes"][0], entry["pitch"]))


@cache
def _load_training_answers() -> dict[str, set[str]]:
    """Return the normalized answers in the judge's training and calibration data, by prompt."""
    answers_by_prompt = defaultdict(set)
    for training_card in load_cards("train") + load_cards("calibration"):
        answers_by_prompt[training_card.prompt] |= set(
            map(normalize_letters, training_card.witty + training_card.dull)
        )
    return answers_by_prompt
