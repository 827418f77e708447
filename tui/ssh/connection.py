"""One SSH connection: its admission, authentication and timeouts, and the channels that it may
open.
"""

import asyncio
import logging
from collections.abc import Coroutine
from functools import partial
from typing import Any, NoReturn, override

import asyncssh

from tui.connection_limits import AdmissionDecision, ConnectionLimiter, ConnectionPermit
from tui.ssh import internals
from tui.ssh.authorized_keys import AuthorizedKeys
from tui.ssh.session import SshSession
from tui.transport.app_runner import sanitize_for_log
from tui.transport.gc_scheduler import GcScheduler
from tui.transport.protocol import ConnectionHandler, ServerLimits

log = logging.getLogger(__name__)

_NOT_INVITED_MESSAGE = "This server is by invitation. Send your public key to whoever runs it.\n"
_NO_FORWARDING_MESSAGE = "This server only runs a game: it forwards nothing."
_SESSION_LIMIT_MESSAGE = "One session at a time: open another connection for another."

_MAX_SESSIONS_PER_CONNECTION = 100  # consecutive, never concurrent
_MIN_DOWNLOAD_BYTES_PER_SECOND = 10_000


class SshServerContext:
    """The state that all connections to one SSH server share."""

    def __init__(
        self,
        handler: ConnectionHandler,
        limits: ServerLimits,
        connection_limiter: ConnectionLimiter,
    ) -> None:
        self.handler, self.limits, self.connection_limiter = handler, limits, connection_limiter
        self.authorized_keys: AuthorizedKeys | None = None
        self.connections: set[SshConnection] = set()
        self.session_tasks: set[asyncio.Task[None]] = set()
        self.gc_scheduler = GcScheduler(count_clients=lambda: len(self.session_tasks))
        self.shutdown_message = ""  # empty until the server is stopping


class SshConnection(asyncssh.SSHServer):
    """The asyncssh callbacks and the state of one client's connection."""

    def __init__(self, context: SshServerContext) -> None:
        self._server_context = context
        self.handler, self.limits = context.handler, context.limits
        self.gc_scheduler = context.gc_scheduler
        self.login_name = self.address = ""
        self.key_fingerprint: str | None = None
        self.session: SshSession | None = None
        self._offered_fingerprint: str | None = None
        self._permit: ConnectionPermit | None = None
        self._timeout_timer: asyncio.TimerHandle | None = None
        self._session_count = 0
        self._has_sent_rejection_banner = False

    @override
    def __str__(self) -> str:
        return f"{sanitize_for_log(self.login_name)!r} from {self.address}"

    @property
    def rejection_message(self) -> str:
        """The reason that this connection may run no session (shutdown or a connection limit), or
        "".
        """
        return self._server_context.shutdown_message or (
            self._permit.rejection_message if self._permit else ""
        )

    def start_session_task(self, coroutine: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run `coroutine` as a tracked session task, and cancel the connection's timeout."""
        self._cancel_timeout()
        task = asyncio.create_task(coroutine)
        self._server_context.session_tasks.add(task)
        task.add_done_callback(self._server_context.session_tasks.discard)
        return task

    def start_disconnect_timer(self, unsent_bytes: int = 0) -> None:
        """Restart the timeout that closes a connection with no running session, so that it cannot
        hold its permit forever.

        The timeout is extended by the time that a slow client needs to download `unsent_bytes`.
        """
        self._cancel_timeout()
        if self in self._server_context.connections:
            timeout_seconds = (
                self.limits.request_timeout_seconds + unsent_bytes / _MIN_DOWNLOAD_BYTES_PER_SECOND
            )
            reason = "Nothing was asked of the server in time."
            self._timeout_timer = asyncio.get_running_loop().call_later(
                timeout_seconds, self.close, reason
            )

    def close(self, reason: str) -> None:
        """Disconnect the client, sending it `reason`."""
        self._ssh_connection.disconnect(asyncssh.DISC_BY_APPLICATION, reason)

    @override
    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        """Acquire a connection permit and start the login timeout, or reject the connection."""
        self._ssh_connection = conn
        connection_limiter, permit = self._server_context.connection_limiter, None
        if peer := conn.get_extra_info("peername"):  # None if it has already disconnected
            self.address = peer[0]
            permit = connection_limiter.acquire_permit(self.address)
        if not permit:
            conn.abort()
        elif permit.decision is AdmissionDecision.REJECT_IMMEDIATELY:
            internals.reject_before_handshake(
                conn, permit.rejection_message, partial(connection_limiter.release_permit, permit)
            )
        else:
            self._permit = permit
            self._server_context.connections.add(self)
            internals.accept_any_user_name(conn)
            timeout_seconds = self.limits.login_timeout_seconds
            self._timeout_timer = asyncio.get_running_loop().call_later(
                timeout_seconds, self._handle_login_timeout
            )

    @override
    def connection_lost(self, exc: Exception | None) -> None:
        """Cancel the timeout and release the connection permit."""
        self._cancel_timeout()
        self._server_context.connections.discard(self)
        if self._permit:
            self._server_context.connection_limiter.release_permit(self._permit)
        if self.login_name:
            log.info("%s: left%s", self, f" ({sanitize_for_log(str(exc))})" if exc else "")

    # Every client is asked for a public key, which identifies it. One with no key falls through to
    # keyboard-interactive authentication, which succeeds without a challenge.

    @override
    def begin_auth(self, username: str) -> bool:
        """Require authentication of every client."""
        return True

    @override
    def public_key_auth_supported(self) -> bool:
        return True

    @override
    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        """Record the fingerprint of `key`, and accept it unless an authorized_keys file
        omits it.
        """
        # Anyone can offer any public key. Ownership is proven only if authentication ends with it.
        self._offered_fingerprint = key.get_fingerprint("sha256")
        authorized_keys = self._server_context.authorized_keys
        return authorized_keys is None or authorized_keys.is_authorized(key, self.address)

    @override
    def kbdint_auth_supported(self) -> bool:
        return True

    @override
    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> bool:
        """Admit a client with no key as a guest or, on an invitation-only server, reject it with a
        banner.
        """
        self._offered_fingerprint = None
        if self._server_context.authorized_keys and not self._has_sent_rejection_banner:
            self._has_sent_rejection_banner = True
            self._ssh_connection.send_auth_banner(_NOT_INVITED_MESSAGE)
            user = sanitize_for_log(internals.decode_user_name(username))
            log.info("%r from %s: not invited", user, self.address)
        return self._server_context.authorized_keys is None

    @override
    def auth_completed(self) -> None:
        """Record the client's user name and proven key, and start the timeout for opening a
        session.
        """
        self.login_name = internals.decode_user_name(
            self._ssh_connection.get_extra_info("username")
        )
        self.key_fingerprint = self._offered_fingerprint
        self.start_disconnect_timer()
        if self.rejection_message:
            log.warning("%s: refused: %s", self, self.rejection_message)
        else:
            log.info(
                "%s: came in %s",
                self,
                f"with key {self.key_fingerprint}" if self.key_fingerprint else "as a guest",
            )

    @override
    def session_requested(self) -> SshSession:
        """Return a new session, or reject the channel if one is still running or the session limit
        is reached.
        """
        self._session_count += 1
        is_over_limit = self._session_count > (
            1 if self.rejection_message else _MAX_SESSIONS_PER_CONNECTION
        )
        if is_over_limit or (self.session and not self.session.is_finished):
            _reject_channel(self.rejection_message or _SESSION_LIMIT_MESSAGE)
        self.session = SshSession(self)
        return self.session

    # asyncssh also rejects these by default, but as if nothing were listening. It rejects remote
    # forwarding too, and there the protocol has no field for a reason.

    @override
    def connection_requested(
        self, dest_host: str, dest_port: int, orig_host: str, orig_port: int
    ) -> NoReturn:
        """Reject TCP forwarding."""
        _reject_channel(_NO_FORWARDING_MESSAGE)

    @override
    def unix_connection_requested(self, dest_path: str) -> NoReturn:
        """Reject Unix socket forwarding."""
        _reject_channel(_NO_FORWARDING_MESSAGE)

    def _handle_login_timeout(self) -> None:
        """Log that the client did not authenticate in time, and disconnect it."""
        log.info(
            "%s: did not log in within %g seconds", self.address, self.limits.login_timeout_seconds
        )
        self.close("Logging in took too long. Please connect again.")

    def _cancel_timeout(self) -> None:
        if self._timeout_timer:
            self._timeout_timer.cancel()


def _reject_channel(reason: str) -> NoReturn:
    """Reject the channel that is being opened as administratively prohibited, with `reason`."""
    raise asyncssh.ChannelOpenError(asyncssh.OPEN_ADMINISTRATIVELY_PROHIBITED, reason)
