"""The options, actions and events of Stinker."""

from enum import StrEnum

import msgspec
from msgspec import Struct

from engine.events import Event, SeatEvent, TableEvent

DEFAULT_ROUNDS = 10
ROUND_COUNT_RANGE = range(1, 31)
RACE_SECONDS_RANGE = range(1, 601)
MAX_PITCH_LENGTH = 120


class JudgingMode(StrEnum):
    SLOWEST = "slowest"
    ROTATING = "rotating"
    VOTE = "vote"


class WordsRules(Struct, frozen=True, omit_defaults=True):
    """A game's options.

    `turning` lets a rotated tile stand for another character, `seconds` limits the race, and
    `hidden` hides authors until the verdict.
    """

    rounds: int
    turning: bool
    bag: dict[str, int]
    judging: JudgingMode = JudgingMode.SLOWEST
    seconds: int | None = None
    hidden: bool = False


class Draft(Struct, frozen=True):
    """The action of changing the text in one's tray."""

    answer: str


class Yell(Struct, frozen=True):
    """The action of yelling "Stinker!", which locks `answer`."""

    answer: str


class OfferToJudge(Struct, frozen=True):
    """The action of offering to judge this round, or of withdrawing the offer."""

    offered: bool = True


class Read(Struct, frozen=True):
    """The action of reading out one's answer.

    Before its turn, this stores `pitch` to be read with it.
    """

    pitch: str = ""


class DraftPitch(Struct, frozen=True):
    """The action of reporting a partly typed pitch, which is used if time runs out."""

    text: str


class Pick(Struct, frozen=True):
    """A judge's or voter's action of choosing the answer of `seat`."""

    seat: int
    remark: str = ""


class Choose(Struct, frozen=True):
    """A judge's or voter's action of choosing an answer by its index in reading order."""

    answer_index: int
    remark: str = ""


class Laugh(Struct, frozen=True):
    """The action of laughing at an answer, given by its index in reading order."""

    answer_index: int


class TakeKeyboard(Struct, frozen=True):
    """The action of beginning one's turn in a hotseat game."""


type WordsAction = (
    Draft | Yell | OfferToJudge | Read | DraftPitch | Pick | Choose | Laugh | TakeKeyboard
)


class TilesDealt(Event, frozen=True, tag="tiles_dealt"):
    racks: tuple[str, ...]


class TilesPassed(Event, frozen=True, tag="tiles_passed"):
    pass


class PromptDrawn(Event, frozen=True, tag="prompt_drawn"):
    round: int
    prompt: str


class StinkerCalled(Event, frozen=True, omit_defaults=True, tag="stinker_called"):
    seat: int
    answer: str
    tiles: str
    by_bot: bool = False  # a bot yelled for a human's seat


class TimeUp(Event, frozen=True, tag="time_up"):
    """The race timed out. The `StinkerCalled` events that follow are the trays at that moment."""

    out: tuple[int, ...]  # the seats that sit the round out


class JudgeChosen(Event, frozen=True, tag="judge_chosen"):
    seat: int


class AnswerRead(Event, frozen=True, omit_defaults=True, tag="answer_read"):
    seat: int
    pitch: str
    by_bot: bool = False


class VoteCast(Event, frozen=True, omit_defaults=True, tag="vote_cast"):
    seat: int
    pick: int | None
    remark: str = ""
    by_bot: bool = False


class AudienceVoted(Event, frozen=True, tag="audience_voted"):
    pick: int
    votes: int  # how many spectators chose it


class RoundWon(Event, frozen=True, omit_defaults=True, tag="round_won"):
    seat: int
    points: int
    remark: str
    by_bot: bool = False  # a bot picked for a human judge


class AnswerDisqualified(Event, frozen=True, tag="answer_disqualified"):
    """The hidden answer of `seat` cannot win this round, and its votes return to their voters."""

    seat: int


class RoundVoid(Event, frozen=True, tag="round_void"):
    """Nobody answered, or every answer was disqualified."""


class PitchSent(SeatEvent, frozen=True, tag="pitch_sent"):
    pitch: str


class Laughed(TableEvent, frozen=True, tag="laughed"):
    seat: int | None  # None for a spectator
    author_seat: int = msgspec.field(name="at")


class AnswerHidden(SeatEvent, frozen=True, tag="answer_hidden"):
    round: int


class KeyboardTaken(SeatEvent, frozen=True, omit_defaults=True, tag="keyboard_taken"):
    elapsed_ms: int = msgspec.field(name="spent", default=0)  # nonzero if the turn was interrupted


class Spelled(SeatEvent, frozen=True, tag="spelled"):
    """A yell in a hotseat game, held until every player's time is known and the yells can be
    ordered.
    """

    answer: str
    duration_ms: int = msgspec.field(name="took")
