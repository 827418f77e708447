"""Edit-distance comparisons between spellings."""

from collections.abc import Iterable

MIN_FUZZY_LENGTH = 4


def find_one_edit_match(text: str, candidates: Iterable[str]) -> str | None:
    """Return the first of `candidates` within one edit of `text`, or None."""
    for candidate in candidates:
        # One letter cannot change both ends, which rules out most words cheaply.
        if (candidate[0] == text[0] or candidate[-1] == text[-1]) and _is_one_edit_apart(
            text, candidate
        ):
            return candidate
    return None


def _is_one_edit_apart(first: str, second: str) -> bool:
    shorter, longer = sorted((first, second), key=len)
    if len(longer) < MIN_FUZZY_LENGTH or len(longer) - len(shorter) > 1:
        return False
    index = next(
        (index for index, letter in enumerate(shorter) if letter != longer[index]), len(shorter)
    )
    return longer[index + 1 :] in (shorter[index:], shorter[index + 1 :])


def may_share_source_word(first: str, second: str) -> bool:
    """Return whether `first` and `second` could each be one edit from the same word."""
    if min(len(first), len(second)) < MIN_FUZZY_LENGTH or abs(len(first) - len(second)) > 1:
        return False
    if len(first) == len(second):
        return sum(map(str.__ne__, first, second, strict=False)) <= 2 or bool(
            _generate_deletions(first) & _generate_deletions(second)
        )
    shorter, longer = sorted((first, second), key=len)
    return any(
        sum(map(str.__ne__, shorter, deletion, strict=False)) <= 1
        for deletion in _generate_deletions(longer)
    )


def _generate_deletions(text: str) -> set[str]:
    return {text[:index] + text[index + 1 :] for index in range(len(text))}
