"""A load client for benchmarks/ssh.py that connects by WebSocket and sends the web page's
messages.
"""

import asyncio
import json
import secrets
from contextlib import suppress
from typing import Any

from websockets import ConnectionClosed, Origin
from websockets.asyncio.client import connect
from websockets.asyncio.server import broadcast

from benchmarks.ssh_clients import HOST, TERMINAL_SIZE, LoadClient

_KEYS = {b"\r": "enter", b"\x7f": "backspace"}


class WebLoadClient(LoadClient):
    async def open_session(self, port: int, name: str, command: str, **options: Any) -> None:
        """Connect by WebSocket. `command` must be `join CODE`."""
        origin = Origin(f"http://{HOST}:{port}")
        self._socket = await connect(f"ws://{HOST}:{port}/socket", origin=origin, proxy=None)
        self._receive_task, self._may_move = asyncio.create_task(self._receive_messages()), False
        identity = {"token": secrets.token_hex(32), "name": name, "touch": False}
        page_fields = {
            "address": f"/{command.replace(' ', '/')}",
            "columns": TERMINAL_SIZE[0],
            "rows": TERMINAL_SIZE[1],
        }
        self._send_message(type="hello", **identity, **page_fields)

    def send_key(self, key: bytes) -> None:
        if key in _KEYS:
            self._send_message(type="key", key=_KEYS[key])
        else:
            self._send_message(type="text", text=key.decode())

    @property
    def is_closed(self) -> bool:
        return self._receive_task.done()

    def abort_connection(self) -> None:
        self._socket.transport.abort()

    def is_own_move(self, _: bytes | bytearray) -> bool:
        may_move, self._may_move = self._may_move, False
        return may_move

    def _send_message(self, **message: object) -> None:
        broadcast([self._socket], json.dumps(message))

    async def _receive_messages(self) -> None:
        """Pass drawn output to `data_received`, and track whether it is this player's move, until
        the socket closes.
        """
        button_label = None
        with suppress(ConnectionClosed):
            async for message in self._socket:
                payload = json.loads(message)
                if "outline" in payload:
                    previous_label, button_label = (
                        button_label,
                        payload["outline"]["buttons"][0]["does"],
                    )
                    if button_label != previous_label:
                        self._may_move = button_label in ("roll", "hand them out")
                self.data_received(payload.get("draw", "").encode(), None)
