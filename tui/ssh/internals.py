"""Every use of asyncssh's private API. Each has a test that fails if that API changes."""

import asyncio
from collections.abc import Callable
from typing import Any, override
from urllib.parse import quote, unquote

import asyncssh
from asyncssh.constants import MSG_DISCONNECT, MSG_USERAUTH_REQUEST
from asyncssh.packet import Byte, String, UInt32

_MAX_USER_NAME_BYTES = 256  # within asyncssh's limit even when percent-encoded
_REJECTION_LINGER_SECONDS = 2


def accept_any_user_name(connection: asyncssh.SSHServerConnection) -> None:
    """Patch `connection` to percent-encode user names, since asyncssh disconnects on a name that
    SASLprep forbids.
    """
    handlers = connection._packet_handlers

    def handle_auth_request(*arguments: Any) -> Any:
        """Call asyncssh's handler with a packet whose user name is read percent-encoded."""
        packet = arguments[-1]

        def get_encoded_user_name() -> bytes:
            """Read the packet's first string, truncated and percent-encoded, and restore its
            `get_string`.
            """
            del packet.get_string
            return quote(packet.get_string()[:_MAX_USER_NAME_BYTES]).encode()

        # The packet's own bytes must stay as they are, since a key signs them.
        packet.get_string = get_encoded_user_name
        return handlers[MSG_USERAUTH_REQUEST](*arguments)

    patched_handlers: Any = {**handlers, MSG_USERAUTH_REQUEST: handle_auth_request}
    connection._packet_handlers = patched_handlers


def count_unsent_bytes(channel: asyncssh.SSHServerChannel[bytes]) -> int:
    """Return the bytes buffered for the client in the channel, the connection and the socket.

    asyncssh's public `get_write_buffer_size` and `pause_writing` cover only the channel.
    """
    byte_count = channel.get_write_buffer_size()
    if not channel.is_closing():
        connection = channel.get_connection()
        byte_count += connection._deferred_bytes
        if connection._transport:
            byte_count += connection._transport.get_write_buffer_size()
    return byte_count


def decode_user_name(encoded_name: str) -> str:
    """Return the user name that the client sent, undoing the percent-encoding of
    `accept_any_user_name`.
    """
    return unquote(encoded_name)


def reject_before_handshake(
    connection: asyncssh.SSHServerConnection, reason: str, on_closed: Callable[[], None]
) -> None:
    """Detach a new connection from asyncssh, and send a disconnect message with `reason` instead of
    a handshake (RFC 4253, 11.1).

    `on_closed` is called when the socket has closed. asyncssh's `disconnect` would close it at
    once, and ssh would fail on a write before it had read the reason.
    """
    transport, connection._transport = connection._transport, None
    assert transport
    timer = asyncio.get_running_loop().call_later(_REJECTION_LINGER_SECONDS, transport.abort)

    class RejectedProtocol(asyncio.Protocol):
        @override
        def connection_lost(self, exc: Exception | None) -> None:
            timer.cancel()
            on_closed()

    payload = Byte(MSG_DISCONNECT) + UInt32(asyncssh.DISC_TOO_MANY_CONNECTIONS)
    payload += String(reason) + String("")
    padding = 4 + -(len(payload) + 9) % 8
    transport.set_protocol(RejectedProtocol())
    transport.write(b"SSH-2.0-Stinker\r\n" + String(Byte(padding) + payload + bytes(padding)))


def get_plain_key_options(parsed_line: asyncssh.SSHAuthorizedKeys) -> list[str] | None:
    """Return the option names of a one-line authorized_keys entry, or None if it is for a
    certificate authority.
    """
    return next((list(entry.options) for entry in parsed_line._user_entries), None)
