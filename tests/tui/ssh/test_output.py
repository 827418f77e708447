"""Tests of output to a client: color depth, character set and backpressure."""

import asyncio
import re
import socket

import pytest

from tests.support.ssh import connect_ssh, wait_until
from tui.ssh.session import ChannelWriter
from tui.transport.output_buffer import MAX_UNSENT_BYTES


async def test_color_depth_follows_the_client_not_the_server_environment(port, monkeypatch):
    monkeypatch.delenv("TERM", raising=False)
    monkeypatch.delenv("COLORTERM", raising=False)
    monkeypatch.setenv("NO_COLOR", "1")
    expected_sgr_by_term = {
        "xterm-256color": "\x1b[0;38;5;221;48;5;23m",
        "xterm-direct": "\x1b[0;38;2;255;209;102;48;2;18;57;46m",
        "linux": "\x1b[0;93;40m",
        "vt100": "\x1b[0m",
    }
    for term, expected in expected_sgr_by_term.items():
        async with connect_ssh(port, term=term) as client:
            await client.wait_for_text("ready")
        assert re.search(r"(\x1b\[[0-9;]+m)?size", client.raw.decode())[0] == f"{expected}size"
        assert (b"8;2;" in client.raw) == (term == "xterm-direct")


async def test_client_with_a_non_utf8_locale_receives_only_ascii(port):
    async with connect_ssh(port, env={"LANG": "C"}) as client:
        await client.wait_for_text("ready")
        client.send_keys("é語")
        await client.wait_for_text("heard e??")
    assert client.raw.isascii()


@pytest.mark.parametrize("full_buffer", ["window", "socket"])
async def test_stalled_client_skips_frames_and_then_receives_the_latest(
    start_server, connection_handler, full_buffer
):
    server = await start_server()
    window = 2**31 if full_buffer == "socket" else 2**14
    async with connect_ssh(server.port, window=window) as client:
        await client.wait_for_text("ready")
        (connection,), (app,) = server._server_context.connections, connection_handler.apps
        channel = connection.session._channel
        channel.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        reader = client.connection._transport if full_buffer == "socket" else client.channel
        reader.pause_reading()
        # The kernel may accept some bytes later, so only the peak is deterministic.
        unsent_sizes = []
        for _ in range(200):
            app._driver.write("\0" * 50_000)
            await asyncio.sleep(0)
            unsent_sizes.append(ChannelWriter(channel).unsent_bytes)
        assert MAX_UNSENT_BYTES < max(unsent_sizes) < 2 * MAX_UNSENT_BYTES
        app.call_later(app.record_input, "the latest")
        await wait_until(lambda: app.received_input)
        reader.resume_reading()
        await wait_until(lambda: b"heard the latest" in client.raw)
        assert len(client.raw) < 5_000_000
