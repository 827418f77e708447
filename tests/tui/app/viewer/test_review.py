"""The review screen, which analyses a replay."""

import re
import threading
from decimal import Decimal

import pytest

from ai.dice.solver import Solver
from engine.events import Player, TableInfo
from tests.support.games import FIXTURE_DIRECTORY, THREE_CARD_PACK
from tests.support.replays import (
    load_fixture_replay,
    simulate_dice_replay,
    simulate_words_replay,
    truncate_replay,
    with_header,
)
from tests.support.terminal import TERMINAL_SIZES, run_local_app
from tui.app.viewer.analysis import get_default_seat
from tui.storage.pack_catalog import PackCatalog

WORDS, DICE = load_fixture_replay("words"), load_fixture_replay("dice")


def open_review(replay, size=(80, 24)):
    def open_screen(app):
        app.services.get_pack_catalog = lambda: PackCatalog((THREE_CARD_PACK,))
        app.show_review(replay)

    return run_local_app(open_screen, size)


@pytest.mark.parametrize(
    "replay", [simulate_dice_replay(), truncate_replay(DICE, 12)], ids=["whole", "unfinished"]
)
async def test_displayed_breakdown_sums_to_displayed_result(replay):
    async with open_review(replay) as terminal:
        assert "mostly luck" in terminal.text
        for name in replay.names:
            assert f"{name}: luck and decisions" in terminal.text
            (line,) = (line for line in terminal.lines if "= " in line)
            figures = re.findall(r"-?\d+\.\d", line.replace("- ", "-"))
            *parts, result = map(Decimal, figures)
            assert (len(parts), sum(parts)) == (4, result)
            await terminal.press_keys("right")


async def test_two_player_review_reports_no_decisions():
    async with open_review(simulate_dice_replay(2)) as terminal:
        assert "With two players there are no decisions" in terminal.text
        await terminal.press_keys("enter")
        assert "REPLAY" in terminal.text


async def test_selecting_row_opens_viewer_at_its_event():
    async with open_review(WORDS) as terminal:
        await terminal.click_text("What the dog")
        await terminal.click_text("What the dog")
        assert "20/41" in terminal.text
        await terminal.press_keys("escape")
        assert "REVIEW" in terminal.text


async def test_review_starts_at_viewer_position_and_returns_to_same_viewer():
    async with run_local_app(lambda app: app.show_replay(WORDS, 23)) as terminal:
        viewer = terminal.app.screen
        await terminal.press_keys("v", "down", "2", "enter")
        assert terminal.app.screen is viewer
        assert "40/41" in terminal.text
        await terminal.press_keys("e")
        assert f"{WORDS.names[1]} took 0:21 and used 13 tiles, worth 11." in terminal.text


async def test_review_is_responsive_while_solver_is_busy():
    solver_released = threading.Event()

    class SlowSolver(Solver):
        def get_odds(self, player_count, faces):
            assert solver_released.wait(30)
            return super().get_odds(player_count, faces)

    async with run_local_app() as terminal:
        terminal.app.services.solver = SlowSolver(None)
        terminal.app.show_replay(DICE)
        await terminal.pilot.press("right", "v")
        await terminal.pilot.pause()
        assert "Working out the win chances" in terminal.text
        solver_released.set()
        await terminal.wait_until_idle()
        assert "Win chance" in terminal.text
        await terminal.press_keys("escape")
        assert re.search(r"wins \d+%", terminal.text)


@pytest.mark.parametrize(("user_id", "seat"), [("b", 2), ("a", 1), ("stranger", 1), (None, 1)])
def test_reviewed_seat_is_users_own_or_else_first_humans(user_id, seat):
    players = Player("Pip", "easy"), Player("Ada"), Player("Ben")
    replay = with_header(DICE, players=players, table=TableInfo(user_ids=(None, "a", "b")))
    assert get_default_seat(replay, user_id) == seat


async def test_round_with_five_answers_fits_80x24():
    replay = simulate_words_replay()
    async with open_review(replay) as terminal:
        assert len(re.findall(r"\d+ pts? +\d+ ", terminal.text)) == 5
        assert "could have said" in terminal.text
        assert re.search("It won by|A close call", terminal.text)


@pytest.mark.parametrize("size", TERMINAL_SIZES, ids=lambda size: "{}x{}".format(*size))
@pytest.mark.parametrize(
    ("replay", "event_index", "steps"),
    [
        (DICE, 0, {"start": "", "hand-out": "right right", "folded": "e", "seats": "e t"}),
        (WORDS, 5, {"race": "", "verdict": "m", "folded": "e", "end": "e end"}),
    ],
    ids=["dice", "words"],
)
async def test_viewer_and_review_match_snapshots(snapshot, size, replay, event_index, steps):
    snapshot.snapshot_dir = (
        FIXTURE_DIRECTORY.parent / "snapshots" / "viewer" / "{}x{}".format(*size)
    )
    async with run_local_app(lambda app: app.show_replay(replay, event_index), size) as terminal:
        for name, keys in steps.items():
            await terminal.press_keys(*keys.split())
            snapshot.assert_match(terminal.text, f"{replay.game.id}-{name}.txt")
        terminal.app.show_review(replay)
        await terminal.pilot.pause()
        await terminal.wait_until_idle()
        snapshot.assert_match(terminal.text, f"{replay.game.id}-review.txt")
        await terminal.press_keys("f1")
        assert "esc      go back" in terminal.text
