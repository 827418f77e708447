"""Measures how often a random rack can spell one of a card's own answers."""

from collections import Counter
from functools import cache
from random import Random

from ai.words.answer_index import AnswerIndex
from engine.words.cards import Card
from engine.words.tiles import BAG, RACK_SIZE


@cache
def sample_racks(count: int) -> tuple[str, ...]:
    """Return `count` random racks, the same ones on every run."""
    bag, rng = sorted(Counter(BAG).elements()), Random(0)
    return tuple("".join(rng.sample(bag, RACK_SIZE)) for _ in range(count))


def compute_coverage(card: Card, rack_count: int = 200) -> float:
    """Return the fraction of `rack_count` sample racks that can spell an answer written for `card`.

    Expansions of its templates count too.
    """
    answer_index = AnswerIndex(card, turning=True)
    if not answer_index.texts:
        return 0
    fitting = (
        answer_index.compute_spellable_mask(answer_index.count_blanks_needed(rack)).any()
        for rack in sample_racks(rack_count)
    )
    return sum(map(bool, fitting)) / rack_count
