"""The screen that shows the bot characters."""

from collections.abc import Iterable
from functools import partial
from typing import override

from textual.geometry import Region
from textual.widget import Widget

from ai.characters import Character, Mood, load_regular_characters
from tui.app.base.banner import Banner
from tui.app.base.bars import Caption, KeyClicked, Title
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.portrait import (
    SMALL,
    draw_portrait,
    find_largest_portrait_size,
    get_character_color,
)
from tui.app.base.screen import StinkerScreen
from tui.app.game.fields import draw_character_profile
from tui.controllers.keys import KeyBinding
from tui.controllers.status_message import Severity, StatusMessage
from tui.terminal.color_roles import ColorRole

_MIN_PROFILE_HEIGHT = 5  # rows for the selected character's profile
_MAX_PROFILE_WIDTH = 76  # columns


class CharacterGrid(CanvasWidget[Character]):
    """Portraits of all the characters, with the selected character's profile below them."""

    DEFAULT_CSS = "CharacterGrid { height: 1fr; }"

    @override
    def paint_content(self, canvas: Canvas, content: Character) -> None:
        all_characters = list(load_regular_characters().values())
        column_count = (
            len(all_characters)
            if canvas.width >= len(all_characters) * (SMALL.width + 1)
            else len(all_characters) // 2
        )
        row_count, width = len(all_characters) // column_count, canvas.width // column_count
        size = (
            find_largest_portrait_size(
                width - 1, (canvas.height - _MIN_PROFILE_HEIGHT) // row_count - 2
            )
            or SMALL
        )
        shows_names = row_count * (size.height + 1) + SMALL.height <= canvas.height
        width, cell_height = min(width, size.width + 4), size.height + shows_names
        left, spare_height = (
            (canvas.width - width * column_count) // 2,
            canvas.height - row_count * cell_height,
        )
        profile_portrait_size = (
            find_largest_portrait_size(min(canvas.width, _MAX_PROFILE_WIDTH) // 2, spare_height - 1)
            or SMALL
        )
        height = min(spare_height, max(profile_portrait_size.height, _MIN_PROFILE_HEIGHT + 2))
        gap = (spare_height - height) // 3
        for index, character in enumerate(all_characters):
            row, column = divmod(index, column_count)
            cell = Region(left + column * width, gap + row * cell_height, width, cell_height)
            mood, color_role = (
                Mood.DELIGHTED if character is content else Mood.AT_REST,
                get_character_color(character.name),
            )
            x = cell.x + (width - size.width) // 2
            draw_portrait(canvas, x, cell.y, character.name, color_role, mood, size)
            if shows_names:
                name = f"▶ {character.name} ◀" if character is content else character.name
                color_role = ColorRole.GOLD if character is content else ColorRole.CHALK
                canvas.write_centered(cell.bottom - 1, name, color_role, within=cell, bold=True)
            canvas.add_hotspot(cell, partial(KeyClicked, str(index + 1)))
        margin = max(0, canvas.width - _MAX_PROFILE_WIDTH) // 2
        area = Region(margin, canvas.height - gap - height, canvas.width - 2 * margin, height)
        draw_character_profile(
            canvas, area, content, f"{content.about} Likes {content.likes}.", profile_portrait_size
        )


class CharactersScreen(StinkerScreen):
    _selected_index = 0

    @override
    def compose_body(self) -> Iterable[Widget]:
        yield Banner()
        yield CharacterGrid()
        yield Caption()

    @override
    def update_widgets(self) -> None:
        self.query_one(Banner).show_if_tall_enough(self.get_title().name)
        self.query_one(CharacterGrid).set_content(self._selected_character)
        hint = StatusMessage("Choose who you play when you set up a game.", Severity.MUTED)
        self.query_one(Caption).set_content(
            None if self.screen_size.is_narrow and self.screen_size.is_short else hint
        )

    @override
    def get_title(self) -> Title:
        return Title("Meet the bots")

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        yield KeyBinding("enter", self.stinker_app.close_current_screen, "back")
        yield KeyBinding(
            "right down tab",
            partial(self._select_character, self._selected_index + 1),
            "next",
            "←→",
        )
        yield KeyBinding(
            "left up shift+tab", partial(self._select_character, self._selected_index - 1)
        )
        for index in range(len(load_regular_characters())):
            yield KeyBinding(str(index + 1), partial(self._select_character, index))

    @override
    def get_accessible_text(self) -> Iterable[str]:
        yield (
            f"{self._selected_character.name}: {self._selected_character.about} "
            f"Likes {self._selected_character.likes}."
        )

    @property
    def _selected_character(self) -> Character:
        return list(load_regular_characters().values())[self._selected_index]

    def _select_character(self, index: int) -> None:
        """Select the character at `index`, wrapping around at either end."""
        self._selected_index = index % len(load_regular_characters())
