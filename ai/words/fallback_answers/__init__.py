"""Fallback answers for a prompt that has none of its own.

A bot cannot tell what a new prompt means, but its wording shows the form of answer that it expects:
a pet's name, an excuse, a location. cues.toml detects the form, and forms/ has answers that suit
nearly any prompt of each form. Some have a slot for a name or a noun, which subjects.py extracts
from the prompt, and ranking.py sorts them by relevance.
"""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path

import msgspec
from msgspec import Struct

from ai.words.fallback_answers.subjects import load_nouns
from engine.words.cards import Card

DEFAULT_FORM = "thing"

_PACKAGE_DIRECTORY = Path(__file__).parent
_BLANK = re.compile(r"""[\s,:"]{0,4}(?:_+|(?:\bblank|\.\.|…|:)\W*$)""")
_CLAUSE_END = re.compile(r"[.,:;?!]")
_WORD = re.compile(r"\w+(?:'\w+)?")


class AnswerForm(Struct, frozen=True, forbid_unknown_fields=True):
    """Generic answers for every prompt that expects one form of answer."""

    answers: tuple[str, ...] = ()
    good: tuple[str, ...] = ()
    frames: tuple[str, ...] = ()
    about: tuple[str, ...] = ()  # templates for the prompt's own {who}, {thing} and {place}


class FormRules(Struct, frozen=True, forbid_unknown_fields=True):
    """The patterns in cues.toml that map a prompt to a form."""

    cues: tuple[tuple[str, str], ...]  # form, pattern
    topics: tuple[tuple[str, str, str], ...]  # broad form, narrow form, pattern


@lru_cache(maxsize=256)
def build_fallback_card(prompt: str) -> Card:
    """Return a card with the generic answers and templates for the form that `prompt` expects."""
    form = load_forms()[detect_form(prompt)]
    return Card(prompt, answers=form.answers, good=form.good, frames=form.frames)


def preload_data() -> None:
    """Load and compile all fallback data now, so that the first answer is as fast as later ones."""
    load_forms()
    _compile_cue_patterns()
    _compile_topic_patterns()
    load_nouns()


@cache
def load_forms() -> Mapping[str, AnswerForm]:
    """Return the generic answers of every form, by form name."""
    return {
        name: form
        for path in sorted((_PACKAGE_DIRECTORY / "forms").glob("*.toml"))
        for name, form in msgspec.toml.decode(path.read_bytes(), type=dict[str, AnswerForm]).items()
    }


@cache
def load_form_rules() -> FormRules:
    return msgspec.toml.decode((_PACKAGE_DIRECTORY / "cues.toml").read_bytes(), type=FormRules)


def detect_form(prompt: str) -> str:
    """Return the name of the form of answer that `prompt` expects, or `DEFAULT_FORM`."""
    clauses = _split_clauses(prompt)
    form = next(filter(None, map(_match_cue, reversed(clauses))), DEFAULT_FORM)
    text = " ".join(clauses)
    narrower = (
        narrow
        for broad, narrow, topic in _compile_topic_patterns()
        if broad == form and topic.search(text)
    )
    return next(narrower, form)


def _split_clauses(prompt: str) -> list[str]:
    """Split `prompt` into lower-case clauses with "_" for each blank, as cues.toml's patterns
    expect.
    """
    text = _BLANK.sub(" _ ", prompt.lower().replace("’", "'"))
    return [" ".join(words) for part in _CLAUSE_END.split(text) if (words := _WORD.findall(part))]


def _match_cue(clause: str) -> str | None:
    """Return the form whose cue pattern matches earliest in `clause`, or None."""
    matches = [
        (match.start(), form)
        for form, cue in _compile_cue_patterns()
        if (match := cue.search(clause))
    ]
    return min(matches, key=lambda candidate: candidate[0])[1] if matches else None


@cache
def _compile_cue_patterns() -> list[tuple[str, re.Pattern[str]]]:
    """Return `(form, regex)` for each cue in cues.toml."""
    return [(form, re.compile(rf"\b(?:{cue})(?![\w'])")) for form, cue in load_form_rules().cues]


@cache
def _compile_topic_patterns() -> list[tuple[str, str, re.Pattern[str]]]:
    """Return `(broad form, narrow form, regex)` for each topic in cues.toml."""
    return [
        (broad, narrow, re.compile(rf"\b(?:{topic})s?\b"))
        for broad, narrow, topic in load_form_rules().topics
    ]
