"""What a page reload preserves, in Chromium."""

import re

import pytest

from engine.words.state import Phase
from tests.support import daily
from tests.support.chromium import BrowserDevice, launch_chromium
from tests.support.server import create_progress, create_room_with_players, play_until
from tests.support.ssh import wait_until
from tui.app.drills import dice

pytestmark = pytest.mark.slow

UNSPELLABLE = "JAZZ QUIZ VEX JAZZ"
SMALL_WINDOW = {"viewport": {"width": 390, "height": 664}}  # a larger one draws tiles as pictures


@pytest.fixture
async def laptop(server):
    async with launch_chromium() as browser:
        yield (device := await BrowserDevice.from_browser(browser, SMALL_WINDOW))
        assert device.errors == []


async def get_rack_order(laptop):
    await laptop.page.evaluate("new Promise(requestAnimationFrame)")
    text = await laptop.page.locator("#screen").text_content()
    return re.findall(r"(?<!\S)[A-Z](?!\S)", text.partition("▲")[2])


async def check_tray_survives_reload(laptop, server):
    """Shuffle the rack, type what it cannot spell, reload, and compare the tiles on screen."""
    await laptop.wait_for_text("shuffle", "#controls")
    await laptop.page.keyboard.press("Control+s")
    await laptop.page.keyboard.type(UNSPELLABLE)
    await laptop.wait_for_text(f"Your answer: {UNSPELLABLE}", "#facts")
    server.clock.advance_time(1)
    expected_order = await get_rack_order(laptop)
    assert expected_order != sorted(expected_order)
    await laptop.page.reload()
    await laptop.wait_for_text(f"Your answer: {UNSPELLABLE}", "#facts")
    assert await get_rack_order(laptop) == expected_order


async def test_a_game_keeps_the_typed_answer_and_the_rack_order(server, laptop):
    room, _ = create_room_with_players(server.room_service, "words", "Ada", bots=("easy",))
    await laptop.log_in(server.web_port, "Bo", f"/join/{room.code}")
    room.start_game()
    table = room.game.table
    play_until(table, server.clock, lambda: table.state.phase is Phase.RACE)
    await check_tray_survives_reload(laptop, server)
    seat = room.find_seat(server.room_service.users.find_client_by_name("Bo"))
    await laptop.page.keyboard.type("\n")
    await laptop.wait_for_text("Stinker!", "#controls")
    await laptop.page.keyboard.type("\n")
    await wait_until(lambda: table.state.find_yelled_answer(seat))


@pytest.mark.parametrize("is_practice", [False, True])
async def test_the_daily_keeps_a_partial_answer(server, laptop, monkeypatch, is_practice):
    daily.set_time(monkeypatch)
    await laptop.log_in(server.web_port, "Ada")
    if is_practice:
        daily.play_daily(
            create_progress(
                server.room_service, server.room_service.users.find_client_by_name("Ada")
            )
        )
    await laptop.page.keyboard.press("d")
    if is_practice:
        await laptop.wait_for_text("practise", "#controls")
        await laptop.page.keyboard.press("p")
    await check_tray_survives_reload(laptop, server)
    await laptop.wait_for_text("PRACTICE DAILY" if is_practice else "THE DAILY")


async def test_the_words_drill_keeps_its_card_answer_and_time(server, laptop):
    await laptop.log_in(server.web_port, "Ada", "/practice/words")
    await laptop.wait_for_text("The card:", "#facts")
    card = await laptop.page.locator("#facts p").first.text_content()
    server.clock.advance_time(16)
    await check_tray_survives_reload(laptop, server)
    await laptop.wait_for_text(card, "#facts")
    await laptop.wait_for_text(re.compile(r"Card 1\b"))
    await laptop.wait_for_text("17 s")


async def test_the_dice_drill_keeps_its_streak_and_puzzle_until_escape(server, laptop, monkeypatch):
    monkeypatch.setattr(dice, "grade_hand_out", lambda _: dice.HandOutGrade.BEST)
    await laptop.log_in(server.web_port, "Ada")
    server.room_service.users.change_settings(
        server.room_service.users.find_client_by_name("Ada").user, motion=False
    )
    await laptop.page.goto(f"{laptop.page.url}practice/dice")

    async def wait_for_puzzle(number):
        await laptop.wait_for_text(re.compile("Puzzle|Working out"))
        while f"Puzzle {number}" not in await laptop.page.locator("#screen").text_content():
            server.clock.advance_time(0.1)  # the screen polls the solver

    await wait_for_puzzle(1)
    await laptop.page.keyboard.type("222\n")
    await laptop.wait_for_text("next puzzle", "#controls")
    await laptop.page.keyboard.type("\n222")
    await laptop.wait_for_text("hand them out", "#controls")
    await laptop.page.keyboard.press("Backspace")
    await laptop.page.keyboard.type("3")
    await laptop.wait_for_text("Press Enter to hand them over")
    await laptop.wait_for_text("Streak 1")

    await laptop.page.reload()
    await laptop.wait_for_text("Puzzle 2")
    await laptop.wait_for_text("Streak 1")
    await laptop.wait_for_text("hand them out", "#controls")

    await laptop.page.keyboard.press("Escape")
    await laptop.wait_for_text("LOBBY")
    await laptop.page.goto(f"{laptop.page.url}practice/dice")
    await laptop.wait_for_text("Puzzle 1")
    await laptop.wait_for_text("Streak 0")
