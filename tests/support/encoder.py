"""A stub for the judge's encoder, whose 8-bit arithmetic differs slightly between processors."""

import numpy as np

from ai.words.fallback_answers.ranking import rank_fallback_answers
from ai.words.scoring import model
from ai.words.scoring.relevance import get_card_context

WIDTH = 384


class StubEncoder:
    """Returns pseudo-random outputs that depend only on the tokens."""

    def run(self, _outputs, inputs):
        rng = np.random.RandomState(inputs["tokens"][0])
        embedding = rng.standard_normal(WIDTH)
        embedding /= np.linalg.norm(embedding)
        queries = np.outer([30, 0, 0], embedding)
        biases = [9, rng.normal(1, 2), 4]
        style_logits = [9.0, 0, 0, 0]
        return [np.float32([output]) for output in (embedding, queries, biases, style_logits)]


def clear_encoding_caches():
    for cached in (model.encode_text, get_card_context, rank_fallback_answers):
        cached.cache_clear()
