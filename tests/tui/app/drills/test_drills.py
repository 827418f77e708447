"""The dice and word drills, and their menu."""

from contextlib import asynccontextmanager
from datetime import date
from random import Random

import pytest

from ai.dice.hints import HandOutGrade, format_hand_out, grade_hand_out
from ai.dice.solver import SolverError
from ai.words.scoring import assess
from engine.words.cards import Card
from tests.support.games import FIXTURE_DIRECTORY, THREE_CARD_PACK, BlockingSolver
from tests.support.terminal import TERMINAL_SIZES, run_local_app
from tui.app.drills.dice import DiceDrillScreen
from tui.app.drills.grading import get_unrated_reason, grade_answer
from tui.app.drills.menu import DrillMenuScreen
from tui.app.drills.widgets import format_seconds
from tui.app.drills.words import WordsDrillScreen
from tui.controllers.daily.calendar import get_today
from tui.storage.pack_catalog import PackCatalog
from tui.storage.progress import DrillTotals

SHIP_CARD = Card("The worst name for a cruise ship", answers=("sunk cost", "iceberg bait"))
RACK = "ABBCDEEEGGIINOORSSTTUYK"


@asynccontextmanager
async def open_drill(screen_class, size=(80, 24), seed=1, best_ms=None, **settings):
    """Yield a test terminal that shows a new instance of `screen_class`.

    `best_ms` is a previous best time to store, and `settings` are saved before the screen opens.
    """

    def open_screen(app):
        app.services.get_pack_catalog = lambda: PackCatalog((THREE_CARD_PACK,))
        app.update_settings(**settings)
        if best_ms:
            app.services.progress.add_drill_totals(date(2026, 1, 1), DrillTotals(1, 1, best_ms))
        app.push_screen(screen_class() if screen_class is DrillMenuScreen else screen_class(seed))

    async with run_local_app(open_screen, size) as terminal:
        await terminal.advance_time(1)
        yield terminal


@pytest.fixture(params=TERMINAL_SIZES, ids=lambda size: "{}x{}".format(*size))
def size(request):
    return request.param


@pytest.fixture
def assert_snapshot(snapshot, size):
    snapshot.snapshot_dir = FIXTURE_DIRECTORY.parent / "snapshots" / "{}x{}".format(*size)
    return lambda terminal, name: snapshot.assert_match(terminal.text, f"drill-{name}.txt")


def get_hand_out_options(terminal):
    return terminal.app.screen._puzzle.solution.options


def get_hand_out_keys(option):
    return [str(seat + 1) for seat, count in enumerate(option.to) for _ in range(count)]


async def submit_hand_out(terminal, option):
    for key in (*get_hand_out_keys(option), "enter"):
        terminal.app.screen.handle_key_press(key)
    await terminal.advance_time(1)


async def submit_answer(terminal, text, seconds=0):
    """Paste `text`, advance the clock by `seconds`, and press Enter."""
    terminal.app.screen.handle_key_press("paste", text)
    await terminal.advance_time(seconds)
    await terminal.press_keys("enter")
    await terminal.advance_time(1)


def get_active_timers(terminal):
    return [timer for timer in terminal.clock._timers if timer.callback]


def get_valid_answer(terminal):
    """Return a bot's answer to the drill's current card and rack."""
    attempt = terminal.app.screen._attempt
    grading = grade_answer(attempt.card, attempt.editor.tray.rack, True, "", Random(0))
    texts = [each.text for each in (*grading.alternatives, grading.bot_answer) if each.points >= 5]
    return next(text for text in texts if not get_unrated_reason(assess(attempt.card, text)))


async def test_dice_drill_matches_snapshots(assert_snapshot, size):
    async with open_drill(DiceDrillScreen, size, best_streak=7) as terminal:
        assert_snapshot(terminal, "dice-1-puzzle")
        await submit_hand_out(terminal, get_hand_out_options(terminal)[-1])
        assert_snapshot(terminal, "dice-2-missed")
        while len(get_hand_out_options(terminal)[0].to) < 5:
            await terminal.press_keys("enter")
            await submit_hand_out(terminal, get_hand_out_options(terminal)[0])
        assert_snapshot(terminal, "dice-3-solved")


async def test_words_drill_matches_snapshots(assert_snapshot, size):
    async with open_drill(WordsDrillScreen, size, best_ms=20_000) as terminal:
        terminal.app.screen.handle_key_press("paste", get_valid_answer(terminal))
        await terminal.advance_time(11.3)
        assert_snapshot(terminal, "words-1-spelling")
        await submit_answer(terminal, "")
        assert_snapshot(terminal, "words-2-marked")
        await terminal.press_keys("enter", "f2")
        await terminal.advance_time(1)
        assert_snapshot(terminal, "words-3-passed")


async def test_drill_menu_opens_each_drill_and_shows_updated_best_streak(assert_snapshot, size):
    async with open_drill(DrillMenuScreen, size, best_ms=12_340) as terminal:
        assert_snapshot(terminal, "choosing")
        await terminal.press_keys("f1")
        assert_snapshot(terminal, "help")
        await terminal.press_keys("escape", "enter")
        assert isinstance(terminal.app.screen, WordsDrillScreen)
        await terminal.press_keys("escape")
        await terminal.click_text("Hand-out puzzles")
        await submit_hand_out(terminal, get_hand_out_options(terminal)[0])
        await terminal.press_keys("escape")
        assert "Best streak 1" in terminal.text


async def test_streak_increments_survives_near_miss_and_resets_on_mistake():
    async with open_drill(DiceDrillScreen, motion=False) as terminal:
        streak = 0
        while (
            not (
                near_best_options := [
                    o
                    for o in get_hand_out_options(terminal)
                    if grade_hand_out(o.cost) is HandOutGrade.FINE
                ]
            )
            or not streak
        ):
            await submit_hand_out(terminal, get_hand_out_options(terminal)[0])
            await terminal.press_keys("enter")
            streak += 1
        await submit_hand_out(terminal, near_best_options[0])
        assert "your streak is safe" in terminal.text
        assert f"Streak {streak} " in terminal.text
        await terminal.press_keys("enter")
        await submit_hand_out(terminal, get_hand_out_options(terminal)[-1])
        assert "Streak 0 " in terminal.text
        assert f"best {streak}" in terminal.text
        assert terminal.app.settings.best_streak == streak


async def test_puzzle_suggests_no_hand_out_and_can_be_solved_by_mouse():
    async with open_drill(DiceDrillScreen) as terminal:
        await terminal.press_keys("enter")
        assert "to give: press" in terminal.text
        assert "□" not in terminal.text
        state, best, worst = (
            terminal.app.screen._puzzle.state,
            get_hand_out_options(terminal)[0],
            get_hand_out_options(terminal)[-1],
        )
        for key in get_hand_out_keys(best):
            await terminal.click_text(state.name(int(key) - 1))
        await terminal.click_text("hand them out")
        await terminal.advance_time(1)
        assert "Streak 1 " in terminal.text
        await terminal.click_text(
            f"{len(get_hand_out_options(terminal))}  {format_hand_out(state, worst.to)}"
        )
        assert (
            f"▶ {len(get_hand_out_options(terminal))}  {format_hand_out(state, worst.to)}"
            in terminal.text
        )
        assert get_active_timers(terminal) == []
        await terminal.click_text("next puzzle")
        assert "Puzzle 2" in terminal.text


async def test_puzzle_waits_for_solver_and_reports_solver_failure(monkeypatch):
    def raise_unsolvable(*_):
        raise SolverError("No luck.")

    with monkeypatch.context() as patch:
        patch.setattr(BlockingSolver, "poll_odds", lambda *_: None)
        async with open_drill(DiceDrillScreen) as terminal:
            await terminal.press_keys("enter", "2")
            assert "Working out" in terminal.text
            patch.undo()
            await terminal.advance_time(1)
            await submit_hand_out(terminal, get_hand_out_options(terminal)[0])
            patch.setattr(BlockingSolver, "poll_odds", raise_unsolvable)
            await terminal.press_keys("enter")
            assert "No luck." in terminal.text
            assert get_active_timers(terminal) == []


async def test_best_time_requires_faster_valid_answer_with_minimum_points():
    async with open_drill(WordsDrillScreen, best_ms=9000) as terminal:
        await terminal.press_keys("enter")
        assert "Your rack" in terminal.text
        await submit_answer(terminal, terminal.app.screen._attempt.editor.tray.rack[:12])
        assert "No time is set: " in terminal.text
        await terminal.press_keys("enter")
        await submit_answer(terminal, "rats")
        assert "It takes 5 points" in terminal.text
        await terminal.press_keys("enter")
        await submit_answer(terminal, get_valid_answer(terminal), seconds=10.5)
        assert "1.5 s off your best" in terminal.text
        await terminal.press_keys("enter")
        await submit_answer(terminal, get_valid_answer(terminal), seconds=7)
        assert "A new best time, by 2.0 s" in terminal.text
        assert terminal.app.services.progress.get_drill_totals()[get_today()] == DrillTotals(
            4, 2, 7000
        )
        assert get_active_timers(terminal) == []


async def test_legacy_best_time_appears_in_statistics_but_is_not_the_target():
    async with open_drill(DrillMenuScreen, best_drill_ms=900) as terminal:
        assert "0.9" not in terminal.text
        terminal.app.push_screen(WordsDrillScreen(1))
        await terminal.advance_time(1)
        await submit_answer(terminal, get_valid_answer(terminal), seconds=7)
        assert "Now you have a time to beat" in terminal.text
        elapsed_text = format_seconds(terminal.app.screen._attempt.duration_ms)
        await terminal.press_keys("escape")
        assert elapsed_text in terminal.text
        terminal.app.show_statistics()
        await terminal.advance_time(1)
        await terminal.press_keys("left", "left")
        assert "your best was 0.9 s" in terminal.text


async def test_respelling_is_shown_before_stopwatch_stops():
    async with open_drill(WordsDrillScreen) as terminal:
        attempt = terminal.app.screen._attempt
        word = attempt.editor.tray.rack[:3]
        await submit_answer(terminal, f"{word} 49 and", seconds=1)
        assert not attempt.is_stopped
        assert attempt.editor.tray.line.text.startswith(f"{word} 49")
        assert "That fits" in terminal.text
        await submit_answer(terminal, "")
        assert attempt.grade


async def test_help_pauses_stopwatch_and_tiles_are_clickable():
    async with open_drill(WordsDrillScreen) as terminal:
        await terminal.press_keys("f1")
        await terminal.advance_time(60)
        assert get_active_timers(terminal) == []
        await terminal.press_keys("escape")
        letter = min(terminal.app.screen._attempt.editor.tray.rack)
        await terminal.click_text(f" {letter} ", below=16)
        assert "worth 1 point " in terminal.text
        await terminal.click_text("Stinker!", last=True)
        assert terminal.app.screen._attempt.duration_ms == 1000


@pytest.mark.parametrize(
    ("answer", "is_valid", "remark"),
    [
        ("RUSTY BUCKET", True, "the bot's"),
        ("SPORTS", False, "I would pick the bot's."),
        ("GGBBKD", False, "I would pick the bot's. GGBBKD? I can't read it."),
        ("CRUISE SHIP", False, "CRUISE SHIP? It just repeats the card."),
        ("ICEBERG BAIT!", True, "That's just what the bot said!"),
    ],
)
def test_grading_reports_validity_and_remark_for_each_answer(answer, is_valid, remark):
    grading = grade_answer(SHIP_CARD, RACK, True, answer, Random(0))
    assert (not grading.unrated_reason) is is_valid
    assert remark in grading.remark
    assert grading.bot_answer.text not in [other.text for other in grading.alternatives]
