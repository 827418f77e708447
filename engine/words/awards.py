"""Awards at the end of a game, for achievements that the score does not reflect."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from engine.text import format_count
from engine.words.state import Answer, PublicWordsState
from engine.words.tiles import BLANK, extract_tile_characters

MAX_AWARDS = 4
_MAX_SEATS_PER_AWARD = 2


@dataclass(frozen=True)
class Award:
    title: str
    seats: tuple[int, ...]
    detail: str


def select_awards(state: PublicWordsState) -> tuple[Award, ...]:
    """Return up to `MAX_AWARDS` awards: those for laughs first, then preferring seats that have
    none yet.

    Only what a seat's last holder did counts: nothing from a substitute bot, and nothing hidden.
    """
    candidates = list(_iter_other_awards(state))
    selected = list(_iter_laugh_awards(state))
    while candidates and len(selected) < MAX_AWARDS:
        awarded_seats = {seat for award in selected for seat in award.seats}
        selected.append(
            next((a for a in candidates if awarded_seats.isdisjoint(a.seats)), candidates[0])
        )
        candidates.remove(selected[-1])
    return tuple(selected)


def _is_eligible(state: PublicWordsState, answer: Answer) -> bool:
    """Return whether `answer` counts toward awards: it is by its seat's current holder, not a
    substitute bot, and is not hidden.
    """
    return answer.author == state.name(answer.seat) and not (answer.by_bot or answer.is_hidden)


def _get_eligible_answers(state: PublicWordsState) -> list[Answer]:
    """Return the answers of all finished rounds that count toward awards."""
    return [
        answer
        for result in state.results
        for answer in result.answers
        if _is_eligible(state, answer)
    ]


def _iter_laugh_awards(state: PublicWordsState) -> Iterator[Award]:
    """Yield the "Most laughs" and "Biggest laugh" awards, if earned."""
    answers = _get_eligible_answers(state)
    laughs = (answer.seat for answer in answers for _ in range(answer.laugh_count))
    yield from _iter_count_award("Most laughs", laughs, "laugh", min_count=1)
    best = max(answers, key=lambda answer: answer.laugh_count, default=None)
    if (
        best
        and best.laugh_count > 1
        and [answer.laugh_count for answer in answers].count(best.laugh_count) == 1
    ):
        yield Award("Biggest laugh", (best.seat,), f"{best.text} ({best.laugh_count} laughs)")


def _iter_other_awards(state: PublicWordsState) -> Iterator[Award]:
    """Yield every earned award that is not for laughs, in order of priority."""
    answers, results = _get_eligible_answers(state), state.results
    winning_answers = [r.winner for r in results if r.winner and _is_eligible(state, r.winner)]
    votes = [
        (vote, result.answers[vote.answer_index], result)
        for result in results
        for vote in result.votes
    ]
    votes = [entry for entry in votes if _is_eligible(state, entry[1])]

    audience_picks = (answer.seat for vote, answer, _ in votes if vote.seat is None)
    yield from _iter_count_award(
        "Crowd pleaser", audience_picks, "vote", "from the audience", min_count=1
    )
    losing_picks = (answer.seat for _, answer, result in votes if answer != result.winner)
    yield from _iter_count_award("Robbed", losing_picks, "vote", "in rounds that they lost")
    if len({answer.points for answer in winning_answers}) > 1:
        longest, shortest = (
            max(winning_answers, key=lambda a: a.points),
            min(winning_answers, key=lambda a: a.points),
        )
        yield Award("Big mouthful", (longest.seat,), f"{longest.text} won {longest.points}")
        yield Award("Short and sweet", (shortest.seat,), f"{shortest.text} won {shortest.points}")
    judges = (
        result.judge
        for result in results
        if result.judge is not None and result.judge_byline == state.name(result.judge)
    )
    yield from _iter_count_award("Your Honour", judges, "round", "as judge", min_count=3)
    turned = (
        answer.seat
        for answer in answers
        for char, tile in zip(extract_tile_characters(answer.text), answer.tiles, strict=True)
        if tile not in (char, BLANK)
    )
    yield from _iter_count_award("Tile twister", turned, "tile", "turned", min_count=3)
    words = (
        answer.seat for answer in answers if not answer.pitch_by_bot for _ in answer.pitch.split()
    )
    yield from _iter_count_award("Hard sell", words, "word", "of pitching", min_count=10)


def _iter_count_award(
    title: str, seats: Iterable[int], noun: str, suffix: str = "", min_count: int = 2
) -> Iterator[Award]:
    """Yield an award for the seats that occur most often in `seats`, unless that is under
    `min_count` times or too many tie.

    Its detail is the count, `noun` and `suffix`, as in "3 rounds as judge".
    """
    counts = Counter(seats)
    max_count = max(counts.values(), default=0)
    leaders = tuple(sorted(seat for seat, count in counts.items() if count == max_count))
    if max_count >= min_count and len(leaders) <= _MAX_SEATS_PER_AWARD:
        yield Award(title, leaders, f"{format_count(max_count, noun)} {suffix}".strip())
