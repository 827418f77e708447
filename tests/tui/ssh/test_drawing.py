"""Tests that cells written directly to the terminal match the compositor's output."""

from random import Random

import pytest
from textual.screen import ModalScreen

from tests.support.ssh import TerminalClient, connect_ssh, wait_until
from tui.app.base.canvas_widget import CanvasWidget
from tui.terminal.app import TerminalApp
from tui.terminal.color_roles import ColorRole
from tui.terminal.internals import find_widget_geometry, is_busy

SIZE = (40, 12)


class RandomTextWidget(CanvasWidget):
    def paint_content(self, canvas, content):
        rng = Random(content)
        for _ in range(3):
            x, y = rng.randrange(-2, canvas.width), rng.randrange(canvas.height)
            color_roles = rng.sample(list(ColorRole), 2)
            canvas.write_text(
                x, y, f"{content}▀é"[: rng.randint(1, 5)], *color_roles, bold=x % 2 == 0
            )


class OverlayScreen(ModalScreen):
    def compose(self):
        yield RandomTextWidget(0, id="note")


class DrawingTestApp(TerminalApp):
    CSS = """
    Screen { layers: table air; overflow: hidden hidden; }
    RandomTextWidget { height: 3; }
    #framed { border: round white; height: 4; }
    #clipped { height: 9; }
    #flying { layer: air; width: 12; offset: 5 1; }
    #note { width: 10; }
    """

    def compose(self):
        self.text_widgets = [
            RandomTextWidget(0, id=name) for name in ("top", "framed", "clipped", "flying")
        ]
        yield from self.text_widgets


def get_screen_cells(viewer):
    columns, rows = map(range, SIZE)
    return [[viewer.screen.buffer[y][x] for x in columns] for y in rows]


def render_reference(app):
    """Return a terminal emulator that shows a full compositor update of `app`."""
    viewer = TerminalClient(SIZE)
    update = app.screen._compositor.render_full_update()
    viewer.raw += b"\x1b[?7l" + app.filter_output(update.render_segments(app.console)).encode()
    return viewer


@pytest.fixture
async def app_and_client(port, connection_handler):
    connection_handler.app_factory = lambda connection_info: DrawingTestApp()
    async with connect_ssh(port, size=SIZE, term="xterm-direct") as client:
        await client.wait_for_text("╭")
        yield connection_handler.apps[0], client


async def run_in_app(app, action, *arguments):
    """Call `action` on `app`'s message loop and wait until the app is idle."""
    done = []
    app.call_later(lambda: done.append(action(*arguments)))
    await wait_until(lambda: done and not is_busy(app))


def is_settled_and_uncovered(widget):
    """Return whether `widget` is uncovered and its screen has no dirty widgets.

    A layout runs one frame after its cause and may change nothing visible.
    """
    geometry = find_widget_geometry(widget)
    covered = geometry is None or any(map(geometry.region.overlaps, geometry.regions_in_front))
    return not covered and not widget.screen._dirty_widgets


async def test_uncovered_change_bypasses_the_compositor_with_little_output(
    app_and_client, monkeypatch
):
    app, client = app_and_client
    top, *_, floating = app.text_widgets
    await run_in_app(app, floating.set_content, None)
    await wait_until(
        lambda: (
            is_settled_and_uncovered(top)
            and get_screen_cells(client) == get_screen_cells(render_reference(app))
        )
    )
    monkeypatch.setattr(top, "refresh", pytest.fail)
    initial_byte_count = len(client.raw)
    await run_in_app(app, top.set_content, 1)
    await wait_until(lambda: get_screen_cells(client) == get_screen_cells(render_reference(app)))
    assert 0 < len(client.raw) - initial_byte_count < 800


async def test_output_matches_compositor_with_overlaps_moves_batches_and_modals(app_and_client):
    app, client = app_and_client
    top, *_, floating = app.text_widgets
    rng = Random(1)

    def update_widgets():
        for widget in app.text_widgets:
            if widget.content is not None:
                widget.set_content(rng.randrange(1000))

    def update_in_batch():
        with app.batch_update():
            update_widgets()

    def move_floating_widget():
        floating.styles.offset = (rng.randrange(30), rng.randrange(3))

    steps = [
        *(
            update_widgets,
            update_widgets,
            move_floating_widget,
            move_floating_widget,
            update_in_batch,
        ),
        *(
            lambda: top.set_content(None),
            lambda: top.set_content(1),
            lambda: floating.set_content(None),
            update_widgets,
        ),
        *(lambda: app.push_screen(OverlayScreen()), update_widgets, app.pop_screen, update_widgets),
    ]
    for step in steps:
        await run_in_app(
            app, lambda step=step: (step(), step is update_in_batch or update_widgets())
        )
        with app._context():
            await wait_until(
                lambda: get_screen_cells(client) == get_screen_cells(render_reference(app)),
                lambda: client.text,
            )
