import json

from engine.words.events import MAX_PITCH_LENGTH
from replays.editing import create_rename_edit, edit_file
from replays.reader import read_replay
from tests.support.games import FIXTURE_DIRECTORY


def test_rename_to_a_longer_name_keeps_the_replay_valid_and_other_lines_intact(tmp_path):
    lines = [
        json.loads(line) for line in (FIXTURE_DIRECTORY / "words-3.jsonl").read_text().splitlines()
    ]
    lines[0]["players"][0] = {"name": "Al", "bot": None}
    next(line for line in lines if line["type"] == "answer_read")["pitch"] = "Al " * (
        MAX_PITCH_LENGTH // 3
    )
    (path := tmp_path / "game.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    before = path.read_text().splitlines()
    edit = create_rename_edit("Al", r"\1 Alexandra", "Al".__eq__)
    assert (edit_file(path, edit), edit_file(path, edit)) == (True, False)
    replay = read_replay(path)
    assert (replay.names[0], replay.failure, replay.states[-1].is_over) == (
        r"\1 Alexandra",
        None,
        True,
    )
    assert len(set(before) - set(path.read_text().splitlines())) == 2
    assert list(tmp_path.iterdir()) == [path]


def test_rename_applies_to_a_player_who_took_a_seat_later(tmp_path):
    (path := tmp_path / "game.jsonl").write_bytes(
        (FIXTURE_DIRECTORY / "words-table-events.jsonl").read_bytes()
    )
    edit_file(path, create_rename_edit("Di", "Dot", "Di".__eq__))
    assert read_replay(path).names == ["Ada", "Dot", "Cy"]
