"""The servers that benchmarks/ssh.py measures, each run as a subprocess."""

import asyncio
import os
import socket
import sys
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil  # type: ignore[import-untyped]

from tui.ssh.server import ASYNCSSH_OPTIONS  # isort: skip (first: it mutes asyncssh's warnings)

import asyncssh

from benchmarks.ssh_clients import CURSOR, HOST, LoadClient
from benchmarks.web_clients import WebLoadClient

PLAYERS_PER_TABLE = 4
THIS_CHECKOUT = Path(__file__).parent.parent


@dataclass
class ServerProcess:
    """A server subprocess and the load clients connected to it."""

    port: int
    process: asyncio.subprocess.Process
    clients: list[LoadClient] = field(default_factory=list)
    total_client_count: int = 0
    web_port: int = 0

    @property
    def memory_mb(self) -> float:
        return float(psutil.Process(self.process.pid).memory_info().rss / 1e6)

    @property
    def cpu_seconds(self) -> float:
        return float(sum(psutil.Process(self.process.pid).cpu_times()[:2]))

    @property
    def is_listening(self) -> bool:
        sockets = psutil.Process(self.process.pid).net_connections()
        return any(s.status == psutil.CONN_LISTEN and s.laddr.port == self.port for s in sockets)

    async def connect_client(
        self, command: str, use_web: bool = False, **options: Any
    ) -> LoadClient:
        """Connect and return a new client that runs `command`, over a WebSocket if `use_web`."""
        self.clients.append(client := WebLoadClient() if use_web else LoadClient())
        self.total_client_count += 1
        await client.open_session(
            self.web_port if use_web else self.port,
            f"p{self.total_client_count}",
            command,
            **options,
        )
        return client

    async def start_tables(
        self, client_count: int, command: str, ready_marker: bytes = CURSOR
    ) -> list[LoadClient]:
        """Fill tables with `client_count` SSH clients, and return them once each has received
        `ready_marker`.

        `command` creates a table, and has a `{}` placeholder for its room code.
        """
        clients: list[LoadClient] = []
        for _ in range(client_count // PLAYERS_PER_TABLE):
            code = f"BENCH{self.total_client_count}"
            clients.append(await self.connect_client(command.format(code)))
            await clients[-1].wait_for_text(b"\x1b[?1049h")
            clients += [
                await self.connect_client(f"join {code}") for _ in range(PLAYERS_PER_TABLE - 1)
            ]
        for client in clients:
            await client.wait_for_text(ready_marker)
        return clients

    async def start_tables_by_joining(
        self, client_count: int, command: str, ready_marker: bytes, use_web: bool
    ) -> list[LoadClient]:
        """Like `start_tables`, but a temporary SSH client creates each table, since a web client
        can only join.
        """
        clients: list[LoadClient] = []
        for _ in range(client_count // PLAYERS_PER_TABLE):
            code = f"BENCH{self.total_client_count}"
            creator = await self.connect_client(command.format(code))
            await creator.wait_for_text(b"\x1b[?1049h")
            await self.disconnect_clients([creator])
            clients += [
                await self.connect_client(f"join {code}", use_web) for _ in range(PLAYERS_PER_TABLE)
            ]
        for client in clients:
            await client.wait_for_text(ready_marker)
        return clients

    async def disconnect_clients(self, clients: list[LoadClient]) -> None:
        """Disconnect `clients` concurrently: half quit gracefully, and half abort."""
        self.clients = [client for client in self.clients if client not in clients]
        await asyncio.gather(
            *(client.close_session(graceful=n % 2 == 0) for n, client in enumerate(clients))
        )


@asynccontextmanager
async def run_stinker_server(
    checkout: Path = THIS_CHECKOUT, max_connections: int = 500, web: bool = False
) -> AsyncIterator[ServerProcess]:
    """Run `stinker serve` from `checkout`, with `max_connections` as its connection and
    room limit.
    """
    web_port = next(_PORTS)
    web_arguments = ("--web-port", str(web_port)) * web
    serve_arguments = (
        "serve",
        "--host",
        HOST,
        "--max-connections",
        str(max_connections),
        *web_arguments,
        "--port",
    )
    async with _run_server_process(
        checkout, "-c", "from tui.cli import main; main()", *serve_arguments
    ) as server:
        server.web_port = web_port
        yield server


@asynccontextmanager
async def run_echo_server() -> AsyncIterator[ServerProcess]:
    """Run an asyncssh server with Stinker's options that only replies to each byte with
    `CURSOR`.
    """
    async with _run_server_process(THIS_CHECKOUT, "-m", "benchmarks.ssh_servers") as server:
        yield server


@asynccontextmanager
async def _run_server_process(checkout: Path, *arguments: str) -> AsyncIterator[ServerProcess]:
    """Run Python in `checkout` with `arguments` followed by a free port, and yield once it is
    listening.
    """
    port = next(_PORTS)
    with tempfile.TemporaryDirectory() as data_directory, tempfile.TemporaryFile() as log:
        process = await asyncio.create_subprocess_exec(
            sys.executable,
            *arguments,
            str(port),
            cwd=checkout,
            env={**os.environ, "STINKER_HOME": data_directory},
            stdout=log,
            stderr=log,
        )
        server = ServerProcess(port, process)
        try:
            while not server.is_listening:
                await asyncio.sleep(0.1)
            yield server
        finally:
            for client in server.clients:
                client.abort_connection()
            with suppress(ProcessLookupError):
                process.terminate()
            await process.wait()
            log.seek(0)
            if b"Traceback" in (text := log.read()):
                print(text[text.index(b"Traceback") :][:4000].decode(), file=sys.stderr)


def _iter_free_ports() -> Iterator[int]:
    """Yield free ports below the ephemeral range, so that no client takes one before the server
    binds it.
    """
    for port in range(20_000, 30_000):
        with suppress(OSError):
            socket.create_server((HOST, port)).close()
            yield port


_PORTS = _iter_free_ports()


class _EchoSession(asyncssh.SSHServerSession[bytes]):
    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._channel = chan

    def shell_requested(self) -> bool:
        return True

    def data_received(self, data: bytes, datatype: int | None) -> None:
        self._channel.write(CURSOR * len(data))


class _EchoServer(asyncssh.SSHServer):
    def begin_auth(self, username: str) -> bool:
        return False

    def session_requested(self) -> _EchoSession:
        return _EchoSession()


async def _serve_echo(port: str) -> None:
    keys = [asyncssh.generate_private_key("ssh-ed25519")]
    await asyncssh.create_server(
        _EchoServer, HOST, int(port), server_host_keys=keys, **ASYNCSSH_OPTIONS
    )
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(_serve_echo(sys.argv[1]))
