"""End-to-end tests of full games, disconnects and hidden information on a real server."""

import asyncio
import gc
import re
import weakref
from itertools import count

import pytest

from engine.dice.state import DicePhase
from engine.events import Chat, SeatChanged
from engine.words.events import OfferToJudge
from engine.words.state import Phase
from replays.reader import read_replay
from tests.support.server import get_user_key, play_until, read_seat_code, run_test_server
from tests.support.ssh import CTRL_C, ENTER, TAB, wait_until, write_key_file
from tui.app.stinker_app import StinkerApp
from tui.rooms.presence import COUNTDOWN_SECONDS, IDLE_TIMEOUT_SECONDS, RECONNECT_TIMEOUT

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("by_openssh", [False, True], ids=["asyncssh", "openssh"])
@pytest.mark.parametrize("game", ["dice", "words --rounds 2"])
async def test_three_humans_and_a_bot_finish_a_game_with_a_spectator(
    server, tmp_path, data_directory, game, by_openssh
):
    command = f"play {game} --no-motion --humans 3 --bots easy --table Abcd"
    if by_openssh:
        ada = await server.connect_openssh(
            "ada", command, write_key_file(tmp_path / "id", get_user_key("ada"))
        )
    else:
        ada = await server.connect_ssh("ada", command)
    await ada.wait_for_text(f"ssh -t -p {server.server.ssh_port} example join ABCD")
    bob = await server.connect_ssh("bob", "join abcd")
    await ada.wait_for_text("Waiting for 1 more person.")
    gus = await server.connect_ssh("gus", "join ABCD", guest=True)
    for client in (ada, bob, gus):
        await client.wait_for_text("Private to this table.")
    eve = await server.connect_ssh("eve", "watch ABCD")
    await eve.wait_for_text("esc table")
    bob.send_keys(f"{TAB}[b]good luck[/]{ENTER}")
    await eve.wait_for_text("bob: [b]good luck[/]")

    await server.play_to_end_by_keyboard([ada, bob, gus])
    for client in (ada, bob, gus):
        await client.wait_for_text("r rematch")
    await eve.wait_for_text("w replay")
    (path,) = (data_directory / "replays").iterdir()
    replay, events = read_replay(path), [entry.event for entry in server.table.log]
    assert [player.bot for player in replay.header.players] == [None, None, None, "easy"]
    assert replay.states[-1] == server.table.state
    assert Chat(1, "[b]good luck[/]") in events
    assert not any(isinstance(event, SeatChanged) for event in events)

    for client in (ada, bob, gus):
        client.send_keys("r")
    await eve.wait_for_text_gone("w replay")
    assert server.table.header.players == replay.header.players
    ada.send_keys(CTRL_C)
    assert await ada.wait_for_exit() == 0
    assert "Your seat is kept." in ada.exit_message


async def test_single_client_starts_a_game_with_two_key_presses(server):
    ada = await server.connect_ssh("ada", guest=True)
    await ada.wait_for_text("STINKER LOBBY")
    ada.send_keys(ENTER + ENTER)
    await ada.wait_for_text("ada (you)")
    (room,) = server.room_service.rooms.values()
    await wait_until(lambda: room.game.table.is_running)


async def test_all_players_type_concurrently_during_the_race(server):
    clients = await server.start_game("words", "ada", "bob", "cy")
    answers = [rack[:length] for length, rack in enumerate(server.table.state.racks, start=2)]
    for client, answer in zip(clients, answers, strict=True):
        client.send_keys(answer)
    await wait_until(
        lambda: server.clock.advance_time(0.1) or list(server.table.state.drafts) == answers
    )
    clients[2].send_keys(ENTER)
    await clients[2].wait_for_text("Now type a pitch")
    clients[0].send_keys(ENTER)
    await wait_until(lambda: server.table.state.judge == 1)


GAME_STAGES = {
    "mid-race": ("words", Phase.RACE, "enter Stinker!"),
    "mid-pitch": ("words", Phase.READING, "skip the pitch"),
    "as judge": ("words", Phase.JUDGING, "You are the judge"),
    "mid-hand-out": ("dice", DicePhase.HAND_OUT, "hand them out"),
}


async def play_to_stage(server, stage):
    """Play until the table awaits a player at `stage`.

    Return that player's seat and name, all clients, and another player's client.
    """
    game, phase, prompt = GAME_STAGES[stage]
    names = ["ada", "bob", "cy"]
    clients, table = await server.start_game(game, *names), server.table
    play_until(table, server.clock, lambda: table.state.phase is phase)
    if phase is Phase.RACE:
        server.clock.advance_time(5)
    seat = table.awaited_seats[0]
    await clients[seat].wait_for_text(prompt)
    return seat, names[seat], clients, clients[seat - 1]


@pytest.mark.parametrize("stage", GAME_STAGES)
async def test_disconnected_seat_is_substituted_after_countdown_until_reconnect(server, stage):
    seat, name, clients, opponent = await play_to_stage(server, stage)
    table = server.table
    await server.drop_client(name, clients[seat])
    await opponent.wait_for_text(f"{name} is not here. A bot takes over in {RECONNECT_TIMEOUT}.")
    server.clock.advance_time(RECONNECT_TIMEOUT - 1)
    await opponent.wait_for_text("A bot takes over in 1.")
    assert seat in table.awaited_seats or stage == "mid-pitch"  # a pitch times out sooner
    server.clock.advance_time(1)
    await opponent.wait_for_text(f"A bot takes over for {name}.")
    assert (table.state.substituted_seats, seat in table.awaited_seats) == ({seat}, False)

    await server.connect_ssh(name)
    await opponent.wait_for_text(f"{name} is back.")
    assert not table.state.substituted_seats
    play_until(table, server.clock)
    assert read_replay(server.room.finished_game.recorder.path).states[-1].is_over


@pytest.mark.parametrize(
    "stage", [name for name in GAME_STAGES if name != "mid-pitch"]
)  # a pitch has its own timeout
async def test_idle_seat_is_substituted_after_countdown_until_a_key_press(server, stage):
    seat, name, clients, opponent = await play_to_stage(server, stage)
    room, table = server.room, server.table
    server.clock.advance_time(20)
    for client_session in room.clients:
        if client_session.user.name != name:
            room.record_key_press(client_session)
    if stage == "mid-race":  # the idle timeout applies only if another player is waiting
        table.submit_action(
            next(other for other in table.awaited_seats if other != seat), OfferToJudge()
        )
    server.clock.advance_time(IDLE_TIMEOUT_SECONDS - 20 - 5 * (stage == "mid-race"))
    await opponent.wait_for_text(f"{name} has gone quiet. A bot takes over in {COUNTDOWN_SECONDS}.")
    await clients[seat].wait_for_text("Still there? Press any key")
    server.clock.advance_time(COUNTDOWN_SECONDS)
    await clients[seat].wait_for_text("A bot is minding your seat")
    assert (table.state.substituted_seats, seat in table.awaited_seats) == ({seat}, False)
    clients[seat].send_keys("?")
    await clients[seat].wait_for_text_gone("A bot is minding your seat")
    assert not table.state.substituted_seats


@pytest.mark.parametrize("stage", GAME_STAGES)
async def test_new_connection_replaces_the_stale_session_and_can_move(server, stage):
    seat, name, clients, _ = await play_to_stage(server, stage)
    table, before = server.table, server.table.state
    reconnected = await server.connect_ssh(name)
    assert await clients[seat].wait_for_exit() == 0
    assert clients[seat].exit_message == "You have connected from somewhere else."
    await reconnected.wait_for_text(GAME_STAGES[stage][2])
    server.clock.advance_time(1)
    reconnected.send_keys(before.racks[seat][0] + ENTER if stage == "mid-race" else ENTER)
    await wait_until(
        lambda: seat not in table.awaited_seats or table.state.phase is not before.phase
    )
    assert not any(isinstance(entry.event, SeatChanged) for entry in table.log)


async def test_guest_recovers_seat_and_draft_with_the_displayed_code(server):
    _, gus, _ = await server.start_game("words", "ada", "gus", "cy", guests=["gus"])
    code = await read_seat_code(gus)
    draft = server.table.state.racks[1][:3]
    gus.send_keys(draft)
    await wait_until(
        lambda: server.clock.advance_time(0.01) or server.table.state.drafts[1] == draft
    )
    await server.drop_client("gus", gus)

    reconnected = await server.connect_ssh("gus", guest=True)
    await reconnected.wait_for_text("You are gus2")
    await reconnected.wait_for_text("The name gus is taken")
    reconnected.send_keys(f"c{code.lower()}{ENTER}")
    await reconnected.wait_for_text("gus (you)")
    reconnected.send_keys(ENTER)
    await wait_until(lambda: server.table.state.find_yelled_answer(1))
    assert server.table.state.yelled_answers[0].text == draft
    reconnected.send_keys(CTRL_C)
    await reconnected.wait_for_exit()
    assert reconnected.exit_message.endswith(f"join {code}")


async def capture_output_per_step(secret, size, data_directory, monkeypatch):
    """Return what the author, an opponent and a spectator receive as an answer is typed, yelled and
    read.
    """
    monkeypatch.setenv("STINKER_HOME", str(data_directory / secret))
    monkeypatch.setattr("ai.game_setup.generate_seed", count(1).__next__)
    async with run_test_server() as server:
        # The waiting room's port number could contain the digit `secret`.
        server.room_service.ssh_destination = "example"
        ada, bob, cy = await server.start_game("words", "ada", "bob", "cy")
        eve = await server.connect_ssh("eve", "watch ABCD")
        clients, table = (ada, bob, eve), server.table
        for client in clients:
            client.resize_terminal(*size)
        markers = []

        async def capture_screens():
            """Capture each client's screen once its frame is complete.

            Chat is drawn after all earlier output, so a chat marker shows that a frame is complete.
            """
            marker = f"mark {'x' * len(markers)}."
            markers.append(marker)
            server.room.chat.add_announcement(marker)
            server.room.reconcile_state()
            for client in clients:
                await client.wait_for_text(marker)
            byte_count = -1
            while byte_count != (byte_count := sum(len(client.raw) for client in clients)):
                await asyncio.sleep(0.05)
            return [(get_screen_cells(client), find_secret_digits(client)) for client in clients]

        answer = table.state.racks[0][secret == "7" :: 4][:4] + secret
        ada.send_keys(answer)
        await wait_until(lambda: table._race.buffered_drafts.get(0) == answer)
        server.clock.advance_time(2)
        typed = await capture_screens()
        ada.send_keys(ENTER)
        await wait_until(lambda: table.state.find_yelled_answer(0))
        bob.send_keys(table.state.racks[1][0] + ENTER)
        await cy.wait_for_text("is still writing a pitch")
        yelled = await capture_screens()
        ada.send_keys(ENTER)
        await wait_until(lambda: table.state.read)
        return typed, yelled, await capture_screens()


def get_screen_cells(client):
    screen = client.screen
    return [[screen.buffer[y][x] for x in range(screen.columns)] for y in range(screen.lines)]


def find_secret_digits(client):
    """Return {"7"} if `client` received that digit outside escape sequences, else an empty set."""
    return set(re.sub(r"\x1b\[[0-?]*[ -/]*[@-~]", "", client.raw.decode())) & set("7")


@pytest.mark.parametrize(
    "size", [(80, 24), pytest.param((150, 50), marks=pytest.mark.slow)], ids=str
)
async def test_answer_is_not_sent_to_opponents_or_spectators_before_reading(
    size, data_directory, monkeypatch
):
    one, other = [
        await capture_output_per_step(secret, size, data_directory, monkeypatch)
        for secret in ("7", "9")
    ]
    differs = [
        [a != b for a, b in zip(*step, strict=True)] for step in zip(one, other, strict=True)
    ]
    assert differs == [[True, False, False], [True, False, False], [True, True, True]]


async def test_chat_being_typed_at_game_start_is_not_treated_as_game_input(server):
    ada = await server.connect_ssh("ada", "play words --no-motion --humans 2 --table ABCD")
    await ada.wait_for_text("Waiting for")
    ada.send_keys(f"{TAB}hurry")
    await ada.wait_for_text("> hurry")
    bob = await server.connect_ssh("bob", "join ABCD")
    await ada.wait_for_text("Round 1")
    ada.send_keys(f" up{ENTER}")
    await bob.wait_for_text("ada: hurry up")
    assert not server.table.state.find_yelled_answer(0)


@pytest.fixture
def app_references(monkeypatch):
    references, original_init = [], StinkerApp.__init__

    def record_and_init(app, *arguments):
        references.append(weakref.ref(app))
        original_init(app, *arguments)

    monkeypatch.setattr(StinkerApp, "__init__", record_and_init)
    return references


async def test_app_crash_closes_only_that_connection_and_keeps_its_seat(server, app_references):
    ada, bob = await server.start_game("words", "ada", "bob")
    app_references[0]().call_later(lambda: 1 / 0)
    assert await ada.wait_for_exit() == 1
    await bob.wait_for_text("ada is not here")
    await (await server.connect_ssh("ada")).wait_for_text("ada (you)")


async def test_running_table_holds_no_reference_to_closed_apps(server, app_references):
    await server.start_game("words", "ada", "bob")
    # Each is replaced before its first frame.
    stale_clients = [await server.connect_ssh("ada") for _ in range(3)]
    for command in ("watch ABCD", None, "practice dice"):
        eve = await server.connect_ssh("eve", command)
        await eve.wait_for_text("f1 help")
        await server.drop_client("eve", eve)
    stale_clients[-1].send_keys(server.table.state.racks[0][0] + ENTER)
    await stale_clients[-1].wait_for_text("Now type a pitch")
    await server.drop_client("ada", stale_clients[-1])
    await wait_until(
        lambda: gc.collect() >= 0 and sum(app() is not None for app in app_references) == 1
    )
    assert server.table.is_running


async def test_enter_reclaims_a_seat_without_yelling_the_draft(server):
    seat, _, clients, _ = await play_to_stage(server, "mid-race")
    table = server.table
    clients[seat].send_keys("a")
    await clients[seat].wait_for_text("worth 1 point")
    table.substitute_bot(seat, "medium")
    await clients[seat].wait_for_text("A bot is minding your seat")
    clients[seat].send_keys(ENTER + "#")
    await clients[seat].wait_for_text("#")
    assert (table.state.substituted_seats, table.state.find_yelled_answer(seat)) == (set(), None)
