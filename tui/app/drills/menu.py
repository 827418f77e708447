"""The drill menu."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import override

from textual.geometry import Region
from textual.widget import Widget

from engine.dice.events import Face
from tui.app.base.bars import Caption, KeyClicked, Title
from tui.app.base.breakpoints import STANDARD_SIZE
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.canvas import HEAVY_BORDER, ROUNDED_BORDER, Canvas
from tui.app.base.drawing.dice import PICTURE_DIE, PICTURE_DIE_SIZES, draw_die
from tui.app.base.drawing.text import wrap_balanced
from tui.app.base.drawing.tiles import Tile, choose_tile_size, draw_tile_row, measure_tile_row
from tui.app.base.screen import StinkerScreen
from tui.app.drills.dice import DiceDrillScreen
from tui.app.drills.widgets import format_seconds
from tui.app.drills.words import WordsDrillScreen
from tui.controllers.instructions import CONFIRM
from tui.controllers.keys import KeyBinding
from tui.controllers.status_message import Severity, StatusMessage
from tui.storage.progress import get_best_time_ms
from tui.terminal.color_roles import ColorRole

_TEXT_HEIGHT = 7  # rows below the picture


@dataclass(frozen=True)
class DrillPickerModel:
    selected_index: int
    best_time_ms: int | None
    best_streak: int


@dataclass(frozen=True)
class _Drill:
    title: str
    description: str
    best_text: str
    draw_picture: Callable[[Canvas, Region], None]


class DrillPicker(CanvasWidget[DrillPickerModel]):
    DEFAULT_CSS = "DrillPicker { height: 1fr; }"

    @override
    def paint_content(self, canvas: Canvas, content: DrillPickerModel) -> None:
        time, streak = content.best_time_ms, content.best_streak
        drills = (
            _Drill(
                "Beat the clock",
                "One card and one rack, against your own best time.",
                "No best time yet" if time is None else f"★ Best time {format_seconds(time)}",
                _draw_tiles_picture,
            ),
            _Drill(
                "Hand-out puzzles",
                "Who gets the Little Stinkers? There is one best way.",
                f"★ Best streak {streak}" if streak else "No streak yet",
                _draw_dice_picture,
            ),
        )
        for index, (drill, area) in enumerate(
            zip(drills, _compute_card_areas(canvas), strict=True)
        ):
            _paint_drill_card(canvas, area, drill, str(index + 1), index == content.selected_index)


def _compute_card_areas(canvas: Canvas) -> tuple[Region, Region]:
    """Return the areas of the two drill cards: side by side, or stacked on a narrow canvas."""
    if canvas.width < STANDARD_SIZE.width:
        first = Region(0, 0, canvas.width, canvas.height // 2)
        return first, first.translate((0, first.height))
    width = min(canvas.width - 2, 180) // 2
    height = min(canvas.height, max(17, canvas.height * 3 // 4))
    first = Region(
        canvas.width // 2 - width + 1, (canvas.height - height + 1) // 2, width - 2, height
    )
    return first, first.translate((width, 0))


def _paint_drill_card(
    canvas: Canvas, area: Region, drill: _Drill, key: str, is_selected: bool
) -> None:
    """Draw the card for `drill` in `area`, as a hotspot for `key`."""
    inside = area.shrink((1, 1, 1, 1))
    margin = int(inside.height >= _TEXT_HEIGHT + PICTURE_DIE.height)
    picture_height = inside.height - _TEXT_HEIGHT + 3 * (1 - margin)
    picture, text_area = inside.split_horizontal(
        picture_height if picture_height >= PICTURE_DIE.height else 0
    )
    canvas.draw_border(
        area,
        ColorRole.GOLD if is_selected else ColorRole.GHOST,
        HEAVY_BORDER if is_selected else ROUNDED_BORDER,
    )
    canvas.add_hotspot(area, partial(KeyClicked, key))
    canvas.fill_area(picture, ColorRole.GHOST)
    if picture:
        drill.draw_picture(canvas, picture)
    canvas.fill_area(text_area, ColorRole.FELT_LIGHT)
    top = text_area.y + margin
    canvas.write_centered(
        top, drill.title, ColorRole.GOLD if is_selected else ColorRole.CHALK, within=area, bold=True
    )
    canvas.write_text(inside.x + 1, top, key, ColorRole.GOLD, bold=True)
    for y, line in enumerate(
        wrap_balanced(drill.description, min(40, inside.width), 2), start=top + 1
    ):
        canvas.write_centered(y, line, ColorRole.FAINT, within=area)
    canvas.write_centered(top + 3 + margin, drill.best_text, within=area, bold=True)


def _draw_tiles_picture(canvas: Canvas, area: Region) -> None:
    """Draw the word QUICK in tiles, centered in `area`."""
    tiles = [Tile(char) for char in "QUICK"]
    size = choose_tile_size(tiles, area.width, area.height)
    left = area.x + (area.width - measure_tile_row(tiles, size) + 1) // 2
    draw_tile_row(canvas, left, area.y + (area.height - size.height) // 2, tiles, size)


def _draw_dice_picture(canvas: Canvas, area: Region) -> None:
    """Draw three decorative dice, centered in `area`."""
    faces = (Face.STINKER, Face.MUD, Face.STINKER)
    fitting_sizes = (
        s
        for s in PICTURE_DIE_SIZES
        if 3 * s.width + 6 <= area.width and s.height + 2 <= area.height
    )
    size = next(fitting_sizes, PICTURE_DIE)
    left = area.x + (area.width - len(faces) * (size.width + 2) + 2) // 2
    top = area.y + (area.height - size.height) // 2
    for index, face in enumerate(faces):
        draw_die(canvas, left + index * (size.width + 2), top, face, size)


_DRILL_SCREENS = (WordsDrillScreen, DiceDrillScreen)


class DrillMenuScreen(StinkerScreen):
    DEFAULT_CSS = "DrillMenuScreen Caption { height: 3; }"

    url_path = "/practice"

    help_topic = "practice"

    def __init__(self) -> None:
        super().__init__()
        self._picker = DrillPicker()
        self._selected_index = 0
        self._best_time_ms: int | None = None

    @override
    def compose_body(self) -> Iterable[Widget]:
        return [
            self._picker,
            Caption(StatusMessage(t"Choose a drill, and {CONFIRM:press}.", Severity.IMPORTANT)),
        ]

    @override
    def get_title(self) -> Title:
        return Title("Practice")

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        yield KeyBinding("enter space", partial(self._open_drill, self._selected_index), "start")
        yield KeyBinding("right left down up tab shift+tab", self._select_next_drill, "move", "←→")
        for index in range(len(_DRILL_SCREENS)):
            yield KeyBinding(str(index + 1), partial(self._open_drill, index))

    @override
    def update_widgets(self) -> None:
        self._picker.set_content(
            DrillPickerModel(
                self._selected_index, self._best_time_ms, self.stinker_app.settings.best_streak
            )
        )

    @override
    def on_screen_resume(self) -> None:
        self._best_time_ms = get_best_time_ms(self.stinker_app.services.progress.get_drill_totals())
        self.redraw_screen()

    def _select_next_drill(self) -> None:
        self._selected_index = (self._selected_index + 1) % len(_DRILL_SCREENS)

    def _open_drill(self, index: int) -> None:
        self._selected_index = index
        self.app.push_screen(_DRILL_SCREENS[index]())


def create_drill_screen(game_id: str | None) -> StinkerScreen:
    """Return the drill screen for `game_id`, or the drill menu if it is None."""
    if game_id is None:
        return DrillMenuScreen()
    return DiceDrillScreen() if game_id == "dice" else WordsDrillScreen()
