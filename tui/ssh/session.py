"""One SSH shell or command: it calls the connection handler, runs its app or prints its response,
and closes the channel.
"""

import asyncio
import logging
from collections.abc import Coroutine
from dataclasses import dataclass
from typing import Any, Protocol, override

import asyncssh
from asyncssh import SSHServerChannel

from engine.text import collapse_whitespace
from tui.ssh import internals
from tui.terminal.app import TerminalApp
from tui.terminal.capabilities import (
    TerminalCapabilities,
    detect_color_depth,
    is_dumb_terminal,
    is_utf8_locale,
)
from tui.transport.app_runner import CRASH_MESSAGE, AppRunner
from tui.transport.gc_scheduler import GcScheduler
from tui.transport.protocol import ConnectionHandler, ConnectionInfo, ServerLimits, TextResponse


@dataclass(frozen=True)
class ChannelWriter:
    channel: SSHServerChannel[bytes]

    def send_text(self, text: str) -> None:
        """Write `text` to the channel as UTF-8, unless it is closing."""
        if not self.channel.is_closing():
            self.channel.write(text.encode(errors="replace"))

    @property
    def unsent_bytes(self) -> int:
        return internals.count_unsent_bytes(self.channel)


log = logging.getLogger(__name__)

_NO_SUBSYSTEM_MESSAGE = (
    "This server only runs a game: it has no files to transfer. Connect with ssh."
)
_NO_TERMINAL_MESSAGE = "This needs a terminal. Run ssh again with -t."

_LARGE_PACKET_BYTES = 1024
_MAX_READ_BYTES_PER_SECOND = 1_000_000  # for large packets, since even discarding them takes time


class SessionConnection(Protocol):
    """What a session needs from its connection. `str()` of it names the client in the log."""

    handler: ConnectionHandler
    limits: ServerLimits
    gc_scheduler: GcScheduler
    key_fingerprint: str | None
    login_name: str
    address: str

    @property
    def rejection_message(self) -> str:
        """The reason that this connection may run no session, or ""."""
        ...

    def start_session_task(self, coroutine: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run `coroutine` as a session task, and cancel the connection's timeout."""
        ...

    def start_disconnect_timer(self, unsent_bytes: int = 0) -> None:
        """Close the connection unless a session starts soon, allowing time to download
        `unsent_bytes`.
        """
        ...


class SshSession(asyncssh.SSHServerSession[bytes]):
    def __init__(self, connection: SessionConnection) -> None:
        self._connection = connection
        self._limits = connection.limits
        self._loop = asyncio.get_running_loop()
        self._channel: asyncssh.SSHServerChannel[bytes] | None = None
        self._app_runner = AppRunner(str(connection), connection.limits, connection.gc_scheduler)
        self._early_input = b""
        self.task: asyncio.Task[None] | None = None
        self.is_closed = False

    @property
    def is_finished(self) -> bool:
        """Whether the session's task is done and its output sent, or its channel closed before it
        started.
        """
        if self.task is None:
            return self.is_closed
        return self.task.done() and not ChannelWriter(self._active_channel).unsent_bytes

    def request_exit(self, exit_message: str) -> None:
        """Exit the app, and print `exit_message` afterwards."""
        self._app_runner.request_exit(exit_message)

    @override
    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._channel = chan

    @override
    def connection_lost(self, exc: Exception | None) -> None:
        self.is_closed = True
        self.request_exit("")

    @override
    def shell_requested(self) -> bool:
        return True

    @override
    def exec_requested(self, command: str) -> bool:
        return True

    @override
    def subsystem_requested(self, subsystem: str) -> bool:
        """Accept the request, which `_dispatch_command` then rejects."""
        return True  # only to reject it with a message, which a failure reply cannot carry

    @override
    def session_started(self) -> None:
        """Start the task that serves this session."""
        self.task = self._connection.start_session_task(self._serve_session())
        self._app_runner.track_task(self.task)

    @override
    def data_received(self, data: bytes, datatype: int | None) -> None:
        """Feed input to the app, or buffer it until there is one.

        A large packet pauses reading briefly.
        """
        if self._app_runner.terminal:
            self._app_runner.terminal.keyboard.feed_bytes(data)
        else:
            self._early_input = (self._early_input + data)[: self._limits.input_burst]
        if len(data) > _LARGE_PACKET_BYTES:
            self._active_channel.pause_reading()
            self._loop.call_later(
                len(data) / _MAX_READ_BYTES_PER_SECOND, self._active_channel.resume_reading
            )

    @override
    def eof_received(self) -> bool:
        return True  # keep the channel open, since the client may still be reading

    @override
    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        if self._app_runner.terminal:
            self._app_runner.terminal.handle_resize(width, height)

    @property
    def _active_channel(self) -> asyncssh.SSHServerChannel[bytes]:
        assert self._channel
        return self._channel

    async def _serve_session(self) -> None:
        """Handle the session's command, then send its response, or a generic error if it failed,
        and close the channel.
        """
        response = TextResponse(error=CRASH_MESSAGE, exit_status=1)
        try:
            response = await self._dispatch_command(self._build_connection_info())
        except Exception:
            log.exception("%s: could not be answered", self._connection)
        finally:
            self._send_response_and_close(response)

    async def _dispatch_command(self, connection_info: ConnectionInfo) -> TextResponse:
        """Pass the command to the connection handler, run the app if it returns one, and return the
        final response.

        A rejected connection, a subsystem request and an app without a terminal get an error
        response.
        """
        if rejection_message := self._connection.rejection_message:
            return TextResponse(error=rejection_message, exit_status=1)
        if self._active_channel.get_subsystem() is not None:
            return TextResponse(error=_NO_SUBSYSTEM_MESSAGE, exit_status=1)
        app_or_response = await self._connection.handler.handle_connection(connection_info)
        if isinstance(app_or_response, TextResponse):
            return app_or_response
        try:
            if not connection_info.has_terminal:
                return TextResponse(error=_NO_TERMINAL_MESSAGE, exit_status=2)
            return await self._run_app(app_or_response, connection_info)
        finally:
            app_or_response.close_client_session()

    async def _run_app(self, app: TerminalApp, connection_info: ConnectionInfo) -> TextResponse:
        """Run `app` on this channel, starting with any buffered input, and return its exit message
        and status.
        """
        app.capabilities = TerminalCapabilities(
            connection_info.color_depth, connection_info.supports_utf8
        )
        channel = self._active_channel
        terminal = self._app_runner.create_terminal(
            app, ChannelWriter(channel), *channel.get_terminal_size()[:2]
        )
        terminal.keyboard.feed_bytes(self._early_input)
        return await self._app_runner.run_app()

    def _build_connection_info(self) -> ConnectionInfo:
        """Return the client's identity, command and terminal capabilities."""
        channel, connection = self._active_channel, self._connection
        term = channel.get_terminal_type()
        environment = {
            name.decode(errors="replace"): value.decode(errors="replace")
            for name, value in channel.get_environment_bytes().items()
        }
        return ConnectionInfo(
            connection.key_fingerprint,
            connection.login_name,
            connection.address,
            channel.get_command() or "",
            has_terminal=term is not None,
            supports_utf8=is_utf8_locale(environment),
            color_depth=detect_color_depth(term or "", environment),
            is_dumb=is_dumb_terminal(term or ""),
        )

    def _send_response_and_close(self, response: TextResponse) -> None:
        """Write `response` and its exit status, which closes the channel, and start the
        connection's disconnect timer.
        """
        channel = self._active_channel
        if not channel.is_closing():
            # A terminal in raw mode needs an explicit carriage return.
            newline = b"\n" if channel.get_terminal_type() is None else b"\r\n"
            channel.write(response.output.replace(b"\n", newline))
            if response.error:
                channel.write_stderr(collapse_whitespace(response.error).encode() + newline)
            channel.exit(response.exit_status)
        self._connection.start_disconnect_timer(unsent_bytes=len(response.output))
