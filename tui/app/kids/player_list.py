"""The list of the five animals and their players, with optional stepper controls."""

from dataclasses import dataclass
from functools import partial
from typing import override

from textual.geometry import Region
from textual.message import Message

from engine.dice.animals import Animal
from tui.app.base.bars import KeyClicked
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing import animals, art
from tui.app.base.drawing.canvas import HEAVY_BORDER, ROUNDED_BORDER, Canvas
from tui.terminal.color_roles import ColorRole

_MIN_SLOT_WIDTH, _STEPPER_WIDTH = 14, 18  # columns


@dataclass(frozen=True)
class AnimalSlot:
    animal: Animal
    name: str
    note: str = ""  # shortened to its last word if it does not fit
    is_enabled: bool = True
    is_highlighted: bool = False


@dataclass(frozen=True)
class Stepper:
    """A label between "-" and "+" buttons, each of which simulates a key press."""

    text: str
    decrement_key: str
    increment_key: str


@dataclass(frozen=True)
class AnimalListModel:
    slots: tuple[AnimalSlot, ...]
    steppers: tuple[Stepper, ...] = ()
    selected_animal: Animal | None = None


class AnimalList(CanvasWidget[AnimalListModel]):
    DEFAULT_CSS = "AnimalList { height: 1fr; }"

    @dataclass
    class AnimalSelected(Message):
        animal: Animal

    @override
    def paint_content(self, canvas: Canvas, content: AnimalListModel) -> None:
        slot_count = len(content.slots)
        steppers_per_row = max(1, min(len(content.steppers), canvas.width // (_STEPPER_WIDTH + 2)))
        steppers_height = 2 * -(-len(content.steppers) // steppers_per_row)
        is_narrow = canvas.width < _MIN_SLOT_WIDTH * slot_count
        column_count = 3 if is_narrow and canvas.height >= 14 + steppers_height else slot_count
        row_count, slot_width = -(-slot_count // column_count), max(1, canvas.width // column_count)
        scale = max(
            1, min((slot_width - 3) // animals.WIDTH, (canvas.height // row_count - 12) // 4)
        )
        animal_height = animals.HEIGHT // 2 * scale
        spare_height = (canvas.height - steppers_height) // row_count - animal_height
        margin = int(spare_height >= 7)
        slot_height = animal_height + 3 + (spare_height >= 4) + 3 * margin
        top = max(0, canvas.height - row_count * slot_height - steppers_height) // 2
        for index, slot in enumerate(content.slots):
            row, column = divmod(index, column_count)
            left = (
                canvas.width - slot_width * min(column_count, slot_count - row * column_count)
            ) // 2
            card_area = Region(
                left + column * slot_width, top + row * slot_height, slot_width, slot_height
            )
            _draw_animal_slot(canvas, card_area, slot, scale, margin)
            canvas.add_hotspot(card_area, partial(self.AnimalSelected, slot.animal))
            if slot.animal is content.selected_animal:
                canvas.draw_border(card_area, ColorRole.GOLD, HEAVY_BORDER)
                canvas.write_centered(
                    card_area.y, " ▼▼▼ ", ColorRole.GOLD, within=card_area, bold=True
                )
                canvas.selection = card_area.offset

        stepper_stride = min(24, canvas.width // steppers_per_row)
        for index, stepper in enumerate(content.steppers):
            row, column = divmod(index, steppers_per_row)
            row_length = min(steppers_per_row, len(content.steppers) - row * steppers_per_row)
            x = (
                canvas.width - stepper_stride * (row_length - 1) - _STEPPER_WIDTH
            ) // 2 + stepper_stride * column
            _draw_stepper(
                canvas,
                Region(x, top + row_count * slot_height + 1 + 2 * row, _STEPPER_WIDTH, 1),
                stepper,
            )


def _draw_animal_slot(
    canvas: Canvas, card_area: Region, slot: AnimalSlot, scale: int, margin: int
) -> None:
    """Draw `slot`'s border, animal, name and note in `card_area`, dimmed if it is disabled."""
    color_role = animals.ANIMAL_COLORS[slot.animal]
    canvas.draw_border(
        card_area,
        color_role if slot.is_enabled else ColorRole.GHOST,
        HEAVY_BORDER if slot.is_highlighted else ROUNDED_BORDER,
    )
    inside = card_area.shrink((1, 1, 1, 1))
    picture = art.scale_pixels(animals.ANIMALS[slot.animal], scale)
    picture = art.crop_pixels(picture, inside.width)
    if not slot.is_enabled:
        picture = [[pixel and ColorRole.FELT_LIGHT for pixel in row] for row in picture]
    canvas.draw_pixels(
        card_area.x + (card_area.width - len(picture[0])) // 2, inside.y + margin, picture
    )
    y = inside.y + len(picture) // 2 + 2 * margin
    canvas.write_centered(
        y,
        slot.name,
        color_role if slot.is_enabled else ColorRole.FAINT,
        within=card_area,
        bold=True,
    )
    note = slot.note if len(slot.note) <= inside.width else slot.note.split()[-1]
    canvas.write_centered(
        y + 1, note, ColorRole.CHALK if slot.is_enabled else ColorRole.FAINT, within=card_area
    )


def _draw_stepper(canvas: Canvas, area: Region, stepper: Stepper) -> None:
    """Draw `stepper`'s text between clickable "-" and "+" buttons, on the row `area`."""
    canvas.write_centered(area.y, stepper.text, within=area, bold=True)
    for left, label, key in (
        (area.x, " - ", stepper.decrement_key),
        (area.right - 3, " + ", stepper.increment_key),
    ):
        canvas.write_text(left, area.y, label, ColorRole.PRINT, ColorRole.GOLD, bold=True)
        canvas.add_hotspot(Region(left - 1, area.y - 1, 5, 3), partial(KeyClicked, key))
