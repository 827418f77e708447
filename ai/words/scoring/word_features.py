"""Word-level features of an answer, from the word table.

A sentence embedding is an average, so one topical word can hide an unrelated one. These features
look at each word separately.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from ai.words.scoring.penalties.function_words import FUNCTION_WORDS
from ai.words.scoring.segmentation import Word, is_common_pair
from ai.words.scoring.word_table import Vector, load_word_table

SAME_WORD_SIMILARITY = 0.85  # inflections of one word are at least this similar


def get_content_rows(words: Iterable[Word]) -> list[int]:
    """Return the word-table rows of the words that have one and are not function words."""
    return [word.row for word in words if word.row is not None and word.text not in FUNCTION_WORDS]


def compute_relatedness(answer_vectors: Vector, reference_vectors: Vector) -> list[float]:
    """Match each answer word to its most similar reference word, and summarize the similarities.

    Return their minimum, mean and maximum, and whether any word is shared. All four are 0 if
    either argument is empty.
    """
    if not len(answer_vectors) or not len(reference_vectors):
        return [0.0] * 4
    best = (answer_vectors @ reference_vectors.T).max(axis=1).tolist()
    return [min(best), sum(best) / len(best), max(best), float(max(best) >= SAME_WORD_SIMILARITY)]


def compute_cohesion(words: Sequence[Word]) -> list[float]:
    """Return features of how well `words` go together, regardless of the card."""
    vectors = load_word_table().get_vectors(get_content_rows(words))
    similarities = (vectors @ vectors.T)[np.triu_indices(len(vectors), k=1)].tolist()
    pairs = list(pairwise(words))
    forward = [is_common_pair(first, second) for first, second in pairs]
    backward = [is_common_pair(second, first) for first, second in pairs]
    return [
        float(not vectors.size),
        float(len(vectors) == 1),
        float(not pairs),
        min(similarities, default=0.0),
        sum(forward) / max(1, len(pairs)),
        sum(backward) / max(1, len(pairs)),
    ]
