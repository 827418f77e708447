"""A status message for the player. The app maps its severity to a colour."""

from dataclasses import dataclass
from enum import Enum, auto
from string.templatelib import Template

from tui.controllers.instructions import format_instruction


class Severity(Enum):
    NORMAL = auto()
    MUTED = auto()
    IMPORTANT = auto()  # a call to action, or a result
    WARNING = auto()
    SUCCESS = auto()
    ADVICE = auto()  # from the coach
    QUOTE = auto()
    INFO = auto()
    MUD = auto()


@dataclass(frozen=True)
class StatusMessage:
    text: str
    severity: Severity
    seat: int | None  # if set, this seat's colour overrides the severity's

    def __init__(
        self, text: str | Template, severity: Severity = Severity.NORMAL, seat: int | None = None
    ) -> None:
        """A template `text` is formatted by `format_instruction`."""
        text = text if isinstance(text, str) else format_instruction(text)
        vars(self).update(text=text, severity=severity, seat=seat)  # the instance is frozen


def format_percent(probability: float) -> str:
    """Format `probability` as a whole percentage, using "<1%" and ">99%" instead of rounding to 0%
    or 100%.
    """
    text = f"{probability:.0%}"
    return {"0%": "<1%", "100%": ">99%"}.get(text, text) if 0 < probability < 1 else text
