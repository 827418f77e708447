"""Every reader of a mutated replay gets either a legal game or an error with a line number."""

import json
from contextlib import closing
from random import Random

import pytest

from engine.errors import FileError
from replays.catalog import ReplayCatalog
from replays.export import iter_transcript_lines
from replays.reader import read_replay
from replays.replay import Replay
from tests.support.games import FIXTURE_DIRECTORY
from tests.support.replay_files import (
    DICE_REPLAY_TEXT,
    VERSION_1_REPLAY_PATHS,
    WORDS_REPLAY_TEXT,
    register_server_games,
)
from tui.cli.stats import print_statistics
from tui.storage.services import create_local_services

FILES = [
    *VERSION_1_REPLAY_PATHS,
    FIXTURE_DIRECTORY / "words-table-events.jsonl",
    *sorted(FIXTURE_DIRECTORY.glob("version-2/*.jsonl")),
]
GAMES = [
    text.splitlines()
    for text in (DICE_REPLAY_TEXT, WORDS_REPLAY_TEXT, *(path.read_text("utf-8") for path in FILES))
]
MUTANT_COUNT = 80  # per mutation function

OTHER_TYPES = ["null", "true", '"7"', "1.5", "[]", "[[]]", "[null]", "{}", '""', "0", "[0,0,0]"]
NUMBERS = ["-1", "6", "99", str(2**31), str(2**63), str(-(2**64)), "9" * 400, "9" * 9000, "1e999"]
TEXTS = [
    r'"\ud800"', r'"a\udfffb"', r'"\ud83d\u0041"', r'"\u001b]0;x\u0007\u001b[2J"', r'"\u0000"',
    r'"a\r\nb\u2028\u202e"', '"[bold]%s{0}"', '"../../x"', '"小\U0001f437"', f'"{"W" * 5000}"',
]  # fmt: skip
DATES = [
    "0001-01-01T00:00:00Z", "0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59.9999999Z",
    "9999-12-31T23:59:59-23:59", "0000-01-01T00:00:00Z", "1969-12-31T23:59:59", "2026-02-30T00:00Z",
    "2016-12-31T23:59:60Z", "2026-12-25", "25/12/2026", "",
]  # fmt: skip


def iter_locations(value):
    """Yield every (container, key) in the JSON `value`, except the many counts under `bag`."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list) and key != "bag":
            yield from iter_locations(value[key])


def replace_value(lines, rng, raw_json, predicate=lambda key, value: True, line_index=None):
    """Replace one random value that satisfies `predicate(key, value)` with `raw_json`.

    If `line_index` is None, the header is chosen about as often as all the other lines together.
    """
    line_index = rng.choice([0, rng.randrange(len(lines))]) if line_index is None else line_index
    event = json.loads(lines[line_index])
    container, key = rng.choice([(w, k) for w, k in iter_locations(event) if predicate(k, w[k])])
    container[key] = "@@"
    lines[line_index] = json.dumps(event).replace('"@@"', raw_json)


def renumber_lines(lines):
    """Make `seq` and `t` consecutive, so that only the game rules can detect the mutation."""
    lines[:] = [json.dumps(json.loads(x) | {"seq": n, "t": n}) for n, x in enumerate(lines)]


def drop_line(lines, rng):
    del lines[rng.randrange(len(lines))]
    if rng.random() < 0.8:
        renumber_lines(lines)


def swap_lines(lines, rng):
    a, b = rng.sample(range(len(lines)), 2)
    lines[a], lines[b] = lines[b], rng.choice([lines[a], lines[b]])
    if rng.random() < 0.8:
        renumber_lines(lines)


def drop_field(lines, rng):
    event = json.loads(lines[line_index := rng.choice([0, rng.randrange(len(lines))])])
    container, key = rng.choice(list(iter_locations(event)))
    del container[key]
    lines[line_index] = json.dumps(event)


def change_value_type(lines, rng):
    replace_value(lines, rng, rng.choice(OTHER_TYPES))


def change_event_type(lines, rng):
    other = json.loads(rng.choice(rng.choice(GAMES)))["type"]
    replace_value(lines, rng, f'"{other}"', lambda key, _: key == "type", rng.randrange(len(lines)))


def insert_deep_nesting(lines, rng):
    depth = rng.choice([50, 400, 990, 9000])
    replace_value(
        lines, rng, rng.choice(["[" * depth + "]" * depth, '{"":' * depth + "0" + "}" * depth])
    )


def insert_extreme_number(lines, rng):
    replace_value(lines, rng, rng.choice(NUMBERS), lambda _, value: type(value) is int)


def insert_unusual_text(lines, rng):
    replace_value(lines, rng, rng.choice(TEXTS), lambda _, value: isinstance(value, str))


def insert_extreme_date(lines, rng):
    replace_value(
        lines, rng, f'"{rng.choice(DATES)}"', lambda key, _: key == "started_at", line_index=0
    )


def replace_byte(lines, rng):
    line = lines[line_index := rng.randrange(len(lines))]
    offset = rng.randrange(len(line))
    byte = bytes([rng.randrange(256)]).decode(errors="surrogateescape")
    lines[line_index] = line[:offset] + byte + line[offset + 1 :]


def write_lines(path, lines):
    path.write_bytes("".join(f"{line}\n" for line in lines).encode(errors="surrogateescape"))
    return path


def find_replay_error(path):
    """Return the error from reading `path`, or None. Assert that what does load is consistent."""
    try:
        replay = read_replay(path)
    except FileError as error:
        return error
    assert Replay.from_entries(replay.header, replay.entries[1:]).states == replay.states
    assert all(line.isprintable() for line in iter_transcript_lines(replay))
    return replay.failure


@pytest.mark.parametrize(
    "mutate",
    [
        *(drop_line, swap_lines, drop_field, change_value_type, change_event_type),
        *(
            insert_deep_nesting,
            insert_extreme_number,
            insert_unusual_text,
            insert_extreme_date,
            replace_byte,
        ),
    ],
)
def test_mutated_replay_is_a_legal_game_or_an_error_with_a_line_number(
    mutate, data_directory, capsys
):
    rng, directory, errors = Random(mutate.__name__), data_directory / "replays", {}
    directory.mkdir(parents=True)
    for number in range(MUTANT_COUNT):
        mutate(lines := list(rng.choice(GAMES)), rng)
        path = write_lines(directory / f"{number}.jsonl", lines)
        if failure := find_replay_error(path):
            assert 1 <= failure.line <= len(lines) + 1
            assert str(failure).isprintable()
        errors[path] = str(failure or "")
    assert any(errors.values())

    catalog = ReplayCatalog(directory, data_directory / "cache" / "library.sqlite")
    catalog.refresh_index()
    assert {game.path: game.error for game in catalog.list_games(None)} == errors
    catalog, results = register_server_games(catalog)
    assert not any(game.error for game in catalog.list_games(""))
    assert all(entry.wins <= entry.games for entry in results.get_leaderboard())
    print_statistics(as_json=True)
    with closing(create_local_services()) as services:
        statistics = services.prepare_statistics_query()()
    assert json.loads(capsys.readouterr().out)["games"] == statistics.total.games


def test_altered_score_is_reported_at_its_line(tmp_path):
    score_fields = ("points", "scores", "winners", "cards", "mud", "apple", "count")
    rng = Random(1)
    for _ in range(MUTANT_COUNT):
        events = [json.loads(line) for line in rng.choice(GAMES)]
        line_index, key = rng.choice(
            [(n, key) for n, e in enumerate(events) for key in score_fields if key in e]
        )
        container = events[line_index]
        if isinstance(container[key], list):
            container, key = container[key], rng.randrange(len(container[key]))
        container[key] += rng.choice([-1, 1, 50])
        path = write_lines(tmp_path / "forged.jsonl", map(json.dumps, events))
        assert find_replay_error(path).line == line_index + 1
