"""The Textual driver for this process's own terminal, on every system but Windows.

Textual's own driver crashes on one invalid byte, and loops forever at end of input.
"""

import asyncio
import os
import select
import signal
import termios
import tty
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, override

from textual import events
from textual.driver import Driver
from textual.geometry import Size
from textual.message import Message

from tui.terminal import internals
from tui.terminal.app import TerminalApp
from tui.terminal.capabilities import (
    ENTER_APPLICATION_MODE,
    LEAVE_APPLICATION_MODE,
    POINTER_SHAPE_PREFIX,
)
from tui.terminal.keyboard import Keyboard, warn_of_flood

_INPUT_FD, _OUTPUT_FD = 0, 2  # standard error, since standard output may be a pipe
_DEFAULT_SIZE = Size(80, 24)
_RESTORE_TIMEOUT_SECONDS = 2  # the terminal may have stopped reading


class PosixDriver(Driver):
    def __init__(self, app: TerminalApp, **options: Any) -> None:
        super().__init__(app, **options)
        self._terminal_app, self._event_loop = app, asyncio.get_running_loop()
        self._keyboard = Keyboard(self)
        self._original_modes: list[Any] | None = None  # None outside application mode
        self._original_handlers: dict[int, Any] = {}

    @override
    def start_application_mode(self) -> None:
        """Install signal handlers, put the terminal in application mode, and start reading
        input.
        """
        handlers: dict[int, Callable[[int], object]] = {
            signal.SIGHUP: self._handle_fatal_signal,
            signal.SIGINT: self._handle_fatal_signal,
            signal.SIGTERM: self._handle_fatal_signal,
            signal.SIGTSTP: lambda _: self._event_loop.call_soon_threadsafe(
                self._suspend_process, _stop_own_process
            ),
            signal.SIGWINCH: lambda _: self._event_loop.call_soon_threadsafe(self._update_size),
        }
        for signal_number, handler in handlers.items():
            if signal.getsignal(signal_number) != signal.SIG_IGN:
                original_handler = signal.signal(
                    signal_number,
                    lambda caught, _, handler=handler: handler(caught),  # type: ignore[misc]
                )
                self._original_handlers[signal_number] = original_handler
        self._enter_raw_mode()
        self._event_loop.add_reader(_INPUT_FD, self._read_input)
        self._update_size()

    @override
    def disable_input(self) -> None:
        self._event_loop.remove_reader(_INPUT_FD)
        self._keyboard.close()

    @override
    def stop_application_mode(self) -> None:
        """Stop reading input, and restore the terminal and the signal handlers."""
        self.disable_input()
        self._restore_terminal()
        while self._original_handlers:
            signal.signal(*self._original_handlers.popitem())

    @override
    def write(self, data: str) -> None:
        """Write `data` to the terminal in application mode, unless it sets the pointer shape.

        A failure is treated as a hangup.
        """
        if self._original_modes and not data.startswith(POINTER_SHAPE_PREFIX):
            try:
                _write_to_terminal(data)
            except OSError:
                self._handle_fatal_signal(signal.SIGHUP)

    @override
    def send_message(self, message: Message) -> None:
        self._terminal_app.post_message(message)

    @property
    def is_busy(self) -> bool:
        return internals.is_busy(self._terminal_app)

    def dispatch_input(self, event: Message) -> None:
        """Deliver `event` to the app. Ctrl+Z instead asks the app to suspend the process."""
        if isinstance(event, events.Key) and event.key == "ctrl+z":
            self._terminal_app.call_later(
                self._terminal_app.handle_suspend_request,
                partial(self._suspend_process, _stop_foreground_job),
            )
        else:
            self.process_message(event)

    def handle_resize(self, columns: int, rows: int) -> None:
        """Do nothing: size reports were never enabled, so this one was typed or pasted."""

    def handle_flood(self) -> None:
        warn_of_flood(self._terminal_app)

    def _read_input(self) -> None:
        """Feed the available input bytes to the keyboard.

        End of input or an error is treated as a hangup.
        """
        try:
            data = os.read(_INPUT_FD, 65536)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if data:
            self._keyboard.feed_bytes(data)
        else:
            self._handle_fatal_signal(signal.SIGHUP)

    def _update_size(self) -> None:
        """Send the terminal's current size to the app, and repaint."""
        with suppress(OSError):
            columns, rows = os.get_terminal_size(_OUTPUT_FD)
            size = Size(columns or _DEFAULT_SIZE.width, rows or _DEFAULT_SIZE.height)
            self.send_message(events.Resize(size, size))
            self._terminal_app.refresh()  # shrinking and regrowing a window erases part of it

    def _enter_raw_mode(self) -> None:
        """Save the terminal's modes, then switch it to raw mode and the alternate screen."""
        try:
            self._original_modes = termios.tcgetattr(_INPUT_FD)
            tty.setraw(_INPUT_FD, termios.TCSANOW)  # TCSANOW preserves type-ahead input
        except termios.error:
            self._handle_fatal_signal(signal.SIGHUP)
        self.write(ENTER_APPLICATION_MODE)

    def _restore_terminal(self) -> None:
        """Restore the terminal's saved modes and normal screen, and discard unread input.

        Errors are ignored.
        """
        modes, self._original_modes = self._original_modes, None
        if modes:
            with suppress(OSError, termios.error):  # the terminal may be gone
                termios.tcsetattr(_INPUT_FD, termios.TCSANOW, modes)
                termios.tcflush(_INPUT_FD, termios.TCIFLUSH)
                _write_to_terminal(LEAVE_APPLICATION_MODE)

    def _suspend_process(self, stop_process: Callable[[], None]) -> None:
        """Restore the terminal and call `stop_process`, then re-enter application mode when the
        process continues.
        """
        if self._original_modes:
            self._restore_terminal()
            stop_process()
            with suppress(termios.error):
                termios.tcdrain(
                    _INPUT_FD
                )  # after `bg`, blocks until `fg` has restored the shell's modes
            self._enter_raw_mode()
            self._update_size()

    def _handle_fatal_signal(self, signal_number: int) -> None:
        """Restore the terminal and terminate the process with `signal_number`, whatever the loop
        and threads are doing.

        Nothing needs saving: a replay is written event by event, and its lock ends with the
        process.
        """
        signal.alarm(_RESTORE_TIMEOUT_SECONDS)
        self._restore_terminal()
        signal.signal(signal_number, signal.SIG_DFL)
        signal.raise_signal(signal_number)
        os._exit(128 + signal_number)  # PID 1 in a container survives its own signals


class HostDriver(PosixDriver):
    """The driver for an app that shares its process with a server, whose clients must be notified
    before it ends.
    """

    @override
    def _handle_fatal_signal(self, signal_number: int) -> None:
        """Restore the terminal and exit the app normally, so that the server can shut down."""
        self._restore_terminal()
        self._event_loop.call_soon_threadsafe(self.disable_input)
        self._event_loop.call_soon_threadsafe(self._terminal_app.exit)


def _stop_own_process() -> None:
    """Suspend this process with SIGSTOP. Return when it is continued."""
    signal.raise_signal(signal.SIGSTOP)


def _stop_foreground_job() -> None:
    """Send SIGTSTP to the foreground process group, as a terminal in cooked mode does, so that a
    parent such as `make` stops too.

    The system discards this signal if there is no shell to continue the job.
    """
    current_handler = signal.getsignal(signal.SIGTSTP)
    if current_handler != signal.SIG_IGN:
        signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        try:
            os.killpg(os.tcgetpgrp(_INPUT_FD), signal.SIGTSTP)
        except OSError:  # the terminal has no job control
            signal.raise_signal(signal.SIGTSTP)
        signal.signal(signal.SIGTSTP, current_handler)


def _write_to_terminal(text: str) -> None:
    """Write all of `text` to the terminal, blocking if necessary."""
    unsent = memoryview(text.encode(errors="replace"))
    while unsent:
        try:
            unsent = unsent[os.write(_OUTPUT_FD, unsent) :]
        except BlockingIOError:  # another program left the terminal non-blocking
            select.select([], [_OUTPUT_FD], [])
