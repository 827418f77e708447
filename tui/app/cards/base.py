"""The base class of the card editor screens."""

import asyncio
from collections.abc import Callable

from tui.app.base.screen import StinkerScreen


class BaseEditorScreen(StinkerScreen):
    DEFAULT_CSS = """
    BaseEditorScreen {
        Caption { height: 2; }
        &.short Caption { min-height: 1; }
    }
    """

    help_topic = "cards"

    def run_in_thread(self, task: Callable[[], object], callback: Callable[[], object]) -> None:
        """Run `task` in a thread, then call `callback` and redraw.

        This screen's next key press waits for the task, so fast typing is handled in order.
        """

        async def run_task() -> None:
            await asyncio.to_thread(task)
            callback()
            self.redraw_screen()

        self.call_next(run_task)
