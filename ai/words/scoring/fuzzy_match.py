"""Finds the words that a letter sequence matches exactly or with one edit.

Every word, and every likely misspelling of the commoner ones, is one integer in a sorted array:
a hash of the spelling, then its cost, then the word's row. One vectorised search then matches every
substring of an answer, in a tenth of the memory that a dictionary of misspellings would take.
"""

from collections.abc import Iterator
from hashlib import shake_128
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.words.scoring.word_table import MAX_WORD_LENGTH, ROW_BITS, cache_once, load_word_table

REPAIRABLE_WORD_COUNT = 36_000
MIN_REPAIRABLE_LENGTH = 3

# The cost of each edit, in bits. Players drop or replace the letter that they lack.
ADDED_S_COST = 3.0  # a possessive, or a plural too rare to have a row
DROPPED_DOUBLE_COST = 4.0
SOUNDALIKE_COST = 5.0
DROPPED_LETTER_COST = 6.5
OTHER_VOWEL_COST = 7.0
EXTRA_LETTER_COST = 7.0
SOUNDALIKES = "ck kc cs sc sz zs iy yi qk gj jg vf wu uw"
VOWELS = "aeiou"

_COST_BITS = 8
_TAIL_BITS = _COST_BITS + ROW_BITS
_FILTER_BITS = 20
_STEPS_PER_BIT = 4
_ROW_MASK = (1 << ROW_BITS) - 1
_TAIL_MASK = (1 << _TAIL_BITS) - 1
_TAIL = np.uint64(_TAIL_MASK)
_HASH = ~_TAIL
_WEIGHTS = np.frombuffer(shake_128(b"slips").digest(8 * MAX_WORD_LENGTH), dtype="<u8")

type Letters = NDArray[np.uint8]
type Entries = NDArray[np.uint64]
type Spans = list[list[tuple[int, float]]]


class Match(NamedTuple):
    cost: float
    row: int


def find_matches(letters: str, limit: int) -> list[Match]:
    """Return up to `limit` words that match `letters`, lowest cost first."""
    key = _encode_letters(letters) @ _WEIGHTS[: len(letters)] & _HASH
    entries = build_index()
    start = entries.searchsorted(key)
    tails = (entries[start : start + limit] ^ key).tolist()
    return [_unpack_match(tail) for tail in tails if tail <= _TAIL_MASK]


def find_word_spans(tokens: list[str]) -> dict[str, Spans]:
    """Map each token to the (length, minimum cost) of the words that start at each index."""
    if not tokens:
        return {}
    text = " ".join(tokens)
    width = min(max(map(len, tokens)), MAX_WORD_LENGTH)
    windows = _encode_letters(text + " " * width)[np.arange(len(text))[:, None] + np.arange(width)]
    tails = _find_cheapest_entries((windows * _WEIGHTS[:width]).cumsum(axis=1))
    in_one_token = (windows != ord(" ")).cumprod(axis=1)  # else a match is a hash collision
    starts, last_offsets = ((tails <= _TAIL) * in_one_token).nonzero()
    costs = (tails[starts, last_offsets] >> ROW_BITS) / _STEPS_PER_BIT
    found: Spans = [[] for _ in text]
    for start, last_offset, cost in zip(
        starts.tolist(), last_offsets.tolist(), costs.tolist(), strict=True
    ):
        found[start].append((last_offset + 1, cost))
    offsets = accumulate((len(token) + 1 for token in tokens), initial=0)
    return {
        token: found[index : index + len(token)]
        for token, index in zip(tokens, offsets, strict=False)
    }


def find_deletion_matches(tokens: list[str]) -> dict[str, Match]:
    """Map each token to its best match after one deletion, which also covers a substitution."""
    trimmed = [
        (token, token[:index] + token[index + 1 :])
        for token in tokens
        if MIN_REPAIRABLE_LENGTH < len(token) <= MAX_WORD_LENGTH
        for index in range(len(token))
    ]
    if not trimmed:
        return {}
    spellings = np.array([letters for _, letters in trimmed], dtype=f"S{MAX_WORD_LENGTH}")
    tails = _find_cheapest_entries(_to_letter_matrix(spellings) @ _WEIGHTS).tolist()
    best_tails: dict[str, int] = {}
    for (token, _), tail in zip(trimmed, tails, strict=True):
        if tail <= best_tails.get(token, _TAIL_MASK) and tail & _ROW_MASK < REPAIRABLE_WORD_COUNT:
            best_tails[token] = tail
    return {token: _unpack_match(tail, EXTRA_LETTER_COST) for token, tail in best_tails.items()}


def _find_cheapest_entries(hashes: Entries) -> Entries:
    """Return the packed cost and row of each hash's best entry, or more than `_TAIL` if absent."""
    keys = hashes & _HASH
    tails = np.full_like(keys, _HASH)
    byte, bit = _get_filter_position(keys)
    candidates = (build_bit_filter().take(byte) & bit).nonzero()
    keys = keys[candidates]
    tails[candidates] = build_index().take(build_index().searchsorted(keys), mode="clip") ^ keys
    return tails


@cache_once
def build_bit_filter() -> NDArray[np.uint8]:
    """Return a one-hash Bloom filter of the index. Binary search is slow, and most keys miss."""
    bits = np.zeros(1 << _FILTER_BITS, dtype=np.uint8)
    for entries in np.array_split(build_index(), 32):  # in parts, to keep the peak of memory down
        np.bitwise_or.at(bits, *_get_filter_position(entries))
    return bits


def _get_filter_position(keys: Entries) -> tuple[NDArray[np.intp], NDArray[np.uint8]]:
    bit = (keys >> _TAIL_BITS).astype(np.uint8) & 7
    return (keys >> 64 - _FILTER_BITS).astype(np.intp), np.left_shift(1, bit, dtype=np.uint8)


def _unpack_match(tail: int, extra_cost: float = 0.0) -> Match:
    return Match((tail >> ROW_BITS) / _STEPS_PER_BIT + extra_cost, tail & _ROW_MASK)


def _encode_letters(letters: str) -> Letters:
    return np.frombuffer(letters.encode(), dtype=np.uint8)


def _to_letter_matrix(spellings: NDArray[np.bytes_]) -> Letters:
    """Return one zero-padded row of letters per spelling. Padding does not change a hash."""
    return spellings.view(np.uint8).reshape(-1, MAX_WORD_LENGTH)


@cache_once
def build_index() -> Entries:
    table = load_word_table()
    words = _to_letter_matrix(table.spellings)
    lengths = np.count_nonzero(words, axis=1)
    packed = bytearray()  # grows in place, where joining arrays would double the peak
    for length in range(1, MAX_WORD_LENGTH + 1):
        rows = np.flatnonzero(lengths == length)
        for word_rows, spellings, extra_cost in _generate_spellings(words[rows, :length], rows):
            keys = spellings @ _WEIGHTS[: spellings.shape[1]] & _HASH
            steps = ((table.costs[word_rows] + extra_cost) * _STEPS_PER_BIT).astype(np.uint64)
            packed += (keys | steps << ROW_BITS | word_rows.astype(np.uint64)).tobytes()
    entries = np.frombuffer(packed, dtype=np.uint64)
    entries.sort()
    return entries


def _generate_spellings(
    words: Letters, rows: NDArray[np.intp]
) -> Iterator[tuple[NDArray[np.intp], Letters, float]]:
    """Yield (rows, spellings, extra cost) for each edit of `words`, which have equal length."""
    length = words.shape[1]
    yield rows, words, 0.0
    if length < MIN_REPAIRABLE_LENGTH:
        return
    if length < MAX_WORD_LENGTH:
        yield rows, np.insert(words, length, ord("s"), axis=1), ADDED_S_COST

    words, rows = words[rows < REPAIRABLE_WORD_COUNT], rows[rows < REPAIRABLE_WORD_COUNT]
    swaps = [(pair[0], pair[1], SOUNDALIKE_COST) for pair in SOUNDALIKES.split()]
    swaps += [(old, new, OTHER_VOWEL_COST) for old in VOWELS for new in VOWELS if old != new]
    for old, new, cost in swaps:
        word_rows, positions = np.nonzero(words == ord(old))
        changed = words[word_rows]
        changed[np.arange(len(word_rows)), positions] = ord(new)
        yield rows[word_rows], changed, cost
    for index in range(length):
        shortened = np.delete(words, index, axis=1)
        doubled = (
            words[:, index] == words[:, index - 1] if index else np.zeros(len(words), dtype=bool)
        )
        yield rows[doubled], shortened[doubled], DROPPED_DOUBLE_COST
        if length > MIN_REPAIRABLE_LENGTH:
            yield rows[~doubled], shortened[~doubled], DROPPED_LETTER_COST
