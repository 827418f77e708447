"""The captions and tips of You Little Stinker."""

from collections.abc import Iterator

from ai.dice.hints import compute_mud_risk
from engine.dice.events import Face, StinkersGiven, TurnEnded
from engine.dice.state import DicePhase, DiceView
from engine.text import format_count
from replays.narration import describe_event, describe_winners
from tui.controllers.dice.model import is_roll_animating
from tui.controllers.instructions import CONFIRM, TAKE_BACK_HINT, Instruction, format_instruction
from tui.controllers.status_message import Severity, StatusMessage, format_percent
from tui.controllers.tips import Tip

PAUSED_MESSAGE = StatusMessage("The host has paused the game.", Severity.WARNING)


def build_dice_caption(
    view: DiceView, seats: tuple[int, ...], elapsed_ms: int | None, is_coached: bool
) -> StatusMessage:
    """Return the status message for the players in `seats`, at `elapsed_ms` into the animation
    (None if there is none).
    """
    turn = view.turn
    name, own_seat = view.get_display_name(turn.seat), seats[0] if len(seats) == 1 else None
    if view.is_over:
        result_text = "You win!" if view.winners == (own_seat,) else describe_winners(view)
        return StatusMessage(result_text, Severity.IMPORTANT)
    if view.phase in (DicePhase.ROLL, DicePhase.WIN) and elapsed_ms is not None:
        return StatusMessage(
            describe_event(TurnEnded(view.recent[-1].seat, view.cards, 0, 0), view)
        )
    if view.phase is DicePhase.ROLL and turn.seat not in seats:
        return StatusMessage(f"It is {name}'s turn to roll.")
    if view.phase is DicePhase.ROLL:
        turn_text = "Your turn!" if turn.seat == own_seat else f"{name}'s turn!"
        return StatusMessage(
            t"{turn_text} {CONFIRM:Press} to roll.{_format_mud_risk(view, is_coached)}",
            Severity.IMPORTANT,
        )
    if turn.remark:
        return StatusMessage(f"{name}: “{turn.remark}”", seat=turn.seat)
    if turn.given:
        return StatusMessage(describe_event(StinkersGiven(turn.seat, turn.given), view))
    if is_roll_animating(view, elapsed_ms):
        return StatusMessage(
            "You shake the pig…" if turn.seat == own_seat else f"{name} shakes the pig…"
        )
    if view.phase is DicePhase.HAND_OUT and elapsed_ms is None:
        return StatusMessage(f"{name} is handing out Little Stinkers.")
    return _build_mud_caption(view, own_seat)


def _format_mud_risk(view: DiceView, is_coached: bool) -> str:
    """Return a sentence to append about the risk of rolling no mud, or "" if the puddle is
    empty.
    """
    if not view.mud:
        return ""
    if is_coached:
        return f" The risk of no mud is {format_percent(compute_mud_risk(view))}."
    return f" With no mud, you take {view.mud}."


def _build_mud_caption(view: DiceView, own_seat: int | None) -> StatusMessage:
    """Return the message that says whether the roll had mud, and what follows from that."""
    turn = view.turn
    name = view.get_display_name(turn.seat)
    if turn.mud_taken:
        taker = "You take" if turn.seat == own_seat else f"{name} takes"
        dice = format_count(turn.mud_taken, "die", "dice")
        return StatusMessage(f"SPLAT! {taker} {dice} from the puddle.", Severity.WARNING)
    if view.phase is DicePhase.TAKE_MUD:
        return StatusMessage("Any mud? Not a drop. Uh oh…", Severity.WARNING)
    if Face.MUD in turn.faces:
        return StatusMessage(
            f"Any mud? Yes! {'You are' if turn.seat == own_seat else f'{name} is'} safe."
        )
    return StatusMessage("Any mud? No, but the puddle is empty. Lucky!")


def build_hand_out_caption(view: DiceView, suggested_counts: tuple[int, ...]) -> StatusMessage:
    """Return the instruction for a hand-out in progress.

    `suggested_counts` has the dice that Enter would add, by seat.
    """
    if not any(suggested_counts):
        return StatusMessage(
            t"{CONFIRM:Press} to hand them over, or {TAKE_BACK_HINT}.", Severity.IMPORTANT
        )
    turn = view.turn
    stinker_count = turn.count(Face.STINKER)
    mud_text = "Splat!" if turn.mud_taken else "Phew, mud!" if Face.MUD in turn.faces else "Lucky!"
    task = f"{mud_text} Hand out {format_count(stinker_count, 'Little Stinker')}"
    if sum(suggested_counts) < stinker_count:
        return StatusMessage(f"{task}: {sum(suggested_counts)} to go.", Severity.IMPORTANT)
    return StatusMessage(
        t"{task} {Instruction('by number', 'by tapping players')}, or {CONFIRM:press}.",
        Severity.IMPORTANT,
    )


def iter_dice_tips(view: DiceView, seats: tuple[int, ...], is_roll_visible: bool) -> Iterator[Tip]:
    """Yield the tips that apply to the players in `seats`, highest priority first."""
    is_own_turn, faces = view.turn.seat in seats, view.turn.faces if is_roll_visible else ()
    if is_own_turn and view.phase is DicePhase.ROLL:
        yield Tip("goal", "Get rid of all your dice to win. Each turn, you roll every one.")
    if faces:
        yield Tip("mud", "You want to roll mud! With none, you take every die in the puddle.")
    if is_own_turn and faces and view.phase is DicePhase.HAND_OUT and len(view.players) > 2:
        choice = Instruction("Enter's choice", f"The choice of {CONFIRM.button}")
        yield Tip(
            "give",
            format_instruction(t"Little Stinkers go to anyone. {choice} is fair, not the best."),
        )
    if Face.APPLE in faces:
        yield Tip("apple", "An apple buries its die for good. A blank goes back to its roller.")
