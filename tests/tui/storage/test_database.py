"""Tests that every version of the accounts database opens, and an unusable one is not modified."""

import sqlite3
from contextlib import closing

import pytest

from engine.errors import FileError
from engine.words.pace import Pace
from tests.support.games import FIXTURE_DIRECTORY
from tests.support.server import open_room_service
from tui.rooms.client_session import ClientSession
from tui.storage.accounts import Accounts
from tui.storage.bans import BanRepository
from tui.storage.database import Database
from tui.storage.games import GameRepository
from tui.storage.results import ResultRepository
from tui.storage.room_state import RoomScore
from tui.storage.schema import MIGRATIONS, VERSION

PAGE_SIZE_BYTES = 4096


def create_fixture_database(directory, version, extra_sql=""):
    """Create a database from the fixture of schema `version`, run `extra_sql`, and return
    its path.
    """
    with closing(sqlite3.connect(path := directory / "accounts.sqlite")) as database:
        database.executescript(
            (FIXTURE_DIRECTORY / f"version-{version}" / "accounts.sql").read_text() + extra_sql
        )
    return path


def run_query(path, query):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(query).fetchall()


def read_schema(path):
    return {
        "".join(sql.split()) for (sql,) in run_query(path, "SELECT sql FROM sqlite_master") if sql
    }


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_every_version_keeps_its_rows_and_migrates_to_the_current_schema(tmp_path, version):
    path = create_fixture_database(tmp_path, version)
    queries = [f"SELECT * FROM {table}" for table in ("people", "tables", "seats")]
    before = [run_query(path, query) for query in queries]
    with closing(Accounts(Database(path))) as accounts:
        ada, gus = accounts.find_user("SHA256:ada"), accounts.find_user(guest_code="BCDFGHJKM")
        assert (ada.name, ada.settings.pace, gus.name) == ("Ada", Pace.FAST, "Gus")
        (table,) = accounts.list_seated_tables(gus.id)
        assert (table.code, table.game_id, table.replay_file_name) == ("ABCD", "dice", "game.jsonl")
        assert accounts.get_seat_holder_ids("ABCD") == {ada.id, gus.id}
        assert accounts.get_name_owner_ids("gus") == {gus.id}
    Accounts(Database(new_path := tmp_path / "new.sqlite")).close()
    assert [run_query(path, query) for query in queries] == before
    assert (run_query(path, "PRAGMA user_version"), read_schema(path)) == (
        [(VERSION,)],
        read_schema(new_path),
    )


def test_version_2_loads_bans_room_bans_and_withdrawn_names(tmp_path):
    with closing(Accounts(Database(create_fixture_database(tmp_path, 2)))) as accounts:
        (ban,) = BanRepository(accounts.database).list_active_bans()
        assert (ban.name, ban.target, ban.expires_at) == ("Eve", "SHA256:eve", None)
        assert accounts.get_banned_keys("ABCD") == {"cccccccccccccccc"}
        assert accounts.is_name_withdrawn("R.U.D.E")


def test_version_3_loads_room_state_and_cards(data_directory):
    (data_directory / "server").mkdir(parents=True)
    create_fixture_database(data_directory / "server", 3, "UPDATE tables SET touched = 9e9;")
    with open_room_service() as room_service:
        ada = ClientSession(room_service.users.get_or_create_user("SHA256:ada", ""), "::1")
        room_service.join_listed_table(ada, "PIGS", wants_seat=True)
        room = room_service.find_client_room(ada)
        assert (room.host, room.state.is_locked, room.seats.bot_kinds) == (ada, True, ("hard",))
        assert room.state.get_standings() == [RoomScore("Gus", 2, 3), RoomScore("Ada", 1, 3)]
        assert (room.setup.judging, room.setup.rounds, room.setup.family) == ("vote", 5, True)
        assert [card.prompt for card in room.cards.get_own_cards(ada)] == [
            "What Gran hides in the shed"
        ]
        assert [card.prompt for card in room.cards.list_importable_cards(ada)] == [
            "A name for our boat"
        ]


def test_version_5_loads_games_and_results(tmp_path):
    with closing(Database(create_fixture_database(tmp_path, 5))) as database:
        games, results = GameRepository(database), ResultRepository(database)
        assert games.list_readable_games("a" * 16) == {"g1": True, "g4": False}
        assert (games.is_game_hidden("g3"), games.is_server_import_pending) == (True, False)
        assert [(each.name, each.wins) for each in results.get_leaderboard()] == [
            ("Ada", 1),
            ("Gus", 0),
        ]
        assert [each.bot for each in results.list_results("a" * 16)[0]] == [None, None, "easy"]


def test_failed_migration_is_rolled_back(tmp_path, monkeypatch):
    before = read_schema(path := create_fixture_database(tmp_path, 1))
    monkeypatch.setattr(
        "tui.storage.database.MIGRATIONS", (*MIGRATIONS[:-1], MIGRATIONS[-1] + "?;")
    )
    with pytest.raises(FileError, match="syntax error"):
        Accounts(Database(path))
    assert (run_query(path, "PRAGMA user_version"), read_schema(path)) == ([(1,)], before)


def is_rejected_unmodified(path, expected_error):
    """Assert that opening `path` fails with `expected_error`.

    Return whether the file is unchanged.
    """
    before = path.read_bytes()
    with pytest.raises(FileError, match=expected_error):
        Accounts(Database(path))
    return path.read_bytes() == before


def test_corruption_of_any_page_is_detected(tmp_path):
    Accounts(Database(path := create_fixture_database(tmp_path, 1))).close()
    intact_bytes = path.read_bytes()
    for start in range(0, len(intact_bytes), PAGE_SIZE_BYTES):
        path.write_bytes(
            intact_bytes[:start] + bytes(PAGE_SIZE_BYTES) + intact_bytes[start + PAGE_SIZE_BYTES :]
        )
        assert is_rejected_unmodified(path, "damaged")
    path.write_bytes(intact_bytes[: 3 * PAGE_SIZE_BYTES])
    assert is_rejected_unmodified(path, "damaged")


@pytest.mark.parametrize(
    ("extra_sql", "expected_error"),
    [
        (f"PRAGMA user_version = {VERSION + 1}", "newer version"),
        ("PRAGMA user_version = 0", "not those of Stinker"),
        ("DROP TABLE seats", "not those of Stinker"),
    ],
)
def test_newer_or_foreign_database_is_rejected_unmodified(tmp_path, extra_sql, expected_error):
    assert is_rejected_unmodified(create_fixture_database(tmp_path, 1, extra_sql), expected_error)
