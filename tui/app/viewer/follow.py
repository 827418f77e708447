"""The screens for following a game whose replay file is still being written."""

from collections.abc import Iterable
from copy import replace
from dataclasses import dataclass
from functools import partial
from typing import override

from textual.message import Message
from textual.widget import Widget

from engine.clock import Timer
from engine.errors import FileError
from engine.words.state import WordsState
from replays.reader import ReplayFollower
from replays.replay import Replay
from replays.timeline import compute_playback_times_ms
from tui.app.base.bars import Title
from tui.app.base.screen import StinkerScreen
from tui.app.game.pause import PauseMessage
from tui.app.viewer.analysis import PENDING
from tui.app.viewer.screen import ReplayScreen

_POLL_INTERVAL_SECONDS = 0.25


class FileWatcher(Widget):
    """A hidden widget that reads the file in a thread whenever it changes, and posts the result."""

    DEFAULT_CSS = "FileWatcher { display: none; }"

    @dataclass
    class ReadFinished(Message):
        replay: Replay | None
        error_message: str = ""

    def __init__(self, follower: ReplayFollower, screen: StinkerScreen) -> None:
        super().__init__()
        self.follower, self._clock = follower, screen.stinker_app.clock
        self._timer: Timer | None = None

    def on_mount(self) -> None:
        self._schedule_poll()

    def on_unmount(self) -> None:
        if self._timer:
            self._timer.cancel()

    def on_file_watcher_read_finished(self, message: ReadFinished) -> None:
        if not (message.replay and message.replay.states[-1].is_over):
            self._schedule_poll()

    def _schedule_poll(self) -> None:
        self._timer = self._clock.call_later(_POLL_INTERVAL_SECONDS, self._poll_file)

    def _poll_file(self) -> None:
        """Read the file in a thread if it has changed; otherwise schedule the next poll."""
        if self.follower.has_changed():
            self.call_later(partial(self.run_worker, self._read_file, thread=True))
        else:
            self._schedule_poll()

    def _read_file(self) -> None:
        """Read the replay file, and post `ReadFinished` with the replay or the error message."""
        try:
            self.post_message(self.ReadFinished(self.follower.read_latest()))
        except FileError as error:
            self.post_message(self.ReadFinished(None, str(error)))


def create_follow_screen(follower: ReplayFollower, replay: Replay | None) -> StinkerScreen:
    """Return the screen for a followed file: waiting if `replay` is None, else live or finished."""
    if replay is None:
        return WaitingScreen(follower)
    if replay.states[-1].is_over:
        return ReplayScreen(replay, entry_index=len(replay.entries) - 1)
    return FollowingScreen(follower, replay)


class WaitingScreen(StinkerScreen):
    help_topic = None

    def __init__(self, follower: ReplayFollower) -> None:
        super().__init__()
        self._file_watcher = FileWatcher(follower, self)
        self._pig = PauseMessage("Waiting for the game to begin. It will come on by itself.")

    @override
    def compose_body(self) -> Iterable[Widget]:
        return [self._pig, self._file_watcher]

    @override
    def get_title(self) -> Title:
        return Title("Following")

    def on_file_watcher_read_finished(self, message: FileWatcher.ReadFinished) -> None:
        if message.replay:
            self.stinker_app.replace_all_screens(
                create_follow_screen(self._file_watcher.follower, message.replay)
            )
        elif message.error_message:
            self._pig.set_content(f"Still waiting for a game ({message.error_message}).")


class FollowingScreen(ReplayScreen):
    def __init__(self, follower: ReplayFollower, replay: Replay) -> None:
        super().__init__(replay, entry_index=len(replay.entries) - 1)
        self._file_watcher = FileWatcher(follower, self)
        self._is_file_lost = False

    @override
    def compose_body(self) -> Iterable[Widget]:
        return [*super().compose_body(), self._file_watcher]

    @override
    def get_title(self) -> Title:
        title = super().get_title()
        if self.replay.states[-1].is_over:
            return title
        events_behind = self.playhead.last_index - self.playhead.index
        status = (
            "file lost"
            if self._is_file_lost
            else f"{events_behind} behind"
            if events_behind
            else "● live"
        )
        return replace(title, name="Following", clock=status)

    @override
    def get_caption_suffix(self) -> str:
        if self.replay.failure or self.replay.states[-1].is_over:
            return super().get_caption_suffix()
        if self.playhead.index < self.playhead.last_index:
            return "End catches up."
        return "Waiting for the file to come back." if self._is_file_lost else ""

    @override
    def show_replay_warnings(self) -> None:
        """Do nothing: in a file that is being written, a truncated last line is expected."""

    def on_file_watcher_read_finished(self, message: FileWatcher.ReadFinished) -> None:
        replay = message.replay
        if replay is None and not self._is_file_lost:
            cause = message.error_message or "it has been emptied"
            self.stinker_app.show_warning(f"The file cannot be followed for now: {cause}.")
        self._is_file_lost = replay is None
        if replay and replay.header != self.replay.header:
            self.stinker_app.replace_all_screens(
                create_follow_screen(self._file_watcher.follower, replay)
            )
            return
        if replay:
            self._update_replay(replay)
        self.redraw_screen()

    def _update_replay(self, replay: Replay) -> None:
        """Switch to the newly read `replay`, and restart the analysis if it is out of date.

        A playhead that was at the last event moves to the new last event.
        """
        playhead, previous_replay = self.playhead, self.replay
        is_live = playhead.index == playhead.last_index and not self.is_choosing_seat
        self.replay = replay
        if not previous_replay.failure:
            self.warn_of_replay_failure()
        playhead.set_event_times(compute_playback_times_ms(replay))
        if is_live:
            self.seek_to(playhead.last_index)

        if replay.entries[: len(previous_replay.entries)] != previous_replay.entries:
            self.analysis_loader.analysis = PENDING  # it describes removed events
            self.analysis_loader.start_analysis(replay)
        elif _get_analysis_key(replay) != _get_analysis_key(previous_replay):
            self.analysis_loader.start_analysis(replay)
        self.rebuild_outline()


def _get_analysis_key(replay: Replay) -> object:
    """Return a value that changes whenever `replay` needs to be analyzed again."""
    state = replay.states[-1]
    if isinstance(state, WordsState):
        return len(state.results), state.hidden_answers
    return len(replay.entries)
