"""The state of a game of Stinker."""

from enum import Enum, auto

from msgspec import Struct

from engine.game import BaseState, format_byline
from engine.words.events import WordsRules
from engine.words.tiles import points

UNKNOWN_SEAT = -1  # in a view, replaces a seat that the viewer may not know


class Phase(Enum):
    """What the game is waiting for."""

    TILES = auto()  # a deal or a pass; the last round's result is still shown
    DRAW = auto()
    RACE = auto()
    NAME_JUDGE = auto()
    READING = auto()
    JUDGING = auto()
    VOTING = auto()
    TALLY = auto()  # every vote is in, and they are being shown
    END = auto()


class Answer(Struct, frozen=True):
    seat: int
    text: str
    tiles: str
    pitch: str = ""
    author: str = ""  # who held the seat at the time
    by_bot: bool = False  # a bot answered for that human
    pitch_by_bot: bool = False
    laugh_count: int = 0
    is_hidden: bool = False  # in a view: the host has hidden it
    redacted_points: int = 0  # in a view: the points of tiles that are not shown

    @property
    def points(self) -> int:
        return points(self.tiles) + self.redacted_points

    @property
    def is_anonymous(self) -> bool:
        return self.seat == UNKNOWN_SEAT

    @property
    def byline(self) -> str:
        """The author's name, as "<name>'s bot" if a bot answered for them."""
        return format_byline(self.author, self.by_bot)

    @property
    def pitch_byline(self) -> str:
        """The author's name, as "<name>'s bot" if a bot pitched for them."""
        return format_byline(self.author, self.pitch_by_bot)


class UnloggedInput(Struct, frozen=True):
    """A round's input that is not in the log, because it is unsent or identifies a spectator.

    A server stores it as JSON, so a field's key must not change.
    """

    round: int
    entry_count: int  # the length of the log when it was exported
    votes: dict[str, int]  # answer indices, by guest key
    laughs: list[tuple[str, int]]  # a guest key and an answer index for each laugh
    pitch_drafts: dict[int, str]  # by seat


class Vote(Struct, frozen=True):
    seat: int | None  # None for the audience
    answer_index: int  # in reading order
    remark: str = ""
    voter: str = ""
    by_bot: bool = False

    @property
    def byline(self) -> str:
        """The voter's name for display."""
        return "The audience" if self.seat is None else format_byline(self.voter, self.by_bot)


class RoundResult(Struct, frozen=True):
    """A finished round. It has no judge if it was voted on, and no winner if it was void."""

    prompt: str
    judge: int | None
    answers: tuple[Answer, ...]
    winner: Answer | None
    remark: str
    judge_name: str = ""
    judged_by_bot: bool = False
    votes: tuple[Vote, ...] = ()
    sat_out_seats: tuple[int, ...] = ()

    @property
    def judge_byline(self) -> str:
        """The judge's name, as "<name>'s bot" if a bot judged for them."""
        return format_byline(self.judge_name, self.judged_by_bot)

    @property
    def void_reason(self) -> str:
        """Why a round whose `winner` is None has no winner, as a clause."""
        return "Every answer was hidden" if self.answers else "Nobody answered"

    @property
    def vote_counts(self) -> tuple[int, ...]:
        """The number of votes for each answer."""
        answer_indices = [vote.answer_index for vote in self.votes]
        return tuple(map(answer_indices.count, range(len(self.answers))))

    @property
    def is_tied(self) -> bool:
        """Whether the vote was tied, so that the earliest yell won."""
        vote_counts = self.vote_counts
        won_by_vote = self.judge is None and self.winner is not None
        return won_by_vote and vote_counts.count(max(vote_counts)) > 1


class PublicWordsState(BaseState, frozen=True, kw_only=True):
    """The fields that the state and its views have in common."""

    rules: WordsRules
    phase: Phase = Phase.TILES
    racks: tuple[str, ...] = ()
    prompt: str = ""
    volunteer_seat: int | None = None  # who has offered to judge
    judge: int | None = None
    is_time_up: bool = False
    sat_out_seats: tuple[int, ...] = ()  # their trays were empty when time ran out
    reader_seat: int | None = None  # whose turn it is to read, if there are turns
    read: tuple[Answer, ...] = ()
    voted_seats: tuple[int, ...] = ()
    votes: tuple[Vote, ...] = ()
    results: tuple[RoundResult, ...] = ()

    @property
    def is_round_decided(self) -> bool:
        """Whether the current round has had its verdict."""
        return self.phase in (Phase.TILES, Phase.END)

    @property
    def round(self) -> int:
        """The current round's number, from 1."""
        return max(1, len(self.results) + (not self.is_round_decided))

    @property
    def scores(self) -> tuple[int, ...]:
        winning_answers = [result.winner for result in self.results if result.winner]
        return tuple(
            sum(a.points for a in winning_answers if a.seat == seat) for seat in self.seats
        )

    @property
    def has_automatic_readings(self) -> bool:
        """Whether the table reads the answers out itself, with pitches that were sent in
        advance.
        """
        return self.rules.hidden or not self.has_single_human

    def needs_new_deal(self, round_number: int) -> bool:
        """Return whether round `round_number` starts with new tiles, the racks having passed
        through every seat.
        """
        return (round_number - 1) % len(self.players) == 0


class WordsState(PublicWordsState, frozen=True, kw_only=True):
    """The full state, including what is hidden from the players."""

    drafts: tuple[str, ...]
    pitches: tuple[str | None, ...]  # by seat, sent in advance
    yelled_answers: tuple[Answer, ...] = ()  # in order of yelling
    laughs: frozenset[tuple[int, int]] = frozenset()  # this round's (seat, author's seat)
    hidden_answers: frozenset[tuple[int, int]] = frozenset()  # by the host: (round, seat)
    disqualified: frozenset[int] = frozenset()  # seats whose answers cannot win this round
    is_family_friendly: bool = False

    @property
    def racing_seats(self) -> list[int]:
        """The seats that have yet to give their answer."""
        finished_seats = {
            self.judge,
            *self.sat_out_seats,
            *(answer.seat for answer in self.yelled_answers),
        }
        return [seat for seat in self.seats if seat not in finished_seats]

    @property
    def unread_seats(self) -> list[int]:
        """The seats whose answers are yelled but not yet read, in order of yelling."""
        read_seats = {answer.seat for answer in self.read}
        return [answer.seat for answer in self.yelled_answers if answer.seat not in read_seats]

    @property
    def eligible(self) -> list[Answer]:
        """The answers that are not disqualified, in order of yelling."""
        return [answer for answer in self.yelled_answers if answer.seat not in self.disqualified]

    def find_yelled_answer(self, seat: int) -> Answer | None:
        """Return the answer that `seat` yelled in this round, or None."""
        return next((answer for answer in self.yelled_answers if answer.seat == seat), None)

    def find_answer_index(self, seat: int) -> int | None:
        """Return the index in `read` of `seat`'s answer, or None if it has not been read."""
        return next((index for index, answer in enumerate(self.read) if answer.seat == seat), None)

    def can_pitch(self, seat: int) -> bool:
        """Return whether `seat` has an unread answer, and still has the player who yelled it."""
        answer = self.find_yelled_answer(seat)
        return answer is not None and answer.author == self.name(seat) and seat in self.unread_seats

    def get_choosable_indices(self, seat: int | None) -> tuple[int, ...]:
        """Return the indices in `read` that `seat` (None for the audience) may pick or vote for.

        Its own answer is excluded, and so are those that the host has hidden.
        """
        others = [index for index, answer in enumerate(self.read) if answer.seat != seat]
        return tuple(
            index
            for index in others
            if (self.round, self.read[index].seat) not in self.hidden_answers
        )

    def get_laughable_indices(self, seat: int | None) -> tuple[int, ...]:
        """Return the indices in `read` that `seat` (None for a spectator) may laugh at: not its
        own, hidden or already laughed at.
        """
        return tuple(
            index
            for index, answer in enumerate(() if self.is_over else self.read)
            if answer.seat != seat
            and (seat, answer.seat) not in self.laughs
            and (self.round, answer.seat) not in self.hidden_answers
        )
