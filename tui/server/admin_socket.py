"""Both ends of the admin protocol: one line of JSON each way, on an owner-only Unix socket in the
data directory.
"""

import asyncio
import logging
import os
import socket
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, chdir, closing, suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from engine.errors import SetupError, StinkerError
from tui.storage.paths import get_data_directory, get_server_directory

MAX_REQUEST_BYTES = 4096

_MAX_SOCKET_PATH_BYTES = 100  # within every system's limit
_RESPONSE_TIMEOUT_SECONDS = 300  # a rename may rewrite thousands of replays


class AdminRequest(Struct, frozen=True):
    command: str
    name: str = ""  # a user's name, or a game's id
    text: str = ""
    seconds: int | None = None


class AdminResponse(Struct, frozen=True):
    """The result of a request or, if `refusal` is not empty, its error message."""

    result: Any = None
    refusal: str = ""
    wrong_usage: bool = False


def get_socket_path() -> Path:
    return get_server_directory() / "admin.sock"


def call_with_socket_address(action: Callable[[str], object]) -> None:
    """Call `action`, a socket's `bind` or `connect`, with the admin socket's address.

    If the absolute path is too long for an address, the call is made from the socket's directory
    with a relative one.
    """
    path = get_socket_path()
    if len(os.fsencode(path)) <= _MAX_SOCKET_PATH_BYTES:
        action(str(path))
    else:
        with chdir(path.parent):
            action(path.name)


def send_request(request: AdminRequest) -> Any:
    """Send `request` to the running server and return its result.

    Raise `SetupError` for a usage error, and `StinkerError` if the server reports another error or
    cannot be reached.
    """
    if not hasattr(socket, "AF_UNIX"):
        raise StinkerError("stinker admin needs Unix sockets, which this system lacks.")
    try:
        line = msgspec.json.encode(request) + b"\n"
    except UnicodeError:
        raise SetupError("That is not text in this terminal's encoding.") from None
    if len(line) > MAX_REQUEST_BYTES:
        raise SetupError("That is too long.")
    try:
        with (
            socket.socket(socket.AF_UNIX) as connection,
            connection.makefile("rb") as response_stream,
        ):
            connection.settimeout(_RESPONSE_TIMEOUT_SECONDS)
            call_with_socket_address(connection.connect)
            connection.sendall(line)
            response = msgspec.json.decode(response_stream.readline(), type=AdminResponse)
    except FileNotFoundError, ConnectionRefusedError:
        raise StinkerError(
            f"No server is running on {get_data_directory()}. Is STINKER_HOME right?"
        ) from None
    except PermissionError:
        raise StinkerError(
            f"Only the user who runs the server on {get_data_directory()} may do that."
        ) from None
    except TimeoutError, ConnectionError, msgspec.DecodeError:
        raise StinkerError("The server did not answer. See its log.") from None
    if response.refusal:
        raise (SetupError if response.wrong_usage else StinkerError)(response.refusal)
    return response.result


type AdminRequestHandler = Callable[[AdminRequest], Awaitable[object]]

_REQUEST_TIMEOUT_SECONDS = 10

log = logging.getLogger("stinker")


@asynccontextmanager
async def serve_admin_socket(handle_request: AdminRequestHandler) -> AsyncIterator[None]:
    """Serve admin requests with `handle_request` within the block.

    The caller must hold the data directory's lock.

    If the socket cannot be created, the block still runs, so that games can be played.
    """
    if not (admin_socket := _bind_admin_socket()):
        yield
        return
    connection_tasks: set[asyncio.Task[None]] = set()

    def accept_connection(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """Start a task that serves the new connection."""
        connection_tasks.add(
            task := asyncio.create_task(_serve_connection(handle_request, reader, writer))
        )
        task.add_done_callback(connection_tasks.discard)

    server = await asyncio.start_unix_server(
        accept_connection, sock=admin_socket, limit=MAX_REQUEST_BYTES
    )
    try:
        yield
    finally:
        server.close()
        with suppress(OSError):
            get_socket_path().unlink()
        for task in connection_tasks:
            task.cancel()
        await asyncio.gather(*connection_tasks, return_exceptions=True)


def _bind_admin_socket() -> socket.socket | None:
    """Return a Unix socket bound to the admin path with owner-only access, or None if that is
    unsupported or fails.
    """
    if not hasattr(socket, "AF_UNIX"):
        return None
    admin_socket = socket.socket(socket.AF_UNIX)
    try:
        get_socket_path().unlink(missing_ok=True)  # left by a server that was killed
        call_with_socket_address(admin_socket.bind)
        get_socket_path().chmod(0o600)  # before listening, so no other user can have connected
    except OSError as error:
        admin_socket.close()
        log.warning(
            "stinker admin will not work: %s: %s", get_socket_path(), error.strerror or error
        )
        return None
    return admin_socket


async def _serve_connection(
    handle_request: AdminRequestHandler, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> None:
    """Read one request, write its response as a line of JSON, and close the connection."""
    with closing(writer), suppress(ConnectionError):
        writer.write(msgspec.json.encode(await _process_request(handle_request, reader)) + b"\n")
        await writer.drain()


async def _process_request(
    handle_request: AdminRequestHandler, reader: asyncio.StreamReader
) -> AdminResponse:
    """Read one request and return the result of `handle_request`.

    Invalid input or an exception gives an error response.
    """
    try:
        async with asyncio.timeout(_REQUEST_TIMEOUT_SECONDS):
            request = msgspec.json.decode(await reader.readline(), type=AdminRequest)
    except ValueError, RecursionError, msgspec.DecodeError, TimeoutError:
        return AdminResponse(refusal="Send one short line of JSON.", wrong_usage=True)
    try:
        return AdminResponse(await handle_request(request))
    except StinkerError as error:
        return AdminResponse(refusal=str(error), wrong_usage=isinstance(error, SetupError))
    except Exception:
        log.exception("stinker admin: a command failed")
        return AdminResponse(refusal="That went wrong on the server. See its log.")
