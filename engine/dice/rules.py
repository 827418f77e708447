"""The rules of You Little Stinker, as pure functions."""

from copy import replace
from random import Random

from msgspec.structs import astuple

from engine.dice.animals import assign_animals
from engine.dice.events import (
    SHORT_FACES,
    DiceAction,
    DiceRules,
    Face,
    Faces,
    HandOut,
    MudTaken,
    Rolled,
    StinkersGiven,
    TurnEnded,
)
from engine.dice.state import TOTAL_DICE, DicePhase, DiceState, Turn
from engine.errors import Illegal, SetupError
from engine.events import Event, GameEnded, GameStarted, TableEvent
from engine.game import check_forced_event, create_event_order_error, with_item
from engine.text import collapse_whitespace, format_count

SIDE_COUNT = 6
MAX_REMARK_LENGTH = 120
MAX_RECENT_TURNS = 12


def check_faces(faces: Faces) -> None:
    """Raise `SetupError` unless the die has six sides and at least one of each face."""
    if sum(astuple(faces)) != SIDE_COUNT or min(astuple(faces)) < 1:
        raise SetupError("A die has six sides, with at least one blank, stinker, apple and mud.")


def create_initial_state(header: GameStarted[DiceRules]) -> DiceState:
    """Return the state before the first roll: dice shared equally, the remainder in the mud.

    Raise `SetupError` if the rules are invalid.
    """
    players, rules = header.players, header.rules
    check_faces(rules.faces)
    if rules.first not in range(len(players)):
        raise SetupError(f"The first player is a seat from 0 to {len(players) - 1}.")
    dice_per_player, remainder = divmod(TOTAL_DICE, len(players))
    info = header.table
    return DiceState(
        players=players,
        rules=rules,
        phase=DicePhase.ROLL,
        turn=Turn(1, rules.first),
        cards=(dice_per_player,) * len(players),
        mud=remainder,
        animals=assign_animals(info.animals, len(players)) if info and info.kids else (),
    )


def convert_action(state: DiceState, seat: int, action: DiceAction, rng: Random) -> Event:
    """Return the event that `action` by `seat` causes, rolling with `rng`, or raise `Illegal`."""
    if state.is_over:
        raise Illegal("The game is over.")
    _check_turn(state, seat)
    if isinstance(action, HandOut):
        if state.phase is not DicePhase.HAND_OUT:
            raise Illegal("There are no Little Stinkers to hand out.")
        _check_hand_out(state, action.to)
        return StinkersGiven(
            seat, action.to, collapse_whitespace(action.remark)[:MAX_REMARK_LENGTH]
        )
    if state.phase is not DicePhase.ROLL:
        raise Illegal("The dice are already rolled.")
    while True:
        faces = tuple(rng.choices(state.rules.faces.list_sides(), k=state.cards[seat]))
        if not _is_premature_win(state, faces):
            return Rolled(seat, faces)


def get_max_protected_turns(player_count: int, faces: Faces) -> int:
    """Return how many opening turns reroll a winning roll at a children's table.

    In the short game, nobody wins until the last player's first turn.
    """
    return player_count - 1 if faces == SHORT_FACES else 0


def count_protected_turns(state: DiceState) -> int:
    """Return how many turns, from the current one on, reroll a winning roll."""
    total = get_max_protected_turns(len(state.players), state.rules.faces) if state.animals else 0
    return max(0, total - (state.turn.number - 1))


def _is_premature_win(state: DiceState, faces: tuple[Face, ...]) -> bool:
    wins = Face.BLANK not in faces and (Face.MUD in faces or not state.mud)
    return wins and count_protected_turns(state) > 0


def find_forced_event(state: DiceState) -> Event | None:
    """Return the next event if the rules leave nobody a choice, else None."""
    turn = state.turn
    match state.phase:
        case DicePhase.TAKE_MUD:
            return MudTaken(turn.seat, state.mud)
        case DicePhase.HAND_OUT if len(state.players) == 2:
            return StinkersGiven(
                turn.seat, with_item((turn.count(Face.STINKER),) * 2, turn.seat, 0)
            )
        case DicePhase.SORT:
            kept_count = state.cards[turn.seat] + turn.count(Face.BLANK)
            return TurnEnded(
                turn.seat,
                cards=with_item(state.cards, turn.seat, kept_count),
                mud=state.mud + turn.count(Face.MUD),
                apple=state.apple + turn.count(Face.APPLE),
            )
        case DicePhase.WIN:
            return GameEnded((turn.seat,))
    return None


def apply_game_event(state: DiceState, event: Event) -> DiceState:
    """Return the state after `event`. Raise `Illegal` if the rules forbid it."""
    if isinstance(event, TableEvent):
        return state
    if forced := find_forced_event(state):
        without_remark = replace(event, remark="") if isinstance(event, StinkersGiven) else event
        check_forced_event(without_remark, forced)
    elif not isinstance(
        event, expected_type := Rolled if state.phase is DicePhase.ROLL else StinkersGiven
    ):
        raise create_event_order_error(event, expected_type)

    match event:
        case Rolled():
            return _apply_rolled(state, event)
        case MudTaken():
            return _apply_mud_taken(state, event)
        case StinkersGiven():
            return _apply_stinkers_given(state, event)
        case TurnEnded():
            return _apply_turn_ended(state, event)
    return replace(state, winners=(state.turn.seat,))


def _apply_rolled(state: DiceState, event: Rolled) -> DiceState:
    """Return the state after a roll. Raise `Illegal` if the seat or the number of dice is wrong."""
    _check_turn(state, event.seat)
    if len(event.faces) != (held_count := state.cards[event.seat]):
        dice = format_count(held_count, "die", "dice")
        raise Illegal(f"{state.name(event.seat)} rolls {dice}, not {len(event.faces)}.")
    turn = replace(state.turn, faces=event.faces)
    missed_mud = Face.MUD not in event.faces and state.mud > 0
    phase = DicePhase.TAKE_MUD if missed_mud else _get_phase_after_mud(turn)
    return replace(state, phase=phase, turn=turn, cards=with_item(state.cards, event.seat, 0))


def _apply_mud_taken(state: DiceState, event: MudTaken) -> DiceState:
    """Return the state after the roller moves the mud's dice to their card."""
    turn = replace(state.turn, mud_taken=event.count)
    cards = with_item(state.cards, event.seat, event.count)
    return replace(state, phase=_get_phase_after_mud(turn), turn=turn, cards=cards, mud=0)


def _get_phase_after_mud(turn: Turn) -> DicePhase:
    """Return `HAND_OUT` if the roll has a Little Stinker, else `SORT`."""
    return DicePhase.HAND_OUT if Face.STINKER in turn.faces else DicePhase.SORT


def _apply_stinkers_given(state: DiceState, event: StinkersGiven) -> DiceState:
    """Return the state after a hand-out. Raise `Illegal` if it is invalid."""
    _check_turn(state, event.seat)
    _check_hand_out(state, event.to)
    cards = tuple(held + given for held, given in zip(state.cards, event.to, strict=True))
    turn = replace(state.turn, given=event.to, remark=event.remark)
    return replace(state, phase=DicePhase.SORT, turn=turn, cards=cards)


def _apply_turn_ended(state: DiceState, event: TurnEnded) -> DiceState:
    """Return the state for the next seat's turn, or for a win if the roller has no dice left."""
    number, seat = state.turn.number, state.turn.seat
    won = event.cards[seat] == 0
    return replace(
        state,
        phase=DicePhase.WIN if won else DicePhase.ROLL,
        turn=Turn(number, seat) if won else Turn(number + 1, state.get_left_seat(seat)),
        cards=event.cards,
        mud=event.mud,
        apple=event.apple,
        recent=(*state.recent, state.turn)[-MAX_RECENT_TURNS:],
    )


def _check_turn(state: DiceState, seat: int) -> None:
    """Raise `Illegal` unless it is `seat`'s turn."""
    if seat != state.turn.seat:
        raise Illegal(f"It is {state.name(state.turn.seat)}'s turn.")


def _check_hand_out(state: DiceState, counts: tuple[int, ...]) -> None:
    """Raise `Illegal` unless `counts`, by seat, gives exactly the rolled Little Stinkers to other
    players.
    """
    if len(counts) != len(state.players) or min(counts) < 0:
        raise Illegal("A hand-out has a count, 0 or more, for every seat.")
    if counts[state.turn.seat]:
        raise Illegal("Little Stinkers go to the other players.")
    if sum(counts) != (rolled := state.turn.count(Face.STINKER)):
        raise Illegal(f"Hand out {format_count(rolled, 'Little Stinker')}, not {sum(counts)}.")


def complete_hand_out_evenly(state: DiceState, given: tuple[int, ...] = ()) -> tuple[int, ...]:
    """Return the hand-out `given` (counts by seat), completed by giving each remaining die to the
    rival with the fewest, the nearest on the left if tied.
    """
    counts = list(given or (0,) * len(state.players))
    for _ in range(state.turn.count(Face.STINKER) - sum(counts)):
        counts[
            min(state.others(state.turn.seat), key=lambda seat: state.cards[seat] + counts[seat])
        ] += 1
    return tuple(counts)
