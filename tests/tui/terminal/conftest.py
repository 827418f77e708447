import asyncio
import os
import tempfile
from unittest import mock

import pytest

from replays.reader import read_replay
from tests.support.games import FIXTURE_DIRECTORY
from tests.support.terminal import create_dice_launcher, create_words_launcher, run_local_app
from tui.app.base.canvas_widget import CanvasWidget


def create_replay_launcher(game):
    """Return a startup callback that opens the fixture replay of `game` in the viewer."""
    return lambda app: app.show_replay(read_replay(FIXTURE_DIRECTORY / f"{game}-3.jsonl"))


KEY_SCRIPTS = [
    (None, "s escape k enter space"),
    (None, "r escape y escape p escape 2"),
    (create_dice_launcher(seed=77, motion=False), "c enter h"),
    (create_words_launcher("Zoë 語", rounds=1, motion=False), "a z z z enter enter enter enter"),
    (create_replay_launcher("dice"), "end v"),
    (create_replay_launcher("words"), "down right right right v"),
]


async def collect_widget_contents():
    """Run `KEY_SCRIPTS` in the real app, and return each distinct (widget, content) pair drawn."""
    pairs = []
    for launcher, keys in KEY_SCRIPTS:
        async with run_local_app(launcher, tips=True) as terminal:
            for key in ("f9", *keys.split()):
                terminal.app.screen.handle_key_press(key, key if len(key) == 1 else "")
                await terminal.wait_until_idle()
                pairs += [
                    (widget, widget.content)
                    for widget in terminal.app.screen.query(CanvasWidget)
                    if widget.content
                ]
    return list(
        {(id(widget), id(content)): (widget, content) for widget, content in pairs}.values()
    )


@pytest.fixture(scope="session")
def widget_contents():
    """(widget, content) pairs collected from the real screens."""
    with (
        tempfile.TemporaryDirectory() as directory,
        mock.patch.dict(os.environ, STINKER_HOME=directory),
    ):
        return asyncio.run(collect_widget_contents())
