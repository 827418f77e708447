"""Phonetic misspellings, which let a rack spell a word despite a missing tile."""

import re
from collections.abc import Iterator

_PHONETIC_SUBSTITUTIONS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in {
        r"\bYOU\b": "U",
        r"\bYOUR\b": "UR",
        r"\bARE\b": "R",
        r"\bTHE\b": "DA",
        r"\bOF\b": "UV",
        r"\bAND\b": "N",
        r"\bWH(?=[AEIY])": "W",
        r"\bKN": "N",
        r"\bWR": "R",
        r"\bC(?=[ALR]\w\w\w)": "K",
        r"(?<=\w\w\w)ING\b": "IN",
        r"(?<=\w)IGHT": "ITE",
        r"(?<=\w)TION": "SHUN",
        r"(?<=\w)PH": "F",
        r"(?<=\w\w\w)CK": "K",
        r"(?<=\w\w[BDGLMNR])S\b": "Z",
        r"(?<=\w\w\w)ER\b": "A",
        r"(?<=\w\w\w[DLNRT])Y\b": "EE",
        r"(?<=\w\w\w)([BDFLMNPRST])\1": r"\1",
    }.items()
]


def iter_misspellings(answer: str) -> Iterator[str]:
    """Yield each variant of the upper-case `answer` with one readable phonetic substitution."""
    for pattern, replacement in _PHONETIC_SUBSTITUTIONS:
        if (respelled := pattern.sub(replacement, answer, count=1)) != answer:
            yield respelled
