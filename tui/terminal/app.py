"""The base class of an app that adapts its output to the terminal that it runs on."""

from collections.abc import Callable
from typing import override

from tui.storage.settings import ThemeName
from tui.terminal.capabilities import TerminalCapabilities
from tui.terminal.internals import FilteredApp
from tui.terminal.output_filter import OutputFilter, get_output_filter
from tui.terminal.page_state import BrowserPage


class TerminalApp(FilteredApp):
    capabilities = TerminalCapabilities()  # set by the code that runs the app
    ascii_only = False  # the user's choice, regardless of `capabilities`
    browser_page: BrowserPage | None = None  # None unless it runs in a browser

    @property
    def output_filter(self) -> OutputFilter:
        """The filter for this app's output. Call `refresh` after it changes."""
        return self.select_output_filter(ThemeName.DARK, ascii_only=False)

    @property
    def is_display_only(self) -> bool:
        """Whether the app expects no input, and so is exempt from the idle timeout."""
        return False

    def select_output_filter(self, theme: ThemeName, ascii_only: bool) -> OutputFilter:
        """Return the filter for `theme` and `ascii_only`, limited by the terminal's
        capabilities.
        """
        capabilities = self.capabilities
        return get_output_filter(
            theme,
            capabilities.color_depth,
            ascii_only or self.ascii_only or not capabilities.supports_utf8,
        )

    def close_client_session(self) -> None:
        """Release the client's session.

        A server calls this last, even if the app never started or was cancelled while closing.
        """

    def handle_suspend_request(self, suspend_process: Callable[[], object]) -> None:
        """Handle Ctrl+Z on the local terminal.

        `suspend_process` returns when the process is continued.
        """

    @override
    def filter_output(self, output: str) -> str:
        return self.output_filter.filter_output(output)
