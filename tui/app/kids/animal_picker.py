"""The screen on which each child in turn picks an animal, and optionally enters a name."""

from collections.abc import Iterable
from copy import replace
from dataclasses import dataclass
from functools import partial
from typing import override

from rich.cells import cell_len
from textual.geometry import Region
from textual.widget import Widget

from engine.dice.animals import Animal
from engine.game import with_item
from engine.text import MAX_NAME_LENGTH, collapse_whitespace, sanitize_name
from tui.app.base.bars import Caption, KeyClicked, Title
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing import animals
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.fields import draw_input_line
from tui.app.base.screen import StinkerScreen
from tui.app.kids.picture_row import SPACE_BAR, draw_picture_row, substitute_touch_keycap
from tui.app.kids.player_list import AnimalList, AnimalListModel, AnimalSlot
from tui.controllers.instructions import KIDS_CONFIRM
from tui.controllers.keys import KeyBinding
from tui.controllers.kids import pad_children, with_animal
from tui.controllers.status_message import Severity, StatusMessage
from tui.controllers.text_field import LineBuffer, TextField
from tui.storage.settings import Child
from tui.terminal.color_roles import ColorRole

_MIN_HALF_WIDTH = 20  # columns, for the animal or for the keycap


@dataclass(frozen=True)
class NameTagModel:
    child: Child
    name_buffer: LineBuffer | None


class NameTag(CanvasWidget[NameTagModel]):
    DEFAULT_CSS = "NameTag { height: 42%; }"

    @override
    def paint_content(self, canvas: Canvas, content: NameTagModel) -> None:
        child, line = content.child, content.name_buffer
        half_width = min(canvas.width // 2, max(_MIN_HALF_WIDTH, 4 * canvas.height))
        picture_area = Region(
            canvas.width // 2 - half_width, 0, half_width * (2 if line else 1), canvas.height - 1
        )
        draw_picture_row(canvas, picture_area, [animals.ANIMALS[child.animal]])
        if not line:
            keycap_area = Region(picture_area.right, 0, half_width, canvas.height)
            draw_picture_row(
                canvas, keycap_area, substitute_touch_keycap([SPACE_BAR], self.is_touch)
            )
        canvas.add_hotspot(canvas.area, partial(KeyClicked, "enter"))
        name = line.text.ljust(12) if line else child.name or child.animal.title()
        x, y = picture_area.x + (picture_area.width - cell_len(name)) // 2, picture_area.bottom
        background = ColorRole.PAPER if line else animals.ANIMAL_COLORS[child.animal]
        canvas.write_text(x - 1, y, f" {name} ", ColorRole.PRINT, background, bold=True)
        canvas.add_hotspot(
            Region(picture_area.x, y, picture_area.width, 1), partial(KeyClicked, "tab")
        )
        if line:
            text_area = Region(x, y, cell_len(name) + 1, 1)
            draw_input_line(canvas, text_area, line, ColorRole.PRINT, bold=True)


class AnimalPickerScreen(StinkerScreen):
    help_topic = None

    def __init__(
        self,
        child_count: int = 1,
        selected_animal: Animal | None = None,
        can_edit_names: bool = True,
    ) -> None:
        """`can_edit_names` is False for a shared table, where every user already has a name."""
        super().__init__()
        self._child_count, self._can_edit_names, self._child_index = child_count, can_edit_names, 0
        self._children = pad_children(child_count, self.stinker_app.settings.kids.children)
        self._selected_animal = selected_animal or self._children[0].animal
        self._name_field: TextField | None = None
        self._rejection_message = ""
        self._name_tag, self._animal_list, self._caption = NameTag(), AnimalList(), Caption()

    @override
    def compose_body(self) -> Iterable[Widget]:
        return [self._name_tag, self._animal_list, self._caption]

    @override
    def get_title(self) -> Title:
        progress_text = (
            f"{self._child_index + 1} of {self._child_count}" if self._child_count > 1 else ""
        )
        return Title("Pick your animal", "", progress_text)

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        if self._name_field:
            yield KeyBinding("enter tab", self._submit_name, "done")
            yield from self._name_field.get_key_bindings()
            return
        yield KeyBinding("space enter", self._confirm_animal, "this one")
        if self._can_edit_names:
            yield KeyBinding("tab", self._start_name_edit, "write a name")
        yield KeyBinding("right down", partial(self._cycle_selection, 1), "another", "←→")
        yield KeyBinding("left up", partial(self._cycle_selection, -1))

    @override
    def get_exit_binding(self) -> KeyBinding | None:
        return (
            KeyBinding("escape", self._end_name_edit, "cancel")
            if self._name_field
            else super().get_exit_binding()
        )

    @override
    def get_active_text_field(self) -> TextField | None:
        return self._name_field

    @override
    def get_accessible_text(self) -> Iterable[str]:
        yield (
            f"Pointing at the {self._selected_animal}. Free: {', '.join(self._available_animals)}."
        )

    @override
    def update_widgets(self) -> None:
        name = self._children[self._child_index].name if self._can_edit_names else ""
        line = self._name_field.line if self._name_field else None
        self._name_tag.set_content(NameTagModel(Child(self._selected_animal, name), line))
        taken = self._get_taken_animals()
        slots = (
            AnimalSlot(
                a, taken.get(a) or a.title(), "taken" * (a in taken), is_enabled=a not in taken
            )
            for a in Animal
        )
        self._animal_list.set_content(
            AnimalListModel(tuple(slots), selected_animal=self._selected_animal)
        )
        self._caption.set_content(self._build_caption(name))

    def on_animal_list_animal_selected(self, message: AnimalList.AnimalSelected) -> None:
        if message.animal in self._available_animals:
            self._selected_animal = message.animal
            self.redraw_screen()

    def _build_caption(self, name: str) -> StatusMessage:
        """Return the caption for the child called `name`: an error, a naming prompt or a picking
        prompt.
        """
        if self._rejection_message:
            return StatusMessage(self._rejection_message, Severity.WARNING)
        if self._name_field:
            return StatusMessage("Write a name, or leave it empty.")
        addressee = name or (
            "Next child" if self._child_index else "Youngest first" if self._child_count > 1 else ""
        )
        question = f"{addressee}: who will you be?" if addressee else "Who will you be?"
        return StatusMessage(t"{question} Choose one. {KIDS_CONFIRM:Press}.", Severity.IMPORTANT)

    def _get_taken_animals(self) -> dict[Animal, str]:
        """Map each animal that an earlier child has picked to that child's name."""
        return {child.animal: child.name for child in self._children[: self._child_index]}

    @property
    def _available_animals(self) -> list[Animal]:
        taken = self._get_taken_animals()
        return [animal for animal in Animal if animal not in taken]

    def _cycle_selection(self, delta: int) -> None:
        """Move the selection by `delta` among the available animals, wrapping around."""
        available_animals = self._available_animals
        self._selected_animal = available_animals[
            (available_animals.index(self._selected_animal) + delta) % len(available_animals)
        ]

    def _confirm_animal(self) -> None:
        """Save the selected animal for the current child, then advance to the next child or
        close.
        """
        self._save_children(with_animal(self._children, self._child_index, self._selected_animal))
        if self._child_index + 1 == self._child_count:
            self.stinker_app.close_current_screen()
        else:
            self._child_index += 1
            self._selected_animal = self._children[self._child_index].animal

    def _save_children(self, children: tuple[Child, ...]) -> None:
        """Replace the list of children, and save it in the settings."""
        self._children = children
        self.stinker_app.update_settings(
            kids=replace(self.stinker_app.settings.kids, children=children)
        )

    def _start_name_edit(self) -> None:
        line = LineBuffer.from_text(self._children[self._child_index].name)
        self._name_field = TextField("Name", MAX_NAME_LENGTH, line, autofocus=True)

    def _end_name_edit(self) -> None:
        """Discard the name field and any rejection message."""
        self._name_field, self._rejection_message = None, ""

    def _submit_name(self) -> None:
        """Save the typed name for the current child, or reject it if an animal or another child has
        it.
        """
        typed = collapse_whitespace(self._name_field.text if self._name_field else "")
        name = typed and sanitize_name(typed)
        other_names = (
            c.name.casefold()
            for index, c in enumerate(self._children)
            if index != self._child_index
        )
        if name.casefold() in list(Animal):
            self._rejection_message = (
                f"{name} is an animal's name. Leave it empty to be called after yours."
            )
        elif name and name.casefold() in other_names:
            self._rejection_message = (
                f"Another child is called {name}. Add a letter to tell them apart."
            )
        else:
            child = Child(self._children[self._child_index].animal, name)
            self._save_children(with_item(self._children, self._child_index, child))
            self._end_name_edit()
