"""Measures the time to draw the menu, relative to a minimal Textual app, and the CPU use of idle
screens.

python -m benchmarks.startup [first-frame] [idle]
"""

import os
import pty
import select
import statistics
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager

import psutil

RUN_COUNT = 21
IDLE_SECONDS = 10
TIMEOUT_SECONDS = 30

BASELINE_SCRIPT = """
from textual.app import App
from textual.widgets import Static

class Bare(App):
    def compose(self):
        yield Static("help")

Bare().run()
"""
STINKER_SCRIPT = "import sys, tui.cli; sys.exit(tui.cli.main())"


@contextmanager
def run_until_first_frame(
    code: str, *arguments: str
) -> Iterator[tuple[float, psutil.Process, int]]:
    """Run the Python `code` on a pseudo-terminal, with an empty data directory.

    Yields the seconds until the last row was drawn, the process, and the terminal's master
    descriptor.
    """
    master_fd, slave_fd = pty.openpty()
    termios.tcsetwinsize(slave_fd, (24, 80))
    with tempfile.TemporaryDirectory() as data_directory:
        environment = {"TERM": "xterm-256color", "LANG": "C.UTF-8", "STINKER_HOME": data_directory}
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), slave_fd)
        started = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-c", code, *arguments], env=environment, **streams
        )
        try:
            output = b""
            while b"help" not in output:
                if not select.select([master_fd], [], [], TIMEOUT_SECONDS)[0]:
                    raise TimeoutError(output[-500:])
                output += os.read(master_fd, 1 << 16)
            yield time.perf_counter() - started, psutil.Process(process.pid), master_fd
        finally:
            process.kill()
            process.wait()
            os.close(master_fd)
            os.close(slave_fd)


def report_first_frame() -> None:
    times: dict[str, list[float]] = {BASELINE_SCRIPT: [], STINKER_SCRIPT: []}
    for _ in range(RUN_COUNT):
        for code, durations in times.items():  # interleaved, so both see the same load
            with run_until_first_frame(code) as (seconds, _, _):
                durations.append(seconds)
    baseline_seconds, menu_seconds = (statistics.median(durations) for durations in times.values())
    print(
        f"first frame, median of {RUN_COUNT}: bare app {baseline_seconds * 1000:.0f} "
        f"ms, menu {menu_seconds * 1000:.0f} ms"
    )
    print(f"ratio {menu_seconds / baseline_seconds:.2f} (target: at most 1.6)")


def report_idle_cpu() -> None:
    print(f"share of one core over {IDLE_SECONDS} s")
    screens = {
        "bare app": (BASELINE_SCRIPT,),
        "menu": (STINKER_SCRIPT,),
        "dice, waiting for a roll": (STINKER_SCRIPT, "play", "dice"),
        "library": (STINKER_SCRIPT, "replay"),
        "words, with the race clock ticking": (STINKER_SCRIPT, "play", "words", "--no-motion"),
    }
    for name, command in screens.items():
        with run_until_first_frame(*command) as (_, process, master_fd):
            _drain_output(master_fd, 2)
            before = _get_cpu_seconds(process)
            _drain_output(master_fd, IDLE_SECONDS)
            print(f"{(_get_cpu_seconds(process) - before) / IDLE_SECONDS:6.1%}  {name}")


def _get_cpu_seconds(process: psutil.Process) -> float:
    return float(sum(process.cpu_times()[:2]))


def _drain_output(master_fd: int, seconds: float) -> None:
    """Read and discard output from `master_fd` for `seconds`."""
    deadline = time.monotonic() + seconds
    while (remaining_seconds := deadline - time.monotonic()) > 0:
        if select.select([master_fd], [], [], remaining_seconds)[0]:
            os.read(master_fd, 1 << 16)


if __name__ == "__main__":
    reports = {"first-frame": report_first_frame, "idle": report_idle_cpu}
    for report_name in sys.argv[1:] or reports:
        reports[report_name]()
