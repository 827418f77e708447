"""Sanitizing of text from players and files, and small formatting helpers."""

import codecs
import json
import re
import unicodedata

from engine.errors import SetupError

MAX_NAME_LENGTH = 16

# Removed whole, not just the ESC.
_CONTROL_SEQUENCE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
_LINE_BREAK = re.compile(r"\r\n|[\n-\r\x85\u2028\u2029]")
_CONTROL_CATEGORIES = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp"})
_JOINERS = "\u200c\u200d"  # format characters that some scripts cannot be written without
_ASCII_PUNCTUATION = str.maketrans("´΄ʼʹ′‚‹›¨˝″„«»ˆ˜¸¯", "'" * 8 + '"' * 6 + "^~,-", "˘˙˚˛ˇ")


def strip_control_characters(text: str) -> str:
    """Return `text` without escape sequences or control characters.

    Tabs and newlines become spaces.
    """
    if text.isprintable():
        return text
    return "".join(
        " " if char in "\t\n" else char
        for char in _CONTROL_SEQUENCE.sub("", text)
        if char in "\t\n" + _JOINERS or unicodedata.category(char) not in _CONTROL_CATEGORIES
    )


def sanitize_pasted_text(text: str) -> str:
    """Return `text` with a space for each line break of any platform, and no control characters."""
    return strip_control_characters(_LINE_BREAK.sub(" ", text))


def normalize_punctuation(text: str) -> str:
    """Return `text` with non-ASCII quotation marks and dead keys' lone accents replaced by ASCII,
    or dropped.
    """
    return text.translate(_ASCII_PUNCTUATION)


def collapse_whitespace(text: str) -> str:
    """Return `text` as one trimmed line, with single spaces and no control characters."""
    return " ".join(strip_control_characters(text).split())


def sanitize_name(text: str) -> str:
    """Return a player's name as one NFC-normalized line.

    Raise `SetupError` if it is empty or too long.
    """
    name = unicodedata.normalize("NFC", collapse_whitespace(text))
    if not 1 <= len(name) <= MAX_NAME_LENGTH:
        raise SetupError(f"A name has 1 to {MAX_NAME_LENGTH} characters.")
    return name


def format_count(count: int, singular: str, plural: str = "") -> str:
    """Return `count` with its noun, such as "2 cards". `plural` defaults to `singular` plus "s"."""
    return f"{count} {singular if count == 1 else plural or singular + 's'}"


def format_duration(seconds: int) -> str:
    """Return `seconds` in its two largest units: "45 seconds", "2 hours 5 minutes"."""
    parts: list[str] = []
    for unit, unit_seconds in (("day", 24 * 3600), ("hour", 3600), ("minute", 60), ("second", 1)):
        count, seconds = divmod(seconds, unit_seconds)
        if count or parts:
            parts.append(format_count(count, unit) if count else "")
    return " ".join(parts[:2]).strip() or "0 seconds"


def join_names(items: list[str], conjunction: str = "and") -> str:
    """Join `items` as in a sentence: "a, b and c"."""
    return f" {conjunction} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def convert_to_utf8(data: bytes) -> bytes:
    """Return `data` without a byte-order mark, re-encoded as UTF-8 if it is UTF-16 or UTF-32."""
    encoding = json.detect_encoding(data)
    # Not decoded, so a parser can report a bad byte's line.
    if encoding.startswith("utf-8"):
        return data.removeprefix(codecs.BOM_UTF8)
    return data.decode(encoding, errors="replace").encode()
