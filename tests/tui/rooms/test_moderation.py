"""Tests of the operator's bans, renames and hiding of games."""

import time

import pytest

from engine.errors import Illegal, SetupError
from replays.reader import read_replay
from tests.support.server import (
    connect_user,
    create_room_with_players,
    open_room_service,
    play_next_move,
    play_until,
)
from tui.rooms import moderation
from tui.rooms.host_commands import HostCommands
from tui.rooms.room_registry import EVICTION_DELAY_SECONDS


def is_banned(room_service, key, address):
    try:
        room_service.bans.check_not_banned(key, address)
    except Illegal:
        return True
    return False


def test_ban_applies_by_key_or_guest_address_group_across_restart():
    with open_room_service() as room_service:
        for client in (
            connect_user(room_service, "ada"),
            connect_user(room_service, "gus", True, "2001:db8::1"),
        ):
            room_service.unregister_client(client)
            moderation.ban_user(room_service, client.user.name.upper(), None)
    with open_room_service() as room_service:
        assert is_banned(room_service, "key of ada", "192.0.2.9")
        assert is_banned(room_service, None, "2001:db8::2")
        assert not is_banned(room_service, "key of bob", "2001:db8::1")
        assert not is_banned(room_service, None, "127.0.0.1")
        moderation.unban_user(room_service, "Ada")
        moderation.unban_user(room_service, "2001:db8::/64")
        assert not room_service.bans.list_active_bans()


def test_ban_expires_after_its_duration(room_service, monkeypatch):
    connect_user(room_service, "ada")
    moderation.ban_user(room_service, "ada", 600)
    assert is_banned(room_service, "key of ada", "192.0.2.9")
    later = time.time() + 601
    monkeypatch.setattr(time, "time", lambda: later)
    assert not is_banned(room_service, "key of ada", "192.0.2.9")
    assert not room_service.bans.list_active_bans()


def test_banned_guest_is_substituted_and_their_code_is_rejected(room_service):
    room, _, gus = create_room_with_players(room_service, "dice", "ada", "gus", guests=["gus"])
    room.start_game()
    moderation.ban_user(room_service, "gus", None)
    assert 1 in room.game.table.state.substituted_seats
    with pytest.raises(Illegal, match="banned"):
        room_service.join_by_code(
            connect_user(room_service, "x", True, "192.0.2.9"), gus.user.guest_code, True
        )


async def fetch_standings(room_service):
    return {
        standing.name: (standing.games, standing.wins)
        for standing in room_service.replay_store.results.get_leaderboard()
    }


async def test_rename_rewrites_all_replays_and_keeps_results(room_service, data_directory):
    room, ada, rude = create_room_with_players(
        room_service, "dice", "ada", "Rude", bots=("easy", "hard")
    )
    room.start_game()
    room.send_chat(ada, "rude, how crude")
    play_until(room.game.table, room_service.clock)
    finished_path, before = room.finished_game.recorder.path, await fetch_standings(room_service)
    modified_at_ns = finished_path.stat().st_mtime_ns
    room.start_game()
    room_service.unregister_client(rude)
    room_service.unregister_client(ada)
    room_service.clock.advance_time(EVICTION_DELAY_SECONDS)
    assert not room_service.rooms

    assert (
        await moderation.rename_user(room_service, "RUDE", "Zed")
        == "RUDE is now Zed, also in 2 games."
    )
    assert not any("Rude" in path.read_text() for path in (data_directory / "replays").iterdir())
    assert "Zed, how crude" in finished_path.read_text()
    assert finished_path.stat().st_mtime_ns == modified_at_ns
    assert await fetch_standings(room_service) == {"ada": before["ada"], "Zed": before["Rude"]}
    assert room_service.list_lobby_tables(ada)[0].players in ("ada, Zed", "Zed, ada")
    reconnected = connect_user(room_service, "Rude")
    assert (
        reconnected.user.name,
        room_service.find_client_room(reconnected).get_display_name(reconnected),
    ) == ("Zed", "Zed")


@pytest.mark.parametrize("game", ["dice", "words"])
async def test_running_game_continues_under_the_new_name(room_service, game):
    room, ada, rude = create_room_with_players(room_service, game, "ada", "Rude", guests=["Rude"])
    room.start_game()
    play_until(room.game.table, room_service.clock, lambda: room.game.table.awaited_seats)
    play_next_move(room.game.table)
    room.send_chat(rude, "hello")
    await moderation.rename_user(room_service, "Rude", "Zed")
    assert "Rude" not in str(room.chat.get_visible_lines(ada))
    assert (room.game.table.state.name(1), room.find_seat(rude)) == ("Zed", 1)
    play_until(room.game.table, room_service.clock)
    replay = read_replay(room.finished_game.recorder.path)
    assert (replay.names[1], replay.failure, replay.states[-1].is_over) == ("Zed", None, True)


async def test_withdrawn_name_is_unavailable_unless_the_operator_assigns_it(room_service):
    rude, _ = connect_user(room_service, "Rude"), connect_user(room_service, "ada")
    for old, new in (("Rude", "ADA"), ("Rude", "?"), ("Rude", "x" * 17), ("Rude", "Pip")):
        with pytest.raises(SetupError):
            await moderation.rename_user(room_service, old, new)
    with pytest.raises(Illegal, match="Nobody is called"):
        await moderation.rename_user(room_service, "nobody", "Zed")
    await moderation.rename_user(room_service, "Rude", "Zed")
    with pytest.raises(SetupError):
        room_service.users.change_settings(rude.user, name="rude")
    assert connect_user(room_service, "R.ude", guest=True).user.name == "Guest"
    await moderation.rename_user(room_service, "Zed", "Rude")
    room_service.users.change_settings(rude.user, name="RUDE")


@pytest.mark.parametrize("while_playing", [False, True])
async def test_hidden_game_is_visible_only_to_its_players_and_still_counts(
    room_service, while_playing
):
    room, ada, _ = create_room_with_players(room_service, "dice", "ada", "bob")
    eve = connect_user(room_service, "eve")
    room.start_game()
    game_id = room.game.table.header.id
    assert len(game_id) == 16
    if while_playing:
        moderation.hide_game(room_service, game_id)
        assert not room_service.list_lobby_tables(eve)
    play_until(room.game.table, room_service.clock)
    if not while_playing:
        moderation.hide_game(room_service, game_id.upper())
    assert not await room_service.replay_store.run_query(
        lambda catalog: catalog.list_games(eve.user.id)
    )
    assert await room_service.replay_store.run_query(
        lambda catalog: catalog.find_game(ada.user.id, game_id)
    )
    assert set(await fetch_standings(room_service)) == {"ada", "bob"}


def test_room_bans_server_bans_and_game_ends_are_logged(room_service, caplog):
    caplog.set_level("INFO")
    room, ada, _, cy = create_room_with_players(room_service, "dice", "ada", "bob", "cy")
    HostCommands(room, ada).ban_user(cy.user.id, "cy")
    moderation.ban_user(room_service, "cy", None)
    room.start_game()
    play_until(room.game.table, room_service.clock)
    replay = read_replay(room.finished_game.recorder.path)
    assert {
        "ada has removed cy from their table",
        "cy is banned for good: key of cy",
        f"Game {replay.header.id} of dice ends: {replay.outcome}",
    } < set(caplog.messages)
