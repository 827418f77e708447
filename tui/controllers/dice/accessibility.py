"""A text description of a You Little Stinker table, for a screen reader."""

from collections.abc import Iterator

from engine.text import format_count
from tui.controllers.dice.consolation import choose_consolations
from tui.controllers.dice.model import DiceModel, is_roll_animating


def iter_dice_accessible_text(model: DiceModel) -> Iterator[str]:
    """Yield lines for a screen reader: each player's dice, the puddle, the apple and the roll."""
    view, turn = model.view, model.view.turn
    for seat, dice_count in enumerate(view.cards):
        yield (
            f"Player {seat + 1}, {view.get_display_name(seat)}: "
            f"{format_count(dice_count, 'die', 'dice')}"
        )
    for seat, message in choose_consolations(view).items() if view.is_over and view.animals else ():
        yield f"{view.name(seat)}, {message}"
    yield f"In the mud puddle: {view.mud}. In the apple: {view.apple}."
    if turn.faces and not is_roll_animating(view, model.elapsed_ms):
        faces = ", ".join(face.name.lower() for face in turn.faces)
        yield f"{view.get_display_name(turn.seat)} rolled: {faces}"
