"""Tests of writing a room's cards over SSH and the web."""

import pytest

from tests.support.chromium import PHONE, BrowserDevice, launch_chromium
from tests.support.ssh import wait_until

LONG_CARD_LIST = "".join(f"What cousin number {n} keeps in the shed\r  a café\r" for n in range(60))


async def test_long_card_list_can_be_pasted_over_ssh_and_web(server):
    ada = await server.connect_ssh("ada", "play words --humans 3 --table ABCD")
    await ada.wait_for_text("write cards")
    ada.send_keys("w")
    await ada.wait_for_text("New card")
    ada.send_keys(f"\x1b[200~{LONG_CARD_LIST}\x1b[201~")
    await ada.wait_for_text("Added 60 cards and 60 examples.")
    bo = await server.connect_web("bo", "/join/ABCD")
    await bo.wait_for_page_state("buttons", "write cards")
    await bo.send_message("text", text="w")
    await bo.wait_for_page_state("field", "New card")
    await bo.send_message("paste", text=LONG_CARD_LIST.replace("shed", "attic"))
    await bo.wait_for_text("60 of your 60")
    assert len(server.room.cards) == 120
    assert "shed" not in "".join(bo.received_messages)


@pytest.mark.slow
async def test_phone_adds_pastes_and_deletes_cards_by_touch(server):
    ada = await server.connect_ssh("ada", "play words --humans 3 --table ABCD")
    await ada.wait_for_text("Waiting for")
    room_cards = server.room.cards
    async with launch_chromium() as browser:
        phone = await BrowserDevice.from_browser(browser, PHONE)
        await phone.log_in(server.web_port, "bo", "/join/ABCD")
        await phone.tap_button("write cards")
        await phone.wait_for_text("New card")
        await phone.field.tap()
        await phone.page.keyboard.insert_text("Our <b>boat</b>")
        await phone.tap_button("add")
        await phone.wait_for_text("Added the card")
        await phone.field.tap()
        await phone.page.keyboard.insert_text(
            "Our car\nOur van\n"
        )  # simulates a paste from the on-screen keyboard's clipboard
        await wait_until(lambda: len(room_cards) == 3)
        await phone.tap_text("Our car", after="Cards")
        await phone.tap_button("delete")
        await phone.wait_for_text("Deleted the card")
        assert [card.prompt for card in room_cards.get_own_cards(server.room.clients[1])] == [
            "Our <b>boat</b>",
            "Our van",
        ]
        assert phone.errors == []
