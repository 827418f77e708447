"""Distinguishes a pitch that is relevant to its answer from a generic one."""

import re
from functools import cache

from ai.characters import load_all_characters
from ai.words.remarks import load_shared_lines, strip_answer_punctuation
from ai.words.scoring.model import Style, encode_text
from ai.words.scoring.segmentation import normalize_text
from engine.words.cards import Card

MIN_SIMILARITY = 0.06  # to the card or the answer
STOCK_PHRASE_PENALTY = 0.25


def is_relevant_pitch(pitch: str, card: Card, answer: str) -> bool:
    """Return whether `pitch` is semantically close to `card` or `answer`.

    Repeating the answer does not count, and neither does a character's scripted pitch.
    """
    if _compile_scripted_pitch_pattern().fullmatch(pitch):
        return False
    added_text = normalize_text(
        re.sub(rf"(?<!\w){re.escape(strip_answer_punctuation(answer))}(?!\w)", " ", pitch.upper())
    )
    if not added_text:
        return False
    pitch_encoding, topic_encodings = (
        encode_text(added_text),
        (encode_text(card.prompt), encode_text(normalize_text(answer))),
    )
    similarity = max(float(pitch_encoding.embedding @ topic.embedding) for topic in topic_encodings)
    return (
        similarity
        >= MIN_SIMILARITY + STOCK_PHRASE_PENALTY * pitch_encoding.get_style_probability(Style.STOCK)
    )


@cache
def _compile_scripted_pitch_pattern() -> re.Pattern[str]:
    """Return a regex that matches any of the bots' scripted pitches."""
    scripts = [line for character in load_all_characters().values() for line in character.pitches]
    scripts += load_shared_lines().unsigned
    return re.compile("|".join(re.sub(r"\\{\w+\\}", ".+", re.escape(line)) for line in scripts))
