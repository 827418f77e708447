"""The lobby and room screens on a server."""

import shutil

import pytest

from replays.reader import read_replay
from tests.support.games import FIXTURE_DIRECTORY
from tests.support.server import (
    build_setup,
    connect_user,
    create_room_with_players,
    play_until,
    run_remote_app,
)
from tests.support.terminal import TERMINAL_SIZES
from tui.controllers.chat import MAX_CHAT_LENGTH
from tui.rooms.host_commands import HostCommands


@pytest.mark.parametrize("size", TERMINAL_SIZES, ids=lambda size: "{}x{}".format(*size))
async def test_lobby_and_room_screens_match_snapshots(room_service, size, snapshot, monkeypatch):
    snapshot.snapshot_dir = FIXTURE_DIRECTORY.parent / "snapshots" / "hall" / "{}x{}".format(*size)
    monkeypatch.setattr("tui.rooms.users.generate_guest_code", lambda: "BCDFGHJKM")
    playing_room, _, _ = create_room_with_players(room_service, "dice", "Cy", "Dee", bots=("easy",))
    playing_room.start_game()
    create_room_with_players(room_service, "dice", "Secretive", private=True)
    room = room_service.create_hosted_room(
        ada := connect_user(room_service, "Ada"), build_setup("words", rounds=5), "PARTY", ("hard",)
    )
    async with run_remote_app(
        room_service, connect_user(room_service, "Gus", guest=True), size
    ) as terminal:
        await terminal.press_keys("t")
        snapshot.assert_match(terminal.text, "lobby.txt")
        await terminal.press_keys("f1")
        snapshot.assert_match(terminal.text, "help.txt")
        await terminal.press_keys("escape", "c", *"party")
        snapshot.assert_match(terminal.text, "code.txt")
        await terminal.press_keys("enter")
        room_service.join_by_code(
            eve := connect_user(room_service, "Eve"), "PARTY", wants_seat=False
        )
        room.send_chat(ada, "Is that everyone?")
        await terminal.wait_until_idle()
        snapshot.assert_match(terminal.text, "room.txt")
        room.start_game()
        room.send_chat(eve, "I am only here for the spelling.")
        await terminal.advance_time(20)
        await terminal.press_keys(*"mess")
        snapshot.assert_match(terminal.text, "table.txt")
        room_service.unregister_client(ada)
        await terminal.press_keys("tab", *"Ada?")
        snapshot.assert_match(terminal.text, "table-chat.txt")


async def test_hosting_from_lobby_seats_selected_bots(room_service):
    async with run_remote_app(room_service, ada := connect_user(room_service, "ada")) as terminal:
        await terminal.press_keys("4", "right", "enter")
        room = room_service.find_client_room(ada)
        assert room.setup.private
        assert f"ssh -t example join {room.code}" in terminal.text
        await terminal.press_keys("b", "b", "b", "down", "right", "down", "x")
        assert terminal.lines[-1].rstrip().endswith("f1 help")
        await terminal.press_keys("enter")
        assert [player.bot for player in terminal.table.header.players] == [None, "hard", "medium"]


async def test_lobby_updates_while_covered_and_omits_private_tables(room_service):
    async with run_remote_app(room_service, eve := connect_user(room_service, "eve")) as terminal:
        await terminal.press_keys("f1")
        room, _ = create_room_with_players(room_service, "dice", "ada")
        create_room_with_players(room_service, "dice", "bob", private=True)
        await terminal.advance_time(1)
        await terminal.press_keys("escape")
        assert ("ada" in terminal.text, "bob" in terminal.text) == (True, False)
        connect_user(room_service, "cy")
        await terminal.advance_time(1)
        assert "4 people here" in terminal.text
        await terminal.click_text("seats free")
        await terminal.click_text("seats free")
        assert room.find_seat(eve) == 1


async def test_stale_lobby_row_does_not_join_private_room_with_same_code(room_service):
    room_service.create_hosted_room(
        ada := connect_user(room_service, "ada"), build_setup("dice"), "ABCD"
    )
    async with run_remote_app(room_service, eve := connect_user(room_service, "eve")) as terminal:
        await terminal.press_keys("t")
        room_service.move_to_lobby(ada)
        room_service.create_hosted_room(ada, build_setup("dice", private=True), "ABCD")
        await terminal.press_keys("enter")
        assert room_service.find_client_room(eve) is None


async def test_giving_up_seat_from_lobby_requires_two_consecutive_presses(room_service):
    room, ada = create_room_with_players(room_service, "dice", "ada")
    room.start_game()
    async with run_remote_app(room_service, ada) as terminal:
        await terminal.press_keys("escape", "m", "t", "x")
        assert "Press X again to give up that seat for good." in terminal.text
        await terminal.press_keys("z", "x")
        assert room_service.accounts.find_table_row(room.code)
        await terminal.press_keys("x")
        assert "No table is open" in terminal.text
        assert not room_service.rooms


async def test_removing_player_requires_confirmation_for_that_same_player(room_service):
    room, ada, bob, cy = create_room_with_players(
        room_service, "dice", "ada", "bob", "cy", bots=("easy",)
    )
    async with run_remote_app(room_service, ada) as terminal:
        await terminal.press_keys("down", "x")
        assert "Press X again to remove bob" in terminal.text
        room_service.unregister_client(bob)
        await terminal.wait_until_idle()
        await terminal.press_keys("x", "x")
        assert room_service.find_client_room(cy) is room
        await terminal.press_keys("end")
        room_service.join_by_code(
            dee := connect_user(room_service, "dee"), room.code, wants_seat=True
        )
        await terminal.wait_until_idle()
        await terminal.press_keys("x")
        assert [room_seat.player.name for room_seat in room.seats] == ["ada", "cy", "dee"]
        await terminal.press_keys("x", "x")
        assert room_service.find_client_room(dee) is None


async def test_removed_player_returns_to_lobby_with_notification(room_service):
    room, _, bob = create_room_with_players(room_service, "dice", "ada", "bob")
    room.start_game()
    async with run_remote_app(room_service, bob) as terminal:
        await terminal.press_keys("escape")
        HostCommands(room, room.host).ban_user(bob.user.id, "bob")
        await terminal.wait_until_idle()
        await terminal.wait_until_idle()
        assert "LOBBY" in terminal.text
        assert "The host has removed you" in terminal.text


async def test_player_on_room_screen_is_notified_of_their_turn(room_service):
    room, _, bob = create_room_with_players(room_service, "dice", "ada", "bob")
    room.start_game()
    async with run_remote_app(room_service, bob) as terminal:
        await terminal.press_keys("escape")
        assert "your move" not in terminal.text
        play_until(table := room.game.table, room_service.clock, lambda: table.awaited_seats == [1])
        await terminal.wait_until_idle()
        assert "It is your move!" in terminal.text


async def test_second_enter_during_game_start_is_ignored(room_service):
    room, ada, _ = create_room_with_players(room_service, "dice", "ada", "bob")
    async with run_remote_app(room_service, ada) as terminal:
        waiting_room = terminal.app.screen
        waiting_room.handle_key_press("enter")
        game = room.game
        waiting_room.handle_key_press("enter")
        await terminal.wait_until_idle()
        assert (room_service.find_client_room(ada), terminal.table) == (room, game.table)


async def test_user_joining_between_games_waits_in_room_and_joins_rematch(room_service):
    room, ada, bob = create_room_with_players(room_service, "dice", "ada", "bob")
    room.start_game()
    play_until(room.game.table, room_service.clock)
    room_service.join_by_code(cy := connect_user(room_service, "cy"), room.code, wants_seat=True)
    async with run_remote_app(room_service, cy) as terminal:
        for client in (ada, bob):
            room.request_rematch(client)
        await terminal.advance_time(2)
        assert "A rematch starts in 28. Ready? Press Enter." in terminal.text
        await terminal.press_keys("enter")
        assert terminal.app.screen.controller.client.seats == (2,)


async def test_chat_received_on_another_screen_is_retained_and_can_be_muted(room_service):
    room, ada, bob = create_room_with_players(room_service, "dice", "ada", "bob")
    room.start_game()
    async with run_remote_app(room_service, ada) as terminal:
        await terminal.press_keys("escape")
        room.send_chat(bob, "oink")
        await terminal.press_keys("escape")
        assert "bob: oink" in terminal.text
        await terminal.press_keys("escape", "down", "m")
        assert terminal.lines[-1].rstrip().endswith("f1 help")
        await terminal.press_keys("escape")
        assert "oink" not in terminal.text
        await terminal.press_keys("tab")
        terminal.app.screen.handle_key_press("paste", "x" * 200)
        await terminal.wait_until_idle()
        assert f"room for {MAX_CHAT_LENGTH} characters" in terminal.text


async def test_branching_from_replay_drops_other_users_names_and_stays_private(room_service):
    room, *_ = create_room_with_players(room_service, "dice", "ada", "bob", "cy", private=True)
    room.start_game()
    play_until(room.game.table, room_service.clock)
    replay = read_replay(room.finished_game.recorder.path)
    async with run_remote_app(room_service, ada := connect_user(room_service, "ada")) as terminal:
        terminal.app.call_later(lambda: terminal.app.play_from_replay(replay, 4, 1))
        await terminal.wait_until_idle()
        await terminal.wait_until_idle()
        header = terminal.table.header
    assert [player.name for player in header.players if not player.bot] == ["ada"]
    assert not {"bob", "cy"} & {player.name for player in header.players}
    assert (header.table.user_ids, header.table.private) == ((None, ada.user.id, None), True)
    assert header.seed != replay.header.seed


async def test_remote_library_shows_no_file_paths_or_inaccessible_games(
    room_service, data_directory
):
    for name, private, ended in (("pub", False, True), ("priv", True, True), ("on", False, False)):
        room, *_ = create_room_with_players(
            room_service, "dice", f"{name}1", f"{name}2", private=private
        )
        room.start_game()
        play_until(room.game.table, room_service.clock, lambda ended=ended: not ended)
    shutil.copy(
        FIXTURE_DIRECTORY / "dice-3.jsonl", data_directory / "replays" / "the-host-s-own.jsonl"
    )
    async with run_remote_app(
        room_service, connect_user(room_service, "eve"), (140, 45)
    ) as terminal:
        await terminal.press_keys("r")
        assert "1 game" in terminal.text
        assert "pub1" in terminal.text
        screen_text = terminal.text
        for keys in (["enter"], ["escape", "f2"], ["escape", "escape", "l"]):
            await terminal.press_keys(*keys)
            screen_text += terminal.text
    assert not any(
        secret in screen_text for secret in ("on1", "-dice-", str(data_directory), "host-s-own")
    )
