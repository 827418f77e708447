"""Tests in which eight SSH and web clients finish a voting game despite disconnects and a
restart.
"""

import asyncio

import pytest

from engine.events import SeatChanged
from engine.words.state import Phase
from replays.reader import read_replay
from tests.support.server import run_web_test_server
from tests.support.ssh import ENTER, wait_until
from tests.support.web import WebClient
from tui.rooms.presence import RECONNECT_TIMEOUT

pytestmark = pytest.mark.slow

NAMES = "ada", "bob", "cy", "dee", "eve", "flo", "gil", "hal"  # odd seats use a browser
PLAY_COMMAND = "play words --judging vote --hidden --rounds 2 --humans 8 --table ABCD"


class GameDriver:
    """Plays an eight-player game, making every move through a client's key presses."""

    def __init__(self, server):
        self.server, self.clients = server, {}

    async def connect_seat(self, seat, command="join ABCD"):
        name, server = NAMES[seat], self.server
        client = await (
            server.connect_web(name, "/join/ABCD")
            if seat % 2
            else server.connect_ssh(name, command)
        )
        await wait_until(lambda: server.is_connected(name))
        await client.wait_for_text("tab chat")
        self.clients[seat] = client

    async def connect_all_seats(self):
        await self.connect_seat(0, PLAY_COMMAND)
        for seat in range(1, 8):
            await self.connect_seat(seat)

    async def drop_connection(self, seat):
        client = self.clients.pop(seat)
        client.socket.transport.abort() if isinstance(
            client, WebClient
        ) else client.abort_connection()
        await wait_until(lambda: not self.server.is_connected(NAMES[seat]))

    async def press_enter(self, seat, text=""):
        if not isinstance(client := self.clients[seat], WebClient):
            client.send_keys(text + ENTER)
            return
        if text:
            await client.send_message("text", text=text)
        await client.send_message("key", key="enter")

    async def submit_pitch(self, seat):
        table, client = self.server.table, self.clients[seat]
        await client.wait_for_text("pitch")
        await self.press_enter(seat, f"pitch of {seat}")
        await wait_until(lambda: table.state.pitches[seat], lambda: client.text)

    async def make_move(self, seat):
        table, client = self.server.table, self.clients[seat]
        state = table.state
        if state.phase is Phase.RACE:
            await client.wait_for_text("Your rack")
            await self.press_enter(seat, state.racks[seat].replace("?", "")[:3].lower())
            await wait_until(lambda: table.state.find_yelled_answer(seat), lambda: client.text)
            if seat >= 4:  # seats 0 to 3 submit their pitches in the reading phase
                await self.submit_pitch(seat)
        elif state.phase is Phase.READING:
            await self.submit_pitch(seat)
        else:
            await client.wait_for_text("vote")
            await self.press_enter(seat)
            await wait_until(lambda: seat not in table.awaited_seats, lambda: client.text)

    async def play_until(self, condition=lambda state: False):
        table, turn = self.server.table, None
        for _ in range(5000):
            if table.state.is_over or condition(table.state):
                return
            connected_seats = [seat for seat in table.awaited_seats if seat in self.clients]
            if connected_seats and turn == (table.state.round, table.state.phase):
                await self.make_move(connected_seats[0])
                continue
            if connected_seats:  # a screen briefly ignores keys after a phase change
                turn = table.state.round, table.state.phase
                await asyncio.sleep(0.5)
                self.server.clock.advance_time(2)
            else:
                self.server.clock.advance_time(0.25)
            await asyncio.sleep(0.002)
        raise AssertionError("the game has stalled")

    async def finish_and_verify_game(self):
        """Play to the end, verify the replay and the room's scores, and return the replay."""
        await self.play_until()
        for client in self.clients.values():
            await client.wait_for_text("Press R for a rematch")
        replay = read_replay(self.server.room.finished_game.recorder.path)
        assert (replay.failure, replay.states[-1]) == (None, self.server.table.state)
        results = replay.states[-1].results
        assert [(len(item.answers), len(item.votes)) for item in results] == [(8, 8)] * 2
        assert sum(score.played for score in self.server.room.state.get_standings()) == 8
        return replay


async def test_game_finishes_when_one_client_disconnects_in_each_phase(sequential_seeds):
    async with run_web_test_server() as server:
        await (driver := GameDriver(server)).connect_all_seats()
        table = server.table
        phases = Phase.RACE, Phase.READING, Phase.VOTING, Phase.TALLY, Phase.TILES
        for seat, phase in enumerate(phases):  # the host disconnects first
            await driver.play_until(lambda state, phase=phase: state.phase is phase)
            assert (table.state.phase, table.state.round) == (phase, 1)
            await driver.drop_connection(seat)
        await driver.play_until(lambda state: state.round == 2 and state.phase is Phase.RACE)
        server.clock.advance_time(RECONNECT_TIMEOUT)
        assert table.state.substituted_seats == set(range(5))
        for seat in range(5):
            await driver.connect_seat(seat)
        replay = await driver.finish_and_verify_game()
        assert (server.room.host.user.name, table.state.substituted_seats) == ("ada", set())
    first = replay.states[-1].results[0]
    assert {answer.seat for answer in first.answers if answer.by_bot} == {0}
    assert {vote.seat for vote in first.votes if vote.by_bot} == {0, 1, 2}
    assert all(item.pitch == f"pitch of {item.seat}" for item in first.answers if item.seat >= 4)


@pytest.mark.parametrize("phase", [Phase.RACE, Phase.READING, Phase.VOTING], ids=lambda p: p.name)
async def test_game_finishes_after_a_server_restart_in_any_phase(sequential_seeds, phase):
    async with run_web_test_server() as server:
        await (driver := GameDriver(server)).connect_all_seats()
        table = server.table
        await driver.play_until(
            lambda state: state.phase is phase and len(table.awaited_seats) == 4
        )
        assert table.state.phase is phase
        before = list(table.log)
        await server.stop()
    async with run_web_test_server() as server:
        driver = GameDriver(server)
        for seat in reversed(range(8)):
            await driver.connect_seat(seat)
        replay = await driver.finish_and_verify_game()
        assert server.room.host.user.name == "ada"
    assert [entry.event for entry in replay.entries[1 : len(before)]] == [
        entry.event for entry in before[1:]
    ]
    assert not any(isinstance(entry.event, SeatChanged) for entry in replay.entries)
