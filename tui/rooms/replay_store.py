"""A server's games: their rows, their results, and their replay files, which are indexed, read and
pruned on one worker thread so that games are not blocked.
"""

import asyncio
import logging
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import batched
from pathlib import Path

from engine.errors import FileError
from engine.events import Event
from engine.table import AnyTable
from replays.catalog import ReplayCatalog
from replays.editing import append_event
from replays.locks import is_being_played
from replays.reader import read_replay
from replays.recorder import parse_recorded_game_id, sync_to_disk
from replays.statistics import SeatResult, list_seat_results
from replays.summary import GameSummary
from tui.storage.database import Database
from tui.storage.games import GameRepository, GameRow, Visibility
from tui.storage.results import ResultRepository
from tui.storage.services import open_replay_catalog

_IMPORT_BATCH_SIZE = 50  # games per transaction; a few milliseconds

log = logging.getLogger("stinker")


class ReplayStore:
    def __init__(self, database: Database, max_replays: int) -> None:
        """`max_replays` limits the number of finished games, and separately of unfinished ones."""
        self.games, self.results = GameRepository(database), ResultRepository(database)
        self.catalog, self._max_replays = open_replay_catalog(self.games), max_replays
        self._is_closing = False
        self._index_executor = ThreadPoolExecutor(1, "archive")
        self._sync_executor = ThreadPoolExecutor(1, "forcing")  # never waits for indexing
        self._index_executor.submit(self._index_and_prune, None)

    async def import_stored_games(self, party_host_id: str | None) -> None:
        """Add the rows of an earlier release's games, and the results that a kill left unstored.

        It is safe to interrupt and to repeat. Raise `FileError` if an earlier release's replay
        cannot be opened.
        """
        if self.games.is_server_import_pending:
            log.info("Reading the games that an earlier release stored")
            user_ids = self.games.list_user_ids()
            rows = await self.run_query(partial(_build_legacy_rows, user_ids, party_host_id))
            await _write_in_batches(self.games.import_rows, rows)
            self.games.finish_server_import()

        def list_missing_results(catalog: ReplayCatalog) -> list[list[SeatResult]]:
            games = catalog.list_finished_games(self.results.list_game_ids_without_results())
            return [list_seat_results(game) for game in reversed(games)]

        await _write_in_batches(
            self.results.add_results, await self.run_query(list_missing_results)
        )
        self._index_executor.submit(self._prune_replays)

    def record_results(self, path: Path, table: AnyTable) -> None:
        """Store the results of the game at `table`, whose replay is at `path`, if it is over."""
        if table.state.is_over:
            game = GameSummary.from_log(path, table.log, table.state)
            self.results.add_results([list_seat_results(game)])

    def index_replay(self, path: Path) -> None:
        """Schedule the replay at `path` to be synced to disk and indexed in the background."""
        if not self._is_closing:
            self._sync_executor.submit(_sync_to_disk, path)
            self._index_executor.submit(self._index_and_prune, path)

    def append_event(self, path: Path, event: Event) -> None:
        """Schedule a table event to be appended to a replay that is not being played.

        `close` waits for it.
        """
        self._index_executor.submit(
            self._sync_executor.submit(_append_event_to_file, path, event).result
        )
        self._index_executor.submit(self._index_and_prune, path)

    async def run_query[ResultT](self, query: Callable[[ReplayCatalog], ResultT]) -> ResultT:
        """Return `query(catalog)`, run on the worker thread after all replays submitted earlier are
        indexed.
        """
        return await asyncio.wrap_future(self._index_executor.submit(query, self.catalog))

    def close(self) -> None:
        self._is_closing = True
        self._sync_executor.shutdown()
        self._index_executor.shutdown(cancel_futures=True)
        self.catalog.close()

    def _index_and_prune(self, path: Path | None) -> None:
        """Index `path`, or every replay if it is None, then delete the replays in excess of the
        limit.
        """
        if path:
            self.catalog.index_file(path)
        else:
            self.catalog.refresh_index(None, lambda: self._is_closing)
        self._prune_replays()

    def _prune_replays(self) -> None:
        """Delete this server's replays in excess of the limit, unless their results are unsaved."""
        game_ids = self.games.list_server_game_ids()
        for game in self.catalog.list_prunable_games(game_ids, self._max_replays):
            with suppress(FileError):  # still being played
                if not self._can_prune_game(game):
                    continue
                self.catalog.delete_replay(game.path)
                log.info("Removed %s, to keep to %d replays", game.path.name, self._max_replays)

    def _can_prune_game(self, game: GameSummary) -> bool:
        if game.is_finished:
            return self.results.has_results(game.id)
        # It may have ended since it was indexed. The lock is tested first, so the read is current.
        return not is_being_played(game.path) and not read_replay(game.path).states[-1].is_over


def _build_legacy_rows(
    user_ids: set[str], party_host_id: str | None, catalog: ReplayCatalog
) -> list[GameRow]:
    """Return a row for each game that an earlier release of this server recorded.

    That is a server game with its recorded file name or with a player in `user_ids`. Any other was
    downloaded from elsewhere. Release 0.2 recorded a party's games as public, so a game that
    `party_host_id` played in is private.
    """
    _require_readable(catalog.directory, os.listdir)
    rows = []
    for game in catalog.list_games(None):
        recorded_id = parse_recorded_game_id(game.path.name)
        if recorded_id and not game.id:
            _require_readable(game.path, lambda path: path.open("rb").close())
        player_ids = {participant.user_id for participant in game.participants} - {None}
        if game.origin == "server" and (recorded_id == game.id or player_ids & user_ids):
            is_private = game.private or party_host_id in player_ids
            visibility = Visibility.PRIVATE if is_private else Visibility.PUBLIC
            rows.append(GameRow(game.id, game.origin, visibility, game.parent_id or None))
    # If copies of a game disagree, the first row is the one that is stored.
    return sorted(rows, key=lambda row: row.visibility is Visibility.PUBLIC)


def _require_readable(path: Path, read: Callable[[Path], object]) -> None:
    """Raise `FileError` if `path` exists and `read(path)` fails, since an import runs only once."""
    try:
        read(path)
    except FileNotFoundError:
        pass
    except OSError as error:
        raise FileError(f"{path}: cannot import the stored games: {error.strerror}") from error


async def _write_in_batches[ItemT](
    write: Callable[[Sequence[ItemT]], None], items: Sequence[ItemT]
) -> None:
    """Pass `items` to `write` in batches, and yield to the event loop after each."""
    for batch in batched(items, _IMPORT_BATCH_SIZE, strict=False):
        write(batch)
        await asyncio.sleep(0)


def _append_event_to_file(path: Path, event: Event) -> None:
    """Append `event` to the replay at `path`. A failure is logged, not raised."""
    try:
        append_event(path, event)
    except (OSError, FileError) as error:
        log.error("%s cannot be changed: %s", path.name, getattr(error, "strerror", error))


def _sync_to_disk(path: Path) -> None:
    """Flush the file at `path` to disk. A failure is logged, not raised."""
    try:
        sync_to_disk(path)
    except FileNotFoundError:
        pass  # already pruned
    except OSError as error:
        log.error("%s cannot be forced to disk: %s", path.name, error.strerror)
