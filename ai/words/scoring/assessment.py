"""Scores an answer: its value as a joke for the card, reduced by penalties for flaws."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

from ai.words.scoring import fuzzy_match, penalties
from ai.words.scoring.model import Style, encode_text
from ai.words.scoring.relevance import CardContext, get_card_context
from ai.words.scoring.segmentation import Word, WordSource, join_words, segment_text
from ai.words.scoring.soft_threshold import apply_soft_threshold
from engine.words.cards import Card

DULL_VALUE = 0.18  # relative to a joke


class Flaw(StrEnum):
    """The main reason that an answer scored low."""

    UNREADABLE = auto()  # gibberish, mashing, a dumped rack
    PADDED = auto()  # a real answer plus junk letters
    TOO_SLIGHT = auto()  # a lone letter, filler words or small talk
    SALAD = auto()
    REPETITION = auto()
    ECHO = auto()
    OFF_TOPIC = auto()


@dataclass(frozen=True)
class Assessment:
    score: float  # from 0 to 1, as are `fit` and `wit`
    flaw: Flaw | None
    words: tuple[str, ...]  # in lower case, as they were scored
    fit: float = 0.0  # the probability that it makes sense as an answer to this card
    wit: float = 0.0  # if so, the probability that it is a joke and not the obvious answer

    @property
    def factors(self) -> tuple[float, float, float]:
        """The factors of `score`: fit, the value of its wit, and the penalties. None is zero."""
        fit, value = max(self.fit, 1e-9), _compute_wit_value(self.wit)
        return fit, value, max(self.score, 1e-18) / (fit * value)


CLOSE_CALL = 0.04  # a smaller difference between two scores is not significant
PUN_MARGIN = 0.1  # by which the spelling as typed must outscore the repaired one

# The share of its score that an answer loses when a flaw has confidence 1.
PENALTY = {
    Flaw.UNREADABLE: 0.95,
    Flaw.TOO_SLIGHT: 0.95,
    Flaw.ECHO: 0.9,
    Flaw.PADDED: 0.8,
    Flaw.REPETITION: 0.8,
    Flaw.SALAD: 0.85,
}
MIN_REPORTED_CONFIDENCE = 0.75
MIN_REPORTED_STOCK, MIN_REPORTED_SALAD = 0.9, 0.98  # probabilities from the model
MAX_OFF_TOPIC_FIT, MAX_SALAD_FIT = 0.02, 0.3

# Soft thresholds on the model's probabilities, from confidence 0 to 1.
SALAD_THRESHOLD = (0.03, 0.4)
JUNK_THRESHOLD = (0.2, 0.8)
STOCK_THRESHOLD = (0.05, 0.5)
# The same on `fit`, and on the probability of a joke: "no idea" or "glug glug" can be real answers.
STOCK_FIT_THRESHOLD = (1.4, 0.85)
REPETITION_JOKE_THRESHOLD = (0.75, 0.45)


def load_words() -> None:
    """Load what segmentation and `compute_similarity` need."""
    fuzzy_match.build_bit_filter()


def load_model() -> None:
    """Load everything now, so that the first assessment is as fast as the rest."""
    load_words()  # before the encoder, so that their memory peaks do not add up
    assess(Card("A review"), "rude host, damp sheets")


def prepare_card(card: Card) -> None:
    """Encode and cache the prompt and examples of `card`, ahead of the verdict."""
    get_card_context(card)


def assess(card: Card, answer: str) -> Assessment:
    """Score any text as an answer to `card`. The result does not depend on its author."""
    context = get_card_context(card)
    repaired = segment_text(answer, context.prompt_rows)
    if not repaired:
        return Assessment(0.0, Flaw.TOO_SLIGHT, ())
    is_all_junk = not penalties.has_real_part(repaired) and penalties.detect_junk(repaired) == 1
    if is_all_junk and not penalties.detect_filler(repaired):
        return Assessment(0.0, Flaw.UNREADABLE, tuple(word.text for word in repaired))

    assessment = _assess_words(context, repaired, repaired)
    if not any(word.typed_text or word.source is WordSource.JUNK for word in repaired):
        return assessment  # at most it was split, which loses no pun
    as_typed = segment_text(answer, context.prompt_rows, keep_spelling=True)
    if join_words(as_typed) == join_words(repaired):
        return assessment
    as_pun = _assess_words(context, as_typed, repaired)
    return as_pun if as_pun.score > assessment.score + PUN_MARGIN else assessment


def _assess_words(
    context: CardContext, words: Sequence[Word], repaired: Sequence[Word]
) -> Assessment:
    """Score `words`. The rules check `repaired`, so that a misspelling cannot hide a flaw."""
    probabilities = context.classify_answer(words)
    fit = min(probabilities.joke + probabilities.dull, 1.0)
    wit = probabilities.joke / fit if fit else 0.0

    encoding = encode_text(join_words(words))
    stock, junk, salad = map(encoding.get_style_probability, (Style.STOCK, Style.JUNK, Style.SALAD))
    texts = tuple(word.text for word in words)
    salad *= len(set(texts)) == len(texts)  # the model mistakes deliberate repetition for salad
    stock_weight = apply_soft_threshold(fit, STOCK_FIT_THRESHOLD)
    filler, repetition = penalties.detect_filler(repaired), penalties.detect_repetition(repaired)
    # The rule mistakes misspellings for junk, so the model has half of the weight.
    junk = (apply_soft_threshold(junk, JUNK_THRESHOLD) + penalties.detect_junk(repaired)) / 2
    junk_flaw = Flaw.PADDED if penalties.has_real_part(repaired) else Flaw.UNREADABLE
    confidences = {  # in the order in which they best explain a low score
        Flaw.TOO_SLIGHT: max(filler, apply_soft_threshold(stock, STOCK_THRESHOLD) * stock_weight),
        junk_flaw: max(junk, penalties.detect_digit_padding(repaired)),
        Flaw.REPETITION: repetition * apply_soft_threshold(fit * wit, REPETITION_JOKE_THRESHOLD),
        Flaw.ECHO: penalties.detect_echo(repaired, context.prompt_words),
        Flaw.SALAD: apply_soft_threshold(salad, SALAD_THRESHOLD),
    }
    retained = math.prod(1 - PENALTY[flaw] * value for flaw, value in confidences.items())

    # A small probability of a style is penalized, but only a near certainty is reported.
    confidences[Flaw.TOO_SLIGHT] = max(filler, (stock >= MIN_REPORTED_STOCK) * stock_weight)
    confidences[Flaw.SALAD] = float(salad >= MIN_REPORTED_SALAD and fit < MAX_SALAD_FIT)
    flaws = (flaw for flaw, value in confidences.items() if value >= MIN_REPORTED_CONFIDENCE)
    flaw = next(flaws, Flaw.OFF_TOPIC if fit < MAX_OFF_TOPIC_FIT else None)
    score = fit * _compute_wit_value(wit) * retained
    return Assessment(score, flaw, texts, fit, wit)


def _compute_wit_value(wit: float) -> float:
    return wit + DULL_VALUE * (1 - wit)
