"""Heuristics that classify text as a prompt, a title or a column label, and text clean-up."""

import html
import re
from collections.abc import Callable, Sequence
from enum import Enum, auto

from engine.text import collapse_whitespace
from engine.words.parse_result import STRAIGHT_QUOTES
from engine.words.tiles import MAX_ANSWER_LENGTH

KIND_COLUMN_NAMES = ("type", "kind", "color", "colour")
ANSWER_CARDS_WARNING = "cards that are marked as answers are left out"

_MIN_PROMPT_WORD_COUNT = 5  # few answers are this long

_BOLD = re.compile(r"(?<![\w*])(\*\*\*?)(?=[^\s*])([^*]+)(?<=\S)\1(?![\w*])")
_ENTITY = re.compile(r"&#?\w{2,10};")
_TAG = re.compile(
    r"</?(?:[biusp]|em|strong|small|su[bp]|mark|span|font|div|center|aside|details|summary|br|hr)"
    r"(?:\s+[\w-]+=[^<>]*)?\s*/?>|<(?:img|a)\s+[\w-]+=[^<>]*>|</a>",
    re.IGNORECASE,
)
_BLANK_OR_QUESTION = re.compile(r"__|(?<!\w)_(?!\w)|(?:\?|\.\.\.|…)[\"'”’)]*$")
_CARD_NOUNS = r"(?:cards|prompts|questions|deck|pack)"
_TITLE_PREFIXES = (
    r"(?:our|my)(?: (?!worst|best|bad|least|last)\S+){0,2} |(?:the )?(?:\S+ )?family "
    r"|(?:the |list of )?(?:custom|new|extra|party) "
)
_TITLE = re.compile(
    rf"(?:{_TITLE_PREFIXES})?{_CARD_NOUNS}(?: \d+)?"
    rf"|(?:(?:{_TITLE_PREFIXES}){_CARD_NOUNS}|prompts) for .*"
    rf"|.*\bstinker {_CARD_NOUNS}\b.*|stinker|name|title|(?:table|sheet|round|part|page) ?\d+",
    re.IGNORECASE,
)
_TITLE_KEYWORD = re.compile(
    rf"\b(?:{_CARD_NOUNS}|stinker|ideas|edition|(?:game|games|quiz) night|20\d\d)\b", re.IGNORECASE
)
_ASSISTANT_REMARK = re.compile(
    r"(?:sure|certainly|absolutely|of course|enjoy|have fun)[!,.]|here(?: are| is|['’]s| you go)\b"
    r"|let me know|(?:i )?hope (?:these|this|you)|(?:do you )?want (?:me|more)|would you like"
    r"|feel free|if you(?:['’]d| would)? (?:like|want)|i can\b",
    re.IGNORECASE,
)


class ColumnLabel(Enum):
    """The kind of content that a column header or JSON key indicates."""

    PROMPT = auto()
    TEXT = auto()  # the prompt, unless there is a PROMPT
    CARD = auto()  # the prompt, unless there is a PROMPT or a TEXT
    ANSWER = auto()
    METADATA = auto()  # describes a card, and is not part of it


PROMPT_LABELS = (ColumnLabel.PROMPT, ColumnLabel.TEXT, ColumnLabel.CARD)

# The first label that has one of a header's words applies, so "Answer count" is metadata.
_LABELS = {
    ColumnLabel.METADATA: """id no nr num number index count total pick draw blank type
        kind category theme color colour topic tag pack set deck author by name who
        email date time timestamp created note comment rating score vote point used done
        status source level difficulty language version about description title obvious
        frame notice""",
    ColumnLabel.ANSWER: """answer ans example response reply replies punchline joke
        suggestion white good great antwort antworten réponse respuesta risposta
        antwoord""",
    ColumnLabel.PROMPT: "prompt question black setup frage fragen pregunta domanda vraag",
    ColumnLabel.TEXT: "text content",
    ColumnLabel.CARD: "card karte carte",
}
_LABEL_WORDS = {label: frozenset(words.split()) for label, words in _LABELS.items()}
_FILLER_WORDS = frozenset({
    "the", "your", "our", "my", "a", "an", "of", "or", "for", "bot", "optional", "sample",
    "possible", "funny", "first", "second", "third", "other", "more", "added", "list", "written",
    "submitted", "s", "one", "two", "three", "b", "c", "d", "address"
})  # fmt: skip
_HEADER_WORDS = _FILLER_WORDS.union(*_LABEL_WORDS.values())


def classify_header(header: str) -> ColumnLabel | None:
    """Return the label for a column header or JSON key, or None if its words are not recognized."""
    if len(header) > MAX_ANSWER_LENGTH:
        return None
    header = {"q": "question", "a": "answer"}.get(header.lower(), header).partition("(")[0]
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header).replace("#", " number ")
    words = {
        word if word in _HEADER_WORDS else word.removesuffix("s")
        for word in re.findall(r"[^\W\d_]+", spaced.casefold())
    }
    if re.search(r"#\s*\d", header):  # "Answer #1"
        words.discard("number")
    if not words <= _HEADER_WORDS:
        return None
    return next((label for label, known in _LABEL_WORDS.items() if words & known), None)


def is_answer_card_kind(kind: str) -> bool:
    """Return whether `kind`, a value in a card type column, denotes a ready-made answer.

    Other games' decks mix those with prompts.
    """
    return kind.casefold() in ("white", "response", "answer")


def clean_text(text: str) -> str:
    """Return `text` on one line, without Markdown bold markers, and with HTML entities decoded."""
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _BOLD.sub(r"\2", text))
    return collapse_whitespace(text.replace("\ufffc", ""))  # the placeholder for an image


def normalize_smart_quotes(text: str) -> str:
    """Return `text` with the straight quotes and ordinary spaces that TOML and JSON require."""
    return text.translate(STRAIGHT_QUOTES).replace("\xa0", " ")


def strip_html_tags(text: str) -> str:
    """Return `text` without known HTML formatting tags. Others remain, as in "<name> did it"."""
    return _TAG.sub(lambda tag: " " if tag[0].lower().startswith("<br") else "", text)


def split_answers(text: str, split_on_commas: bool = False) -> list[str]:
    """Split one cell into answers at newlines, ";" and "|", or else at commas if
    `split_on_commas`.
    """
    parts = re.split(r"[\n;|]", text)
    if split_on_commas and len(parts) == 1:
        parts = re.split(r",(?!\d{3})", text)
    return [part for part in parts if part.strip()]


def has_blank_or_question(text: str) -> bool:
    """Return whether `text` contains a blank (___), or ends in a question mark or an ellipsis."""
    return bool(_BLANK_OR_QUESTION.search(text))


def is_too_long_for_answer(text: str) -> bool:
    """Return whether `text` has several words and exceeds `MAX_ANSWER_LENGTH`."""
    return len(text) > MAX_ANSWER_LENGTH and " " in text


def is_prompt_like(text: str) -> bool:
    """Return whether `text` is a question, has a blank, is a sentence, or is too long for an
    answer.
    """
    is_sentence = len(text.split()) >= _MIN_PROMPT_WORD_COUNT and not text[0].islower()
    return has_blank_or_question(text) or is_sentence or is_too_long_for_answer(text)


def is_title_text(text: str) -> bool:
    """Return whether `text` is almost certainly a list's title, such as "Our family cards"."""
    is_introduction = (
        is_assistant_remark(text) and text.endswith(":") and _TITLE_KEYWORD.search(text)
    )
    return bool(
        is_introduction or (_TITLE.fullmatch(text.rstrip(":!")) and not has_blank_or_question(text))
    )


def may_be_title(text: str) -> bool:
    """Return whether `text` is a title, or a non-question with a word such as "cards" or
    "edition".
    """
    return is_title_text(text) or (
        bool(_TITLE_KEYWORD.search(text)) and not has_blank_or_question(text)
    )


def is_assistant_remark(text: str) -> bool:
    """Return whether `text` is what a chat assistant writes before or after a requested list."""
    return bool(_ASSISTANT_REMARK.match(text)) and "_" not in text and not text[-1].isalnum()


def is_true_for_half(predicate: Callable[[str], object], texts: Sequence[str]) -> bool:
    """Return whether `texts` is non-empty and `predicate` holds for at least half of them."""
    return bool(texts) and 2 * sum(bool(predicate(text)) for text in texts) >= len(texts)
