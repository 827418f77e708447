"""Suggested answers for a card and rack, used by the coach, the review and the drills.

Like a bot, a hint uses only words that are on the card, or were written for it or its form. It is
deterministic and stateless, so requesting one does not affect a game.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ai.words.answer_index import NO_TEMPLATE, get_answer_index
from ai.words.answer_selection import FALLBACK_CARD, SpelledAnswer, iter_answer_sources
from ai.words.fallback_answers import build_fallback_card
from ai.words.scoring import assess, compute_similarity
from ai.words.scoring.embeddings import get_word_weights
from ai.words.scoring.penalties.function_words import FUNCTION_WORDS
from ai.words.scoring.segmentation import segment_text
from engine.errors import Illegal
from engine.words.cards import Card
from engine.words.tiles import BLANK, choose_tiles, extract_tile_characters, points

MAX_HINT_WORDS = 5

_WIT_WEIGHT = 5.0  # points per unit of wit
_MIN_HINT_WORD_LENGTH = 4
_STEM_LENGTH = 4  # words that share a prefix of this length count as the same word
_USE_COUNT_WEIGHT = 0.04  # added to a word's score for each of the card's answers that has it
_MAX_USE_COUNT = 4
_MAX_RARITY = 0.7


@dataclass(frozen=True)
class WordsHint:
    words: tuple[str, ...]  # each is spellable on its own; empty for a very poor rack
    answer: SpelledAnswer


def suggest_answers(card: Card, rack: str, turning: bool, count: int = 3) -> list[SpelledAnswer]:
    """Return up to `count` good, dissimilar answers that `rack` can spell, best first.

    Every rack gets at least one.
    """
    for source_card in iter_answer_sources(card):
        if suggestions := list(
            islice(_iter_distinct_answers(card, source_card, rack, turning), count)
        ):
            return suggestions
    return list(islice(_iter_spellable_answers(FALLBACK_CARD, rack, turning), count))


def build_words_hint(card: Card, rack: str, turning: bool) -> WordsHint:
    """Return the best answer that `rack` can spell, and some starter words, one leading to it."""
    answer = suggest_answers(card, rack, turning, 1)[0]
    answer_stems = _extract_stems(answer.text)
    words: dict[str, str] = {}
    for word in _iter_hint_words(card, rack, turning, answer_text=answer.text):
        stem = word[:_STEM_LENGTH]
        reveals_answer = stem in answer_stems and (
            len(answer_stems) == 1 or answer_stems & words.keys()
        )
        if not reveals_answer:
            words.setdefault(stem, word)
        if len(words) == MAX_HINT_WORDS:
            break
    return WordsHint(tuple(sorted(words.values())), answer)


def _iter_distinct_answers(
    card: Card, source_card: Card, rack: str, turning: bool
) -> Iterator[SpelledAnswer]:
    """Yield spellable answers from `source_card` that share no word stem or template.

    Answers in which the judge finds a flaw for `card` are skipped.
    """
    used_stems: set[str] = set()
    used_templates: set[int] = set()
    for spelling in _iter_spellable_answers(source_card, rack, turning):
        stems = _extract_stems(spelling.text)
        if (
            spelling.template_index in used_templates
            or stems & used_stems
            or assess(card, spelling.text).flaw
        ):
            continue
        used_stems |= stems
        used_templates |= {spelling.template_index} - {NO_TEMPLATE}
        yield spelling


def _iter_spellable_answers(source_card: Card, rack: str, turning: bool) -> Iterator[SpelledAnswer]:
    """Yield every answer of `source_card` that `rack` can spell, highest points and wit first."""
    answer_index = get_answer_index(source_card, turning)
    blanks = answer_index.count_blanks_needed(rack)
    scores = (
        answer_index.tile_totals
        - blanks
        + _WIT_WEIGHT * answer_index.wit
        - answer_index.template_penalties
    )
    spellable_indices = np.flatnonzero(answer_index.compute_spellable_mask(blanks))
    for index in spellable_indices[np.argsort(-scores[spellable_indices], kind="stable")]:
        text = answer_index.texts[index]
        if points(tiles := _try_choose_tiles(text, rack, turning)):
            yield SpelledAnswer(
                text, tiles, text, source_card, int(answer_index.template_indices[index])
            )


def _iter_hint_words(card: Card, rack: str, turning: bool, answer_text: str) -> Iterator[str]:
    """Yield words that `rack` spells with no blank, most relevant to `card` first.

    The best word of `answer_text` precedes the others.
    """
    prompt_stems = _extract_stems(card.prompt.upper())
    for source_card in (card, build_fallback_card(card.prompt)):
        answer_index = get_answer_index(source_card, turning)
        # A template counts once, however many answers it expands to.
        jokes = {
            (word, text if source == NO_TEMPLATE else source)
            for text, source in zip(
                answer_index.texts, answer_index.template_indices.tolist(), strict=True
            )
            for word in _extract_content_words(text)
        }
        use_counts = Counter(word for word, _ in jokes)
        scores = {
            word: _score_hint_word(word, use_count, card)
            for word, use_count in sorted(use_counts.items())
            if len(word) >= _MIN_HINT_WORD_LENGTH
            and word.isalpha()
            and word[:_STEM_LENGTH] not in prompt_stems
            and word not in answer_index.texts
            and BLANK not in (_try_choose_tiles(word, rack, turning) or BLANK)
        }
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)
        yield from [word for word in ranked if word in _extract_content_words(answer_text)][:1]
        yield from ranked


def _score_hint_word(word: str, use_count: int, card: Card) -> float:
    """Score `word` by its similarity to the prompt, its `use_count` in answers, and its rarity.

    Rarity counts because a word like "time" is similar to every prompt and suggests nothing.
    """
    rows = [segment.row for segment in segment_text(word) if segment.row is not None]
    rarity = min(float(get_word_weights(rows).min(initial=1)), _MAX_RARITY) if len(rows) == 1 else 0
    return (
        compute_similarity(word, card.prompt)
        + _USE_COUNT_WEIGHT * min(use_count, _MAX_USE_COUNT)
        + rarity / 2
    )


def _try_choose_tiles(text: str, rack: str, turning: bool) -> str:
    """Return the tiles of `rack` that spell `text`, or "" if it cannot be spelled."""
    try:
        return choose_tiles(text, rack, turning)
    except Illegal:
        return ""


def _extract_content_words(text: str) -> list[str]:
    """Return the words of the upper-case `text` that are not function words."""
    words: list[str] = re.findall(r"[A-Z0-9'-]+", text)
    return [word for word in words if extract_tile_characters(word).lower() not in FUNCTION_WORDS]


def _extract_stems(text: str) -> set[str]:
    """Return the first `_STEM_LENGTH` letters of each content word in `text`."""
    return {word[:_STEM_LENGTH] for word in _extract_content_words(text)}
