"""Viewing replays of games with house rules, and of games that were ended early."""

import pytest

from engine.events import GameStopped, LogEntry, SeatTaken, TableInfo
from engine.words.events import RoundWon, StinkerCalled, VoteCast
from replays.export import iter_transcript_lines
from tests.support.games import FIXTURE_DIRECTORY, start_words_table
from tests.support.house_rule_games import build_replay, generate_random_replay, play_until
from tests.support.replays import (
    find_event_indexes,
    simulate_dice_replay,
    truncate_replay,
    with_header,
)
from tests.support.terminal import run_local_app


def create_vote_replay(player_count=12, **rules):
    table, clock = start_words_table(player_count, (), rounds=1, judging="vote", **rules)
    play_until(table, clock)
    return build_replay(table)


def open_viewer(replay, event_index, size=(80, 24)):
    return run_local_app(lambda app: app.show_replay(replay, event_index), size)


@pytest.mark.parametrize("size", [(80, 24), (40, 18)], ids="{0[0]}x{0[1]}".format)
async def test_all_twelve_answers_are_visible(size, snapshot):
    snapshot.snapshot_dir = (
        FIXTURE_DIRECTORY.parent / "snapshots" / "viewer" / "{}x{}".format(*size)
    )
    replay = create_vote_replay()
    async with open_viewer(replay, find_event_indexes(replay, VoteCast)[4], size) as terminal:
        assert all(answer.text in terminal.text for answer in replay.states[-1].read)
        snapshot.assert_match(terminal.text, "votes.txt")
        await terminal.press_keys("v", "left")
        snapshot.assert_match(terminal.text, "votes-review.txt")


async def test_player_perspective_hides_other_trays():
    replay = create_vote_replay(3, hidden=True)
    first, second, _ = (answer.text for answer in replay.states[-1].yelled_answers)
    async with open_viewer(replay, find_event_indexes(replay, StinkerCalled)[1]) as terminal:
        for key, expected_visibility in (
            ("1", (True, True)),
            ("p", (True, False)),
            ("tab", (False, True)),
        ):
            await terminal.press_keys(key)
            letters = terminal.text.replace(" ", "").replace("▐", "").replace("▌", "")
            assert (first in letters, second in letters) == expected_visibility
        assert "as Ben saw it" in terminal.text


async def test_branching_into_twelfth_seat_works_during_vote():
    replay = create_vote_replay()
    async with open_viewer(replay, find_event_indexes(replay, VoteCast)[2]) as terminal:
        await terminal.press_keys("t", "up", "enter")
        assert terminal.table.human_seats == [11]
        assert terminal.table.header.version == 2
        assert terminal.state.voted_seats[:3] == (0, 1, 2)


@pytest.mark.slow
@pytest.mark.parametrize("size", [(80, 24), (40, 18), (84, 16), (160, 45)])
@pytest.mark.parametrize(
    "options",
    [
        {"judging": "vote", "hidden": True, "seconds": 2, "size": 12, "seed": 4},
        {"judging": "rotating", "seconds": 1, "size": 3, "seed": 2},
        {"judging": "slowest", "hidden": True, "size": 7, "seed": 3, "is_hotseat": True},
    ],
)
async def test_every_event_of_randomized_game_renders(options, size):
    replay = generate_random_replay(**options)
    async with open_viewer(replay, 0, size) as terminal:
        for _ in range(2):
            for index in range(len(replay.entries)):
                terminal.app.screen.seek_to(index)
                terminal.app.screen.redraw_screen()
                if index % 8 == 0 or isinstance(replay.entries[index].event, RoundWon):
                    await terminal.wait_until_idle()
            await terminal.press_keys("p")
        await terminal.press_keys("e", "up", "up", "v", *["down", "right"] * 3)
        assert "REVIEW" in terminal.text


@pytest.mark.parametrize(("event_count", "kids"), [(1, False), (3, True), (22, False)])
async def test_dice_game_ended_early_shows_no_winner(event_count, kids):
    replay = with_header(
        truncate_replay(simulate_dice_replay(), event_count), table=TableInfo(kids=kids)
    )
    for event in (SeatTaken(1, "Zed"), GameStopped(())):
        replay.append_entry(LogEntry(0, 0, event))
    async with open_viewer(replay, len(replay.entries) - 1) as terminal:
        assert "ended early" in terminal.text
        assert not any(phrase in terminal.text for phrase in ("won with", "wins"))
        await terminal.press_keys("v")
        assert "2 Zed" in terminal.text
    assert list(iter_transcript_lines(replay))[-1] == "The game was ended early."
