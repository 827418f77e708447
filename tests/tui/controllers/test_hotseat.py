"""The hotseat controller (several humans at one keyboard), without a terminal."""

from itertools import product

import pytest

from ai.game_setup import WordsSetup
from engine.words.events import JudgingMode, Spelled
from engine.words.state import Phase
from tests.support.controller_driver import ControllerDriver
from tests.support.games import THREE_CARD_PACK, build_players
from tui.controllers.hotseat import HotseatController
from tui.controllers.table_client import HotseatTableClient

HUMAN_NAMES = ["Ann", "Bob", "Cy"]


def create_hotseat_player(bots=0, motion=False, **rules):
    players = build_players(HUMAN_NAMES, bots)
    setup = WordsSetup(
        players=players,
        seed=1,
        packs=(THREE_CARD_PACK,),
        rounds=2,
        motion=motion,
        is_hotseat=True,
        **rules,
    )
    return ControllerDriver(setup, HotseatController, HotseatTableClient, seats=(0, 1, 2))


def dismiss_handover(player):
    player.advance_time(1)
    player.press_keys("enter")


def play_turn(player, seconds, pitch=""):
    """Dismiss the handover, wait `seconds`, and submit a four-tile answer with `pitch`."""
    dismiss_handover(player)
    player.advance_time(seconds)
    player.press_keys(*player.controller.view.rack[:4], "enter", *pitch, "enter")


def test_handover_names_each_player_and_slowest_becomes_judge():
    player = create_hotseat_player(motion=True)
    player.advance_time(2)
    for name, seconds in zip(HUMAN_NAMES, (20, 45, 10), strict=True):
        assert (player.controller.handover.headline, player.controller.view.prompt) == (name, "")
        player.advance_time(100)  # time on the handover screen is not counted
        play_turn(player, seconds)
    handover = player.controller.handover
    assert list(handover.iter_accessible_text())[1:] == [
        "Cy: 10 seconds",
        "Ann: 20 seconds",
        "Bob: 45 seconds",
    ]
    assert handover.instructions.startswith("Bob was last, and is the judge.")
    dismiss_handover(player)
    player.wait_until(lambda: player.controller.view.choosable_indices)
    assert player.status_text == "Bob, you are the judge. Which answer wins?"


def test_late_keys_neither_dismiss_handover_nor_reach_next_tray():
    player = create_hotseat_player()
    play_turn(player, 5)
    for key in ("enter", "e", "f2", "e", "enter", "enter"):
        player.advance_time(0.3 if key != "f2" else 0)
        player.press_keys(key)
        assert player.controller.handover.headline == "Bob"
    dismiss_handover(player)
    assert (player.model.own_seat, player.model.tray.line.text) == (1, "")


def test_volunteer_judge_is_not_described_as_last():
    player = create_hotseat_player(motion=True)
    player.advance_time(2)
    dismiss_handover(player)
    player.press_keys("f2")
    play_turn(player, 5)
    play_turn(player, 6)
    assert player.controller.handover.instructions.startswith("Ann is the judge.")


def test_draft_is_submitted_when_players_own_timer_expires():
    player = create_hotseat_player(seconds=30)
    dismiss_handover(player)
    player.press_keys(*(typed := player.controller.view.rack[:4]))
    player.advance_time(31)
    assert player.status_text.startswith("Time's up! Type a pitch")
    player.press_keys("enter")
    dismiss_handover(player)
    assert player.model.time_left_ms == 30_000
    assert Spelled(0, typed, 30_000) in [entry.event for entry in player.table.log]


@pytest.mark.parametrize(
    ("judging", "hidden", "bots"),
    [*product(JudgingMode, [False, True], [0]), (JudgingMode.VOTE, True, 2)],
)
def test_full_game_reveals_no_secret_early(judging, hidden, bots):
    player = create_hotseat_player(bots, judging=judging, hidden=hidden)
    controller, handovers = player.controller, []
    for _ in range(100):
        view, handover = controller.view, controller.handover
        if view.is_over:
            break
        if view.phase is Phase.RACE:
            assert f"secret{view.round}" not in repr(view)
            assert (view.draft, any(view.placed_tile_counts), view.read) == ("", False, ())
        if view.phase is Phase.VOTING:
            assert (view.votes, view.chosen_index) == ((), None)
            known_author_seats = [answer.seat for answer in view.read if not answer.is_anonymous]
            assert not hidden or known_author_seats == ([] if handover else [view.seat])
        if handover:
            handovers.append(handover)
        if handover and view.phase is Phase.RACE:
            play_turn(player, 5 + handover.seat, f"secret{view.round}")
        else:
            dismiss_handover(player)
    turns = {JudgingMode.SLOWEST: 3, JudgingMode.ROTATING: 2, JudgingMode.VOTE: 6}[judging]
    assert controller.view.is_over
    assert sum(handover.seat is not None for handover in handovers) == 2 * turns
    assert any(handover.times for handover in handovers) is not hidden
    assert {"secret2"} <= {answer.pitch for answer in controller.view.results[1].answers}
