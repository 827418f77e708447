"""The rounds of a game of Stinker, limited to public information."""

from dataclasses import dataclass

from engine.words.redaction import anonymize_answer
from engine.words.state import Answer, RoundResult
from engine.words.view import WordsView


@dataclass(frozen=True)
class PublicRound:
    number: int
    prompt: str
    answers: tuple[Answer, ...]  # in the order of reading
    result: RoundResult | None = None  # None until the verdict

    def is_winner(self, answer: Answer) -> bool:
        winner = self.result.winner if self.result else None
        return winner is not None and winner.seat == answer.seat

    def list_voters(self, answer_index: int) -> list[str]:
        """Return the names of those who voted for `answers[answer_index]`."""
        votes = self.result.votes if self.result else ()
        return [
            "the audience" if v.seat is None else v.byline
            for v in votes
            if v.answer_index == answer_index
        ]


def list_public_rounds(view: WordsView) -> list[PublicRound]:
    """Return the finished rounds, and the current one if an answer has been read in it."""
    rounds = [
        PublicRound(n, result.prompt, result.answers, result)
        for n, result in enumerate(view.results, 1)
    ]
    if view.read and view.round > len(rounds):
        # Even the viewer's own answer is anonymized, because the result may be shared with others.
        read = tuple(map(anonymize_answer, view.read)) if view.rules.hidden else view.read
        rounds.append(PublicRound(view.round, view.prompt, read))
    return rounds
