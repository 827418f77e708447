"""Tests of the host's commands on a phone, in Chromium."""

import pytest

from tests.support.chromium import PHONE, BrowserDevice, launch_chromium
from tests.support.server import (
    build_setup,
    connect_user,
    get_chat_lines,
    join_room,
    run_web_test_server,
)
from tests.support.ssh import wait_until

pytestmark = pytest.mark.slow


async def test_host_commands_work_by_touch_alone(sequential_seeds):
    async with run_web_test_server() as server, launch_chromium() as browser:
        room_service, phone = server.room_service, await BrowserDevice.from_browser(browser, PHONE)
        room = room_service.create_hosted_room(
            bob := connect_user(room_service, "bob"), build_setup("words", rounds=3), "ABCD"
        )
        await phone.log_in(server.web_port, "Pho", "/join/ABCD")
        room.state.host = room.clients[1].user.id
        for name in ("Cy", "Dee", "Eve", "Flo", "Gil", "Hal", "Ivy", "Jo", "Kit", "Lou", "Max"):
            join_room(room_service, room, name, to_play=True)
        await phone.wait_for_text("start", "#controls")
        await phone.tap_button("start")
        await wait_until(lambda: room.game)
        table = room.game.table
        room.send_chat(bob, "nasty")

        async def tap_host_command(control):
            await phone.tap_text(control)
            await phone.wait_for_text(control.lower(), "#controls")
            await phone.tap_button(control.lower())

        await phone.tap_button("table")
        await phone.tap_button("host")
        await phone.wait_for_text("Controls")
        await phone.tap_button("pause")
        await wait_until(lambda: table.state.is_paused)
        await tap_host_command("Hide an answer")
        await phone.tap_text("nasty")
        await phone.wait_for_text("Tap it again")
        await phone.tap_text("nasty")
        await wait_until(lambda: "nasty" not in get_chat_lines(room_service, bob))
        await tap_host_command("Hand a seat")
        await phone.wait_for_text("Which seat?")
        await phone.tap_button("this seat")
        await phone.tap_button("hand over")
        await phone.wait_for_text("Tap it again")
        await phone.tap_button("hand over")
        await wait_until(lambda: table.state.name(0) == "Max")
        await phone.wait_for_text("Paused")
        for name in ("table", "host"):
            await phone.tap_button(name)
        await tap_host_command("End the game")
        await phone.wait_for_text("Tap it again")
        await phone.tap_button("end the game")
        await phone.wait_for_text("rematch", "#controls")
        assert (table.state.is_over, phone.errors) == (True, [])
