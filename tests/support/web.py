"""Fake browsers that speak the web page's WebSocket protocol, for tests that need no Chromium."""

import asyncio
import hashlib
import json
import re
from contextlib import asynccontextmanager, suppress

from websockets import ConnectionClosed
from websockets.asyncio.client import connect

from tests.support.ssh import HOST, TerminalClient, wait_until


def derive_token(name):
    """Return a deterministic browser token for `name`."""
    return hashlib.sha256(name.encode()).hexdigest()


def open_websocket(port, **options):
    options = {"origin": f"http://{HOST}:{port}", "proxy": None, **options}
    return connect(f"ws://{HOST}:{port}/socket", **options)


class WebClient(TerminalClient):
    def __init__(self, socket, size):
        super().__init__(size)
        self.socket = socket
        self.received_messages, self.page_state, self.goodbye_message = [], {}, None

    async def receive_messages(self):
        """Record and apply server messages until the socket closes."""
        with suppress(ConnectionClosed):
            async for message in self.socket:
                self.received_messages.append(message)
                payload = json.loads(message)
                self.raw += re.sub("\x0e.|\x0f", "", payload.get("draw", "")).encode()
                self.page_state = payload.get("outline", self.page_state)
                if "goodbye" in payload:
                    self.goodbye_message = payload
        self.is_closed = True

    async def send_message(self, message_type, **fields):
        await self.socket.send(json.dumps({"type": message_type, **fields}))

    async def wait_for_page_state(self, field, expected):
        """Wait until the JSON of the page state's `field` contains the text `expected`."""
        await wait_until(
            lambda: expected in json.dumps(self.page_state.get(field), ensure_ascii=False),
            lambda: f"{expected!r} in {self.page_state}",
        )

    async def wait_for_goodbye(self):
        """Wait for the socket to close, and return the text of the server's goodbye message."""
        await self.wait_for_exit()
        return self.goodbye_message["goodbye"]


@asynccontextmanager
async def connect_web(port, name, address="/", touch=False, size=(80, 24), **options):
    """Open a WebSocket, send the hello message for `name`, and yield the `WebClient`."""
    async with open_websocket(port, **options) as socket:
        client = WebClient(socket, size)
        receive_task = asyncio.create_task(client.receive_messages())
        hello = {"token": derive_token(name), "name": name, "address": address, "touch": touch}
        with suppress(ConnectionClosed):  # the server has already rejected the connection
            await client.send_message("hello", columns=size[0], rows=size[1], **hello)
        try:
            yield client
        finally:
            receive_task.cancel()


async def send_http_request(port, path, method="GET", **headers):
    """Return the response's status code, headers and body.

    Underscores in `headers` names become hyphens.
    """
    reader, writer = await asyncio.open_connection(HOST, port)
    headers = {"Host": f"{HOST}:{port}", **headers}
    lines = [f"{name.replace('_', '-')}: {value}" for name, value in headers.items()]
    writer.write("\r\n".join([f"{method} {path} HTTP/1.1", *lines, "", ""]).encode())
    head, _, body = (await reader.read()).partition(b"\r\n\r\n")
    writer.close()
    status, *lines = head.decode().split("\r\n")
    return int(status.split()[1]), dict(line.split(": ", 1) for line in lines), body
