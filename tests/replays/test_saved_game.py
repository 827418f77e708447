import gzip
import json
import shutil
from copy import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ai.game_loader import branch_game_spec, load_game_spec
from ai.game_setup import DiceSetup, WordsSetup, create_bot_player
from ai.levels import Level
from ai.simulation import simulate_game
from engine.clock import ManualClock
from engine.errors import FileError
from engine.events import Chat, GameEnded, Player, TableEvent
from engine.table import MAX_LOG_ENTRIES
from engine.words.events import Draft, JudgingMode, OfferToJudge
from engine.words.pace import Pace
from replays.codec import encode_entry
from replays.locks import is_being_played
from replays.reader import read_replay
from replays.recorder import ReplayRecorder
from replays.saved_game import open_saved_game
from tests.support.games import FIXTURE_DIRECTORY, THREE_CARD_PACK, start_words_table

BOTS = tuple(create_bot_player(level) for level in Level)
SETUPS = {
    "dice": DiceSetup(players=BOTS, seed=7),
    "words": WordsSetup(players=BOTS, seed=7, packs=(THREE_CARD_PACK,), rounds=4, pace=Pace.FAST),
}
SETUPS["voting"] = replace(SETUPS["words"], judging=JudgingMode.VOTE, hidden=True, rounds=2)
SETUPS["rotating"] = replace(
    SETUPS["voting"], judging=JudgingMode.ROTATING, seconds=9, hidden=False
)
UNFINISHED = "".join((FIXTURE_DIRECTORY / "dice-3.jsonl").read_text().splitlines(keepends=True)[:9])


@pytest.fixture(scope="module", params=SETUPS)
def complete_log(request):
    return simulate_game(SETUPS[request.param]).log


def play_to_end(game_spec, recorder=None):
    """Restore `game_spec` on a new table, play it to the end with bots, and return the table."""
    clock = ManualClock()
    table = game_spec.setup.create_table_from_header(game_spec.header, clock)
    table.restore_history(game_spec.history)
    if recorder:
        table.add_recorder(recorder, skip_existing=True)
    for seat in table.human_seats:
        table.substitute_bot(seat, "medium")
    table.start_clock()
    clock.run_all_timers()
    return table


def finish_saved_game(path):
    """Resume the saved game at `path`, play it to the end, and return the file's replay."""
    saved_game = open_saved_game(path, pytest.fail)
    play_to_end(load_game_spec(saved_game.replay.entries, [THREE_CARD_PACK]), saved_game.recorder)
    return read_replay(path)


def list_game_events(entries):
    return [entry.event for entry in entries if not isinstance(entry.event, TableEvent)]


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_game_truncated_at_any_byte_resumes_to_the_same_ending(complete_log, tmp_path, data):
    text = b"".join(map(encode_entry, complete_log))
    length = data.draw(st.integers(text.index(b"\n"), len(text) - 2))
    (path := tmp_path / "game.jsonl").write_bytes(text[:length])
    replay = finish_saved_game(path)
    assert (replay.failure, replay.warnings, replay.states[-1].is_over) == (None, [], True)
    assert path.read_bytes().startswith(text[: text.rindex(b"\n", 0, length + 1) + 1])
    assert list_game_events(replay.entries) == list_game_events(complete_log)


@pytest.mark.parametrize(
    "transform",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: gzip.compress(text.encode()),
        lambda text: ("\n" + text + "\n \n").encode(),
        lambda text: (text + '\n{"seq":9,"t"').encode(),
        lambda text: (text + '{"seq":9,"t":900000,"type":"sneezed"}\n').encode(),
    ],
    ids=["crlf", "bom", "utf16", "gzip", "blank lines", "torn", "unknown last line"],
)
def test_unseeded_game_resumes_from_any_file_encoding(tmp_path, transform):
    (path := tmp_path / "game.jsonl").write_bytes(transform(UNFINISHED))
    before = read_replay(path).entries
    replay = finish_saved_game(path)
    assert (replay.failure, replay.entries[:9], replay.states[-1].is_over) == (None, before, True)
    assert [file.name for file in tmp_path.iterdir()] == ["game.jsonl"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ((FIXTURE_DIRECTORY / "dice-3.jsonl").read_text(), "is over"),
        (UNFINISHED.replace('"count":4', '"count":1'), "line 6"),
        ("junk", "line 1"),
    ],
    ids=["finished", "forged", "junk"],
)
def test_unresumable_file_is_left_unchanged_and_unlocked(tmp_path, text, cause):
    (path := tmp_path / "game.jsonl").write_text(text)
    with pytest.raises(FileError, match=cause):
        open_saved_game(path, pytest.fail)
    assert (path.read_text(), is_being_played(path)) == (text, False)


def test_file_is_locked_until_its_recorder_closes_or_its_game_ends(tmp_path):
    table, clock = start_words_table(3, bots=(0, 1, 2), rounds=1)
    first, second = (
        ReplayRecorder(tmp_path / name, pytest.fail) for name in ("a.jsonl", "b.jsonl")
    )
    table.add_recorder(first)
    table.add_recorder(second)
    with pytest.raises(FileError, match="another window"):
        open_saved_game(first.path, pytest.fail)
    first.close()
    saved_game = open_saved_game(first.path, pytest.fail)
    assert is_being_played(first.path)
    saved_game.recorder.close()
    clock.run_all_timers()
    assert not any(map(is_being_played, tmp_path.iterdir()))


def test_missing_pack_or_bot_is_replaced_with_a_warning(tmp_path):
    lines = [encode_entry(entry) for entry in simulate_game(SETUPS["words"]).log[:6]]
    header = json.loads(lines[0])
    header["players"][0]["bot"] = "../bot.py:Mine"
    (path := tmp_path / "game.jsonl").write_bytes(
        json.dumps(header).encode() + b"\n" + b"".join(lines[1:])
    )
    game = load_game_spec(read_replay(path).entries, packs=[])
    assert game.warnings == (
        "The cards of three-cards are not here, so the built-in deck is used.",
        f"A medium bot plays for {header['players'][0]['name']}.",
    )
    assert play_to_end(game).state.is_over


def test_game_with_names_differing_only_in_case_resumes(tmp_path):
    (path := tmp_path / "game.jsonl").write_text(UNFINISHED.replace("East", "north"))
    assert finish_saved_game(path).states[-1].is_over


@pytest.mark.parametrize("game", ["dice", "words"])
def test_branch_from_any_entry_is_a_new_legal_game_with_the_same_prefix(game, tmp_path):
    original = read_replay(
        shutil.copy(FIXTURE_DIRECTORY / f"{game}-3.jsonl", tmp_path / "old.jsonl")
    )
    for index in range(0, len(original.entries) - 1, 3):
        prefix = original.entries[: index + 1]
        branch = branch_game_spec(load_game_spec(prefix, [THREE_CARD_PACK]), index % 3, "Ada")
        play_to_end(branch).add_recorder(
            ReplayRecorder(path := tmp_path / f"{index}.jsonl", pytest.fail)
        )
        replay = read_replay(path)
        assert replay.entries[1 : index + 1] == prefix[1:]
        assert isinstance(replay.entries[-1].event, GameEnded)
        assert [p for p in replay.header.players if not p.bot] == [Player("Ada")]
        assert replay.header.table.branched_from == original.header.id != replay.header.id
        assert replay.header.seed is not None


def test_repeated_table_events_cannot_grow_the_log_past_the_size_limit(monkeypatch):
    monkeypatch.setattr("engine.table.MAX_LOG_ENTRIES", 20)
    table, clock = start_words_table(3, bots=())
    for step in range(30):
        table.submit_action(0, OfferToJudge(step % 2 == 0))
        table.submit_action(1, Draft("!" * step))
        table.record_table_event(Chat(2, "hello"))
        clock.advance_time(1)
    assert len(table.log) <= 21
    assert MAX_LOG_ENTRIES * len(encode_entry(table.log[-1]) + "🐷".encode() * 120) < 32_000_000
