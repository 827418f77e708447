"""The web server: HTTP and WebSocket connections, on the same event loop as the SSH server."""

import asyncio
import hashlib
import logging
import re
import traceback
from collections import Counter
from functools import partial
from http import HTTPStatus
from typing import Any, cast, override

from websockets import ConnectionClosed, Request, Response
from websockets.asyncio.server import ServerConnection, serve

from engine.text import collapse_whitespace
from tui.addresses import get_address_group, is_loopback_address
from tui.connection_limits import ConnectionLimiter
from tui.transport.app_runner import CRASH_MESSAGE, AppRunner, sanitize_for_log
from tui.transport.gc_scheduler import GcScheduler
from tui.transport.output_buffer import MAX_UNSENT_BYTES
from tui.transport.protocol import (
    ACCEPT_BATCH_SIZE,
    ConnectionHandler,
    ConnectionInfo,
    ServerLimits,
    TextResponse,
    set_max_backlog,
    translate_bind_errors,
)
from tui.web import messages
from tui.web.dynamic_pages import DYNAMIC_PAGE_PATTERN, DynamicPageResponder, PageFinder
from tui.web.http_handler import HttpHandler
from tui.web.messages import HelloMessage, ServerMessage
from tui.web.responses import create_message_response
from tui.web.session import WebSocketSession, send_server_message

log = logging.getLogger(__name__)

_INTERNAL_ERROR = "Sorry, something went wrong on the server. Its log has the cause."
_REQUEST_TIMEOUT_SECONDS = 10
_CLOSE_TIMEOUT_SECONDS = 1
_MAX_INPUT_BYTES_PER_SECOND = 128 * 1024  # per connection
_MAX_WRITE_BUFFER_BYTES = (
    16 * MAX_UNSENT_BYTES
)  # frames stop far below this, but replies to pings do not


class WebServer:
    def __init__(
        self,
        handler: ConnectionHandler,
        find_page: PageFinder,
        http_handler: HttpHandler,
        limits: ServerLimits,
        connection_limiter: ConnectionLimiter,
        gc_scheduler: GcScheduler,
    ) -> None:
        """`handler` receives the page's URL path as `ConnectionInfo.command`."""
        self._handler, self._http_handler, self._limits = handler, http_handler, limits
        self._connection_limiter, self._gc_scheduler = connection_limiter, gc_scheduler
        self._pending_connections = _PendingConnections(limits.max_http_connections, http_handler)
        self._dynamic_pages = DynamicPageResponder(find_page, connection_limiter)
        self._app_runners: set[AppRunner] = set()
        gc_scheduler.add_client_counter(self._app_runners.__len__)
        self._shutdown_message = ""
        self.port = 0

    async def start(self, host: str, port: int) -> None:
        """Start listening, or raise `ServerStartError`.

        Afterwards `self.port` is the bound port, even if `port` is 0.
        """
        # The library's log messages quote client input, and a URL may contain a room code.
        logging.getLogger("websockets").setLevel(logging.CRITICAL)
        with translate_bind_errors(host, port):
            self._listener = await serve(
                self._handle_websocket,
                host,
                port,
                create_connection=cast(Any, partial(_LimitedConnection, self._pending_connections)),
                process_request=self._handle_http_request,
                server_header=None,
                open_timeout=_REQUEST_TIMEOUT_SECONDS,
                close_timeout=_CLOSE_TIMEOUT_SECONDS,
                ping_interval=self._limits.keepalive_interval_seconds,
                ping_timeout=2 * self._limits.keepalive_interval_seconds,
                max_size=messages.MAX_MESSAGE_BYTES,
                backlog=ACCEPT_BATCH_SIZE,
            )
        set_max_backlog(self._listener.sockets)
        self.port = self._listener.sockets[0].getsockname()[1]

    async def stop(self, message: str) -> None:
        """Stop listening and exit every app.

        Each browser shows `message`, and tries to reconnect.
        """
        self._shutdown_message = message
        self._listener.close(close_connections=False)
        for connection in list(self._pending_connections.address_groups):
            connection.transport.abort()
        for app_runner in self._app_runners:
            app_runner.request_exit(message)
        await self._listener.wait_closed()

    async def _handle_http_request(
        self, socket: ServerConnection, request: Request
    ) -> Response | None:
        """Return the response to an HTTP request, or None to let it upgrade to a WebSocket."""
        try:
            return await self._route_request(socket, request)
        except Exception as error:  # the websockets logger, which would report it, is disabled
            log_request_error(error, request.path, socket.remote_address[0])
            return create_message_response(
                request, HTTPStatus.INTERNAL_SERVER_ERROR, _INTERNAL_ERROR
            )

    async def _route_request(self, socket: ServerConnection, request: Request) -> Response | None:
        path = DYNAMIC_PAGE_PATTERN.fullmatch(request.path.partition("?")[0])
        if not path or self._http_handler.find_rejection(request):
            return self._http_handler.handle_request(request)
        address = self._http_handler.resolve_client_address(socket.remote_address[0], request)
        return await self._dynamic_pages.handle_request(request, path, address)

    async def _handle_websocket(self, socket: ServerConnection) -> None:
        """Serve one WebSocket under a connection permit: read its hello and run its session, or
        send the rejection message.
        """
        try:
            await self._accept_client(socket)
        except Exception:
            log.exception("A WebSocket from %s failed", socket.remote_address[0])
            send_server_message(socket, ServerMessage(goodbye=CRASH_MESSAGE))

    async def _accept_client(self, socket: ServerConnection) -> None:
        assert socket.request
        address = self._http_handler.resolve_client_address(
            socket.remote_address[0], socket.request
        )
        if not (permit := self._connection_limiter.acquire_permit(address)):
            return
        try:
            if permit.rejection_message:
                log.warning("A browser from %s: refused: %s", address, permit.rejection_message)
                send_server_message(
                    socket, ServerMessage(goodbye=permit.rejection_message, retry=True)
                )
            elif hello := await self._receive_hello(socket):
                self._pending_connections.discard_connection(socket)
                await self._run_session(socket, hello, address)
        finally:
            self._connection_limiter.release_permit(permit)

    async def _receive_hello(self, socket: ServerConnection) -> HelloMessage | None:
        """Return the browser's first message, or None if it is invalid, times out or the connection
        closes.
        """
        try:
            return messages.decode_hello(
                await asyncio.wait_for(socket.recv(), _REQUEST_TIMEOUT_SECONDS)
            )
        except messages.DECODE_ERRORS:
            send_server_message(socket, ServerMessage(goodbye=messages.PROTOCOL_ERROR_MESSAGE))
        except TimeoutError, ConnectionClosed:
            pass
        return None

    async def _run_session(
        self, socket: ServerConnection, hello: HelloMessage, address: str
    ) -> None:
        """Pass the browser to the connection handler, run the app if it returns one, and send the
        closing message.
        """
        key = f"web:{hashlib.sha256(hello.token.encode()).hexdigest()[:32]}"
        log_name = f"{sanitize_for_log(hello.name)!r} from {address}"
        log.info("%s: came in by browser, as %s", log_name, key)
        app_runner = AppRunner(log_name, self._limits, self._gc_scheduler)
        app_runner.track_task(cast(asyncio.Task[None], asyncio.current_task()))
        self._app_runners.add(app_runner)
        response = TextResponse(error=CRASH_MESSAGE)
        try:
            app_or_response = await self._handler.handle_connection(
                ConnectionInfo(key, hello.name, address, hello.address)
            )
            if isinstance(app_or_response, TextResponse):
                response = app_or_response
            else:
                try:
                    response = await WebSocketSession(socket, app_runner).run_app(
                        app_or_response, hello
                    )
                finally:
                    app_or_response.close_client_session()
        except Exception:
            log.exception("%s: could not be answered", log_name)
        finally:
            self._app_runners.discard(app_runner)
            exit_message = (
                collapse_whitespace(response.error or response.output.decode()) or "You have left."
            )
            send_server_message(
                socket,
                ServerMessage(
                    goodbye=self._shutdown_message or exit_message,
                    retry=bool(self._shutdown_message),
                ),
            )
            log.info("%s: left", log_name)


class _PendingConnections:
    """Limits the connections that have no session yet. Most only fetch a file and close."""

    def __init__(self, max_connections: int, http_handler: HttpHandler) -> None:
        self._max_connections, self._http_handler = max_connections, http_handler
        self.address_groups: dict[ServerConnection, str] = {}  # by open connection

    def try_add(self, connection: ServerConnection, address: str) -> bool:
        """Track `connection` and return True, unless the limit is reached or its address group
        already has half of it.

        Loopback and trusted proxy addresses carry many clients, so only the overall limit applies
        to them.
        """
        address_group = get_address_group(address)
        is_shared_address = is_loopback_address(address) or self._http_handler.is_trusted_proxy(
            address
        )
        is_group_full = (
            Counter(self.address_groups.values())[address_group] >= self._max_connections // 2
        )
        if len(self.address_groups) >= self._max_connections or (
            is_group_full and not is_shared_address
        ):
            return False
        self.address_groups[connection] = address_group
        return True

    def discard_connection(self, connection: ServerConnection) -> None:
        """Stop counting `connection` as pending."""
        self.address_groups.pop(connection, None)


class _LimitedConnection(ServerConnection):
    """A connection that aborts when it exceeds a limit: on pending connections, input rate or
    buffered output.
    """

    def __init__(
        self, pending_connections: _PendingConnections, *arguments: Any, **options: Any
    ) -> None:
        super().__init__(*arguments, **options)
        self._pending_connections = pending_connections
        self._current_second = self._bytes_this_second = 0

    @override
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        """Count the connection as pending, or abort it if there are too many."""
        super().connection_made(transport)
        peer = transport.get_extra_info("peername")  # None if it has already disconnected
        if not (peer and self._pending_connections.try_add(self, peer[0])):
            self.transport.abort()

    @override
    def connection_lost(self, exc: Exception | None) -> None:
        self._pending_connections.discard_connection(self)
        super().connection_lost(exc)

    @override
    def data_received(self, data: bytes) -> None:
        """Process `data`, or abort if the input rate or the write buffer is over its limit."""
        if (second := int(self.loop.time())) != self._current_second:
            self._current_second, self._bytes_this_second = second, 0
        self._bytes_this_second += len(data)
        if (
            self._bytes_this_second > _MAX_INPUT_BYTES_PER_SECOND
            or self.transport.get_write_buffer_size() > _MAX_WRITE_BUFFER_BYTES
        ):
            self.transport.abort()
        else:
            super().data_received(data)


_PATH_TOKEN = re.compile(r"[\w-]{3,64}")


def log_request_error(error: Exception, request_path: str, address: str) -> None:
    """Log the traceback of `error`, redacting all of `request_path` after its first segment.

    An exception's message may quote its input, in any case.
    """
    text = "".join(traceback.format_exception(error)).rstrip()
    parameters = re.sub(r"^/[\w.]*", "", request_path)
    if tokens := set(_PATH_TOKEN.findall(parameters)):
        pattern = "|".join(sorted(tokens, key=len, reverse=True))
        text = re.sub(pattern, "[redacted]", text, flags=re.IGNORECASE)
    log.error("An HTTP request from %s failed:\n%s", address, text)
