"""The text field and the clipboard in Chromium."""

import asyncio

import pytest
from playwright.async_api import expect

from engine.words.events import Laughed, Yell
from engine.words.state import Phase
from tests.support import daily
from tests.support.chromium import LAPTOP, PHONE, BrowserDevice, launch_chromium
from tests.support.delay_proxy import open_delay_proxy
from tests.support.server import create_progress, create_room_with_players, play_until
from tests.support.ssh import wait_until

pytestmark = pytest.mark.slow

ROUND_TRIP_SECONDS = 0.3


@pytest.fixture
async def browser():
    async with launch_chromium() as running:
        yield running


@pytest.fixture
async def delayed_port(server):
    async with open_delay_proxy(server.web_port, ROUND_TRIP_SECONDS) as port:
        yield port


@pytest.mark.parametrize("remark", ["", "Top 10 of 2"])
async def test_digits_and_space_are_keys_until_the_judge_begins_a_remark(
    server, browser, delayed_port, remark
):
    room, *_ = create_room_with_players(server.room_service, "words", "Ada", "Bo", "Cy")
    laptop = await BrowserDevice.from_browser(browser, LAPTOP)
    await laptop.log_in(delayed_port, "Judge", f"/join/{room.code}")
    room.start_game()
    table, clock = room.game.table, server.clock
    play_until(table, clock, lambda: table.state.phase is Phase.RACE)
    for seat in range(3):
        table.submit_action(seat, Yell(table.state.racks[seat][:4]))
    play_until(table, clock, lambda: table.state.phase is Phase.JUDGING and table.awaited_seats)
    await laptop.wait_for_text("pick this one", "#controls")
    await expect(laptop.field).to_be_focused()
    clock.advance_time(1)

    await laptop.page.keyboard.type(f"2 3{remark}\n", delay=30)

    (result,) = await wait_until(lambda: table.state.results)
    assert (result.answers.index(result.winner), result.remark) == (2, remark)
    assert sum(isinstance(entry.event, Laughed) for entry in table.log) == 1
    assert laptop.errors == []


@pytest.mark.parametrize("device_options", [LAPTOP, PHONE], ids=["laptop", "phone"])
async def test_cards_typed_within_one_round_trip_are_saved_separately(
    server, browser, delayed_port, device_options
):
    room, *_ = create_room_with_players(server.room_service, "words", "Ada")
    device = await BrowserDevice.from_browser(browser, device_options)
    await device.log_in(delayed_port, "Bo", f"/join/{room.code}")
    await device.page.keyboard.press("w")
    await expect(device.field).to_be_focused()
    keyboard, expected = device.page.keyboard, []

    def get_prompts():
        return [card.prompt for card in room.cards.get_own_cards(room.clients[1])]

    for pause_seconds in (0, 0.1, 0.2, 0.4):
        expected.append(f"Our boat number {len(expected)}")
        await keyboard.type(f"{expected[-1]}x", delay=40)
        await keyboard.press("Backspace")
        await keyboard.press("Enter")
        await asyncio.sleep(pause_seconds)
    await wait_until(lambda: get_prompts() == expected, get_prompts)
    await expect(device.field).to_have_value("")

    # A rejected card stays in the field, and later typing extends it, as in a terminal.
    await keyboard.type(f"{expected[0]}\n again", delay=40)
    await expect(device.field).to_have_value(f"{expected[0]} again")
    assert device.errors == []


async def test_the_daily_result_reaches_the_real_clipboard_intact(server, browser, monkeypatch):
    daily.set_time(monkeypatch)
    laptop = await BrowserDevice.from_browser(browser, LAPTOP)
    await laptop.page.context.grant_permissions(["clipboard-read"])
    await laptop.log_in(server.web_port, "Ada")
    (session,) = server.room_service.users.clients.values()
    daily.play_daily(create_progress(server.room_service, session))
    await laptop.page.keyboard.press("d")
    await laptop.wait_for_text("copy result", "#controls")
    await laptop.page.keyboard.press("c")
    await laptop.wait_for_text("●●●●○○ won", "#sheet pre")
    expected = await laptop.page.locator("#sheet pre").text_content()
    await laptop.page.wait_for_function("() => navigator.clipboard.readText()")
    assert await laptop.page.evaluate("navigator.clipboard.readText()") == expected
