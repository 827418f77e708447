"""Measures how often a joke that a random rack cannot spell is respelled, and how legible the
result is.

python -m benchmarks.respelling [PACK ...]
"""

import sys
import time
from collections import Counter
from random import Random
from statistics import median, quantiles

from ai.words.respelling import respell_answer
from ai.words.scoring import load_words
from ai.words.scoring.segmentation import normalize_text
from engine.words.packs import load_builtin_packs
from engine.words.tiles import (
    BAG,
    BLANK,
    BLANKS_PER_RACK,
    RACK_SIZE,
    choose_tiles_with_unlimited_blanks,
    normalize_answer,
)

JOKE_COUNT, EXAMPLE_COUNT = 2000, 30
# The other packs were used to tune the edit costs.
HELD_OUT_PACK_IDS = ("home", "showtime", "tales", "travel", "work")


def main(pack_ids: list[str]) -> None:
    load_words()
    rng, bag = Random(1), sorted(Counter(BAG).elements())
    cards = [card for pack in load_builtin_packs() if pack.id in pack_ids for card in pack.cards]
    jokes = [normalize_answer(joke) for card in cards for joke in card.great + card.good]
    results_by_missing_count: dict[int, list[tuple[str, str | None]]] = {}
    all_results, durations_ms = [], []
    for joke in rng.choices(jokes, k=JOKE_COUNT):
        rack = "".join(rng.sample(bag, RACK_SIZE))
        if (
            missing := choose_tiles_with_unlimited_blanks(joke, rack, True).count(BLANK)
            - BLANKS_PER_RACK
        ) > 0:
            start = time.process_time()
            all_results.append((joke, respell_answer(joke, rack, True)))
            durations_ms.append(1000 * (time.process_time() - start))
            results_by_missing_count.setdefault(min(missing, 4), []).append(all_results[-1])
    print(f"{len(all_results)} of {JOKE_COUNT} jokes lack letters")
    for name, results in (*sorted(results_by_missing_count.items()), ("all", all_results)):
        respelled = [(joke, respelling) for joke, respelling in results if respelling]
        equivalent_count = sum(
            _extract_content_words(joke) == _extract_content_words(respelling)
            for joke, respelling in respelled
        )
        print(
            f"missing {name}: {len(results)} jokes, {len(respelled) / len(results):.0%} respelt, "
            f"{equivalent_count / max(1, len(respelled)):.0%} of those read back as typed"
        )
    print(
        f"{median(durations_ms):.1f} ms a search, "
        f"{quantiles(durations_ms, n=100)[-1]:.1f} at the 99th centile"
    )
    for joke, respelling in [pair for pair in all_results if pair[1]][:EXAMPLE_COUNT]:
        print(f"{joke:40} {respelling}")


def _extract_content_words(text: str) -> list[str]:
    """Return the words of `text` as the judge normalizes them, without articles."""
    return [word for word in normalize_text(text).split() if word not in ("a", "an", "the")]


if __name__ == "__main__":
    main(sys.argv[1:] or list(HELD_OUT_PACK_IDS))
