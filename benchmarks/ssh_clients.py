"""The SSH load clients for benchmarks/ssh.py, including misbehaving ones.

They emulate no terminal, so that generating the load costs little compared with serving it.
"""

import asyncio
import re
import time
from collections import deque
from itertools import cycle
from random import Random
from typing import Any

import asyncssh

HOST = "127.0.0.1"
TERMINAL_SIZE = (100, 30)

# The tray's cursor, which is redrawn for every tile and at no other time.
CURSOR = "▲".encode()
_RACK_LETTER = re.compile(rb"m ([A-Z]) \x1b")
# Matches the dice game's footer on this player's turn. At other times, Enter skips the animation.
_OWN_MOVE = re.compile(rb"\x1b\[%d;\d+H[^H]*m ?(roll|hand them out)" % TERMINAL_SIZE[1])
_GAME_OVER = b"Game over"
_QUIT = b"\x11"
_MAX_ANSWER_LENGTH = 8
_TIMEOUT_SECONDS = 120


class LoadClient(asyncssh.SSHClientSession[bytes]):
    """An SSH client that generates input, and records echo latency and traffic."""

    connection: asyncssh.SSHClientConnection
    channel: asyncssh.SSHClientChannel[bytes]

    def __init__(self) -> None:
        self.initial_output = bytearray()  # received before the measurement started
        self.is_measuring = False
        self.pending_key_times: deque[float] = deque()
        self.echo_latencies: list[float] = []
        self.frame_count = self.byte_count = 0
        self.game_over_at: float | None = None
        self._plays_dice = False
        self._typed_key_count = 0

    async def open_session(self, port: int, name: str, command: str, **options: Any) -> None:
        self.connection = await asyncssh.connect(
            HOST,
            port,
            username=name,
            client_keys=[asyncssh.generate_private_key("ssh-ed25519")],
            known_hosts=None,
            agent_path=None,
            config=None,
            x509_trusted_certs=None,
        )
        self.channel, _ = await self.connection.create_session(
            lambda: self,
            command,
            term_type="xterm-256color",
            term_size=TERMINAL_SIZE,
            encoding=None,
            **options,
        )

    def send_key(self, key: bytes) -> None:
        self.channel.write(key)

    @property
    def is_closed(self) -> bool:
        return self.channel.is_closing()

    def abort_connection(self) -> None:
        self.connection.abort()

    def is_own_move(self, output: bytes | bytearray) -> bool:
        """Return whether `output` prompts this player to roll or hand out."""
        return bool(_OWN_MOVE.search(output))

    def data_received(self, data: bytes, datatype: int | None) -> None:
        if self._plays_dice and self.is_own_move(data):
            self.send_key(b"\r")
        if not self.is_measuring:
            self.initial_output += data
            return
        now = time.perf_counter()
        self.frame_count += 1
        if _GAME_OVER in data:
            self.game_over_at = self.game_over_at or now
        self.byte_count += len(data)
        echo_count = min(data.count(CURSOR), len(self.pending_key_times))
        self.echo_latencies += (now - self.pending_key_times.popleft() for _ in range(echo_count))

    def start_measurement(self) -> None:
        self.is_measuring = True
        self.echo_latencies.clear()
        self.frame_count = self.byte_count = 0

    async def wait_for_text(self, text: bytes) -> None:
        """Wait until `initial_output` contains `text`.

        Raises `RuntimeError` on disconnection or timeout.
        """
        deadline = time.monotonic() + _TIMEOUT_SECONDS
        while text not in self.initial_output:
            if self.is_closed or time.monotonic() > deadline:
                raise RuntimeError(
                    f"Did not receive {text!r}; output ends: {self.initial_output[-300:]!r}"
                )
            await asyncio.sleep(0.02)

    async def close_session(self, graceful: bool) -> None:
        """Abort the connection, first quitting with Ctrl+Q if `graceful`."""
        if graceful:
            self.channel.write(_QUIT)
            await self.channel.wait_closed()
        self.abort_connection()

    def start_dice_autoplay(self) -> None:
        """From now on, roll and hand out as soon as prompted, without skipping any animation."""
        self._plays_dice = True
        if self.is_own_move(self.initial_output):
            self.send_key(b"\r")

    def build_key_cycle(self) -> list[bytes]:
        """Return keys that type letters from the rack and then delete them."""
        letters = _RACK_LETTER.findall(self.initial_output)[-_MAX_ANSWER_LENGTH:] or [b"x"]
        return [*letters, *[b"\x7f"] * len(letters)]

    async def type_keys(self, key_count: int, interval_seconds: float, rng: Random) -> None:
        """Send `key_count` keys, one per `interval_seconds`, at a random time in the interval's
        first 90%.
        """
        start, key_cycle = time.perf_counter(), self.build_key_cycle()
        for index in range(key_count):
            await asyncio.sleep(
                start + interval_seconds * (index + 0.9 * rng.random()) - time.perf_counter()
            )
            self.pending_key_times.append(time.perf_counter())
            self.send_key(key_cycle[self._typed_key_count % len(key_cycle)])
            self._typed_key_count += 1

    async def paste_megabytes(self) -> None:
        """Send 1 MB of text every five seconds until cancelled, alternately as a bracketed
        paste.
        """
        for before, after in cycle([(b"", b""), (b"\x1b[200~", b"\x1b[201~")]):
            self.channel.write(before + b"lorem ipsum " * (1_000_000 // 12) + after)
            await asyncio.sleep(5)

    async def type_without_reading(self) -> None:
        self.channel.pause_reading()
        for key in cycle(self.build_key_cycle()):
            self.channel.write(key)
            await asyncio.sleep(0.05)

    async def resize_repeatedly(self, rng: Random) -> None:
        """Send a random, often extreme, terminal size every 10 ms until cancelled."""
        while True:
            columns, rows = (rng.choice([0, 1, 4000, rng.randint(60, 300)]) for _ in range(2))
            self.channel.change_terminal_size(columns, rows)
            await asyncio.sleep(0.01)
