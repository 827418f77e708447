"""Ranks a card's fallback answers by their fit, according to the judge's model."""

from functools import lru_cache

from ai.words.fallback_answers import detect_form, load_forms
from ai.words.fallback_answers.subjects import extract_subjects
from ai.words.scoring import assess
from engine.words.answer_templates import expand_template
from engine.words.cards import Card
from engine.words.tiles import MAX_ANSWER_LENGTH

MAX_GREAT_RANK, MAX_GOOD_RANK = 6, 16

# Bonuses added to the model's probability that an answer fits, by the answer's origin.
TESTED_BONUS = 0.3  # it made sense on nearly every test prompt of its form
SUBJECT_BONUS = 0.25


@lru_cache(maxsize=256)
def rank_fallback_answers(card: Card) -> Card:
    """Return a card whose `great` and `good` answers are the fallbacks that best fit `card`.

    Takes about 0.1 seconds. Wit is ignored, because few fallbacks even make sense.
    """
    form, mentioned = load_forms()[detect_form(card.prompt)], extract_subjects(card.prompt)
    subject_answers = (
        text for template in form.about for text in expand_template(template, mentioned)
    )
    bonuses = {
        **dict.fromkeys(form.answers, 0.0),
        **dict.fromkeys(form.good, TESTED_BONUS),
        **{text: SUBJECT_BONUS for text in subject_answers if len(text) <= MAX_ANSWER_LENGTH},
    }
    assessments = {text: assess(card, text) for text in bonuses}
    scores = {
        text: assessment.fit + bonuses[text]
        for text, assessment in assessments.items()
        if not assessment.flaw
    }
    best = tuple(sorted(scores, key=scores.__getitem__, reverse=True))
    return Card(card.prompt, great=best[:MAX_GREAT_RANK], good=best[MAX_GREAT_RANK:MAX_GOOD_RANK])
