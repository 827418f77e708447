"""A remote client's terminal, and the Textual driver that writes to it."""

import asyncio
import logging
from functools import partial
from typing import Any, BinaryIO, TextIO, override

from textual import events
from textual.app import App
from textual.driver import Driver
from textual.geometry import Size
from textual.message import Message

from tui.terminal import internals
from tui.terminal.app import TerminalApp
from tui.terminal.capabilities import POINTER_SHAPE_PREFIX
from tui.terminal.keyboard import Keyboard, warn_of_flood
from tui.transport.gc_scheduler import GcScheduler
from tui.transport.output_buffer import OutputBuffer, OutputChannel
from tui.transport.protocol import ServerLimits

log = logging.getLogger(__name__)

_DEFAULT_SIZE = Size(80, 24)
_TEARDOWN_DELAY_SECONDS = 0.5  # after an app closes, so that its result can be read first
_RESIZE_INTERVALS_SECONDS = (0.1, 0.8)  # between layouts: the initial and the maximum


class _RemoteDriver(Driver):
    """A Textual driver that writes to a `RemoteTerminal` instead of this process's terminal."""

    def __init__(self, terminal: RemoteTerminal, app: App[Any], **options: Any) -> None:
        super().__init__(app, **options)
        self._terminal = terminal
        terminal.driver = self

    @override
    def write(self, data: str) -> None:
        """Buffer `data` for the client, unless it sets the pointer shape."""
        if not data.startswith(POINTER_SHAPE_PREFIX):
            self._terminal.output_buffer.write(data)

    @override
    def send_message(self, message: Message) -> None:
        self._terminal.app.post_message(message)

    @override
    def start_application_mode(self) -> None:
        self._terminal.output_buffer.enter_application_mode()

    @override
    def disable_input(self) -> None:
        self._terminal.keyboard.close()

    @override
    def stop_application_mode(self) -> None:
        self._terminal.output_buffer.restore_terminal()

    @override
    def open_url(self, url: str, new_tab: bool = True) -> None:
        """Do nothing, since the browser would open on the server."""

    @override
    def deliver_binary(self, binary: BinaryIO | TextIO, **_: Any) -> None:
        """Close `binary` without saving it, since the file, such as a screenshot, would be saved on
        the server.
        """
        binary.close()


class RemoteTerminal:
    """Connects one app to one client's input, output and window size."""

    def __init__(
        self,
        app: TerminalApp,
        channel: OutputChannel,
        columns: int,
        rows: int,
        limits: ServerLimits,
        log_name: str,
    ) -> None:
        self.app = app
        self.output_buffer = OutputBuffer(channel, app.refresh)
        self.keyboard = Keyboard(self, limits.input_burst, limits.input_rate)
        self.driver: Driver | None = None
        self.has_crashed = False
        self._limits, self._log_name = limits, log_name
        self._initial_size = self._clamp_size(columns, rows)
        self._pending_size: Size | None = None
        self._resize_timer: asyncio.TimerHandle | None = None
        self._is_ready = self._is_exit_requested = False

    async def run_app(self, gc_scheduler: GcScheduler) -> None:
        """Run the app until it exits or crashes, then restore the client's terminal.

        A crash is logged, not raised.
        """
        self.app.use_command_palette = False
        driver, size = partial(_RemoteDriver, self), self._initial_size
        try:
            await internals.run_on_shared_loop(
                self.app,
                driver,
                size,
                self._handle_app_ready,
                self._handle_crash,
                gc_scheduler.acquire_close_slot,
            )
        except Exception as error:
            self._handle_crash(error)
        finally:
            self._is_ready = False
            self.keyboard.close()
            self.output_buffer.restore_terminal()
            if self._resize_timer:
                self._resize_timer.cancel()
        if not self.has_crashed:  # part of a crashed app may still be subscribed to something
            asyncio.get_running_loop().call_later(
                _TEARDOWN_DELAY_SECONDS, internals.break_reference_cycles, self.app
            )

    def request_exit(self) -> None:
        """Exit the app, waiting until it has mounted so that it also unmounts."""
        self._is_exit_requested = True
        if self._is_ready and not internals.is_exiting(self.app):
            self.app.exit()

    @property
    def is_busy(self) -> bool:
        return not self._is_ready or internals.is_busy(self.app)

    def dispatch_input(self, event: Message) -> None:
        """Deliver `event` to the app, through the driver if there is one yet."""
        if self.driver:
            self.driver.process_message(event)
        else:
            self.app.post_message(event)

    def handle_flood(self) -> None:
        warn_of_flood(self.app)

    def handle_resize(self, columns: int, rows: int) -> None:
        """Resize the app, within the server's limits. Rapid resizes are throttled."""
        self._pending_size = self._clamp_size(columns, rows)
        if not self._resize_timer:
            self._apply_pending_resize(_RESIZE_INTERVALS_SECONDS[0])

    def _apply_pending_resize(self, interval_seconds: float) -> None:
        """Send the pending size, if any, to the app, and defer the next resize by
        `interval_seconds`.

        The interval doubles, up to a maximum, while resizes keep arriving.
        """
        self._resize_timer = None
        if not self._is_ready or self._pending_size is None:
            return
        size, self._pending_size = self._pending_size, None
        self.app.post_message(events.Resize(size, size))
        # A window that shrank and grew back has lost some of its contents.
        self.app.refresh()
        next_interval_seconds = min(2 * interval_seconds, _RESIZE_INTERVALS_SECONDS[1])
        self._resize_timer = asyncio.get_running_loop().call_later(
            interval_seconds, self._apply_pending_resize, next_interval_seconds
        )

    def _clamp_size(self, columns: int, rows: int) -> Size:
        """Return the size limited to the server's maximum. A dimension of 0 takes its default."""
        return Size(
            min(columns or _DEFAULT_SIZE.width, self._limits.max_columns),
            min(rows or _DEFAULT_SIZE.height, self._limits.max_rows),
        )

    def _handle_app_ready(self) -> None:
        """Mark the app as mounted, and apply any exit or resize that was requested earlier."""
        self._is_ready = True
        if self._is_exit_requested:
            self.request_exit()
        else:
            self._apply_pending_resize(_RESIZE_INTERVALS_SECONDS[0])

    def _handle_crash(self, error: Exception) -> None:
        """Record and log the app's first unhandled exception."""
        if not self.has_crashed:  # later errors are only consequences of the first
            self.has_crashed = True
            log.error("%s: the app crashed", self._log_name, exc_info=error)
