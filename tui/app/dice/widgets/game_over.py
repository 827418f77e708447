"""The dice game's game over panel: a podium, with confetti if a human won."""

from random import Random
from typing import override

from textual.geometry import Region

from ai.characters import Mood
from engine.dice.state import DiceView
from engine.text import format_count
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.portrait import find_character_name, get_portrait_art_sizes
from tui.app.game.podium import PodiumEntry, PodiumModel, compute_ranks, draw_podium
from tui.controllers.dice.model import DiceModel
from tui.terminal.color_roles import get_seat_color


class GameOverPanel(CanvasWidget[DiceModel]):
    DEFAULT_CSS = "GameOverPanel { height: 1fr; }"

    @override
    def paint_content(self, canvas: Canvas, content: DiceModel) -> None:
        view = content.view
        if any(not view.players[seat].bot for seat in view.winners):
            draw_confetti(canvas, canvas.area.shrink((0, 0, canvas.height // 2, 0)))
        draw_podium(
            canvas,
            canvas.area,
            PodiumModel(tuple(_build_podium_entries(view)), quote=content.closing_comment),
        )


def draw_confetti(canvas: Canvas, area: Region) -> None:
    """Draw colored specks across `area`, at pseudorandom positions that are the same on
    every call.
    """
    rng = Random(0)
    for _ in range(area.area // 12):
        x, y = rng.choice(area.column_range), rng.choice(area.line_range)
        canvas.write_text(x, y, rng.choice("*·•+°"), get_seat_color(rng.randrange(6)))


def _build_podium_entries(view: DiceView) -> list[PodiumEntry]:
    """Return a podium entry for each seat. Fewer remaining dice give a better rank."""
    entries, dice_counts = [], list(view.cards)
    dice_counts[view.turn.seat] += len(view.turn.unplaced_faces)  # the host may end a game mid-turn
    for seat, rank in enumerate(compute_ranks([-dice_count for dice_count in dice_counts])):
        mood = Mood.DELIGHTED if rank == 1 else Mood.CRESTFALLEN
        if not view.winners or 0 < dice_counts[seat] < max(dice_counts):
            mood = Mood.AT_REST
        color_role, score_text = (
            get_seat_color(seat),
            format_count(dice_counts[seat], "die", "dice") if dice_counts[seat] else "no dice",
        )
        pictures = get_portrait_art_sizes(find_character_name(view, seat), color_role, mood)
        entries.append(
            PodiumEntry(
                view.name(seat), rank if view.winners else None, score_text, color_role, pictures
            )
        )
    return entries
