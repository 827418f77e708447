"""Running one client's app on either transport, with an idle timeout and a forced exit."""

import asyncio
from collections.abc import Callable

from engine.text import collapse_whitespace
from tui.terminal.app import TerminalApp
from tui.terminal.output_filter import to_ascii
from tui.transport.gc_scheduler import GcScheduler
from tui.transport.output_buffer import OutputChannel
from tui.transport.protocol import ServerLimits, TextResponse
from tui.transport.terminal import RemoteTerminal

CRASH_MESSAGE = "Sorry, something went wrong on the server. Connect again to carry on."

_EXIT_TIMEOUT_SECONDS = 5  # from an exit request until the task is cancelled
_EXIT_TIMEOUT_STEPS = 10
_MAX_LOGGED_LENGTH = 40


def sanitize_for_log(text: str) -> str:
    """Return client-supplied `text` as a single truncated line."""
    return collapse_whitespace(text)[:_MAX_LOGGED_LENGTH]


class AppRunner:
    """Runs one client's app, and ends it on request or when the client is idle."""

    def __init__(self, log_name: str, limits: ServerLimits, gc_scheduler: GcScheduler) -> None:
        """`log_name` identifies the client in the log."""
        self._log_name, self._limits, self._gc_scheduler = log_name, limits, gc_scheduler
        self._loop = asyncio.get_running_loop()
        self.terminal: RemoteTerminal | None = None  # None unless an app is attached
        self._task: asyncio.Task[None] | None = None
        self._exit_message: str | None = None  # None until an exit is requested
        self._timer: asyncio.TimerHandle | None = None

    def track_task(self, task: asyncio.Task[None]) -> None:
        """Register the task that serves the client.

        It is cancelled if it outlasts the timeout after `request_exit`.
        """
        self._task = task
        task.add_done_callback(self._handle_task_done)

    def create_terminal(
        self, app: TerminalApp, channel: OutputChannel, columns: int, rows: int
    ) -> RemoteTerminal:
        """Attach `app` to a new terminal on `channel`, and start the idle timer.

        If an exit was already requested, the app exits once mounted.
        """
        self.terminal = RemoteTerminal(app, channel, columns, rows, self._limits, self._log_name)
        if self._exit_message is None:
            self._check_idle_timeout()
        else:
            self.terminal.request_exit()
        return self.terminal

    async def run_app(self) -> TextResponse:
        """Run the app that `create_terminal` attached, and return its exit message and status, or
        an error if it crashed.
        """
        assert self.terminal
        terminal, app = self.terminal, self.terminal.app
        await terminal.run_app(self._gc_scheduler)
        if terminal.has_crashed:
            return TextResponse(error=CRASH_MESSAGE, exit_status=1)
        result = app.return_value if isinstance(app.return_value, str) else ""
        line = collapse_whitespace(f"{self._exit_message or ''} {result}")
        line = to_ascii(line) if app.output_filter.ascii_only else line
        return TextResponse(f"{line}\n".encode() if line else b"", exit_status=app.return_code or 0)

    def request_exit(self, exit_message: str) -> None:
        """Exit the app with `exit_message`, and cancel its task if that takes too long.

        Later calls do nothing.
        """
        if self._exit_message is not None:
            return
        self._exit_message = exit_message
        if self.terminal:
            self.terminal.request_exit()
        self._advance_exit_timeout(_EXIT_TIMEOUT_STEPS)

    def _advance_exit_timeout(self, remaining_steps: int) -> None:
        """Cancel the task after `remaining_steps` more timer steps.

        The timeout runs in steps so that a stall of the whole server counts as only one.
        """
        if self._task and remaining_steps:
            self._set_timer(
                _EXIT_TIMEOUT_SECONDS / _EXIT_TIMEOUT_STEPS,
                lambda: self._advance_exit_timeout(remaining_steps - 1),
            )
        elif self._task:
            self._task.cancel()

    def _check_idle_timeout(self) -> None:
        """Exit the app if the client has sent no input within the idle timeout.

        Otherwise schedule the next check.
        """
        assert self.terminal
        timeout_seconds = self._limits.idle_timeout_seconds
        remaining_seconds = (
            self.terminal.keyboard.last_input_time + timeout_seconds - self._loop.time()
        )
        if self.terminal.app.is_display_only:
            self._set_timer(timeout_seconds, self._check_idle_timeout)
        elif remaining_seconds > 0:
            self._set_timer(remaining_seconds, self._check_idle_timeout)
        else:
            duration_text = (
                f"{timeout_seconds / 60:g} minutes"
                if timeout_seconds >= 120
                else f"{timeout_seconds:g} seconds"
            )
            self.request_exit(
                f"You pressed no key for {duration_text}, so the "
                "server hung up. Come back any time."
            )

    def _set_timer(self, delay_seconds: float, callback: Callable[[], object]) -> None:
        """Call `callback` after `delay_seconds`, replacing any pending timer."""
        if self._timer:
            self._timer.cancel()
        self._timer = self._loop.call_later(delay_seconds, callback)

    def _handle_task_done(self, _: object) -> None:
        """Drop the references to the terminal and the task, and cancel the timer."""
        self.terminal = self._task = None
        if self._timer:
            self._timer.cancel()
