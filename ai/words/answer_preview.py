"""A preview of the bots' answers to a card, for the card's author."""

from random import Random

from ai.characters import load_regular_characters
from ai.levels import Level
from ai.words.answer_selection import AnswerSelector, SpelledAnswer, UsedAnswers
from ai.words.coverage import sample_racks
from ai.words.preload import preload_word_bots
from engine.words.cards import Card

_RACK_COUNT = 200


def sample_answers(card: Card, rng: Random) -> list[tuple[str, SpelledAnswer]]:
    """Return each regular character's name and answer to `card`, from random racks at one table.

    Slow, and safe to call from a thread.
    """
    preload_word_bots()
    used, racks = UsedAnswers(), sample_racks(_RACK_COUNT)
    return [
        (
            character.name,
            AnswerSelector(Level.MEDIUM, character, used).select_answer(
                card, rng.choice(racks), True, rng
            ),
        )
        for character in load_regular_characters().values()
    ]
