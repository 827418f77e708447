"""Measures the cost of seeking to any event of a long replay, relative to a repaint of the same
screen.

python -m benchmarks.viewer [JUMPS]

Each figure is CPU time from the trigger until all output has been written. A "resend" is the part
of a repaint that only sends cells that are already painted.
"""

import asyncio
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from random import Random

from textual.drivers.headless_driver import HeadlessDriver

from ai.game_setup import WordsSetup, create_bot_player
from ai.levels import Level
from engine.clock import ManualClock
from engine.events import DraftChanged
from engine.words.packs import load_builtin_packs
from replays.replay import Replay
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.canvas import Canvas
from tui.app.stinker_app import StinkerApp
from tui.app.viewer.widgets.timeline import EventSelected

SEED = 1
DEFAULT_JUMP_COUNT = 100
TERMINAL_SIZES = ((80, 24), (120, 40), (200, 60))
QUIET_SECONDS = 0.05  # three Textual frames with no output
TARGET_RATIO = 2


class CountingDriver(HeadlessDriver):
    """A driver that counts output.

    It claims not to be headless, so that Textual generates escape sequences.
    """

    output_length = 0

    @property
    def is_headless(self) -> bool:
        return False

    def write(self, data: str) -> None:
        CountingDriver.output_length += len(data)


def simulate_longest_game() -> Replay:
    """Return the replay of a 30-round word game between six bots."""
    players = tuple(create_bot_player(level) for level in (*Level, *Level))
    clock = ManualClock()
    setup = WordsSetup(players=players, seed=SEED, packs=load_builtin_packs(), rounds=30)
    table = setup.create_table(clock)
    table.start_clock()
    clock.run_all_timers()
    return Replay.from_entries(table.header, table.log[1:])


async def measure_cpu_ms(action: Callable[[], object]) -> float:
    """Call `action`, and return the CPU time used until the app's output stops."""
    start, output_length = time.process_time(), -1
    action()
    while output_length != CountingDriver.output_length:
        output_length = CountingDriver.output_length
        await asyncio.sleep(QUIET_SECONDS)
    return 1000 * (time.process_time() - start)


def repaint_screen(app: StinkerApp) -> None:
    """Repaint each visible widget's current content and resend every cell, with no seek or
    layout.
    """
    for widget in app.screen.query(CanvasWidget):
        if widget.is_on_screen:
            widget.paint_content(Canvas(*widget.size, widget.BACKGROUND), widget.content)
    app.screen.refresh()


async def report_seek_cost(replay: Replay, size: tuple[int, int], jump_count: int) -> None:
    """Print one row of seek and repaint costs, for `jump_count` random seeks at the terminal
    `size`.
    """
    rng = Random(SEED)
    seeks: list[tuple[int, float]] = []
    repaints: list[float] = []
    resends: list[float] = []
    end_to_end_costs: list[
        float
    ] = []  # between the first and last events, where the most cells change

    async def run_seeks(_: object) -> None:
        await app.workers.wait_for_complete()
        await measure_cpu_ms(partial(repaint_screen, app))
        for index in rng.choices(range(len(replay.entries)), k=jump_count):
            seek = await measure_cpu_ms(partial(app.screen.post_message, EventSelected(index)))
            seeks.append((index, seek))
            repaints.append(await measure_cpu_ms(partial(repaint_screen, app)))
            resends.append(await measure_cpu_ms(app.screen.refresh))
        for index in (len(replay.entries) - 1, 0) * 5:
            end_to_end_costs.append(
                await measure_cpu_ms(partial(app.screen.post_message, EventSelected(index)))
            )
        app.exit()

    app = StinkerApp(lambda app: app.show_replay(replay))
    app.driver_class = CountingDriver
    await app.run_async(size=size, auto_pilot=run_seeks)

    repaint_ms = statistics.median(repaints)
    costs = sorted(cost for _, cost in seeks)
    median, p95_ms = statistics.median(costs), costs[len(costs) * 95 // 100]
    end_to_end = statistics.median(end_to_end_costs)
    early, late = (
        statistics.median(cost for _, cost in half)
        for half in (sorted(seeks)[: jump_count // 2], sorted(seeks)[jump_count // 2 :])
    )
    print(
        "{}x{}".format(*size).ljust(8),
        f"{statistics.median(resends):6.1f}",
        f"{repaint_ms:7.1f} {median:7.1f} {median / repaint_ms:7.2f} "
        f"{p95_ms / repaint_ms:7.2f} {late / early:11.2f}",
        f"{end_to_end / repaint_ms:11.2f}",
        " met" if max(p95_ms, end_to_end) <= TARGET_RATIO * repaint_ms else " missed",
    )


def main() -> None:
    jump_count = max(2, int(sys.argv[1])) if sys.argv[1:] else DEFAULT_JUMP_COUNT
    replay = simulate_longest_game()
    draft_count = sum(isinstance(entry.event, DraftChanged) for entry in replay.entries)
    print(f"30 rounds, 6 players: {len(replay.entries):,} events, {draft_count:,} of them drafts")
    print(
        f"{jump_count} jumps at random; milliseconds, then "
        f"ratios. The target is {TARGET_RATIO} repaints."
    )
    print("size     resend repaint    jump  median    95th  late/early  end to end")
    with tempfile.TemporaryDirectory() as data_directory:
        os.environ["STINKER_HOME"] = data_directory
        for size in TERMINAL_SIZES:
            asyncio.run(report_seek_cost(replay, size, jump_count))


if __name__ == "__main__":
    main()
