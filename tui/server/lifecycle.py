"""Starting and stopping a server."""

import asyncio
import contextvars
import signal
import sys
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, closing, contextmanager
from copy import replace
from dataclasses import dataclass, field
from pathlib import Path

from ai.dice.solver import Solver
from ai.words.preload import preload_word_bots
from engine.clock import Clock, FutureLike, Timer
from engine.errors import FileError
from engine.files import create_private_file
from replays.locks import WriteLock
from tui.connection_limits import ConnectionLimiter
from tui.rooms.replay_store import ReplayStore
from tui.rooms.room_service import RoomService
from tui.server.admin_commands import AdminDispatcher
from tui.server.admin_socket import serve_admin_socket
from tui.server.file_limit import fit_to_file_limit
from tui.server.packs import start_pack_watcher
from tui.server.page_handler import PageHandler
from tui.server.shutdown import ShutdownScheduler
from tui.server.ssh_handler import SshHandler
from tui.server.web_handler import WebHandler
from tui.ssh.server import SshServer
from tui.storage.accounts import PARTY_HOST_KEY, Accounts
from tui.storage.database import Database
from tui.storage.pack_catalog import load_party_host_catalog, load_server_catalog
from tui.storage.paths import (
    ACCOUNTS_FILE_NAME,
    HOST_KEY_FILE_NAME,
    get_cache_directory,
    get_data_directory,
    get_server_directory,
)
from tui.transport.protocol import ServerLimits, ServerStartError
from tui.web.http_handler import HttpHandler, WebConfig
from tui.web.server import WebServer

_DEFAULT_SSH_PORT = 22


@dataclass(frozen=True)
class ServerConfig:
    host: str
    port: int
    public_host_name: str  # advertised in invitations
    max_replays: int
    limits: ServerLimits = field(default_factory=ServerLimits)
    authorized_keys_path: Path | None = None
    web: WebConfig | None = None
    is_party: bool = False


@dataclass(frozen=True)
class BoundPorts:
    """The ports that a running server listens on, and its host key's fingerprint."""

    ssh_port: int
    fingerprint: str
    web_port: int | None = None


class _LoopClock:
    """A `Clock` on the running event loop.

    Its timers use an empty context, so they do not retain the app that set them.
    """

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()

    def time(self) -> float:
        return self._loop.time()

    def call_later(self, delay: float, callback: Callable[[], object], /) -> Timer:
        return self._loop.call_later(delay, callback, context=contextvars.Context())

    def run_in_executor[T](self, executor: None, function: Callable[[], T], /) -> FutureLike[T]:
        return self._loop.run_in_executor(executor, function)


@asynccontextmanager
async def open_server(
    config: ServerConfig, on_stop: Callable[[], object], clock: Clock | None = None
) -> AsyncIterator[tuple[BoundPorts, RoomService]]:
    """Run the SSH server, the admin socket and, if configured, the web server within the block.

    `on_stop` is called when an operator's shutdown countdown ends. Raise `ServerStartError` or
    `FileError` if the server cannot start.
    """
    async with AsyncExitStack() as stack:
        stack.enter_context(_lock_data_directory())
        clock, limits = clock or _LoopClock(), fit_to_file_limit(config.limits, bool(config.web))
        preload_word_bots()
        accounts = Accounts(Database(get_server_directory() / ACCOUNTS_FILE_NAME))
        room_service = RoomService(
            clock,
            accounts,
            ReplayStore(accounts.database, config.max_replays),
            Solver(get_cache_directory()),
            load_server_catalog(),
            max_rooms=limits.max_connections,
            is_invitation_only=bool(config.authorized_keys_path),
            host_pack_catalog=load_party_host_catalog() if config.is_party else None,
        )
        stack.enter_context(closing(room_service))
        party_host = accounts.find_user(PARTY_HOST_KEY)
        await room_service.replay_store.import_stored_games(party_host.id if party_host else None)
        await stack.enter_async_context(start_pack_watcher(room_service))
        connection_limiter, shutdown_scheduler = (
            ConnectionLimiter(limits, clock),
            ShutdownScheduler(room_service, on_stop),
        )
        await stack.enter_async_context(
            serve_admin_socket(
                AdminDispatcher(
                    room_service, connection_limiter, shutdown_scheduler
                ).dispatch_request
            )
        )
        host_key_path = get_server_directory() / HOST_KEY_FILE_NAME
        ssh_server = SshServer(
            SshHandler(room_service),
            host_key_path,
            limits,
            connection_limiter,
            config.authorized_keys_path,
        )
        await ssh_server.start(config.host, config.port)
        stack.push_async_callback(lambda: ssh_server.stop(shutdown_scheduler.prepare_shutdown()))
        port_option = "" if ssh_server.port == _DEFAULT_SSH_PORT else f"-p {ssh_server.port} "
        room_service.ssh_destination = port_option + config.public_host_name
        ports = BoundPorts(ssh_server.port, ssh_server.fingerprint)
        if web_config := config.web:
            web_handler, page_handler = WebHandler(room_service), PageHandler(room_service)
            http_handler = HttpHandler(
                web_config,
                config.public_host_name,
                is_healthy=lambda: not room_service.write_retry_queue.unsaved_summary,
            )
            web_server = WebServer(
                web_handler,
                page_handler.find_page,
                http_handler,
                limits,
                connection_limiter,
                ssh_server.gc_scheduler,
            )
            await web_server.start(config.host, web_config.port)
            stack.push_async_callback(
                lambda: web_server.stop(shutdown_scheduler.prepare_shutdown())
            )
            url_host = (
                f"[{config.public_host_name}]"
                if ":" in config.public_host_name
                else config.public_host_name
            )
            room_service.web_url = web_config.public_url or f"http://{url_host}:{web_server.port}"
            ports = replace(ports, web_port=web_server.port)
        yield ports, room_service


async def serve_until_stopped(
    config: ServerConfig, on_ready: Callable[[BoundPorts, RoomService], object]
) -> None:
    """Run a server until SIGINT, SIGTERM, SIGHUP or an admin shutdown.

    Call `on_ready` once it is listening.
    """
    stop_event, loop = asyncio.Event(), asyncio.get_running_loop()
    if sys.platform != "win32":  # on Windows, Ctrl+C cancels this task instead
        loop.add_signal_handler(signal.SIGINT, stop_event.set)
        loop.add_signal_handler(signal.SIGTERM, stop_event.set)
        # Nohup sets it to ignored.
        if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
            loop.add_signal_handler(signal.SIGHUP, stop_event.set)
    async with open_server(config, stop_event.set) as (ports, room_service):
        on_ready(ports, room_service)
        await stop_event.wait()


@contextmanager
def _lock_data_directory() -> Iterator[None]:
    """Hold the data directory's server lock within the block, since two servers would overwrite
    each other's tables.

    Raise `ServerStartError` if it cannot be acquired.
    """
    path = get_server_directory() / "lock"
    try:
        create_private_file(path)
        lock = WriteLock(path)
    except OSError as error:
        raise ServerStartError(f"{error.filename or path}: {error.strerror}") from error
    except FileError:
        advice = "Stop it, or give this one a folder of its own with STINKER_HOME."
        raise ServerStartError(
            f"Another server is using {get_data_directory()}. {advice}"
        ) from None
    try:
        yield
    finally:
        lock.release()
