"""The base class of the library screens, which open immediately and load in the background."""

import asyncio
import threading
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import override

from textual import work
from textual.message import Message

from engine.errors import FileError
from replays.catalog import ReplayCatalog
from replays.reader import read_replay
from replays.redaction import build_visible_replay
from replays.replay import Replay
from replays.summary import EXAMPLES_DIRECTORY
from tui.app.base.screen import StinkerScreen
from tui.controllers.status_message import StatusMessage

_PROGRESS_BAR_WIDTH = 20  # cells


@dataclass
class IndexProgressed(Message):
    done: int
    total: int


class BaseLibraryScreen(StinkerScreen):
    help_topic = "library"

    def __init__(self) -> None:
        super().__init__()
        self.is_index_current = False
        self._index_progress = IndexProgressed(0, 0)
        self._fetch_lock = asyncio.Lock()
        self._is_fetch_queued = self._is_opening_replay = False

    async def fetch_data(self) -> None:
        """Query the replay catalog in a thread, and store the data that this screen displays."""
        raise NotImplementedError

    @property
    def catalog(self) -> ReplayCatalog:
        return self.stinker_app.services.replay_catalog

    @property
    def progress_message(self) -> StatusMessage | None:
        """A progress bar while replays are being indexed, otherwise None."""
        done, total = self._index_progress.done, self._index_progress.total
        if done == total:
            return None
        bar = ("█" * (_PROGRESS_BAR_WIDTH * done // total)).ljust(_PROGRESS_BAR_WIDTH, "░")
        return StatusMessage(f"Reading replays  {bar}  {done:,} of {total:,}")

    def schedule_fetch(self) -> None:
        """Refetch and redraw in the background. At most one fetch runs and one more is queued."""
        if not self._is_fetch_queued:
            self._is_fetch_queued = True
            self._fetch_in_background()

    async def fetch_and_redraw(self) -> None:
        """Wait for any running fetch, then fetch the screen's data and redraw."""
        async with self._fetch_lock:
            self._is_fetch_queued = False
            await self.fetch_data()
        self.redraw_screen()

    async def open_replay(self, path: Path, entry_index: int | Callable[[Replay], int] = 0) -> None:
        """Read the replay at `path` and open the viewer, or warn and reindex the file if it is bad.

        `entry_index` is the log entry to start at, or a function that finds it in the replay. Does
        nothing while another replay is being opened.
        """
        if self._is_opening_replay:
            return
        self._is_opening_replay = True
        try:
            replay = await asyncio.to_thread(read_replay, path)
        except FileError as error:
            self.stinker_app.show_warning(f"That replay cannot be opened: {error}")
            await asyncio.to_thread(self.catalog.index_file, path)
            await self.fetch_and_redraw()
        else:
            index = (
                entry_index(replay)
                if callable(entry_index)
                else min(entry_index, len(replay.entries) - 1)
            )
            if (sharing := self.stinker_app.services.sharing) and path.parent != EXAMPLES_DIRECTORY:
                seq, recipient = replay.entries[index].seq, sharing.get_recipient(replay.header.id)
                replay = await asyncio.to_thread(build_visible_replay, replay.entries, recipient)
                index = bisect_right(replay.entries, seq, key=lambda entry: entry.seq) - 1
            if self.app.screen is self:
                self.stinker_app.show_replay(replay, entry_index=index)
        finally:
            self._is_opening_replay = False

    @override
    def on_mount(self) -> None:
        self._refresh_index()

    def on_virtual_list_view_changed(self) -> None:
        self.redraw_screen()

    def on_index_progressed(self, message: IndexProgressed) -> None:
        self._index_progress = message
        self.redraw_screen()

    @work
    async def _fetch_in_background(self) -> None:
        await self.fetch_and_redraw()

    @work
    async def _refresh_index(self) -> None:
        """Show the already indexed data, update the replay index in a thread, then fetch again."""
        await self.fetch_and_redraw()
        cancel_event = threading.Event()
        try:
            await asyncio.to_thread(
                self.catalog.refresh_index,
                lambda *counts: self.post_message(IndexProgressed(*counts)),
                cancel_event.is_set,
            )
        finally:
            cancel_event.set()  # leaving the screen cancels this worker, but not its thread
        self.is_index_current = True
        await self.fetch_and_redraw()
