"""Detection of list markers: bullets, numbers, letters and checkboxes."""

import re
from collections.abc import Sequence
from enum import IntEnum


class ListMarker(IntEnum):
    """Ordered by usual depth, outermost first.

    Pasted text often loses its indentation, and then only the marker shows the nesting.
    """

    NONE = 0
    NUMBER = 1
    BULLET = 2
    INNER = 3  # letters, hollow bullets and "1.1"
    ANSWER = 4  # "A:" or "Answer:"


# Word's Symbol and Wingdings bullets arrive as private-use characters, or as "·", "§" and "Ø".
_UNAMBIGUOUS_SOURCES = (
    (ListMarker.INNER, r"[◦○▪▫■□\uf0a7]\s*|[o§](?:\t|\s\s)\s*|\d{1,3}(?:\.\d{1,3})+(?:\.\s|\t)\s*"),
    (
        ListMarker.BULLET,
        r"[-*+–—](?:\s+|$)|[•·●‣⁃∙◆◇❖►▶▸➢➤➔→✓✔✅☐☑☒\uf000-\uf0ff]\ufe0f?\s*|[Øü]\t",
    ),
    (ListMarker.NUMBER, r"\(?\d{1,4}(?:\\?[.)]|\.\))(?:\s+|$)|\d{1,4}\t\s*|\d\ufe0f?\u20e3\s*"),
    (ListMarker.INNER, r"\(?(?:[a-z]|[ivx]{2,5})[.)]\t\s*|\(?(?:[ai]|[ivx]{2,5})[.)]\s+"),
)
_UNAMBIGUOUS_MARKERS = [(marker, re.compile(pattern)) for marker, pattern in _UNAMBIGUOUS_SOURCES]
# These count only if other lines have related markers, since "E. coli" and "3 - 0 down" have none.
_AMBIGUOUS_MARKER = re.compile(
    r"\(?(?P<count>[A-Za-z]|[IVX]{2,5})[.)]\s+"
    r"|[#\[]?(?P<number>\d{1,4})(?:\s?[-–—:.\]]\s+|[.)](?=[^\W\d]))"
    r"|(?P<outer>\d{1,3})\.\d{1,2}\s+|(?P<tight>[-–]|>\s*|o\s)(?=[^\W\d])"
)
_CHECKBOX = re.compile(r"\[[ xX✓]?\](?:\s+|$)|[☐☑☒]\s*")
_ROMAN_NUMERALS = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"]


def split_list_marker(line: str) -> tuple[ListMarker, str]:
    """Return `line`'s unambiguous leading list marker, or `ListMarker.NONE`, and the text
    after it.
    """
    line = line.lstrip()
    for marker, pattern in _UNAMBIGUOUS_MARKERS:
        if match := pattern.match(line):
            return marker, strip_checkbox(line[match.end() :])
    return (
        (ListMarker.BULLET, strip_checkbox(line))
        if _CHECKBOX.match(line)
        else (ListMarker.NONE, line)
    )


def strip_checkbox(text: str) -> str:
    """Return `text` without a leading checkbox such as "[x]"."""
    return text[checkbox.end() :] if (checkbox := _CHECKBOX.match(text)) else text


def split_list_markers(lines: Sequence[str]) -> list[tuple[ListMarker, str]]:
    """Return each line's list marker and remaining text, using other lines to resolve ambiguous
    ones.
    """
    unambiguous = [split_list_marker(line) for line in lines]
    ambiguous = [_AMBIGUOUS_MARKER.match(line.lstrip()) for line in lines]
    seen = {match[match.lastgroup or 0] for match in ambiguous if match}
    unspaced_count = sum(1 for match in ambiguous if match and match["tight"])
    has_bullets = any(marker is ListMarker.BULLET for marker, _ in unambiguous)
    results, outer = [], ""
    for line, (marker, rest), match in zip(lines, unambiguous, ambiguous, strict=True):
        if marker is ListMarker.NUMBER:
            outer = re.sub(r"\D", "", line.split()[0])
        elif match and not marker:
            if ordinal := match["count"] or match["number"]:
                if seen.intersection(_get_adjacent_ordinals(ordinal)):
                    marker = ListMarker.NUMBER if match["number"] else ListMarker.INNER
            elif match["outer"]:
                marker = ListMarker.INNER if match["outer"] == outer else marker
            elif match["tight"].startswith("o"):
                marker = ListMarker.INNER if has_bullets else marker
            elif unspaced_count > 1 or has_bullets:
                marker = ListMarker.BULLET
            rest = rest[match.end() :] if marker else rest
        results.append((marker, rest))
    return results


def _get_adjacent_ordinals(ordinal: str) -> list[str]:
    """Return the numbers, letters or Roman numerals directly before and after `ordinal`."""
    if ordinal.isdecimal():
        return [str(int(ordinal) - 1), str(int(ordinal) + 1)]
    letters = [chr(ord(ordinal) + step) for step in (-1, 1)] if len(ordinal) == 1 else []
    roman_index = _ROMAN_NUMERALS.index(ordinal) if ordinal in _ROMAN_NUMERALS else None
    return (
        letters
        if roman_index is None
        else [
            *letters,
            *_ROMAN_NUMERALS[roman_index - 1 : roman_index],
            *_ROMAN_NUMERALS[roman_index + 1 : roman_index + 2],
        ]
    )
