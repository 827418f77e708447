"""The kids mode game over panel: the winner is crowned, and all other players rank second."""

from functools import partial
from typing import override

from textual.geometry import Region

from engine.dice.state import DiceView
from tui.app.base.bars import KeyClicked
from tui.app.base.drawing import animals, art
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.text import wrap_text
from tui.app.dice.widgets.game_over import GameOverPanel, draw_confetti
from tui.app.game.podium import PodiumEntry, PodiumModel, draw_podium
from tui.app.kids.picture_row import SPACE_BAR, draw_picture_row, substitute_touch_keycap
from tui.controllers.dice.consolation import choose_consolations
from tui.controllers.dice.model import DiceModel

# In rows.
_ANIMAL_HEIGHT = animals.HEIGHT // 2
_CROWNED_HEIGHT, _STEP_HEIGHT, _KEYCAP_HEIGHT = _ANIMAL_HEIGHT + 2, 4, 3
_PODIUM_HEIGHT = _CROWNED_HEIGHT + _STEP_HEIGHT

_MESSAGE_WIDTH = 26  # columns beside an animal


class KidsGameOverPanel(GameOverPanel):
    @override
    def paint_content(self, canvas: Canvas, content: DiceModel) -> None:
        view, width = content.view, canvas.width
        messages = {
            seat: f"{view.name(seat)}, {text}" for seat, text in choose_consolations(view).items()
        }
        column_count = max(1, min(len(messages), width // (animals.WIDTH + 2 + _MESSAGE_WIDTH)))
        messages_height = _ANIMAL_HEIGHT * -(-len(messages) // column_count)
        shows_animals = canvas.height > _PODIUM_HEIGHT + messages_height + _KEYCAP_HEIGHT
        lines = [
            (seat, line) for seat, text in messages.items() for line in wrap_text(text, width, 2)
        ]
        messages_height = messages_height if shows_animals else len(lines)
        keycap_height = (
            _KEYCAP_HEIGHT
            if content.shows_roll_prompt
            and canvas.height >= _PODIUM_HEIGHT + messages_height + _KEYCAP_HEIGHT
            else 0
        )
        spare_height = canvas.height - _PODIUM_HEIGHT - messages_height - keycap_height
        gap, bottom_gap = int(spare_height > 0), int(spare_height > 1)

        podium = Region(
            0, 0, width, max(2, canvas.height - messages_height - keycap_height - gap - bottom_gap)
        )
        # All animals share one scale, so that the crown does not make the winner the smallest.
        max_horizontal_scale = width // len(view.players) // animals.WIDTH
        scale = max(1, min(max_horizontal_scale, (podium.height - _STEP_HEIGHT) // _CROWNED_HEIGHT))
        draw_confetti(canvas, podium.shrink((0, 0, podium.height // 2, 0)))
        shows_crown = podium.height > _CROWNED_HEIGHT + _STEP_HEIGHT // 2
        entries = tuple(_build_podium_entry(view, seat, scale, shows_crown) for seat in view.seats)
        draw_podium(canvas, podium, PodiumModel(entries))
        top = podium.bottom + gap
        if shows_animals:
            _draw_messages_with_animals(canvas, top, column_count, view, messages)
        else:
            for y, (seat, line) in enumerate(lines, start=top):
                canvas.write_centered(y, line, animals.ANIMAL_COLORS[view.animals[seat]], bold=True)
        if keycap_height:
            keycap_area = Region(0, canvas.height - keycap_height, width, keycap_height)
            draw_picture_row(
                canvas, keycap_area, substitute_touch_keycap([SPACE_BAR], self.is_touch)
            )
            canvas.add_hotspot(keycap_area, partial(KeyClicked, "enter"))


def _build_podium_entry(view: DiceView, seat: int, scale: int, shows_crown: bool) -> PodiumEntry:
    """Return the podium entry for `seat`: its animal at `scale`, ranked first if it won, else
    second.
    """
    animal, is_winner = view.animals[seat], seat in view.winners
    picture = (animals.CROWNED_ANIMALS if is_winner and shows_crown else animals.ANIMALS)[animal]
    rank = 1 if is_winner else 2 if view.winners else None
    return PodiumEntry(
        view.name(seat),
        rank,
        "",
        animals.ANIMAL_COLORS[animal],
        (art.scale_pixels(picture, scale),),
    )


def _draw_messages_with_animals(
    canvas: Canvas, top: int, column_count: int, view: DiceView, messages: dict[int, str]
) -> None:
    """Draw each seat's text in `messages` beside its animal, in a grid that starts at row `top`."""
    cell_width = animals.WIDTH + 2 + _MESSAGE_WIDTH
    for index, (seat, text) in enumerate(messages.items()):
        row, column = divmod(index, column_count)
        left = (
            canvas.width - cell_width * min(column_count, len(messages) - row * column_count)
        ) // 2
        x, y, animal = (
            left + column * cell_width + 1,
            top + row * _ANIMAL_HEIGHT,
            view.animals[seat],
        )
        canvas.draw_pixels(x, y, animals.ANIMALS[animal])
        for line_y, line in enumerate(
            wrap_text(text, _MESSAGE_WIDTH - 1, _ANIMAL_HEIGHT - 1), start=y + 1
        ):
            canvas.write_text(
                x + animals.WIDTH + 1, line_y, line, animals.ANIMAL_COLORS[animal], bold=True
            )
