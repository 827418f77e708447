"""The SSH server: every connection in one process, on one event loop."""

import asyncio
import logging
import os
import tempfile
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any

import asyncssh

from engine.files import create_private_directory
from tui.connection_limits import ConnectionLimiter
from tui.ssh.authorized_keys import AuthorizedKeys
from tui.ssh.connection import SshConnection, SshServerContext
from tui.transport.protocol import (
    ACCEPT_BATCH_SIZE,
    ConnectionHandler,
    ServerLimits,
    ServerStartError,
    set_max_backlog,
    translate_bind_errors,
)

ASYNCSSH_OPTIONS: dict[str, Any] = {
    "encoding": None,
    "line_editor": False,
    "agent_forwarding": False,
    "x11_forwarding": False,
    "gss_host": None,
    "compression_algs": ["none"],
    # Most clients would pick ChaCha20, which costs several times as much per packet in asyncssh.
    "encryption_algs": [
        "aes128-gcm@openssh.com",
        "aes256-gcm@openssh.com",
        "aes128-ctr",
        "aes256-ctr",
    ],
    # It would drop connections silently; `ConnectionLimiter` does this.
    "max_startups": None,
    "window": 64 * 1024,  # bytes of input that a client may have in flight
}

_SHUTDOWN_FLUSH_SECONDS = 1  # for clients to receive the shutdown message


class SshServer:
    def __init__(
        self,
        handler: ConnectionHandler,
        host_key_path: Path,
        limits: ServerLimits,
        connection_limiter: ConnectionLimiter,
        authorized_keys_path: Path | None = None,
    ) -> None:
        self._host_key_path, self._authorized_keys_path = host_key_path, authorized_keys_path
        self._server_context = SshServerContext(handler, limits, connection_limiter)
        self.gc_scheduler = self._server_context.gc_scheduler
        self._exit_stack = ExitStack()
        self.port = 0
        self.fingerprint = ""

    async def start(self, host: str, port: int) -> None:
        """Start listening, or raise `ServerStartError`.

        Afterwards `self.port` is the bound port, even if `port` is 0.
        """
        if self._authorized_keys_path:
            self._server_context.authorized_keys = AuthorizedKeys(self._authorized_keys_path)
        key = load_or_create_host_key(self._host_key_path)
        self.fingerprint = key.get_fingerprint("sha256")
        # asyncssh's log messages quote client input without sanitizing it.
        logging.getLogger("asyncssh").setLevel(logging.WARNING)
        with translate_bind_errors(host, port):
            listener = await asyncssh.listen(
                host,
                port,
                server_factory=partial(SshConnection, self._server_context),
                server_host_keys=[key],
                # `SshConnection` has its own, which lasts until a session starts.
                login_timeout=0,
                keepalive_interval=self._server_context.limits.keepalive_interval_seconds,
                keepalive_count_max=3,
                backlog=ACCEPT_BATCH_SIZE,
                **ASYNCSSH_OPTIONS,
            )
        set_max_backlog(listener.sockets)
        self.port = listener.get_port()
        self._exit_stack.callback(listener.close)
        self._server_context.gc_scheduler.start()
        self._exit_stack.callback(self._server_context.gc_scheduler.stop)

    async def stop(self, message: str) -> None:
        """Stop listening, exit every app, print `message` on each restored terminal, and close all
        connections.
        """
        context = self._server_context
        context.shutdown_message = message or "The server is stopping."
        self._exit_stack.close()
        for connection in context.connections:
            if connection.session:
                connection.session.request_exit(message)
        while context.session_tasks:
            await asyncio.wait(context.session_tasks)
        loop = asyncio.get_running_loop()
        deadline = loop.time() + _SHUTDOWN_FLUSH_SECONDS
        while loop.time() < deadline and any(map(_has_open_session, context.connections)):
            await asyncio.sleep(0.02)
        for connection in list(context.connections):
            connection.close(context.shutdown_message)
        while context.connections:
            await asyncio.sleep(0)


def _has_open_session(connection: SshConnection) -> bool:
    """Return whether `connection` has a session whose channel is still open."""
    return connection.session is not None and not connection.session.is_closed


def load_or_create_host_key(path: Path) -> asyncssh.SSHKey:
    """Return the private key at `path`, generating it if the file is missing.

    Raise `ServerStartError` if it is unreadable or damaged.
    """
    try:
        if not os.path.lexists(path):
            _generate_host_key(path)
        return asyncssh.import_private_key(path.read_bytes())
    except OSError as error:
        raise ServerStartError(f"{path}: {error.strerror or error}") from error
    except ValueError as error:
        raise ServerStartError(
            f"{path}: the host key is damaged. Restore it, or delete it to get a new one "
            "(ssh will then warn everyone who has been here before)."
        ) from error


def _generate_host_key(path: Path) -> None:
    """Write a new Ed25519 key to `path` atomically. The file is never readable by other users."""
    create_private_directory(path.parent)
    descriptor, temporary_path = tempfile.mkstemp(
        dir=path.parent, prefix=f".{path.name}."
    )  # mode 0600
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(asyncssh.generate_private_key("ssh-ed25519").export_private_key())
            file.flush()
            os.fsync(descriptor)
        with suppress(FileExistsError):  # another server created it first, so use that key
            os.link(temporary_path, path)
    finally:
        Path(temporary_path).unlink()
