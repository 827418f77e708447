"""Tests of the room of local play, in which one client holds every human's seat."""

import pytest

from ai.game_loader import GameSpec
from ai.game_setup import DiceSetup
from engine.clock import ManualClock
from engine.events import SeatChanged
from replays.locks import is_being_played
from replays.reader import read_replay
from tests.support.games import build_players
from tui.app.backend import LocalBackend
from tui.rooms.table_session import TableSession


@pytest.fixture
def backend():
    """A backend in a dice game between Ada, Ben and one bot, which nobody is viewing."""
    backend = LocalBackend(clock=ManualClock())
    backend.open_session(on_change=lambda: None, show_warning=pytest.fail)
    setup = DiceSetup(players=build_players(("Ada", "Ben"), 1), seed=1, motion=False)
    backend.start_game(GameSpec.from_setup(setup))
    yield backend
    backend.close()


def create_session(backend):
    return TableSession(backend.room, backend.room.game, backend.client)


def test_client_holds_every_human_seat(backend):
    session = create_session(backend)
    assert (session.seats, session.can_pause, session.allows_coach) == ((0, 1), True, True)
    assert (session.chat_channel, session.guest_key) == (None, "")


def test_clock_runs_only_while_the_table_is_visible(backend):
    session, table = create_session(backend), backend.room.game.table
    assert not table.is_running
    session.set_visible(True)
    assert table.is_running
    session.set_visible(False)
    assert not table.is_running


def test_idle_players_are_never_substituted(backend):
    create_session(backend).set_visible(True)
    backend.clock.advance_time(3600)
    game = backend.room.game
    assert not any(isinstance(entry.event, SeatChanged) for entry in game.table.log)
    assert game.presence.countdown is None


def test_replay_has_no_server_fields(backend):
    info = read_replay(backend.room.game.recorder.path).header.table
    assert (info.origin, info.user_ids, info.family, info.private) == ("local", (), False, False)


def test_rematch_keeps_the_players_and_releases_the_previous_replay(backend):
    session, first_game = create_session(backend), backend.room.game
    session.request_rematch()
    assert backend.room.game is first_game
    first_game.table.end_early()
    assert session.is_current
    session.request_rematch()
    assert not session.is_current
    assert backend.room.game.table.header.players == first_game.table.header.players
    assert not is_being_played(first_game.recorder.path)
