"""The help screen: the rules and key bindings of the screen on which F1 was pressed."""

import re
from collections.abc import Iterable
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import override

from textual.containers import VerticalScroll
from textual.widget import Widget
from textual.widgets import Static

from engine.registry import GAMES
from tui.app.base.banner import Banner
from tui.app.base.bars import Title
from tui.app.base.screen import StinkerScreen
from tui.controllers.keys import KeyBinding

_PAGE_DIRECTORY = Path(__file__).parent
_INPUT_SPECIFIC_SECTION = re.compile(r"<(keys|taps)>(.*?)</\1>", re.DOTALL)


class HelpScreen(StinkerScreen):
    DEFAULT_CSS = """
    HelpScreen {
        VerticalScroll { align: center middle; scrollbar-size-vertical: 1; }
        Static { width: 77; }
        &.narrow Static { width: 100%; padding: 0 1; }
    }
    """

    help_topic = None

    def __init__(self, topic: str) -> None:
        super().__init__()
        self._topic = topic
        self._banner, self._scroll_container = Banner(), VerticalScroll()
        self._text_widget = Static()
        self._source = load_help_text(topic, self.is_touch)

    @override
    def compose_body(self) -> Iterable[Widget]:
        self._scroll_container.compose_add_child(self._text_widget)
        return [self._banner, self._scroll_container]

    @override
    def update_widgets(self) -> None:
        self._banner.show_if_tall_enough(self.get_title().name)
        if (markup := self._build_markup()) != self._text_widget.content:
            self._text_widget.update(markup)

    @override
    def get_title(self) -> Title:
        return Title("Help")

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        yield KeyBinding("enter f1", self.stinker_app.close_current_screen, "back")
        if self.screen_size.is_small:  # a touch screen has no mouse wheel
            down, up = (
                self._scroll_container.scroll_page_down,
                self._scroll_container.scroll_page_up,
            )
            yield KeyBinding("pagedown", partial(down, animate=False), "on", "pgdn", "page down")
            yield KeyBinding("pageup", partial(up, animate=False), "up", "pgup", "page up")
        else:
            yield KeyBinding(
                "down", partial(self._scroll_container.scroll_down, animate=False), "scroll", "↑↓"
            )
        if self._topic in GAMES:
            yield KeyBinding("t", self._reset_seen_tips, "show the tips again")

    def _build_markup(self) -> str:
        """Return the help page as Textual markup, adapted to the screen's width and ASCII mode."""
        page = _convert_to_one_column(self._source) if self.screen_size.is_narrow else self._source
        # "bksp" takes its extra width from the following padding.
        if self.stinker_app.output_filter.ascii_only:
            page = re.sub("⌫(?:(.*?)   (?= ))?", r"bksp\1", page)
        return page.replace("[key]", "[b $accent]")

    def _reset_seen_tips(self) -> None:
        """Mark this game's tutorial tips as unseen, and close the help screen."""
        seen = self.stinker_app.settings.tips_seen
        self.stinker_app.update_settings(
            tips_seen=tuple(tip for tip in seen if not tip.startswith(self._topic))
        )
        self.stinker_app.close_current_screen()


def load_help_text(topic: str, is_touch: bool) -> str:
    """Return the help page for `topic`, keeping its <taps> sections if `is_touch`, else its
    <keys>.
    """
    page = (_PAGE_DIRECTORY / f"{topic}.txt").read_text(encoding="utf-8")
    active_tag = "taps" if is_touch else "keys"
    page = _INPUT_SPECIFIC_SECTION.sub(
        lambda match: match[2] if match[1] == active_tag else "", page
    )
    return re.sub("\n{3,}", "\n\n", page).strip()


def _convert_to_one_column(page: str) -> str:
    """Return `page` with side-by-side key lists stacked vertically, and their padding removed."""
    paragraphs = []
    for paragraph in page.split("\n\n"):
        rows = [re.split(r" {2,}(?=\[key])", line) for line in paragraph.splitlines()]
        entries = (entry for column in zip_longest(*rows) for entry in column if entry)
        paragraphs.append(re.sub(" {2,}", "  ", "\n".join(entries)))
    return "\n\n".join(paragraphs)
