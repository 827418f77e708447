"""Hotseat play in the full app: handover screens, pausing and resuming."""

import pytest

from ai.game_setup import WordsSetup
from engine.words.events import JudgingMode
from replays.replay import Replay
from tests.support.games import FIXTURE_DIRECTORY, PLAYER_NAMES, THREE_CARD_PACK, build_players
from tests.support.terminal import run_local_app


def create_hotseat_launcher(human_count=3, bots=0, **rules):
    """Return a callback that starts a one-round hotseat game in the app that it is given."""
    players = build_players(PLAYER_NAMES[:human_count], bots)
    setup = WordsSetup(
        players=players, seed=1, packs=(THREE_CARD_PACK,), rounds=1, is_hotseat=True, **rules
    )
    return lambda app: app.start_new_game(setup)


async def dismiss_handover(terminal):
    await terminal.advance_time(2)  # wait for the deal animation
    await terminal.advance_time(1)
    await terminal.press_keys("enter")


async def play_turn(terminal, pitch=""):
    await dismiss_handover(terminal)
    await terminal.advance_time(3)
    await terminal.press_keys(
        *terminal.state.racks[terminal.table.keyboard_seat][:2], "enter", *pitch, "enter"
    )


@pytest.mark.slow
@pytest.mark.parametrize("size", [(80, 24), (40, 18)], ids=lambda size: "{}x{}".format(*size))
async def test_handover_screens_match_snapshots(snapshot, size):
    snapshot.snapshot_dir = FIXTURE_DIRECTORY.parent / "snapshots" / "sofa" / "{}x{}".format(*size)
    async with run_local_app(create_hotseat_launcher(2, 10), size) as terminal:
        await play_turn(terminal)
        snapshot.assert_match(terminal.text, "pass.txt")
        await play_turn(terminal)
        snapshot.assert_match(terminal.text, "times.txt")


async def test_readings_wait_for_handover_dismissal_even_after_pause():
    async with run_local_app(create_hotseat_launcher(judging=JudgingMode.ROTATING)) as terminal:
        await play_turn(terminal, "xq")
        assert "xq" not in terminal.text + str(list(terminal.app.screen.get_accessible_text()))
        await play_turn(terminal)
        await terminal.press_keys("escape")
        await terminal.press_keys("enter")
        await terminal.advance_time(60)
        assert ("The race is over." in terminal.text, terminal.state.read) == (True, ())
        await terminal.press_keys("enter")
        await terminal.advance_time(60)
        assert "xq" in terminal.text


@pytest.mark.slow
async def test_game_resumes_at_handover_with_all_seats_and_allows_rematch(data_directory):
    async with run_local_app(create_hotseat_launcher(motion=False)) as terminal:
        await play_turn(terminal, "xq")
        await dismiss_handover(terminal)
        await terminal.type_text(draft := terminal.state.racks[1][:3])
        await terminal.advance_time(7)
        await terminal.press_keys("escape")
        assert f"{PLAYER_NAMES[1]}, press Enter" in " ".join(terminal.text.split())
    (path,) = (data_directory / "replays").glob("*.jsonl")
    async with run_local_app(lambda app: app.resume_saved_game(path)) as terminal:
        assert (terminal.app.screen.controller.handover.headline, terminal.table.human_seats) == (
            PLAYER_NAMES[1],
            [0, 1, 2],
        )
        await dismiss_handover(terminal)
        assert terminal.app.screen.controller.tray_editor.tray.line.text == draft
        await terminal.press_keys("enter", "enter")
        await play_turn(terminal)
        assert terminal.state.judge == 1
        for _ in range(3):
            await dismiss_handover(terminal)
        assert terminal.state.is_over
        await terminal.press_keys("r")
        assert (terminal.app.screen.controller.handover.headline, terminal.table.human_seats) == (
            PLAYER_NAMES[0],
            [0, 1, 2],
        )


async def test_branching_from_replay_discards_drafts_of_unfinished_round():
    async with run_local_app(create_hotseat_launcher(motion=False)) as terminal:
        await play_turn(terminal)
        replay = Replay.from_entries(terminal.table.header, terminal.table.log[1:])
        assert replay.states[-1].drafts[0]
        terminal.app.play_from_replay(replay, len(replay.entries) - 1, 0)
        await terminal.wait_until_idle()
        assert (terminal.state.prompt, terminal.state.drafts[0]) == (replay.states[-1].prompt, "")
