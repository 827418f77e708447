"""The tips shown during a player's first game."""

import ast
from pathlib import Path

from engine.words.judging import JUDGING_STRATEGIES
from tests.support.terminal import create_dice_launcher, create_words_launcher, run_local_app
from tui.app.base.drawing.canvas import Canvas
from tui.app.game.tip import TipWidget
from tui.controllers import instructions
from tui.controllers.dice import captions as dice_captions
from tui.controllers.words import judging_text
from tui.controllers.words import tips as words_tips


async def test_tips_appear_one_at_a_time_consume_no_key_and_do_not_repeat():
    async with run_local_app(create_words_launcher(motion=False), tips=True) as terminal:
        assert (terminal.text.count(" Tip "), "Just type" in terminal.text) == (1, True)
        await terminal.type_text("a")
        assert (terminal.text.count(" Tip "), "If the judge picks" in terminal.text) == (1, True)
        assert "worth 1 point" in terminal.text
    async with run_local_app(create_words_launcher(motion=False), tips=True) as terminal:
        await terminal.type_text("a")
        assert " Tip " not in terminal.text


async def test_showing_or_hiding_tip_triggers_no_layout(monkeypatch):
    async with run_local_app(create_words_launcher(motion=False), tips=True) as terminal:
        layouts = []
        monkeypatch.setattr(
            terminal.app.screen, "_refresh_layout", lambda *_, **__: layouts.append(1)
        )
        for seen, is_shown in ((("words",), False), ((), True)):
            terminal.app.update_settings(tips_seen=seen)
            await terminal.type_text("a")
            assert (" Tip " in terminal.text, layouts) == (is_shown, [])


async def test_tips_stop_after_first_complete_game_until_reenabled():
    async with run_local_app(create_dice_launcher(bots=1, motion=False), tips=True) as terminal:
        while not terminal.state.is_over:
            terminal.app.screen.handle_key_press("enter")
        await terminal.press_keys("r")
    async with run_local_app(create_dice_launcher(seed=77, motion=False), tips=True) as terminal:
        await terminal.press_keys("enter")
        assert " Tip " not in terminal.text
        await terminal.press_keys("f1", "t")
        assert "You want to roll mud!" in terminal.text


def test_every_tip_fits_its_widget_on_smallest_screen():
    sources = (
        Path(tips.__file__).read_text() for tips in (dice_captions, words_tips, judging_text)
    )
    calls = [node for source in sources for node in ast.walk(ast.parse(source))]
    texts = [
        str(eval(ast.unparse(call.args[1]), vars(instructions) | {"choice": "The choice of ▶"}))
        for call in calls
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") == "Tip"
        if isinstance(call.args[1], ast.Constant)
    ]
    texts += [strategy.labels.race_tip for strategy in JUDGING_STRATEGIES.values()]
    assert len(texts) >= 10
    for text in texts:
        for canvas in (Canvas(78, 1), Canvas(43, 2)):
            TipWidget().paint_content(canvas, text)
            assert "…" not in canvas.get_row_strip(canvas.height - 1).text, text


async def test_tips_wait_for_roll_animation_and_explain_mud_first():
    async with run_local_app(create_dice_launcher(seed=77), tips=True) as terminal:
        await terminal.press_keys("enter")
        assert "Get rid of all your dice" in terminal.text
        await terminal.advance_time(1.3)
        assert "You want to roll mud!" in terminal.text
