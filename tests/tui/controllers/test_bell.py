"""When the terminal bell rings for a player's turn."""

import pytest

from ai.game_setup import WordsSetup
from engine.dice.state import DicePhase
from engine.words.state import Phase
from tests.support.controller_driver import (
    ControllerDriver,
    create_dice_driver,
    create_words_driver,
    create_words_drivers,
)
from tests.support.games import THREE_CARD_PACK, build_players
from tui.controllers.bell import TurnDetector
from tui.controllers.hotseat import HotseatController
from tui.controllers.table_client import HotseatTableClient


def collect_bell_views(players):
    """Play a game to its end, and return for each player the view at every ring of the bell."""
    detectors, rings = [TurnDetector() for _ in players], [[] for _ in players]
    for _ in range(4000):
        for player in players:
            player.advance_time(0.25)
        for player, detector, views in zip(players, detectors, rings, strict=True):
            if detector.poll_new_turn(player.controller.client):
                views.append(player.controller.client.view)
        if players[0].table.state.is_over:
            return rings
        awaited = [
            p for p in players if set(p.controller.client.seats) & set(p.table.awaited_seats)
        ]
        for player in awaited[:1] or players[:1]:
            view = player.controller.view
            player.press_keys(*(view.rack[:2] if view.phase is Phase.RACE else ""), "enter")
    raise AssertionError("the game did not end")


@pytest.mark.parametrize("motion", [False, True])
def test_bell_rings_once_per_roll_and_not_for_hand_out(motion):
    ada = create_dice_driver(motion=motion)
    (rings,) = collect_bell_views([ada])
    assert [view.turn.number for view in rings] == [*range(1, ada.table.state.turn.number + 1, 3)]
    assert {view.phase for view in rings} == {DicePhase.ROLL}


def test_bell_never_rings_for_spectator_even_during_vote():
    players = create_words_drivers(judging="vote")
    *_, spectator_views = collect_bell_views([*players, players[0].join_table(guest="Gus")])
    assert spectator_views == []


def test_bell_rings_for_solo_player_at_each_race_and_awaited_pitch():
    (rings,) = collect_bell_views([create_words_driver()])
    assert [view.phase for view in rings] == [Phase.RACE, Phase.READING] * 2


@pytest.mark.parametrize("hidden", [False, True])
def test_bell_rings_for_every_player_at_race_and_vote(hidden):
    for rings in collect_bell_views(create_words_drivers(judging="vote", hidden=hidden)):
        assert [view.phase for view in rings] == [Phase.RACE, Phase.VOTING] * 2


def test_bell_rings_for_rotating_judge_at_judging_and_not_at_race():
    for seat, rings in enumerate(
        collect_bell_views(create_words_drivers(judging="rotating", rounds=3))
    ):
        assert [view.phase is Phase.JUDGING for view in rings] == [v.judge == seat for v in rings]
        assert len(rings) == 3


def test_hotseat_bell_rings_at_each_handover_and_not_after_dismissal():
    players = build_players(["Ann", "Bob", "Cy"], 0)
    setup = WordsSetup(
        players=players, seed=1, packs=(THREE_CARD_PACK,), motion=False, is_hotseat=True
    )
    hotseat_player, detector = (
        ControllerDriver(setup, HotseatController, HotseatTableClient, seats=(0, 1, 2)),
        TurnDetector(),
    )
    for _ in players:
        hotseat_player.advance_time(1)
        assert detector.poll_new_turn(hotseat_player.controller.client)
        hotseat_player.press_keys("enter")
        assert not detector.poll_new_turn(hotseat_player.controller.client)
        hotseat_player.press_keys(*hotseat_player.controller.view.rack[:4], "enter", "enter")
