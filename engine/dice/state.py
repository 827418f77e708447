"""The state of a game of You Little Stinker, and a seat's view of it."""

from enum import Enum, auto

from msgspec import Struct
from msgspec.structs import asdict

from engine.dice.animals import Animal
from engine.dice.events import DiceRules, Face
from engine.game import BaseState

TOTAL_DICE = 20


class DicePhase(Enum):
    """What the game is waiting for."""

    ROLL = auto()
    TAKE_MUD = auto()
    HAND_OUT = auto()
    SORT = auto()
    WIN = auto()


class Turn(Struct, frozen=True):
    number: int
    seat: int
    faces: tuple[Face, ...] = ()
    mud_taken: int = 0
    given: tuple[int, ...] = ()
    remark: str = ""  # the roller's comment on the hand-out

    def count(self, face: Face) -> int:
        """Return how many of the rolled dice show `face`."""
        return self.faces.count(face)

    @property
    def unplaced_faces(self) -> tuple[Face, ...]:
        """The rolled dice that are not on a card yet."""
        return tuple(face for face in self.faces if not (self.given and face is Face.STINKER))


class DiceState(BaseState, frozen=True, kw_only=True):
    rules: DiceRules
    phase: DicePhase
    turn: Turn
    cards: tuple[int, ...]
    mud: int
    apple: int = 0
    recent: tuple[Turn, ...] = ()  # the last few finished turns, oldest first
    animals: tuple[Animal, ...] = ()  # by seat, at a children's table


class DiceView(DiceState, frozen=True, kw_only=True):
    """The state, plus the viewer's seat (None for a spectator).

    This game has no hidden information.
    """

    seat: int | None


def build_view(state: DiceState, seat: int | None) -> DiceView:
    """Return `state` as seen by `seat`, or by a spectator if it is None."""
    return DiceView(**asdict(state), seat=seat)
