"""Tests that `Keyboard` keeps delivering keys after any byte sequence.

tests/tui/ssh/test_input.py tests the same through a real client.
"""

import asyncio
from random import Random

import pytest
from textual import events

from tests.support.ssh import wait_until
from tui.controllers.keys import MAX_PASTE_LENGTH
from tui.terminal.keyboard import Keyboard


class RecordingListener:
    is_busy = False

    def __init__(self):
        self.received = []

    def dispatch_input(self, event):
        self.received.append(event.text if isinstance(event, events.Paste) else event)

    def handle_resize(self, columns, rows):
        pass

    def handle_flood(self):
        self.received.append("flood")

    @property
    def typed_text(self):
        return "".join(e.character or "" for e in self.received if isinstance(e, events.Key))


@pytest.fixture
def listener(monkeypatch):
    monkeypatch.setattr("tui.terminal.keyboard._PASTE_TIMEOUT_SECONDS", 0.02)
    monkeypatch.setattr("tui.terminal.keyboard._EVENT_INTERVAL_SECONDS", 0)
    return RecordingListener()


async def test_unterminated_paste_times_out_without_further_input(listener):
    keyboard = Keyboard(listener)
    keyboard.feed_bytes(b"\x1b[200~half")
    await wait_until(lambda: listener.received == ["half"])
    keyboard.feed_bytes(b"k")
    await wait_until(lambda: listener.typed_text == "k")


@pytest.mark.parametrize(
    ("packets", "enter_count"),
    [
        ([b"\n"], 1),
        ([b"\r\n"], 1),
        ([b"\r", b"\n"], 1),
        ([b"\r\0"], 1),
        ([b"\n\n"], 2),
        ([b"\r\r"], 2),
        ([b"\r\n\r\n"], 2),
    ],
)
async def test_each_line_ending_form_is_one_enter_key(listener, monkeypatch, packets, enter_count):
    monkeypatch.setattr("tui.terminal.keyboard._LINE_ENDING_TIMEOUT_SECONDS", 60)
    keyboard = Keyboard(listener)
    for packet in (*packets, b"k"):
        keyboard.feed_bytes(packet)
    await wait_until(lambda: listener.typed_text.endswith("k"))
    assert [event.key for event in listener.received] == ["enter"] * enter_count + ["k"]


async def test_keys_are_delivered_after_random_escape_fragments(listener):
    fragments = [*"[O<;:Mmu~tR$y?0-\x00", *["\x1b["] * 6, "48;0;0;0;0t", "200~", "55296", "9" * 9]
    fragments = [*map(str.encode, fragments), b"\xff", b"\xe8\xaa"]
    keyboard, rng = Keyboard(listener, burst=10**6), Random(1)
    for _ in range(1500):
        keyboard.feed_bytes(b"".join(rng.choices(fragments, k=6)))
        await asyncio.sleep(0)
    keyboard.feed_bytes(b"\x1b[201~ok")
    await wait_until(lambda: listener.typed_text.endswith("ok"))
    keyboard.close()


def encode_bracketed_paste(text):
    return f"\x1b[200~{text}\x1b[201~".encode()


@pytest.mark.parametrize("packet_size", [7, 1400, 100_000])
async def test_maximum_length_paste_is_complete_and_followed_by_keys(listener, packet_size):
    text = ("Qué guarda el abuelo\r\n\r\n\tun cobertizo\n" * 1000)[:MAX_PASTE_LENGTH]
    keyboard, data = Keyboard(listener), encode_bracketed_paste(text) + b"k"
    for start in range(0, len(data), packet_size):
        keyboard.feed_bytes(data[start : start + packet_size])
    await wait_until(lambda: listener.typed_text == "k")
    assert listener.received[0] == text


async def test_oversized_paste_is_detectable_and_produces_no_key_events(listener):
    keyboard, data = Keyboard(listener), encode_bracketed_paste("x" * 3 * MAX_PASTE_LENGTH)
    for start in range(0, len(data), 1400):
        keyboard.feed_bytes(data[start : start + 1400])
    await wait_until(lambda: len(listener.received) == 2)
    assert set(listener.received) == {"flood", "x" * (MAX_PASTE_LENGTH + 1)}


@pytest.mark.parametrize("input_source", ["terminal", "page"])
async def test_long_pastes_exhaust_the_rate_limit_and_are_never_truncated(listener, input_source):
    keyboard, text = Keyboard(listener, rate=0), "x" * MAX_PASTE_LENGTH
    for _ in range(10):
        keyboard.feed_bytes(
            encode_bracketed_paste(text)
        ) if input_source == "terminal" else keyboard.enqueue_event(events.Paste(text))
    await wait_until(lambda: len(listener.received) == 3)
    assert sorted(listener.received) == ["flood", text, text]
