"""Every screen's text input has cursor movement, paste and a browser's field."""

import pytest
from textual import events

from tests.support.server import connect_user, run_remote_app
from tests.support.terminal import run_local_app
from tui.app.cards.packs import PacksScreen
from tui.app.kids.animal_picker import AnimalPickerScreen
from tui.app.library.screen import LibraryScreen
from tui.app.menu.settings import SettingsScreen


async def assert_text_is_editable(terminal):
    screen = terminal.app.screen
    await terminal.press_keys("ctrl+u", *"ACEX", "left", "delete", "left")
    terminal.app.post_message(events.Paste("D"))
    await terminal.wait_until_idle()
    await terminal.press_keys("left", "left", "B")
    text_field = screen.get_active_text_field()
    assert (text_field.text, text_field.line.cursor) == ("ABCDE", 2)
    screen.replace_field_text(text_field.label, "Z" * 500)
    assert text_field.text == "Z" * text_field.max_length


@pytest.mark.parametrize(
    ("create_screen", "keys"),
    [
        (lambda app: SettingsScreen(app.services), ()),
        (lambda _: LibraryScreen(), ()),
        (lambda _: PacksScreen(), ("n",)),
        (lambda _: AnimalPickerScreen(), ("tab",)),
    ],
    ids=["settings", "search", "pack-name", "child-name"],
)
async def test_local_text_field_is_editable(create_screen, keys):
    async with run_local_app() as terminal:
        await terminal.app.push_screen(create_screen(terminal.app))
        await terminal.wait_until_idle()
        await terminal.press_keys(*keys)
        await assert_text_is_editable(terminal)


async def test_join_code_field_is_editable_and_extracts_the_code_from_a_link(room_service):
    async with run_remote_app(room_service, connect_user(room_service, "ada")) as terminal:
        await terminal.press_keys("c")
        await assert_text_is_editable(terminal)
        terminal.app.screen.replace_field_text("Code", "https://stinker.example/table/abcd")
        assert terminal.app.screen.get_active_text_field().text == "ABCD"
