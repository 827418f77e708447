"""Tests of the real app over SSH."""

import pytest

from engine.clock import ManualClock
from engine.words.cards import Card, Pack
from tests.support.ssh import CTRL_C, CTRL_Q, connect_ssh, wait_until
from tests.support.terminal import create_words_launcher
from tui.app.backend import LocalBackend
from tui.app.stinker_app import StinkerApp
from tui.terminal.internals import is_busy


@pytest.mark.parametrize("key", [CTRL_C, CTRL_Q])
async def test_ctrl_c_and_ctrl_q_exit_the_app(port, connection_handler, key):
    connection_handler.app_factory = lambda connection_info: StinkerApp()
    async with connect_ssh(port) as client:
        await client.wait_for_text("You Little Stinker")
        client.send_keys(key)
        assert await client.wait_for_exit() == 0
    assert client.is_restored


async def test_markup_and_escapes_in_names_cards_and_toasts_are_plain_text(
    port, connection_handler
):
    card = Card("[@click=app.quit]Why[/]?\x1b]0;owned\x07")
    game_spec = create_words_launcher(
        "bob[/x]", packs=(Pack("p", "P", "", (card,)),), rounds=1, motion=False
    )
    connection_handler.app_factory = lambda connection_info: StinkerApp(
        game_spec, LocalBackend(clock=ManualClock())
    )
    async with connect_ssh(port) as client:
        await client.wait_for_text("bob[/x]")
        await client.wait_for_text("[@click=app.quit]Why[/]?")
        client.click_text("Why")
        (app,) = connection_handler.apps
        await wait_until(lambda: app.mouse_position != (0, 0) and not is_busy(app))
        app.call_later(app.show_warning, "eve[/x]\x1b]0;owned\x07")
        await client.wait_for_text("eve[/x]]0;owned")
        assert not client.is_closed
    assert b"\x1b]0;" not in client.raw
    assert b"\x07" not in client.raw


async def test_substituted_seat_is_labelled_as_a_bot_on_the_score_pad(port, connection_handler):
    connection_handler.app_factory = lambda connection_info: StinkerApp(
        create_words_launcher(motion=False), LocalBackend(clock=ManualClock())
    )
    async with connect_ssh(port) as client:
        await client.wait_for_text("Spell an answer")
        assert "Ada's bot" not in client.text
        (app,) = connection_handler.apps
        app.call_later(app.screen.session._table.substitute_bot, 0, "medium")
        await client.wait_for_text("Ada's bot")
