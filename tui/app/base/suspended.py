"""The screen that is active while the process is suspended."""

from collections.abc import Callable

from textual.screen import Screen


class SuspendedScreen(Screen[None]):
    """A blank screen. Like any screen that covers a game or a drill, it pauses their clocks."""

    def __init__(self, stop_process: Callable[[], object]) -> None:
        super().__init__()
        self._stop_process = stop_process

    def on_mount(self) -> None:
        self.call_after_refresh(self._suspend_process)

    def _suspend_process(self) -> None:
        """Stop the process, and close this screen once the process is continued."""
        self._stop_process()
        self.app.pop_screen()
