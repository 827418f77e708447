"""Extraction of the people, things and locations that a prompt mentions."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from engine.errors import Illegal
from engine.words.answer_templates import WordLists
from engine.words.tiles import normalize_answer

_SENTENCE_END = re.compile(r"(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bDr)\.|[?!:\"]")
_WORD = re.compile(r"[^\W\d_]+(?:'\w*)?")
_PLURALS = [
    (re.compile(f"{ending}$"), instead)
    for ending, instead in (("s", ""), ("(?<=[sxzho])es", ""), ("ies", "y"), ("ves", "f"))
]
_WORDS_BEFORE_LOCATIONS = frozenset({"in", "at", "to", "of", "on", "from", "the", "a", "an"})


class Nouns(Struct, frozen=True, forbid_unknown_fields=True):
    """The word lists in nouns.toml, all in the singular."""

    names: frozenset[str]  # recognized even at the start of a sentence
    not_names: frozenset[str]  # capitalized, but not a person
    beings: frozenset[str]
    things: frozenset[str]
    places: frozenset[str]


@cache
def load_nouns() -> Nouns:
    return msgspec.toml.decode((Path(__file__).parent / "nouns.toml").read_bytes(), type=Nouns)


def extract_subjects(prompt: str) -> WordLists:
    """Return values for the slots {who}, {thing} and {place}: the first of each in `prompt`, if
    any.
    """
    values_by_slot: dict[str, list[str]] = {"who": [], "thing": [], "place": []}
    for sentence in _SENTENCE_END.split(prompt.replace("’", "'")):
        for slot, value in _iter_mentions(_WORD.findall(sentence)):
            values_by_slot[slot] = values_by_slot[slot] or [value]
    return values_by_slot


def _iter_mentions(raw_words: list[str]) -> Iterator[tuple[str, str]]:
    """Yield `(slot, value)` for each person, thing or location among one sentence's words."""
    words = list(map(_normalize_word, raw_words))
    # Capitalization means nothing in a prompt that is in upper case or title case.
    is_case_significant = any(word.islower() and len(word) > 3 for word in raw_words)

    def classify_word(index: int) -> tuple[str, str] | None:
        """Return `(slot, value)` if the word at `index` is a name or a known noun, or else None."""
        word = words[index]
        if word in load_nouns().names:
            return "who", word
        if noun := _classify_noun(word):
            return noun
        if is_case_significant and index > 0 and len(word) > 1 and raw_words[index][:2].istitle():
            is_location = (
                words[index - 1] in _WORDS_BEFORE_LOCATIONS and "'" not in raw_words[index]
            )
            return None if is_location or word in load_nouns().not_names else ("who", word)
        return None

    mentions = [classify_word(index) for index in range(len(words))]
    for word, current, following in zip(raw_words, mentions, [*mentions[1:], None], strict=False):
        # "Bus driver" is about a driver and "Uncle Ray" about Ray, but "Ray's car" about both.
        if current and (not following or "'" in word):
            yield current


def _classify_noun(word: str) -> tuple[str, str] | None:
    """Return `(slot, value)` if `word` or its singular is a known noun, or else None."""
    known = load_nouns()
    for singular in (word, *(ending.sub(replacement, word) for ending, replacement in _PLURALS)):
        if singular in known.beings:
            return "who", f"the {singular}"
        if singular in known.places:
            return "place", singular
        if singular in known.things:
            return "thing", singular
    return None


def _normalize_word(word: str) -> str:
    """Return `word` in lower-case tile letters, without any 's, or "" if tiles cannot spell it."""
    try:
        return normalize_answer(word.partition("'")[0]).lower()
    except Illegal:
        return ""
