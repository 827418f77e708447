"""Tests of the real page in Chromium.

Each test covers several behaviors, because a browser is slow to start.
"""

import asyncio
import re

import pytest
from playwright.async_api import expect

from engine.dice.state import DicePhase
from engine.words.state import Phase
from replays.reader import read_replay
from tests.support.chromium import LAPTOP, PHONE, BrowserDevice, launch_chromium
from tests.support.server import play_next_move
from tests.support.ssh import ENTER, HOST, wait_until

pytestmark = pytest.mark.slow

MARKUP = "<img src=x>[b]"


@pytest.fixture
async def devices():
    async with launch_chromium() as browser:
        both = [await BrowserDevice.from_browser(browser, kind) for kind in (PHONE, LAPTOP)]
        yield both
        assert [device.errors for device in both] == [[], []]


async def connect_players(server, devices, game, names=("Pho", "Lap")):
    """Seat OpenSSH in seat 0, the phone in 1 and the laptop in 2. Return the SSH client."""
    command = f"play {game} --no-motion --humans 3 --table ABCD"
    ssh = await server.connect_openssh("sam", command)
    await ssh.wait_for_text("Waiting for")
    for device, name in zip(devices, names, strict=True):
        await device.log_in(server.web_port, name, "/join/abcd")
    await wait_until(lambda: server.room.game)
    return ssh


async def advance_to_race(server, devices):
    while server.table.state.phase is not Phase.RACE:
        server.clock.advance_time(0.5)
        await asyncio.sleep(0)
    for device in devices:
        await device.wait_for_text("Stinker!", "#controls")


async def tap_tiles(phone, count):
    spelled_text = ""
    for _ in range(count):
        spelled_text += await phone.tap_text(r"(?<= )[A-Z](?= )", after="▲")
        await phone.wait_for_text(f"Your answer: {spelled_text}", "#facts")
        await phone.page.evaluate("new Promise(requestAnimationFrame)")
    return spelled_text


async def move_by_touch(phone, state):
    if state.phase is Phase.RACE:
        await phone.wait_for_text("Stinker!", "#controls")
        await tap_tiles(phone, 2)
    elif state.phase is DicePhase.HAND_OUT:
        await phone.tap_button("give to")
    await phone.tap_button(_MAIN_BUTTON_BY_PHASE[state.phase])


async def move_by_keyboard(laptop, state):
    await laptop.wait_for_text(_MAIN_BUTTON_BY_PHASE[state.phase], "#controls")
    await laptop.page.keyboard.type(state.racks[2][:3] if state.phase is Phase.RACE else "")
    await laptop.page.keyboard.press("Enter")


async def move_by_ssh(ssh, state):
    await ssh.wait_for_text(_MAIN_BUTTON_BY_PHASE[state.phase])
    ssh.send_keys((state.racks[0][:3] if state.phase is Phase.RACE else "") + ENTER)


_MAIN_BUTTON_BY_PHASE = {
    Phase.RACE: "Stinker!",
    Phase.READING: "skip the pitch",
    Phase.JUDGING: "pick this one",
    DicePhase.ROLL: "roll",
    DicePhase.HAND_OUT: "hand them out",
}


@pytest.mark.parametrize("game", ["words --rounds 3", "dice"])
async def test_phone_laptop_and_openssh_finish_a_game_together(
    server, devices, game, data_directory
):
    ssh = await connect_players(server, devices, game)
    players = list(
        zip((move_by_ssh, move_by_touch, move_by_keyboard), (ssh, *devices), strict=True)
    )
    table = server.table

    def get_turn_state():
        return table.state.phase, table.awaited_seats, getattr(table.state, "turn", None)

    while not table.state.is_over:
        if not table.awaited_seats:
            server.clock.advance_time(0.5)
            await asyncio.sleep(0)
            continue
        state, before = table.state, get_turn_state()
        # A different seat finishes last in each race, so that each seat judges once.
        seat = min(table.awaited_seats, key=lambda seat: (seat - getattr(state, "round", 0)) % 3)
        make_a_move, client = players[seat]
        if state.phase is Phase.JUDGING:
            await client.wait_for_text(*["pick this one", "#controls"][: 1 + bool(seat)])
            server.clock.advance_time(1)
        await make_a_move(client, state)
        await wait_until(lambda before=before: get_turn_state() != before)
    for device in devices:
        await device.wait_for_text("rematch", "#controls")
    (path,) = (data_directory / "replays").iterdir()
    states = read_replay(path).states
    assert states[-1].is_over
    assert not any(state.substituted_seats for state in states)
    assert "Enter" not in await devices[0].page.locator("#screen").text_content()


async def test_reload_or_network_loss_restores_the_seat_and_draft(server, devices):
    phone, _ = devices
    socket_pairs = []

    def forward_socket(route):
        socket_pairs.append((route, route.connect_to_server()))

    await phone.page.route_web_socket(re.compile(f"{HOST}.*/socket"), forward_socket)
    await connect_players(server, devices, "words")
    await advance_to_race(server, devices)
    spelled_text = await tap_tiles(phone, 3)
    server.clock.advance_time(1)  # the table records a draft twice a second

    await phone.page.reload()
    await phone.wait_for_text(f"Your answer: {spelled_text}", "#facts")
    assert phone.page.url.endswith("/join/ABCD")

    # Drop all traffic without closing either end, then simulate unlocking the phone.
    await phone.tap_button("chat")
    await expect(phone.field).to_be_focused()
    silenced = socket_pairs[-1]
    for end in silenced:
        end.on_message(lambda _: None)
    await phone.field.fill("never heard")
    status_text = await phone.page.evaluate(
        """new Promise(done => {
            new MutationObserver(() => done(why.textContent)).observe(why, {childList: true});
            document.dispatchEvent(new Event("visibilitychange"));
        })"""
    )
    assert "Reconnecting" in status_text
    await expect(phone.page.get_by_role("alert")).to_be_hidden()
    assert socket_pairs[-1] is not silenced
    await phone.wait_for_text("never heard")
    await phone.tap_button("send")
    await phone.tap_button("Stinker!")
    assert (await wait_until(lambda: server.table.state.find_yelled_answer(1))).text == spelled_text


async def test_reload_restores_unsent_chat_and_pitch_but_not_sent_text(server, devices):
    phone, _ = devices
    ssh = await connect_players(server, devices, "words")
    await advance_to_race(server, devices)
    await tap_tiles(phone, 1)
    await phone.tap_button("Stinker!")
    await wait_until(lambda: server.table.state.yelled_answers)
    while server.table.state.reader_seat != 1 or not server.table.awaited_seats:
        play_next_move(server.table) if server.table.awaited_seats else server.clock.advance_time(
            0.5
        )
    await phone.field.fill("It grows on you")
    await phone.tap_button("chat")
    await expect(phone.field).to_have_attribute("placeholder", "Say something")
    await phone.field.fill("one moment")

    await phone.page.reload()
    await phone.wait_for_text("one moment")
    await phone.tap_button("send")
    await ssh.wait_for_text("Pho: one moment")
    await expect(phone.field).to_have_value("It grows on you")

    await phone.page.reload()
    await expect(phone.field).to_have_value("It grows on you")
    await phone.tap_button("send the pitch")
    await ssh.wait_for_text("It grows on you")
    await phone.tap_button("chat")
    await expect(phone.field).to_be_focused()
    await expect(phone.field).to_have_value("")


async def test_ime_composition_sends_the_final_text_and_markup_is_escaped(server, devices):
    phone, laptop = devices
    ssh = await connect_players(server, devices, "words", names=(MARKUP, "Lap"))
    await advance_to_race(server, devices)
    keyboard = await phone.page.context.new_cdp_session(phone.page)

    async def compose_text(*stages):
        for text in stages[:-1]:
            caret = {"selectionStart": len(text), "selectionEnd": len(text)}
            await keyboard.send("Input.imeSetComposition", {"text": text, **caret})
        await keyboard.send("Input.insertText", {"text": stages[-1]})

    await phone.tap_button("chat")
    await expect(phone.field).to_be_focused()
    await compose_text("p", "pi", "pig", "pi", "pin ")
    await phone.tap_text("ROUND")
    await expect(phone.field).to_be_focused()
    await compose_text("n", "ね", "ねこ", "猫")
    await phone.tap_button("send")
    await ssh.wait_for_text(f"{MARKUP}: pin 猫")

    # Letters typed immediately after Tab or Enter reach the intended field.
    letter = server.table.state.racks[2][0]
    await laptop.page.keyboard.press("Tab")
    await laptop.page.keyboard.type(f"good luck\n{letter}", delay=15)
    await phone.wait_for_text("Lap: good luck", "#facts")
    await laptop.wait_for_text(f"Your answer: {letter}", "#facts")

    await tap_tiles(phone, 1)
    await phone.tap_button("Stinker!")
    await wait_until(lambda: server.table.state.yelled_answers)
    while server.table.state.reader_seat != 1 or not server.table.awaited_seats:
        play_next_move(server.table) if server.table.awaited_seats else server.clock.advance_time(
            0.5
        )
    await phone.field.tap()
    await compose_text("<", "<script>alert(1)</script>")
    await phone.tap_button("send the pitch")
    await laptop.wait_for_text(f"by {MARKUP}: ", "#facts")
    await laptop.wait_for_text("<script>alert(1)</script>", "#facts")
    assert await laptop.page.locator("body img, body script").count() == 0


async def test_html_field_is_focused_only_when_text_input_is_requested(server, devices):
    phone, laptop = devices
    await phone.log_in(server.web_port, "Pho")
    await phone.tap_text("Replays")
    await phone.wait_for_text("Search")
    await expect(phone.field).not_to_be_focused()
    await phone.tap_text("Search")
    await expect(phone.field).to_be_focused()
    await phone.tap_button("back")
    await phone.wait_for_text("LOBBY")

    await laptop.log_in(server.web_port, "Lap")
    await laptop.page.keyboard.press("r")
    await expect(laptop.field).to_be_focused()


async def test_phone_taps_symbols_and_digits_and_cuts_missing_tiles(server, devices):
    phone, _ = devices
    await connect_players(server, devices, "words")
    await advance_to_race(server, devices)
    spelled_text = await tap_tiles(phone, 2)
    await phone.tap_text(r"!\?", after="▲")
    for symbol in "!469":
        await phone.wait_for_text(re.compile("0 +1 +2"))
        spelled_text += await phone.tap_text(rf"(?<= ){symbol}(?=\s)", after="▲")
        await phone.wait_for_text(f"Your answer: {spelled_text}", "#facts")
        if symbol != "9":
            await phone.tap_button("123")
    await phone.wait_for_text("No tiles for: 9", "#facts")
    server.clock.advance_time(0.5)
    await phone.tap_button("cut it")
    await phone.tap_button("Stinker!")
    await wait_until(lambda: server.table.state.find_yelled_answer(1))
    assert server.table.state.find_yelled_answer(1).text == spelled_text[:-1]
