"""The base class of the game-specific part of the review screen."""

from collections.abc import Sequence

from textual.widget import Widget

from replays.replay import Replay
from tui.app.base.breakpoints import ScreenSize
from tui.app.base.list_view import ListColumn, MultiColumnList
from tui.app.viewer.analysis import Analysis

BARS_HEIGHT = 4  # rows: the title, the seats, the caption and the keys


class ReviewPage:
    """A list of reviewed events, with details of the selected one."""

    COLUMNS: Sequence[ListColumn]

    def __init__(self, replay: Replay) -> None:
        self.replay = replay
        self.row_list = MultiColumnList(self.COLUMNS)

    def get_widgets(self) -> Sequence[Widget]:
        """Return the page's widgets, from top to bottom."""
        raise NotImplementedError

    def get_event_indexes(self, analysis: Analysis) -> Sequence[int]:
        """Return the replay entry index that each row of the list refers to."""
        raise NotImplementedError

    def get_initial_row(self, analysis: Analysis, seat: int) -> int:
        """Return the index of the row to select for `seat`; by default, the current selection."""
        return self.row_list.selected_index

    def update_widgets(self, analysis: Analysis, seat: int, screen_size: ScreenSize) -> None:
        """Size the page's widgets for `screen_size`, and fill them with `analysis` for `seat`."""
        raise NotImplementedError

    def format_summary(self, analysis: Analysis, seat: int) -> str:
        """Return one sentence that summarizes how `seat` played."""
        raise NotImplementedError
