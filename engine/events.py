"""The events that both games share. Each is one line of a replay."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType

FORMAT = "stinker-replay"
VERSION = 2  # the newest; a game is written in the oldest version that can hold it

HIDDEN_TEXT = "(...)"  # replaces text that the host has hidden

type GameId = Literal["dice", "words"]


class Event(Struct, frozen=True, tag_field="type"):
    """The base class of everything that a game's log records."""


class LogEntry(Struct, frozen=True):
    """An event with its index in the log (`seq`) and its play time."""

    seq: int
    time_ms: int
    event: Event


class Player(Struct, frozen=True):
    """The holder of a seat. `bot` is the kind of bot, or None for a human."""

    name: str
    bot: str | None = None


class TableInfo(Struct, frozen=True, omit_defaults=True):
    """How a game was set up, beyond its rules."""

    origin: str = msgspec.field(name="where", default="")  # "local", "server" or "sim"
    characters: tuple[str | None, ...] = ()
    motion: bool = True
    kids: bool = False
    animals: tuple[str, ...] = ()  # by seat, at a children's table
    private: bool = False
    user_ids: tuple[str | None, ...] = msgspec.field(
        name="people", default=()
    )  # on a server, an opaque id per human
    branched_from: str = ""  # the id of the game that this one's beginning was copied from
    pace: str = ""
    packs: tuple[str, ...] = ()
    pack_digests: tuple[str, ...] = msgspec.field(
        name="own_packs", default=()
    )  # per pack; empty if built in
    recent_prompts: tuple[str, ...] = msgspec.field(name="left_out", default=())
    family: bool = False  # obscenities are masked
    is_hotseat: bool = msgspec.field(name="sofa", default=False)  # the humans share one keyboard


class GameStarted[RulesT](Event, frozen=True, kw_only=True, tag="game_started"):
    format: str = FORMAT
    version: int = 1
    game: GameId
    id: str
    started_at: datetime
    players: tuple[Player, ...]
    rules: RulesT
    seed: int | None = None
    table: TableInfo | None = None


class GameEnded(Event, frozen=True, tag="game_ended"):
    winners: tuple[int, ...]
    scores: tuple[int, ...] | UnsetType = UNSET


class GameStopped(Event, frozen=True, tag="game_stopped"):
    """The last line of a game that was ended early."""

    winners: tuple[int, ...]


class TableEvent(Event, frozen=True):
    """An event that does not advance the game under the rules, such as a draft or chat."""


class SeatEvent(TableEvent, frozen=True):
    seat: int


class DraftChanged(SeatEvent, frozen=True, tag="draft_changed"):
    answer: str


class JudgeOffered(SeatEvent, frozen=True, tag="judge_offered"):
    offered: bool


class SeatChanged(SeatEvent, frozen=True, tag="seat_changed"):
    """A bot of kind `bot` now substitutes for the seat's human. None ends the substitution."""

    bot: str | None


class HintShown(SeatEvent, frozen=True, tag="hint_shown"):
    pass


class Chat(SeatEvent, frozen=True, tag="chat"):
    text: str


class SeatTaken(SeatEvent, frozen=True, omit_defaults=True, tag="seat_taken"):
    """Another human plays the seat from now on."""

    name: str
    user_id: str | None = msgspec.field(name="person", default=None)


class ChatHidden(TableEvent, frozen=True, tag="chat_hidden"):
    line: int  # index among the game's chat events


class GamePaused(TableEvent, frozen=True, tag="game_paused"):
    paused: bool


SHARED_EVENTS: tuple[type[Event], ...] = (
    GameEnded,
    GameStopped,
    DraftChanged,
    JudgeOffered,
    SeatChanged,
    HintShown,
    Chat,
    SeatTaken,
    ChatHidden,
    GamePaused,
)


def get_type_name(event: Event | type[Event]) -> str:
    """Return the event's `type` tag in a replay, such as "game_started"."""
    return str(event.__struct_config__.tag)


def get_seat_user_ids(entries: Sequence[LogEntry]) -> tuple[str | None, ...]:
    """Return, by seat, the id of the user who holds it at the end of a server game's log,
    or None.
    """
    header = entries[0].event
    assert isinstance(header, GameStarted)
    user_ids = dict(enumerate(header.table.user_ids if header.table else ()))
    user_ids |= {e.event.seat: e.event.user_id for e in entries if isinstance(e.event, SeatTaken)}
    return tuple(user_ids.get(seat) for seat in range(len(header.players)))
