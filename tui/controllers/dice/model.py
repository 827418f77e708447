"""The display model of a You Little Stinker table, for live play, a replay or a drill."""

from dataclasses import dataclass

from engine.dice.state import DiceView, Turn
from tui.controllers.status_message import StatusMessage

# The start and end of each animation, as times into the table's pause.
SCOOP_SPAN_MS, SHAKE_SPAN_MS, TUMBLE_SPAN_MS = (0, 250), (250, 700), (700, 1150)  # a roll
TRAVEL_SPAN_MS = (0, 650)  # any other event


@dataclass(frozen=True)
class DiceModel:
    view: DiceView
    status_message: StatusMessage
    elapsed_ms: int | None = None  # into the current animation, if there is one
    own_seat: int | None = None
    assigned_counts: tuple[int, ...] = ()  # by seat: the hand-out so far, and what Enter would add
    suggested_counts: tuple[int, ...] = ()
    shows_roll_prompt: bool = False
    previous_turn: Turn | None = None  # an earlier roll to keep on display
    win_probabilities: tuple[float, ...] = ()  # by seat
    advice: tuple[StatusMessage, ...] = ()  # shown instead of the recent turns
    closing_comment: str = ""  # a bot's comment at the end of the game


def is_just_rolled(view: DiceView) -> bool:
    """Return whether the turn's dice are rolled, and no mud has been taken and no dice handed out
    yet.
    """
    turn = view.turn
    return bool(turn.faces) and not turn.mud_taken and not turn.given


def is_roll_animating(view: DiceView, elapsed_ms: int | None) -> bool:
    """Return whether the dice are rolled but, at `elapsed_ms`, the animation has not yet shown the
    result.
    """
    return is_just_rolled(view) and elapsed_ms is not None and elapsed_ms < TUMBLE_SPAN_MS[1]
