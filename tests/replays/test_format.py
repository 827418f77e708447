"""The published replay format. The files in fixtures/ are never rewritten."""

import json
import re
import shutil
import subprocess

import pytest
from jsonschema import Draft202012Validator

from engine.dice.events import StinkersGiven
from engine.errors import FileError
from engine.events import Chat, Player, SeatChanged, TableInfo, get_type_name
from replays.codec import EVENT_TYPES
from replays.reader import read_replay
from replays.schema import build_schema
from replays.summary import EXAMPLES_DIRECTORY
from tests.support.games import FIXTURE_DIRECTORY
from tests.support.replay_files import DICE_REPLAY_TEXT, VERSION_1_REPLAY_PATHS, WORDS_REPLAY_TEXT

DOCS = FIXTURE_DIRECTORY.parent.parent / "docs"
PUBLISHED_SCHEMA = json.loads((DOCS / "replay.schema.json").read_text())
FORMAT_PAGE = (DOCS / "internals" / "replay-format.md").read_text("utf-8")
VALIDATOR = Draft202012Validator(PUBLISHED_SCHEMA)
DICE_FIXTURE, WORDS_FIXTURE = VERSION_1_REPLAY_PATHS
TABLE_EVENTS_FIXTURE = FIXTURE_DIRECTORY / "words-table-events.jsonl"
VOTE_FIXTURE, ROTATING_FIXTURE = (
    FIXTURE_DIRECTORY / "version-2" / f"{n}.jsonl" for n in ("vote", "rotating")
)
PARTY_FIXTURES = [TABLE_EVENTS_FIXTURE, VOTE_FIXTURE, ROTATING_FIXTURE]


def test_version_1_dice_fixture_loads():
    replay = read_replay(DICE_FIXTURE)
    assert (len(replay.entries), replay.failure, replay.warnings) == (28, None, [])
    assert (replay.outcome, replay.states[-1].cards) == ("won by Whiff", (5, 3, 0))
    assert (replay.header.seed, replay.header.players[2]) == (5, Player("Whiff", "grudge"))
    assert replay.header.table == TableInfo(origin="local", characters=(None, "Duchess", "Whiff"))
    assert replay.entries[7].event == StinkersGiven(1, (2, 0, 0), "Hmm. Hmm. Aha! Ada.")


def test_version_1_words_fixture_loads():
    replay = read_replay(WORDS_FIXTURE)
    table, events = replay.header.table, [entry.event for entry in replay.entries]
    assert (len(events), replay.failure, replay.warnings) == (48, None, [])
    assert (replay.outcome, replay.states[-1].scores) == ("won by Hoot", (20, 0, 27))
    assert (replay.names, replay.header.seed) == (["Ada", "Zoë", "Hoot"], 11)
    assert (table.origin, table.private, table.user_ids[1:]) == (
        "server",
        True,
        ("c84be01d92a6f350", None),
    )
    assert (table.pace, table.packs) == ("fast", ("animals", "food"))
    assert {Chat(1, "Good luck, all"), SeatChanged(1, "medium"), SeatChanged(1, None)} < set(
        events[1:]
    )
    assert replay.states[-1].results[0].winner.text == "OK WITH A PIZZA?"


def load_final_view(path, version):
    """Return the last view of the replay at `path`, asserting that it loads cleanly as
    `version`.
    """
    replay = read_replay(path)
    assert (replay.header.version, replay.failure, replay.warnings) == (version, None, [])
    return replay.build_view(-1)


def test_version_1_fixture_with_laughs_and_host_events_loads():
    view = load_final_view(TABLE_EVENTS_FIXTURE, 1)
    first, second = view.results
    assert (view.scores, view.name(1), second.judge_byline) == ((10, 12, 0), "Di", "Ada's bot")
    assert [(a.byline, a.text, a.laugh_count) for a in first.answers] == [
        ("Ada", "GET UNDER A COW", 2),
        ("Ben's bot", "(...)", 0),
    ]


def test_version_2_seven_player_vote_fixture_loads():
    view = load_final_view(VOTE_FIXTURE, 2)
    rules, (first, second) = view.rules, view.results
    assert (rules.judging, rules.seconds, rules.hidden) == ("vote", 30, True)
    assert (view.winners, view.scores) == ((0,), (14, 0, 0, 0, 10, 0, 0))
    assert (first.vote_counts, first.sat_out_seats, first.winner.laugh_count) == (
        (0, 0, 4, 3, 0, 0),
        (2,),
        2,
    )
    assert (first.votes[-1].byline, first.answers[-1].is_hidden) == ("The audience", True)
    assert [answer.byline for answer in second.answers[4:6]] == ["Ben's bot", "Di"]


def test_version_2_hotseat_fixture_that_ended_early_loads():
    view = load_final_view(ROTATING_FIXTURE, 2)
    assert (view.ended_early, view.winners, view.scores) == (True, (1,), (0, 13, 10))
    assert [(r.judge, len(r.answers)) for r in view.results] == [(0, 2), (1, 1), (2, 0)]


def test_every_event_type_occurs_in_a_fixture():
    paths = [
        *VERSION_1_REPLAY_PATHS,
        *PARTY_FIXTURES,
        FIXTURE_DIRECTORY / "version-2" / "disqualified.jsonl",
    ]
    entries = (entry for path in paths for entry in read_replay(path).entries)
    missing_types = set(EVENT_TYPES) - {get_type_name(entry.event) for entry in entries}
    assert missing_types <= {"judge_offered", "hint_shown"}


def test_house_rules_in_a_version_1_header_are_rejected(tmp_path):
    text = ROTATING_FIXTURE.read_text("utf-8").replace('"version":2', '"version":1')
    (path := tmp_path / "game.jsonl").write_text(text, "utf-8")
    with pytest.raises(FileError, match="need `version` 2"):
        read_replay(path)


def test_published_schema_matches_the_generated_schema():
    generated = json.loads(json.dumps(build_schema()))
    assert generated == PUBLISHED_SCHEMA, "run: python -m replays.schema > docs/replay.schema.json"
    Draft202012Validator.check_schema(PUBLISHED_SCHEMA)


@pytest.mark.parametrize(
    "path",
    [
        FIXTURE_DIRECTORY / "dice-3.jsonl",
        FIXTURE_DIRECTORY / "words-3.jsonl",
        *VERSION_1_REPLAY_PATHS,
        *PARTY_FIXTURES,
        *sorted(EXAMPLES_DIRECTORY.iterdir()),
    ],
    ids=lambda path: path.name,
)
def test_every_fixture_and_example_validates_against_the_schema(path):
    for line in path.read_text("utf-8").splitlines():
        VALIDATOR.validate(json.loads(line))


def build_line_fields(text, line_number, **changes):
    """Return the fields of the 1-based `line_number` with `changes` applied; `...` deletes
    a field.
    """
    fields = json.loads(text.splitlines()[line_number - 1]) | changes
    return {key: value for key, value in fields.items() if value is not ...}


@pytest.mark.parametrize(
    ("line", "is_valid"),
    [
        (
            build_line_fields(
                DICE_REPLAY_TEXT, 1, mood="fine", table={"where": "moon", "gravity": 0.16}
            ),
            True,
        ),
        (build_line_fields(DICE_REPLAY_TEXT, 2, mood="fine"), True),
        (build_line_fields(DICE_REPLAY_TEXT, 2, type="sneezed", seat="any"), True),
        (build_line_fields(DICE_REPLAY_TEXT, 1, game="words"), False),
        (build_line_fields(DICE_REPLAY_TEXT, 1, version=3), False),
        (build_line_fields(DICE_REPLAY_TEXT, 1, format=...), False),
        (build_line_fields(DICE_REPLAY_TEXT, 2, faces=["pear"]), False),
        (build_line_fields(DICE_REPLAY_TEXT, 2, type="sneezed", t=-1), False),
        (build_line_fields(WORDS_REPLAY_TEXT, 11, points=...), False),
        (build_line_fields(WORDS_REPLAY_TEXT, 11, type=...), False),
    ],
)
def test_schema_accepts_unknown_fields_and_rejects_invalid_values(line, is_valid):
    assert VALIDATOR.is_valid(line) == is_valid


def test_the_format_page_names_every_type_and_field():
    structs = [*EVENT_TYPES.values(), TableInfo]
    names = {
        *EVENT_TYPES,
        *(field for struct in structs for field in struct.__struct_encode_fields__),
    }
    assert {name for name in names if f"`{name}`" not in FORMAT_PAGE} == set()


@pytest.mark.skipif(not shutil.which("jq"), reason="jq is not installed")
def test_documented_jq_commands_print_the_documented_output():
    recipes = re.findall(r"```console\n\$ (.*?\.jsonl)\n(.*?)```", FORMAT_PAGE, re.DOTALL)
    assert len(recipes) == 3
    for command, expected_output in recipes:
        output = subprocess.check_output(
            command, shell=True, cwd=DICE_FIXTURE.parent, encoding="utf-8"
        )
        assert output == expected_output
