"""Marked text is planted in drafts, chat, packs and private games, then searched for by strangers.

The audit covers every SSH command and every web route. No rack can spell the marked drafts, so they
are written to the log directly.
"""

import json
import re
from contextlib import closing

import pytest

from engine.events import Chat, DraftChanged
from engine.words.events import PitchSent, Read, Yell
from replays.locks import WriteLock
from replays.reader import read_replay
from tests.support.games import FIXTURE_DIRECTORY
from tests.support.replay_files import rename_as_recorded, write_legacy_accounts
from tests.support.server import (
    connect_user,
    create_room_with_players,
    get_chat_lines,
    join_room,
    open_room_service,
    play_until,
    run_remote_app,
    run_test_server,
    run_web_test_server,
)
from tests.support.ssh import HOST
from tests.support.web import send_http_request
from tui.app.viewer.screen import ReplayScreen
from tui.controllers.options import GameName, GameOptions
from tui.rooms import moderation
from tui.rooms.host_commands import HostCommands
from tui.server import commands
from tui.server.party import PartyOptions, _create_host_session
from tui.server.ssh_handler import SshHandler
from tui.storage.accounts import Accounts, User
from tui.storage.database import Database
from tui.storage.paths import ACCOUNTS_FILE_NAME, get_server_directory
from tui.storage.services import create_local_services
from tui.transport.protocol import ConnectionInfo
from tui.web.dynamic_pages import DYNAMIC_PAGE_PATTERN
from tui.web.http_handler import APP_ROUTE_PATTERN

MARKER = "XYZZY"
MARKER_PATTERN = re.compile(r"\W{0,8}".join(MARKER), re.IGNORECASE)  # also when drawn as tiles
FIXTURE_BOT_SEAT = 2  # whose drafts are public
LEGACY_PUBLIC, LEGACY_PARTY, LEGACY_BRANCH = "0badf00d", "0badf00e", "0badf00f"


def write_pack(path, prefix):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{prefix} card number {number}\n" for number in range(12)))


def write_legacy_game(home, game_id, marked_fields, **table):
    """Store a public game of release 0.1, with `MARKER` in the (type, field) `marked_fields`."""
    lines = (FIXTURE_DIRECTORY / "version-1" / "words.jsonl").read_text().splitlines()
    header, *events = map(json.loads, lines)
    header["id"] = game_id
    header["table"] |= {"private": False, "left_out": [MARKER], "unknown": MARKER, **table}
    for event_type, field in marked_fields:
        matches = [
            e for e in events if e["type"] == event_type and e.get("seat") != FIXTURE_BOT_SEAT
        ]
        assert matches
        for event in matches:
            event[field] = MARKER
    (path := home / "replays" / f"{game_id}.jsonl").parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{json.dumps(line)}\n" for line in (header, *events)))
    return rename_as_recorded(path)


def write_legacy_party_games(home):
    write_legacy_accounts()
    with closing(Accounts(Database(get_server_directory() / ACCOUNTS_FILE_NAME))) as accounts:
        accounts.save_user(host := User("Host", "host", has_played=True))
    prompts = [("prompt_drawn", "prompt")]
    write_legacy_game(home, LEGACY_BRANCH, prompts, branched_from=LEGACY_PARTY)
    return write_legacy_game(home, LEGACY_PARTY, prompts, people=[host.id, "guest", None])


def plant_secrets(room, seat, label):
    """Record a chat line, an erased draft and a replaced pitch, each ending in `label`."""
    table = room.game.table
    room.send_chat(room.find_client(room.seats[seat].user_id), f"{MARKER} chat {label}")
    table._record_event(DraftChanged(seat, f"{MARKER} DRAFT {label.upper()}"))
    table._record_event(DraftChanged(seat, ""))
    table._record_event(PitchSent(seat, f"{MARKER} pitch {label}"))
    table._record_event(PitchSent(seat, ""))


def start_game(room_service, **options):
    room, ada, bo, _ = create_room_with_players(room_service, "words", "Ada", "Bo", "Cy", **options)
    room.start_game()
    return room, ada, bo


def find_secrets(text):
    return {each.lower() for each in re.findall(rf"{MARKER} (\w+ \w+)", text)}


async def run_command(room_service, name, command):
    caller = ConnectionInfo(name and f"key of {name}", "", HOST, command, has_terminal=False)
    return await SshHandler(room_service).handle_connection(caller)


async def download_replay(room_service, name, game_id, tmp_path):
    """Return the replay that `name` receives, after checking that it verifies."""
    (path := tmp_path / "download.jsonl").write_bytes(
        (await run_command(room_service, name, f"replay {game_id}")).output
    )
    replay = read_replay(path)
    assert (replay.failure, replay.warnings, replay.states[-1].is_over) == (None, [], True)
    return replay


async def start_party_game(room_service, party_options=None):
    party_options = party_options or PartyOptions(GameName.WORDS, GameOptions(rounds=1))
    room = room_service.find_client_room(
        host := await _create_host_session(room_service, party_options, create_local_services())
    )
    guest = join_room(room_service, room, "Guest1", to_play=True)
    room.start_game()
    return room, host, guest


def record_viewed_replays(monkeypatch):
    """Return a list that receives the full contents of each replay that a viewer opens."""
    viewed, original = [], ReplayScreen.__init__

    def record_viewed_replay(self, replay, *arguments, **options):
        viewed.append(repr(replay.entries))
        original(self, replay, *arguments, **options)

    monkeypatch.setattr(ReplayScreen, "__init__", record_viewed_replay)
    return viewed


@pytest.mark.slow
async def test_non_member_finds_no_marked_text_by_either_transport(
    data_directory, sequential_seeds, monkeypatch
):
    write_pack(data_directory / "todo.txt", MARKER)
    write_pack(data_directory / "cards" / f"{MARKER}.txt", MARKER)
    write_pack(data_directory / "server" / "cards" / "office.txt", "Office")
    write_legacy_game(
        data_directory, LEGACY_PUBLIC, [("chat", "text"), ("draft_changed", "answer")]
    )
    write_legacy_party_games(data_directory)
    async with run_test_server(is_party=True) as server:
        room, *_ = await start_party_game(server.room_service)
        room.game.table._record_event(Chat(0, MARKER))
        play_until(party_table := room.game.table, server.clock)
    viewed = record_viewed_replays(monkeypatch)

    async with run_web_test_server(max_per_loopback=100) as server:
        room_service, output = server.room_service, []
        monkeypatch.setattr(
            "tui.rooms.codes.CodeAttemptLimiter.check_allowed", lambda *_: None
        )  # misses are expected
        private_room, *_ = start_game(room_service, private=True)
        private_table = private_room.game.table
        private_table.submit_action(0, Yell(private_table.state.racks[0][:3]))
        private_table.submit_action(0, Read(MARKER))
        play_until(private_table, server.clock)
        room, *_ = start_game(room_service)
        plant_secrets(room, 0, "ada")
        play_until(public_table := room.game.table, server.clock)
        public_ids = [public_table.header.id, LEGACY_PUBLIC]
        private_ids = [private_table.header.id, party_table.header.id, LEGACY_PARTY, LEGACY_BRANCH]
        await room_service.replay_store.run_query(lambda _: None)
        for game_id in public_ids + private_ids:
            assert MARKER in next((data_directory / "replays").glob(f"*{game_id}*")).read_text()

        # Commands and routes that answer with text.
        command_lines = ["help", "replays", "export", "link", "daily --json"]
        command_lines += ["play words --packs todo", "play words --packs ?"]
        for game_id in public_ids + private_ids:
            command_lines += [f"replay {game_id}", f"link {game_id}", f"export {game_id}"]
            command_lines += [f"export {game_id} --format html", f"export {game_id} --round 1"]
        for command in command_lines:
            for is_guest in (True, False):
                options = {"term": "xterm"} if command.startswith("play") else {"term": None}
                client = await server.connect_ssh("eve", command, is_guest, **options)
                status = await client.wait_for_exit()
                client.abort_connection()
                output.append(client.raw.decode() + client.stderr)
                if command.startswith(("replay ", "export ")):
                    assert (status == 0) == (command.split()[1] in public_ids), command
        paths = ["/", "/healthz", "/daily", "/practice", "/practice/words", "/practice/dice"]
        for kind in ("game", "shared", "page", "replay", "join", "watch", "screen"):
            paths += [f"/{kind}/{game_id}" for game_id in public_ids + private_ids]
        for path in paths:
            status, _, body = await send_http_request(server.web_port, path)
            output.append(body.decode())
            if path.startswith("/game/"):
                assert (status == 200) == (path[6:] in public_ids), path

        # Commands and routes that open the app.
        clients, size = [], (80, 24)  # larger terminals draw cards in a pixel font
        for index, (command, path, expected) in enumerate([
            (None, "/", "Leaderboard"),
            ("daily", "/daily", "DAILY"),
            (f"screen {room.code}", f"/screen/{room.code}", "Ada"),
            (f"watch {room.code}", f"/watch/{room.code}", "Ada"),
            (f"join {room.code}", f"/join/{room.code}", "Ada"),
            ("practice words", "/practice/words", "Your rack"),
            ("play words --packs all --no-motion", None, "Round 1"),
            *((None, f"/replay/{game_id}", "Ada") for game_id in public_ids),
            *((None, f"/replay/{game_id}", "STINKER LOBBY") for game_id in private_ids),
        ]):  # fmt: skip
            opened = [await server.connect_web(f"web{index}", path, size=size)] if path else []
            if command or path == "/":
                opened.append(
                    await server.connect_ssh(f"ssh{index}", command, guest=True, size=size)
                )
            for client in opened:
                await client.wait_for_text(re.compile(expected, re.IGNORECASE))
            clients += opened
        for client in clients:
            output += [client.text, client.raw.decode(), *getattr(client, "received_messages", ())]

        # The library, its search, the viewer, play-from-here and the set-up screen.
        async with run_remote_app(
            room_service, eve := connect_user(room_service, "Eve"), size
        ) as screen:
            screen.app.show_game_setup("words")
            await screen.wait_until_idle()
            assert "office" in screen.text
            output.append(screen.text)
            await screen.press_keys("escape")
            screen.app.show_library()
            await screen.wait_until_idle()
            assert "2 games" in screen.text
            output.append(screen.text)
            await screen.type_text(MARKER[:-1].lower())
            assert "No game matches" in screen.text
            await screen.press_keys("escape", "down", "enter", "escape", "up", "enter")
            await screen.press_keys("end", "left", "left", "t", "enter")
            branch = room_service.find_client_room(eve).game.table
            assert branch.header.table.branched_from in public_ids
            output += [screen.text, repr(branch.log)]
        assert len(viewed) == 4
        for each in room_service.rooms.values():
            output.append(repr(getattr(each.setup, "packs", ())))

    assert [text[:2000] for text in (*output, *viewed) if MARKER_PATTERN.search(text)] == []


def test_audit_covers_every_command_and_route():
    """A new command or route fails this test until the audit above requests it too."""
    assert re.findall(r"\w+", commands._COMMAND_NAMES_TEXT.replace(" and", "")) == [
        *("play", "join", "watch", "screen", "practice", "daily"),
        *("replays", "replay", "export", "link", "help"),
    ]
    patterns = re.sub(
        r"<\w+>", "", DYNAMIC_PAGE_PATTERN.pattern + APP_ROUTE_PATTERN.pattern
    )  # without group names
    assert re.findall(r"[a-z]{2,}", patterns) == [
        *("game", "shared", "page", "join", "watch", "screen", "replay"),
        *("daily", "practice", "words", "dice"),
    ]


@pytest.mark.parametrize("private", [False, True], ids=["public", "private"])
async def test_draft_reaches_only_its_author_and_chat_only_the_table(
    room_service, tmp_path, private
):
    room, *_ = start_game(room_service, private=private)
    join_room(room_service, room, "Dee")
    plant_secrets(room, 0, "ada")
    plant_secrets(room, 1, "bo")
    play_until(table := room.game.table, room_service.clock)
    chat = {"chat ada", "chat bo"}
    expected = {
        "Ada": chat | {"draft ada", "pitch ada"},
        "Bo": chat | {"draft bo", "pitch bo"},
        "Dee": chat,
    }
    for name, secrets in (expected if private else expected | {None: set(), "Eve": set()}).items():
        replay = await download_replay(room_service, name, table.header.id, tmp_path)
        assert find_secrets(repr(replay.entries)) == secrets, name
        assert replay.states[-1].results == table.state.results
        transcript = (
            await run_command(room_service, name, f"export {table.header.id}")
        ).output.decode()
        assert find_secrets(transcript) == secrets & chat, name


async def test_new_holder_of_a_seat_gets_no_earlier_drafts(room_service, tmp_path):
    room, ada, _ = start_game(room_service)
    dee = join_room(room_service, room, "Dee")
    plant_secrets(room, 1, "bo")
    HostCommands(room, ada).transfer_seat(room.seats[1], dee.user.id)
    plant_secrets(room, 1, "dee")
    play_until(table := room.game.table, room_service.clock)
    for name in ("Bo", "Dee"):
        replay = await download_replay(room_service, name, table.header.id, tmp_path)
        own = {f"draft {name.lower()}", f"pitch {name.lower()}"}
        assert find_secrets(repr(replay.entries)) == own | {"chat bo", "chat dee"}


async def test_answer_that_was_never_read_reaches_only_its_author(room_service, tmp_path):
    room, ada, _ = start_game(room_service)
    table = room.game.table
    table.submit_action(1, Yell(answer := " ".join(table.state.racks[1][-5:])))
    HostCommands(room, ada).end_game()
    for name in ("Ada", "Bo", None):
        replay = await download_replay(room_service, name, table.header.id, tmp_path)
        assert (answer in repr(replay.entries)) == (name == "Bo")


async def test_late_spectator_gets_no_earlier_chat(room_service, tmp_path):
    room, _, bo = start_game(room_service)
    plant_secrets(room, 0, "ada")
    eve = join_room(room_service, room, "Eve")
    assert find_secrets(repr(get_chat_lines(room_service, bo))) == {"chat ada"}
    assert find_secrets(repr(get_chat_lines(room_service, eve))) == set()
    play_until(table := room.game.table, room_service.clock)
    assert MARKER not in repr(
        (await download_replay(room_service, "Eve", table.header.id, tmp_path)).entries
    )


async def test_later_host_cannot_list_earlier_chat(room_service):
    room, ada, bo = start_game(room_service)
    plant_secrets(room, 0, "ada")
    play_until(room.game.table, room_service.clock)
    room.send_chat(bo, f"{MARKER} chat bo")
    eve = join_room(room_service, room, "Eve", to_play=True)
    for host, expected in ((ada, {"chat ada", "chat bo"}), (eve, set())):
        HostCommands(room, room.host).transfer_host(host.user.id)
        texts = [remark.text for remark in HostCommands(room, host).hideable_content]
        assert find_secrets(repr(texts)) == expected


async def test_ending_opens_a_replay_without_rivals_drafts(room_service, monkeypatch):
    viewed = record_viewed_replays(monkeypatch)
    room, _, bo = start_game(room_service)
    async with run_remote_app(room_service, bo) as screen:
        plant_secrets(room, 0, "ada")
        plant_secrets(room, 1, "bo")
        play_until(room.game.table, room_service.clock)
        await screen.advance_time(10)
        await screen.press_keys("w")
    assert [find_secrets(each) for each in viewed] == [
        {"chat ada", "chat bo", "draft bo", "pitch bo"}
    ]


async def test_stored_branch_does_not_leak_copied_drafts(data_directory, tmp_path):
    write_legacy_accounts()
    with open_room_service() as room_service:
        people = [connect_user(room_service, "Eve").user.id, None, None]
    drafts = [("draft_changed", "answer")]
    write_legacy_game(
        data_directory, LEGACY_BRANCH, drafts, people=people, branched_from=LEGACY_PUBLIC
    )
    async with run_test_server() as server:
        assert MARKER not in repr(
            (await download_replay(server.room_service, "Eve", LEGACY_BRANCH, tmp_path)).entries
        )


async def test_party_game_is_accessible_only_to_its_participants(sequential_seeds):
    async with run_test_server(is_party=True) as server:
        room, *_ = await start_party_game(server.room_service)
        assert (
            len(
                server.room_service.list_lobby_tables(
                    connect_user(server.room_service, "Latecomer")
                )
            )
            == 1
        )
        join_room(server.room_service, room, "Spectator")
        play_until(table := room.game.table, server.clock)
    async with run_test_server() as server:
        for name, status in {"Guest1": 0, "Spectator": 0, "Latecomer": 1, None: 1}.items():
            reply = await run_command(server.room_service, name, f"replay {table.header.id}")
            assert reply.exit_status == status, name


@pytest.mark.parametrize(
    ("is_private_option", "is_party", "is_hidden", "is_listed"),
    [
        (False, True, False, True),
        (False, True, True, False),
        (False, False, False, False),
        (True, True, False, False),
    ],
)
async def test_unfinished_party_table_is_listed_only_at_a_party(
    sequential_seeds, is_private_option, is_party, is_hidden, is_listed
):
    async with run_test_server(is_party=True) as server:
        room, *_ = await start_party_game(
            server.room_service, PartyOptions(GameName.DICE, private=is_private_option)
        )
        if is_hidden:
            moderation.hide_game(server.room_service, room.game.table.header.id)
    async with run_test_server(is_party=is_party) as server:
        assert server.room_service.find_client_room(
            connect_user(server.room_service, "Guest1")
        ).game
        assert (
            bool(server.room_service.list_lobby_tables(connect_user(server.room_service, "Eve")))
            == is_listed
        )


@pytest.mark.parametrize("is_party", [True, False])
async def test_party_table_between_games_is_listed_only_at_a_party(sequential_seeds, is_party):
    async with run_test_server(is_party=True) as server:
        room, *_ = await start_party_game(server.room_service)
        play_until(room.game.table, server.clock)
    async with run_test_server(is_party=is_party) as server:
        assert (
            server.room_service.find_client_room(connect_user(server.room_service, "Guest1")).code
            == room.code
        )
        assert (
            bool(server.room_service.list_lobby_tables(connect_user(server.room_service, "Eve")))
            == is_party
        )


async def test_party_game_that_cannot_be_rewritten_is_private_too(data_directory):
    lock = WriteLock(write_legacy_party_games(data_directory))
    async with run_test_server() as server:
        assert server.room_service.replay_store.catalog.list_games("") == []
    lock.release()


async def test_party_game_of_an_earlier_release_becomes_private_and_stays_whole(data_directory):
    path = write_legacy_party_games(data_directory)
    public_path = write_legacy_game(data_directory, LEGACY_PUBLIC, [])
    entries, public_bytes = read_replay(path).entries[1:], public_path.read_bytes()
    async with run_test_server() as server:
        assert [game.id for game in server.room_service.replay_store.catalog.list_games("")] == [
            LEGACY_PUBLIC
        ]
    assert (read_replay(path).entries[1:], public_path.read_bytes()) == (entries, public_bytes)


async def test_only_the_party_host_is_offered_personal_packs(data_directory, sequential_seeds):
    def list_pack_ids(packs):
        return {pack.id for pack in packs if not pack.is_built_in}

    for name in ("todo.txt", "cards/ours.txt", "server/cards/office.txt"):
        write_pack(data_directory / name, name)
    async with run_test_server(is_party=True) as server:
        room, host, guest = await start_party_game(server.room_service)
        assert list_pack_ids(room.setup.packs) == {"todo", "ours", "office"}
        for session, expected in ((host, {"todo", "ours", "office"}), (guest, {"office"})):
            async with run_remote_app(server.room_service, session) as screen:
                assert list_pack_ids(screen.app.services.get_pack_catalog().packs) == expected
    async with run_test_server(is_party=True) as server:
        room = server.room_service.find_client_room(connect_user(server.room_service, "Guest1"))
        assert list_pack_ids(room.setup.packs) == {"todo", "ours", "office"}
    async with run_test_server() as server:  # which finds copies of all three in dealt/
        room = server.room_service.find_client_room(connect_user(server.room_service, "Guest1"))
        assert list_pack_ids(room.setup.packs) == {"office"}
    (data_directory / "cards" / "ours.txt").rename(data_directory / "server" / "cards" / "ours.txt")
    async with run_test_server() as server:
        room = server.room_service.find_client_room(connect_user(server.room_service, "Guest1"))
        assert list_pack_ids(room.setup.packs) == {"ours", "office"}


@pytest.mark.parametrize(
    ("private", "expected"),
    [(False, "Anyone can see this game."), (True, "Private to this table.")],
)
async def test_table_says_who_can_see_its_game(room_service, private, expected):
    _, ada, _ = start_game(room_service, private=private)
    async with run_remote_app(room_service, ada, (40, 31)) as screen:
        assert expected in screen.text
