"""The interface between a transport and the application. It imports no network library."""

import os
import socket
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol

from tui.connection_limits import ConnectionLimits
from tui.terminal import keyboard
from tui.terminal.app import TerminalApp
from tui.terminal.capabilities import ColorDepth


@dataclass(frozen=True)
class ConnectionInfo:
    """A client's identity, command and terminal.

    Only `key_fingerprint` and `address` can be trusted.
    """

    key_fingerprint: str | None
    """Of the client's SSH key or browser token. None for a guest."""
    login_name: str
    """As the client sent it, so it must be sanitized before display."""
    address: str
    command: str = ""
    """The remote command of the `ssh` command line, or the page's URL path, unsanitized."""
    has_terminal: bool = True
    supports_utf8: bool = True
    color_depth: ColorDepth = ColorDepth.EXTENDED
    is_dumb: bool = False
    """Whether TERM names a terminal that cannot move its cursor."""


@dataclass(frozen=True)
class TextResponse:
    """Text to print before disconnecting.

    `error` is one line for standard error, and `output` uses LF line endings.
    """

    output: bytes = b""
    error: str = ""
    exit_status: int = 0


class ConnectionHandler(Protocol):
    async def handle_connection(
        self, connection_info: ConnectionInfo
    ) -> TerminalApp | TextResponse:
        """Return a new app to run on the client's terminal, or a text response to print.

        If the app exits with a string, that is printed once the terminal is restored.
        """
        ...


@dataclass(frozen=True)
class ServerLimits(ConnectionLimits):
    """A server's connection limits, timeouts and input limits.

    The defaults suit about 200 users.
    """

    login_timeout_seconds: float = 120
    """The same as sshd's, since ssh may be prompting about the host key or for a passphrase."""
    request_timeout_seconds: float = 30
    """For a client that has logged in, but has no session running."""
    idle_timeout_seconds: float = 30 * 60
    """A client that sends no input for this long is disconnected."""
    keepalive_interval_seconds: float = 15
    """A client that leaves three of these probes unanswered is dropped."""
    input_rate: int = keyboard.INPUT_RATE
    """Characters per second once `input_burst` is used up. An escape sequence counts as one."""
    input_burst: int = keyboard.INPUT_BURST
    max_columns: int = 300
    max_rows: int = 100


class ServerStartError(Exception):
    """The server cannot start. The message is one line that can be shown unchanged."""


# Each socket holds a descriptor for a few loop iterations before it is counted.
ACCEPT_BATCH_SIZE = 4


@contextmanager
def translate_bind_errors(host: str, port: int) -> Iterator[None]:
    """Convert an error from binding `host` and `port` within the block into `ServerStartError`."""
    try:
        yield
    except (OSError, OverflowError, UnicodeError) as error:
        raise ServerStartError(
            f"Cannot listen on {host} port {port}: {_describe_error(error)}."
        ) from error


def set_max_backlog(sockets: Iterable[socket.socket]) -> None:
    """Raise the listen backlog of each socket to the system's maximum.

    asyncio uses a single number for both the backlog and how many connections it accepts at a time.
    """
    for listening_socket in sockets:
        with listening_socket.dup() as duplicate:
            duplicate.listen(socket.SOMAXCONN)


def _describe_error(error: Exception) -> str:
    """Return a short description of `error`, without an errno prefix or a final period."""
    if isinstance(error, OSError) and error.errno:
        return os.strerror(error.errno) if error.errno > 0 else str(error.strerror)
    return str(error).rstrip(".")
