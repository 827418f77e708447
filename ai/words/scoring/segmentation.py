"""Segments an answer into words, splitting concatenations and repairing misspellings.

Each unknown token gets its minimum-cost segmentation, in bits, into words, misspelled words and
junk. A token that contains junk but is pronounceable counts as a coined word.
"""

import math
from collections.abc import Collection, Iterable
from enum import Enum, auto
from typing import NamedTuple

from ai.words.scoring import fuzzy_match
from ai.words.scoring.tokenizer import split_tokens
from ai.words.scoring.word_table import load_word_table

SPLIT_COST = 1.0
SPLIT_COST_IF_SPACED = 4.0  # someone who uses spaces seldom leaves one out
JUNK_START_COST = 9.0
JUNK_LETTER_COST = 4.4  # a tile drawn from the bag
EXPECTED_WORD_BONUS = 6.0
COMMON_PAIR_BONUS = 4.0
MAX_REPAIR_CANDIDATES = 4
GUESS_COST_MARGIN = 3.0  # a misspelling is more likely than junk
COINAGE_LENGTHS = range(3, 12)
# English words average 3 bits a letter, and shuffled tiles 6.
MAX_COINED_LETTER_COST, MAX_PUN_LETTER_COST = 4.2, 5.3
NUMBER_PLACEHOLDER = "ten"


class WordSource(Enum):
    SPELLED = auto()
    REPAIRED = auto()  # a dropped or sound-alike letter
    GUESSED = auto()  # a wrong or extra letter
    COINED = auto()  # unknown, but pronounceable
    JUNK = auto()


class Word(NamedTuple):
    text: str
    source: WordSource
    row: int | None = None
    typed_text: str = ""  # the original spelling, if it was repaired


class _Part(NamedTuple):
    letters: str
    is_word: bool


def count_letters(words: Iterable[Word]) -> int:
    return sum(len(word.text) for word in words)


def segment_text(
    text: str, expected_rows: Collection[int] = (), keep_spelling: bool = False
) -> list[Word]:
    """Return the words of `text`. An ambiguous misspelling prefers `expected_rows`.

    With `keep_spelling`, a pronounceable token is neither split nor repaired, as it may be a pun.
    """
    table = load_word_table()
    tokens = split_tokens(text)
    unknown = [token for token in tokens if token not in table.rows and not token.isdigit()]
    spans = fuzzy_match.find_word_spans(unknown)
    guesses = fuzzy_match.find_deletion_matches(unknown)
    split_cost = SPLIT_COST if len(tokens) == 1 else SPLIT_COST_IF_SPACED

    words: list[Word] = []
    for token in tokens:
        if token not in spans:
            row = table.rows[NUMBER_PLACEHOLDER if token.isdigit() else token]
            words.append(Word(token, WordSource.SPELLED, row))
            continue
        parts, cost = _split_token(token, spans[token], split_cost)
        has_junk = not all(part.is_word for part in parts)
        guess = guesses.get(token)
        if keep_spelling and _is_pronounceable(token, MAX_PUN_LETTER_COST):
            words.append(_create_coined_word(token, parts))
        elif guess and guess.cost < cost + GUESS_COST_MARGIN * has_junk:
            words.append(Word(table.get_word(guess.row), WordSource.GUESSED, guess.row, token))
        elif has_junk and _is_pronounceable(token, MAX_COINED_LETTER_COST):
            words.append(_create_coined_word(token, parts))
        else:
            for part in parts:
                words.append(_resolve_part(part, words[-1].row if words else None, expected_rows))
    return words


def normalize_text(text: str) -> str:
    return join_words(segment_text(text))


def join_words(words: Iterable[Word]) -> str:
    return " ".join(word.text for word in words)


def is_common_pair(first: Word, second: Word) -> bool:
    if first.row is None or second.row is None:
        return False
    return load_word_table().is_pair(first.row, second.row)


def _split_token(
    token: str, words_from: fuzzy_match.Spans, split_cost: float
) -> tuple[list[_Part], float]:
    """Return the minimum-cost split of `token` into words and junk, and its cost."""
    min_costs = [-split_cost] + [math.inf] * len(token)  # of each prefix, by length
    last_part = [(0, False)] * len(min_costs)
    junk_cost, junk_start = math.inf, 0  # of the best split that ends in junk
    for start, words in enumerate(words_from):
        prefix_cost = min_costs[start] + split_cost
        for length, cost in words:
            end = start + length
            if prefix_cost + cost < min_costs[end]:
                min_costs[end], last_part[end] = prefix_cost + cost, (start, True)
        if prefix_cost + JUNK_START_COST < junk_cost:
            junk_cost, junk_start = prefix_cost + JUNK_START_COST, start
        junk_cost += JUNK_LETTER_COST
        if junk_cost < min_costs[start + 1]:
            min_costs[start + 1], last_part[start + 1] = junk_cost, (junk_start, False)

    parts = []
    end = len(token)
    while end:
        start, is_word = last_part[end]
        parts.append(_Part(token[start:end], is_word))
        end = start
    return parts[::-1], min_costs[-1]


def _resolve_part(part: _Part, previous_row: int | None, expected_rows: Collection[int]) -> Word:
    table = load_word_table()

    def compute_context_cost(match: fuzzy_match.Match) -> float:
        follows = previous_row is not None and table.is_pair(previous_row, match.row)
        bonus = COMMON_PAIR_BONUS * follows + EXPECTED_WORD_BONUS * (match.row in expected_rows)
        return match.cost - bonus

    letters = part.letters
    if not part.is_word:
        return Word(letters, WordSource.JUNK)
    if letters in table.rows:
        return Word(letters, WordSource.SPELLED, table.rows[letters])
    row = min(
        fuzzy_match.find_matches(letters, MAX_REPAIR_CANDIDATES), key=compute_context_cost
    ).row
    if letters == table.get_word(row) + "s":
        return Word(letters, WordSource.SPELLED, row)
    return Word(table.get_word(row), WordSource.REPAIRED, row, letters)


def _create_coined_word(token: str, parts: Iterable[_Part]) -> Word:
    """Give `token` the row of its longest part, so that "sharknado" relates to sharks."""
    root = max(parts, key=lambda part: len(part.letters))
    return Word(token, WordSource.COINED, _resolve_part(root, None, ()).row)


def _is_pronounceable(letters: str, max_letter_cost: float) -> bool:
    if len(letters) not in COINAGE_LENGTHS:
        return False
    codes = [0, 0, *(ord(letter) - ord("a") + 1 for letter in letters), 0]
    cost = sum(map(load_word_table().letter_costs.item, codes, codes[1:], codes[2:], strict=False))
    return cost / (len(letters) + 1) < max_letter_cost
