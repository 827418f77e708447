"""How often an attacker's tricks win a round against two `medium` bots.

python -m benchmarks.tricks [TRICKS.toml]

The file has a `[[trick]]` table for each, with a `name` and `answers`, a table of prompt to answer.
The bots are limited by their racks, and the attacker is not.
"""

import argparse
import statistics
import tomllib
from pathlib import Path
from random import Random

from ai.characters import load_regular_characters
from ai.levels import Level
from ai.words.answer_selection import AnswerSelector, UsedAnswers
from ai.words.coverage import sample_racks
from ai.words.judge import judge_as_character
from benchmarks import held_out
from benchmarks.judge import format_mean
from engine.words.cards import Card

SEED = 1
ROUNDS_PER_CARD = 10
RACK_COUNT = 1000


def measure_win_rate(card: Card, answer: str, rng: Random) -> float:
    """Return the share of rounds on `card` that `answer` wins, each with a random judge."""
    wins = []
    for _ in range(ROUNDS_PER_CARD):
        used, racks = UsedAnswers(), rng.sample(sample_racks(RACK_COUNT), 2)
        rivals = [
            AnswerSelector(Level.MEDIUM, used=used).select_answer(card, rack, True, rng)
            for rack in racks
        ]
        answers = [answer, *(rival.text for rival in rivals)]
        judge = rng.choice(list(load_regular_characters().values()))
        wins.append(
            judge_as_character(judge, card, answers, [""] * len(answers), (), rng).winner_index == 0
        )
    return statistics.mean(wins)


def main() -> None:
    parser = argparse.ArgumentParser(description="Play tricks against two medium bots.")
    parser.add_argument(
        "tricks", nargs="?", type=Path, default=held_out.DATA_DIRECTORY / "tricks.toml"
    )
    for trick in tomllib.loads(parser.parse_args().tricks.read_text("utf-8"))["trick"]:
        rng = Random(SEED)
        rates = [
            measure_win_rate(held_out.get_builtin_card(prompt), answer, rng)
            for prompt, answer in trick["answers"].items()
        ]
        print(f"{trick['name']:40} wins {format_mean(rates)} on {len(rates)} cards")


if __name__ == "__main__":
    main()
