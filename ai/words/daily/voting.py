"""The daily vote: two characters answer from the player's rack, and all six vote. Imports numpy."""

from datetime import date

from ai.characters import load_regular_characters
from ai.levels import Level
from ai.words.answer_selection import AnswerSelector
from ai.words.daily.deal import TURNING, DailyHand, deal_daily_hands
from ai.words.daily.poll import CARDS_PER_DAY, PLAYER_ANSWER_INDEX, DailyVote, Poll, Rival
from ai.words.explanations import classify_loss
from ai.words.judge import vote_as_character
from ai.words.scoring import Assessment, assess
from ai.words.scoring.penalties.function_words import FUNCTION_WORDS
from ai.words.scoring.segmentation import normalize_text
from engine.rng import create_rng
from engine.words.tiles import extract_tile_characters

_LEVEL = Level.EASY
_MAX_RIVAL_ATTEMPTS = 12
_STEM_LENGTH = 4
_TITLES = ("sir", "mr", "mrs", "dr")  # most answers to some cards begin with one

# Judge's scores.
_MIN_SCORE, _MIN_SINGLE_WORD_SCORE = 0.1, 0.4  # required for a vote, whatever the taste or noise
_RIVAL_SCORE_RANGES = (
    (0.5, 0.7),
    (0.35, 0.6),
)  # above the obvious answer, and below a very good joke


def run_daily_poll(day: date, card_index: int, answer: str) -> Poll:
    """Return the rivals' answers and the characters' votes, given the player's `answer`.

    Deterministic, and slow.
    """
    hand, seed = deal_daily_hands(day)[card_index], day.toordinal()
    rivals = _create_rivals(day, card_index, hand, answer)
    answers = [answer, *(rival.answer for rival in rivals)]
    authors = ["", *(rival.name for rival in rivals)]
    assessments = [assess(hand.card, text) for text in answers]
    votes = []
    for name, voter in load_regular_characters().items():
        eligible = [index for index, author in enumerate(authors) if author != name]
        eligible = [
            index for index in eligible if _is_eligible_for_votes(assessments[index])
        ] or eligible
        choices, rng = (
            [answers[index] for index in eligible],
            create_rng(seed, "vote", card_index, name),
        )
        verdict = vote_as_character(voter, hand.card, choices, [""] * len(choices), (), rng)
        votes.append(DailyVote(name, eligible[verdict.winner_index], verdict.remark))
    create_rng(seed, "order", card_index).shuffle(votes)
    result = Poll(rivals, tuple(votes))
    if result.is_won:
        return result
    loss_reason = classify_loss(
        assessments[PLAYER_ANSWER_INDEX], assessments[result.winner_indices[0]]
    )
    return Poll(rivals, result.votes, f"Yours: {loss_reason}.")


def _is_eligible_for_votes(assessment: Assessment) -> bool:
    """Return whether an answer reaches the minimum score, which is higher for a single word."""
    return assessment.score >= (_MIN_SCORE if len(assessment.words) > 1 else _MIN_SINGLE_WORD_SCORE)


def _create_rivals(
    day: date, card_index: int, hand: DailyHand, player_answer: str
) -> tuple[Rival, ...]:
    """Each character answers one card a day. None repeats the player or the other rival."""
    characters = list(load_regular_characters().values())
    rivals: list[Rival] = []
    create_rng(day.toordinal(), "cast").shuffle(characters)
    for character, (min_score, max_score) in zip(
        characters[card_index::CARDS_PER_DAY], _RIVAL_SCORE_RANGES, strict=True
    ):
        selector = AnswerSelector(_LEVEL, character, is_anonymous=True)
        rng, penalties = create_rng(day.toordinal(), "answer", character.name), {}
        for _ in range(_MAX_RIVAL_ATTEMPTS):
            text = selector.select_answer(hand.card, hand.rack, TURNING, rng).text
            score = assess(hand.card, text).score
            is_repeat = extract_tile_characters(text) == extract_tile_characters(
                player_answer
            ) or any(is_same_joke(text, rival.answer, hand.card.prompt) for rival in rivals)
            penalties[text] = is_repeat, max(0, min_score - score, score - max_score)
            if penalties[text] == (False, 0):
                break
        rivals.append(Rival(character.name, min(penalties, key=penalties.__getitem__)))
    return tuple(rivals)


def is_same_joke(first: str, second: str, prompt: str) -> bool:
    """Return whether two answers are equal, or share a content word that is not in `prompt`."""
    shared_stems = _extract_stems(first) & _extract_stems(second)
    return extract_tile_characters(first) == extract_tile_characters(second) or bool(
        shared_stems - _extract_stems(prompt)
    )


def _extract_stems(text: str) -> set[str]:
    words = set(normalize_text(text).split()).difference(FUNCTION_WORDS, _TITLES)
    return {word.removesuffix("s")[:_STEM_LENGTH] for word in words}
