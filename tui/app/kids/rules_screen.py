"""The illustrated rules for kids mode, for an adult to read aloud."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import override

from textual.geometry import Region
from textual.widget import Widget

from engine.dice.animals import Animal
from engine.dice.events import Face
from tui.app.base.bars import KeyClicked, Title
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing import art
from tui.app.base.drawing.animals import ANIMALS, ARROW, CROWNED_ANIMALS, MUDDY_ANIMALS
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.text import wrap_balanced
from tui.app.base.screen import StinkerScreen
from tui.app.kids.picture_row import (
    SPACE_BAR,
    RowPicture,
    draw_picture_row,
    substitute_touch_keycap,
)
from tui.controllers.instructions import KIDS_CONFIRM, format_instruction
from tui.controllers.keys import KeyBinding
from tui.terminal.color_roles import ColorRole

_MAX_LINES = 5
_MAX_LINE_WIDTH = 64
_ELEPHANT, _BUNNY, _FROG = (
    ANIMALS[animal] for animal in (Animal.ELEPHANT, Animal.BUNNY, Animal.FROG)
)


@dataclass(frozen=True)
class RulesPage:
    text: str
    pictures: tuple[RowPicture, ...]


class RulesPageWidget(CanvasWidget[RulesPage]):
    DEFAULT_CSS = "RulesPageWidget { height: 1fr; }"

    @override
    def paint_content(self, canvas: Canvas, content: RulesPage) -> None:
        canvas.add_hotspot(canvas.area, partial(KeyClicked, "enter"))
        lines = wrap_balanced(
            self.translate_for_touch(content.text),
            min(_MAX_LINE_WIDTH, canvas.width - 2),
            _MAX_LINES,
        )
        line_stride = 2 if canvas.height >= 2 * len(lines) + 12 else 1
        picture_height = min(
            2 * (canvas.height - 2) // 3, canvas.height - line_stride * (len(lines) - 1) - 3
        )
        picture_area = Region(0, 1, canvas.width, max(0, picture_height))
        draw_picture_row(
            canvas, picture_area, substitute_touch_keycap(content.pictures, self.is_touch)
        )
        for index, line in enumerate(lines):
            canvas.write_centered(
                picture_area.bottom + 1 + line_stride * index, line, ColorRole.CHALK, bold=True
            )


PAGES = (
    RulesPage(
        "We each have an animal, and every animal has too many dice. "
        "Who can get rid of them all first?",
        (_ELEPHANT, Face.BLANK, _BUNNY, Face.BLANK, _FROG, Face.BLANK),
    ),
    RulesPage(
        format_instruction(t"When your animal is big, it is your turn. {KIDS_CONFIRM:Press}!"),
        (_ELEPHANT, SPACE_BAR),
    ),
    RulesPage(
        "Piggy gobbles up your dice, shakes, shakes, shakes, and spits them out.",
        (art.PIG_SPITTING, Face.APPLE, Face.MUD),
    ),
    RulesPage(
        "Look for mud first. Can you see any? "
        "A muddy die goes in the puddle. Splish! Now you are safe.",
        (Face.MUD, ARROW, art.WIDE_PUDDLE),
    ),
    RulesPage(
        "No mud at all? Uh oh. You slip in the puddle, SPLAT, and every die in it sticks to you.",
        (art.WIDE_PUDDLE, ARROW, MUDDY_ANIMALS[Animal.ELEPHANT]),
    ),
    RulesPage(
        "An apple goes to the big apple. Crunch! It never comes back.",
        (Face.APPLE, ARROW, art.APPLE),
    ),
    RulesPage(
        "A piggy face is a Little Stinker. It goes to somebody else, and you may choose who. "
        "When you get one, you say: “You little stinker!”",
        (Face.STINKER, ARROW, _BUNNY),
    ),
    RulesPage(
        "A die with nothing on it stays with you. Better luck next time!", (_FROG, Face.BLANK)
    ),
    RulesPage(
        "No dice left at the end of your turn? You win! Hooray!", (CROWNED_ANIMALS[Animal.FOX],)
    ),
)


class KidsRulesScreen(StinkerScreen):
    help_topic = None

    def __init__(self) -> None:
        super().__init__()
        self._page_widget, self._page_index = RulesPageWidget(), 0

    @override
    def compose_body(self) -> Iterable[Widget]:
        return [self._page_widget]

    @override
    def get_title(self) -> Title:
        return Title("How to play", "read this aloud", f"{self._page_index + 1} of {len(PAGES)}")

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        if self._page_index + 1 < len(PAGES):
            yield KeyBinding(
                "space enter right", partial(self._move_page_index, 1), "turn the page"
            )
        else:
            yield KeyBinding(
                "space enter right", self.stinker_app.close_current_screen, "let's play"
            )
        if self._page_index:
            yield KeyBinding("left", partial(self._move_page_index, -1), "back a page")
        yield KeyBinding("f1", self.stinker_app.close_current_screen)

    @override
    def update_widgets(self) -> None:
        self._page_widget.set_content(PAGES[self._page_index])

    def _move_page_index(self, delta: int) -> None:
        self._page_index += delta
