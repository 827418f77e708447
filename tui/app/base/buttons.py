"""Conversion of a screen's key bindings to the buttons of a browser page."""

import re
from collections.abc import Iterator, Sequence
from copy import replace

from tui.controllers.instructions import PRIMARY_BUTTON_SYMBOL
from tui.controllers.keys import KeyBinding
from tui.terminal.page_state import PageButton

_KEY_NAMES_BY_SYMBOL = {
    "←": "left",
    "→": "right",
    "↑": "up",
    "↓": "down",
    "-": "minus",
    "+": "plus",
}
_MULTI_KEY_LABEL = re.compile(r"[←→↑↓+-]{2,}")
_DIGIT_RANGE_LABEL = re.compile(r"1-\d+")
_BROWSER_SHORTCUT = re.compile(r"f\d+|ctrl\+.+")
_EXIT_DESCRIPTIONS = ("back", "leave", "cancel", "clear")
_EXIT_SYMBOL = "✕"  # the page keeps this button visible


def build_buttons(bindings: Sequence[KeyBinding], is_touch: bool) -> tuple[PageButton, ...]:
    """Return browser buttons for `bindings`, one set per description, with Enter's first.

    A phone shows only the first few, so on a touch screen the least used come last.
    """
    bindings_by_description: dict[str, KeyBinding] = {}
    for binding in map(
        _strip_footer_text,
        sorted(bindings, key=lambda binding: not (binding.description or binding.key_display)),
    ):
        bindings_by_description.setdefault(
            binding.description or binding.button_label, binding
        )  # Enter and Esc may both be "back"
    buttons = [
        button
        for description, binding in bindings_by_description.items()
        if description
        for button in _iter_binding_buttons(binding, description, is_touch)
    ]
    if is_touch:
        buttons.sort(key=lambda button: (button.sign in _KEY_NAMES_BY_SYMBOL, button.key == "f1"))
    buttons.sort(key=lambda button: not button.main)
    return tuple(buttons)


def get_intercepted_keys(bindings: Sequence[KeyBinding]) -> tuple[str, ...]:
    """Return the function and Ctrl keys in `bindings`, which a browser would otherwise handle
    itself.
    """
    return tuple(
        name
        for binding in bindings
        for name in binding.names.split()
        if _BROWSER_SHORTCUT.match(name)
    )


def _strip_footer_text(binding: KeyBinding) -> KeyBinding:
    """Return `binding` without its footer text if it has both a button label and a custom key
    label.
    """
    return (
        replace(binding, description="", key_display="")
        if binding.button_label and binding.key_display
        else binding
    )


def _iter_binding_buttons(
    binding: KeyBinding, description: str, is_touch: bool
) -> Iterator[PageButton]:
    """Yield the browser buttons for one binding, whose label may stand for several keys.

    "↑↓" yields one button per arrow. "1-3" yields none, because those items are tapped directly.
    """
    if _MULTI_KEY_LABEL.fullmatch(binding.label):
        yield from (
            PageButton(_KEY_NAMES_BY_SYMBOL[symbol], symbol, description)
            for symbol in binding.label
        )
    elif not _DIGIT_RANGE_LABEL.fullmatch(binding.label):
        is_primary = "enter" in binding.names.split()
        symbol = PRIMARY_BUTTON_SYMBOL if is_primary else _get_touch_symbol(binding)
        yield PageButton(
            binding.name, symbol if is_touch else binding.label, description, is_primary
        )


def _get_touch_symbol(binding: KeyBinding) -> str:
    """Return a touch button's symbol: a cross for leaving, an arrow, plus or minus, or else ""."""
    if binding.name == "escape" and binding.description in _EXIT_DESCRIPTIONS:
        return _EXIT_SYMBOL
    return binding.label if binding.label in _KEY_NAMES_BY_SYMBOL else ""
