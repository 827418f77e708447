"""Tests of the host's commands during a game, and of rooms that use house rules."""

import pytest

from engine.errors import Illegal
from engine.events import Chat, ChatHidden
from engine.words.events import Choose, JudgingMode, Laugh, Yell
from engine.words.state import Phase
from replays.reader import read_replay
from tests.support.server import (
    connect_user,
    create_room_with_players,
    get_chat_lines,
    join_room,
    open_room_service,
    play_until,
)
from tui.rooms.chat_channel import RoomChatChannel
from tui.rooms.host_commands import HostCommands
from tui.rooms.presence import IDLE_TIMEOUT_SECONDS, RECONNECT_TIMEOUT, THINKING_TIMEOUT_SECONDS
from tui.rooms.roster import list_occupants
from tui.rooms.table_session import TableSession

PLAYER_NAMES = "ada", "bob", "cy"


def start_test_game(room_service, game, **options):
    """Start a three-player game. Return the room, table and host commands, then the clients."""
    room, *clients = create_room_with_players(room_service, game, *PLAYER_NAMES, **options)
    room.start_game()
    return room, room.game.table, HostCommands(room, room.host), *clients


def get_status_line(room_service, client):
    return RoomChatChannel(room_service.find_client_room(client), client).status_text


async def read_game_replay(room_service, game):
    """Read `game`'s replay after the replay store's queued work has finished."""
    return await room_service.replay_store.run_query(lambda _: read_replay(game.recorder.path))


@pytest.mark.parametrize("game", ["dice", "words"])
def test_pause_stops_the_clock_and_all_substitution(room_service, game):
    _, table, host_commands, ada, bob, cy = start_test_game(room_service, game)
    room_service.clock.advance_time(IDLE_TIMEOUT_SECONDS)
    host_commands.pause_game()
    room_service.unregister_client(cy)
    now = table.now_ms
    room_service.clock.advance_time(3600)
    assert (table.now_ms, table.state.substituted_seats) == (now, set())
    assert (get_status_line(room_service, bob), "then P" in get_status_line(room_service, ada)) == (
        "Paused by the host.",
        True,
    )
    host_commands.resume_game()
    room_service.clock.advance_time(RECONNECT_TIMEOUT - 1)
    assert not table.state.substituted_seats
    room_service.clock.advance_time(1)
    assert table.state.substituted_seats == {2}


def test_next_host_can_resume_a_game_paused_by_the_previous_host(room_service):
    room, table, host_commands, ada, bob, _ = start_test_game(room_service, "dice")
    host_commands.pause_game()
    room_service.move_to_lobby(ada)
    HostCommands(room, bob).resume_game()
    assert not table.state.is_paused


@pytest.mark.parametrize("game", ["dice", "words"])
def test_hurry_moves_for_a_slow_player_without_substituting_them(room_service, game):
    _, table, host_commands, _, bob, _ = start_test_game(room_service, game)
    entry_count = len(table.log)
    host_commands.start_hurry()
    assert get_status_line(room_service, bob).startswith("Hurry up!")
    room_service.clock.advance_time(5.1)
    assert (len(table.log) > entry_count, table.state.substituted_seats) == (True, set())
    assert not get_status_line(room_service, bob)


@pytest.mark.parametrize("game", ["dice", "words"])
async def test_ended_game_is_recorded_as_over_and_cannot_be_resumed(room_service, game):
    room, _, host_commands, ada, *_ = start_test_game(room_service, game)
    host_commands.pause_game()
    host_commands.end_game()
    assert (await read_game_replay(room_service, room.finished_game)).states[-1].is_over
    assert (room.game, room_service.accounts.list_seated_tables(ada.user.id)) == (None, [])


@pytest.mark.parametrize("over", [False, True])
async def test_hidden_chat_line_is_removed_from_all_clients_and_the_replay(room_service, over):
    room, table, host_commands, _, bob, cy = start_test_game(room_service, "dice")
    for client, text in (
        (bob, "fine"),
        (cy, "nasty"),
        (join_room(room_service, room, "eve"), "heckle"),
    ):
        room.send_chat(client, text)
    if over:
        play_until(table, room_service.clock)
    assert [item.text for item in host_commands.hideable_content] == ["heckle", "nasty", "fine"]
    for hidden_item in host_commands.hideable_content[:2]:
        host_commands.hide_content(hidden_item)
    with pytest.raises(Illegal, match="already"):
        host_commands.hide_content(hidden_item)
    assert [item.text for item in host_commands.hideable_content] == ["fine"]
    assert not {"nasty", "heckle"} & set(get_chat_lines(room_service, cy))
    play_until(table, room_service.clock)
    replay = await read_game_replay(room_service, room.latest_game)
    assert not replay.failure
    assert [entry.event for entry in replay.entries if isinstance(entry.event, ChatHidden)] == [
        ChatHidden(1)
    ]


@pytest.mark.parametrize("when", ["judging", "next round", "over"])
async def test_hidden_answer_is_hidden_at_the_table_and_in_the_replay(room_service, when):
    room, table, host_commands, *_ = start_test_game(room_service, "words", rounds=2)
    stop_conditions = {
        "judging": lambda: table.state.phase is Phase.JUDGING,
        "next round": lambda: table.state.round == 2,
        "over": lambda: False,
    }
    play_until(table, room_service.clock, stop_conditions[when])
    first = host_commands.hideable_content[-1]
    host_commands.hide_content(first)
    assert first not in host_commands.hideable_content
    play_until(table, room_service.clock)
    replay = await read_game_replay(room_service, room.latest_game)
    results = replay.build_view(len(replay.entries) - 1).results
    assert [[item.is_hidden for item in result.answers] for result in results] == [
        [True, False],
        [False, False],
    ]
    assert (room.finished_game, table.log) == (room.latest_game, replay.entries)


def test_hideable_content_omits_unread_answers_and_hidden_authors(room_service):
    _, table, host_commands, *_ = start_test_game(
        room_service, "words", judging=JudgingMode.VOTE, hidden=True
    )
    table.submit_action(1, Yell(table.state.racks[1][:4]))
    assert host_commands.hideable_content == []
    play_until(table, room_service.clock, lambda: table.state.phase is Phase.VOTING)
    assert [item.author_name for item in host_commands.hideable_content] == ["", "", ""]


@pytest.mark.parametrize("game", ["dice", "words"])
def test_seat_transferred_to_a_spectator_persists_across_restart(sequential_seeds, game):
    with open_room_service() as room_service:
        room, table, host_commands, _, bob, _ = start_test_game(room_service, game)
        session, gus = (
            TableSession(room, room.game, bob),
            join_room(room_service, room, "gus", guest=True),
        )
        host_commands.transfer_seat(room.seats[1], gus.user.id)
        assert (room.find_seat(bob), session.is_current, table.state.name(1)) == (
            None,
            False,
            "gus",
        )
    with open_room_service() as room_service:
        assert room_service.find_client_room(connect_user(room_service, "bob")) is None
        room_service.join_by_code(
            reconnected := connect_user(room_service, "x", guest=True), gus.user.guest_code, True
        )
        assert room_service.find_client_room(reconnected).find_seat(reconnected) == 1


def test_seat_transfer_to_the_same_user_keeps_name_and_score(room_service):
    room, table, host_commands, _, bob, _ = start_test_game(room_service, "dice")
    play_until(table, room_service.clock)
    room.start_game()
    room_service.unregister_client(bob)
    room_service.clock.advance_time(RECONNECT_TIMEOUT)
    assert list_occupants(room)[1].name == "bob's bot"
    phone = join_room(room_service, room, "bob", guest=True)
    host_commands.transfer_seat(room.seats[1], phone.user.id, is_same_person=True)
    assert (list_occupants(room)[1].name, room.game.table.state.substituted_seats) == ("bob", set())
    play_until(room.game.table, room_service.clock)
    assert sorted((score.name, score.played) for score in room.state.get_standings()) == [
        (name, 2) for name in PLAYER_NAMES
    ]
    room.request_seat(join_room(room_service, room, "bob"))
    room.start_game()
    assert len({player.name for player in room.game.table.state.players}) == 4


def test_user_who_released_a_seat_can_be_given_a_bot_seat(sequential_seeds):
    with open_room_service() as room_service:
        room, _, host_commands, _, bob, _ = start_test_game(room_service, "dice", bots=("easy",))
        room.release_seat(bob)
        host_commands.transfer_seat(room.seats[3], bob.user.id)
    with open_room_service() as room_service:
        bob = connect_user(room_service, "bob")
        assert room_service.find_client_room(bob).find_seat(bob) == 3


def test_banned_players_seat_is_listed_as_a_bot_in_room_and_lobby(room_service):
    room, _, host_commands, _, bob, _ = start_test_game(room_service, "words")
    host_commands.ban_user(bob.user.id, "bob")
    assert [row.name for row in list_occupants(room)] == ["ada", "bob's bot", "cy"]
    assert room_service.list_lobby_tables(bob)[0].players == "ada, cy, 1 bot"


@pytest.mark.parametrize(
    ("options", "is_masked"),
    [({}, True), ({"private": True, "family": True}, True), ({"private": True}, False)],
)
def test_chat_is_masked_in_public_and_family_rooms(room_service, options, is_masked):
    room, table, _, ada, bob, _ = start_test_game(room_service, "dice", **options)
    room.send_chat(ada, "oh shit")
    (recorded,) = (entry.event.text for entry in table.log if isinstance(entry.event, Chat))
    assert (get_chat_lines(room_service, bob)[-1], "shit" not in recorded) == (recorded, is_masked)
    assert table.header.table.family == is_masked


def test_names_in_the_lobby_are_always_masked(room_service):
    room, rude, _ = create_room_with_players(room_service, "dice", "Shit", "bob", private=True)
    room.start_game()
    create_room_with_players(room_service, "dice", "Fuck")
    listed = " ".join(table.players for table in room_service.list_lobby_tables(rude))
    assert ("bob" in listed, "Shit" in listed, "Fuck" in listed) == (True, False, False)


def test_spectator_with_several_connections_counts_once(room_service):
    room, table, *_ = start_test_game(
        room_service, "words", judging=JudgingMode.VOTE, guests=["cy"]
    )
    spectators = [
        join_room(room_service, room, name, guest=True) for name in ("eve", "eve", "flo", "cy")
    ]
    table_clients = [
        TableSession(room, room.game, spectator).create_words_client(lambda: None)
        for spectator in spectators
    ]
    play_until(table, room_service.clock, lambda: table.state.phase is Phase.VOTING)
    for table_client in table_clients:
        if 0 in table_client.view.laughable_indices:
            table_client._subscription.submit_guest_action(Laugh(0))
    assert table_clients[0].view.read[0].laugh_count == 2
    table_clients[0]._subscription.submit_guest_action(Choose(1))
    assert [table_client.view.chosen_index for table_client in table_clients] == [1, 1, None, None]
    assert not table_clients[3].view.choosable_indices  # a player's second connection


def test_disconnected_voter_is_substituted_so_the_vote_completes(room_service):
    _, table, _, _, _, cy = start_test_game(room_service, "words", judging=JudgingMode.VOTE)
    play_until(
        table,
        room_service.clock,
        lambda: table.state.phase is Phase.VOTING and table.awaited_seats == [2],
    )
    room_service.unregister_client(cy)
    room_service.clock.advance_time(RECONNECT_TIMEOUT + 5)
    assert [vote.by_bot for vote in table.state.results[0].votes if vote.seat == 2] == [True]


def test_hidden_authors_show_a_countdown_only_to_the_idle_player(room_service):
    _, table, _, ada, bob, cy = start_test_game(
        room_service, "words", judging=JudgingMode.VOTE, hidden=True
    )
    table.submit_action(0, Yell(table.state.racks[0][:4]))
    room_service.clock.advance_time(IDLE_TIMEOUT_SECONDS + 1)
    assert [get_status_line(room_service, client)[:12] for client in (ada, bob, cy)] == [
        "",
        *["Still there?"] * 2,
    ]


def test_rotating_judge_does_not_shorten_the_racers_idle_timeout(room_service):
    _, table, *_ = start_test_game(room_service, "words", judging=JudgingMode.ROTATING)
    room_service.clock.advance_time(THINKING_TIMEOUT_SECONDS)
    assert not table.state.substituted_seats
