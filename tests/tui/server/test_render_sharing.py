"""Tests that rendering state shared between clients stays correct for each client."""

import gc
import weakref

from tests.support.ssh import CTRL_Q, ENTER, TerminalClient, wait_until
from tui.app.stinker_app import StinkerApp
from tui.storage.settings import ThemeName
from tui.terminal.internals import is_busy


def get_apps_by_user_name(server):
    apps = (instance for instance in gc.get_objects() if isinstance(instance, StinkerApp))
    return {
        app.backend.client.user.name: app
        for app in apps
        if getattr(vars(app).get("backend"), "_room_service", None) is server.room_service
    }


def get_screen_cells(viewer):
    screen = viewer.screen
    return [[screen.buffer[y][x] for x in range(screen.columns)] for y in range(screen.lines)]


def render_reference_cells(app):
    """Return the cells that a full compositor update of `app` would display."""
    viewer = TerminalClient(app.size)
    with app._context():
        update = app.screen._compositor.render_full_update()
        output = app.filter_output(update.render_segments(app.console))
    viewer.raw += b"\x1b[?7l" + output.encode()
    return get_screen_cells(viewer)


async def wait_until_synchronized(client, app):
    """Wait until `client`'s screen equals a full render of `app`."""
    await wait_until(lambda: not is_busy(app))
    await wait_until(
        lambda: get_screen_cells(client) == render_reference_cells(app), lambda: client.text
    )


async def test_shared_frames_respect_each_clients_theme_size_and_seat(server):
    clients = {"ada": await server.connect_ssh("ada", "play dice --humans 4 --table ABCD")}
    await wait_until(lambda: server.is_connected("ada"))
    for name, command, size in (("bo", "", (80, 24)), ("cy", "--ascii", (80, 24))):
        clients[name] = await server.connect_ssh(name, f"join ABCD {command}", size=size)
        await wait_until(lambda name=name: server.is_connected(name))
    clients["di"] = await server.connect_ssh("di", "join ABCD", size=(100, 30))
    for client in clients.values():
        await client.wait_for_text("Turn 1")
    apps = get_apps_by_user_name(server)
    apps["bo"].call_later(apps["bo"].preview_theme, ThemeName.LIGHT, False)
    await wait_until(lambda: server.table.awaited_seats)
    clients[server.table.state.name(server.table.awaited_seats[0])].send_keys(ENTER)
    await wait_until(lambda: server.table.pause_elapsed_ms is not None)

    for seconds in (0.1, 0.05, 0.75, 0.05):  # frames of the roll animation
        server.clock.advance_time(seconds)
        for name, app in apps.items():
            client = clients[name]
            await wait_until_synchronized(client, app)
            tagged_names = [
                card.content.name for card in app.screen.query("PlayerCard") if card.content.tag
            ]
            assert (tagged_names, client.lines[1].count(" you ")) == ([name], 1)
    assert clients["cy"].raw.isascii()
    assert get_screen_cells(clients["ada"])[12][0].bg != get_screen_cells(clients["bo"])[12][0].bg


async def test_closed_apps_are_freed_without_gc_and_the_game_continues(server, monkeypatch):
    ada, bo, cy = await server.start_game("words", "ada", "bo", "cy")
    apps = get_apps_by_user_name(server)
    screen = apps["bo"].screen
    weak_references = [
        weakref.ref(part)
        for app in (apps["bo"], apps["cy"])
        for part in (app.stylesheet, app.screen._compositor, app.screen.query_one("Rack")._canvas)
    ]
    monkeypatch.setattr(gc, "collect", lambda: 0)
    gc.disable()
    try:
        bo.send_keys(CTRL_Q)
        cy.abort_connection()
        await wait_until(lambda: not any(reference() for reference in weak_references))
    finally:
        gc.enable()
    assert not screen.post_message(screen.RedrawRequested())
    assert "Your seat is kept" in bo.exit_message
    await ada.wait_for_text("Bots take over")
