"""Handling plain HTTP requests: static files, the health check, and checks of the host, origin and
client address.
"""

import gzip
import re
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from ipaddress import IPv4Network, IPv6Network, ip_address
from pathlib import Path
from urllib.parse import urlsplit

from websockets import Request, Response

from tui.addresses import parse_address
from tui.web.responses import create_file_response, create_message_response, get_last_header

STATIC_DIRECTORY = Path(__file__).parent / "page"
APP_ROUTE_PATTERN = re.compile(
    r"/(?:(join|watch|screen|replay)/([\w-]{1,64})/?|(daily)/?"
    r"|(?P<practice>practice)(?:/(?P<drill>words|dice))?/?)?",
    re.ASCII | re.IGNORECASE,
)

_CONTENT_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_ALLOWED_METHODS = ("GET", "HEAD")
_UNKNOWN_HOST_MESSAGE = (
    "This server does not go by that name. Its host can give one with --web-url."
)


@dataclass(frozen=True)
class WebConfig:
    port: int
    public_url: str = ""  # empty if clients use the server's host name and `port`
    trusted_proxies: tuple[IPv4Network | IPv6Network, ...] = ()  # for X-Forwarded-For


class HttpHandler:
    """Serves the static files, and validates requests."""

    def __init__(
        self, config: WebConfig, public_host_name: str, is_healthy: Callable[[], bool]
    ) -> None:
        self._config, self._is_healthy = config, is_healthy
        self._host_names = {public_host_name.lower(), urlsplit(config.public_url).hostname}
        self._static_files = {
            f"/{file.name}": (_CONTENT_TYPES[file.suffix], data, gzip.compress(data))
            for file in STATIC_DIRECTORY.iterdir()
            if file.suffix in _CONTENT_TYPES and (data := file.read_bytes())
        }

    def handle_request(self, request: Request) -> Response | None:
        """Return the health status, a static file or an error, or None to let a same-origin request
        upgrade to a WebSocket.
        """
        path, host = request.path.partition("?")[0], get_last_header(request, "Host").lower()
        if path == "/healthz" and request.method in _ALLOWED_METHODS:
            status = HTTPStatus.OK if self._is_healthy() else HTTPStatus.SERVICE_UNAVAILABLE
            return create_message_response(request, status, status.phrase)
        if rejection := self.find_rejection(request):
            return rejection
        if path == "/socket":
            allowed_origins = {f"http://{host}", f"https://{host}", self._config.public_url or None}
            if get_last_header(request, "Origin").lower() in allowed_origins:
                return None
            return create_message_response(
                request, HTTPStatus.FORBIDDEN, "Only this server's own page may connect."
            )
        if not (
            file := self._static_files.get(
                "/index.html" if APP_ROUTE_PATTERN.fullmatch(path) else path
            )
        ):
            return create_message_response(
                request, HTTPStatus.NOT_FOUND, "There is nothing at this address."
            )
        return create_file_response(request, *file)

    def find_rejection(self, request: Request) -> Response | None:
        """Return an error response if the method or the Host header of `request` is not allowed,
        otherwise None.
        """
        if request.method not in _ALLOWED_METHODS:
            return create_message_response(
                request, HTTPStatus.METHOD_NOT_ALLOWED, "Only GET works here."
            )
        if not self._is_allowed_host(get_last_header(request, "Host").lower()):
            return create_message_response(
                request, HTTPStatus.MISDIRECTED_REQUEST, _UNKNOWN_HOST_MESSAGE
            )
        return None

    def is_trusted_proxy(self, address: str) -> bool:
        return any(parse_address(address) in network for network in self._config.trusted_proxies)

    def resolve_client_address(self, peer_address: str, request: Request) -> str:
        """Return the client's IP address, following X-Forwarded-For back from `peer_address`
        through trusted proxies only.

        Each proxy appends the address that connected to it, so earlier entries could be forged.
        """
        hops = ",".join(request.headers.get_all("X-Forwarded-For")).split(",")
        while self.is_trusted_proxy(peer_address) and hops:
            try:
                peer_address = str(parse_address(hops.pop().strip()))
            except ValueError:
                break
        return peer_address

    def _is_allowed_host(self, host: str) -> bool:
        """Return whether the Host header `host` is a configured name, a local name or an IP
        address.

        This prevents DNS rebinding, in which another site points its name at this machine to pass
        the origin check.
        """
        name = re.sub(r":\d*$", "", host).strip("[]")
        if "." not in name or name.endswith((".local", ".localhost")) or name in self._host_names:
            return True
        try:
            ip_address(name)
        except ValueError:
            return False
        return True
