"""Measures the cost of solving the dice game, and compares the dice bots.

python -m benchmarks.solver [speed] [memory] [loop] [bots] [replies]
"""

import asyncio
import multiprocessing
import resource
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import combinations, combinations_with_replacement, product
from math import dist, factorial, prod
from pathlib import Path

from msgspec.structs import astuple

from ai.dice.odds import PERCENTAGE_POINT, Odds, compute_table_size, get_total_table_size
from ai.dice.solver import Solver
from engine.dice.events import DEFAULT_FACES, Faces
from engine.dice.game import DICE
from engine.dice.rules import SIDE_COUNT
from engine.dice.state import TOTAL_DICE

PLAYER_COUNT = 5
TICK_SECONDS = 0.001
ALL_FACE_COUNTS = [
    Faces(*sides) for sides in product(range(1, 4), repeat=4) if sum(sides) == SIDE_COUNT
]

type Position = tuple[tuple[int, ...], int]


def run_in_new_process(function: Callable, *arguments: object):
    """Return `function(*arguments)`, computed in a newly spawned process."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def list_positions(players: int) -> list[Position]:
    """Return every (piles, mud) position in which each of `players` piles holds at least
    one die.
    """
    results = []
    for totals in combinations(range(1, TOTAL_DICE + 2), players + 1):
        *piles, rest = (high - low for low, high in zip((0, *totals), totals, strict=False))
        results.append((tuple(piles), rest - 1))
    return results


def run_baseline_sweep(
    odds: Odds, win_probabilities: dict[Position, tuple[float, ...]]
) -> list[list[float]]:
    """Return each position's win probabilities after one value-iteration update in plain Python."""
    sides, rivals = astuple(odds.faces), range(odds.player_count - 1)

    @cache
    def list_roll_outcomes(dice: int) -> list[tuple[float, int, int, int]]:
        """Return (probability, blanks, stinkers, muds) for each outcome of rolling `dice` dice."""
        results = []
        for counts in product(range(dice + 1), repeat=4):
            if sum(counts) == dice:
                permutation_count = factorial(dice) // prod(map(factorial, counts))
                probability = permutation_count * prod(
                    (s / SIDE_COUNT) ** n for s, n in zip(sides, counts, strict=True)
                )
                results.append((probability, counts[0], counts[1], counts[3]))
        return results

    @cache
    def evaluate_best_hand_out(
        piles: tuple[int, ...], stinkers: int, mud: int
    ) -> tuple[float, ...]:
        """Return the win probabilities, giver first, after the hand-out that is best for
        the giver.
        """
        options = []
        for receivers in combinations_with_replacement(rivals, stinkers):
            after = list(piles)
            for rival in receivers:
                after[rival] += 1
            options.append(win_probabilities[tuple(after), mud])
        *others, giver = max(options, key=lambda option: option[-1])
        return giver, *others

    updated = []
    for (held, *others), mud in win_probabilities:
        total = [0.0] * odds.player_count
        for probability, blanks, stinkers, muds in list_roll_outcomes(held):
            kept, next_mud = (blanks, mud + muds) if muds else (blanks + mud, 0)
            outcome = (
                evaluate_best_hand_out((*others, kept), stinkers, next_mud) if kept else (1.0,)
            )
            for seat, share in enumerate(outcome):
                total[seat] += probability * share
        updated.append(total)
    return updated


def report_speed() -> None:
    """Print the CPU time to solve each table size, to run one baseline sweep, and to read the
    cache.
    """
    from ai.dice import cache as stored
    from ai.dice.value_iteration import solve_odds

    def measure_cpu_seconds(function: Callable[[], object]) -> float:
        start = time.process_time()
        function()
        return time.process_time() - start

    solve_seconds = {
        players: statistics.median(
            measure_cpu_seconds(lambda n=players: solve_odds(n, DEFAULT_FACES)) for _ in "abc"
        )
        for players in DICE.player_counts
    }
    print(
        "solve: "
        + ", ".join(f"{n} players {seconds:.2f} s" for n, seconds in solve_seconds.items())
    )

    odds = solve_odds(PLAYER_COUNT, DEFAULT_FACES)
    win_probabilities = {
        position: odds.get_probabilities_before_roll(*position)
        for position in list_positions(PLAYER_COUNT)
    }
    start = time.process_time()
    updated = run_baseline_sweep(odds, win_probabilities)
    sweep_seconds = time.process_time() - start
    print(f"one plain-Python sweep of {len(win_probabilities):,} positions: {sweep_seconds:.2f} s")
    print(
        f"the whole solve takes {solve_seconds[PLAYER_COUNT] / sweep_seconds:.2f} of that one sweep"
    )
    matching_count = sum(
        distance < 1e-6 for distance in map(dist, updated, win_probabilities.values(), strict=True)
    )
    print(
        "the sweep gives back the solved chances in "
        f"{matching_count / len(win_probabilities):.1%} of positions"
    )

    with tempfile.TemporaryDirectory() as directory:
        stored.save_odds(Path(directory), odds)
        read_seconds = measure_cpu_seconds(
            lambda: stored.load_odds(Path(directory), PLAYER_COUNT, DEFAULT_FACES)
        )
    print(f"reading it from the cache: {read_seconds * 1000:.1f} ms")


def get_peak_memory_mb() -> float:
    if sys.platform == "linux":  # there, ru_maxrss inherits the parent's peak
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def measure_solve_memory() -> tuple[float, float]:
    """Return the process's peak memory in MB before and after solving one table."""
    from ai.dice.value_iteration import solve_odds

    before = get_peak_memory_mb()
    solve_odds(PLAYER_COUNT, DEFAULT_FACES)
    return before, get_peak_memory_mb()


def report_memory() -> None:
    before, after = run_in_new_process(measure_solve_memory)
    print(f"peak memory: {after:.0f} MB, {after / before:.2f} times {before:.0f} MB before solving")
    total_bytes = sum(
        get_total_table_size(size, faces)
        for size in DICE.player_counts
        for faces in ALL_FACE_COUNTS
    )
    print(
        f"tables: {compute_table_size(PLAYER_COUNT) / 2**20:.1f} MB "
        f"for five, {total_bytes / 2**20:.0f} MB for all"
    )


async def measure_loop_delays(is_done: Callable[[], bool]) -> list[float]:
    """Sleep for `TICK_SECONDS` repeatedly until `is_done()`, and return the wake-up delays in
    seconds, sorted.
    """
    delays = []
    while True:
        start = time.perf_counter()
        finished = is_done()
        await asyncio.sleep(TICK_SECONDS)
        delays.append(time.perf_counter() - start - TICK_SECONDS)
        if finished:
            return sorted(delays)


def measure_delays_while_solving() -> dict[str, list[float]]:
    """Return the event loop's delays, by label: when idle, during the first solve, and during all
    other solves.
    """
    solver, end = Solver(None), time.monotonic() + 3
    configurations = list(product(DICE.player_counts, ALL_FACE_COUNTS))

    def are_all_ready() -> bool:
        return None not in [solver.poll_odds(*game) for game in configurations]

    def is_first_ready() -> bool:
        return solver.poll_odds(PLAYER_COUNT, DEFAULT_FACES) is not None

    return {
        "idle": asyncio.run(measure_loop_delays(lambda: time.monotonic() > end)),
        "first solve, loading numpy": asyncio.run(measure_loop_delays(is_first_ready)),
        "all the rest asked for at once": asyncio.run(measure_loop_delays(are_all_ready)),
    }


def report_loop_delays() -> None:
    print(f"{'event loop late by, in ms':<32}median     99%    most   for")
    for label, delays in run_in_new_process(measure_delays_while_solving).items():
        figures = (delays[len(delays) // 2], delays[len(delays) * 99 // 100], delays[-1])
        seconds = sum(delays) + TICK_SECONDS * len(delays)
        print(f"{label:<30}" + "".join(f"{1000 * x:>8.1f}" for x in figures) + f"{seconds:>6.1f} s")


def report_bots() -> None:
    """Print the win rate of each kind of bot against a table of each kind."""
    from benchmarks.evaluation import BEST_REPLY, Evaluation

    for players in DICE.player_counts[1:]:
        evaluation = Evaluation(Solver(None).get_odds(players, DEFAULT_FACES))
        challengers = [*evaluation.kinds, BEST_REPLY]
        print(f"{players} players, a table of" + "".join(f"{kind:>12}" for kind in challengers))
        for opponent_kind in evaluation.kinds:
            rates = (
                evaluation.compute_win_rate(kind, opponent_kind) / PERCENTAGE_POINT
                for kind in challengers
            )
            print(f"{opponent_kind:>21}" + "".join(f"{rate:>12.2f}" for rate in rates))


def report_best_replies() -> None:
    """Print, for every die, the error in percentage points that freezing the hand-out policy
    causes.
    """
    import numpy as np

    from benchmarks.evaluation import BEST_REPLY, Evaluation

    print("                  best reply gains     table is off a game of hard bots")
    print("faces    players  new game   at most   new game    99% under    at most")
    for faces, players in product(ALL_FACE_COUNTS, DICE.player_counts[1:]):
        odds = Solver(None).get_odds(players, faces)
        evaluation = Evaluation(odds)
        played = evaluation.compute_win_probabilities("hard", "hard")
        gain = evaluation.compute_win_probabilities(BEST_REPLY, "hard") - played
        errors = np.abs(played - evaluation.solved).max(axis=1)
        opening_index = evaluation.opening
        figures = (
            gain[opening_index].max(),
            gain.max(),
            errors[opening_index],
            np.quantile(errors, 0.99),
            errors.max(),
        )
        name = ",".join(map(str, astuple(faces)))
        print(f"{name}{players:>8}" + "".join(f"{x / PERCENTAGE_POINT:>11.3f}" for x in figures))


REPORTS = {
    "speed": report_speed,
    "memory": report_memory,
    "loop": report_loop_delays,
    "bots": report_bots,
    "replies": report_best_replies,
}

if __name__ == "__main__":
    for name in sys.argv[1:] or REPORTS:
        REPORTS[name]()
