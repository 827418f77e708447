"""Following a replay file in the viewer while it is being written."""

import pytest

from replays.reader import ReplayFollower
from tests.support.games import FIXTURE_DIRECTORY
from tests.support.terminal import run_local_app
from tui.app.viewer.follow import create_follow_screen
from tui.cli import main

WORDS_LINES = (FIXTURE_DIRECTORY / "words-3.jsonl").read_bytes().splitlines(keepends=True)
DICE_LINES = (FIXTURE_DIRECTORY / "dice-3.jsonl").read_bytes().splitlines(keepends=True)


@pytest.fixture
def replay_path(tmp_path):
    return tmp_path / "live.jsonl"


def open_follower(file, lines):
    file.write_bytes(b"".join(lines))
    follower = ReplayFollower(file)
    return run_local_app(
        lambda app: app.replace_all_screens(create_follow_screen(follower, follower.read_latest()))
    )


async def wait_for_poll(terminal):
    await terminal.advance_time(0.25)
    await terminal.wait_until_idle()  # reading the file starts the analysis worker


async def write_file_and_poll(terminal, file, lines):
    file.write_bytes(b"".join(lines))
    await wait_for_poll(terminal)


async def test_viewer_tracks_new_events_unless_user_stepped_back(replay_path):
    async with open_follower(replay_path, DICE_LINES[:5]) as terminal:
        await write_file_and_poll(terminal, replay_path, [*DICE_LINES[:8], DICE_LINES[8][:20]])
        assert "7/7" in terminal.text
        assert "● live" in terminal.text
        assert "cut short" not in terminal.text
        await terminal.press_keys("left")
        await write_file_and_poll(terminal, replay_path, DICE_LINES[:12])
        assert "6/11" in terminal.text
        assert "5 behind" in terminal.text
        await terminal.press_keys("end")
        await write_file_and_poll(terminal, replay_path, DICE_LINES)
        assert "★ 1st ★" in terminal.text
        assert not any(timer.callback for timer in terminal.clock._timers)


async def test_round_is_revealed_only_after_verdict(replay_path):
    async with open_follower(replay_path, WORDS_LINES[:8]) as terminal:
        await terminal.press_keys("e")
        assert "DEAD" not in terminal.text
        await write_file_and_poll(terminal, replay_path, WORDS_LINES[:11])
        assert "could have made" in terminal.text
        await terminal.press_keys("home")
        assert "spells DEAD" in terminal.text


async def test_unchanged_file_causes_no_read_or_redraw(replay_path, monkeypatch):
    async with open_follower(replay_path, DICE_LINES[:5]) as terminal:
        calls = []
        monkeypatch.setattr(ReplayFollower, "read_latest", calls.append)
        monkeypatch.setattr(terminal.app.screen, "redraw_screen", lambda: calls.append("draw"))
        await terminal.advance_time(60)
        assert calls == []


async def test_viewer_survives_truncated_deleted_corrupt_and_replaced_file(replay_path):
    async with open_follower(replay_path, DICE_LINES[:20]) as terminal:
        await write_file_and_poll(terminal, replay_path, DICE_LINES[:6])
        assert "5/5" in terminal.text
        replay_path.unlink()
        await wait_for_poll(terminal)
        assert "file lost" in terminal.text
        assert "5/5" in terminal.text
        await write_file_and_poll(
            terminal, replay_path, [*DICE_LINES[:9], b"junk\n", DICE_LINES[10]]
        )
        assert "Line 10 is broken" in terminal.text
        await write_file_and_poll(terminal, replay_path, WORDS_LINES[:3])
        assert "cruise ship" in terminal.text
        await write_file_and_poll(terminal, replay_path, WORDS_LINES[:4])
        assert "3/3" in terminal.text


async def test_viewer_waits_for_complete_header_line(replay_path):
    async with open_follower(replay_path, []) as terminal:
        await write_file_and_poll(terminal, replay_path, [DICE_LINES[0][:30]])
        assert "Waiting for the game to begin" in terminal.text
        await write_file_and_poll(terminal, replay_path, DICE_LINES[:2])
        assert "1/1" in terminal.text


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "No such file"), (b"junk", "line 1"), (b"{}\n", "not a Stinker")]
)
def test_following_invalid_file_prints_one_line_error(replay_path, capsys, content, cause):
    if content:
        replay_path.write_bytes(content)
    assert main(["replay", "--follow", str(replay_path)]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_follow_without_file_is_usage_error(capsys):
    assert main(["replay", "--follow"]) == 2
    assert "needs the FILE" in capsys.readouterr().err


async def test_followed_vote_hides_choices_and_authors_until_verdict(replay_path):
    lines = (FIXTURE_DIRECTORY / "version-2" / "vote.jsonl").read_bytes().splitlines(keepends=True)
    verdict_index = next(index for index, line in enumerate(lines) if b"round_won" in line)
    first_vote_index = next(index for index, line in enumerate(lines) if b"vote_cast" in line)
    async with open_follower(replay_path, lines[: first_vote_index + 1]) as terminal:
        await terminal.press_keys("e")
        assert "has voted." in terminal.text
        assert " reads " not in terminal.text
        await write_file_and_poll(terminal, replay_path, lines[: verdict_index + 1])
        assert "votes for HE MARRIED AN OWL" in terminal.text
