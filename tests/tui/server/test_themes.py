"""Tests that each client of one server has its own theme and character set."""

import pytest

from tests.support.ssh import DOWN, ENTER, RIGHT, wait_until

DARK_FELT, LIGHT_FELT = b";48;5;23m", b";48;5;151m"


async def test_theme_applies_to_one_user_and_persists_across_reconnect(server):
    ada, bo = await server.connect_ssh("ada"), await server.connect_ssh("bo")
    await ada.wait_for_text("You are ada")
    ada.send_keys("s")
    await ada.wait_for_text("Preview")
    ada.send_keys(DOWN + RIGHT + ENTER)
    await ada.wait_for_text("You are ada")
    bo.send_keys("s")
    await bo.wait_for_text("Preview")
    reconnected = await server.connect_ssh("ada")
    await wait_until(lambda: LIGHT_FELT in reconnected.raw)
    assert DARK_FELT not in reconnected.raw
    assert DARK_FELT in bo.raw
    assert LIGHT_FELT not in bo.raw


@pytest.mark.parametrize("command", ["--ascii", "--ascii play dice", "practice dice --ascii"])
async def test_ascii_option_is_accepted_anywhere_in_a_command(server, command):
    client = await server.connect_ssh("ada", command)
    await client.wait_for_text("f1 help")
    assert client.raw.isascii()
