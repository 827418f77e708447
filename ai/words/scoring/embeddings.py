"""Text embeddings from the word table: the weighted mean of the words' vectors."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ai.words.scoring.segmentation import segment_text
from ai.words.scoring.word_table import Vector, cache_once, load_word_table

HALF_WEIGHT_COST = 13.0  # a word as rare as "cat" counts half, and "the" almost nothing
WEIGHT_STEEPNESS = 0.7


@lru_cache(maxsize=512)
def embed_text(text: str) -> Vector:
    """Return a read-only unit vector for `text`, or zeros if none of its words is known."""
    vector = _average_rows([word.row for word in segment_text(text) if word.row is not None])
    vector.flags.writeable = False
    return vector


def compute_similarity(text: str, topic: str) -> float:
    """Return the cosine similarity of two texts: about 0 if unrelated, 1 if identical."""
    return float(embed_text(text) @ embed_text(topic))


def _average_rows(rows: Sequence[int]) -> Vector:
    return _normalize_vector(get_word_weights(rows) @ load_word_table().get_vectors(rows))


def get_word_weights(rows: Sequence[int]) -> Vector:
    return _compute_all_weights().take(rows)


@cache_once
def _compute_all_weights() -> Vector:
    costs = load_word_table().costs.astype(np.float32)
    odds: Vector = np.exp2(WEIGHT_STEEPNESS * (costs - HALF_WEIGHT_COST))
    return odds / (1 + odds)


def _normalize_vector(vector: Vector) -> Vector:
    return vector / (float(vector @ vector) ** 0.5 or 1.0)
