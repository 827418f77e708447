"""Output and progress bars for commands.

Control characters are removed from text that came from files or arguments.
"""

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import TYPE_CHECKING

from engine.text import collapse_whitespace, strip_control_characters

if TYPE_CHECKING:
    from replays.catalog import ReplayCatalog


def print_line(line: str) -> None:
    """Print `line` to standard output without its control characters, and flush."""
    print(strip_control_characters(line), flush=True)


def print_error(line: str) -> None:
    """Print `line` to standard error, collapsed to a single line."""
    print(collapse_whitespace(line), file=sys.stderr)


def print_json(value: object) -> None:
    """Print `value` to standard output as one line of JSON, and flush."""
    # json.dumps escapes everything outside ASCII, control characters included.
    print(json.dumps(value), flush=True)


@contextmanager
def show_progress_bar(total: int, description: str) -> Iterator[Callable[[], object]]:
    """Show a progress bar of `total` steps if standard error is a terminal, and yield a function
    that advances it by one.
    """
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    # Pass the stream explicitly, or the console would follow the redirection of a bot's output.
    console = Console(file=sys.stderr)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, refresh_per_second=5) as bar:
        yield partial(bar.advance, bar.add_task(description, total=total))


@contextmanager
def redirect_stdout_to_stderr() -> Iterator[None]:
    """Redirect file descriptor 1 to standard error within the block, for this process and its
    children.
    """
    sys.stdout.flush()
    saved_descriptor = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(saved_descriptor, 1)
        os.close(saved_descriptor)


def refresh_with_progress(catalog: ReplayCatalog) -> None:
    """Refresh the index of `catalog`, with a progress bar that appears only if there are files to
    read.
    """
    with ExitStack() as stack:
        advance_progress, reported_count = None, 0

        def report_progress(done_count: int, total: int) -> None:
            """Advance the bar to `done_count`, creating it on the first call."""
            nonlocal advance_progress, reported_count
            advance_progress = advance_progress or stack.enter_context(
                show_progress_bar(total, "Reading replays")
            )
            for _ in range(reported_count, done_count):
                advance_progress()
            reported_count = done_count

        catalog.refresh_index(report_progress)
