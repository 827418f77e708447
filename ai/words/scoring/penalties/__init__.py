"""Rule-based flaw detectors. Each `detect_` function returns a confidence from 0 to 1."""

from ai.words.scoring.penalties.echo import detect_echo, detect_repetition
from ai.words.scoring.penalties.filler import detect_filler
from ai.words.scoring.penalties.gibberish import detect_digit_padding, detect_junk, has_real_part

__all__ = [
    "detect_digit_padding",
    "detect_echo",
    "detect_filler",
    "detect_junk",
    "detect_repetition",
    "has_real_part",
]
