"""Detects gibberish, as the whole answer or as padding."""

from collections.abc import Sequence

from ai.words.scoring.penalties.function_words import FUNCTION_WORDS
from ai.words.scoring.segmentation import Word, WordSource, count_letters, is_common_pair
from ai.words.scoring.soft_threshold import apply_soft_threshold

# Soft thresholds, from confidence 0 to 1.
JUNK_LETTERS = (0.5, 4.5)  # a single one may be the B of "plan B"
UNCERTAIN_SHARE = (0.1, 0.8)

# By source: the uncertain share of a word's letters, and its equivalent in junk letters.
UNCERTAINTY = {
    WordSource.REPAIRED: 0.15,
    WordSource.GUESSED: 0.3,
    WordSource.COINED: 0.35,
    WordSource.JUNK: 1.0,
}
AS_JUNK_LETTERS = {WordSource.REPAIRED: 0.6, WordSource.GUESSED: 1.4, WordSource.COINED: 1.6}
UNRELATED_SUFFIX_LETTERS = 1.0
MIN_WORDS_WITH_SUFFIX = 3  # words
MAX_FREE_DIGITS = 4  # enough for a year

RELIABLE_SOURCES = (WordSource.SPELLED, WordSource.REPAIRED)
MIN_RELIABLE_LENGTH = 3
MIN_RELIABLE_SHARE = 0.3


def detect_junk(words: Sequence[Word]) -> float:
    uncertain_letter_count = sum(UNCERTAINTY.get(word.source, 0) * len(word.text) for word in words)
    junk_letter_count = (
        count_letters(word for word in words if word.source is WordSource.JUNK)
        + max(AS_JUNK_LETTERS.get(word.source, 0) for word in words)
        + UNRELATED_SUFFIX_LETTERS * _has_unrelated_suffix(words)
    )
    return max(
        apply_soft_threshold(junk_letter_count, JUNK_LETTERS),
        apply_soft_threshold(uncertain_letter_count / count_letters(words), UNCERTAIN_SHARE),
    )


def detect_digit_padding(words: Sequence[Word]) -> float:
    digits = count_letters(word for word in words if word.text.isdigit())
    return apply_soft_threshold(digits - MAX_FREE_DIGITS, JUNK_LETTERS)


def has_real_part(words: Sequence[Word]) -> bool:
    """Return whether enough real words remain after the junk is removed."""
    return count_letters(filter(_is_reliable, words)) >= MIN_RELIABLE_SHARE * count_letters(words)


def _has_unrelated_suffix(words: Sequence[Word]) -> bool:
    """Return whether the last word may be spare tiles that were repaired into a word."""
    if len(words) < MIN_WORDS_WITH_SUFFIX:
        return False
    before, last = words[-2:]
    if last.source is WordSource.SPELLED or before.text in FUNCTION_WORDS:
        return False
    return not is_common_pair(before, last)


def _is_reliable(word: Word) -> bool:
    is_long_enough = len(word.text) >= MIN_RELIABLE_LENGTH
    return is_long_enough and word.source in RELIABLE_SOURCES and word.text.isalpha()
