"""Tests that no unread answer, hidden author or vote reaches an SSH or web client early.

One round is played twice with one secret changed. Until the secret is revealed, every client that
does not own it must receive the same screen cells, raw text and page states in both runs.
"""

import asyncio
import json
import re
from itertools import count
from types import SimpleNamespace

import pytest

from engine.words.events import Choose, Draft, Read, Yell
from engine.words.state import Phase
from tests.support.server import run_web_test_server
from tests.support.ssh import ESCAPE, wait_until
from tui.rooms.presence import IDLE_TIMEOUT_SECONDS

pytestmark = pytest.mark.slow

ADA, BOB, CY, DEE = range(4)
BASELINE_SECRETS = {
    "pitch": "quince",
    "cut": 2,
    "first": BOB,
    "vote": 2,
}  # "vote" is Bob's vote, for Dee's answer
# Each change is paired with the first checkpoint at which clients may see it.
SECRET_CHANGES = {
    "answer": ({"pitch": "jackdaw 77", "cut": 1}, "all read"),
    "author": ({"first": CY}, "verdict"),
    "vote": ({"vote": 0}, "verdict"),
}


class OutputRecorder:
    """Records what each client receives between named checkpoints."""

    def __init__(self, server, clients):
        self._server, self._clients = server, clients
        self.output_by_checkpoint = {}

    async def record_checkpoint(self, checkpoint):
        """Wait for output to stop, then record what each client received since the last
        checkpoint.
        """
        lengths = None
        while lengths != (
            lengths := [self._get_output_lengths(client) for client in self._clients.values()]
        ):
            for _ in range(6):
                await asyncio.sleep(0.04)
        self.output_by_checkpoint[checkpoint] = {
            name: self._consume_output(client) for name, client in self._clients.items()
        }

    def _get_output_lengths(self, client):
        return len(client.raw), len(getattr(client, "received_messages", ()))

    def _consume_output(self, client):
        screen, start = client.screen, getattr(client, "consumed_lengths", (0, 0))
        cells = [[screen.buffer[y][x] for x in range(screen.columns)] for y in range(screen.lines)]
        text = re.sub(r"\x1b\[[0-?]*[ -/]*[@-~]", " ", client.raw[start[0] :].decode())
        messages = [
            json.loads(message) for message in getattr(client, "received_messages", ())[start[1] :]
        ]
        page_states = {
            json.dumps(message["outline"]) for message in messages if "outline" in message
        }
        client.consumed_lengths = self._get_output_lengths(client)
        return SimpleNamespace(cells=cells, words=set(text.split()), outlines=page_states)


async def connect_clients(server):
    """Start the game and return the clients that own no secret, which excludes Bob and Cy."""
    server.room_service.ssh_destination, server.room_service.web_url = "example", "http://example"
    play_command = (
        "play words --no-motion --judging vote --hidden --rounds 2 --humans 4 --table ABCD"
    )
    clients = {"ada": await server.connect_ssh("ada", play_command)}
    for name in ("bob", "cy"):
        await wait_until(lambda: "ABCD" in server.room_service.rooms)
        await server.connect_ssh(name, "join ABCD")
        await wait_until(lambda name=name: server.is_connected(name))
    clients["dee"] = await server.connect_web("dee", "/join/ABCD", touch=True, size=(40, 31))
    await wait_until(lambda: server.room.game)
    for name, connect_client in {
        "eve": lambda: server.connect_ssh("eve", "watch ABCD", size=(150, 50)),
        "flo": lambda: server.connect_web("flo", "/watch/ABCD"),
        "gil": lambda: server.connect_ssh("gil", "watch ABCD"),
        "screen": lambda: server.connect_ssh("tv", "screen ABCD", guest=True, size=(120, 40)),
        "page": lambda: server.connect_web("tv", "/screen/ABCD", size=(120, 40)),
    }.items():
        clients[name] = await connect_client()
        await clients[name].wait_for_text(re.compile(r"\w"))
    clients["gil"].send_keys(ESCAPE)
    await clients["gil"].wait_for_text("At the table")
    return clients


async def record_round(pitch, cut, first, vote):
    """Play one round with the given secrets and return each client's output by checkpoint."""
    async with run_web_test_server() as server:
        clients = await connect_clients(server)
        table, clock, recorder = server.table, server.clock, OutputRecorder(server, clients)
        second = BOB + CY - first
        order = [ADA, second, DEE, first]
        create_rng, reading_rng = (
            table._create_rng,
            SimpleNamespace(choice=lambda seats: min(seats, key=order.index)),
        )
        table._create_rng = lambda *key: reading_rng if key[0] == "reading" else create_rng(*key)
        racks = table.state.racks
        shared = "".join(sorted(set(racks[BOB]) & set(racks[CY]) & set("AEIOURSTN")))
        assert len(shared) >= 3
        await recorder.record_checkpoint("start")

        table.submit_action(first, Draft(shared[:cut]))
        clock.advance_time(2)
        await recorder.record_checkpoint("typed")
        table.submit_action(first, Yell(shared[:cut]))
        table.submit_action(first, Read(pitch))
        for seat in (ADA, DEE):
            table.submit_action(seat, Yell(racks[seat][:3]))
            table.submit_action(seat, Read("so there"))
        await recorder.record_checkpoint("yelled")
        clock.advance_time(IDLE_TIMEOUT_SECONDS + 1)
        await recorder.record_checkpoint("one has gone quiet")
        server.room.record_key_press(server.room.clients[second])
        table.submit_action(second, Yell(shared[:3]))
        await recorder.record_checkpoint("waiting for a pitch")
        assert len(table.state.read) < 4
        table.submit_action(second, Read("at last"))
        await wait_until(lambda: clock.advance_time(0.5) or table.state.phase is Phase.VOTING)
        await recorder.record_checkpoint("all read")

        table.submit_action(BOB, Choose(vote))
        await recorder.record_checkpoint("one vote")
        for seat, answer_index in ((CY, 2), (DEE, 0), (ADA, 2)):
            table.submit_action(seat, Choose(answer_index))
        await recorder.record_checkpoint("waiting for the audience")
        assert not table.state.results
        await wait_until(lambda: clock.advance_time(0.5) or table.state.results)
        await recorder.record_checkpoint("verdict")
    return {
        checkpoint: output
        for checkpoint, output in recorder.output_by_checkpoint.items()
        if checkpoint != "start"
    }


@pytest.mark.parametrize("secret", SECRET_CHANGES)
async def test_secret_does_not_affect_client_output_until_it_is_revealed(
    secret, data_directory, monkeypatch
):
    change, checkpoint = SECRET_CHANGES[secret]
    rounds = []
    for number, secrets in enumerate((BASELINE_SECRETS, BASELINE_SECRETS | change)):
        monkeypatch.setenv("STINKER_HOME", str(data_directory / str(number)))
        monkeypatch.setattr("ai.game_setup.generate_seed", count(1).__next__)
        rounds.append(await record_round(**secrets))
    one, other = rounds
    for earlier in list(one)[: list(one).index(checkpoint)]:
        for name, sent in one[earlier].items():
            other_sent = other[earlier][name]
            assert (sent.words, sent.outlines) == (other_sent.words, other_sent.outlines), (
                earlier,
                name,
            )
            assert sent.cells == other_sent.cells, (earlier, name)
    informed_names = {
        name for name in one[checkpoint] if one[checkpoint][name] != other[checkpoint][name]
    }
    assert informed_names >= {"ada", "dee", "eve", "flo", "page"}
    # The shared screen's verdict may name only the winner.
    assert "screen" in informed_names or secret != "answer"
