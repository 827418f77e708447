"""Messages that name an action have a keyboard wording and a touch wording."""

import ast
import re
from copy import deepcopy
from pathlib import Path

import tui
from tui.controllers import instructions
from tui.controllers.instructions import CONFIRM, OPEN_REVIEW, Action, format_instruction
from tui.controllers.status_message import StatusMessage

KEY_NAME_PATTERN = re.compile(r"\b([Pp]ress|Enter|Space|Esc|Tab|Ctrl|F\d|[Cc]lick)\b.|← →")
# These are never shown on a touch screen, or do not name a key.
EXEMPT_PHRASES = (
    "Enter a code",
    "Keys here are A to Z",
    "Enter starts.",
    "Enter saves.",
    "Enter opens this machine",
    "Ctrl+Z would stop",
    "press C to continue",
)


def iter_source_trees():
    for directory in ("controllers", "rooms", "app"):
        for path in (Path(tui.__file__).parent / directory).rglob("*.py"):
            if path != Path(instructions.__file__):
                yield ast.parse(path.read_text())


def iter_string_literals(node):
    """Yield the strings under `node`, except docstrings and an `Instruction`'s keyboard wording."""
    match node:
        case ast.Expr(ast.Constant()):
            pass
        case ast.Constant(str(text)):
            yield text
        case ast.Call(ast.Name("Instruction"), [_, touch_text]):
            yield from iter_string_literals(touch_text)
        case _:
            for child in ast.iter_child_nodes(node):
                yield from iter_string_literals(child)


def test_action_is_rendered_as_its_key_or_its_button():
    text = format_instruction(t"{CONFIRM:Press}, or {OPEN_REVIEW:press}. {CONFIRM} wins {0.5:.0%}.")
    assert text == "Press Enter, or press V. Enter wins 50%."
    assert text.touch_text == "Tap ▶, or tap “review”. ▶ wins 50%."


def test_users_text_is_not_reworded():
    name, answer = "Enter", "Press Enter"
    text = StatusMessage(t"{name}: “{answer}” {CONFIRM:Press}.").text
    assert text.touch_text == "Enter: “Press Enter” Tap ▶."


def test_touch_wording_is_preserved_by_nesting_concatenation_and_copying():
    text = format_instruction(t"{CONFIRM:Press}")
    combined = format_instruction(t" {'Go! ' + text * True + '.' + text * False} ").strip()
    assert (combined, deepcopy(combined).touch_text) == ("Go! Press Enter.", "Go! Tap ▶.")


def test_every_string_that_names_a_key_has_a_touch_wording():
    assert [
        text
        for tree in iter_source_trees()
        for text in iter_string_literals(tree)
        if KEY_NAME_PATTERN.search(text) and not any(phrase in text for phrase in EXEMPT_PHRASES)
    ] == []


def test_every_quoted_button_label_occurs_in_the_source():
    literals = {text for tree in iter_source_trees() for text in iter_string_literals(tree)}
    buttons = [value.button for value in vars(instructions).values() if isinstance(value, Action)]
    assert {button.strip("“”") for button in buttons if button.startswith("“")} <= literals
