"""Tests of the web server's HTTP responses and of which clients may open a WebSocket."""

import asyncio
import gzip
from ipaddress import ip_network

import pytest
from websockets import InvalidStatus

from tests.support.server import create_room_with_players, run_web_test_server, simulate_full_disk
from tests.support.ssh import HOST, wait_until
from tests.support.web import open_websocket, send_http_request
from tui.web.http_handler import STATIC_DIRECTORY, WebConfig
from tui.web.messages import annotate_glyph_widths


async def test_routes_return_the_expected_status_and_security_policy(server):
    page = (STATIC_DIRECTORY / "index.html").read_bytes()
    for path in ("/", "/?from=chat", "/join/abcd", "/JOIN/ABCD/", "/watch/ABCD", "/replay/0a1b"):
        status, headers, body = await send_http_request(server.web_port, path)
        assert (status, body) == (200, page)
        policy = headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy
    for path in ("/join", "/join/a/b", "/../site.py", "/%2e%2e/site.py", "/page/main.js"):
        assert (await send_http_request(server.web_port, path))[0] == 404
    assert (await send_http_request(server.web_port, "/healthz", "HEAD"))[::2] == (200, b"")
    assert (await send_http_request(server.web_port, "/", "POST"))[0] == 405


async def test_health_check_fails_when_the_server_cannot_save(server):
    with simulate_full_disk():
        create_room_with_players(server.room_service, "dice", "Ada")
        assert (await send_http_request(server.web_port, "/healthz"))[0] == 503


async def test_gzipped_static_files_total_under_30_kb(server):
    total_bytes = 0
    for file in STATIC_DIRECTORY.iterdir():
        _, _, body = await send_http_request(
            server.web_port, f"/{file.name}", Accept_Encoding="gzip, br"
        )
        assert gzip.decompress(body) == file.read_bytes()
        total_bytes += len(body)
    assert 5_000 < total_bytes < 30_000


@pytest.mark.parametrize("origin", [None, "null", "http://other.example", f"http://{HOST}:1"])
async def test_websocket_from_another_origin_is_rejected(server, origin):
    with pytest.raises(InvalidStatus, match="403"):
        await open_websocket(server.web_port, origin=origin)


async def test_host_header_must_be_the_public_url_a_local_name_or_an_address():
    async with run_web_test_server(web=WebConfig(0, "https://games.example.org")) as server:
        port = server.web_port
        for host in ("games.example.org", "localhost:80", "pig.local", "[::1]:80", "10.1.2.3:80"):
            assert (await send_http_request(port, "/", Host=host))[0] == 200
        status, _, body = await send_http_request(port, "/", Host="other.example")
        assert (status, b"--web-url" in body) == (421, True)
        async with open_websocket(port, origin="https://games.example.org"):
            assert (
                server.room_service.format_join_url("ABCD") == "https://games.example.org/join/ABCD"
            )


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        ((), "192.0.2.7", HOST),
        ((HOST,), "198.51.100.1, 192.0.2.7", "192.0.2.7"),
        ((HOST, "192.0.2.0/24"), "203.0.113.9, 198.51.100.1, 192.0.2.7", "198.51.100.1"),
        ((HOST,), "nonsense", HOST),
    ],
)
async def test_forwarded_address_is_accepted_only_from_a_trusted_proxy(proxies, forwarded, address):
    async with run_web_test_server(
        web=WebConfig(0, trusted_proxies=tuple(map(ip_network, proxies)))
    ) as server:
        await server.connect_web("ada", additional_headers={"X-Forwarded-For": forwarded})
        (client_session,) = await wait_until(server.room_service.users.clients.values)
        assert client_session.address == address


async def test_connections_without_a_request_are_limited_and_time_out():
    async with run_web_test_server(max_pending_rejections=1) as server:
        idle = [await asyncio.open_connection(HOST, server.web_port) for _ in range(5)]
        assert await idle[-1][0].read() == b""
        assert not idle[-2][0].at_eof()
    for reader, writer in idle:
        assert await reader.read() == b""
        writer.close()


def test_non_standard_width_glyphs_are_annotated_with_their_width():
    plain = "\x1b[1;2H\x1b[0;1m“é” ▀─→\n"
    assert annotate_glyph_widths(plain) == plain
    assert annotate_glyph_widths("\x1b[0m猫 q\u0301!") == "\x1b[0m\x0e2猫\x0f \x0e1q\u0301\x0f!"


async def test_error_response_to_a_browser_is_mobile_friendly_html(server):
    for path in ("/nowhere", "/shared/0123"):
        status, headers, body = await send_http_request(
            server.web_port, path, Accept="text/html,*/*"
        )
        assert (status, headers["Content-Type"]) == (404, "text/html; charset=utf-8")
        assert b"width=device-width" in body
        assert b'<a href="/">' in body
        assert (await send_http_request(server.web_port, path))[2].startswith(b"There is no")
