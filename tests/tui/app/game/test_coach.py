"""The coach's win probabilities and hints, and a failing bot plugin, in the full app."""

import re

from ai.dice.solver import Solver
from ai.game_setup import DiceSetup
from engine.dice.events import DEFAULT_FACES, StinkersGiven
from engine.dice.state import DicePhase
from engine.events import HintShown, Player
from tests.support.games import get_log_entries
from tests.support.terminal import create_dice_launcher, create_words_launcher, run_local_app
from tui.controllers.options import GameName
from tui.controllers.setup_builder import parse_bots


def get_win_percentages(terminal):
    return [int(number) for number in re.findall(r"wins (\d+)%", terminal.text)]


async def test_coach_is_off_by_default_and_its_setting_persists():
    async with run_local_app(create_dice_launcher(bots=2)) as terminal:
        assert "%" not in terminal.text
        await terminal.press_keys("c")
        assert get_win_percentages(terminal) == [35, 33, 32]
        assert "The risk of no mud is 33%." in terminal.text
    async with run_local_app(create_dice_launcher(bots=2)) as terminal:
        assert get_win_percentages(terminal) == [35, 33, 32]
        await terminal.press_keys("escape", "c", "enter")
        assert "%" not in terminal.text


async def test_win_probabilities_do_not_update_during_roll_animation():
    async with run_local_app(create_dice_launcher(bots=4, seed=77)) as terminal:
        await terminal.press_keys("c")
        before = get_win_percentages(terminal)
        await terminal.press_keys("enter")
        await terminal.advance_time(1)
        assert get_win_percentages(terminal) == before
        await terminal.advance_time(0.5)
        assert get_win_percentages(terminal) != before


async def test_dice_hint_ranks_hand_outs_preselects_best_and_is_logged_once():
    async with run_local_app(create_dice_launcher(bots=4, seed=77, motion=False)) as terminal:
        await terminal.press_keys("enter")
        assert terminal.state.phase is DicePhase.HAND_OUT
        best = Solver(None).get_odds(5, DEFAULT_FACES).rank_hand_outs(terminal.state)[0]
        await terminal.press_keys("h", "h")
        assert f"best   wins {best.giver_probability:5.1%}" in terminal.text
        await terminal.press_keys("enter")
        assert get_log_entries(terminal.table, StinkersGiven)[0].event.to == best.to
        assert [entry.event for entry in get_log_entries(terminal.table, HintShown)] == [
            HintShown(0)
        ]
        assert "best   wins" not in terminal.text


async def test_game_is_shown_while_coach_waits_for_solver(monkeypatch):
    async with run_local_app(create_dice_launcher(bots=2)) as terminal:
        with monkeypatch.context() as patch:
            patch.setattr(terminal.app.services.solver, "poll_odds", lambda *_: None)
            await terminal.press_keys("c")
            assert "coach thinking" in terminal.text
        await terminal.advance_time(0.3)
        assert get_win_percentages(terminal) == [35, 33, 32]


async def test_word_hints_show_words_then_answer_then_fill_tray():
    async with run_local_app(create_words_launcher(motion=False)) as terminal:
        assert "f3" not in terminal.text
        await terminal.press_keys("f3")
        assert "Coach: you could use" in terminal.text
        await terminal.press_keys("f3")
        answer, points = re.search(r"Coach: (.+) is worth (\d+) points", terminal.text).groups()
        await terminal.press_keys("f3", "enter")
        answer_yelled = terminal.state.find_yelled_answer(0)
        assert (answer_yelled.text, answer_yelled.points) == (answer, int(points))
        assert len(get_log_entries(terminal.table, HintShown)) == 2


async def test_failing_bot_plugin_is_reported_and_game_continues(tmp_path):
    (file := tmp_path / "mine.py").write_text(
        "class Mine:\n    def decide(self, view, rng):\n        return 1 / 0\n"
    )
    bots = parse_bots(f"{file}:Mine,easy", GameName.DICE, allow_plugins=True)
    players = (Player("Ada"), *bots.players)
    setup = DiceSetup(players=players, bot_plugins=bots.plugins, seed=1, motion=False)
    async with run_local_app(lambda app: app.start_new_game(setup), (120, 40)) as terminal:
        while not terminal.state.is_over:
            terminal.app.screen.handle_key_press("enter")
        await terminal.wait_until_idle()
        assert all(
            part in terminal.text for part in ("Mine", "ZeroDivisionError", "taken its seat")
        )


async def test_assigning_die_after_hint_discards_suggested_hand_out():
    async with run_local_app(create_dice_launcher(seed=77, motion=False)) as terminal:
        await terminal.press_keys("enter", "h", "4", "4", "4", "enter")
        assert get_log_entries(terminal.table, StinkersGiven)[0].event.to == (0, 0, 0, 3)
