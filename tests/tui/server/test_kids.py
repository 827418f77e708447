"""Tests of a kids' table on a server, over SSH."""

import re

import pytest

from engine.dice.events import SHORT_FACES
from tests.support.server import play_next_move, run_web_test_server
from tests.support.ssh import ENTER, wait_until

pytestmark = pytest.mark.slow

LEFT = "\x1b[D"


def count_bells(client):
    """Return the number of BEL characters that `client` received outside OSC sequences."""
    return re.sub(rb"\x1b\].*?\x07", b"", client.raw).count(b"\x07")


async def test_joiner_picks_an_animal_and_bell_rings_only_if_enabled(sequential_seeds):
    async with run_web_test_server() as server:
        earlier = await server.connect_ssh("Mia")
        await earlier.wait_for_text("Settings")
        (client_session,) = server.room_service.users.clients.values()
        server.room_service.users.change_settings(client_session.user, bell=True)
        await server.drop_client("Mia", earlier)

        command = "play dice --kids --short --no-motion --humans 3 --table ABCD"
        ann = await server.connect_ssh("Ann", command)
        await ann.wait_for_text("Waiting for")
        mia = await server.connect_ssh("Mia", "join abcd")
        await mia.wait_for_text("my animal")
        mia.send_keys("a")
        await mia.wait_for_text("PICK YOUR ANIMAL")
        mia.send_keys(LEFT * 2 + " ")
        await mia.wait_for_text("Mia the bear")
        await ann.wait_for_text("Mia the bear")
        await ann.wait_for_text("For kids, a short game.")
        ann.send_keys("a")
        await ann.wait_for_text("taken")
        ann.send_keys(LEFT + " ")  # skips the bear, which is taken
        await mia.wait_for_text("Ann the fox")
        ann.send_keys(ENTER)
        await mia.wait_for_text("Ann's turn!")
        table = server.table
        assert (table.state.animals, table.state.rules.faces) == (("fox", "bear"), SHORT_FACES)
        ann.send_keys(" ")
        await mia.wait_for_text("Mia's turn!")
        await wait_until(lambda: count_bells(mia))
        assert (count_bells(ann), count_bells(mia)) == (0, 1)


async def test_game_over_key_starts_a_rematch_at_a_shared_kids_table(sequential_seeds):
    async with run_web_test_server() as server:
        ann = await server.connect_ssh(
            "Ann", "play dice --kids --no-motion --humans 2 --table ABCD"
        )
        await ann.wait_for_text("Waiting for")
        mia = await server.connect_ssh("Mia", "join abcd")
        await mia.wait_for_text("Ann's turn!")
        first = server.table
        while not first.state.is_over:
            play_next_move(first) if first.awaited_seats else server.clock.advance_time(0.5)
        for child in (ann, mia):
            await child.wait_for_text("Press the long key to play again.")
        server.clock.advance_time(3)
        ann.send_keys(ENTER)  # a tap on the picture sends Enter
        await mia.wait_for_text("A rematch starts in")
        mia.send_keys(" ")
        await wait_until(lambda: server.room.game)
        assert server.table.state.animals == first.state.animals
