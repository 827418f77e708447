"""The bots' characters: preferences and dialogue lines, one file each in `character_data/`."""

import re
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from functools import cache
from pathlib import Path
from random import Random

import msgspec
from msgspec import Struct

_REGULAR_NAMES = ("truffle", "whiff", "pip", "hoot", "duchess", "gander")
_EXTRA_NAMES = ("barnacle", "sprocket", "gloam", "bounder", "ledger", "nettle")

type DialogueLines = tuple[str, ...]


class Mood(Enum):
    """The expression shown on a character's portrait."""

    AT_REST = auto()
    THINKING = auto()
    DELIGHTED = auto()
    CRESTFALLEN = auto()


class Character(Struct, frozen=True, forbid_unknown_fields=True):
    """A bot's name, preferences and dialogue lines.

    Lines are shown beside an answer, so none repeats it: an answer may be a whole sentence.
    """

    name: str
    about: str
    dawdle: float  # relative yell time: 0 is first, 1 is last
    taste: str  # keywords; it prefers answers that are similar to them
    likes: str  # a description of `taste` for display

    pitches: DialogueLines  # {word} is replaced by the answer's longest word
    # Reactions to a human's pitch. Neither these nor `musings` imply a verdict.
    on_a_pitch: DialogueLines
    musings: DialogueLines  # said while it judges
    verdicts: DialogueLines
    soft_spots: DialogueLines  # said when its `taste` decides a close call
    votes: DialogueLines
    wins: DialogueLines  # said on winning a round
    picked: DialogueLines  # said when a human judge picks its answer
    streaks: DialogueLines  # said on its own winning streak
    losses: DialogueLines
    awed: DialogueLines  # said on a human's winning streak
    triumphs: DialogueLines  # said on winning either game
    defeats: DialogueLines

    misspells: bool = False


@cache
def load_regular_characters() -> Mapping[str, Character]:
    """Return the six regular characters, who play both games, by name."""
    return _load_characters(_REGULAR_NAMES)


@cache
def load_all_characters() -> Mapping[str, Character]:
    """Return all characters by name, including the extras that only large tables use."""
    return {**load_regular_characters(), **_load_characters(_EXTRA_NAMES)}


def _load_characters(names: tuple[str, ...]) -> dict[str, Character]:
    """Parse the TOML file for each stem in `names`, and return the characters by display name."""
    paths = (Path(__file__).with_name("character_data") / f"{name}.toml" for name in names)
    characters = (msgspec.toml.decode(path.read_bytes(), type=Character) for path in paths)
    return {character.name: character for character in characters}


def choose_least_used_line(lines: Sequence[str], used_lines: Sequence[str], rng: Random) -> str:
    """Return a random one of the `lines` that occur least often in `used_lines`."""
    use_counts = [count_line_uses(line, used_lines) for line in lines]
    return rng.choice(
        [line for line, n in zip(lines, use_counts, strict=True) if n == min(use_counts)]
    )


def count_line_uses(line: str, used_lines: Sequence[str]) -> int:
    """Return how many of `used_lines` contain `line`.

    A line with {placeholders} is matched by its longest literal segment.
    """
    segment = max(re.split(r"\{\w+\}", line), key=len) if "{" in line else line
    return sum(segment in used_line for used_line in used_lines)
