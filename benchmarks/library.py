"""Measures replay read time against replay length, and library open time against library size.

python -m benchmarks.library [reading] [opening]
"""

import asyncio
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from copy import replace
from datetime import timedelta
from functools import partial
from pathlib import Path

from ai.game_setup import DiceSetup, WordsSetup, create_bot_player
from ai.levels import Level
from ai.simulation import simulate_game
from engine.events import DraftChanged, LogEntry, Player
from engine.words.packs import load_builtin_packs
from replays.catalog import ReplayCatalog
from replays.codec import encode_entry
from replays.reader import read_replay
from replays.recorder import build_replay_file_name
from replays.statistics import compute_local_statistics
from tui.app.library.game_widgets import GameList
from tui.app.library.screen import LibraryScreen
from tui.app.stinker_app import StinkerApp
from tui.storage.services import open_replay_catalog

LIBRARY_SIZES = (100, 10_000)
RUN_COUNT = 15
SCREEN_SIZE = (120, 40)


def simulate_words_log(seats: int, rounds: int) -> list[LogEntry]:
    """Return the log of a word game between `seats` easy bots."""
    players = (create_bot_player(Level.EASY),) * seats
    return simulate_game(
        WordsSetup(players=players, seed=1, packs=load_builtin_packs(), rounds=rounds)
    ).log


def measure_seconds(action: Callable[[], object]) -> float:
    """Call `action`, and return the elapsed wall-clock time."""
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def report_reading(directory: Path) -> None:
    """Print the time to read a 30-round replay, and one with about ten times as many lines."""
    log = simulate_words_log(seats=6, rounds=30)
    # No game has more than 30 rounds, so the longer replay repeats its drafts.
    draft_count = sum(isinstance(entry.event, DraftChanged) for entry in log)
    copies = 1 + -(-9 * len(log) // draft_count)
    longer = [
        entry for entry in log for _ in range(copies if type(entry.event) is DraftChanged else 1)
    ]
    paths = [directory / "short.jsonl", directory / "long.jsonl"]
    for path, entries in zip(paths, (log, longer), strict=True):
        path.write_bytes(
            b"".join(encode_entry(replace(e, seq=seq)) for seq, e in enumerate(entries))
        )
        assert read_replay(path).states[-1].is_over
    runs = [
        [measure_seconds(partial(read_replay, path)) for path in paths] for _ in range(RUN_COUNT)
    ]
    short, long = map(statistics.median, zip(*runs, strict=True))
    for path, entries, seconds in zip(paths, (log, longer), (short, long), strict=True):
        kilobytes = path.stat().st_size / 1000
        print(f"reading {len(entries):6,} lines, {kilobytes:5,.0f} kB: {seconds * 1000:6.1f} ms")
    print(f"{len(longer) / len(log):.1f} times the lines take {long / short:.1f} times as long")


def populate_library(directory: Path, game_count: int) -> None:
    """Write `game_count` replays, alternating word and dice games, each with its own id and start
    time.
    """
    dice = simulate_game(DiceSetup(players=(create_bot_player(Level.EASY),) * 4, seed=1)).log
    logs = [
        (log[0], b"".join(map(encode_entry, log[1:]))) for log in (simulate_words_log(4, 10), dice)
    ]
    directory.mkdir(parents=True)
    for index in range(game_count):
        first, rest = logs[index % 2]
        header = replace(
            first.event,
            id=f"{index:08x}",
            started_at=first.event.started_at - timedelta(hours=index),
            players=(Player("Ada"), *first.event.players[1:]),
        )
        (directory / build_replay_file_name(header)).write_bytes(
            encode_entry(replace(first, event=header)) + rest
        )


async def measure_library_open(data_directory: Path) -> tuple[float, float]:
    """Return the seconds from opening the library until games are displayed, and until all files
    are checked.
    """
    os.environ["STINKER_HOME"] = str(data_directory)
    app = StinkerApp()
    async with app.run_test(size=SCREEN_SIZE) as pilot, asyncio.timeout(60):
        await pilot.pause()
        await app.workers.wait_for_complete()
        started = time.perf_counter()
        app.show_library()
        screen = app.screen
        assert isinstance(screen, LibraryScreen)
        while not any(
            "Ada" in game_list.render_line(1).text for game_list in screen.query(GameList)
        ):
            await asyncio.sleep(0.001)
        painted = asyncio.Event()
        screen.call_after_refresh(painted.set)
        await painted.wait()
        shown_seconds = time.perf_counter() - started
        while not screen.is_index_current:
            await asyncio.sleep(0.001)
        checked_seconds = time.perf_counter() - started
        await app.workers.wait_for_complete()
    return shown_seconds, checked_seconds


def report_index(library: ReplayCatalog, game_count: int) -> None:
    """Print the time to index `library`, to search it, and to compute a player's statistics."""
    progress_reports = []
    seconds = measure_seconds(
        lambda: library.refresh_index(lambda done, _: progress_reports.append(done))
    )
    assert library.count_games(None) == game_count
    print(
        f"indexing {game_count:6,} games: {seconds:5.1f} s, with "
        f"{len(progress_reports)} reports of progress"
    )
    search_seconds = measure_seconds(
        lambda: (library.count_games(None, "zzz"), library.list_games(None, "zzz", limit=100))
    )
    statistics_seconds = measure_seconds(
        lambda: compute_local_statistics(library.list_games(None), "Ada", ())
    )
    print(
        f"  a search that finds nothing {search_seconds * 1000:.0f} "
        f"ms; the record {statistics_seconds * 1000:.0f} ms"
    )


def report_opening(directory: Path) -> None:
    """Print the time to open a library of each of `LIBRARY_SIZES`."""
    data_directories = [directory / str(game_count) for game_count in LIBRARY_SIZES]
    for data_directory, game_count in zip(data_directories, LIBRARY_SIZES, strict=True):
        os.environ["STINKER_HOME"] = str(data_directory)
        library = open_replay_catalog()
        populate_library(library.directory, game_count)
        report_index(library, game_count)
        library.close()
    # Interleave the sizes, so that both see the same machine load, and discard one warm-up run.
    runs = [
        [asyncio.run(measure_library_open(data_directory)) for data_directory in data_directories]
        for _ in range(RUN_COUNT + 1)
    ][1:]
    medians = []
    for game_count, times in zip(LIBRARY_SIZES, zip(*runs, strict=True), strict=True):
        shown, checked = (statistics.median(samples) * 1000 for samples in zip(*times, strict=True))
        print(
            f"opening {game_count:6,} games: shown in {shown:.0f} ms, checked by {checked:.0f} ms"
        )
        medians.append(shown)
    print(f"the larger opens in {medians[1] / medians[0]:.2f} times the time (target: 2)")


if __name__ == "__main__":
    reports = {"reading": report_reading, "opening": report_opening}
    for name in sys.argv[1:] or reports:
        with tempfile.TemporaryDirectory() as temporary_directory:
            reports[name](Path(temporary_directory))
