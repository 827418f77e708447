"""Generates word salad, junk letters, echoes and misspellings."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from ai.training.judge_model.dataset import TrainingCard
from ai.training.judge_model.vocabulary import (
    ORDINARY_ROWS,
    extract_content_words,
    find_related_words,
)
from ai.words.scoring.penalties.function_words import FUNCTION_WORDS
from ai.words.scoring.segmentation import Word, segment_text
from ai.words.scoring.word_table import load_word_table
from engine.words.tiles import BAG

MISSPELLING_PROBABILITY = 0.2
KEEP_SPELLING_PROBABILITY = 0.5

_TILES = [letter.lower() for letter in Counter(BAG).elements()]
_VOWELS = "aeiouy"
_FUNCTION_WORDS = sorted(FUNCTION_WORDS)


def generate_salad(card: TrainingCard, themes: Sequence[str], rng: Random) -> str:
    """Return three or four words with no syntax."""
    count = rng.choice((3, 3, 4))
    pools = (
        [load_word_table().get_word(row) for row in rng.sample(ORDINARY_ROWS, count)],
        find_related_words(card.prompt),
        rng.choice(themes).split(),
        [word for text in card.witty + card.dull for word in extract_content_words(text)],
        _FUNCTION_WORDS,
    )
    return " ".join(rng.sample(rng.choices(pools, (2, 2, 4, 1, 1))[0], count))


def generate_junk(card: TrainingCard, rng: Random) -> str:
    """Return random tiles, alone or appended to an answer."""
    first, second = ("".join(rng.sample(_TILES, rng.randint(4, 8))) for _ in range(2))
    padded = f"{rng.choice(card.witty + card.dull)} {first}"
    return rng.choices((padded, f"{first} {second}", first), (6, 1, 1))[0]


def generate_echo(card: TrainingCard, rng: Random) -> str:
    words = card.prompt.split()
    start = rng.randrange(max(1, len(words) - 2))
    return " ".join(words[start : start + rng.randint(3, 5)])


def simulate_input(text: str, rng: Random) -> list[Word]:
    """Segment `text` in either of the judge's two ways, sometimes after misspelling it."""
    if rng.random() < MISSPELLING_PROBABILITY:
        letters = list(text)
        indices = [index for index, letter in enumerate(letters) if letter.isalpha()]
        for index in rng.sample(indices, min(len(indices), 1 + (len(indices) > 9))):
            substitute = rng.choice(_VOWELS if letters[index] in _VOWELS else _TILES)
            letters[index] = rng.choice(("", substitute))
        text = "".join(letters)
    return segment_text(text, keep_spelling=rng.random() < KEEP_SPELLING_PROBABILITY)
