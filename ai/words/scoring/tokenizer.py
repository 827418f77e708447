"""Splits any text into lower-case alphabetic tokens and numbers."""

import re
import unicodedata

from ai.words.scoring.word_table import load_word_table

# Digits as the tiles that are turned to make them, and then as they are used in text messages.
_DIGIT_TO_LETTER = str.maketrans("0123456789", "oizeasglbg")
_DIGIT_ALTERNATIVES = (
    str.maketrans({"1": "one", "2": "to", "4": "for", "8": "ate"}),  # 4ever
    str.maketrans({"4": "fore", "8": "eat"}),  # gr8
    str.maketrans("0134578", "oleastb"),  # he11o
)
_MIN_DIGIT_WORD_LENGTH = 4  # 8055 is "boss", but 500 is not "soo"
_APOSTROPHE = re.compile(r"['’`]")
_TOKEN = re.compile(r"[a-z0-9]+")
_NUMBER = re.compile(r"(\d{1,4})(?:st|nd|rd|th|s|am|pm|[dkx])?")
_NUMBER_THEN_WORD = re.compile(r"(\d+)([a-z]{3,})")
_SPACED_OUT = re.compile(r"\b[a-z](?:\W+[a-z]\b){2,}")
_REPEATED_LETTER = re.compile(r"([a-z])\1{2,}")


def split_tokens(text: str) -> list[str]:
    normalized = _APOSTROPHE.sub("", text.casefold())
    if not normalized.isascii():
        parts = unicodedata.normalize("NFKD", normalized)
        normalized = "".join(part for part in parts if not unicodedata.combining(part))
    normalized = _SPACED_OUT.sub(lambda run: "".join(_TOKEN.findall(run[0])), normalized)
    rows = load_word_table().rows
    tokens: list[str] = []
    for token in _TOKEN.findall(normalized):
        tokens += [token] if token in rows else _normalize_token(token, rows)
    return tokens


def _normalize_token(token: str, rows: dict[str, int]) -> list[str]:
    """Collapse repeated letters in `token`, and replace digits that stand for letters."""
    if token.isalpha() and not _REPEATED_LETTER.search(token):
        return [token]
    if len(token) >= _MIN_DIGIT_WORD_LENGTH and (word := token.translate(_DIGIT_TO_LETTER)) in rows:
        return [word]
    if number := _NUMBER.fullmatch(token):
        return [number[1]]
    if token.isalpha():
        guesses = [
            _REPEATED_LETTER.sub(r"\1", token),
            _REPEATED_LETTER.sub(r"\1\1", token),
        ]  # nooooo
    else:
        guesses = [token.translate(digits) for digits in (_DIGIT_TO_LETTER, *_DIGIT_ALTERNATIVES)]
    if known := [guess for guess in guesses if guess in rows]:
        return known[:1]
    if (joined := _NUMBER_THEN_WORD.fullmatch(token)) and joined[2] in rows:
        return [joined[1], joined[2]]
    return [token.translate(_DIGIT_TO_LETTER)]
