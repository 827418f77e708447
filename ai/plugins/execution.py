"""Running plugin code with a time limit, redirected output, and one-line error messages."""

import io
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NoReturn, override

from engine.text import collapse_whitespace

CPU_TIMEOUT_SECONDS = 10.0

_MAX_CAUSE_LENGTH = 160


class BotPluginError(Exception):
    """A plugin bot's failure. The message completes a sentence that starts with the bot's name."""


class _CpuTimeout(BaseException):
    """Raised when a bot exceeds its CPU time limit.

    It is not an `Exception`, so that the bot's own `except` clauses do not catch it.
    """


@contextmanager
def wrap_plugin_code(path: Path) -> Iterator[None]:
    """Convert exceptions in the block to `BotPluginError`, and redirect its output to stderr.

    The message gives the line in the file at `path`. `KeyboardInterrupt` propagates unchanged.
    """
    stream = _StderrProxy()
    try:
        with redirect_stdout(stream), redirect_stderr(stream):
            yield
    except KeyboardInterrupt, BotPluginError:
        raise
    except _CpuTimeout as error:
        location = _format_error_location(error, path)
        raise BotPluginError(
            f"was still thinking after {CPU_TIMEOUT_SECONDS:g} seconds {location}"
        ) from None
    except BaseException as error:
        raise BotPluginError(
            f"raised {type(error).__name__} "
            f"{_format_error_location(error, path)}{_format_error_cause(error)}"
        ) from None


@contextmanager
def limit_cpu_time() -> Iterator[None]:
    """Interrupt the block after `CPU_TIMEOUT_SECONDS` of CPU time, on the main thread except on
    Windows.

    An infinite loop would otherwise freeze the screen. Time paused in a debugger does not count.
    """
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return

    def raise_timeout(*_: object) -> NoReturn:
        raise _CpuTimeout

    previous_handler = signal.signal(signal.SIGVTALRM, raise_timeout)
    signal.setitimer(signal.ITIMER_VIRTUAL, CPU_TIMEOUT_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous_handler)


def truncate_to_line(text: str, max_length: int = _MAX_CAUSE_LENGTH) -> str:
    """Collapse the whitespace in `text`, and cut it to `max_length` characters with an ellipsis."""
    line = collapse_whitespace(text)
    return line if len(line) <= max_length else line[: max_length - 1] + "…"


class _StderrProxy(io.TextIOWrapper):
    """Forwards each write to the current `sys.stderr`.

    A log handler keeps the stream that it was created with, and must still go silent once the
    screen has captured stderr.
    """

    def __init__(self) -> None:
        super().__init__(io.BytesIO(), encoding="utf-8")
        self._original_stderr = sys.stderr

    @override
    def write(self, text: str) -> int:
        current = sys.stderr
        (current._original_stderr if isinstance(current, _StderrProxy) else current).write(text)
        return len(text)


def _format_error_location(error: BaseException, path: Path) -> str:
    """Describe the innermost line of the file at `path` in `error`'s traceback: "at bot.py
    line 3".
    """
    if isinstance(error, SyntaxError) and error.filename == str(path) and error.lineno:
        return f"at {path.name} line {error.lineno}"
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == str(path)]
    return f"at {path.name} line {lines[-1]}" if lines else f"in {path.name}"


def _format_error_cause(error: BaseException) -> str:
    """Return ": " and `error`'s truncated message, or "" if it has none."""
    try:
        cause = truncate_to_line(error.msg if isinstance(error, SyntaxError) else str(error))
    except Exception:  # its __str__ is plugin code too
        cause = ""
    return f": {cause}" if cause else ""
