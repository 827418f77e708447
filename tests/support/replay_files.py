"""Writes directories of replay files, made from the fixtures with modified headers."""

import json
import os
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

from replays.catalog import ReplayCatalog
from replays.codec import encode_entry
from replays.reader import read_replay
from replays.recorder import build_replay_file_name
from replays.statistics import list_seat_results
from tests.support.games import FIXTURE_DIRECTORY, start_words_table
from tui.storage.database import Database
from tui.storage.games import GameRepository, GameRow
from tui.storage.paths import ACCOUNTS_FILE_NAME, get_server_directory
from tui.storage.results import ResultRepository
from tui.storage.services import SERVER_CAPABILITIES

DICE_REPLAY_TEXT = (FIXTURE_DIRECTORY / "dice-3.jsonl").read_text()  # seat 2 wins
WORDS_REPLAY_TEXT = (
    FIXTURE_DIRECTORY / "words-3.jsonl"
).read_text()  # four rounds, won by seats 2, 0, 1 and 1
VERSION_1_REPLAY_PATHS = sorted(
    (FIXTURE_DIRECTORY / "version-1").glob("*.jsonl")
)  # unmodified output of the program
FIRST_DAY = datetime(2026, 3, 1, 12, tzinfo=UTC)


def generate_bot_replay_text(rounds):
    """Return the replay text of a word game between three bots, and the winning seats."""
    table, clock = start_words_table(3, bots=(0, 1, 2), rounds=rounds)
    clock.run_all_timers()
    return b"".join(map(encode_entry, table.log)).decode(), table.state.winners


def write_replay_file(
    directory,
    day,
    text=DICE_REPLAY_TEXT,
    seats=None,
    lines=None,
    insert=None,
    game_id=None,
    **table,
):
    """Write the replay `text`, dated `day` of March 2026 with the default id `g<day>`, and return
    its path.

    `seats` replaces the players, as in "Ada Pip:easy Musk:hard". `lines` truncates the replay.
    `insert` maps a line's `seq` to an event to insert before it. Other keywords become the header's
    `table`.
    """
    events = [json.loads(line) for line in text.splitlines()][:lines]
    started_at = FIRST_DAY + timedelta(days=day - 1)
    events[0] |= {"id": game_id or f"g{day}", "started_at": started_at.isoformat()}
    if table:
        events[0]["table"] = table
    if seats:
        seat_specs = (seat.partition(":") for seat in seats.split(" "))
        events[0]["players"] = [{"name": name, "bot": bot or None} for name, _, bot in seat_specs]
    for seq, event in sorted((insert or {}).items(), reverse=True):
        events.insert(seq, event | {"t": events[seq]["t"]})
    directory.mkdir(parents=True, exist_ok=True)
    path = directory / f"{day:05}-{events[0]['game']}-game.jsonl"
    path.write_text(
        "".join(json.dumps(event | {"seq": seq}) + "\n" for seq, event in enumerate(events))
    )
    os.utime(path, (started_at.timestamp(),) * 2)
    return path


def write_server_replay_file(directory, day, *user_ids, **options):
    """Call `write_replay_file` for a game played on a server by `user_ids`."""
    return write_replay_file(directory, day, where="server", people=user_ids, **options)


def build_substitution_event(seat, bot="easy"):
    """Return the JSON object of an event in which `bot` substitutes for the human at `seat`."""
    return {"type": "seat_changed", "seat": seat, "bot": bot}


def register_server_games(catalog):
    """Store a row and results for each server game in `catalog`, as if this server had played it.

    Return a catalog that checks access by those rows, and the `ResultRepository`.
    """
    catalog.refresh_index()
    summaries = [game for game in catalog.list_games(None)[::-1] if game.origin == "server"]
    with closing(Database(get_server_directory() / ACCOUNTS_FILE_NAME)) as database:
        games, results = GameRepository(database), ResultRepository(database)
        games.import_rows(
            GameRow(game.id, "server", "private" if game.private else "public", None)
            for game in summaries
        )
        results.add_results(list_seat_results(game) for game in summaries if game.is_finished)
    server_catalog = ReplayCatalog(catalog.directory, get_server_directory() / "index", games)
    server_catalog.refresh_index()
    return server_catalog, results


def set_server_user(services, user_id):
    """Make local `services` list games and results as a server does for `user_id`."""
    services.user_id, services.capabilities = user_id, SERVER_CAPABILITIES
    services.replay_catalog, services.results = register_server_games(services.replay_catalog)


def write_legacy_accounts(extra_sql=""):
    """Create the server's accounts from the version-4 fixture, which has no `games` table."""
    get_server_directory().mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(get_server_directory() / ACCOUNTS_FILE_NAME)) as database:
        database.executescript((FIXTURE_DIRECTORY / "version-4" / "accounts.sql").read_text())
        database.executescript(f"PRAGMA foreign_keys = ON; DELETE FROM tables; {extra_sql}")


def rename_as_recorded(path):
    """Give the replay at `path` the file name that its recorder would, and return the new path."""
    return path.rename(path.with_name(build_replay_file_name(read_replay(path).header)))
