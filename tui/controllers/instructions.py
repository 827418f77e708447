"""Messages that name an action, which is rendered as its key or as its touch-screen button.

format_instruction(t"{CONFIRM:Press} to roll.")  # "Press Enter to roll.", "Tap ▶ to roll."
"""

from string.templatelib import Template, convert
from typing import NamedTuple, Self, SupportsIndex, override

PRIMARY_BUTTON_SYMBOL = "▶"  # labels the button that is equivalent to Enter

_TOUCH_VERBS = {"Press": "Tap", "press": "tap", "": ""}


class Action(NamedTuple):
    key: str
    button: str  # a symbol, or the quoted description of the action's `KeyBinding`


CONFIRM = Action("Enter", PRIMARY_BUTTON_SYMBOL)
KIDS_CONFIRM = Action("the long key", PRIMARY_BUTTON_SYMBOL)
START_PLAYBACK = Action("Space", PRIMARY_BUTTON_SYMBOL)
CANCEL_REMATCH = Action("N", "“not yet”")
GO_BACK = Action("Esc", "“back”")
KEEP_ANSWERS = Action("K", "“keep answers”")
OPEN_HOST_MENU = Action("H", "“host”")
OPEN_REVIEW = Action("V", "“review”")
OPEN_TABLE_MENU = Action("Esc", "“table”")
PLAY_ON = Action("P", "“play on”")
RESUME_GAME = Action("Ctrl+R", "“resume”")
SHOW_SEAT_CODE = Action("K", "“seat code”")


class Instruction(str):
    """A message whose value is its keyboard wording, and whose `touch_text` is its touch wording.

    `+`, `*`, `strip` and `format_instruction` preserve `touch_text`. An f-string discards it.
    """

    __slots__ = ("touch_text",)

    touch_text: str

    def __new__(cls, keyboard_text: str, touch_text: str = "") -> Self:
        instruction = super().__new__(cls, keyboard_text)
        instruction.touch_text = touch_text
        return instruction

    @override
    def __add__(self, other: str) -> Instruction:
        return format_instruction(t"{self}{other}")

    def __radd__(self, other: str) -> Instruction:
        return format_instruction(t"{other}{self}")

    @override
    def __mul__(self, count: SupportsIndex) -> Instruction:
        return Instruction(str(self) * count, self.touch_text * count)

    @override
    def strip(self, chars: str | None = None, /) -> Instruction:
        return Instruction(str(self).strip(chars), self.touch_text.strip(chars))


def format_instruction(template: Template) -> Instruction:
    """Format `template` as an f-string would, once for a keyboard and once for a touch screen.

    An `Action` becomes its key or button, after a verb if its format spec is "Press" or "press".
    An `Instruction` becomes its own two wordings. Other values, such as users' text, are the same
    in both.
    """
    keyboard_text = touch_text = ""
    for part in template:
        if isinstance(part, str):
            keyboard_part = touch_part = part
        elif isinstance(part.value, Action):
            keyboard_part = f"{part.format_spec} {part.value.key}".lstrip()
            touch_part = f"{_TOUCH_VERBS[part.format_spec]} {part.value.button}".lstrip()
        elif isinstance(part.value, Instruction):
            keyboard_part, touch_part = str(part.value), part.value.touch_text
        else:
            value = convert(part.value, part.conversion)
            keyboard_part = touch_part = format(value, part.format_spec)
        keyboard_text += keyboard_part
        touch_text += touch_part
    return Instruction(keyboard_text, touch_text)


def get_touch_text(text: str) -> str:
    """Return the touch wording of `text` if it is an `Instruction`, otherwise `text`."""
    return text.touch_text if isinstance(text, Instruction) else text


# Phrases that differ by more than the name of a key.
CLICK = Instruction("click", "tap")
PRESS_ANY_KEY = Instruction("Press any key", "Tap anywhere")
REMATCH_PROMPT = Instruction("Press R for a rematch.", "Tap “rematch” to play again.")
TAKE_BACK_HINT = Instruction("⌫ to take one back", "“take back”")
