"""Detects a lone letter, and function words that form no phrase."""

from collections.abc import Sequence
from itertools import pairwise

from ai.words.scoring.penalties import function_words
from ai.words.scoring.penalties.similarity import find_one_edit_match
from ai.words.scoring.segmentation import Word, WordSource, is_common_pair
from ai.words.scoring.word_table import load_word_table

UNCERTAIN_CONFIDENCE = 0.5
RESTORED_FILLER_WEIGHT = 0.8  # an apparent misspelling may be a word in its own right
OFTEN_MISSPELLED = ("that", "this", "just", "like", "very", "really")


def detect_filler(words: Sequence[Word]) -> float:
    """A well-formed phrase of function words, such as "so did I", has confidence 0."""
    confidence = _score_filler(words)
    restored = list(map(_restore_filler_word, words, [None, *words], strict=False))
    if len(words) < 2 or restored == words:
        return confidence
    return max(confidence, RESTORED_FILLER_WEIGHT * _score_filler(restored))


def _restore_filler_word(word: Word, previous: Word | None) -> Word:
    """Return the filler word that `word` may misspell: "jus" is "just", but "my hat" is a hat."""
    if word.text in function_words.FUNCTION_WORDS or (previous and is_common_pair(previous, word)):
        return word
    if filler := find_one_edit_match(word.typed_text or word.text, OFTEN_MISSPELLED):
        return Word(filler, WordSource.GUESSED, load_word_table().rows[filler])
    return word


def _score_filler(words: Sequence[Word]) -> float:
    texts = [word.text for word in words]
    is_unfinished = texts[-1] in function_words.NEVER_LAST
    if any(text not in function_words.FUNCTION_WORDS and len(text) > 1 for text in texts):
        return UNCERTAIN_CONFIDENCE * is_unfinished
    if len(texts) == 1:
        return float(texts[0] not in function_words.STAND_ALONE)
    if is_unfinished or any(_is_impossible_pair(*pair) for pair in pairwise(words)):
        return 1.0
    is_doubtful = function_words.FILLER.issuperset(texts) or any(
        _is_unlikely_pair(*pair) for pair in pairwise(words)
    )
    return UNCERTAIN_CONFIDENCE * is_doubtful


def _is_impossible_pair(first: Word, second: Word) -> bool:
    return first.text in function_words.ARTICLES or WordSource.JUNK in (first.source, second.source)


def _is_unlikely_pair(first: Word, second: Word) -> bool:
    # The common pairs come from web pages, which seldom say "why me", so only filler is checked.
    has_filler = not function_words.FILLER.isdisjoint((first.text, second.text))
    return has_filler and not is_common_pair(first, second)
