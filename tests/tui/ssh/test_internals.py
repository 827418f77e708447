"""Tests that the private Textual and asyncssh APIs which this project uses still exist."""

import inspect
import re
from pathlib import Path

import pytest
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.css.stylesheet import Stylesheet

import tui
from tests.support.ssh import connect_ssh
from tui.terminal import internals

SOURCE = inspect.getsource(internals)
OWNER_GETTERS = {
    "app": lambda app: app,
    "screen": lambda app: app.screen,
    "console": lambda app: app.console,
    "App": lambda app: App,
    "node": lambda app: app.screen,
    "stylesheet": lambda app: app.stylesheet,
    "XTermParser": lambda app: XTermParser,
}
PRIVATE_ATTRIBUTES = sorted(set(re.findall(r"(\w+)\.(_[a-z]\w*)", re.sub(r"from .*", "", SOURCE))))


async def test_every_private_attribute_in_use_still_exists():
    """Assigning to a removed attribute would raise no error and have no effect."""
    async with App().run_test() as pilot:
        missing = [
            pair
            for pair in PRIVATE_ATTRIBUTES
            if not hasattr(OWNER_GETTERS[pair[0]](pilot.app), pair[1])
        ]
    assert len(PRIVATE_ATTRIBUTES) > 10
    assert not missing


@pytest.mark.parametrize(
    ("function", "expected_source"),
    [
        (App._process_messages, "redirect_stdout(self._capture_stdout)"),
        (App._process_messages, "redirect_stderr(self._capture_stderr)"),
        (App._process_messages, "self._handle_exception(error)"),
        (App._display, "renderable.render_segments(console)"),
        (App._display, "self._previous_cursor_position = cursor_position"),
        (App._register_child, "self._registry.add(child)"),
        (App._start_widget, "_registry.add(widget)"),
        (Stylesheet.parse, "self._parse_rules("),
        (App.get_line_filters, "self._filters"),
        (XTermParser._sequence_to_key_events, "self._parse_extended_key(sequence)"),
    ],
)
def test_textual_still_uses_the_patched_attributes(function, expected_source):
    assert expected_source in inspect.getsource(function)


def test_run_async_uses_only_known_private_attributes():
    used = set(re.findall(r"\b(?:app|self)\.(_\w+)", inspect.getsource(App.run_async)))
    assert used == {
        "_context",
        "_loop",
        "_process_messages",
        "_shutdown",
        "_thread_id",
        "_thread_init",
    }


def test_only_internals_module_accesses_textual_private_names():
    private_access_pattern = re.compile(r"textual\._|\b(?:app|screen|widget|console)\._[a-z]")
    root = Path(tui.__file__).parent
    file_names = [
        path.name
        for path in root.rglob("*.py")
        if private_access_pattern.search(path.read_text("utf-8"))
    ]
    assert file_names == ["internals.py"]


async def test_asyncssh_connection_still_has_a_transport_attribute(port):
    async with connect_ssh(port, command="hello") as client:
        assert client.connection._transport.get_write_buffer_size() == 0
