import gzip
import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from engine.errors import FileError
from replays import catalog as catalog_module
from replays import index
from replays.catalog import ReplayCatalog
from replays.locks import WriteLock
from tests.support.replay_files import (
    DICE_REPLAY_TEXT,
    WORDS_REPLAY_TEXT,
    register_server_games,
    write_replay_file,
    write_server_replay_file,
)


@pytest.fixture
def directory(tmp_path):
    (tmp_path / "replays").mkdir()
    return tmp_path / "replays"


@pytest.fixture
def index_path(tmp_path):
    return tmp_path / "cache" / "library.sqlite"


@pytest.fixture
def open_catalog(directory, index_path):
    def create_and_refresh():
        catalog = ReplayCatalog(directory, index_path)
        catalog.refresh_index()
        return catalog

    return create_and_refresh


@pytest.fixture
def read_file_names(monkeypatch):
    """The names of the replay files that have been read, in order."""
    names, original_read = [], catalog_module.read_replay
    monkeypatch.setattr(
        catalog_module, "read_replay", lambda p: names.append(p.name) or original_read(p)
    )
    return names


def join_ids(games):
    return " ".join(game.id for game in games)


def test_creating_a_catalog_writes_no_files(tmp_path):
    ReplayCatalog(tmp_path / "replays", tmp_path / "cache" / "library.sqlite")
    assert not list(tmp_path.iterdir())


def test_games_are_listed_newest_first_with_pagination(directory, open_catalog):
    for day in (2, 5, 1, 4, 3):
        write_replay_file(directory, day)
    catalog = open_catalog()
    assert (catalog.count_games(None), join_ids(catalog.list_games(None))) == (5, "g5 g4 g3 g2 g1")
    assert join_ids(catalog.list_games(None, offset=1, limit=2)) == "g4 g3"
    assert catalog.list_games(None, offset=9) == []


def test_a_listed_game_has_its_players_winner_and_length(directory, open_catalog):
    path = write_replay_file(directory, 1, WORDS_REPLAY_TEXT)
    (game,) = open_catalog().list_games(None)
    assert (game.path, game.title, game.names) == (path, "Stinker", ["North", "East", "South"])
    assert (game.outcome, game.length_label, game.scores) == (
        "won by East",
        "4 rounds",
        (11, 21, 11),
    )


@pytest.mark.parametrize(
    ("lines", "expected_scores"), [(2, (6, 6, 6)), (4, (2, 7, 7)), (5, (2, 7, 7))]
)
def test_unplaced_dice_count_towards_the_rollers_listed_score(
    directory, open_catalog, lines, expected_scores
):
    write_replay_file(directory, 1, lines=lines)
    assert open_catalog().list_games(None)[0].scores == expected_scores


def test_damaged_file_is_listed_with_its_error_beside_valid_files(directory, open_catalog):
    write_replay_file(directory, 1)
    write_replay_file(directory, 2, WORDS_REPLAY_TEXT.replace('"points":11', '"points":99'))
    (directory / "junk.jsonl").write_text("junk\n")
    os.utime(directory / "junk.jsonl", (0, 0))
    forged, valid, junk = open_catalog().list_games(None)
    assert (forged.outcome, valid.outcome, junk.outcome) == ("damaged", "won by South", "damaged")
    assert forged.error.startswith("line 11: By the rules, `points`")
    assert junk.error.startswith("line 1: not valid JSON")


@pytest.mark.skipif(sys.platform != "linux", reason="needs pipes, links and any bytes in a name")
def test_only_regular_files_with_a_replay_suffix_are_listed(directory, open_catalog):
    (directory / "folder.jsonl").mkdir()
    os.mkfifo(directory / "pipe.jsonl")
    (directory / "loop.jsonl").symlink_to(directory / "loop.jsonl")
    (directory / "notes.txt").write_text(DICE_REPLAY_TEXT)
    (directory / "packed.JSONL.gz").write_bytes(gzip.compress(DICE_REPLAY_TEXT.encode()))
    non_utf8_path = directory / os.fsdecode(b"\xff'%.jsonl")
    non_utf8_path.write_text("junk")
    assert {game.path for game in open_catalog().list_games(None)} == {
        directory / "packed.JSONL.gz",
        non_utf8_path,
    }


def test_a_refresh_reads_only_the_files_that_changed(directory, open_catalog, read_file_names):
    paths = [write_replay_file(directory, day, lines=9) for day in (1, 2, 3)]
    open_catalog()
    read_file_names.clear()
    paths[0].unlink()
    write_replay_file(directory, 2)
    assert [game.outcome for game in open_catalog().list_games(None)] == [
        "unfinished",
        "won by South",
    ]
    assert read_file_names == [paths[1].name]


def test_single_file_can_be_indexed_without_a_refresh(directory, open_catalog):
    catalog = open_catalog()
    path = write_replay_file(directory, 1)
    write_replay_file(directory, 2)
    catalog.index_file(path)
    assert join_ids(catalog.list_games(None)) == "g1"
    path.unlink()
    catalog.index_file(path)
    assert catalog.count_games(None) == 0


def test_file_with_a_transient_read_error_is_retried(directory, open_catalog, monkeypatch):
    def raise_too_many_open_files(*_):
        raise OSError(24, "Too many open files")

    write_replay_file(directory, 1)
    with monkeypatch.context() as patch:
        patch.setattr("replays.file_reader._open_without_blocking", raise_too_many_open_files)
        assert open_catalog().list_games(None)[0].error == "Too many open files"
    assert open_catalog().list_games(None)[0].is_finished


def test_indexing_reports_progress_and_keeps_the_newest_if_cancelled(
    directory, index_path, read_file_names
):
    for day in range(1, 61):
        write_replay_file(directory, day, lines=2)
    catalog, reports = ReplayCatalog(directory, index_path), []
    catalog.refresh_index(
        lambda *report: reports.append(report), is_cancelled=lambda: bool(reports)
    )
    assert (catalog.count_games(None), catalog.list_games(None)[0].id) == (25, "g60")
    catalog.refresh_index(lambda *report: reports.append(report))
    assert (reports, len(read_file_names)) == ([(0, 60), (0, 35), (25, 35), (35, 35)], 60)


def test_concurrent_refreshes_read_each_file_once_and_all_complete(
    directory, index_path, read_file_names
):
    for day in range(1, 81):
        write_replay_file(directory, day, lines=5)
    catalog = ReplayCatalog(directory, index_path)
    with ThreadPoolExecutor(4) as pool:
        counts = list(
            pool.map(lambda _: catalog.refresh_index() or catalog.count_games(None), range(4))
        )
    assert (counts, len(read_file_names)) == ([80] * 4, 80)


def test_several_processes_can_share_an_index(directory, index_path, open_catalog, read_file_names):
    for day in range(1, 81):
        write_replay_file(directory, day, lines=5)
    script = (
        "import sys; from pathlib import Path; from replays.catalog import ReplayCatalog\n"
        "catalog = ReplayCatalog(*map(Path, sys.argv[1:])); catalog.refresh_index()\n"
        "print(catalog.count_games(None))"
    )
    command = [sys.executable, "-c", script, directory, index_path]
    with ThreadPoolExecutor(3) as pool:
        outputs = pool.map(lambda _: subprocess.check_output(command, text=True), range(3))
    assert list(outputs) == ["80\n"] * 3
    assert (open_catalog().count_games(None), read_file_names) == (80, [])


def create_sql_mutator(sql):
    def run_sql(path):
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(sql)

    return run_sql


INDEX_CORRUPTIONS = {
    "deleted": lambda path: path.unlink(),
    "emptied": lambda path: path.write_bytes(b""),
    "junk": lambda path: path.write_bytes(b"junk" * 9000),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:5000]),
    "no table": create_sql_mutator("DROP TABLE games"),
    "bad rows": create_sql_mutator("UPDATE games SET game = x'c1'"),
    "another version": create_sql_mutator(
        "DROP TABLE games; CREATE TABLE games (a); PRAGMA user_version=7"
    ),
}


@pytest.mark.parametrize("while_open", [False, True], ids=["closed", "open"])
@pytest.mark.parametrize("corrupt", INDEX_CORRUPTIONS.values(), ids=INDEX_CORRUPTIONS)
def test_corrupted_index_is_rebuilt(
    directory, index_path, open_catalog, read_file_names, corrupt, while_open
):
    write_replay_file(directory, 1)
    catalog = open_catalog()
    if not while_open:
        catalog.close()
        catalog = ReplayCatalog(directory, index_path)
    corrupt(index_path)
    write_replay_file(directory, 2)
    catalog.refresh_index()
    assert join_ids(catalog.list_games(None)) == "g2 g1"
    read_file_names.clear()
    assert (join_ids(open_catalog().list_games(None)), read_file_names) == ("g2 g1", [])


def test_games_are_listed_when_the_index_is_locked_and_it_stays_intact(
    directory, index_path, open_catalog, monkeypatch
):
    monkeypatch.setattr(index, "_BUSY_TIMEOUT_SECONDS", 0.01)
    write_replay_file(directory, 1)
    catalog = open_catalog()
    with closing(sqlite3.connect(index_path)) as lock_connection:
        lock_connection.execute("BEGIN EXCLUSIVE")
        assert (join_ids(catalog.list_games(None)), join_ids(open_catalog().list_games(None))) == (
            "g1",
            "g1",
        )
    assert ReplayCatalog(directory, index_path).count_games(None) == 1


def test_games_are_listed_when_the_index_cannot_be_written(directory, index_path, open_catalog):
    index_path.parent.write_text("a file at the path of the cache directory")
    write_replay_file(directory, 1)
    assert join_ids(open_catalog().list_games(None)) == "g1"


@pytest.mark.parametrize(
    ("search", "expected_ids"),
    [
        ("", "g25 g5 g2"),
        ("ZOE", "g5"),
        ("zoë", "g5"),
        ("STRASSE", "g2"),
        ("dice", "g25 g5"),
        ("little stinker ada", "g25 g5"),
        ("won by ada", "g25"),
        ("5 Mar", "g5"),
        ("2026-03-02", "g2"),
        ("march 2026", "g25 g5 g2"),
        ("cruise SHIP", "g2"),
        ("turnip twist", "g2"),
        ("G5", "g5"),
        ("%", "g5"),
        ("_", ""),
        ("' OR 1=1 --", ""),
        ("ada\0\ud800", "g25 g5 g2"),
        ("ada " * 2000, "g25 g5 g2"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_search_is_plain_text_and_ignores_case(directory, open_catalog, search, expected_ids):
    write_replay_file(directory, 2, WORDS_REPLAY_TEXT, "Ada Straße Cy")
    write_replay_file(directory, 5, DICE_REPLAY_TEXT, "Ada Zoë 100%")
    write_replay_file(directory, 25, DICE_REPLAY_TEXT, "Ben Cy Ada")
    catalog = open_catalog()
    assert join_ids(catalog.list_games(None, search)) == expected_ids
    assert catalog.count_games(None, search) == len(expected_ids.split())


def test_search_does_not_match_an_unread_answer(directory, open_catalog):
    write_replay_file(directory, 1, WORDS_REPLAY_TEXT, lines=8)
    assert (
        open_catalog().count_games(None, "cruise"),
        open_catalog().count_games(None, "noodle"),
    ) == (1, 0)


@pytest.mark.parametrize(
    ("user_id", "visible_ids", "own_ids"),
    [
        ("ada", "g2 g1", "g2 g1"),
        ("ben", "g3 g1", "g3"),
        ("ad", "g1", ""),
        ("", "g1", ""),
        ("%", "g1", ""),
        (None, "g8 g7 g6 g5 g4 g3 g2 g1", "g6 g5"),
    ],
)
def test_user_sees_only_finished_games_that_are_public_or_their_own(
    directory, open_catalog, user_id, visible_ids, own_ids
):
    write_server_replay_file(directory, 1, "ada", None, "")
    write_server_replay_file(directory, 2, "ada", "cy", "", private=True)
    write_server_replay_file(directory, 3, "cy", "ben", None, private=True)
    write_server_replay_file(directory, 4, "ada", "ben", None, lines=9)
    write_replay_file(directory, 5)
    write_replay_file(directory, 6, where="local", people=["ada", "ben"])
    write_replay_file(directory, 7, where="sim")
    write_server_replay_file(
        directory, 8, "ada", "ben", None, text=DICE_REPLAY_TEXT + DICE_REPLAY_TEXT
    )
    catalog, _ = register_server_games(open_catalog())
    assert (
        join_ids(catalog.list_games(user_id)),
        join_ids(catalog.list_games(user_id, own_only=True)),
    ) == (visible_ids, own_ids)
    assert (catalog.count_games(user_id), join_ids(catalog.list_games(user_id, "north"))) == (
        len(visible_ids.split()),
        visible_ids,
    )
    assert (
        join_ids(filter(None, (catalog.find_game(user_id, f"G{day}") for day in range(8, 0, -1))))
        == visible_ids
    )


def test_resumable_games_are_listed_most_recently_played_first(directory, open_catalog):
    os.utime(write_replay_file(directory, 1, lines=9, where="local"))
    truncated, invalid = (
        write_replay_file(directory, 2, lines=9),
        write_replay_file(directory, 3, lines=9),
    )
    truncated.write_text(truncated.read_text()[:-9])
    os.utime(truncated, (0, 0))
    invalid.write_text(invalid.read_text() + "[]\n")
    write_replay_file(directory, 4)
    write_server_replay_file(directory, 5, "ada", lines=9)
    catalog = open_catalog()
    assert (
        join_ids(catalog.list_resumable_games("local")),
        join_ids(catalog.list_resumable_games("server")),
    ) == ("g1 g2", "g5")


def test_prunable_games_are_the_oldest_finished_server_games(directory, open_catalog):
    write_replay_file(directory, 1)
    write_server_replay_file(directory, 2, lines=9)
    for day in (3, 4, 5, 6):
        write_server_replay_file(directory, day, private=day == 4)
    game_ids = ["g2", "g3", "g4", "g5", "g6"]
    assert (
        join_ids(open_catalog().list_prunable_games(game_ids, keep_count=2)),
        open_catalog().list_prunable_games(game_ids, keep_count=4),
    ) == ("g3 g4", [])


def test_recent_prompts_are_the_users_own_newest_first(directory, open_catalog):
    assert open_catalog().list_recent_prompts(None) == ()
    write_replay_file(directory, 1, WORDS_REPLAY_TEXT)
    write_server_replay_file(
        directory, 2, "ada", text=WORDS_REPLAY_TEXT.replace("being late", "sneezing")
    )
    for day in range(3, 30):
        write_replay_file(directory, day, lines=1)
    catalog, _ = register_server_games(open_catalog())
    assert catalog.list_recent_prompts(None)[::3] == (
        "A bad excuse for being late",
        "A terrible name for a cruise ship",
    )
    assert catalog.list_recent_prompts("ada")[0] == "A bad excuse for sneezing"
    assert catalog.list_recent_prompts("ben") == ()


def test_a_game_is_deleted_unless_it_is_being_played(directory, open_catalog):
    path = write_replay_file(directory, 1, lines=9)
    catalog, lock = open_catalog(), WriteLock(path)
    with pytest.raises(FileError, match="being played"):
        catalog.delete_replay(path)
    lock.release()
    catalog.delete_replay(path)
    assert (path.exists(), catalog.count_games(None)) == (False, 0)


def test_deleting_a_file_outside_the_directory_is_rejected(tmp_path, open_catalog):
    path = write_replay_file(tmp_path / "elsewhere", 1)
    with pytest.raises(FileError, match="your own"):
        open_catalog().delete_replay(path)
    assert path.exists()


def test_examples_are_finished_games_of_both_kinds_and_are_not_counted(open_catalog):
    catalog = open_catalog()
    examples = catalog.list_examples()
    assert {game.game for game in examples} == {"dice", "words"}
    assert all(game.is_finished and game.is_example for game in examples)
    assert {game.game for game in catalog.list_examples("example dice")} == {"dice"}
    assert catalog.count_games(None) == 0
