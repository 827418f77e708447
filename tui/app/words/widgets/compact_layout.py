"""The board's stacked layout, which divides a small screen's rows among its widgets."""

from typing import NamedTuple

from textual.widget import Widget

from tui.app.base.breakpoints import ScreenSize
from tui.app.words.widgets.prompt_card import count_prompt_lines

STACKED_CSS = """
    #cards { layout: vertical; padding: 0; max-height: 100%; }
    #cards > * { width: 100%; min-width: 0; height: 1fr; }
    Tray { height: 1fr; }
    Rack { min-height: 0; }
"""
# (tray height, rack height) options, most preferred first.
_NARROW_HEIGHTS = ((5, 13), (5, 12), (3, 12), (3, 9), (3, 8), (3, 6), (2, 6), (2, 4), (2, 3))
_WIDE_HEIGHTS = ((5, 7), (5, 6), (3, 6), (2, 6), (2, 4), (2, 2))
_WIDE_RACK_MIN_WIDTH = 65  # columns for a row of 13 tiles


class BoardWidgets(NamedTuple):
    upper_container: Widget  # holds the prompt card, above the score pad
    score_pad: Widget
    lower_container: Widget
    rack: Widget


def apply_stacked_layout(
    screen_size: ScreenSize,
    prompt: str,
    widgets: BoardWidgets,
    score_pad_height: int,
    is_spelling: bool,
    force_stacked: bool = False,
) -> None:
    """Set the heights of `widgets` on a small screen, or clear them on a larger one.

    `force_stacked` also stacks a larger screen, for a large table's answers. A tip or longer
    caption takes its rows from the card's margin, so that the tiles do not move.
    """
    upper, score_pad, lower, rack = widgets
    if not (screen_size.is_small or force_stacked):
        for widget in widgets:
            # Clearing always triggers a layout pass.
            if widget.styles.inline.has_rule("height"):
                widget.styles.height = widget.styles.min_height = None
        return
    min_height = count_prompt_lines(prompt, screen_size.width) + score_pad_height
    upper.styles.min_height, score_pad.styles.height = min_height, score_pad_height
    if not is_spelling:
        is_tight = screen_size.is_short or (force_stacked and not screen_size.is_upright)
        upper.styles.height = min_height + (0 if is_tight else 4 if screen_size.height >= 36 else 2)
        lower.styles.height = "1fr"
        return
    # Reserve rows for the title, the key bar, the chat, the caption and a tip.
    available_height = (
        screen_size.height
        - min_height
        - (5 if not screen_size.is_narrow else 7 if screen_size.is_short else 8)
    )
    choices = _WIDE_HEIGHTS if screen_size.width >= _WIDE_RACK_MIN_WIDTH else _NARROW_HEIGHTS
    tray_height, rack_height = next(
        (heights for heights in choices if sum(heights) <= available_height), choices[-1]
    )
    upper.styles.height, lower.styles.height = "1fr", tray_height + rack_height
    rack.styles.height = rack_height


def apply_game_over_layout(widgets: BoardWidgets, podium_height: int) -> None:
    """Give the upper container `podium_height` rows, and the lower container the remainder."""
    widgets.upper_container.styles.height = widgets.upper_container.styles.min_height = (
        podium_height
    )
    widgets.lower_container.styles.height = "1fr"
