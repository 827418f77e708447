"""The state that an app sends to a browser besides its character grid, and the event that the
browser sends back.
"""

from collections.abc import Callable
from dataclasses import dataclass

from textual import events


@dataclass(frozen=True)
class PageButton:
    """An on-screen button that presses `key`.

    `sign` is the key's symbol, and `does` the action's label.
    """

    key: str  # Textual's name for it
    sign: str
    does: str
    main: bool = False


@dataclass(frozen=True)
class PageField:
    """A text field that is being edited. `longest` is its maximum length."""

    label: str
    text: str
    longest: int
    urgent: bool = False  # typing is the screen's main task, so a phone opens its keyboard
    # Distinguishes fields with the same label, so a draft returns to its own.
    about: str = ""
    opened_by: str = ""  # the key that opens the field, if any


@dataclass(frozen=True)
class PageText:
    """Text that is shown instead of the character grid, so that it can be selected."""

    text: str
    page: str = ""  # URL path on this server, which a button opens


@dataclass(frozen=True)
class PageState:
    """The controls and accessible text that a browser shows for the current screen."""

    buttons: tuple[PageButton, ...] = ()
    claims: tuple[str, ...] = ()  # function and Ctrl keys that the app currently handles
    field: PageField | None = None
    caption: str = ""
    facts: tuple[str, ...] = ()  # the grid's contents as text, for screen readers
    address: str = "/"  # URL path that leads back to this screen
    sheet: PageText | None = None


@dataclass(frozen=True)
class BrowserPage:
    """An app's handle on the browser that displays it."""

    is_touch: bool
    update_state: Callable[[PageState], object]


class FieldEdited(events.Event):
    """An edit in the browser. `text` is the complete new content of the field with `label`, or of
    any open field if `label` is None.

    The page sends its `previous` text if that may be outdated. Only the difference is then applied.
    """

    def __init__(self, label: str | None, text: str, previous: str | None = None) -> None:
        super().__init__()
        self.label, self.text, self.previous = label, text, previous


class InputBarrier(events.Event):
    """Asks the app to call `callback` once it has handled all earlier input."""

    def __init__(self, callback: Callable[[], object]) -> None:
        super().__init__()
        self.callback = callback
