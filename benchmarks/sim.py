"""Games a second of `stinker sim` on one core and on two, start-up and all.

python -m benchmarks.sim [dice] [words]
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

GAME_COUNTS = {"dice": 10_000, "words": 300}
RUN_COUNT = 3
TARGET_SPEEDUP = 1.6

_STINKER_COMMAND = (sys.executable, "-c", "import sys, tui.cli; sys.exit(tui.cli.main())")


def run_simulation(
    game: str, game_count: int, jobs: int, data_directory: str
) -> tuple[float, bytes]:
    """Run `stinker sim`, and return the wall-clock seconds and its standard output."""
    options = (
        f"sim {game} --bots easy,medium,hard --games {game_count} --seed 1 --jobs {jobs} --json"
    )
    start = time.perf_counter()
    output = subprocess.check_output(
        [*_STINKER_COMMAND, *options.split()], env=os.environ | {"STINKER_HOME": data_directory}
    )
    return time.perf_counter() - start, output


def report_throughput(game: str, data_directory: str) -> None:
    """Print the games per second of `game` with one job and with two, and whether their results
    match.
    """
    run_simulation(game, 1, 1, data_directory)  # warms the solver's cache and the OS file cache
    seconds: dict[int, list[float]] = {1: [], 2: []}
    results = set()
    for _ in range(RUN_COUNT):
        for jobs, durations in seconds.items():
            duration, output = run_simulation(game, GAME_COUNTS[game], jobs, data_directory)
            durations.append(duration)
            results.add(output)
    one_core_rate, two_core_rate = (
        GAME_COUNTS[game] / statistics.median(durations) for durations in seconds.values()
    )
    comparison = "the same" if len(results) == 1 else "DIFFERENT"
    print(
        f"{game:<6}{GAME_COUNTS[game]:>7,}{one_core_rate:>10,.0f}{two_core_rate:>11,.0f}"
        f"{two_core_rate / one_core_rate:>7.2f} "
        f" {comparison}"
    )


if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(GAME_COUNTS):
        sys.exit(__doc__)
    print(f"games a second, median of {RUN_COUNT} runs; the target is a ratio of {TARGET_SPEEDUP}")
    print("game    games  one core  two cores  ratio  results")
    with tempfile.TemporaryDirectory() as temporary_directory:
        for name in sys.argv[1:] or GAME_COUNTS:
            report_throughput(name, temporary_directory)
