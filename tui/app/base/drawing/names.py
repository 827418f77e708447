"""Truncation of player names to a given width."""

import re

from rich.cells import cell_len, set_cell_size

from tui.app.base.drawing.text import truncate_text
from tui.controllers.words.names import BOT_SUFFIX, SUBSTITUTE_SUFFIX, YOU_SUFFIX

_SHORT_BOT_SUFFIX = "·bot"
_NUMBERED_NAME = re.compile(r"(.+?) ?(\d{1,2})")


def truncate_name(name: str, width: int, ellipsis: bool = True) -> str:
    """Shorten `name` to at most `width` cells, abbreviating or dropping its suffix first.

    A substitute bot always keeps a bot label, so that it is not mistaken for the seat's human.
    """
    if cell_len(name) <= width:
        return name
    if name.endswith(SUBSTITUTE_SUFFIX):
        return _truncate_with_bot_suffix(name.removesuffix(SUBSTITUTE_SUFFIX), width)
    base_name = name.removesuffix(YOU_SUFFIX).removesuffix(BOT_SUFFIX)
    if name.endswith(BOT_SUFFIX) and cell_len(base_name + _SHORT_BOT_SUFFIX) <= width:
        return base_name + _SHORT_BOT_SUFFIX
    return (
        truncate_text(base_name, width)
        if ellipsis and not _NUMBERED_NAME.fullmatch(base_name)
        else _truncate_keeping_number(base_name, width)
    )


def _truncate_with_bot_suffix(name: str, width: int) -> str:
    """Return `name` truncated and followed by "·bot" in `width` cells; just "bot" if it is
    narrower.
    """
    available_width = width - len(_SHORT_BOT_SUFFIX)
    return (
        _truncate_keeping_number(name, available_width) + _SHORT_BOT_SUFFIX
        if available_width > 0
        else "bot"[: max(0, width)]
    )


def _truncate_keeping_number(name: str, width: int) -> str:
    """Truncate `name` to `width` cells, keeping a trailing number, which may be all that is
    unique.
    """
    numbered = _NUMBERED_NAME.fullmatch(name)
    if numbered and cell_len(name) > width >= len(numbered[2]):
        stem = "P" if numbered[1] == "Player" else numbered[1]
        return set_cell_size(stem, width - len(numbered[2])).strip() + numbered[2]
    return set_cell_size(name, max(0, width)).strip()
