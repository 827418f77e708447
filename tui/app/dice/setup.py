"""The setup form for the dice game."""

from collections.abc import Sequence
from itertools import product
from typing import Any, override

from msgspec.structs import astuple
from textual.geometry import Region
from textual.widget import Widget

from ai.dice.bots import DICE_BOT_KINDS
from ai.game_setup import DiceSetup, GameSetup
from engine.dice.events import DEFAULT_FACES, SHORT_FACES, Faces
from engine.dice.game import DICE
from engine.dice.rules import SIDE_COUNT
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.dice import PICTURE_DIE, PICTURE_DIE_SIZES, draw_die
from tui.app.base.fields import ChoiceField, FormField
from tui.app.game.fields import HUMAN, create_default_seats
from tui.app.game.setup import SetupScreen
from tui.storage.services import Services
from tui.terminal.color_roles import ColorRole


class DieFacesPreview(CanvasWidget[Faces]):
    @override
    def paint_content(self, canvas: Canvas, content: Faces) -> None:
        canvas.draw_border(canvas.area, ColorRole.GHOST)
        canvas.write_border_title("Each die")
        width, height = (canvas.width - 2) // 3 - 2, (canvas.height - 2) // 2 - 2
        size = next(
            (s for s in PICTURE_DIE_SIZES if s.width <= width and s.height <= height), PICTURE_DIE
        )
        column_stride, row_stride = size.width + 3, size.height + 2
        left, top = (
            (canvas.width - 3 * column_stride + 3) // 2,
            (canvas.height - 2 * row_stride + 2) // 2,
        )
        for index, face in enumerate(content.list_sides()):
            die_area = Region(
                left + index % 3 * column_stride, top + index // 3 * row_stride, *size
            )
            draw_die(canvas, die_area.x, die_area.y, face, size)
            canvas.write_centered(die_area.bottom, face.value, ColorRole.FAINT, within=die_area)


class DiceSetupScreen(SetupScreen):
    DEFAULT_CSS = "DiceSetupScreen.upright #panels #aside { display: block; height: 13; }"

    def __init__(
        self, services: Services, is_hosting: bool, current_setup: GameSetup | None = None
    ) -> None:
        self._is_kids_mode = isinstance(current_setup, DiceSetup) and current_setup.kids
        initial_faces = (
            current_setup.faces if isinstance(current_setup, DiceSetup) else DEFAULT_FACES
        )
        bot_hints = {name: kind.description for name, kind in DICE_BOT_KINDS.items()}
        seats = create_default_seats(DICE.player_counts[-1], services, bot_hints)
        distributions = (
            Faces(*counts)
            for counts in product(range(1, SIDE_COUNT), repeat=4)
            if sum(counts) == SIDE_COUNT
        )
        options = {
            faces: ", ".join(map(str, astuple(faces))) for faces in (*distributions, initial_faces)
        }
        options[SHORT_FACES] += " short"
        hint = "Blanks, stinkers, apples and mud. More apples: a shorter game."
        self._faces_field = ChoiceField("Faces", options, initial_faces, hint)
        self._youngest_field = ChoiceField(
            "Youngest", {seats[0]: ""}, seats[0], "The youngest rolls first."
        )
        self._faces_preview = DieFacesPreview()
        fields: list[FormField] = (
            [self._faces_field] if is_hosting else [self._youngest_field, self._faces_field]
        )
        super().__init__(DICE, services, is_hosting, current_setup, seats, {"Options": fields})

    @override
    def compose_right_column(self) -> Sequence[Widget]:
        return [self._faces_preview]

    @override
    def update_widgets(self) -> None:
        human_seats = [seat for seat in self.occupied_seats if seat.value == HUMAN]
        seats = (
            human_seats + [seat for seat in self.occupied_seats if seat not in human_seats]
            or self._seats
        )
        self._youngest_field.options = {
            seat: seat.name_field.text if seat in human_seats else seat.label for seat in seats
        }
        if self._youngest_field.value not in seats:
            self._youngest_field.value = seats[0]
        self._faces_preview.set_content(self._faces_field.value)
        super().update_widgets()

    @override
    def build_setup(self, **common_options: Any) -> DiceSetup:
        youngest = (
            None if self._is_hosting else self.occupied_seats.index(self._youngest_field.value)
        )
        return DiceSetup(
            **common_options,
            faces=self._faces_field.value,
            youngest_seat=youngest,
            kids=self._is_kids_mode,
        )
