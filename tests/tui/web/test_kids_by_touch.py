"""Tests of the kids' game on a phone, in Chromium."""

import pytest

from tests.support.chromium import PHONE, BrowserDevice, launch_chromium
from tests.support.ssh import wait_until

pytestmark = pytest.mark.slow

COUNT_CHIMES_SCRIPT = """
window.chimes = 0;
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function () { window.chimes += 1; start.call(this); };
"""


async def test_kids_game_by_touch_chimes_each_turn_and_reaches_the_podium(server):
    async with launch_chromium() as browser:
        phone = await BrowserDevice.from_browser(browser, PHONE)
        await phone.page.add_init_script(COUNT_CHIMES_SCRIPT)
        await phone.log_in(server.web_port, "Pat")
        await phone.tap_text("Settings")
        await phone.tap_text("▶", after="Bell")
        await phone.tap_button("save")
        await phone.tap_text("For kids")
        await phone.wait_for_text("whole game")
        await phone.tap_text("Fox")
        await phone.wait_for_text("Pointing at the fox", "#facts")
        await phone.tap_button("write a name")
        await phone.field.fill("Mia")
        await phone.wait_for_text("Mia")
        await phone.tap_button("done")
        await phone.tap_button("this one")
        await phone.tap_text("-", after="2 bots")
        await phone.wait_for_text("short game")
        before = await phone.page.evaluate("chimes")
        await phone.tap_button("play")
        await phone.wait_for_text("Mia's turn!")
        table, turns = next(iter(server.room_service.rooms.values())).game.table, set()
        assert table.state.animals[0] == "fox"
        while not table.state.is_over:
            if table.awaited_seats and table.pause_elapsed_ms is None:
                turns.add(table.state.turn.number)
                entry_count = len(table.log)
                await phone.tap_button("hand them out" if table.state.turn.faces else "roll")
                await wait_until(lambda entry_count=entry_count: len(table.log) > entry_count)
            server.clock.advance_time(1)
        await phone.wait_for_text("1st")
        assert await phone.page.evaluate("chimes") - before == len(turns)
        assert phone.errors == []
