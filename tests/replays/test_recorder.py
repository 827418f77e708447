import re
import shutil

import pytest

from ai.game_setup import DiceSetup, WordsSetup, create_bot_player
from ai.levels import Level
from ai.simulation import simulate_game
from engine.words.cards import Card, Pack
from engine.words.events import Yell
from engine.words.pack_loader import MAX_PROMPT_LENGTH
from replays.reader import read_replay
from replays.recorder import ReplayRecorder
from tests.support.games import FIXTURE_DIRECTORY, THREE_CARD_PACK, start_words_table

BOTS = tuple(create_bot_player(level) for level in Level)


@pytest.mark.parametrize(
    "setup",
    [
        DiceSetup(players=BOTS, seed=7),
        WordsSetup(players=BOTS, seed=7, packs=(THREE_CARD_PACK,), rounds=4),
    ],
    ids=["dice", "words"],
)
def test_seeded_game_recording_matches_the_snapshot(setup, tmp_path, snapshot):
    path = tmp_path / "game.jsonl"
    simulate_game(setup).add_recorder(ReplayRecorder(path, pytest.fail))
    text = re.sub(r'"id":"\w+","started_at":"[^"]+"', '"id":"","started_at":""', path.read_text())
    snapshot.snapshot_dir = FIXTURE_DIRECTORY.parent / "snapshots" / "replays"
    snapshot.assert_match(text, f"{setup.game.id}.jsonl")


def test_each_event_is_written_immediately(tmp_path):
    table, _ = start_words_table()
    path = tmp_path / "new" / "game.jsonl"
    table.add_recorder(ReplayRecorder(path, pytest.fail))
    assert read_replay(path).entries == table.log
    table.submit_action(0, Yell("A"))
    assert read_replay(path).entries == table.log


def test_write_failure_is_reported_once_and_the_game_continues(tmp_path):
    table, clock = start_words_table(3, bots=(0, 1, 2))
    failures = []
    table.add_recorder(ReplayRecorder(tmp_path / "gone" / "game.jsonl", failures.append))
    shutil.rmtree(tmp_path / "gone")
    clock.run_all_timers()
    assert (len(failures), table.state.is_over) == (1, True)


def test_existing_file_is_never_overwritten(tmp_path):
    path, failures = tmp_path / "game.jsonl", []
    path.write_text("precious")
    start_words_table()[0].add_recorder(ReplayRecorder(path, failures.append))
    assert (path.read_text(), len(failures)) == ("precious", 1)


def test_header_stays_within_the_line_limit_with_many_long_recent_prompts(tmp_path):
    prompts = tuple(chr(0x1F300 + n) * MAX_PROMPT_LENGTH for n in range(300))
    pack = Pack("long", "Long", "", tuple(map(Card, prompts)))
    table = simulate_game(WordsSetup(players=BOTS, packs=(pack,), rounds=1, recently_seen=prompts))
    table.add_recorder(ReplayRecorder(tmp_path / "game.jsonl", pytest.fail))
    assert read_replay(tmp_path / "game.jsonl").states[-1].is_over
