"""The log of recent turns, one line each with any remark; or the coach's advice instead."""

from copy import replace
from dataclasses import dataclass
from typing import override

from rich.cells import cell_len

from engine.dice.events import Face
from engine.dice.state import DiceView, Turn
from engine.text import format_count, join_names
from tui.app.base.breakpoints import STANDARD_SIZE
from tui.app.base.canvas_widget import AutoHeightCanvasWidget
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.text import truncate_text, wrap_text
from tui.app.base.severity_colors import get_message_color
from tui.controllers.status_message import StatusMessage
from tui.terminal.color_roles import ColorRole, get_seat_color


@dataclass(frozen=True)
class TurnLogModel:
    view: DiceView
    advice: tuple[StatusMessage, ...] = ()


class TurnLog(AutoHeightCanvasWidget[TurnLogModel]):
    @override
    def measure_height(self, content: TurnLogModel, width: int) -> int:
        """Return the rows for the coach's advice, at most 3. A short screen shows no turns."""
        return min(3, len(_wrap_advice(content, width)))

    @override
    def paint_content(self, canvas: Canvas, content: TurnLogModel) -> None:
        if content.advice:
            lines = _wrap_advice(content, canvas.width)[: canvas.height]
            left = max(1, (canvas.width - max(cell_len(line.text) for line in lines)) // 2)
            for y, line in enumerate(lines, start=(canvas.height - len(lines) + 1) // 2):
                canvas.write_text(
                    left,
                    y,
                    truncate_text(line.text, canvas.width - left - 1),
                    get_message_color(line),
                )
            return
        view, turns = content.view, content.view.recent[-canvas.height :]
        left = max(1 + (canvas.width >= STANDARD_SIZE.width), (canvas.width - 110) // 2)
        for y, turn in enumerate(turns, start=canvas.height - len(turns)):
            x = canvas.write_text(left, y, view.name(turn.seat), get_seat_color(turn.seat)) + 1
            available_width, quote = (
                canvas.width - x - 1,
                f" “{turn.remark}”" if turn.remark else "",
            )
            actions = _describe_turn_actions(view, turn)
            if canvas.width < STANDARD_SIZE.width:
                quote = ""  # the caption already showed it
                while actions[1:] and cell_len(join_names(actions)) >= available_width:
                    del actions[-1 if turn.mud_taken else 0]
            elif quote and cell_len(f"{join_names(actions)}.{quote}") > available_width:
                actions = actions[-1:]  # the hand-out, which the remark is about
            x = canvas.write_text(
                x,
                y,
                truncate_text(f"{join_names(actions) or 'rolled only blanks'}.", available_width),
                ColorRole.FAINT,
            )
            canvas.write_text(
                x, y, truncate_text(quote, canvas.width - x - 1), get_seat_color(turn.seat)
            )


def _wrap_advice(model: TurnLogModel, width: int) -> list[StatusMessage]:
    """Return the coach's advice as one message per line, wrapped if `width` is below the
    standard.
    """
    if width >= STANDARD_SIZE.width:
        return list(model.advice)
    return [
        replace(message, text=line)
        for message in model.advice
        for line in wrap_text(message.text, width - 2)
    ]


def _describe_turn_actions(view: DiceView, turn: Turn) -> list[str]:
    """Return a phrase for each thing that happened in `turn`, such as "buried 2 apples"."""
    actions = []
    if turn.mud_taken:
        actions.append(f"fell in the mud (+{turn.mud_taken})")
    if mud := turn.count(Face.MUD):
        actions.append(f"put {mud} in the mud")
    if apples := turn.count(Face.APPLE):
        actions.append(f"buried {format_count(apples, 'apple')}")
    if hand_outs := [
        f"{view.name(seat)} {count}" for seat, count in enumerate(turn.given) if count
    ]:
        actions.append(f"gave {', '.join(hand_outs)}")
    return actions
