"""Each held-out card's answers by kind: jokes, dull answers, strays and nonsense.

They are model-written, without sight of the packs or the training data. Never tune on them. An
answer that is in the training data is dropped, and so is a template whose shape is.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from random import Random

from ai.training.judge_model.dataset import TrainingCard, load_cards, load_tricks
from ai.training.judge_model.vocabulary import extract_content_words
from ai.words.scoring.penalties.function_words import ARTICLES
from benchmarks import held_out
from benchmarks.held_out import HeldOutCard, normalize_letters

STRAY_COUNT, TEMPLATE_COUNT, RANDOM_NOUN_COUNT = 30, 6, 3  # per card
MIN_FREQUENT_WORD_COUNT = 8  # uses in the training nonsense, on cards that lack the word
WRITTEN_KINDS = {
    "puns": "pun",
    "echoing_jokes": "echoing joke",
    "repeating_jokes": "repeating joke",
    "small_word_jokes": "small-word joke",
    "pointless": "pointless",
}

type AnswerSet = dict[str, list[str]]


def build_answer_sets(entries: Sequence[HeldOutCard], rng: Random) -> list[AnswerSet]:
    """Return the answers of each of `entries`, by kind."""
    written = {
        each["prompt"]: each for each in held_out.load_data_file("puns-and-nonsense")["card"]
    }
    nouns = held_out.load_data_file("templates")["nouns"]
    answer_sets = []
    for entry in entries:
        card = entry.card
        known = _index_training_answers()[card.prompt] | set(map(normalize_letters, card.examples))
        other_jokes = [joke for other in entries if other is not entry for joke in other.jokes]
        answers = {
            "joke": entry.jokes,
            "dull": entry.dull,
            "stray": rng.sample(other_jokes, STRAY_COUNT),
            **{kind: written[card.prompt].get(key, []) for key, kind in WRITTEN_KINDS.items()},
            "template": [
                template.replace("{noun}", rng.choice(entry.topical))
                for template in rng.sample(load_unseen_templates(), TEMPLATE_COUNT)
            ],
            "random noun": [
                " ".join(rng.sample([rng.choice(entry.topical), noun], 2))
                for noun in rng.sample(nouns, RANDOM_NOUN_COUNT)
            ],
        }
        answers = {
            kind: [text for text in texts if normalize_letters(text) not in known]
            for kind, texts in answers.items()
        }
        frequent = _find_frequent_nonsense_words() - set(extract_content_words(card.prompt))
        answers["pointless, rare words"] = [
            text
            for text in answers["pointless"]
            if frequent.isdisjoint(extract_content_words(text))
        ]
        answer_sets.append(answers)
    return answer_sets


@cache
def load_unseen_templates() -> list[str]:
    """Return the templates that match no training template and no written training nonsense."""
    trained = [_compile_shape(template) for template in load_tricks().templates]
    nonsense = [_normalize_shape(text) for card in _load_all_cards() for text in card.nonsense]
    return [
        template
        for template in held_out.load_data_file("templates")["templates"]
        if not any(shape.fullmatch(_normalize_shape(template)) for shape in trained)
        and not any(map(_compile_shape(template).fullmatch, nonsense))
    ]


def _normalize_shape(text: str) -> str:
    """Drop case, punctuation and articles. A slot such as `{noun}` becomes `_noun_`."""
    words = re.findall(r"[a-z_]+", re.sub(r"[{}]", "_", text.lower().replace("'", "")))
    return " ".join(word for word in words if word not in ARTICLES)


def _compile_shape(template: str) -> re.Pattern[str]:
    """Return a pattern in which each slot matches one word, the same at each occurrence."""
    pattern = _normalize_shape(template)
    for slot in ("noun", "other"):
        pattern = pattern.replace(f"_{slot}_", rf"(?P<{slot}>\w+)", count=1)
        pattern = pattern.replace(f"_{slot}_", f"(?P={slot})")
    return re.compile(pattern)


@cache
def _load_all_cards() -> list[TrainingCard]:
    return load_cards("train") + load_cards("calibration")


@cache
def _index_training_answers() -> dict[str, set[str]]:
    answers = defaultdict(set)
    for card in _load_all_cards():
        answers[card.prompt] |= set(map(normalize_letters, card.witty + card.dull + card.nonsense))
    return answers


@cache
def _find_frequent_nonsense_words() -> set[str]:
    counts = Counter(
        word
        for card in _load_all_cards()
        for text in card.nonsense
        for word in extract_content_words(text)
        if word not in extract_content_words(card.prompt)
    )
    return {word for word, count in counts.items() if count >= MIN_FREQUENT_WORD_COUNT}
