"""The settings screen, and its preview of the theme."""

from collections.abc import Sequence
from typing import override

from textual.geometry import Region
from textual.widget import Widget

from engine.dice.events import Face
from engine.text import MAX_NAME_LENGTH, sanitize_name
from engine.words.tiles import BLANK
from tui.app.base.bars import Title
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.dice import PICTURE_DIE, PICTURE_DIE_SIZES, draw_die
from tui.app.base.drawing.tiles import (
    build_answer_tiles,
    choose_tile_size,
    draw_tile_row,
    measure_tile_row,
)
from tui.app.base.fields import ChoiceField, TextFormField, create_toggle_field
from tui.app.base.form import FormScreen
from tui.app.game.fields import create_coach_field, create_motion_field, create_pace_field
from tui.controllers.instructions import GO_BACK, format_instruction
from tui.storage.services import Services
from tui.storage.settings import ThemeName
from tui.terminal.color_roles import SEAT_COLORS, ColorRole

_TILES = build_answer_tiles("WHIFF", f"MHI{BLANK}F")  # one turned, and one blank
_TEXT_SAMPLE_ROWS = 5


class SettingsScreen(FormScreen):
    DEFAULT_CSS = "SettingsScreen.upright #panels #aside { display: block; height: 15; }"

    def __init__(self, services: Services) -> None:
        settings = services.settings
        self._name_field = TextFormField(
            "Name",
            MAX_NAME_LENGTH,
            "Type your name.",
            text=services.player_name,
        )
        themes = {theme: theme.replace("-", " ") for theme in ThemeName}
        self._theme_field = ChoiceField(
            "Theme", themes, settings.theme, format_instruction(t"Try one on. {GO_BACK} undoes it.")
        )
        self._ascii_field = create_toggle_field(
            "ASCII", settings.ascii, "On: for a font that lacks lines and blocks."
        )
        self._pace_field = create_pace_field(settings)
        self._motion_field, self._coach_field = (
            create_motion_field(settings),
            create_coach_field(settings),
        )
        self._bell_field = create_toggle_field(
            "Bell", settings.bell, "On: it rings once when your turn comes."
        )
        super().__init__(
            {
                "You": [self._name_field, self._theme_field, self._ascii_field, self._bell_field],
                "Play": [self._pace_field, self._motion_field, self._coach_field],
            },
            "save",
            "Enter saves.",
        )

    @override
    def compose_right_column(self) -> Sequence[Widget]:
        return [ThemePreview("Preview")]

    @override
    def update_widgets(self) -> None:
        self.stinker_app.preview_theme(self._theme_field.value, self._ascii_field.value)
        super().update_widgets()

    @override
    def on_unmount(self) -> None:
        self.stinker_app.end_theme_preview()

    @override
    def get_title(self) -> Title:
        return Title("Settings")

    @override
    def submit_form(self) -> None:
        if self._bell_field.value and not self.stinker_app.settings.bell:
            self.app.bell()  # lets the user hear the sound that they enabled
        self.stinker_app.update_settings(
            name=sanitize_name(self._name_field.text),
            theme=self._theme_field.value,
            ascii=self._ascii_field.value,
            pace=self._pace_field.value,
            motion=self._motion_field.value,
            coach=self._coach_field.value,
            bell=self._bell_field.value,
        )
        self.stinker_app.close_current_screen()


class ThemePreview(CanvasWidget[str]):
    @override
    def paint_content(self, canvas: Canvas, content: str) -> None:
        canvas.draw_border(canvas.area, ColorRole.GHOST)
        canvas.write_border_title(content)
        inside = canvas.area.shrink((1, 1, 1, 1))
        available_height = (inside.height - _TEXT_SAMPLE_ROWS) // 2
        tile_size = choose_tile_size(_TILES, inside.width - 2, available_height - 1)
        fitting = (
            s
            for s in PICTURE_DIE_SIZES
            if 4 * (s.width + 1) <= inside.width and s.height < available_height
        )
        die_size = next(fitting, PICTURE_DIE)
        gap = max(0, inside.height - tile_size.height - die_size.height - _TEXT_SAMPLE_ROWS) // 4

        y = inside.y + gap
        draw_tile_row(
            canvas, (canvas.width - measure_tile_row(_TILES, tile_size)) // 2, y, _TILES, tile_size
        )
        y += tile_size.height + gap
        left = (canvas.width - len(Face) * (die_size.width + 1) + 1) // 2
        for index, face in enumerate(Face):
            draw_die(canvas, left + index * (die_size.width + 1), y, face, die_size)
        _paint_text_samples(
            canvas, Region(canvas.width // 2 - 16, y + die_size.height + gap + 1, 33, 4)
        )


def _paint_text_samples(canvas: Canvas, area: Region) -> None:
    """Draw sample text in each seat's color, and in the best-move and blunder colors."""
    for seat, color_role in enumerate(SEAT_COLORS):
        x, y = area.x + seat % 3 * 12, area.y + seat // 3
        x = canvas.write_text(x, y, f" {seat + 1} ", ColorRole.PRINT, color_role, bold=True)
        canvas.write_text(x + 1, y, "Seat", color_role, bold=True)
    canvas.write_text(area.x, area.bottom - 1, "✓ Best move", ColorRole.LIME, bold=True)
    canvas.write_right_aligned(
        area.right - 1, area.bottom - 1, "X Blunder", ColorRole.WARNING, bold=True
    )
