"""Tests that any client input reaches its app correctly and does not delay other clients."""

import asyncio
import string
from unittest.mock import Mock

import pytest
from textual.events import Resize

from tests.support.ssh import ESCAPE, UP, connect_ssh, wait_until

pytestmark = pytest.mark.slow

PASTE = "\x1b[200~{}\x1b[201~"


@pytest.fixture
async def client(port):
    async with connect_ssh(port) as client:
        await client.wait_for_text("ready")
        yield client


async def wait_until_input_read(client):
    """Wait until the server has read all earlier input, which works because it replies in order."""
    await client.connection._make_global_request(b"keepalive@openssh.com")


async def press_until_received(client, key, received):
    """Send `key` at intervals until it is in `received`, as input just after a flood is dropped."""
    while key not in received:
        await asyncio.sleep(0.06)
        client.send_keys(key)
        await wait_until_input_read(client)


@pytest.fixture
def short_flood_timeout(monkeypatch):
    monkeypatch.setattr("tui.terminal.keyboard._FLOOD_RESET_SECONDS", 0.05)


async def test_keys_arrive_individually_without_line_editing(client):
    client.send_keys("a")
    await client.wait_for_text("heard a")
    client.send_keys(f"\x7f{UP}\r")
    await client.wait_for_text("heard a<backspace><up><enter>")


async def test_single_escape_is_delivered(client):
    client.send_keys(ESCAPE)
    await client.wait_for_text("heard <escape>")


async def test_escape_after_another_key_or_escape_is_delivered(client):
    client.send_keys(f"a{ESCAPE}{ESCAPE}")
    await client.wait_for_text("heard a<escape><escape>")


async def test_characters_and_sequences_split_across_packets_are_decoded(client):
    for byte in f"é語{UP}".encode() + b"\xffz":
        client.send_keys(bytes([byte]))
    await client.wait_for_text("heard é語<up>�z")


@pytest.mark.parametrize("sequence", ["\x1b[97:65;2u", "\x1b[99999999u", "\x1b[9999999999999999u"])
async def test_sequence_that_breaks_the_parser_is_skipped(client, sequence):
    client.send_keys(f"a{sequence}b")
    await client.wait_for_text("heard ab")


async def test_key_burst_before_the_first_frame_is_delivered_in_order(port, connection_handler):
    keys = string.ascii_letters * 2
    async with connect_ssh(port) as client:
        client.send_keys(keys)
        await wait_until(
            lambda: (
                connection_handler.apps
                and "".join(connection_handler.apps[0].received_input) == keys
            )
        )


async def test_mouse_move_flood_does_not_drop_keys_or_clicks(client):
    client.send_keys("".join(f"\x1b[<35;{1 + n % 70};5M" for n in range(3000)) + "k")
    await client.wait_for_text("heard k")
    client.click_text("heard")
    await client.wait_for_text("heard k<click 0,1>")


async def test_small_paste_is_delivered_complete(client):
    client.send_keys(PASTE.format("x" * 500))
    await client.wait_for_text("heard <paste of 500>")


@pytest.mark.parametrize("template", ["{}", PASTE])
async def test_megabyte_of_input_is_truncated_without_delaying_other_clients(
    start_server, connection_handler, short_flood_timeout, template
):
    port = (await start_server(input_burst=50)).port
    async with connect_ssh(port) as flooder, connect_ssh(port) as other:
        await other.wait_for_text("ready")
        flooder.send_keys(template.format("x" * 1_000_000))
        other.send_keys("hi")
        await other.wait_for_text("heard hi")
        assert flooder.channel.get_write_buffer_size()  # the flood is still being sent
        await flooder.wait_for_text("too much input")
        await wait_until(lambda: not flooder.channel.get_write_buffer_size())
        received = connection_handler.apps[0].received_input
        await press_until_received(flooder, "k", received)
    assert received[0] in ("x", "<paste of 20001>")
    assert len(received) < 1000


async def test_unterminated_paste_times_out(start_server, connection_handler, short_flood_timeout):
    async with connect_ssh((await start_server(input_burst=5, input_rate=10_000)).port) as client:
        await client.wait_for_text("ready")
        client.send_keys("\x1b[200~")
        await press_until_received(client, "k", connection_handler.apps[0].received_input)
        assert connection_handler.apps[0].received_input[0].startswith("<paste of")


@pytest.mark.parametrize(
    ("requested_size", "expected_size"),
    [((0, 0), "80x24"), ((4000, 4000), "120x40"), ((90, 0), "90x24")],
)
async def test_initial_window_size_is_clamped(start_server, requested_size, expected_size):
    async with connect_ssh(
        (await start_server(max_columns=120, max_rows=40)).port, size=requested_size
    ) as client:
        await client.wait_for_text(f"size {expected_size}")


async def test_resize_by_request_or_escape_sequence_is_clamped(start_server, connection_handler):
    async with connect_ssh(
        (await start_server(max_columns=120, max_rows=40)).port, size=(120, 40)
    ) as client:
        await client.wait_for_text("size 120x40")
        client.channel.change_terminal_size(4000, 30)
        await client.wait_for_text("size 120x30")
        client.send_keys("\x1b[48;4000;100;0;0t")
        await client.wait_for_text("size 100x40")
        client.click_text("ready")
        await client.wait_for_text("<click 0,1>")


async def test_resize_burst_delivers_only_the_first_and_last_size(
    client, connection_handler, monkeypatch
):
    post_message = Mock(wraps=connection_handler.apps[0].post_message)
    monkeypatch.setattr(connection_handler.apps[0], "post_message", post_message)
    loop = asyncio.get_running_loop()
    now = loop.time()
    # A frozen clock makes this one burst on a machine of any speed.
    with monkeypatch.context() as frozen:
        frozen.setattr(loop, "time", lambda: now)
        for step in range(300):
            client.channel.change_terminal_size(40 + step % 39, 10 + step % 13)
            await wait_until_input_read(client)
        client.channel.change_terminal_size(79, 23)
        await wait_until_input_read(client)
    await client.wait_for_text("size 79x23")
    received = [call.args[0] for call in post_message.call_args_list]
    assert [event.size for event in received if isinstance(event, Resize)] == [(40, 10), (79, 23)]
