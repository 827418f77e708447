"""Answer templates (a card's `frames`), such as "[leaky|rusty] [tub|sieve]" or "my {animal}"."""

import itertools
import math
import re
from collections.abc import Mapping, Sequence

from engine.errors import FileError

MAX_TEMPLATE_EXPANSIONS = 2000
MAX_CARD_EXPANSIONS = 10_000

type WordLists = Mapping[str, Sequence[str]]

_SLOT = re.compile(r"(\[[^\[\]{}]*\]|\{[^\[\]{}]*\})")


def parse_template(template: str, word_lists: WordLists) -> list[Sequence[str]]:
    """Return the alternatives for each slot of `template`.

    Fixed text is a slot with one alternative.

    Raise `FileError` for unbalanced brackets, an unknown word list or too many expansions.
    """
    alternatives: list[Sequence[str]] = []
    for index, part in enumerate(_SLOT.split(template)):
        if index % 2 == 0:
            if set(part) & set("[]{}|"):
                raise FileError("a frame's brackets must pair up and cannot nest")
            alternatives.append([part])
        elif part.startswith("["):
            alternatives.append(part[1:-1].split("|"))
        elif part[1:-1] in word_lists:
            alternatives.append(word_lists[part[1:-1]])
        else:
            raise FileError(f"there is no list {part}; the lists are {', '.join(word_lists)}")
    if math.prod(map(len, alternatives)) > MAX_TEMPLATE_EXPANSIONS:
        raise FileError(f"a frame may make at most {MAX_TEMPLATE_EXPANSIONS:,} answers")
    return alternatives


def check_expansion_count(templates: Sequence[str], word_lists: WordLists) -> None:
    """Raise `FileError` if a card's `templates` together expand to more answers than a bot can
    score at once.
    """
    if (
        sum(math.prod(map(len, parse_template(template, word_lists))) for template in templates)
        > MAX_CARD_EXPANSIONS
    ):
        raise FileError(f"a card's frames may make at most {MAX_CARD_EXPANSIONS:,} answers in all")


def expand_template(template: str, word_lists: WordLists) -> list[str]:
    """Return every distinct answer that `template` produces."""
    combinations = itertools.product(*parse_template(template, word_lists))
    return list(dict.fromkeys(" ".join("".join(words).split()) for words in combinations))
