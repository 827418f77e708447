"""Tests of retrying writes that failed on a full disk."""

import os
import threading

import pytest

from engine.errors import Illegal
from replays.reader import read_replay
from tests.support.server import (
    connect_user,
    create_room_with_players,
    open_room_service,
    play_next_move,
    play_until,
    simulate_full_disk,
)
from tui.rooms import moderation
from tui.rooms.room_registry import EVICTION_DELAY_SECONDS
from tui.rooms.write_retry import RETRY_INTERVAL_SECONDS


async def test_pending_writes_are_flushed_when_disk_space_returns(
    room_service, data_directory, caplog
):
    caplog.set_level("INFO")
    room, ada, _ = create_room_with_players(room_service, "dice", "ada", "bob")
    room.start_game()
    games = [room.game]
    with simulate_full_disk():
        play_until(room.game.table, room_service.clock)
        room.start_game()
        games.append(room.game)
        play_until(room.game.table, room_service.clock)
        room_service.clock.advance_time(3 * RETRY_INTERVAL_SECONDS)
        assert (
            room_service.write_retry_queue.unsaved_summary == "2 games and changes to the accounts"
        )
        assert [read_replay(path).warnings for path in (data_directory / "replays").iterdir()] == [
            []
        ]
    room_service.clock.advance_time(RETRY_INTERVAL_SECONDS)
    assert (room_service.write_retry_queue.unsaved_summary, caplog.messages[-1]) == (
        "",
        "Everything is saved again",
    )
    for game in games:
        assert read_replay(game.recorder.path).entries == game.table.log
    assert (
        await room_service.replay_store.run_query(lambda catalog: catalog.count_games(ada.user.id))
        == 2
    )


def test_full_disk_keeps_name_and_seat_and_prevents_room_eviction(sequential_seeds):
    with open_room_service(max_rooms=1) as room_service, simulate_full_disk():
        room, ada = create_room_with_players(room_service, "dice", "ada")
        room_service.users.change_settings(ada.user, name="Countess")
        room.start_game()
        room_service.unregister_client(ada)
        room_service.clock.advance_time(2 * EVICTION_DELAY_SECONDS)
        with pytest.raises(Illegal, match="Every table is in use"):
            create_room_with_players(room_service, "dice", "bob")
        ada = connect_user(room_service, "ada")
        assert (ada.user.name, room_service.find_client_room(ada)) == ("Countess", room)


def test_retried_writes_persist_across_restart(sequential_seeds):
    with open_room_service() as room_service:
        with simulate_full_disk():
            room, _, _ = create_room_with_players(room_service, "dice", "ada", "bob")
            room.start_game()
            play_next_move(room.game.table)
        room_service.clock.advance_time(RETRY_INTERVAL_SECONDS)
        assert not room_service.write_retry_queue.unsaved_summary
        log = list(room.game.table.log)
    with open_room_service() as room_service:
        assert (
            room_service.find_client_room(connect_user(room_service, "ada")).game.table.log[
                : len(log)
            ]
            == log
        )


def test_pending_finished_replays_are_limited(room_service, data_directory, monkeypatch):
    monkeypatch.setattr("tui.rooms.write_retry.MAX_PENDING_REPLAYS", 1)
    room, _, _ = create_room_with_players(room_service, "words", "ada", "bob")
    with simulate_full_disk():
        for _ in range(3):
            room.start_game()
            play_until(room.game.table, room_service.clock)
    room_service.write_retry_queue.flush_pending()
    assert list((data_directory / "replays").iterdir()) == [room.finished_game.recorder.path]
    assert room_service.write_retry_queue.unsaved_summary == "2 games"


async def test_rename_on_a_full_disk_is_rejected_and_changes_nothing(room_service):
    room, ada = create_room_with_players(room_service, "dice", "ada")
    with simulate_full_disk():
        room.start_game()
        with pytest.raises(Illegal, match="Nothing is changed"):
            await moderation.rename_user(room_service, "ada", "Zed")
    assert ada.user.name == "ada"


def test_finished_game_is_fsynced_on_another_thread(sequential_seeds, monkeypatch):
    thread_by_synced_inode = {}
    monkeypatch.setattr(
        os,
        "fsync",
        lambda descriptor: thread_by_synced_inode.update(
            {os.fstat(descriptor).st_ino: threading.current_thread()}
        ),
    )
    with open_room_service() as room_service:
        room, _, _ = create_room_with_players(room_service, "dice", "ada", "bob")
        room.start_game()
        assert not thread_by_synced_inode
        play_until(room.game.table, room_service.clock)
    path = room.finished_game.recorder.path
    assert thread_by_synced_inode[path.stat().st_ino] is not threading.current_thread()
    assert path.parent.stat().st_ino in thread_by_synced_inode
