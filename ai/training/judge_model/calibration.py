"""Builds what depends on the trained encoder: the example index and the regression's weights."""

import json
from collections.abc import Iterator, Sequence
from copy import replace
from enum import IntEnum
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ai.training.judge_model.dataset import TrainingCard
from ai.training.judge_model.noise import simulate_input
from ai.training.judge_model.nonsense import NonsenseGenerator
from ai.words.scoring.examples import EXAMPLES_FILE, STEPS_PER_UNIT, ExampleIndex, hash_text
from ai.words.scoring.model import encode_text
from ai.words.scoring.relevance import WEIGHTS_FILE, CardContext
from ai.words.scoring.segmentation import normalize_text
from ai.words.scoring.word_table import Vector
from engine.words.cards import Card
from engine.words.packs import load_builtin_packs

DIMENSIONS = 128
STRAY_COUNT, GENERATED_NONSENSE_COUNT = 12, 8  # per card
CUSTOM_EXAMPLE_COUNTS = (3, 6, 12, 25)
L2_PENALTY = 1e-4


class Label(IntEnum):
    """In the order of `ClassProbabilities`."""

    JOKE = 0
    DULL = 1
    STRAY = 2
    NONSENSE = 3


def save_example_index() -> None:
    cards = [card for pack in load_builtin_packs() for card in pack.cards]
    texts = sorted({text for card in cards for text in card.examples + card.obvious}, key=hash_text)
    embeddings = np.array([encode_text(normalize_text(text)).embedding for text in texts])
    _, axes = np.linalg.eigh(np.cov(embeddings.T))
    index = ExampleIndex(
        center=embeddings.mean(axis=0),
        axes=axes[:, -DIMENSIONS:].astype(np.float32),
        keys=np.array(list(map(hash_text, texts)), dtype=np.uint64),
        vectors=np.empty(0, dtype=np.int8),
    )
    quantized = np.rint(index.project_embeddings(embeddings) * STEPS_PER_UNIT).astype(np.int8)
    replace(index, vectors=quantized).save_arrays(EXAMPLES_FILE)


def save_weights(cards: Sequence[TrainingCard], nonsense: NonsenseGenerator, rng: Random) -> None:
    rows = [row for card in cards for row in _generate_rows(card, cards, nonsense, rng)]
    features, labels = zip(*rows, strict=True)
    weights = _fit_regression(torch.tensor(np.array(features)), torch.tensor(labels))
    lines = (json.dumps([round(weight, 3) for weight in row]) for row in weights.tolist())
    WEIGHTS_FILE.write_text("[\n" + ",\n".join(lines) + "\n]\n")


def _fit_regression(features: Tensor, labels: Tensor) -> Tensor:
    """Fit a multinomial logistic regression, in which the classes are equally likely."""
    weights = torch.zeros(features.shape[1], len(Label), requires_grad=True)
    class_weights = 1 / labels.bincount()
    optimizer = torch.optim.LBFGS([weights], max_iter=1000, line_search_fn="strong_wolfe")

    def compute_loss() -> Tensor:
        optimizer.zero_grad()
        error = functional.cross_entropy(features @ weights, labels, weight=class_weights)
        loss = error + L2_PENALTY * weights.square().sum()
        torch.autograd.backward(loss)
        return loss

    optimizer.step(compute_loss)
    return weights.detach()


def _generate_rows(
    card: TrainingCard, all_cards: Sequence[TrainingCard], nonsense: NonsenseGenerator, rng: Random
) -> Iterator[tuple[Vector, Label]]:
    other_jokes = [joke for other in all_cards if other is not card for joke in other.jokes]
    generated = [nonsense.generate_answer(card) for _ in range(GENERATED_NONSENSE_COUNT)]
    texts = {
        Label.JOKE: card.witty,
        Label.DULL: card.dull,
        Label.STRAY: rng.sample(other_jokes, STRAY_COUNT),
        Label.NONSENSE: [*card.nonsense, *generated],
    }
    answers = [(simulate_input(text, rng), label) for label in Label for text in texts[label]]
    for variant in _create_card_variants(card, rng):
        context = CardContext(variant)
        yield from ((context.compute_features(words), label) for words, label in answers if words)


def _create_card_variants(card: TrainingCard, rng: Random) -> list[Card]:
    """Return the card as it is dealt, and as a player's own card with a few examples."""
    for built_in in (each for pack in load_builtin_packs() for each in pack.cards):
        if built_in.prompt == card.prompt:
            examples = rng.sample(built_in.examples, rng.choice(CUSTOM_EXAMPLE_COUNTS))
            return [built_in, Card(card.prompt, answers=tuple(examples))]
    return [Card(card.prompt), Card(card.prompt, answers=card.jokes)]
