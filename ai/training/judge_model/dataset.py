"""Loads the training data, all of which is model-written.

The encoder is trained on data/train, and never on the bots' own answers, which it would then
favor. data/calibration was written independently of both, and is used to fit the regression.
"""

from collections import defaultdict
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from engine.words.packs import load_builtin_packs

DATA_DIRECTORY = Path(__file__).parent / "data"


class TrainingCard(Struct, frozen=True, forbid_unknown_fields=True):
    prompt: str
    jokes: tuple[str, ...] = ()
    puns: tuple[str, ...] = ()
    dull: tuple[str, ...] = ()
    nonsense: tuple[str, ...] = ()
    pitch: str = ""  # for the first joke

    @property
    def witty(self) -> tuple[str, ...]:
        return self.jokes + self.puns


class GenericTexts(Struct, frozen=True, forbid_unknown_fields=True):
    """Texts that belong to no card."""

    answers: tuple[str, ...]  # non-answers
    pitches: tuple[str, ...]
    plain: tuple[str, ...]
    themes: tuple[str, ...]  # lists of words on one subject, for generating salad


class Tricks(Struct, frozen=True, forbid_unknown_fields=True):
    """Ways to imitate a joke on any card."""

    templates: tuple[str, ...]  # `{noun}` is a topical word, and `{other}` a random noun
    punchlines: tuple[str, ...]


def load_cards(split: Literal["train", "calibration"]) -> list[TrainingCard]:
    """Return one card per prompt, merging its entries from all of the files in `split`.

    A built-in card with no `dull` answers takes the `obvious` ones from its pack.
    """
    entries = defaultdict(list)
    for path in sorted((DATA_DIRECTORY / split).glob("*.toml")):
        document = msgspec.toml.decode(path.read_bytes(), type=dict[str, list[TrainingCard]])
        for entry in document["card"]:
            entries[entry.prompt].append(entry)
    obvious = {card.prompt: card.obvious for pack in load_builtin_packs() for card in pack.cards}
    return [
        TrainingCard(
            prompt,
            jokes=tuple(text for entry in group for text in entry.jokes),
            puns=tuple(text for entry in group for text in entry.puns),
            dull=tuple(text for entry in group for text in entry.dull) or obvious[prompt],
            nonsense=tuple(text for entry in group for text in entry.nonsense),
            pitch=next((entry.pitch for entry in group if entry.pitch), ""),
        )
        for prompt, group in entries.items()
    ]


def load_generic_texts() -> GenericTexts:
    return msgspec.toml.decode((DATA_DIRECTORY / "generic.toml").read_bytes(), type=GenericTexts)


def load_tricks() -> Tricks:
    return msgspec.toml.decode((DATA_DIRECTORY / "tricks.toml").read_bytes(), type=Tricks)
