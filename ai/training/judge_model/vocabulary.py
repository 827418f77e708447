"""Word pools from which negative examples are generated."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from ai.training.judge_model.dataset import TrainingCard
from ai.words.scoring.embeddings import embed_text
from ai.words.scoring.penalties.function_words import ARTICLES, FUNCTION_WORDS
from ai.words.scoring.tokenizer import split_tokens
from ai.words.scoring.word_table import Vector, load_word_table

ORDINARY_ROWS = range(150, 25_000)
NEIGHBOR_COUNT = 60


@cache
def extract_content_words(text: str) -> list[str]:
    return [word for word in split_tokens(text) if word not in FUNCTION_WORDS and len(word) > 2]


def find_nouns(cards: Sequence[TrainingCard]) -> list[str]:
    """Return the words that follow an article and end a noun phrase anywhere in `cards`."""
    nouns = set()
    for card in cards:
        for text in (card.prompt, *card.witty, *card.dull):
            words = [*split_tokens(text), "of"]
            for (before, word), after in zip(pairwise(words), words[2:], strict=False):
                if before in ARTICLES and word not in FUNCTION_WORDS and after in FUNCTION_WORDS:
                    nouns.add(word)
    return sorted(nouns)


@cache
def find_related_words(text: str) -> list[str]:
    """Return the `NEIGHBOR_COUNT` ordinary words that are most similar to `text`."""
    similarities = _load_ordinary_vectors() @ embed_text(text)
    indices = (-similarities).argsort()[:NEIGHBOR_COUNT].tolist()
    return [load_word_table().get_word(ORDINARY_ROWS[index]) for index in indices]


@cache
def _load_ordinary_vectors() -> Vector:
    return load_word_table().get_vectors(ORDINARY_ROWS)
