"""Input limits, checked before a parser can use excessive time or memory."""

import re
from bisect import bisect_left
from collections.abc import Callable

from engine.errors import FileError

MAX_NESTING = 20
MAX_LINES = 100_000  # also the limit on JSON values
MAX_DIGITS = 100
TOO_DEEP_MESSAGE = f"it is nested too deeply; the limit is {MAX_NESTING} levels"

# A string need not be closed, so that no part of the text is scanned twice.
_TOKEN = re.compile(
    r"""
      \"\"\"(?:[^"\\]|\\.|"(?!""))*+"{0,5} | '''(?:[^']|'(?!''))*+'{0,5}
    | "(?:[^"\\\n]|\\.)*+"? | '[^'\n]*+'? | \#[^\n]*+
    | (?P<open>[\[{]) | (?P<close>[\]}]) | (?P<dot>\.) | (?P<end>[\n,=]) | (?P<number>\d\w*+)
    """,
    re.VERBOSE | re.DOTALL,
)


def check_limits(text: str) -> None:
    """Raise `FileError` if the TOML or JSON `text` exceeds `MAX_NESTING` or `MAX_DIGITS`."""
    depth = dots = 0
    for token in _TOKEN.finditer(text):
        kind = token.lastgroup
        depth = max(0, depth + (kind == "open") - (kind == "close"))
        dots = 0 if kind == "end" else dots + (kind == "dot")
        if depth > MAX_NESTING or dots >= MAX_NESTING:
            cause = TOO_DEEP_MESSAGE
        elif kind == "number" and len(token[0]) > MAX_DIGITS:
            cause = f"a number has at most {MAX_DIGITS} digits"
        else:
            continue
        raise FileError(cause, text.count("\n", 0, token.start()) + 1)


def create_line_lookup(text: str) -> Callable[[int], int]:
    """Return a function that maps a character offset in `text` to its line number, from 1."""
    newline_offsets = [end.start() for end in re.finditer("\n", text)]
    return lambda offset: bisect_left(newline_offsets, offset) + 1
