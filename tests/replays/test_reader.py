import gzip
import json
import os
import re
import threading
import tracemalloc
from datetime import UTC, datetime

import pytest

from engine.errors import FileError
from replays.codec import encode_entry
from replays.file_reader import MAX_BYTES, MAX_LINE_BYTES
from replays.reader import read_replay
from tests.support.replay_files import DICE_REPLAY_TEXT, WORDS_REPLAY_TEXT


@pytest.fixture
def read_content(tmp_path):
    def write_and_read(content):
        path = tmp_path / "game.jsonl"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_replay(path)

    return write_and_read


def update_line(text, line_number, **fields):
    """Return the replay `text` with `fields` set in the event at the 1-based `line_number`."""
    lines = text.splitlines()
    lines[line_number - 1] = json.dumps(json.loads(lines[line_number - 1]) | fields)
    return "\n".join(lines) + "\n"


def take_lines(text, count):
    return "".join(text.splitlines(keepends=True)[:count])


def test_version_1_examples_load_completely(read_content):
    dice, words = read_content(DICE_REPLAY_TEXT), read_content(WORDS_REPLAY_TEXT)
    assert (len(dice.entries), dice.outcome, dice.failure) == (33, "won by South", None)
    assert (len(words.entries), words.states[-1].scores, words.failure) == (42, (11, 21, 11), None)


@pytest.mark.parametrize("text", [DICE_REPLAY_TEXT, WORDS_REPLAY_TEXT], ids=["dice", "words"])
def test_encoded_events_match_the_example_lines(read_content, text):
    written = [encode_entry(entry).decode() for entry in read_content(text).entries]
    assert written[1:] == text.splitlines(keepends=True)[1:]
    assert json.loads(written[0]) == json.loads(text.splitlines()[0]) | {
        "seed": None,
        "table": None,
    }


@pytest.mark.parametrize(
    "transform",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: "\n" + text.replace("\n", "\n  \n"),
        lambda text: text.rstrip(),
        lambda text: gzip.compress(text.encode()),
        lambda text: "\n".join(
            json.dumps(json.loads(x), sort_keys=True) for x in text.splitlines()
        ),
        lambda text: text.replace('"seq"', '"mood":{"a":[1]},"seq"'),
        lambda text: re.sub(r'(":\d+)', r"\1.0", text),
    ],
    ids=["crlf", "bom", "utf16", "blanks", "no newline", "gzip", "key order", "unknown", "3.0"],
)
def test_replay_loads_identically_in_any_encoding_or_json_formatting(read_content, transform):
    replay = read_content(transform(WORDS_REPLAY_TEXT))
    assert (replay.entries, replay.failure, replay.warnings) == (
        read_content(WORDS_REPLAY_TEXT).entries,
        None,
        [],
    )


def test_lines_of_unknown_type_are_skipped_with_one_warning(read_content):
    replay = read_content(WORDS_REPLAY_TEXT.replace("draft_changed", "sneezed"))
    assert replay.outcome == "won by East"
    assert replay.warnings == ["skipped 8 lines of unknown type: 'sneezed'"]


def test_file_truncated_at_any_byte_keeps_every_complete_line(read_content):
    data = take_lines(WORDS_REPLAY_TEXT, 10).replace("true story", "trüe 小 story").encode()
    for length in range(data.index(b"\n"), len(data)):
        replay = read_content(data[:length])
        complete_line_count = data[: length + 1].count(b"\n")
        assert (len(replay.entries), replay.failure) == (complete_line_count, None)
        assert bool(replay.warnings) == (b"\n" not in data[length - 1 : length + 1])


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (
            update_line(DICE_REPLAY_TEXT, 4, cards=[1, 7, 8]),
            4,
            "`cards` of turn_ended is [2, 7, 7]",
        ),
        (update_line(DICE_REPLAY_TEXT, 2, seat=1), 2, "It is North's turn"),
        (update_line(DICE_REPLAY_TEXT, 2, faces=["pear"]), 2, "'pear'"),
        (update_line(DICE_REPLAY_TEXT, 2, seat=True), 2, "Expected `int`"),
        (update_line(DICE_REPLAY_TEXT, 5, seq=9), 5, "`seq` should be 4"),
        (update_line(DICE_REPLAY_TEXT, 5, t=1), 5, "`t` falls"),
        (update_line(DICE_REPLAY_TEXT, 33, winners=[0]), 33, "`winners` of game_ended is [2]"),
        (update_line(DICE_REPLAY_TEXT, 2, type="tiles_passed"), 2, "rolled comes next"),
        (DICE_REPLAY_TEXT + DICE_REPLAY_TEXT, 34, "a second game"),
        (DICE_REPLAY_TEXT.replace('{"seq":7', '{"seq:7'), 8, "not valid JSON"),
        (take_lines(DICE_REPLAY_TEXT, 2) + "[1]\n", 3, "JSON object"),
        (take_lines(DICE_REPLAY_TEXT, 2) + "[" * 30_000 + "\n", 3, "nested too deeply"),
        (update_line(WORDS_REPLAY_TEXT, 11, points=12), 11, "`points` of round_won is 11"),
        (update_line(WORDS_REPLAY_TEXT, 5, tiles="DEADINTHEWATER"), 5, "too few"),
        (update_line(WORDS_REPLAY_TEXT, 5, seat=-1), 5, "no seat -1"),
        (update_line(WORDS_REPLAY_TEXT, 4, seat=3), 4, "no seat 3"),
        (update_line(WORDS_REPLAY_TEXT, 3, round=2), 3, "`round` of prompt_drawn is 1"),
        (update_line(WORDS_REPLAY_TEXT, 42, scores=[11, 99, 11]), 42, "`scores`"),
    ],
    ids=lambda value: "" if len(str(value)) > 50 else None,
)
def test_invalid_line_is_reported_and_earlier_entries_are_kept(read_content, text, line, cause):
    replay = read_content(text)
    assert (replay.failure.line, len(replay.entries)) == (line, line - 1)
    assert cause in replay.failure.cause


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("hello\n", "line 1: not valid JSON"),
        ('{\n  "seq": 0\n}\n', "line 1: a replay has one event a line"),
        ('[{"seq": 0}]', "line 1: a replay has one event a line"),
        ('{"a": 1}\n', "line 1: not a Stinker replay"),
        (
            update_line(DICE_REPLAY_TEXT, 1, version=3, players="new"),
            "line 1: made by a newer version",
        ),
        (update_line(DICE_REPLAY_TEXT, 1, version=0), "line 1: `version` must be from 1 to 2"),
        (update_line(DICE_REPLAY_TEXT, 1, game="chess"), "line 1: `game` must be dice or words"),
        (update_line(DICE_REPLAY_TEXT, 1, players=[]), "line 1: .* 2 to 5 players"),
        (update_line(DICE_REPLAY_TEXT, 3, note="x" * 70_000), "line 3: over the limit of 64 kB"),
        ("\r\n\n\r" + "x" * 70_000, "line 4: over the limit of 64 kB"),
        (
            update_line(DICE_REPLAY_TEXT, 1, started_at="0001-01-01T00:00:00+09:00"),
            "line 1: `started_at`",
        ),
        (b"\x1f\x8b" + b"junk" * 9, "gzip data is damaged"),
    ],
    ids=lambda value: "" if len(value) > 45 else None,
)
def test_file_that_is_not_a_replay_is_rejected_with_its_cause(read_content, content, message):
    with pytest.raises(FileError, match=message):
        read_content(content)


def test_control_characters_in_a_file_are_stripped(read_content):
    replay = read_content(WORDS_REPLAY_TEXT.replace("North", "\\u001b[2JNo\\u009brth\\u202e"))
    assert replay.names[0] == "North"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_error_line_number_counts_blank_lines(read_content, line_end):
    text = "\n" + update_line(DICE_REPLAY_TEXT, 3, seq=9).replace("\n", "\n \n")
    assert read_content(text.replace("\n", line_end)).failure.line == 6


@pytest.mark.parametrize("timestamp", ["2026-01-02T03:00:00", "2026-01-02T12:00:00+09:00"])
def test_a_date_with_another_zone_or_none_is_read_as_utc(read_content, timestamp):
    started = read_content(update_line(DICE_REPLAY_TEXT, 1, started_at=timestamp)).header.started_at
    assert (started, started.tzinfo) == (datetime(2026, 1, 2, 3, tzinfo=UTC), UTC)


def test_line_of_exactly_the_maximum_length_is_read(read_content):
    first, rest = DICE_REPLAY_TEXT.split("\n", 1)
    assert read_content(first.ljust(MAX_LINE_BYTES) + "\n" + rest).outcome == "won by South"


def measure_peak_memory(action):
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def get_read_error(path):
    with pytest.raises(FileError) as exception_info:
        read_replay(path)
    return str(exception_info.value)


def test_oversized_gzip_content_is_rejected_with_bounded_memory(tmp_path):
    bomb = tmp_path / "bomb.jsonl.gz"
    bomb.write_bytes(gzip.compress(b"\n" * 4_000_000) * 1000)
    assert measure_peak_memory(lambda: get_read_error(bomb)) < MAX_BYTES / 4
    assert "over the limit of 32 MB" in get_read_error(bomb)


def test_oversized_file_is_rejected_without_being_read(tmp_path):
    with (huge := tmp_path / "huge.jsonl").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    assert measure_peak_memory(lambda: get_read_error(huge)) < MAX_BYTES / 100
    assert "over the limit of 32 MB" in get_read_error(huge)


def test_file_of_blank_lines_uses_little_more_memory_than_its_size(tmp_path):
    path, replays = tmp_path / "blank.jsonl", []
    path.write_bytes(DICE_REPLAY_TEXT.encode().ljust(MAX_BYTES, b"\n"))
    assert measure_peak_memory(lambda: replays.append(read_replay(path))) < 1.2 * MAX_BYTES
    assert replays[0].outcome == "won by South"


def test_directory_is_rejected(tmp_path):
    assert get_read_error(tmp_path) in ("Is a directory", "Permission denied")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this system has no named pipes")
def test_pipe_is_read_with_a_writer_and_does_not_block_without_one(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.jsonl")
    assert get_read_error(pipe) == "line 1: the file is empty"
    writer = pipe.open("r+b", buffering=0)

    def write_and_close():
        with writer:
            # More than the pipe's buffer holds.
            writer.write(DICE_REPLAY_TEXT.encode() + b"\n" * 2_000_000)

    threading.Thread(target=write_and_close, daemon=True).start()
    assert read_replay(pipe).outcome == "won by South"
