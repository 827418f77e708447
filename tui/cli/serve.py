"""The `stinker serve` command."""

import ipaddress
import re
import socket
from copy import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.errors import SetupError, StinkerError
from engine.text import collapse_whitespace
from tui.cli.output import print_error, print_line
from tui.storage.paths import get_data_directory, get_server_cards_directory

if TYPE_CHECKING:
    from tui.rooms.room_service import RoomService
    from tui.server.lifecycle import BoundPorts

DEFAULT_MAX_REPLAYS = 10_000


def run_server(
    host: Annotated[str, typer.Option(help="Listen here. 0.0.0.0 lets others in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 2222,
    web_port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="Let browsers in too, on this port.")
    ] = None,
    web_url: Annotated[
        str | None, typer.Option(metavar="URL", help="What links begin with, behind a proxy.")
    ] = None,
    trusted_proxy: Annotated[
        list[str] | None, typer.Option(metavar="ADDRESS", help="Believe its X-Forwarded-For.")
    ] = None,
    known_as: Annotated[
        str | None, typer.Option(metavar="NAME", help="The host name to put in invitations.")
    ] = None,
    authorized_keys: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Admit only these public keys.")
    ] = None,
    max_connections: Annotated[
        int | None, typer.Option(min=1, help="In all; also the most tables. Default 250.")
    ] = None,
    max_per_address: Annotated[
        int | None, typer.Option(min=1, help="Default 40, and any number from this machine.")
    ] = None,
    max_replays: Annotated[
        int, typer.Option(min=1, help="The oldest beyond it go.")
    ] = DEFAULT_MAX_REPLAYS,
) -> None:
    """Host tables that anyone with ssh, or a browser, can join."""
    import asyncio
    import logging

    from tui.server.lifecycle import ServerConfig, serve_until_stopped
    from tui.transport.protocol import ServerLimits, ServerStartError
    from tui.web.http_handler import WebConfig

    limits = ServerLimits()
    if max_connections:
        limits = replace(limits, max_connections=max_connections)
    if max_per_address:
        limits = replace(limits, max_per_address=max_per_address, max_per_loopback=max_per_address)
    name = collapse_whitespace(known_as or get_default_host_name(host))
    if web_port is None and (web_url or trusted_proxy):
        raise SetupError("--web-url and --trusted-proxy need --web-port.")
    web_config = (
        None
        if web_port is None
        else WebConfig(web_port, _parse_web_url(web_url), _parse_trusted_proxies(trusted_proxy))
    )
    config = ServerConfig(host, port, name, max_replays, limits, authorized_keys, web_config)

    def print_startup_message(ports: BoundPorts, room_service: RoomService) -> None:
        """Print how to connect, who may connect, the host key's fingerprint and the data
        directory.
        """
        print_line(f"Stinker is listening on {host} port {ports.ssh_port}. Ctrl+C stops it.")
        print_line(f"Play with: ssh {room_service.ssh_destination}")
        if room_service.web_url:
            proxy_note = f" (a proxy to port {ports.web_port})" if web_url else ""
            print_line(f"Or in a browser: {room_service.web_url}{proxy_note}")
        if is_loopback(host):
            print_line(
                "Only this machine can connect. To let friends in: stinker serve --host 0.0.0.0"
            )
        elif not authorized_keys:
            print_line(
                "Anyone who can reach this port may play. To limit that: --authorized-keys FILE"
            )
        print_line(f"Host key: {ports.fingerprint}")
        print_line(f"Accounts and replays are kept in {get_data_directory()}")
        print_line(f"Visitors are offered the packs in {get_server_cards_directory()}")
        if room_service.pack_catalog.error_summary:
            print_error(room_service.pack_catalog.error_summary)

    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%F %T", level=logging.INFO)
    try:
        asyncio.run(serve_until_stopped(config, print_startup_message))
    except ServerStartError as error:
        raise StinkerError(str(error)) from error


def _parse_web_url(url: str | None) -> str:
    """Return `url` as a lowercase origin with no trailing slash, or "" for None.

    Raise `SetupError` unless it is only an HTTP or HTTPS scheme, a host and an optional port.
    """
    if url is None:
        return ""
    if not re.fullmatch(
        r"https?://([a-z0-9.-]{1,253}|\[[0-9a-f:]{2,45}\])(:\d{1,5})?/?", url.lower()
    ):
        raise SetupError(
            "--web-url is a scheme and a host, with no path: https://games.example.org"
        )
    return url.lower().rstrip("/")


def _parse_trusted_proxies(
    addresses: list[str] | None,
) -> tuple[ipaddress.IPv4Network | ipaddress.IPv6Network, ...]:
    """Parse the `--trusted-proxy` addresses or CIDR ranges.

    Raise `SetupError` for an invalid one.
    """
    try:
        return tuple(ipaddress.ip_network(address, strict=False) for address in addresses or ())
    except ValueError as error:
        raise SetupError(f"--trusted-proxy: {error}.") from None


def is_loopback(host: str) -> bool:
    """Return whether `host` is a loopback IP address or "localhost"."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def get_default_host_name(host: str) -> str:
    """Return the host name to advertise: this machine's name if `host` is a wildcard address,
    otherwise `host`.
    """
    return socket.gethostname() if host in ("", "0.0.0.0", "::") else host
