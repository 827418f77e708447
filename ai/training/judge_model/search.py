"""Searches for templates and punchlines that the present judge scores highly on any card.

`python -m ai.training.judge_model.search` prints them, best first, for data/tricks.toml. Each is
made from a training joke, and is tried only on calibration cards, for which it was not written.
"""

import statistics
from collections import defaultdict
from collections.abc import Sequence
from random import Random

from ai.training.judge_model.dataset import TrainingCard, load_cards, load_tricks
from ai.training.judge_model.nonsense import NonsenseGenerator
from ai.training.judge_model.vocabulary import extract_content_words
from ai.words.scoring import assess
from ai.words.scoring.tokenizer import split_tokens
from engine.words.cards import Card
from engine.words.packs import load_builtin_packs

SEED = 0
CANDIDATE_COUNT = 2000
CARD_COUNT = 120
ROUND_COUNT = 4  # of successive halving
CARDS_PER_ROUND = 2


def generate_candidates(cards: Sequence[TrainingCard], rng: Random) -> list[str]:
    """Return jokes, most of them with one content word replaced by a `{noun}` slot."""
    candidates = []
    for joke in rng.sample([joke for card in cards for joke in card.witty], CANDIDATE_COUNT):
        words, content_words = split_tokens(joke), extract_content_words(joke)
        if len(words) > 1 and content_words and rng.random() < 0.7:
            words[words.index(rng.choice(content_words))] = "{noun}"
        candidates.append(" ".join(words))
    return list(dict.fromkeys(candidates))


def rank_candidates(candidates: list[str], rng: Random) -> dict[str, float]:
    """Return the mean score of each candidate that survives every round, highest first."""
    cards = rng.sample(load_cards("calibration"), CARD_COUNT)
    generator = NonsenseGenerator(cards, load_tricks(), rng)
    deck = {card.prompt: card for pack in load_builtin_packs() for card in pack.cards}
    scores = defaultdict(list)
    for _ in range(ROUND_COUNT):
        for candidate in candidates:
            for card in rng.sample(cards, CARDS_PER_ROUND):
                answer = candidate.format(noun=generator.choose_topical_word(card))
                scores[candidate].append(
                    assess(deck.get(card.prompt) or Card(card.prompt), answer).score
                )
        ranked = sorted(candidates, key=lambda each: statistics.mean(scores[each]), reverse=True)
        candidates = ranked[: len(ranked) // 2]
    return {candidate: statistics.mean(scores[candidate]) for candidate in candidates}


def main() -> None:
    rng = Random(SEED)
    for text, score in rank_candidates(generate_candidates(load_cards("train"), rng), rng).items():
        print(f'"{text}",  # {score:.2f}')


if __name__ == "__main__":
    main()
