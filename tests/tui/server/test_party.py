"""Tests of `stinker party` on the loopback interface, and of the invitation that it shows."""

import asyncio
import re
import signal
from contextlib import asynccontextmanager

import pytest
import zxingcpp
from ifaddr import IP, Adapter
from PIL import Image
from typer.testing import CliRunner

from engine.errors import SetupError
from tests.support.pty_process import CHECKOUT_COMMAND, CTRL_Q, run_on_pty
from tests.support.server import join_room, open_room_service, play_until, run_web_test_server
from tests.support.ssh import connect_ssh, wait_until
from tests.support.web import connect_web
from tui.cli.commands import app
from tui.controllers.options import GameName
from tui.server.network import find_local_address
from tui.server.party import PartyOptions, _create_host_session
from tui.storage.services import create_local_services

PARTY_COMMAND = [
    *CHECKOUT_COMMAND,
    "party",
    "dice",
    "--host",
    "127.0.0.1",
    "--port",
    "0",
    "--web-port",
    "0",
]


def decode_qr_codes(screen):
    """Return the text of each QR code drawn on the pyte `screen`."""
    image = Image.new("L", (screen.columns, 2 * screen.lines))
    for y in range(2 * screen.lines):
        for x in range(screen.columns):
            cell = screen.buffer[y // 2][x]
            colour = cell.fg if cell.data in ("█", "▀▄"[y % 2]) else cell.bg
            image.putpixel((x, y), 0 if colour == "default" else int(colour[2:4], 16))
    image = image.resize((6 * image.width, 6 * image.height), Image.Resampling.NEAREST)
    return [code.text for code in zxingcpp.read_barcodes(image)]


@pytest.mark.parametrize("size", [(80, 24), (40, 31)])
async def test_waiting_room_shows_link_ssh_command_and_qr_code(size):
    async with run_web_test_server() as server:
        ada = await server.connect_ssh("ada", "play dice --humans 2 --table ABCD", size=size)
        link = f"http://example:{server.web_port}/join/ABCD"
        await ada.wait_for_text(link)
        await ada.wait_for_text("ssh -t")
        if size[0] < 80:
            ada.send_keys("q")
            await ada.wait_for_text("SCAN TO JOIN")
        assert decode_qr_codes(ada.screen) == [link]


@pytest.mark.parametrize(
    ("adapters", "expected_address"),
    [
        ({"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlan0": "172.20.10.2"}, "172.20.10.2"),
        ({"eth0": "10.0.0.5", "wlan0": "192.168.1.23"}, "192.168.1.23"),
        ({"lo": "127.0.0.1", "eth0": "203.0.113.9", "tun0": "10.8.0.2"}, None),
    ],
)
def test_party_address_is_on_a_private_network_and_never_public(
    monkeypatch, adapters, expected_address
):
    fake_adapters = [
        Adapter(name, name, [IP(address, 24, name)]) for name, address in adapters.items()
    ]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: fake_adapters)
    assert find_local_address() == expected_address


@pytest.mark.parametrize(("game", "expected"), [(None, "dice"), (GameName.WORDS, "words")])
async def test_party_stopped_between_games_resumes_with_its_code_and_scores(game, expected):
    with open_room_service() as room_service:
        room = room_service.find_client_room(
            await _create_host_session(
                room_service, PartyOptions(GameName.DICE), create_local_services()
            )
        )
        join_room(room_service, room, "bob", to_play=True)
        room.start_game()
        play_until(room.game.table, room_service.clock)
    with open_room_service() as room_service:
        resumed_room = room_service.find_client_room(
            await _create_host_session(room_service, PartyOptions(game), create_local_services())
        )
        assert (resumed_room.code, resumed_room.state.scores) == (room.code, room.state.scores)
        assert resumed_room.setup.game.id == expected


@asynccontextmanager
async def run_party_process(data_directory, ready_text):
    """Yield the host's process once it shows `ready_text`, while a thread reads its output."""
    with run_on_pty(
        PARTY_COMMAND, {"STINKER_HOME": str(data_directory), "LOGNAME": "ada"}
    ) as program:
        await asyncio.to_thread(program.wait_for_text, ready_text)
        reader_task = asyncio.create_task(asyncio.to_thread(program.wait_for_exit))
        try:
            yield program
        finally:
            program.process.kill()
            await reader_task


async def read_invitation(program):
    """Return the web port, SSH port and room code that `program` displays."""

    def wait_for_pattern(pattern):
        return wait_until(lambda: re.search(pattern, program.output.decode(errors="replace")))

    link, command = (
        await wait_for_pattern(r"1:(\d+)/join/(\w+)"),
        await wait_for_pattern(r"ssh -t -p (\d+)"),
    )
    return int(link[1]), int(command[1]), link[2]


@pytest.mark.slow
@pytest.mark.parametrize("stop_trigger", [CTRL_Q, signal.SIGHUP], ids=["quit", "hang-up"])
async def test_party_seats_its_host_and_saves_its_game_on_quit_or_sighup(
    data_directory, stop_trigger
):
    async with run_party_process(data_directory, "ssh -t") as host:
        web_port, port, code = await read_invitation(host)
        assert host.output.startswith(b"Opening a party, for browsers and ssh. Only this machine")
        async with (
            connect_web(web_port, "bo", f"/join/{code}") as bo,
            connect_ssh(port, "cy", None, f"join {code}") as cy,
        ):
            for name in ("Ada", "bo", "cy"):
                await bo.wait_for_page_state("facts", name)
            host.send_keys(b"\r")
            await bo.wait_for_page_state("facts", "Player 1, Ada")
            host.send_keys(stop_trigger) if stop_trigger == CTRL_Q else host.process.send_signal(
                stop_trigger
            )
            assert "Every game is saved" in await bo.wait_for_goodbye()
            await cy.wait_for_exit()
            assert cy.is_restored
        await wait_until(lambda: b"The party is over" in host.output.partition(b"?1049l")[2])
        assert await wait_until(lambda: host.process.poll() == 0)
    async with run_party_process(data_directory, "Turn 1"):
        assert len(list((data_directory / "replays").iterdir())) == 1


def test_invalid_option_is_rejected_before_the_party_is_announced(monkeypatch):
    monkeypatch.setattr("tui.cli.party.require_terminal", lambda: None)
    result = CliRunner().invoke(app, ["party", "dice", "--host", "127.0.0.1", "--hidden"])
    assert (isinstance(result.exception, SetupError), "Opening" in result.output) == (True, False)
