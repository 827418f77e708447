"""Touch input on small screens, resizing, and screens below the minimum size."""

import pytest
from textual import events
from textual.geometry import Size

from tests.support.server import create_room_with_players, run_remote_app
from tests.support.ssh import wait_until
from tests.support.terminal import create_dice_launcher, create_words_launcher, run_local_app
from tui.app.words.widgets.rack import Rack
from tui.rooms.chat_channel import RoomChatChannel
from tui.rooms.presence import RECONNECT_TIMEOUT
from tui.rooms.roster import format_occupant_status, list_occupants


def get_tile_hit_cells(terminal):
    """Return, for each rack slot, the screen cells where a click selects it."""
    rack, cells_by_slot = terminal.app.screen.query_one(Rack), {}
    for y in range(rack.size.height):
        for x in range(rack.size.width):
            if isinstance(message := rack._canvas.find_hotspot_message(x, y), Rack.TileSelected):
                cells_by_slot.setdefault(message.slot, []).append(
                    (rack.region.x + x, rack.region.y + y)
                )
    return cells_by_slot


@pytest.mark.parametrize(("size", "cell_count"), [((40, 18), 8), ((40, 31), 15), ((84, 16), 15)])
async def test_tiles_are_large_enough_to_tap_and_do_not_move_when_tip_hides(size, cell_count):
    async with run_local_app(create_words_launcher(motion=False), size, tips=True) as terminal:
        assert "Tip" in terminal.text
        cells_by_slot = get_tile_hit_cells(terminal)
        assert [len(slot_cells) for slot_cells in cells_by_slot.values()] == [cell_count] * 25
        terminal.app.update_settings(tips_seen=("words",))
        await terminal.pilot.click(offset=cells_by_slot.pop(3)[-1])
        await terminal.wait_until_idle()
        assert ("Tip" in terminal.text, get_tile_hit_cells(terminal)) == (False, cells_by_slot)
        await terminal.click_text("enter Stinker!")
        assert terminal.state.find_yelled_answer(0).text == terminal.state.racks[0][3]


@pytest.mark.parametrize("size", [(40, 18), (80, 24)])
async def test_typing_letter_triggers_no_layout(size, monkeypatch):
    async with run_local_app(create_words_launcher(motion=False), size) as terminal:
        await terminal.press_keys("w")
        layouts = []
        monkeypatch.setattr(
            terminal.app.screen, "_refresh_layout", lambda *_, **__: layouts.append(1)
        )
        await terminal.press_keys("e")
        assert (terminal.app.screen.controller.tray_editor.tray.line.text, layouts) == ("WE", [])


async def test_every_key_binding_is_on_exactly_one_footer_page():
    async with run_local_app(create_words_launcher(motion=False), (40, 18)) as terminal:
        pages = []
        while terminal.lines[-1] not in pages:
            pages.append(terminal.lines[-1])
            await terminal.click_text("»", last=True)
        for key in ("enter Stinker!", "take back", "shuffle", "sort", "be judge", "help"):
            assert sum(key in page for page in pages) == 1


async def test_warning_does_not_cover_prompt_card():
    async with run_local_app(create_words_launcher(motion=False), (40, 18)) as terminal:
        terminal.app.show_warning("Something has gone wrong.")
        await wait_until(lambda: "Something has gone wrong." in terminal.text)
        assert terminal.app.screen.controller.view.prompt in terminal.text


async def test_key_dismisses_warning_only_after_minimum_display_time():
    async with run_local_app(create_words_launcher(motion=False), (40, 18)) as terminal:
        terminal.app.show_warning("Something has gone wrong.")
        await wait_until(lambda: "Something has gone wrong." in terminal.lines[0])
        await terminal.press_keys("a")
        assert "Something has gone wrong." in terminal.text
        await terminal.advance_time(2)
        await terminal.press_keys("a")
        await wait_until(lambda: "Something has gone wrong." not in terminal.text)


async def test_form_scrolls_to_last_field_by_tapping():
    async with run_local_app(size=(40, 18)) as terminal:
        await terminal.click_text("Stinker", below=1)
        assert "Seed" not in terminal.text
        await terminal.click_text("▼ more")
        assert "Seed" in terminal.text
        await terminal.click_text("▲ more")
        assert "Seat 1" in terminal.text


@pytest.mark.parametrize("game", [create_words_launcher, create_dice_launcher])
async def test_resized_screen_equals_screen_started_at_that_size(game):
    sizes, expected_by_size = ((40, 31), (84, 16), (40, 18), (80, 24)), {}

    def start_game(app):
        app.update_settings(tips_seen=())
        game(motion=False)(app)

    for size in sizes:
        async with run_local_app(start_game, size) as terminal:
            expected_by_size[size] = terminal.text
    async with run_local_app(start_game) as terminal:
        for size in sizes:
            await terminal.pilot.resize_terminal(*size)
            await terminal.wait_until_idle()
            assert terminal.text == expected_by_size[size]


async def test_stale_resize_event_is_ignored():
    async with run_local_app(create_words_launcher(motion=False), (40, 31)) as terminal:
        before, stale = terminal.text, Size(40, 18)
        terminal.app.screen.post_message(events.Resize(stale, stale))
        await terminal.wait_until_idle()
        assert terminal.text == before


async def test_bot_substitutes_for_player_while_window_is_too_small(room_service):
    room, ada, ben = create_room_with_players(room_service, "words", "Ada", "Ben")
    async with run_remote_app(room_service, ben, (30, 12)) as terminal:
        assert format_occupant_status(list_occupants(room)[1], room, ada) == "can't see"
        assert (
            room.chat.get_visible_lines(ada)[-1].text
            == "Ben's window is too small to show the table."
        )
        room.start_game()
        await terminal.wait_until_idle()
        assert RoomChatChannel(room, ada).status_text.startswith(
            "Ben cannot see the table. A bot takes"
        )
        await terminal.advance_time(RECONNECT_TIMEOUT)
        await terminal.press_keys("a")
        assert list(room.game.table.state.substituted_seats) == [1]
        await terminal.pilot.resize_terminal(40, 18)
        await terminal.wait_until_idle()
        assert not room.game.table.state.substituted_seats
