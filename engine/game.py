"""What the two games have in common: seats, winners, and a definition made of pure functions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from msgspec import Struct
from msgspec.structs import replace  # mypy types copy.replace as the base class, not StateT

from engine.errors import Illegal, SetupError
from engine.events import (
    Event,
    GameId,
    GamePaused,
    GameStarted,
    GameStopped,
    Player,
    SeatChanged,
    SeatEvent,
    SeatTaken,
    get_type_name,
)


def format_byline(name: str, by_bot: bool) -> str:
    """Return `name`, or "<name>'s bot" if a bot acted for that human."""
    return f"{name}'s bot" if name and by_bot else name


class BaseState(Struct, frozen=True, kw_only=True):
    """The part of every state and view that says who is playing and who has won."""

    players: tuple[Player, ...]
    substituted_seats: frozenset[int] = frozenset()  # humans' seats played by a bot
    is_paused: bool = False  # by the host
    winners: tuple[int, ...] = ()
    ended_early: bool = False  # if so, there may be no winner

    @property
    def seats(self) -> range:
        return range(len(self.players))

    @property
    def is_over(self) -> bool:
        return bool(self.winners) or self.ended_early

    @property
    def has_single_human(self) -> bool:
        """Whether exactly one seat belongs to a human, even if a bot is substituting for them."""
        return sum(not player.bot for player in self.players) == 1

    def is_bot(self, seat: int) -> bool:
        """Return whether a bot is playing `seat` now, as its owner or as a substitute."""
        return bool(self.players[seat].bot) or seat in self.substituted_seats

    def name(self, seat: int) -> str:
        """Return the name of the player who holds `seat`."""
        return self.players[seat].name

    def get_display_name(self, seat: int) -> str:
        """Return the name of `seat`'s player, as "<name>'s bot" while a bot is substituting."""
        return format_byline(self.name(seat), seat in self.substituted_seats)

    def get_left_seat(self, seat: int, offset: int = 1) -> int:
        """Return the seat `offset` positions to the left of `seat`, wrapping around."""
        return (seat + offset) % len(self.players)

    def others(self, seat: int) -> list[int]:
        """Return every other seat, starting on the left of `seat`."""
        return [self.get_left_seat(seat, offset) for offset in range(1, len(self.players))]


@dataclass(frozen=True)
class GameDefinition[StateT: BaseState, ViewT: BaseState]:
    """One game's rules, for code that handles either game."""

    id: GameId
    title: str
    player_counts: range
    rules_type: type[Struct]
    event_types: tuple[type[Event], ...]
    create_initial_state: Callable[[GameStarted[Any]], StateT]
    apply_game_event: Callable[[StateT, Event], StateT]
    build_view: Callable[[StateT, int | None], ViewT]
    end_early: Callable[[StateT], StateT] = lambda state: state  # sets the winners, if any
    get_replay_version: Callable[[Any, int], int] = lambda rules, players: 1

    def check_player_count(self, player_count: int) -> None:
        """Raise `SetupError` unless the game supports `player_count` players."""
        if player_count not in self.player_counts:
            minimum, maximum = self.player_counts[0], self.player_counts[-1]
            raise SetupError(
                f"{self.title} takes {minimum} to {maximum} players, not {player_count}."
            )

    def start_game(self, header: GameStarted[Any]) -> StateT:
        """Return the initial state for `header`.

        Raise `SetupError` if its players or rules are invalid.
        """
        self.check_player_count(len(header.players))
        return self.create_initial_state(header)

    def apply_event(self, state: StateT, event: Event) -> StateT:
        """Return the state after `event`.

        Raise `Illegal` if the rules forbid it, so replaying a log verifies it.
        """
        if state.is_over:
            raise Illegal("The game is over.")
        if isinstance(event, SeatEvent):
            check_seat(state, event.seat)
        match event:
            case SeatChanged(seat, bot):
                others = state.substituted_seats - {seat}
                return replace(state, substituted_seats=others | {seat} if bot else others)
            case SeatTaken(seat, name):
                players = with_item(state.players, seat, Player(name))
                substituted_seats = state.substituted_seats - {seat}
                return replace(
                    self.apply_game_event(state, event),
                    players=players,
                    substituted_seats=substituted_seats,
                )
            case GamePaused(paused):
                return replace(state, is_paused=paused)
            case GameStopped():
                stopped = self.end_early(state)
                check_forced_event(event, GameStopped(stopped.winners))
                return replace(stopped, is_paused=False, ended_early=True)
        return self.apply_game_event(state, event)


def check_seat(state: BaseState, seat: int) -> None:
    """Raise `Illegal` if `seat` does not exist."""
    if seat not in state.seats:
        raise Illegal(f"There is no seat {seat} at this table.")


def check_forced_event(event: Event, forced: Event) -> None:
    """Raise `Illegal` unless `event` equals `forced`, the only event that the rules allow next."""
    if type(event) is not type(forced):
        raise create_event_order_error(event, type(forced))
    for field in forced.__struct_fields__:
        actual, expected = getattr(event, field), getattr(forced, field)
        if actual != expected:
            printable = list(expected) if isinstance(expected, tuple) else expected
            raise Illegal(f"By the rules, `{field}` of {get_type_name(event)} is {printable} here.")


def create_event_order_error(event: Event, expected_type: type[Event]) -> Illegal:
    """Return the error for receiving `event` when one of `expected_type` must come next."""
    return Illegal(
        f"By the rules, {get_type_name(expected_type)} comes next, not {get_type_name(event)}."
    )


def with_item[ItemT](items: tuple[ItemT, ...], index: int, item: ItemT) -> tuple[ItemT, ...]:
    """Return a copy of `items` with `item` at `index`."""
    return (*items[:index], item, *items[index + 1 :])
