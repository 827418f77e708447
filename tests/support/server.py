"""A `RoomService` on a manual clock for tests, used directly or behind a real server."""

import asyncio
import re
from contextlib import AsyncExitStack, asynccontextmanager, closing, contextmanager
from dataclasses import dataclass
from functools import cache, partial

import pytest

from ai.game_setup import DiceSetup, WordsSetup
from engine.clock import ManualClock
from engine.dice.events import HandOut, Roll
from engine.dice.rules import complete_hand_out_evenly
from engine.dice.state import DicePhase
from engine.words.events import Choose, Read, Yell
from engine.words.state import Phase
from tests.support.games import THREE_CARD_PACK, BlockingSolver, build_players
from tests.support.ssh import (
    ENTER,
    ESCAPE,
    HOST,
    connect_openssh,
    connect_ssh,
    generate_key,
    run_ssh_command,
    wait_until,
)
from tests.support.terminal import Terminal
from tests.support.web import connect_web
from tui.app.server_backend import ServerBackend
from tui.app.stinker_app import StinkerApp
from tui.rooms.client_session import ClientSession
from tui.rooms.replay_store import ReplayStore
from tui.rooms.room_service import RoomService
from tui.server.lifecycle import ServerConfig, open_server
from tui.storage.accounts import Accounts
from tui.storage.database import Database
from tui.storage.pack_catalog import load_server_catalog
from tui.storage.paths import get_server_directory
from tui.transport.protocol import ServerLimits
from tui.web.http_handler import WebConfig


class InspectableClock(ManualClock):
    @property
    def pending_delays(self):
        """The seconds until each pending timer is due, in ascending order."""
        return sorted(
            round(timer.due_time - self.time(), 3) for timer in self._timers if timer.callback
        )


def open_room_service(max_rooms=10, replays=100):
    """Return a context manager for a `RoomService` that stores its data in the test's data
    directory.
    """
    accounts = Accounts(Database(get_server_directory() / "accounts.sqlite"))
    replay_store = ReplayStore(accounts.database, replays)
    stores = accounts, replay_store, BlockingSolver(None), load_server_catalog()
    return closing(RoomService(InspectableClock(), *stores, max_rooms, "example"))


def connect_user(room_service, name, guest=False, address=HOST, with_a_code=False):
    """Register and return a `ClientSession` for `name`, with a key derived from `name` unless
    `guest`.

    The user returns to their previous room unless `with_a_code` is true.
    """
    client = ClientSession(
        room_service.users.get_or_create_user(None if guest else f"key of {name}", name),
        address,
        name,
    )
    if not with_a_code:
        room_service.return_to_room(client)
    room_service.register_client(client)
    return client


def create_progress(room_service, client):
    return room_service.users.create_repositories(client).progress


@asynccontextmanager
async def run_remote_app(room_service, client, size=(80, 24)):
    """Run a `StinkerApp` for `client` with tips disabled, and yield its `Terminal`."""
    room_service.users.change_settings(client.user, tips_seen=("dice", "words"))
    app = StinkerApp(backend=ServerBackend(room_service, client))
    async with app.run_test(size=size, notifications=True) as pilot:
        await (terminal := Terminal(app, pilot, room_service.clock)).wait_until_idle()
        yield terminal


def build_setup(game, **options):
    """Return a setup for `game` ("dice" or "words"): by default Ada and two bots, without
    motion.
    """
    options = {"players": build_players(["Ada"], 2), "motion": False, **options}
    if game == "dice":
        return DiceSetup(**options)
    return WordsSetup(**{"packs": (THREE_CARD_PACK,), "rounds": 1, **options})


def create_room_with_players(room_service, game, *names, bots=(), guests=(), **options):
    """Return a new room, followed by a client for each of `names`. The first client is the host.

    The names in `guests` connect without a key.
    """
    host, *others = clients = [connect_user(room_service, name, name in guests) for name in names]
    room = room_service.create_hosted_room(host, build_setup(game, **options), bot_kinds=bots)
    for client in others:
        room_service.join_by_code(client, room.code, wants_seat=True)
    return room, *clients


def join_room(room_service, room, name, to_play=False, **options):
    """Connect `name`, join `room` by its code, and return the client: a spectator unless
    `to_play`.
    """
    room_service.join_by_code(
        client := connect_user(room_service, name, with_a_code=True, **options), room.code, to_play
    )
    return client


def get_chat_lines(room_service, client):
    """Return the text of each chat line that is visible to `client`."""
    return [
        line.text for line in room_service.find_client_room(client).chat.get_visible_lines(client)
    ]


def play_next_move(table):
    """Make a legal move for the first seat that `table` is waiting for."""
    state, seat = table.state, table.awaited_seats[0]
    if state.phase is DicePhase.ROLL:
        table.submit_action(seat, Roll())
    elif state.phase is DicePhase.HAND_OUT:
        view = table.game.build_view(state, seat)
        table.submit_action(
            seat, HandOut(complete_hand_out_evenly(view, (0,) * len(state.players)))
        )
    elif state.phase is Phase.RACE:
        table.submit_action(seat, Yell(state.racks[seat][:4]))
    elif state.phase is Phase.READING:
        table.submit_action(seat, Read(""))
    else:
        table.submit_action(seat, Choose(table.game.build_view(state, seat).choosable_indices[0]))


def play_until(table, clock, condition=lambda: False):
    """Make legal moves and advance `clock` until `condition()` is true or the game ends."""
    for _ in range(5000):
        if condition() or table.state.is_over:
            return
        if table.awaited_seats:
            play_next_move(table)
        else:
            clock.advance_time(0.5)
    raise AssertionError("the game did not end within 5000 steps")


async def read_seat_code(guest):
    """Return the seat code of `guest`, requested with key presses during a game."""
    await guest.wait_for_text("seat code: Esc, then K")
    guest.send_keys(ESCAPE)
    await guest.wait_for_text("At the table")
    guest.send_keys("k")
    code = (await guest.wait_for_text(re.compile(r"seat code ([A-Z]{9})")))[1]
    guest.send_keys(ENTER)
    await guest.wait_for_text_gone("At the table")
    return code


@cache
def get_user_key(name):
    """Return the SSH private key for `name`, which is generated on first use."""
    return generate_key()


@dataclass
class ServerHarness:
    """A running server, with methods that connect clients to it.

    Clients close when the test ends.
    """

    server: object
    room_service: RoomService
    clock: ManualClock
    exit_stack: AsyncExitStack
    stop_requested: asyncio.Event
    stop: object

    async def connect_ssh(self, name, command=None, guest=False, **options):
        """Connect an asyncssh client as `name`, without a key if `guest`, and return it."""
        key = None if guest else get_user_key(name)
        client = connect_ssh(self.server.ssh_port, name, key, command, **options)
        return await self.exit_stack.enter_async_context(client)

    async def connect_openssh(self, name, command=None, key_file=None):
        client = connect_openssh(self.server.ssh_port, name, key_file, command)
        return await self.exit_stack.enter_async_context(client)

    @property
    def web_port(self):
        return self.server.web_port

    async def connect_web(self, name, address="/", **options):
        """Connect a `WebClient` as `name` at `address`, and return it."""
        return await self.exit_stack.enter_async_context(
            connect_web(self.web_port, name, address, **options)
        )

    async def run_ssh_command(self, name, command, guest=False):
        """Run `command` as `name` without a terminal, and return the client once it has exited."""
        return await run_ssh_command(
            self.server.ssh_port, command, name, None if guest else get_user_key(name)
        )

    async def start_game(self, options, *names, guests=()):
        """Start `play {options}` in room ABCD with `names` seated in order, and return their SSH
        clients.
        """
        command = f"play {options} --no-motion --humans {len(names)} --table ABCD"
        clients = []
        for name in names:
            clients.append(await self.connect_ssh(name, command, name in guests))
            await wait_until(lambda name=name: self.is_connected(name))
            command = "join abcd"
        for client in clients:
            await client.wait_for_text("tab chat\n")
            await client.wait_for_text_gone("At the table")
        return clients

    def is_connected(self, name):
        return any(client.user.name == name for client in self.room_service.users.clients.values())

    async def drop_client(self, name, client):
        """Abort the connection of `client`, and wait until the server has no session for `name`."""
        client.abort_connection()
        await wait_until(lambda: not self.is_connected(name))

    @property
    def room(self):
        return self.room_service.rooms["ABCD"]

    @property
    def table(self):
        return (self.room.game or self.room.finished_game).table

    async def play_to_end_by_keyboard(self, clients):
        """Finish the game by sending key presses. `clients` is indexed by seat."""
        table = self.table
        while not table.state.is_over:
            if not table.awaited_seats:
                self.clock.advance_time(0.5)
                await asyncio.sleep(0)
                continue
            state, client = table.state, clients[table.awaited_seats[0]]
            if state.phase is Phase.JUDGING:
                await client.wait_for_text("pick this one")
                self.clock.advance_time(1)
            answer = state.racks[table.awaited_seats[0]][:3] if state.phase is Phase.RACE else ""
            before = table.state.phase, table.awaited_seats, getattr(state, "turn", None)
            client.send_keys(answer + ENTER)
            await wait_until(
                lambda before=before: (
                    (table.state.phase, table.awaited_seats, getattr(table.state, "turn", None))
                    != before
                ),
                lambda client=client: f"a move at\n{client.text}",
            )


@asynccontextmanager
async def run_test_server(replays=100, authorized_keys=None, web=None, is_party=False, **limits):
    """Run a server on a loopback port and a manual clock, and yield its `ServerHarness`."""
    config = ServerConfig(
        HOST, 0, "example", replays, ServerLimits(**limits), authorized_keys, web, is_party
    )
    clock, stop_requested = InspectableClock(), asyncio.Event()
    async with AsyncExitStack() as client_stack, AsyncExitStack() as server_stack:
        server, room_service = await server_stack.enter_async_context(
            open_server(config, stop_requested.set, clock)
        )
        yield ServerHarness(
            server, room_service, clock, client_stack, stop_requested, server_stack.aclose
        )


run_web_test_server = partial(run_test_server, web=WebConfig(0))


@contextmanager
def simulate_full_disk():
    """Make every file write by this process fail within the context."""
    resource = pytest.importorskip("resource")
    original_limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, original_limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, original_limits)
