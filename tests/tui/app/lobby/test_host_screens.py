"""The host's screens, a full waiting room, and a guest's seat code."""

import pytest

from engine.words.events import JudgingMode
from engine.words.state import Phase
from tests.support.games import FIXTURE_DIRECTORY
from tests.support.server import (
    build_setup,
    create_room_with_players,
    get_chat_lines,
    join_room,
    play_until,
    run_remote_app,
)
from tui.rooms.host_commands import HostCommands
from tui.terminal.page_state import BrowserPage

PLAYER_NAMES = "Ada", "Bartholomew_Jr", "Cy", "Dee", "Eve", "Flo", "Gil", "Hal", "Ivy", "Jo", *"KLM"


def start_game(room_service, game="dice", **options):
    """Start a three-player game, and return its room, its table and each player's session."""
    room, *clients = create_room_with_players(room_service, game, "ada", "bob", "cy", **options)
    room.start_game()
    return room, room.game.table, *clients


@pytest.mark.parametrize("size", [(80, 24), (40, 18)], ids=lambda size: "{}x{}".format(*size))
async def test_full_room_and_host_controls_match_snapshots(
    room_service, size, snapshot, monkeypatch
):
    snapshot.snapshot_dir = FIXTURE_DIRECTORY.parent / "snapshots" / "hall" / "{}x{}".format(*size)
    monkeypatch.setattr("tui.rooms.room_registry.generate_room_code", lambda: "PARTY")
    room, ada, *_ = create_room_with_players(
        room_service, "words", *PLAYER_NAMES, judging=JudgingMode.VOTE, seconds=45, hidden=True
    )
    join_room(room_service, room, "Olive")
    async with run_remote_app(room_service, ada, size) as terminal:
        snapshot.assert_match(terminal.text, "crowd.txt")
        await terminal.press_keys("h")
        snapshot.assert_match(terminal.text, "controls.txt")


@pytest.mark.slow
async def test_host_can_pause_resume_and_end_game_after_confirmation(room_service):
    room, table, ada, *_ = start_game(room_service)
    async with run_remote_app(room_service, ada) as terminal:
        await terminal.press_keys("escape", "p")
        assert "Paused. To play on" in terminal.text
        await terminal.press_keys("escape", "h", "e")
        assert "Press E again to end the game for everyone." in terminal.text
        await terminal.press_keys("l", "e", "p", "escape", "h", "e")
        assert (table.state.is_over, table.state.is_paused, room.state.is_locked) == (
            False,
            False,
            True,
        )
        await terminal.press_keys("e", "enter")
        assert (table.state.is_over, room.rematch.ready_user_ids) == (True, set())
        assert "Press R for a rematch." in terminal.text


async def test_enter_pressed_just_after_game_ends_does_not_request_rematch(room_service):
    room, table, ada, *_ = start_game(room_service)
    async with run_remote_app(room_service, ada) as terminal:
        await terminal.press_keys("escape")
        play_until(table, room_service.clock)
        await terminal.advance_time(5)
        await terminal.press_keys("enter", "enter")
    assert (room.game, room.rematch.ready_user_ids) == (None, set())


async def test_hide_confirmation_keeps_its_target_when_new_chat_arrives(room_service):
    room, _, ada, bob, cy = start_game(room_service)
    room.send_chat(bob, "nasty")
    async with run_remote_app(room_service, ada) as terminal:
        await terminal.press_keys("escape", "h", "i", "enter")
        room.send_chat(cy, "nice")
        await terminal.wait_until_idle()
        assert "Press Enter again to hide “nasty”" in terminal.text
        await terminal.press_keys("enter")
    assert {"nice", "nasty"} & set(get_chat_lines(room_service, bob)) == {"nice"}


async def test_seat_can_be_transferred_by_mouse_alone(room_service):
    room, table, ada, bob, _ = start_game(room_service)
    room_service.unregister_client(bob)
    eve = join_room(room_service, room, "eve")
    async with run_remote_app(room_service, ada) as terminal:
        for text in ("esc table", "h host", "Hand a seat", "Hand a seat", "bob", "eve", "eve"):
            await terminal.click_text(text)
        assert (room.find_seat(eve), table.state.name(1)) == (1, "eve")
        assert "eve takes bob's seat." in terminal.text


async def test_spectator_can_play_after_seat_transfer(room_service):
    room, table, ada, *_ = start_game(room_service, "words")
    async with run_remote_app(
        room_service, eve := join_room(room_service, room, "eve")
    ) as terminal:
        HostCommands(room, ada).transfer_seat(room.seats[1], eve.user.id)
        await terminal.wait_until_idle()
        await terminal.press_keys(table.state.racks[1][0], "enter")
    assert (table.state.phase, table.state.find_yelled_answer(1).author) == (Phase.RACE, "eve")


@pytest.mark.slow
async def test_host_can_change_game_in_same_room(room_service):
    room, table, ada, *_ = start_game(room_service, private=True)
    play_until(table, room_service.clock)
    async with run_remote_app(room_service, ada) as terminal:
        await terminal.press_keys("h", "g")
        await terminal.press_keys("right")
        await terminal.press_keys("enter")
        await terminal.wait_until_idle()
        assert (room_service.find_client_room(ada), room.setup.game.id, room.setup.private) == (
            room,
            "words",
            True,
        )
        assert "Wins tonight:" in terminal.text
        await terminal.advance_time(1)
        await terminal.press_keys("enter")
        assert [player.name for player in terminal.table.header.players] == ["ada", "bob", "cy"]


@pytest.mark.parametrize("others", [[], ["bob"]], ids=["alone", "with company"])
async def test_guest_is_told_of_seat_code_which_is_shown_only_on_request(room_service, others):
    _, gus, *_ = create_room_with_players(room_service, "dice", "gus", *others, guests=["gus"])
    code = gus.user.guest_code
    async with run_remote_app(room_service, gus) as terminal:
        assert ("k seat code" in terminal.text, code in terminal.text) == (True, False)
        await terminal.press_keys(*["enter"] * (1 if others else 2))  # a lone host confirms
        assert ("seat code: Esc, then K" in terminal.text, code in terminal.text) == (True, False)
        await terminal.press_keys("escape", "k")
        assert code in terminal.text
        await terminal.press_keys("k", "escape")
        assert code not in terminal.text
        terminal.app.call_later(terminal.app.show_home_screen)
        await terminal.wait_until_idle()
        await terminal.wait_until_idle()
        assert ("LOBBY" in terminal.text, code in terminal.text) == (True, False)


@pytest.mark.slow
async def test_switching_back_to_a_game_restores_its_house_rules(room_service):
    room, ada, _ = create_room_with_players(
        room_service, "words", "ada", "bob", judging=JudgingMode.VOTE, seconds=90
    )
    HostCommands(room, ada).change_game(build_setup("dice"))
    async with run_remote_app(room_service, ada) as terminal:
        await terminal.press_keys("h", "g")
        assert "You Little Stinker" in "".join(terminal.lines[1:])
        await terminal.press_keys("right")
        await terminal.press_keys("enter")
        await terminal.wait_until_idle()
        assert (room.setup.judging, room.setup.seconds) == (JudgingMode.VOTE, 90)


async def test_partly_typed_card_is_preserved_across_a_game(room_service):
    room, ada, bob = create_room_with_players(room_service, "words", "ada", "bob")
    async with run_remote_app(room_service, bob) as terminal:
        await terminal.press_keys("w", *"shed")
        room.start_game()
        await terminal.wait_until_idle()
        HostCommands(room, ada).end_game()
        await terminal.wait_until_idle()
        await terminal.press_keys("escape", "w")
        assert terminal.app.screen.editor.text_field.text == "shed"


async def test_phone_waiting_room_shows_six_players_and_counts_overflow(room_service):
    room, *_, flo = create_room_with_players(room_service, "words", *PLAYER_NAMES[:6])
    async with run_remote_app(room_service, flo, (40, 31)) as terminal:
        terminal.app.browser_page = BrowserPage(True, lambda _: None)
        await terminal.press_keys("up")
        assert all(
            f"{seat}  {name[:3]}" in terminal.text
            for seat, name in enumerate(PLAYER_NAMES[:6], start=1)
        )
        for number in range(20):
            join_room(room_service, room, f"fan{number}")
        await terminal.wait_until_idle()
        assert (" more ─" in terminal.text, " of 26" in terminal.text) == (True, False)
