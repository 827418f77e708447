"""Classifies an answer as a joke for a card, a dull answer, another card's joke or nonsense."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ai.words.scoring.examples import load_example_index
from ai.words.scoring.model import Style, compute_softmax, encode_text
from ai.words.scoring.segmentation import Word, join_words, segment_text
from ai.words.scoring.word_features import compute_cohesion, compute_relatedness, get_content_rows
from ai.words.scoring.word_table import DATA_DIRECTORY, Vector, cache_once, load_word_table
from engine.words.cards import Card

WEIGHTS_FILE = DATA_DIRECTORY / "weights.json"
# An example this similar is the answer itself. It is ignored, so that bots gain no advantage.
SAME_ANSWER_SIMILARITY = 0.85
NEIGHBOR_COUNT = 3
FULL_WEIGHT_EXAMPLE_COUNT = 40


class ClassProbabilities(NamedTuple):
    joke: float
    dull: float
    stray: float  # a joke for another card
    nonsense: float


class CardContext:
    """The encodings of a card's prompt and examples, which all of its answers are compared to."""

    def __init__(self, card: Card) -> None:
        self.prompt_words = segment_text(card.prompt)
        self.prompt_rows = frozenset(word.row for word in self.prompt_words if word.row is not None)
        self._prompt_encoding = encode_text(card.prompt)
        self._prompt_content_rows = get_content_rows(self.prompt_words)
        jokes, self._joke_vectors = load_example_index().get_vectors(card.examples)
        _, self._obvious_vectors = load_example_index().get_vectors(card.obvious)
        self._joke_content_rows = [get_content_rows(segment_text(joke)) for joke in jokes]

    def classify_answer(self, words: Sequence[Word]) -> ClassProbabilities:
        logits = self.compute_features(words) @ load_weights()
        return ClassProbabilities(*compute_softmax(logits).tolist())

    def compute_features(self, words: Sequence[Word]) -> Vector:
        """Return the regression's input. Features of examples are 0 on a card that has none."""
        table, encoding = load_word_table(), encode_text(join_words(words))
        word_vectors = table.get_vectors(get_content_rows(words))
        logits = [1, *self._prompt_encoding.compute_logits(encoding)]
        general = [
            *logits,
            *np.delete(encoding.style_logits - encoding.style_logits[Style.NORMAL], Style.NORMAL),
            *compute_relatedness(word_vectors, table.get_vectors(self._prompt_content_rows)),
            *compute_cohesion(words),
        ]

        projected = load_example_index().project_embeddings(encoding.embedding)
        to_jokes, to_obvious = self._joke_vectors @ projected, self._obvious_vectors @ projected
        others = np.flatnonzero(to_jokes < SAME_ANSWER_SIMILARITY).tolist()
        joke_rows = [row for index in others for row in self._joke_content_rows[index]]
        from_jokes = [
            *logits,
            *_summarize_similarities(to_jokes[others]),
            *compute_relatedness(word_vectors, table.get_vectors(joke_rows)),
        ]
        from_obvious = [*logits, *_summarize_similarities(to_obvious)]

        joke_weight = min(1, len(others) / FULL_WEIGHT_EXAMPLE_COUNT) ** 0.5
        obvious_weight = min(1, len(to_obvious))
        parts = general, joke_weight * np.array(from_jokes), obvious_weight * np.array(from_obvious)
        return np.concatenate(parts, dtype=np.float32)


def _summarize_similarities(similarities: Vector) -> tuple[float, float, float]:
    """Return the maximum, the mean of the top `NEIGHBOR_COUNT`, and the mean; zeros if empty."""
    if not len(similarities):
        return 0, 0, 0
    ranked = np.sort(similarities)
    return float(ranked[-1]), float(ranked[-NEIGHBOR_COUNT:].mean()), float(ranked.mean())


@lru_cache(maxsize=128)
def get_card_context(card: Card) -> CardContext:
    return CardContext(card)


@cache_once
def load_weights() -> Vector:
    """Return a row per feature, and a column per field of `ClassProbabilities`."""
    return np.array(json.loads(WEIGHTS_FILE.read_bytes()), dtype=np.float32)
