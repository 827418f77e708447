"""`python -m ai.training.judge_model [--deck-only] [--steps N]`"""

import argparse
from random import Random

import torch

from ai.training.judge_model import calibration, export
from ai.training.judge_model.batches import BatchSampler
from ai.training.judge_model.bert import load_pretrained_bert
from ai.training.judge_model.dataset import load_cards, load_generic_texts, load_tricks
from ai.training.judge_model.fine_tuning import STEP_COUNT, train_network
from ai.training.judge_model.network import Network
from ai.training.judge_model.nonsense import NonsenseGenerator

SEED = 0


def build_encoder(step_count: int) -> None:
    torch.manual_seed(SEED)
    export.save_tokenizer()
    cards, rng = load_cards("train"), Random(SEED)
    nonsense = NonsenseGenerator(cards, load_tricks(), rng)
    network = Network(load_pretrained_bert())
    train_network(network, BatchSampler(cards, load_generic_texts(), nonsense, rng), step_count)
    export.save_encoder(network)


def calibrate_encoder() -> None:
    cards, rng = load_cards("calibration"), Random(SEED)
    calibration.save_example_index()
    calibration.save_weights(cards, NonsenseGenerator(cards, load_tricks(), rng), rng)


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the judge's model.")
    parser.add_argument(
        "--deck-only", action="store_true", help="keep the encoder, and index the changed cards"
    )
    parser.add_argument("--steps", type=int, default=STEP_COUNT, help="training steps")
    arguments = parser.parse_args()
    if not arguments.deck_only:
        build_encoder(arguments.steps)
    calibrate_encoder()


if __name__ == "__main__":
    main()
