"""The local database: several windows, unusable files, and a kill during each migration."""

import ast
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import tui
from tests.support.daily import DAY
from tests.support.games import FIXTURE_DIRECTORY
from tests.support.server import simulate_full_disk
from tests.support.terminal import run_local_app
from tests.tui.storage.test_database import create_fixture_database, read_schema, run_query
from tui.storage.accounts import Accounts
from tui.storage.database import Database
from tui.storage.paths import get_local_database_path
from tui.storage.progress import DrillTotals, prune_daily_rows
from tui.storage.schema import VERSION

SQL_PATTERN = re.compile(
    r"\b(SELECT .*\bFROM|(INSERT|REPLACE) (OR \w+ )?INTO|DELETE FROM|UPDATE \S* ?SET|PRAGMA"
    r"|CREATE (TABLE|INDEX)|WHERE|ORDER BY)\b"
)
JOKE_COUNT_PER_WINDOW = 25

STAR_JOKES_SCRIPT = f"""
import sys
from copy import replace
from datetime import date
from tui.storage import jokes, progress, services

window = services.create_local_repositories()
print(flush=True)
sys.stdin.read()
joke = window.joke_book.list_jokes()[0]
for index in range({JOKE_COUNT_PER_WINDOW}):
    assert window.joke_book.toggle_joke(replace(joke, game=sys.argv[1], round=index + 1))
    window.progress.add_drill_totals(date.fromisoformat("{DAY}"), progress.DrillTotals(cards=1))
    assert not window.progress.error_message, window.progress.error_message
"""

# Kills the process from within SQLite. The small cache spills uncommitted pages to disk.
KILL_PREAMBLE = """
import os, signal, sys
from pathlib import Path
from tui.storage import database, services

def open_connection(path, open_original=database._open_connection):
    connection = open_original(path)
    connection.execute("PRAGMA cache_size = 1")
    connection.create_function("kill_process", 0, lambda: os.kill(os.getpid(), signal.SIGKILL))
    return connection

database._open_connection = open_connection
"""
KILL_SCHEMA_STEP_SCRIPT = f"""{KILL_PREAMBLE}
migrations, index = list(database.MIGRATIONS), int(sys.argv[2]) - 1
migrations[index] += "SELECT kill_process();"
database.MIGRATIONS = migrations
database.Database(Path(sys.argv[1]))
"""
KILL_IMPORT_SCRIPT = f"""{KILL_PREAMBLE}
repository = getattr(services.create_local_repositories(), sys.argv[1])
build_statements = repository._build_import_statements

def build_with_kill(path):
    first, *rest = build_statements(path)
    return [first, ("SELECT kill_process()", []), *rest]

repository._build_import_statements = build_with_kill
repository._import_file()
"""


@pytest.fixture
def json_files(data_directory, open_repositories):
    for name in ("jokes.json", "progress.json"):
        shutil.copy(FIXTURE_DIRECTORY / "version-1" / name, data_directory)


def run_until_killed(script, *arguments):
    result = subprocess.run([sys.executable, "-c", script, *map(str, arguments)], check=False)
    assert result.returncode == -signal.SIGKILL


def assert_imported_once(window):
    assert len(window.joke_book.list_jokes()) == 2
    assert window.progress.get_drill_totals() == {DAY: DrillTotals(4, 2, 8200, 5, 3)}
    assert window.progress.get_daily_attempts()[DAY].is_fully_answered


def test_only_storage_contains_sql():
    package_directory, paths_with_sql = Path(tui.__file__).parent, set()
    for path in package_directory.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Constant(str(text)) if SQL_PATTERN.search(text):
                    paths_with_sql.add(path)
                case ast.alias(name="sqlite3") | ast.ImportFrom(module="sqlite3"):
                    paths_with_sql.add(path)
    storage_paths = set((package_directory / "storage").rglob("*.py"))
    assert paths_with_sql & storage_paths
    assert paths_with_sql - storage_paths == set()


async def test_menu_does_not_open_the_database():
    async with run_local_app():
        assert not get_local_database_path().exists()


def test_concurrent_windows_import_once_and_lose_no_change(json_files, open_repositories):
    processes = [
        subprocess.Popen(
            [sys.executable, "-c", STAR_JOKES_SCRIPT, game_id],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        for game_id in "abc"
    ]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.close()
        process.stdout.close()
    assert [process.wait() for process in processes] == [0, 0, 0]
    window = open_repositories()
    assert len(window.joke_book.list_jokes()) == 2 + 3 * JOKE_COUNT_PER_WINDOW
    assert window.progress.get_drill_totals()[DAY].cards == 4 + 3 * JOKE_COUNT_PER_WINDOW
    assert run_query(get_local_database_path(), "PRAGMA journal_mode") == [("wal",)]


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_kill_during_a_schema_step_leaves_the_previous_version(tmp_path, version):
    path = create_fixture_database(tmp_path, version - 1) if version > 1 else tmp_path / "new"
    with closing(sqlite3.connect(path)) as connection:
        expected_dump = list(connection.iterdump())
    run_until_killed(KILL_SCHEMA_STEP_SCRIPT, path, version)
    # Inspect a copy, so that `Database` has to recover the original.
    for source in tmp_path.glob(f"{path.name}*"):
        shutil.copy(source, tmp_path / f"copy-{source.name}")
    with closing(sqlite3.connect(tmp_path / f"copy-{path.name}")) as connection:
        assert list(connection.iterdump()) == expected_dump
        assert connection.execute("PRAGMA user_version").fetchone() == (version - 1,)
    with closing(Accounts(Database(path))) as accounts:
        assert bool(accounts.find_user("SHA256:ada")) is (version > 1)
    Database(tmp_path / "reference").close()
    assert read_schema(path) == read_schema(tmp_path / "reference")


def test_rollback_journal_of_a_killed_process_is_recovered(tmp_path):
    """A file has such a journal until its write-ahead log is enabled."""
    script = f"""{KILL_PREAMBLE}
open_connection(sys.argv[1]).executescript(
    "BEGIN; UPDATE people SET settings = zeroblob(100000); SELECT kill_process();"
)"""
    run_until_killed(script, path := create_fixture_database(tmp_path, 1))
    assert Path(f"{path}-journal").exists()
    with closing(Accounts(Database(path))) as accounts:
        assert accounts.find_user("SHA256:ada").settings.pace == "fast"


@pytest.mark.parametrize("repository_name", ["joke_book", "progress"])
def test_kill_during_an_import_leaves_no_rows(
    json_files, data_directory, open_repositories, repository_name
):
    run_until_killed(KILL_IMPORT_SCRIPT, repository_name)
    database = open_repositories().progress.database
    for table_name in ("imported_files", "jokes", "drills", "daily_tries"):
        assert database.read(f"SELECT * FROM {table_name}").fetchall() == []
    for _ in range(2):
        assert_imported_once(open_repositories())
    for name in ("jokes.json", "progress.json"):
        expected_bytes = (FIXTURE_DIRECTORY / "version-1" / name).read_bytes()
        assert (data_directory / name).read_bytes() == expected_bytes


def test_import_on_a_full_disk_is_not_repeated_after_another_windows(json_files, open_repositories):
    with simulate_full_disk():
        assert_imported_once(window := open_repositories())
    assert_imported_once(open_repositories())
    assert_imported_once(window)
    assert window.progress.error_message == ""


def test_stored_data_is_readable_if_opened_on_a_full_disk(open_repositories):
    (progress := open_repositories().progress).add_drill_totals(DAY, DrillTotals(cards=1))
    progress.database.close()
    with simulate_full_disk():
        (progress := open_repositories().progress).add_drill_totals(DAY, DrillTotals(cards=2))
        assert progress.get_drill_totals() == {DAY: DrillTotals(cards=3)}
    progress.database.close()
    assert open_repositories().progress.get_drill_totals() == {DAY: DrillTotals(cards=3)}


def test_damaged_database_is_left_unchanged_and_changes_are_saved_once_it_is_moved(
    open_repositories,
):
    get_local_database_path().write_bytes(contents := b"junk" * 1000)
    (progress := open_repositories().progress).add_drill_totals(DAY, DrillTotals(cards=1))
    assert "local.sqlite: it is damaged" in progress.error_message
    assert get_local_database_path().read_bytes() == contents
    get_local_database_path().unlink()
    assert (progress.get_drill_totals(), progress.error_message) == (
        {DAY: DrillTotals(cards=1)},
        "",
    )
    assert open_repositories().progress.get_drill_totals() == {DAY: DrillTotals(cards=1)}


def test_change_is_saved_once_another_process_releases_the_lock(open_repositories, monkeypatch):
    monkeypatch.setattr("tui.storage.database._LOCAL_BUSY_TIMEOUT_SECONDS", 0.01)
    (progress := open_repositories().progress).get_drill_totals()
    with closing(sqlite3.connect(get_local_database_path())) as connection:
        connection.execute("BEGIN IMMEDIATE")
        progress.add_drill_totals(DAY, DrillTotals(cards=1))
        assert "locked" in progress.error_message
    progress.database.close()
    assert open_repositories().progress.get_drill_totals() == {DAY: DrillTotals(cards=1)}


def test_cleanup_keeps_the_local_users_data(json_files, open_repositories):
    assert_imported_once(window := open_repositories())
    (accounts := Accounts(window.progress.database)).delete_expired_rows()
    prune_daily_rows(accounts)
    assert_imported_once(window)
