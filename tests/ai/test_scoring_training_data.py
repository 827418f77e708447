"""The judge's training data and its generators. Training itself needs torch, and is not tested."""

from itertools import islice
from random import Random

import pytest

from ai.training.judge_model.batches import CARD_COUNT, NONSENSE_COUNT, BatchSampler
from ai.training.judge_model.dataset import load_cards, load_generic_texts, load_tricks
from ai.training.judge_model.nonsense import NonsenseGenerator
from ai.words.scoring.tokenizer import split_tokens
from benchmarks import held_out


@pytest.fixture(scope="module")
def cards():
    return load_cards("train")


def test_entries_for_one_prompt_are_merged_across_files(cards):
    (card,) = (card for card in cards if card.prompt == "The worst thing to find in your soup")
    assert {"half a fly", "soup within soup"} <= set(card.jokes)
    assert "a dead fly" in card.dull


def test_every_card_has_jokes_and_dull_answers(cards):
    assert all(card.jokes and card.dull for card in cards + load_cards("calibration"))


def test_no_unseen_benchmark_prompt_is_in_the_training_data(cards):
    trained = {card.prompt for card in cards + load_cards("calibration")}
    assert trained.isdisjoint(entry.card.prompt for entry in held_out.load_unseen_card_answers())


def test_every_template_has_a_topical_slot():
    assert all("TOPIC" in each.format(noun="TOPIC", other="x") for each in load_tricks().templates)


def test_generated_nonsense_is_never_a_real_answer(cards):
    generator = NonsenseGenerator(cards, load_tricks(), Random(0))
    for card in cards[::40]:
        real_answers = [split_tokens(text) for text in card.witty + card.dull]
        assert all(
            split_tokens(generator.generate_answer(card)) not in real_answers for _ in range(20)
        )


def test_batches_are_reproducible_and_have_nonsense_for_every_card(cards):
    def sample_batches():
        rng = Random(0)
        nonsense = NonsenseGenerator(cards[:100], load_tricks(), rng)
        return list(islice(BatchSampler(cards[:100], load_generic_texts(), nonsense, rng), 2))

    batches = sample_batches()
    assert batches == sample_batches()
    indices = [each.card_index for each in batches[0].examples if each.makes_sense is False]
    assert all(indices.count(index) >= NONSENSE_COUNT for index in range(CARD_COUNT))
