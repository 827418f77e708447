"""The commands that read replays: `export`, `verify`, `replay` and `stats`."""

import gzip
import json

import pytest

from tests.support.replay_files import DICE_REPLAY_TEXT, WORDS_REPLAY_TEXT, write_replay_file
from tui.cli import main

parametrize_commands = pytest.mark.parametrize("command", ["verify", "export"])


@pytest.fixture
def run_cli(capsys):
    return lambda *arguments: (main(list(map(str, arguments))), *capsys.readouterr())


@pytest.fixture
def run_on_replay(run_cli, tmp_path, monkeypatch):
    def run_on_file(command, content):
        data = content if isinstance(content, bytes) else content.encode()
        (tmp_path / "game.jsonl").write_bytes(data)
        return run_cli(*command.split(), "game.jsonl")

    monkeypatch.chdir(tmp_path)
    return run_on_file


def get_first_lines(text, count):
    return "".join(text.splitlines(keepends=True)[:count])


def test_words_transcript_reports_each_round_and_result(run_on_replay):
    status, out, err = run_on_replay("export", WORDS_REPLAY_TEXT)
    heading, first_round, *_, ending = out.split("\n\n")
    assert (status, err, out.count("\nRound ")) == (0, "", 4)
    assert heading == "Stinker, 25 December 2026\nNorth, East and South"
    assert first_round.startswith("Round 1 of 4: A terrible name for a cruise ship\nNorth judges.")
    assert "\n- East: DEAD IN THE WATER!" in first_round
    assert first_round.endswith(
        "Winner: THE IRON NOODLE! (South, 11 points)\nScores: South 11, North 0, East 0"
    )
    assert ending == "East wins!\n"


def test_dice_transcript_reports_each_turn_with_chat_and_remarks(run_on_replay, tmp_path):
    text = DICE_REPLAY_TEXT.replace('"to":[0,1,1]', '"to":[0,1,1],"remark":"Share!"')
    chat = {1: {"type": "chat", "seat": 1, "text": "good luck"}}
    path = write_replay_file(tmp_path / "saved", 1, text, "Ada Ben Pip:easy", insert=chat)
    heading, first_turn, *_, ending = run_on_replay("export", path.read_text())[1].split("\n\n")
    assert heading.splitlines()[1:] == ["Ada, Ben and Pip (easy bot)", "Ben says “good luck”"]
    assert first_turn.splitlines() == [
        "Turn 1: Ada rolls 2 mud, 2 stinkers and 2 blanks.",
        "Ada gives 1 to Ben and 1 to Pip. (“Share!”)",
        "Dice left: Ada 2, Ben 7, Pip 7; 4 in the puddle",
    ]
    assert ending == "Pip wins!\n"


@pytest.mark.parametrize("text", [DICE_REPLAY_TEXT, WORDS_REPLAY_TEXT], ids=["dice", "words"])
def test_transcript_uses_no_whitespace_alignment(run_on_replay, text):
    assert not any(
        "  " in line or line[:1] == " " for line in run_on_replay("export", text)[1].split("\n")
    )


@pytest.mark.parametrize(("line_count", "read_count"), [(7, 0), (8, 0), (9, 1), (10, 2)])
def test_unfinished_round_exports_only_answers_already_read(run_on_replay, line_count, read_count):
    status, out, _ = run_on_replay("export", get_first_lines(WORDS_REPLAY_TEXT, line_count))
    assert (status, ("DEAD" in out) + ("NOODLE" in out)) == (0, read_count)
    assert out.endswith("\nThe game is unfinished.\n")


def test_corrupt_file_is_exported_up_to_invalid_line(run_on_replay):
    status, out, err = run_on_replay("export", WORDS_REPLAY_TEXT.replace('"round":3', '"round":9'))
    assert (status, out.count("Winner: ")) == (1, 2)
    assert out.endswith("\nThe replay breaks off here.\n")
    assert err == "game.jsonl: line 23: By the rules, `round` of prompt_drawn is 3 here.\n"


@parametrize_commands
def test_output_is_independent_of_encoding_compression_and_newlines(run_on_replay, command):
    resaved = gzip.compress(WORDS_REPLAY_TEXT.replace("\n", "\r\n\r\n").rstrip().encode("utf-16"))
    assert run_on_replay(command, resaved) == run_on_replay(command, WORDS_REPLAY_TEXT)


@parametrize_commands
def test_truncated_line_and_unknown_event_types_get_one_notice_each(run_on_replay, command):
    status, _, err = run_on_replay(
        command, WORDS_REPLAY_TEXT.replace("draft_changed", "sneezed")[:-9]
    )
    assert (status, err.count("game.jsonl: notice: "), err.count("\n")) == (0, 2, 2)


@parametrize_commands
def test_no_control_character_reaches_the_terminal(run_on_replay, command):
    out = run_on_replay(
        command, WORDS_REPLAY_TEXT.replace("East", "\\u001b[2JE\\r\\u009bast\\u0007")
    )[1]
    assert "East" in out
    assert out.replace("\n", "").isprintable()


@pytest.mark.parametrize("command", ["verify", "export", "replay"])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            DICE_REPLAY_TEXT.replace('"version":1', '"version":99'),
            "line 1: made by a newer version",
        ),
        (DICE_REPLAY_TEXT + "x" * 70_000, "line 34: over the limit of 64 kB"),
        (gzip.compress(b" " * 1_000_000) * 40, "it is over the limit of 32 MB"),
        ("", "line 1: the file is empty"),
    ],
    ids=["newer", "long line", "bomb", "empty"],
)
def test_invalid_replay_is_rejected_with_one_line_error(
    run_on_replay, tmp_path, command, content, cause
):
    status, out, err = run_on_replay(command, content)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert err.startswith(f"game.jsonl: {cause}")


def test_stats_reports_when_there_are_no_games(run_cli):
    assert run_cli("stats")[1].startswith("You have not finished a game yet.\nStart your record")
    assert json.loads(run_cli("stats", "--json")[1])["games"] == 0


@pytest.fixture
def two_games(data_directory):
    write_replay_file(data_directory / "replays", 1, DICE_REPLAY_TEXT, "Ada Pip:easy Musk:hard")
    return write_replay_file(data_directory / "replays", 2, WORDS_REPLAY_TEXT, "Pip:easy Ada Ben")


def test_stats_prints_player_statistics(run_cli, two_games):
    status, out, _ = run_cli("stats")
    assert (status, out.splitlines()[0]) == (0, "You have won 1 of 2 games (50%).")
    assert "  Musk          1 game: you won 0, it won 1\n" in out
    assert "  11  I AM ON MOON TIME\n      A bad excuse for being late\n" in out


def test_stats_json_skips_corrupt_file_with_notice(run_cli, two_games):
    (two_games.parent / "junk.jsonl").write_text("junk")
    status, out, err = run_cli("stats", "--json")
    printed = json.loads(out)
    assert (status, "left out 1 damaged replay" in err) == (0, True)
    assert printed.pop("hall_of_fame")[0] == {
        "prompt": "A bad excuse for being late",
        "answer": "I AM ON MOON TIME",
        "points": 11,
        "judge": "Ben",
        "started_at": "2026-03-02T12:00:00Z",
        "file": str(two_games),
        "round": 4,
    }
    assert printed == {
        "version": 1,
        **{"games": 2, "wins": 1, "streak": 1, "best_streak": 1, "rounds_won": 2},
        "by_game": {"dice": {"games": 1, "wins": 0}, "words": {"games": 1, "wins": 1}},
        "bots": [
            {"name": "Pip", "games": 2, "wins": 1, "losses": 0},
            {"name": "Musk", "games": 1, "wins": 0, "losses": 1},
        ],
        "levels": [
            {"bot": "easy", "games": 2, "wins": 1, "losses": 0},
            {"bot": "hard", "games": 1, "wins": 0, "losses": 1},
        ],
        "friends": [{"name": "Ben", "games": 1, "wins": 1, "losses": 0}],
        "daily": {"streak": 0, "best_streak": 0, "days": []},
        "drills": {"cards": 0, "best_ms": None, "puzzles": 0, "solved": 0, "best_streak": 0},
    }


def test_export_accepts_round_and_format_options(run_on_replay):
    status, out, _ = run_on_replay("export --round 2", WORDS_REPLAY_TEXT)
    assert (status, out.count("Round "), out.count("Winner: ")) == (0, 1, 1)
    assert run_on_replay("export --format html", WORDS_REPLAY_TEXT)[1].startswith("<!doctype html>")
    assert run_on_replay("export --round 5", WORDS_REPLAY_TEXT)[::2] == (
        2,
        "There is no round 5: that game has 4 rounds.\n",
    )
