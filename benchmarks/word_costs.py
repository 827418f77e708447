"""Measures the time and memory cost of the word bots and the judge.

python -m benchmarks.word_costs
"""

import asyncio
import multiprocessing
import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from random import Random

import psutil

from ai.characters import load_regular_characters
from ai.levels import Level
from ai.words import scoring
from ai.words.answer_index import get_answer_index
from ai.words.answer_selection import AnswerSelector
from ai.words.coverage import sample_racks
from ai.words.fallback_answers.ranking import rank_fallback_answers
from ai.words.judge import judge_as_character
from ai.words.scoring.model import encode_text
from ai.words.scoring.relevance import get_card_context
from benchmarks import held_out
from engine.errors import Illegal
from engine.words.cards import Card
from engine.words.packs import load_builtin_packs
from engine.words.tiles import choose_tiles

SEED = 1
TABLE_SIZE = 5


def run_baseline_search(card: Card, rack: str) -> None:
    """Try to spell each of the examples of `card` from `rack`: the naive search, without answer
    templates.
    """
    for answer in card.examples:
        with suppress(Illegal):
            choose_tiles(answer.upper(), rack, turning=True)


def report_speed() -> None:
    """Print the CPU time of each bot and judge operation, relative to the baseline search."""
    scoring.load_model()
    cards, unseen = held_out.load_builtin_card_answers(), held_out.load_unseen_card_answers()
    get_answer_index.cache_clear()
    rng, all_characters, times = (
        Random(SEED),
        list(load_regular_characters().values()),
        defaultdict(list),
    )

    def record_cpu_time(name: str, function: Callable[[], object]) -> None:
        start = time.process_time()
        function()
        times[name].append(time.process_time() - start)

    for builtin_entry, unseen_entry, rack in zip(
        cards, unseen, sample_racks(len(cards)), strict=False
    ):
        card, character = builtin_entry.card, rng.choice(all_characters)
        answer = partial(AnswerSelector(Level.HARD, character).select_answer, card, rack, True, rng)
        answers = (builtin_entry.jokes + builtin_entry.dull + list(card.examples))[:TABLE_SIZE]
        pitches = [entry.pitch[1] for entry in rng.sample(cards, TABLE_SIZE)]
        verdict = partial(
            judge_as_character, character, card, answers, pitches, [], rng, range(TABLE_SIZE)
        )
        record_cpu_time("baseline", partial(run_baseline_search, card, rack))
        record_cpu_time("first answer to a card", answer)
        record_cpu_time("later answer", answer)
        encode_text.cache_clear()
        record_cpu_time("studying a card", partial(scoring.prepare_card, card))
        record_cpu_time("verdict on five", verdict)
        encode_text.cache_clear()
        get_card_context.cache_clear()
        record_cpu_time("the same, card unstudied", verdict)
        record_cpu_time("ranking improvisations", partial(rank_fallback_answers, unseen_entry.card))

    print(f"{'CPU, ms':<26}{'median':>8}{'95th':>8}  median/baseline")
    for name, durations in times.items():
        median, p95 = statistics.median(durations), statistics.quantiles(durations, n=20)[-1]
        ratio = median / statistics.median(times["baseline"])
        print(f"{name:<26}{median * 1e3:8.1f}{p95 * 1e3:8.1f}{ratio:17.1f}")


def load_packs_and_word_table() -> None:
    load_builtin_packs()
    scoring.load_words()


def judge_every_card() -> None:
    """Score the first example of every built-in card."""
    for card in held_out.load_cards_by_prompt().values():
        scoring.assess(card, card.examples[0])


async def measure_max_loop_stall(function: Callable[[], None]) -> float:
    """Run `function` in a thread, and return the longest event loop stall during it, in seconds."""
    task, max_stall = asyncio.create_task(asyncio.to_thread(function)), 0.0
    while not task.done():
        before = time.perf_counter()
        await asyncio.sleep(0.001)
        max_stall = max(max_stall, time.perf_counter() - before)
    return max_stall


def get_memory_mb() -> float:
    return psutil.Process().memory_info().rss / 1e6


def report_loading() -> None:
    """Print the time, memory and longest event loop stall of each loading stage."""
    baseline_mb = get_memory_mb()
    print(f"in a thread, from a process of {baseline_mb:.0f} MB that has imported numpy")
    print(f"{'':<26}{'seconds':>8}{'MB':>8}{'of bare':>9}  loop's longest wait, ms")
    for name, function in {
        "deck and word table": load_packs_and_word_table,
        "model": scoring.load_model,
        "every card judged": judge_every_card,
    }.items():
        before, start = get_memory_mb(), time.perf_counter()
        stall = asyncio.run(measure_max_loop_stall(function))
        seconds, added_mb = time.perf_counter() - start, get_memory_mb() - before
        print(
            f"{name:<26}{seconds:8.2f}{added_mb:8.0f}"
            f"{added_mb / baseline_mb:9.1f}{stall * 1e3:25.0f}"
        )


if __name__ == "__main__":
    # Use a new process, since the measurement requires that nothing is loaded yet.
    process = multiprocessing.get_context("spawn").Process(target=report_loading)
    process.start()
    process.join()
    report_speed()
