"""Detects answers that copy the prompt, or that only repeat one word."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from ai.words.scoring.penalties.function_words import ARTICLES, FILLER
from ai.words.scoring.penalties.similarity import find_one_edit_match, may_share_source_word
from ai.words.scoring.segmentation import Word, count_letters
from ai.words.scoring.soft_threshold import apply_soft_threshold

ECHOED_SHARE = (0.65, 0.9)  # a soft threshold, from confidence 0 to 1
ONE_EDIT_OVERLAP = 0.75  # a word one edit away may be a misspelling, or a pun


def detect_echo(words: Sequence[Word], prompt_words: Sequence[Word]) -> float:
    prompt_stems = {_get_stem(word) for word in prompt_words}
    counted = [word for word in words if word.text not in FILLER or _get_stem(word) in prompt_stems]
    if FILLER.issuperset(word.text for word in counted):
        return 0.0
    echoed = sum(_compute_overlap(word, prompt_stems) * len(word.text) for word in counted)
    return apply_soft_threshold(echoed / count_letters(counted), ECHOED_SHARE)


def detect_repetition(words: Sequence[Word]) -> float:
    """Return 1 if `words` are copies of one word, ignoring articles, and otherwise 0."""
    counted = [word for word in words if word.text not in ARTICLES]
    return float(len(counted) > 1 and all(_is_same_word(*pair) for pair in pairwise(counted)))


def _is_same_word(first: Word, second: Word) -> bool:
    if _get_stem(first) == _get_stem(second):
        return True
    # Misspelled copies may be repaired to different words, so compare them as they were typed.
    return bool(first.typed_text or second.typed_text) and may_share_source_word(
        first.typed_text or first.text, second.typed_text or second.text
    )


def _get_stem(word: Word) -> str:
    return word.text.removesuffix("s") or word.text


def _compute_overlap(word: Word, stems: Collection[str]) -> float:
    if _get_stem(word) in stems:
        return 1.0
    return ONE_EDIT_OVERLAP if find_one_edit_match(_get_stem(word), stems) else 0.0
