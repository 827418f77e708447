"""Tests of a room's state between games: the seat queue, scores, the lock and persistence."""

import pytest

from engine.errors import Illegal
from engine.words.events import JudgingMode
from tests.support.server import (
    build_setup,
    connect_user,
    create_room_with_players,
    get_chat_lines,
    join_room,
    open_room_service,
    play_until,
)
from tui.connection_limits import AdmissionDecision, ConnectionLimiter, ConnectionLimits
from tui.rooms.chat_channel import GameChatChannel
from tui.rooms.host_commands import HostCommands
from tui.rooms.lobby import TableStatus
from tui.rooms.room import MAX_SHARED_SCREENS
from tui.rooms.room_registry import EVICTION_DELAY_SECONDS
from tui.rooms.roster import format_leaders
from tui.rooms.table_session import TableSession
from tui.storage.accounts import DAY_SECONDS

TWELVE_NAMES = "abcdefghijkl"


def format_seated_names(room):
    return "".join(sorted(room_seat.player.name for room_seat in room.seats if room_seat.user_id))


def format_queued_names(room):
    return "".join(client.user.name for client in room.queued_clients)


def start_and_end_game(room):
    room.start_game()
    HostCommands(room, room.host).end_game()


def play_full_game(room_service, room):
    """Play one game to its end and return the winners' names."""
    room.start_game()
    play_until(table := room.game.table, room_service.clock)
    return [table.state.name(seat) for seat in table.state.winners]


def test_full_table_rotates_all_players_except_the_host(room_service):
    room, *_ = create_room_with_players(room_service, "dice", *"abcdefg")
    turns = []
    for _ in range(4):
        turns.append((format_seated_names(room), format_queued_names(room)))
        start_and_end_game(room)
    assert turns == [("abcde", "fg"), ("abcfg", "de"), ("adefg", "bc"), ("abcde", "fg")]


def test_user_joining_at_game_over_is_queued_last(room_service):
    room, _, b, *_ = create_room_with_players(room_service, "dice", *"abcde")
    room.start_game()
    join_room(room_service, room, "f", to_play=True)
    room_service.move_to_lobby(b)
    HostCommands(room, room.host).end_game()
    late = join_room(room_service, room, "g", to_play=True)
    assert (format_seated_names(room), format_queued_names(room)) == ("acdef", "g")
    assert "number 1 in line" in GameChatChannel(room, late).status_text


def test_changing_seat_count_preserves_queue_order(room_service):
    room, host, *_ = create_room_with_players(room_service, "words", *TWELVE_NAMES, "m")
    assert (format_seated_names(room), format_queued_names(room)) == (TWELVE_NAMES, "m")
    start_and_end_game(room)
    HostCommands(room, host).change_game(build_setup("dice"))
    assert (format_seated_names(room), format_queued_names(room)) == ("abcdm", "efghijkl")
    start_and_end_game(room)
    assert format_seated_names(room) == "aefgh"
    HostCommands(room, host).change_game(build_setup("words"))
    assert (len(format_seated_names(room)), format_queued_names(room)) == (12, "d")


def test_changing_game_adjusts_bot_kinds_and_count(room_service):
    room, host = create_room_with_players(room_service, "dice", "a", bots=("grudge", "hard"))
    HostCommands(room, host).change_game(build_setup("words"))
    for _ in range(9):
        HostCommands(room, host).add_bot()
    HostCommands(room, host).change_game(build_setup("dice"))
    assert room.seats.bot_kinds == ("medium", "hard", "medium", "medium")


def test_queue_position_survives_disconnect_but_not_leaving(room_service):
    room, *_, f, g, _ = create_room_with_players(room_service, "dice", *"abcdefgh")
    room_service.unregister_client(f)
    room_service.move_to_lobby(g)
    for name in "gf":
        join_room(room_service, room, name, to_play=True)
    assert format_queued_names(room) == "fhg"


def test_host_may_spectate_and_regains_hosting_after_reconnect(room_service):
    room, ada, bob = create_room_with_players(room_service, "dice", "ada", "bob")
    room_service.unregister_client(ada)
    assert not HostCommands(room, room.host).may_run(HostCommands.ban_user, ada.user.id, "ada")
    ada = join_room(room_service, room, "ada")
    assert (room.host, room.find_seat(ada)) == (ada, None)
    room.release_seat(bob)
    with pytest.raises(Illegal, match="sit down first"):
        HostCommands(room, ada).start_game()


def test_room_scores_accumulate_across_dice_and_words(room_service):
    room, host, _, _ = create_room_with_players(room_service, "dice", *"abc")
    winners = play_full_game(room_service, room)
    start_and_end_game(room)  # this game has no winner
    HostCommands(room, host).change_game(build_setup("words"))
    winners += play_full_game(room_service, room)
    scores = {score.name: (score.won, score.played) for score in room.state.get_standings()}
    assert scores == {name: (winners.count(name), 2) for name in "abc"}


def test_rematch_is_requested_only_with_r_and_can_be_cancelled(room_service):
    room, ada, bob = create_room_with_players(room_service, "dice", "ada", "bob")
    eve = join_room(room_service, room, "eve")
    start_and_end_game(room)

    def get_rematch_actions(client):
        return {
            key_name: binding.action
            for binding in GameChatChannel(room, client).get_rematch_key_bindings()
            for key_name in binding.names.split()
        }

    assert list(get_rematch_actions(ada)) == ["r"]
    get_rematch_actions(ada)["r"]()
    assert (
        list(get_rematch_actions(ada)),
        list(get_rematch_actions(bob)),
        get_rematch_actions(eve),
    ) == (["n"], ["enter", "r", "n"], {})
    room.cancel_rematch(eve)
    get_rematch_actions(bob)["n"]()
    room_service.clock.advance_time(60)
    assert (room.game, get_chat_lines(room_service, ada)[-1]) == (
        None,
        "bob has stopped the countdown.",
    )


def test_sessions_stay_current_when_seats_rotate_at_game_over(room_service):
    room, *clients = create_room_with_players(room_service, "dice", *"abcdef")
    room.start_game()
    sessions = [TableSession(room, room.game, client) for client in clients]
    HostCommands(room, room.host).end_game()
    assert all(session.is_current for session in sessions)


def test_locked_room_admits_only_earlier_members(room_service):
    room, ada, bob, gus = create_room_with_players(
        room_service, "dice", "ada", "bob", "gus", guests=["gus"]
    )
    HostCommands(room, ada).lock_table()
    room_service.unregister_client(bob)
    room_service.unregister_client(gus)
    join_room(room_service, room, "bob")
    join_room(room_service, room, "gus", guest=True)
    assert (
        room_service.list_lobby_tables(connect_user(room_service, "eve"))[0].status
        == TableStatus.LOCKED
    )
    for to_play in (True, False):
        with pytest.raises(Illegal, match="locked"):
            join_room(room_service, room, "eve", to_play)
    assert (
        get_chat_lines(room_service, ada).count("eve tried to come in, but the table is locked.")
        == 1
    )
    with pytest.raises(Illegal, match="locked"):
        room_service.create_shared_screen(room.code, "key of eve", "eve", "127.0.0.1")
    room_service.create_shared_screen(room.code, "key of ada", "ada", "127.0.0.1")
    HostCommands(room, ada).unlock_table()
    join_room(room_service, room, "eve")


@pytest.mark.parametrize("has_started", [False, True])
def test_room_state_persists_across_restart(sequential_seeds, has_started):
    with open_room_service() as room_service:
        room, a, *_ = clients = create_room_with_players(
            room_service, "dice", *"abcdef", private=True
        )
        play_full_game(room_service, room)
        options = {"judging": JudgingMode.VOTE, "seconds": 30, "hidden": True, "family": True}
        HostCommands(room, a).change_game(build_setup("words", private=True, rounds=3, **options))
        HostCommands(room, a).add_bot()
        HostCommands(room, a).lock_table()
        if has_started:
            room.start_game()
        before = room.state.get_standings(), list(room.state.queue)
        for client in clients[1:]:
            room_service.unregister_client(client)
    with open_room_service() as room_service:
        with pytest.raises(Illegal, match="locked"):
            join_room(room_service, room, "eve")
        for name in "fedcba":
            (listed,) = room_service.list_lobby_tables(client := connect_user(room_service, name))
            room_service.join_listed_table(client, listed.code, wants_seat=True)
        room = room_service.rooms[room.code]
        assert (room.state.get_standings(), room.state.queue) == before
        assert (room.host.user.name, format_seated_names(room), room.seats.bot_kinds) == (
            "a",
            "abcdef",
            ("medium",),
        )
        assert {name: getattr(room.setup, name) for name in options} == options
        assert (room.setup.private, room.setup.rounds, bool(room.game)) == (True, 3, has_started)


def test_empty_rooms_code_restores_state_only_for_its_host(room_service):
    room, ada, bob = create_room_with_players(room_service, "dice", "ada", "bob")
    play_full_game(room_service, room)
    room_service.unregister_client(bob)
    room_service.unregister_client(ada)
    restored_room = room_service.create_hosted_room(
        ada := connect_user(room_service, "ada", with_a_code=True), build_setup("words"), room.code
    )
    assert (restored_room.setup.game.id, len(restored_room.state.scores)) == ("words", 2)
    room_service.unregister_client(ada)
    assert not room_service.create_hosted_room(
        connect_user(room_service, "eve"), build_setup("dice"), room.code
    ).state.scores
    assert [
        table.status for table in room_service.list_lobby_tables(connect_user(room_service, "bob"))
    ] == [TableStatus.OPEN]


def test_room_state_between_games_expires_after_a_day(room_service):
    room, *_ = create_room_with_players(room_service, "dice", "ada", "bob")
    room_service.accounts.database.write(
        ("UPDATE tables SET touched = touched - ?", [DAY_SECONDS + 1])
    )
    room_service.accounts.delete_expired_rows()
    assert room_service.accounts.find_room_state_row(room.code) is None


def test_shared_screen_is_not_a_member_and_closes_with_its_room(room_service):
    room, ada = create_room_with_players(room_service, "dice", "ada")
    screens = [
        room_service.create_shared_screen(room.code, "key of ada", "ada", "::1")
        for _ in range(MAX_SHARED_SCREENS)
    ]
    with pytest.raises(Illegal, match="room for"):
        room_service.create_shared_screen(room.code, None, "", "::1")
    assert (room.clients, room.spectators, ada.disconnect_message) == ([ada], [], "")
    assert not any(screen.user.guest_code for screen in screens)
    HostCommands(room, ada).close_shared_screen(screens[0])
    assert [bool(screen.disconnect_message) for screen in screens[:2]] == [True, False]
    room_service.move_to_lobby(ada)
    room_service.clock.advance_time(EVICTION_DELAY_SECONDS)
    assert all(screen.disconnect_message for screen in screens)


def test_shared_screen_is_rejected_for_seat_codes_and_seated_players(room_service):
    room, gus, _ = create_room_with_players(room_service, "dice", "gus", "bob", guests=["gus"])
    room.start_game()
    with pytest.raises(Illegal, match="no table"):
        room_service.create_shared_screen(gus.user.guest_code, None, "", "::1")
    with pytest.raises(Illegal, match="no seat"):
        room.set_shared_screen_mode(gus, True)
    room.set_shared_screen_mode(eve := join_room(room_service, room, "eve", to_play=True), True)
    assert (room.queued_clients, room.shared_screens) == ([], [eve])


def test_limits_admit_twelve_players_and_spectators_from_one_address(room_service):
    limiter, router_address = (
        ConnectionLimiter(ConnectionLimits(), room_service.clock),
        "203.0.113.7",
    )
    for _ in range(3):  # the Wi-Fi disconnects every client twice in a minute
        permits = [limiter.acquire_permit(router_address) for _ in range(12 + 20 + 2)]
        assert {permit.decision for permit in permits} == {AdmissionDecision.ADMIT}
        for permit in permits:
            limiter.release_permit(permit)
    room, _ = create_room_with_players(room_service, "words", "host")
    for number in range(24):
        client = connect_user(room_service, f"p{number}", address=router_address)
        with pytest.raises(Illegal, match="no table"):
            room_service.join_by_code(client, "TYPO", wants_seat=True)
        room_service.join_by_code(client, room.code, wants_seat=True)
        room.send_chat(client, "hello")
    assert (len(room.seats), len(room.queued_clients)) == (12, 13)


def test_leaders_include_everyone_tied_with_the_third(room_service):
    room, *_ = create_room_with_players(room_service, "dice", "ada")
    names = {name: name for name in "abcdefg"}
    for winners in ("abcde", "abcd", "a"):
        room.state.record_result(names, winners)
    assert format_leaders(room) == "Wins tonight: a 3, b 2, c 2, d 2."
