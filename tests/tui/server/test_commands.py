"""Tests of the commands that an SSH client can send, and of access to replay downloads."""

import json
import re

import pytest

from tests.support.server import get_user_key, play_until, run_test_server
from tests.support.ssh import CTRL_C, connect_openssh, wait_until
from tui.rooms.codes import MAX_FAILED_ATTEMPTS

ERROR_BY_INVALID_COMMAND = {
    "bash": "only plays Stinker",
    "cat /etc/passwd": "only plays Stinker",
    "play": "required: GAME",
    "play chess": "invalid choice",
    "play 'dice": "unclosed quote",
    "play " + "x" * 500: "too long",
    "play dice --seed 1": "unrecognized arguments: --seed",
    "play words --cards pack.toml": "unrecognized arguments: --cards",
    "play dice --bots bot.py:Bot": "There is no bot 'bot.py:Bot'",
    "play dice --bots none": "2 to 5 players",
    "play dice --humans 4 --bots easy,easy": "2 to 5 players",
    "play dice --humans 0": "--humans is 1 to 5",
    "play dice --humans two": "invalid int",
    "play dice --rounds 3": "not for dice",
    "play dice --faces 9": "four counts",
    "play dice --table no": "4 to 12 letters or digits",
    "play dice --table ''": "4 to 12 letters or digits",
    "play dice --name ''": "1 to 16 characters",
    "play dice --name Pip": "The name Pip is taken",
    "play words --kids": "--kids is for dice",
    "play words --rounds 99 --name Countess": "rounds",
    "play words --packs ../x": "There is no pack",
    "play words --pace '\x1b[2J'": "invalid choice",
    "join": "required: CODE",
    "join ../../x": "4 to 12 letters or digits",
    "watch ABCD EFGH": "unrecognized",
    "practice": "required: GAME",
    "replay": "required: ID",
    "-x": "unrecognized",
}


async def test_invalid_command_prints_one_error_line_and_changes_no_state(server):
    lobby = await server.connect_ssh("ada")
    await lobby.wait_for_text("You are ada")
    (client_session,) = server.room_service.users.clients.values()
    for command, expected_error in ERROR_BY_INVALID_COMMAND.items():
        client = await server.connect_ssh("ada", command)
        assert (await client.wait_for_exit(), client.raw) == (2, b""), command
        assert expected_error in client.stderr
        assert client.stderr.removesuffix("\r\n").isprintable()
    assert list(server.room_service.users.clients.values()) == [client_session]
    assert (client_session.user.name, len(server.room_service.rooms), lobby.is_closed) == (
        "ada",
        0,
        False,
    )


async def test_without_a_terminal_help_works_and_games_are_rejected(server):
    for command in (None, "play dice", "join ABCD"):
        rejected = await server.run_ssh_command("ada", command)
        assert rejected.stderr == "Stinker needs a terminal to play in. Run ssh again with -t.\n"
    assert not server.room_service.rooms
    for command in ("help", "play --help"):
        lines = (await server.run_ssh_command("ada", command)).raw.decode().splitlines()
        assert any("join CODE" in line for line in lines)
        assert max(map(len, lines)) <= 80


@pytest.mark.parametrize(
    ("command", "expected_text"),
    [
        ("play dice --bots hard --coach --name Zed", "Zed"),
        ("play dice --kids", "Bunny"),
        ("play words --packs food --pace fast --rounds 3 --no-turning", "of 3"),
        ("play words --humans 2", "Waiting for 1 more person."),
        ("play dice --table SOLO", "Your turn"),
    ],
)
async def test_play_command_opens_the_table_directly(server, command, expected_text):
    await (await server.connect_ssh("ada", command)).wait_for_text(expected_text)


async def test_repeated_play_command_returns_to_the_same_table(server):
    ada, _ = await server.start_game("words", "ada", "bob")
    await server.drop_client("ada", ada)
    await (await server.connect_ssh("ada", "play words --humans 2 --table ABCD")).wait_for_text(
        "ada (you)"
    )
    other = await server.connect_ssh("cy", "play words --humans 2 --table ABCD")
    assert await other.wait_for_exit() == 1
    assert "in use" in other.stderr
    assert len(server.room_service.rooms) == 1


async def test_wrong_codes_are_rate_limited_across_commands(server):
    commands = ["join WRONG", "watch WRONG", "replays --code WRONG"] * MAX_FAILED_ATTEMPTS
    for number, command in enumerate(commands[: MAX_FAILED_ATTEMPTS + 3]):
        client = await server.connect_ssh("eve", command)
        assert await client.wait_for_exit() == 1
        assert ("Too many wrong codes" in client.stderr) == (number >= MAX_FAILED_ATTEMPTS)


async def test_full_server_rejects_with_a_message():
    async with run_test_server(max_connections=1) as server:
        await (await server.connect_ssh("ada")).wait_for_text("LOBBY")
        assert "The server is full" in (await server.run_ssh_command("bob", "help")).stderr
        assert server.room_service.rooms.max_rooms == 1


async def test_idle_guest_is_disconnected_and_shown_their_seat_code():
    async with run_test_server(idle_timeout_seconds=0.3) as server:
        gus = await server.connect_ssh("gus", "play dice", guest=True)
        await gus.wait_for_exit()
        assert "You pressed no key" in gus.exit_message
        code = gus.exit_message.split()[-1]
        assert server.room_service.accounts.find_user(guest_code=code).name == "gus"


async def test_private_replay_is_downloadable_only_by_players_and_spectators(server):
    await server.start_game("words --rounds 1", "ada", "gus", guests=["gus"])
    await (await server.connect_ssh("eve", "watch ABCD")).wait_for_text("esc table")
    game, code = server.room.game, server.room.clients[1].user.guest_code
    download = f"replay {game.table.header.id}"
    assert (
        await server.run_ssh_command("ada", download)
    ).exit_status == 1  # the game is not over yet
    assert "not finished a game" in (await server.run_ssh_command("ada", "replays")).stderr
    play_until(game.table, server.clock)

    for name, guest, code_option in (("ada", False, ""), ("anyone", True, f" --code {code}")):
        (listed,) = (
            (await server.run_ssh_command(name, "replays" + code_option, guest))
            .raw.decode()
            .splitlines()
        )
        assert listed.startswith(game.table.header.id)
        response = await server.run_ssh_command(name, download + code_option, guest)
        assert response.raw == game.recorder.path.read_bytes()
    assert (await server.run_ssh_command("eve", download)).exit_status == 0
    for name, guest in (("rex", False), ("ada", True), ("gus", True)):
        rejected = await server.run_ssh_command(name, download, guest)
        assert (rejected.exit_status, rejected.raw) == (1, b"")
        assert (await server.run_ssh_command(name, "replays", guest)).raw == b""
    for path in (game.recorder.path, "../server/accounts.sqlite", "%", "''"):
        assert (await server.run_ssh_command("ada", f"replay {path}")).raw == b""


async def test_public_replay_is_downloadable_by_anyone(server):
    await (await server.connect_ssh("ada", "play dice --bots easy --no-motion")).wait_for_text(
        "Your turn"
    )
    (room,) = server.room_service.rooms.values()
    play_until(table := room.game.table, server.clock)
    response = await server.run_ssh_command("eve", f"replay {table.header.id}", guest=True)
    assert json.loads(response.raw.splitlines()[-1])["type"] == "game_ended"


async def test_public_key_without_its_private_key_gives_no_account_access(server, tmp_path):
    ada, _ = await server.start_game("words --rounds 1", "ada", "bob")
    play_until(first := server.table, server.clock)
    server.room.start_game()
    (public := tmp_path / "ada.pub").touch(mode=0o600)
    get_user_key("ada").write_public_key(public)

    for command in ("replays", f"replay {first.header.id}"):
        client = await server.connect_openssh("ada", command, public)
        await client.wait_for_exit()
        assert first.header.id.encode() not in client.raw
    client = await server.connect_openssh("ada", None, public)
    await client.wait_for_text("You are ada2, a guest")
    await client.wait_for_text("No table is open yet")
    client.send_keys(CTRL_C)
    await wait_until(lambda: not server.is_connected("ada2"))
    assert not ada.is_closed
    assert first.header.id.encode() in (await server.run_ssh_command("ada", "replays")).raw


async def test_dumb_terminal_is_rejected_without_escape_sequences(server):
    async with connect_openssh(server.server.ssh_port, command="play dice", term="dumb") as client:
        assert await client.wait_for_exit() == 2
    assert b"TERM is dumb" in client.raw
    assert b"\x1b" not in client.raw
    assert not server.room_service.rooms
    assert await (await server.connect_ssh("ada", "help", term="dumb")).wait_for_exit() == 0


async def test_ascii_option_alone_works_as_written_in_the_help(server):
    option_match = re.search(
        r"(-- )?--ascii(?= +alone)", (await server.run_ssh_command("ada", "help")).raw.decode()
    )
    async with connect_openssh(server.server.ssh_port, command=option_match[0].split()) as client:
        await client.wait_for_text("LOBBY")
    assert client.raw.isascii()
