"""Tests in Chromium of starring, copying and sharing by touch, and of a game's page on a phone."""

import pytest
from playwright.async_api import expect

from replays.html_export import render_html_page, render_tiles
from tests.support.chromium import PHONE, BrowserDevice, launch_chromium
from tests.support.house_rule_games import generate_random_replay
from tests.support.server import create_room_with_players, play_until

pytestmark = pytest.mark.slow


async def test_spectator_on_a_phone_stars_copies_and_opens_the_game_page(server):
    room, *_ = create_room_with_players(
        server.room_service, "words", "Ada", "Bo", "Cy", private=True
    )
    room.start_game()
    table = room.game.table
    async with launch_chromium() as browser:
        phone = await BrowserDevice.from_browser(browser, PHONE)
        await phone.log_in(server.web_port, "Dee", f"/watch/{room.code}")
        play_until(table, server.clock)
        (result,) = table.state.results

        await phone.tap_button("star")
        await phone.wait_for_text("keep it in your joke book")
        await phone.tap_button("star")
        await phone.wait_for_text("Starred.")
        await phone.tap_button("copy round")
        await phone.wait_for_text(result.prompt, "#sheet pre")
        await phone.page.locator("#sheet button").tap()
        assert result.winner.text in await phone.page.evaluate("getSelection().toString()")
        await phone.tap_button("back")
        await expect(phone.page.locator("#sheet")).to_be_hidden()
        await phone.tap_button("back")

        await phone.tap_button("share")
        async with phone.page.context.expect_page() as opened:
            await phone.page.get_by_text("Open the page").tap()
        game = await opened.value
        await expect(game.get_by_role("heading", name=result.prompt)).to_be_visible()
        await expect(game.locator("html")).to_have_css("background-color", "rgb(18, 57, 46)")
        assert phone.errors == []


async def test_longest_word_does_not_overflow_a_small_phone():
    source = render_html_page(generate_random_replay(12, judging="vote"))
    longest = render_tiles("W" * 25) + render_tiles("W-" * 20)
    async with launch_chromium() as browser:
        tab = await browser.new_page(viewport={"width": 320, "height": 568})
        await tab.set_content(source.replace('<p class="credit">', f'{longest}<p class="credit">'))
        assert await tab.evaluate("document.documentElement.scrollWidth") == 320
