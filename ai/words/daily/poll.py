"""The result of the characters' vote on one daily card."""

from msgspec import Struct

CARDS_PER_DAY = 3
PLAYER_ANSWER_INDEX = 0
VOTER_COUNT = 6


class Rival(Struct, frozen=True):
    name: str
    answer: str


class DailyVote(Struct, frozen=True):
    voter: str
    pick: int  # an answer index: 0 is the player's, and rivals' start at 1
    remark: str = ""


class Poll(Struct, frozen=True):
    rivals: tuple[Rival, ...]
    votes: tuple[DailyVote, ...]  # in the order that they are shown
    note: str = ""  # why the player's answer lost, if it did

    def __post_init__(self) -> None:
        if not self.votes or any(not 0 <= vote.pick <= len(self.rivals) for vote in self.votes):
            raise ValueError("its votes do not match its answers")

    @property
    def authors(self) -> list[str]:
        return ["You", *(rival.name for rival in self.rivals)]

    def count_votes(self, answer_index: int) -> int:
        return sum(vote.pick == answer_index for vote in self.votes)

    @property
    def winner_indices(self) -> list[int]:
        counts = [self.count_votes(answer_index) for answer_index in range(len(self.rivals) + 1)]
        return [answer_index for answer_index, count in enumerate(counts) if count == max(counts)]

    @property
    def is_won(self) -> bool:
        """Whether the player's answer has the most votes. A tie counts."""
        return PLAYER_ANSWER_INDEX in self.winner_indices
