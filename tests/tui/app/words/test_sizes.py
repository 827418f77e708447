"""The prompt card's pixel font, long prompts, and resizing during a race."""

import pytest

from engine.words.cards import Card, Pack
from engine.words.packs import load_builtin_packs
from tests.support.terminal import create_words_launcher, run_local_app
from tui.app.base.drawing import font
from tui.app.base.drawing.canvas import Canvas
from tui.app.words.widgets.prompt_card import PromptCard
from tui.terminal.color_roles import ColorRole


def render_prompt_card(prompt, width, height):
    canvas = Canvas(width, height)
    PromptCard().paint_content(canvas, prompt)
    return canvas


def count_text_pixels(canvas):
    cells = (cell for row in canvas.rows for cell in row if cell.foreground is ColorRole.PRINT)
    return sum({"█": 2, "▀": 1, "▄": 1}.get(cell.glyph, 0) for cell in cells)


async def test_resizing_preserves_answer_and_cursor():
    async with run_local_app(create_words_launcher(motion=False)) as terminal:
        await terminal.press_keys(*"wt", "left")
        before = terminal.text
        for size in ((220, 60), (40, 10), (1, 1)):
            await terminal.pilot.resize_terminal(*size)
            await terminal.wait_until_idle()
        await terminal.press_keys(
            "backspace", "enter"
        )  # ignored, because the terminal is too small
        await terminal.pilot.resize_terminal(80, 24)
        await terminal.wait_until_idle()
        assert terminal.text == before
        await terminal.press_keys("e", "enter")
        assert terminal.state.yelled_answers[0].text == "WET"


@pytest.mark.parametrize("size", [(76, 14), (102, 18), (141, 22)])
def test_prompt_is_drawn_in_pixel_font_completely_or_not_at_all(size):
    for prompt in ("Why, oh why?", "Advice for the new baby, from its “big” sister"):
        line = Canvas(800, 8)
        valid_pixel_counts = {0}
        for font_size in font.FONT_SIZES:
            line.fill_area(line.area, ColorRole.PAPER)
            font.draw_text(line, 0, 0, font.to_font_text(prompt), ColorRole.PRINT, font_size)
            valid_pixel_counts.add(count_text_pixels(line))
        canvas = render_prompt_card(prompt, *size)
        assert count_text_pixels(canvas) in valid_pixel_counts
        assert count_text_pixels(canvas) or size == (76, 14)
        assert any(prompt in canvas.get_row_strip(y).text for y in range(canvas.height))


def test_prompt_unsupported_by_pixel_font_stays_plain_text():
    assert not count_text_pixels(render_prompt_card("Ça va?", 141, 22))


def test_pixel_font_covers_punctuation_of_builtin_prompts():
    characters = {
        character
        for pack in load_builtin_packs()
        for pack_card in pack.cards
        for character in pack_card.prompt
    }
    assert [
        character
        for character in characters
        if not (character.isalpha() or font.to_font_text(character))
    ] == []


async def test_winning_answers_show_long_prompts_in_full_and_scroll_to_last():
    prompt_prefix = "What the very tired museum guard said to the mummy, " * 2
    frames = ("[a|the|my|no|so|oh] [nap|rest|tea]",)
    pack = Pack(
        "long", "Long", "", tuple(Card(f"{prompt_prefix}end {n}", frames=frames) for n in range(6))
    )
    async with run_local_app(
        create_words_launcher(packs=(pack,), rounds=6, motion=False)
    ) as terminal:
        while not terminal.state.is_over:
            terminal.app.screen.handle_key_press("a", "a")
            terminal.app.screen.handle_key_press("enter")
            terminal.clock.advance_time(1)
        await terminal.wait_until_idle()
        first, *_, last = (result.prompt[-5:] for result in terminal.state.results)
        assert (first in terminal.text, last in terminal.text) == (True, False)
        await terminal.press_keys(*["down"] * 6)
        assert (first in terminal.text, last in terminal.text) == (False, True)
