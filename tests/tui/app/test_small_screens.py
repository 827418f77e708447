"""Every screen at each small size: no essential text is truncated or covered."""

import re
from copy import replace

import pytest

from engine.words.cards import Card, Pack
from engine.words.state import Phase
from tests.support.games import FIXTURE_DIRECTORY
from tests.support.replay_files import (
    DICE_REPLAY_TEXT,
    WORDS_REPLAY_TEXT,
    set_server_user,
    write_replay_file,
    write_server_replay_file,
)
from tests.support.replays import load_fixture_replay
from tests.support.server import build_setup, connect_user, create_room_with_players, run_remote_app
from tests.support.terminal import create_dice_launcher, create_words_launcher, run_local_app
from tui.app.base.bars import Caption
from tui.app.drills.dice import DiceDrillScreen
from tui.app.drills.words import WordsDrillScreen
from tui.app.game.chat import ChatBar
from tui.app.game.tip import TipWidget
from tui.app.library.statistics import LeaderboardScreen
from tui.app.words.widgets.board import WordsBoard
from tui.app.words.widgets.prompt_card import PromptCard
from tui.app.words.widgets.rack import Rack
from tui.controllers.kids import create_kids_setup
from tui.storage.pack_catalog import PackCatalog

SNAPSHOT_SIZES = [(40, 18), (40, 31)]
INTERMEDIATE_SIZES = [(40, 24), (40, 40), (62, 20), (66, 30), (79, 18), (80, 16), (130, 23)]
SMALL_SIZES = [
    *SNAPSHOT_SIZES,
    (84, 16),
    *(pytest.param(s, marks=pytest.mark.slow) for s in INTERMEDIATE_SIZES),
]
ANSWER_TEMPLATES = ("[a|the|my|no|so|oh] [nap|rest|tea]",)
LONGEST_PROMPT = ("What the very tired museum guard said to the mummy " * 4)[:160]
LONGEST_PROMPT_PACK = Pack("long", "Long", "", (Card(LONGEST_PROMPT, frames=ANSWER_TEMPLATES),))


def get_visible_text(terminal, widget):
    """Return the screen's text in the region of `widget`, without box-drawing and block
    characters.
    """
    x, y, width, height = widget.region
    text = " ".join(strip.crop(x, x + width).text for strip in terminal.strips[y : y + height])
    return " ".join(re.sub("[▀-▟─-╿]", " ", text).split())


def assert_nothing_truncated(terminal):
    """Assert that the visible captions, prompts, tips, chat notices and racks are shown in full."""
    screen = terminal.app.screen
    for widget_class, get_text in (
        (Caption, lambda message: message.text),
        (PromptCard, str),
        (TipWidget, str),
    ):
        for widget in screen.query(widget_class):
            if widget.content and all(ancestor.display for ancestor in widget.ancestors_with_self):
                assert " ".join(get_text(widget.content).split()) in get_visible_text(
                    terminal, widget
                ), terminal.text
    # An open chat panel covers the bar and shows its notice.
    for bar in screen.query(ChatBar):
        assert bar.content.warning in get_visible_text(terminal, screen), terminal.text
    # In the viewer, the card is painted by a delegating canvas.
    for board in screen.query(WordsBoard):
        if board.display and board.card.content:
            assert board.card.content in get_visible_text(terminal, board), terminal.text
    for rack in screen.query(Rack):
        if rack.content and rack.content.is_playable and not screen.query("ChatPanel"):
            assert re.sub("[^A-Z]", "", rack.content.slots) in re.sub(
                "[^A-Z]", "", get_visible_text(terminal, rack).removeprefix(rack.content.label)
            ), terminal.text


@pytest.fixture(params=SMALL_SIZES, ids=lambda size: "{}x{}".format(*size))
def size(request):
    return request.param


@pytest.fixture
def assert_screen(snapshot, size):
    snapshot.snapshot_dir = FIXTURE_DIRECTORY.parent / "snapshots" / "{}x{}".format(*size)

    def assert_named_screen(terminal, name):
        assert_nothing_truncated(terminal)
        if size in SNAPSHOT_SIZES:
            snapshot.assert_match(terminal.text, f"{name}.txt")

    return assert_named_screen


async def test_words_screens_fit(assert_screen, size):
    async with run_local_app(create_words_launcher(rounds=2), size, tips=True) as terminal:
        await terminal.advance_time(0.7)
        assert_screen(terminal, "words-1-deal")
        await terminal.advance_time(61)
        terminal.app.screen.handle_key_press("paste", "wet mess!")
        await terminal.wait_until_idle()
        assert_screen(terminal, "words-2-race")
        await terminal.press_keys("escape")
        assert_screen(terminal, "pause")
        await terminal.press_keys("enter", "enter")
        await terminal.wait_until(
            lambda: terminal.state.reader_seat == 0 and terminal.table.pause_elapsed_ms is None
        )
        terminal.app.screen.handle_key_press("paste", "Sad.")
        await terminal.wait_until_idle()
        assert_screen(terminal, "words-3-pitch")
        await terminal.press_keys("enter")
        await terminal.wait_until(lambda: terminal.state.results)
        await terminal.advance_time(2)
        assert_screen(terminal, "words-4-verdict")
        await terminal.press_keys("enter")
        await terminal.advance_time(0.5)
        await terminal.press_keys("enter", "f2")
        await terminal.wait_until(
            lambda: (
                terminal.state.phase is Phase.JUDGING and terminal.table.pause_elapsed_ms is None
            )
        )
        await terminal.advance_time(1)
        assert_screen(terminal, "words-5-judging")
        await terminal.press_keys("enter", "enter", "enter")
        assert_screen(terminal, "words-6-standings")


async def test_words_screens_fit_with_maximum_length_text(assert_screen, size):
    game = create_words_launcher(
        "Wilhelmina Smyth", bots=5, packs=(LONGEST_PROMPT_PACK,), motion=False, rounds=1
    )
    async with run_local_app(game, size, tips=True) as terminal:
        terminal.app.screen.handle_key_press("paste", terminal.state.racks[0] + "49" + "!?" * 8)
        await terminal.wait_until_idle()
        assert_screen(terminal, "words-longest-race")
        await terminal.press_keys("enter")
        terminal.app.screen.handle_key_press("paste", "It goes on and on, and on. " * 5)
        await terminal.wait_until_idle()
        assert_screen(terminal, "words-longest-pitch")
        await terminal.press_keys("enter")
        assert_screen(terminal, "words-longest-verdict")
        await terminal.press_keys("enter")
        assert_screen(terminal, "words-longest-standings")


async def test_lobby_and_room_screens_fit(assert_screen, size, room_service, monkeypatch):
    monkeypatch.setattr("tui.rooms.users.generate_guest_code", lambda: "BCDFGHJKM")
    playing_room, cy, _ = create_room_with_players(
        room_service, "dice", "Cy", "Dee", bots=("easy",)
    )
    playing_room.start_game()
    room = room_service.create_hosted_room(
        ada := connect_user(room_service, "Ada"), build_setup("words", rounds=5), "PARTY", ("hard",)
    )
    async with run_remote_app(
        room_service, connect_user(room_service, "Gus", guest=True), size
    ) as terminal:
        await terminal.press_keys("t")
        assert_screen(terminal, "hall-lobby")
        await terminal.press_keys("f1")
        assert_screen(terminal, "hall-help")
        await terminal.press_keys("escape", "c", *"party")
        assert_screen(terminal, "hall-code")
        await terminal.press_keys("enter")
        room_service.join_by_code(
            eve := connect_user(room_service, "Eve"), "PARTY", wants_seat=False
        )
        room.send_chat(ada, "Is that everyone?")
        await terminal.wait_until_idle()
        assert_screen(terminal, "hall-room")
        assert all(name in terminal.text for name in ("Ada", "Gus", "Eve", "join PARTY"))
        room.start_game()
        await terminal.advance_time(20)
        room_service.unregister_client(ada)
        await terminal.press_keys("m")
        assert_screen(terminal, "hall-table")
        await terminal.press_keys("tab", "?")
        assert_screen(terminal, "hall-chat")
    async with run_remote_app(room_service, eve, size) as terminal:
        assert_screen(terminal, "hall-watching")
    async with run_remote_app(room_service, cy, size) as terminal:
        assert_screen(terminal, "hall-dice")


async def test_menu_screens_fit(assert_screen, size):
    async with run_local_app(size=size) as terminal:
        assert_screen(terminal, "menu")
        for key, name in (
            ("f1", "menu-help"),
            ("b", "bots"),
            ("f", "friends"),
            ("s", "settings"),
            ("p", "drill-choosing"),
            ("1", "words-setup"),
            ("2", "dice-setup"),
        ):
            await terminal.press_keys(key)
            assert_screen(terminal, name)
            if name.endswith("setup"):
                await terminal.press_keys("f1")
                assert_screen(terminal, name.replace("setup", "help"))
                await terminal.press_keys("escape")
            await terminal.press_keys("escape")


async def test_dice_screens_fit(assert_screen, size):
    async with run_local_app(
        create_dice_launcher(bots=4, seed=77, motion=False), size, tips=True
    ) as terminal:
        assert_screen(terminal, "dice-1-turn")
        await terminal.press_keys("enter", "3")
        assert_screen(terminal, "dice-2-hand-out")
        await terminal.press_keys("c", "h")
        assert_screen(terminal, "dice-3-hint")
    async with run_local_app(create_dice_launcher(bots=2, seed=3), size) as terminal:
        while not terminal.state.is_over:
            terminal.app.screen.handle_key_press("enter")
        await terminal.wait_until_idle()
        assert_screen(terminal, "dice-4-won")
    async with run_local_app(create_dice_launcher(bots=1), size) as terminal:
        terminal.table.state = replace(terminal.state, cards=(19, 1))
        await terminal.press_keys("enter")
        await terminal.advance_time(2)
        assert_screen(terminal, "dice-19-rolled")


async def test_kids_screens_fit(assert_screen, size):
    async with run_local_app(size=size) as terminal:
        await terminal.press_keys("k")
        assert_screen(terminal, "kids-1-line-up")
        await terminal.press_keys("r", *["space"] * 6)
        assert_screen(terminal, "kids-2-rules")
        assert "stinker!”" in terminal.text
        terminal.app.start_new_game(replace(create_kids_setup(2, 3, motion=False), seed=77))
        await terminal.wait_until_idle()
        assert_screen(terminal, "kids-3-turn")
        await terminal.press_keys("space")
        assert_screen(terminal, "kids-4-hand-out")
        await terminal.press_keys("escape")
        assert_screen(terminal, "kids-pause")
        await terminal.press_keys("space")
        while not terminal.state.is_over:
            terminal.app.screen.handle_key_press("space")
        await terminal.wait_until_idle()
        assert_screen(terminal, "kids-5-won")


@pytest.mark.parametrize(
    ("game", "event_index", "steps"),
    [
        ("dice", 2, {"hand-out": "", "events": "e", "review": "v"}),
        ("words", 5, {"race": "", "verdict": "m", "end": "end", "review": "v"}),
    ],
    ids=["dice", "words"],
)
async def test_viewer_screens_fit(assert_screen, size, game, event_index, steps):
    async with run_local_app(
        lambda app: app.show_replay(load_fixture_replay(game), event_index), size
    ) as terminal:
        for name, keys in steps.items():
            await terminal.press_keys(*keys.split())
            assert_screen(terminal, f"viewer-{game}-{name}")


async def test_library_screens_fit(assert_screen, size, data_directory):
    write_replay_file(data_directory / "replays", 1, DICE_REPLAY_TEXT, "Ada Pip:easy Hoot:hard")
    write_server_replay_file(data_directory / "replays", 2, "b", "z", "a", seats="Ben 小明 Ada")
    write_replay_file(
        data_directory / "replays", 3, WORDS_REPLAY_TEXT, "Duchess:medium Ada Pip:easy"
    )
    async with run_local_app(lambda app: app.show_library(), size) as terminal:
        assert_screen(terminal, "library")
        await terminal.press_keys("f2")
        assert_screen(terminal, "record")
        set_server_user(terminal.app.services, "a")
        await terminal.app.push_screen(LeaderboardScreen())
        await terminal.wait_until_idle()
        assert_screen(terminal, "leaderboard")


async def test_drill_screens_fit(assert_screen, size):
    async with run_local_app(lambda app: app.push_screen(DiceDrillScreen(1)), size) as terminal:
        await terminal.advance_time(1)
        assert_screen(terminal, "drill-dice-1-puzzle")
        await terminal.press_keys(
            *"2" * terminal.app.screen._puzzle.editor.unassigned_count, "enter"
        )
        await terminal.advance_time(1)
        assert_screen(terminal, "drill-dice-2-marked")
        terminal.app.services.get_pack_catalog = lambda: PackCatalog((LONGEST_PROMPT_PACK,))
        await terminal.app.push_screen(WordsDrillScreen(1))
        await terminal.wait_until_idle()
        await terminal.press_keys(*"tea")
        assert_screen(terminal, "drill-words-1-spelling")
        await terminal.press_keys("enter")
        await terminal.advance_time(1)
        assert_screen(terminal, "drill-words-2-marked")
