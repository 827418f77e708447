"""Tests of a browser session, driven by the WebSocket messages that its page would send."""

import json
import logging
import re

import pytest

from engine.words.state import Phase
from tests.support.server import (
    create_room_with_players,
    get_user_key,
    play_until,
    run_web_test_server,
)
from tests.support.ssh import wait_until
from tests.support.web import WebClient, derive_token, open_websocket
from tui.rooms import moderation
from tui.rooms.codes import MAX_FAILED_ATTEMPTS


async def start_race(server, **options):
    """Seat Ada by SSH and Bo and Cy by browser, advance to the race, and return the three
    clients.
    """
    ada = await server.connect_ssh("ada", "play words --no-motion --humans 3 --table ABCD")
    await ada.wait_for_text("Waiting for")
    tabs = []
    for name in ("bo", "cy"):
        tabs.append(await server.connect_web(name, "/join/abcd", **options))
        await wait_until(lambda name=name: server.is_connected(name))
    await tabs[-1].wait_for_page_state("facts", "Scores")
    play_until(server.table, server.clock, lambda: server.table.state.phase is Phase.RACE)
    for browser_tab in tabs:
        await browser_tab.wait_for_page_state("buttons", "Stinker!")
    return ada, *tabs


async def test_page_state_has_own_rack_and_no_answer_before_its_reading(server):
    _, bo, cy = await start_race(server)
    spectator = await server.connect_web("di", "/watch/ABCD")
    state = server.table.state
    secret = state.racks[1][::4]
    await bo.send_message("text", text=secret)
    await bo.wait_for_page_state("facts", f"Your answer: {secret}")
    await bo.wait_for_page_state(
        "facts", f"Your rack: {' '.join(sorted(state.racks[1]))} blank blank"
    )
    await bo.send_message("key", key="enter")
    await wait_until(lambda: server.table.state.yelled_answers)
    for other in (cy, spectator):
        await other.send_message("key", key="tab")
        await other.wait_for_page_state("field", "Say something")
        assert f"Card: {state.prompt}" in other.page_state["facts"]
        assert secret not in "".join(other.received_messages)
    assert spectator.page_state["address"] == "/watch/ABCD"
    play_until(server.table, server.clock, lambda: len(server.table.state.read) == 2)
    await spectator.wait_for_page_state("facts", f"by bo: {secret}")


async def test_field_text_is_sanitized_and_truncated_and_late_edits_ignored(server):
    ada, bo, _ = await start_race(server)
    await bo.send_message("key", key="tab")
    await bo.send_message("field", label="Say something", text="hi\x1b[2J\x0e " + "o" * 200)
    await bo.wait_for_page_state("field", f'"hi {"o" * 117}"')
    await bo.send_message("key", key="enter")
    await ada.wait_for_text("bo: hi ooo")
    await bo.send_message("field", label="Say something", text="late")
    await bo.send_message("key", key="tab")
    await bo.send_message("text", text="new")
    await bo.wait_for_page_state("field", '"new"')


async def test_second_tab_takes_the_seat_and_the_first_does_not_retry(server):
    _, bo, _ = await start_race(server)
    reconnected = await server.connect_web("bo")
    await reconnected.wait_for_page_state("address", "/join/ABCD")
    assert await bo.wait_for_goodbye() == "You have connected from somewhere else."
    assert "retry" not in bo.goodbye_message


async def test_invalid_link_opens_the_lobby_with_an_error(server):
    for address, expected_error in (
        ("/join/GONE", "There is no table"),
        ("/replay/00", "You can watch no"),
    ):
        ada = await server.connect_web("ada", address)
        await ada.wait_for_text(expected_error)
        assert ada.page_state["address"] == "/"


@pytest.mark.parametrize("private", [False, True])
async def test_replay_link_opens_only_for_permitted_users(server, private):
    room, *_ = create_room_with_players(server.room_service, "dice", "Ada", "Bo", private=private)
    room.start_game()
    table = room.game.table
    play_until(table, server.clock)
    address = f"/replay/{table.header.id}"
    stranger = await server.connect_web("cy", address)
    await stranger.wait_for_page_state("buttons", "choose" if private else "step")
    assert stranger.page_state["address"] == ("/" if private else address)


async def test_invitation_only_server_requires_the_link_of_an_occupied_room(
    tmp_path,
):
    keys = tmp_path / "keys"
    keys.write_bytes(get_user_key("ada").export_public_key())
    async with run_web_test_server(authorized_keys=keys) as server:
        for address in ("/", "/join/ABCD", "/replay/00"):
            assert (
                "by invitation"
                in await (await server.connect_web("bo", address)).wait_for_goodbye()
            )
        ada = await server.connect_ssh("ada", "play dice --humans 3 --table ABCD")
        await ada.wait_for_text("/join/ABCD")
        await (await server.connect_web("bo", "/join/abcd")).wait_for_page_state("facts", "ada, bo")
        await (await server.connect_web("bo")).wait_for_page_state("facts", "ada, bo")
        assert "by invitation" in await (await server.connect_web("cy")).wait_for_goodbye()
        for _ in range(MAX_FAILED_ATTEMPTS - 1):
            await (await server.connect_web("cy", "/join/WXYZ")).wait_for_exit()
        assert (
            "Too many wrong"
            in await (await server.connect_web("cy", "/join/ABCD")).wait_for_goodbye()
        )


async def test_ssh_and_web_share_one_connection_limit():
    async with run_web_test_server(max_connections=2) as server:
        await (await server.connect_ssh("ada")).wait_for_text("LOBBY")
        await (await server.connect_web("bo")).wait_for_text("LOBBY")
        rejected = await server.connect_web("cy")
        assert "full" in await rejected.wait_for_goodbye()
        assert "full" in (await server.run_ssh_command("di", "help")).stderr


async def test_ban_disconnects_a_browser_and_rejects_its_reconnect(server):
    bo = await server.connect_web("bo")
    await bo.wait_for_text("LOBBY")
    moderation.ban_user(server.room_service, "bo", None)
    assert "banned" in await bo.wait_for_goodbye()
    assert "banned" in await (await server.connect_web("bo")).wait_for_goodbye()


async def test_banned_ssh_guest_is_rejected_in_a_browser(server):
    await (await server.connect_ssh("gus", guest=True)).wait_for_text("LOBBY")
    moderation.ban_user(server.room_service, "gus", None)
    assert "banned" in await (await server.connect_web("gus")).wait_for_goodbye()


async def test_pings_are_answered_but_do_not_reset_the_idle_timeout():
    async with run_web_test_server(idle_timeout_seconds=1) as server:
        bo = await server.connect_web("bo")
        await bo.send_message("ping")
        await wait_until(lambda: "{}" in bo.received_messages)
        assert "pressed no key" in await bo.wait_for_goodbye()
        assert "retry" not in bo.goodbye_message


async def test_key_flood_is_rate_limited():
    async with run_web_test_server(input_burst=5, input_rate=1) as server:
        bo = await server.connect_web("bo")
        await bo.wait_for_text("LOBBY")
        for _ in range(20):
            await bo.send_message("key", key="right")
        await bo.wait_for_text("too much input")


@pytest.mark.parametrize(
    "message",
    [
        "nonsense",
        b"\xff",
        '{"type": "key", "key": "\\u001b"}',
        '{"type": "size", "columns": -1, "rows": 1}',
        '{"type": "ping", "x": ' + "[" * 4000 + "]" * 4000 + "}",
        '{"x": ' + "[" * 60_000 + "]" * 60_000 + ', "type": "ping"}',
        '{"type": "ping", "x": []}',
    ],
    ids=range(7),
)
async def test_malformed_message_closes_only_that_session(server, message, caplog):
    bo = await server.connect_web("bo")
    await bo.wait_for_text("LOBBY")
    await bo.socket.send(message)
    assert "did not understand" in await bo.wait_for_goodbye()
    async with open_websocket(server.web_port) as socket:
        await socket.send(message)
        await (early := WebClient(socket, (1, 1))).receive_messages()
    assert "did not understand" in await early.wait_for_goodbye()
    assert not server.room_service.users.clients
    assert "Traceback" not in caplog.text


async def test_oversized_message_closes_the_socket(server):
    bo = await server.connect_web("bo")
    await bo.socket.send(json.dumps({"type": "paste", "text": "x" * 121_000}))
    await bo.wait_for_exit()
    assert bo.socket.close_code == 1009


async def test_shutdown_tells_the_page_to_retry_and_logs_no_secret(sequential_seeds, caplog):
    caplog.set_level(logging.INFO)
    async with run_web_test_server() as server:
        _, bo, _ = await start_race(server)
        await server.stop()
        assert await bo.wait_for_goodbye() == "The server is stopping. Every game is saved."
        assert bo.goodbye_message["retry"]
    assert "'bo' from 127.0.0.1: came in by browser" in caplog.text
    assert not re.search(f"{derive_token('bo')[:16]}|ABCD", caplog.text, re.IGNORECASE)


async def test_touch_client_gets_buttons_and_text_without_key_names(server):
    _, bo, _ = await start_race(server, touch=True, size=(40, 31))
    assert bo.page_state["buttons"][0] == {
        "key": "enter",
        "sign": "▶",
        "does": "Stinker!",
        "main": True,
    }
    await bo.send_message("text", text=server.table.state.racks[1][0])
    await bo.wait_for_text("Tap ▶")
    assert not re.search(r"\b(esc|enter|tab)\b", bo.text, re.IGNORECASE)
