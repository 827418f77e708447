"""Generates the phone screenshot: the real web page in Chromium, showing each game."""

import asyncio
from io import BytesIO
from pathlib import Path

from PIL import Image

from ai.words.hints import suggest_answers
from engine.registry import GAMES
from engine.words.packs import load_builtin_packs
from engine.words.state import Phase
from tests.support.chromium import PHONE, BrowserDevice, launch_chromium
from tests.support.server import build_setup, connect_user, play_until, run_web_test_server
from tests.support.ssh import wait_until

_GAP_PIXELS = 40


async def capture_phone_screenshot() -> None:
    """Write `phone.png`, which shows both games side by side."""
    screenshots = []
    async with run_web_test_server() as server, launch_chromium() as browser:
        phone = await BrowserDevice.from_browser(browser, {**PHONE, "device_scale_factor": 2})

        async def capture_page() -> None:
            await asyncio.sleep(1)
            screenshots.append(Image.open(BytesIO(await phone.page.screenshot())))

        async def start_game(setup):
            """Start a game hosted by Ada that the phone joins, and return the table and the phone's
            seat.
            """
            host = connect_user(server.room_service, "Ada")
            room = server.room_service.create_hosted_room(host, setup, bots=("medium",))
            await phone.page.goto(f"http://127.0.0.1:{server.web_port}/join/{room.code}")
            await wait_until(lambda: len(room.clients) == 2)
            room.start_game()
            return room.game.table, room.find_seat(room.clients[1])

        await phone.log_in(server.web_port, "Bo")
        for client in server.room_service.users.clients.values():
            server.room_service.users.change_settings(client.user, tips_seen=tuple(GAMES))
        table, seat = await start_game(
            build_setup("words", packs=load_builtin_packs(), rounds=10, seed=12)
        )
        play_until(table, server.clock, lambda: table.state.phase is Phase.RACE)
        card = table.deck.get_card(table.state.prompt)
        answers = suggest_answers(card, table.state.racks[seat], turning=False, count=8)
        answer = min((hint.text for hint in answers), key=len)
        await phone.wait_for_text("Stinker!", "#controls")
        await phone.page.keyboard.type(answer)
        await capture_page()

        table, seat = await start_game(build_setup("dice", seed=1))
        play_until(table, server.clock, lambda: seat in table.awaited_seats)
        await phone.tap_button("roll")
        await wait_until(lambda: table.state.recent[-1].seat == seat or table.state.turn.faces)
        await capture_page()

    width, height = screenshots[0].size
    image = Image.new("RGBA", (len(screenshots) * (width + _GAP_PIXELS) - _GAP_PIXELS, height))
    for index, screenshot in enumerate(screenshots):
        image.paste(screenshot, (index * (width + _GAP_PIXELS), 0))
    image.quantize(128).save(Path(__file__).with_name("phone.png"), optimize=True)
