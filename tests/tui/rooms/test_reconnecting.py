"""A player whose connection closes during a round keeps their answer, and is told what happened."""

import pytest

from engine.words.events import Draft, JudgingMode, OfferToJudge, Yell
from tests.support.server import connect_user, create_room_with_players, get_chat_lines, play_until
from tui.rooms.host_commands import HostCommands
from tui.rooms.presence import COUNTDOWN_SECONDS, IDLE_TIMEOUT_SECONDS, RECONNECT_TIMEOUT

TRAY_COUNTED = "Time ran out while you were away, so your tray counted as your answer."


def start_race(room_service, tile_count=3, **rules):
    """Return the table, cy's client session and cy's tray. Everyone else has yelled."""
    room, _, _, cy = create_room_with_players(
        room_service, "words", "ada", "bob", "cy", **{"judging": JudgingMode.VOTE, **rules}
    )
    room.start_game()
    table = room.game.table
    table.submit_action(2, Draft(tray := table.state.racks[2][:tile_count]))
    for seat in (0, 1):
        table.submit_action(seat, Yell(table.state.racks[seat][:4]))
    return table, cy, tray


@pytest.mark.parametrize("seconds", [20, 55])
def test_the_race_waits_for_a_locked_phone(room_service, seconds):
    table, cy, tray = start_race(room_service)
    room_service.unregister_client(cy)
    room_service.clock.advance_time(seconds)
    cy = connect_user(room_service, "cy")
    assert (table.awaited_seats, table.state.drafts[2], cy.notification) == ([2], tray, "")


@pytest.mark.parametrize("hidden", [False, True])
def test_the_tray_is_the_players_own_answer_after_the_timeout(room_service, hidden):
    table, cy, tray = start_race(room_service, hidden=hidden)
    room_service.unregister_client(cy)
    room_service.clock.advance_time(RECONNECT_TIMEOUT + 5)
    answer = table.state.find_yelled_answer(2)
    assert (answer.text, answer.byline, table.state.substituted_seats) == (tray, "cy", {2})
    assert connect_user(room_service, "cy").notification.startswith(TRAY_COUNTED)


def test_the_tray_counts_when_the_connection_only_goes_silent(room_service):
    table, cy, tray = start_race(room_service)
    room_service.clock.advance_time(IDLE_TIMEOUT_SECONDS + COUNTDOWN_SECONDS)
    assert table.state.find_yelled_answer(2).text == tray
    room_service.find_client_room(cy).record_key_press(cy)
    assert cy.notification.startswith(TRAY_COUNTED)


def test_a_bot_answers_for_an_empty_tray(room_service):
    table, cy, _ = start_race(room_service, tile_count=0)
    room_service.unregister_client(cy)
    room_service.clock.advance_time(RECONNECT_TIMEOUT + 5)
    assert table.state.find_yelled_answer(2).byline == "cy's bot"
    assert "a bot answered for you" in connect_user(room_service, "cy").notification


@pytest.mark.parametrize(("tile_count", "expected"), [(3, TRAY_COUNTED), (0, "tray was empty")])
def test_the_player_is_notified_when_the_race_timed_out(room_service, tile_count, expected):
    _, cy, _ = start_race(room_service, tile_count, seconds=20)
    room_service.unregister_client(cy)
    room_service.clock.advance_time(25)
    assert expected in connect_user(room_service, "cy").notification


def test_the_player_is_notified_even_if_the_game_has_ended(room_service):
    table, cy, _ = start_race(room_service)
    room_service.unregister_client(cy)
    room_service.clock.advance_time(RECONNECT_TIMEOUT)
    play_until(table, room_service.clock)
    assert any(
        line.startswith(TRAY_COUNTED)
        for line in get_chat_lines(room_service, connect_user(room_service, "cy"))
    )


def test_the_tray_of_a_removed_player_is_not_submitted(room_service):
    table, cy, _ = start_race(room_service)
    room = room_service.find_client_room(cy)
    HostCommands(room, room.host).ban_user(cy.user.id, "cy")
    room_service.clock.advance_time(5)
    assert table.state.find_yelled_answer(2).by_bot


def test_an_offer_to_judge_survives_the_timeout(room_service):
    room, _, _, cy = create_room_with_players(room_service, "words", "ada", "bob", "cy")
    room.start_game()
    table = room.game.table
    table.submit_action(2, Draft(table.state.racks[2][:3]))
    table.submit_action(2, OfferToJudge())
    room_service.unregister_client(cy)
    room_service.clock.advance_time(RECONNECT_TIMEOUT)
    assert table.state.find_yelled_answer(2) is None
