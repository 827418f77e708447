"""The options, actions and events of You Little Stinker."""

from enum import StrEnum

from msgspec import Struct

from engine.events import Event


class Face(StrEnum):
    BLANK = "blank"
    STINKER = "stinker"
    APPLE = "apple"
    MUD = "mud"


class Faces(Struct, frozen=True):
    """How many of a die's six sides show each face."""

    blank: int
    stinker: int
    apple: int
    mud: int

    def list_sides(self) -> list[Face]:
        """Return the face on each of the die's six sides."""
        return [face for face in Face for _ in range(getattr(self, face))]


DEFAULT_FACES = Faces(blank=3, stinker=1, apple=1, mud=1)
SHORT_FACES = Faces(blank=2, stinker=1, apple=2, mud=1)  # a game takes about half the turns


class DiceRules(Struct, frozen=True):
    faces: Faces
    first: int


class Roll(Struct, frozen=True):
    """The action of rolling one's dice."""


class HandOut(Struct, frozen=True):
    """The action of giving away the rolled Little Stinkers. `to` has a count for every seat."""

    to: tuple[int, ...]
    remark: str = ""


type DiceAction = Roll | HandOut


class Rolled(Event, frozen=True, tag="rolled"):
    seat: int
    faces: tuple[Face, ...]


class MudTaken(Event, frozen=True, tag="mud_taken"):
    seat: int
    count: int


class StinkersGiven(Event, frozen=True, omit_defaults=True, tag="stinkers_given"):
    seat: int
    to: tuple[int, ...]
    remark: str = ""


class TurnEnded(Event, frozen=True, tag="turn_ended"):
    seat: int
    cards: tuple[int, ...]
    mud: int
    apple: int
