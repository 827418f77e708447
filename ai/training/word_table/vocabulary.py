"""Selects the table's words, and computes the costs of words and letter trigrams."""

import math
import re
from collections.abc import Collection, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from ai.words.scoring.word_table import MAX_WORD_LENGTH

COMMON_WORD_COUNT = 30_000  # rarer words must be short enough to be played
MAX_RARE_WORD_LENGTH = 9
MAX_FREQUENCY_COST = 22.0  # the counts make "moonbeam" rarer than it is at a party
RUDE_COST = 24.0  # last in the table, beyond the words that are repaired
EVERYDAY_COST = 16.5
CONTRACTION_COST = 12.0  # the counts give contractions no real figure
NAME_EXTRA_COST = 1.5
ABBREVIATION_COST = 20.0  # for "aus" and "sgd", or any junk would split into words
MAX_ABBREVIATION_LENGTH = 4
SHORT_WORDS = "a i am an as at be by do go he hi if in is it me my no of on or so to up us we"
LETTER_SMOOTHING = 0.05

_SPELLING = re.compile(f"(?=.*[aeiouy])[a-z]{{3,{MAX_WORD_LENGTH}}}")


def select_words(
    counts: Mapping[str, int], lexicon: Sequence[str], everyday: Sequence[str], rude: Sequence[str]
) -> dict[str, float]:
    """Return the words to keep and their costs, lowest cost first."""
    total = sum(counts.values())
    lexicon_words = set(lexicon)
    required = {*everyday, *SHORT_WORDS.split()}
    costs = dict.fromkeys(everyday, EVERYDAY_COST)
    for rank, word in enumerate(dict.fromkeys([*counts, *lexicon])):
        if "'" in word and word in counts:
            word, cost = word.replace("'", ""), CONTRACTION_COST
        elif word in required or _should_keep_word(word, rank, costs):
            cost = _compute_cost(word, counts.get(word, 1) / total, lexicon_words)
        else:
            continue
        costs[word] = min(cost, costs.get(word, math.inf))
    costs |= {word: RUDE_COST for word in rude if word in costs}
    return {word: costs[word] for word in sorted(costs, key=costs.__getitem__)}


def _should_keep_word(word: str, rank: int, kept: Collection[str]) -> bool:
    if not _SPELLING.fullmatch(word):
        return False
    # Segmentation finds a plain plural from its singular.
    is_plain_plural = word.endswith("s") and not word.endswith("ss") and word[:-1] in kept
    return rank < COMMON_WORD_COUNT or (len(word) <= MAX_RARE_WORD_LENGTH and not is_plain_plural)


def _compute_cost(word: str, frequency: float, lexicon_words: Collection[str]) -> float:
    cost = min(-math.log2(frequency), MAX_FREQUENCY_COST)
    if word in lexicon_words:
        return cost
    if word.title() in lexicon_words:
        return cost + NAME_EXTRA_COST
    is_abbreviation = len(word) <= MAX_ABBREVIATION_LENGTH and word[:-1] not in lexicon_words
    return max(cost, ABBREVIATION_COST) if is_abbreviation else cost


def compute_letter_costs(words: Sequence[str]) -> NDArray[np.float32]:
    """Return the trigram cost of each letter, which separates coined words from junk."""
    counts = np.full((27, 27, 27), LETTER_SMOOTHING)
    for word in words:
        codes = [0, 0, *(ord(letter) - ord("a") + 1 for letter in word), 0]
        for trigram in zip(codes, codes[1:], codes[2:], strict=False):
            counts[trigram] += 1
    costs: NDArray[np.float32] = np.log2(counts.sum(2, keepdims=True) / counts).astype(np.float32)
    return costs
