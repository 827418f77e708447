"""Do the bots' answers make sense, and are they funny? Rated blind, from a shuffled sheet.

python -m benchmarks.ratings sheet SEED           print a sheet to be rated
python -m benchmarks.ratings record SEED LABELS   keep its labels: lines of "NUMBER 0|1|2|3"
python -m benchmarks.ratings report               print the figures for the kept labels

0 makes no sense for the prompt, 1 makes sense, 2 also draws a smile, and 3 a laugh.
"plain" and "scenes" are what bots improvise on two sets of prompts that have no examples.
"""

import json
import statistics
import sys
from collections.abc import Iterator
from copy import replace
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from ai.game_setup import WordsSetup, create_bot_player
from ai.levels import Level
from ai.simulation import compute_win_rate
from benchmarks import held_out
from benchmarks.matches import play_matches
from engine.words.cards import Pack
from engine.words.pack_loader import load_pack
from engine.words.packs import load_builtin_packs
from engine.words.tiles import choose_tiles, points

RATINGS_PATH = held_out.DATA_DIRECTORY / "ratings.jsonl"
SAMPLE_COUNTS_BY_LEVEL = {Level.EASY: 120, Level.MEDIUM: 120, Level.HARD: 300}
IMPROVISED_COUNT, DECOY_COUNT = 180, 40


class RatingItem(NamedTuple):
    source: str
    prompt: str
    answer: str
    points: int


def iter_bot_answers(packs: tuple[Pack, ...], seed: int, rng: Random) -> Iterator[RatingItem]:
    """Yield one random answer from each round of simulated games, with its bot's level as the
    source.
    """
    setup = WordsSetup(players=tuple(map(create_bot_player, Level)), packs=packs)
    for match in play_matches(setup, games=1000, seed=seed):
        state = match.table.state
        for result in state.results:
            answer = rng.choice(result.answers)
            yield RatingItem(
                state.players[answer.seat].bot, result.prompt, answer.text, answer.points
            )


def build_rating_sheet(seed: int) -> list[RatingItem]:
    """Return the shuffled answers to rate: from bots, decoys and the held-out set."""
    rng, items = Random(seed), []
    deck_answers = iter_bot_answers(load_builtin_packs(), seed, rng)
    for level, count in SAMPLE_COUNTS_BY_LEVEL.items():
        items += islice((item for item in deck_answers if item.source == level), count)
    # A decoy pairs an answer with another card's prompt, to measure the rater's leniency.
    for item in islice(deck_answers, DECOY_COUNT):
        items.append(replace(item, source="decoy", prompt=next(deck_answers).prompt))
    packs_without_examples = {
        "plain": load_pack(held_out.DATA_DIRECTORY / "fresh-prompts.txt"),
        "scenes": Pack(
            "scenes",
            "",
            "",
            tuple(held_out_card.card for held_out_card in held_out.load_unseen_card_answers()),
        ),
    }
    for name, pack in packs_without_examples.items():
        improvised = islice(iter_bot_answers((pack,), seed, rng), IMPROVISED_COUNT)
        items += (replace(item, source=name) for item in improvised)
    for card, rack, answer in held_out.load_rack_answers():
        text = answer.upper()
        items.append(
            RatingItem("outsider", card.prompt, text, points(choose_tiles(text, rack, True)))
        )
    rng.shuffle(items)
    return items


def save_ratings(seed: int, labels_file: Path) -> None:
    """Join the labels in `labels_file` to the sheet for `seed`, and write the rows to
    `RATINGS_PATH`.
    """
    labels = dict(map(int, line.split()[:2]) for line in labels_file.read_text().splitlines())
    rows = (
        item._asdict() | {"label": labels[n]}
        for n, item in enumerate(build_rating_sheet(seed), start=1)
    )
    RATINGS_PATH.write_text("".join(json.dumps(row) + "\n" for row in rows))


def report_ratings() -> None:
    """Print, for each source of answers, the share that reached each rating."""
    rows = [json.loads(line) for line in RATINGS_PATH.read_text().splitlines()]
    print(
        f"{'model-labelled':<15}{'answers':>8}{'points':>8}   {'make sense':<21}{'smile':<21}laugh"
    )
    for source in (*Level, "outsider", "plain", "scenes", "decoy"):
        rated = [row for row in rows if row["source"] == source]
        mean_points = statistics.mean(row["points"] for row in rated)
        counts = (sum(row["label"] >= threshold for row in rated) for threshold in (1, 2, 3))
        shares = (compute_win_rate(count, len(rated)) for count in counts)
        cells = (f"{share.rate:.0%} ({share.low:.0%} to {share.high:.0%})" for share in shares)
        print(
            f"{source:<15}{len(rated):>8}{mean_points:>8.1f}   "
            + "".join(f"{c:<21}" for c in cells)
        )


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["sheet", seed]:
            for number, item in enumerate(build_rating_sheet(int(seed)), start=1):
                print(f"{number}\t{item.prompt}\t{item.answer}")
        case ["record", seed, labels]:
            save_ratings(int(seed), Path(labels))
        case ["report"]:
            report_ratings()
        case _:
            sys.exit(__doc__)
