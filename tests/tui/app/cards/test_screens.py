"""The card editor screens, in the full app."""

import pytest
from textual import events

from engine.words.cards import Card
from engine.words.events import JudgingMode
from engine.words.pack_loader import load_pack
from tests.support.games import FIXTURE_DIRECTORY
from tests.support.server import create_room_with_players, play_until, run_remote_app
from tests.support.terminal import create_words_launcher, run_local_app
from tui.rooms.card_stores import RoomCardStore
from tui.storage.card_store import CardEdit

SIZES = [(80, 24), (40, 18), (40, 31)]
PACK_TEXT = """\
What Grandpa keeps in the shed
  a smaller shed
  his real teeth
What the dog thinks about Aunt Meg, and why he will not go into her kitchen on Sundays
"""

parametrize_sizes = pytest.mark.parametrize("size", SIZES, ids=lambda size: "{}x{}".format(*size))


@pytest.fixture
def pack_path(data_directory):
    (data_directory / "cards").mkdir(parents=True)
    (path := data_directory / "cards" / "ours.txt").write_text(PACK_TEXT)
    return path


@pytest.fixture
def assert_snapshot(snapshot, size):
    snapshot.snapshot_dir = FIXTURE_DIRECTORY.parent / "snapshots" / "{}x{}".format(*size)
    return lambda terminal, name: snapshot.assert_match(terminal.text, f"cards-{name}.txt")


async def paste_text(terminal, text):
    terminal.app.post_message(events.Paste(text))
    await terminal.wait_until_idle()
    await terminal.wait_until_idle()


async def open_pack_list(terminal):
    await terminal.press_keys("w")
    await terminal.wait_until_idle()


@parametrize_sizes
async def test_card_editor_screens_match_snapshots(pack_path, assert_snapshot, size):
    pack_path.with_name("broken.toml").write_text("[[card]]\nprompt = 3\n")
    async with run_local_app(size=size) as terminal:
        await open_pack_list(terminal)
        await terminal.press_keys("down")
        assert_snapshot(terminal, "packs")
        await terminal.press_keys("down", "enter", "up")
        assert_snapshot(terminal, "pack")
        await terminal.press_keys("up", "tab")
        assert_snapshot(terminal, "examples")
        await terminal.press_keys("tab")
        await paste_text(terminal, f"Our list:\n- Our [b]boat[/]\n- {'long ' * 40}\n")
        assert_snapshot(terminal, "pasted")


@pytest.mark.slow
async def test_pack_can_be_created_renamed_deleted_restored_and_played(data_directory):
    path = data_directory / "cards" / "our-cards.toml"
    async with run_local_app() as terminal:
        await open_pack_list(terminal)
        await terminal.press_keys("enter", "enter")
        # Posted in one batch, as a terminal without bracketed paste sends it.
        for key in "a\rb\rc\r":
            terminal.app.post_message(events.Key(*(("enter", key) if key == "\r" else (key, key))))
        await terminal.press_keys("escape")
        await terminal.wait_until_idle()
        await terminal.press_keys("r", "!", "enter", "ctrl+d")
        assert not path.exists()
        await terminal.press_keys("f2")
        assert load_pack(path).name == "Our cards!"
        await terminal.press_keys("p", "enter")
        assert (terminal.table.header.table.packs, terminal.state.rules.rounds) == (
            ("our-cards",),
            3,
        )


@pytest.mark.slow
async def test_f3_previews_bot_answers_from_card_examples(pack_path):
    pack_path.write_text("Our boat\n  tea\n")
    async with run_local_app(size=(40, 18)) as terminal:
        await open_pack_list(terminal)
        await terminal.press_keys("down", "enter", "f3")
        assert " TEA " in terminal.text
        assert "100% of racks" in terminal.text
        await terminal.press_keys("x")
        assert "The bots say" not in terminal.text


@parametrize_sizes
async def test_answers_saved_as_examples_reach_pack_file_and_rematch_deck(
    pack_path, assert_snapshot, size
):
    pack_path.write_text("What Grandpa keeps in the shed\n" + "".join(f"  {c}a\n" for c in "hmnpt"))
    launcher = create_words_launcher(
        packs=(load_pack(pack_path),), rounds=2, judging=JudgingMode.VOTE, motion=False
    )
    async with run_local_app(launcher, size) as terminal:
        play_until(
            terminal.table, terminal.clock, terminal.app.screen.controller.client.acknowledge_pause
        )
        answer_texts = [
            a.text.lower() for r in terminal.state.results for a in r.answers if a.seat == 0
        ]
        await terminal.advance_time(30)
        assert "keep" in terminal.text
        terminal.app.clear_notifications()
        await terminal.press_keys("k")
        assert_snapshot(terminal, "keeping")
        for text in answer_texts:  # only the first, which won, starts ticked
            await terminal.click_text(text.upper())
        await terminal.press_keys("enter")
        assert load_pack(pack_path).cards[0].examples[5:] == (answer_texts[1],)
        terminal.app.screen.session.request_rematch()
        await terminal.wait_until_idle()
        assert terminal.table.deck.get_card("What Grandpa keeps in the shed").examples[5:] == (
            answer_texts[1],
        )


@parametrize_sizes
async def test_host_sees_submitted_room_cards_until_game_starts(
    room_service, assert_snapshot, size
):
    room, ada, ben = create_room_with_players(room_service, "words", "Ada", "Ben")
    async with run_remote_app(room_service, ada, size) as terminal:
        await terminal.press_keys("w")
        await paste_text(terminal, "Our boat\nOur car\n")
        RoomCardStore(room, ben).apply_edits([CardEdit(None, Card("Why Ada is always late"))])
        await terminal.press_keys("home")
        assert_snapshot(terminal, "tonight")
        room.start_game()
        await terminal.wait_until_idle()
        assert terminal.app.screen.session.game_id == "words"
