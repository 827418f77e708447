"""The base screen of the drills and the daily. Its stopwatch runs only while it is visible."""

from random import Random
from typing import override

from engine.clock import Stopwatch
from tui.app.base.screen import StinkerScreen
from tui.controllers.daily.calendar import get_today
from tui.controllers.keys import KeyBinding
from tui.controllers.motion import FRAME_MS
from tui.storage.progress import DrillTotals


class DrillScreen(StinkerScreen):
    DEFAULT_CSS = "DrillScreen.narrow.short KeyBar { height: 1; }"

    help_topic = "practice"

    def __init__(self, seed: int | None = None) -> None:
        super().__init__()
        self.rng = Random(seed)
        self._stopwatch = Stopwatch(self.stinker_app.clock)
        # Start time and duration, in milliseconds.
        self._animation: tuple[int, int] | None = None
        self._has_warned_about_storage = False
        self.checkpoints = self.stinker_app.services.checkpoints

    def save_checkpoint(self) -> None:
        """Record in `checkpoints` the state to resume from after a reconnection."""
        raise NotImplementedError

    def discard_checkpoint(self) -> None:
        """Discard the drill's checkpoint, because the player has left on purpose."""
        raise NotImplementedError

    @override
    def get_exit_binding(self) -> KeyBinding:
        return KeyBinding("escape", self._leave_screen, "back")

    @override
    def get_next_frame_delay_ms(self) -> int | None:
        return None if self.animation_elapsed_ms is None else FRAME_MS

    def get_now_ms(self) -> int:
        """Return the time in milliseconds for which this screen has been visible."""
        return self._stopwatch.get_elapsed_ms()

    @property
    def animation_elapsed_ms(self) -> int | None:
        """The time since the current animation started, or None if none is running."""
        if self._animation is None:
            return None
        start_ms, duration_ms = self._animation
        return elapsed_ms if (elapsed_ms := self.get_now_ms() - start_ms) < duration_ms else None

    def start_animation(self, duration_ms: int) -> None:
        """Start an animation of `duration_ms`, unless motion is disabled in the settings."""
        self._animation = (
            (self.get_now_ms(), duration_ms) if self.stinker_app.settings.motion else None
        )

    def skip_animation(self) -> None:
        self._animation = None

    def record_drill_result(self, result: DrillTotals) -> None:
        """Add `result` to today's saved drill totals."""
        self.stinker_app.services.progress.add_drill_totals(get_today(), result)
        self.warn_of_storage_error()

    def warn_of_storage_error(self) -> None:
        """Show the progress store's error, if it has one, at most once per screen."""
        if (
            error_message := self.stinker_app.services.progress.error_message
        ) and not self._has_warned_about_storage:
            self._has_warned_about_storage = True
            self.stinker_app.show_warning(error_message)

    @override
    def redraw_screen(self) -> None:
        if self.is_visible_to_user:
            self._stopwatch.start()
        else:
            self._stopwatch.stop()
        super().redraw_screen()
        if self.app.screen is self:
            self.save_checkpoint()

    @override
    def on_screen_suspend(self) -> None:
        self._stopwatch.stop()

    def _leave_screen(self) -> None:
        self.discard_checkpoint()
        self.stinker_app.close_current_screen()
