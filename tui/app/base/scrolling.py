"""Wheel events, the bounds of a scroll position, and a list's position and row height."""

from collections.abc import Callable

_TOUCH_ROW_HEIGHT = 3  # cells; a phone's cells are about 19 pixels high, so 2 is barely enough
_MIN_VISIBLE_ROWS = 6


class WheelScrollable:
    """A mixin for a widget that scrolls with the mouse wheel or a drag on a touch screen."""

    def scroll_by_steps(self, step_count: int) -> None:
        """Scroll down by `step_count` wheel steps, or up if it is negative."""
        raise NotImplementedError

    def on_mouse_scroll_down(self) -> None:
        self.scroll_by_steps(1)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_by_steps(-1)


def clamp_first_index(
    first_index: int,
    item_count: int,
    viewport_height: int,
    get_item_height: Callable[[int], int] = lambda _: 1,
) -> int:
    """Clamp the scroll position `first_index`, so that no item's worth of space is left at the end.

    `get_item_height(index)` must be at least 1. It is called only for items near the end.
    """
    first_index = max(0, first_index)
    if first_index + viewport_height < item_count:
        return first_index
    return min(
        first_index, find_first_fitting_index(item_count - 1, viewport_height, get_item_height)
    )


def find_first_fitting_index(
    last_index: int, viewport_height: int, get_item_height: Callable[[int], int]
) -> int:
    """Return the first index of the longest run of items that ends at `last_index` and fits in
    `viewport_height`. The run has at least one item.
    """
    if last_index <= 0:
        return 0
    index, spare_height = last_index, viewport_height - get_item_height(last_index)
    while index > 0 and (spare_height := spare_height - get_item_height(index - 1)) >= 0:
        index -= 1
    return index


class ScrollState:
    """A scroll position that changes only when necessary, so that a second tap hits the
    same row.
    """

    def __init__(self) -> None:
        self.row_height = self.page_size = 1
        self._first_index = self._row_count = self._pending_cells = 0

    @property
    def visible_range(self) -> range:
        return range(self._first_index, min(self._first_index + self.page_size, self._row_count))

    def update_layout(
        self, row_count: int, selected_index: int | None, available_height: int, row_height: int
    ) -> None:
        """Store the list's dimensions, and scroll just enough to make `selected_index` visible."""
        self._row_count, self.row_height = row_count, row_height
        self.page_size = max(1, available_height // row_height)
        if selected_index is not None:
            self._first_index = min(
                max(self._first_index, selected_index - self.page_size + 1), selected_index
            )
        self._scroll_by_rows(0)

    def scroll_by_cells(self, cell_delta: int, selected_index: int) -> int:
        """Scroll by `cell_delta` cells, and return the visible row index nearest to
        `selected_index`.

        Movement of less than one row accumulates across calls.
        """
        self._pending_cells += cell_delta
        row_delta = int(self._pending_cells / self.row_height)
        self._pending_cells -= row_delta * self.row_height
        self._scroll_by_rows(row_delta)
        return max(self._first_index, min(selected_index, self.visible_range.stop - 1))

    def _scroll_by_rows(self, row_delta: int) -> None:
        """Scroll by `row_delta` rows, clamped to the ends of the list."""
        self._first_index = clamp_first_index(
            self._first_index + row_delta, self._row_count, self.page_size
        )


def compute_touch_row_height(row_count: int, available_height: int) -> int:
    """Return a row height of 1 to 3 cells: the easiest to tap that leaves enough rows visible."""
    if available_height >= _TOUCH_ROW_HEIGHT * min(row_count, _MIN_VISIBLE_ROWS):
        return _TOUCH_ROW_HEIGHT
    return 2 if available_height >= 2 * min(row_count, 2) else 1
