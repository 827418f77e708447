"""The kids mode setup screen, for choosing the number of players and the game length."""

from collections.abc import Iterable, Iterator
from copy import replace
from functools import partial
from typing import override

from textual.widget import Widget

from engine.dice.animals import Animal, assign_animals
from engine.dice.game import DICE
from engine.errors import SetupError
from engine.text import format_count
from tui.app.base.bars import Caption, Title
from tui.app.base.screen import StinkerScreen
from tui.app.kids.animal_picker import AnimalPickerScreen
from tui.app.kids.player_list import AnimalList, AnimalListModel, AnimalSlot, Stepper
from tui.app.kids.rules_screen import KidsRulesScreen
from tui.controllers.instructions import CLICK, CONFIRM, Instruction, format_instruction
from tui.controllers.keys import KeyBinding
from tui.controllers.kids import create_kids_setup, pad_children
from tui.controllers.status_message import Severity, StatusMessage
from tui.storage.settings import Child

_HOSTING_HINT = format_instruction(
    t"Each joins on a screen of their own. {CONFIRM:Press} for the table's code."
)
_SHORT_GAME_HINT = "More apples, so it ends sooner. Nobody wins until everyone has rolled."


class KidsSetupScreen(StinkerScreen):
    DEFAULT_CSS = "KidsSetupScreen Caption { height: 2; }"

    def __init__(self) -> None:
        super().__init__()
        self._animal_list, self._captions = AnimalList(), (Caption(), Caption())
        self._capabilities = self.stinker_app.services.capabilities
        saved_settings = self.stinker_app.settings.kids
        human_count, self._bot_count = saved_settings.seats or (
            (2, 1) if self._capabilities.can_share_keyboard else (1, 2)
        )
        self._is_short_game = saved_settings.short
        self._set_human_count(human_count)

    @override
    def compose_body(self) -> Iterable[Widget]:
        return [self._animal_list, *self._captions]

    @override
    def get_title(self) -> Title:
        return Title(DICE.title, "for kids")

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        yield KeyBinding("enter space", self._start_game, "play")
        yield KeyBinding("r", self.show_help, "rules", "r", "the rules")
        yield KeyBinding("a", self._open_animal_picker, "animals")
        yield KeyBinding(
            "s",
            partial(self._set_short_game, not self._is_short_game),
            "whole" if self._is_short_game else "short",
        )
        yield KeyBinding(
            "right", partial(self._set_human_count, self._human_count + 1), "people", "←→"
        )
        yield KeyBinding("left", partial(self._set_human_count, self._human_count - 1))
        yield KeyBinding("up", partial(self._set_bot_count, self._bot_count + 1), "bots", "↑↓")
        yield KeyBinding("down", partial(self._set_bot_count, self._bot_count - 1))
        yield KeyBinding("minus", partial(self._set_short_game, True))
        yield KeyBinding("plus", partial(self._set_short_game, False))

    @override
    def get_accessible_text(self) -> Iterable[str]:
        yield from (
            f"The {slot.animal}: {slot.name}, {slot.note}" for slot in self._iter_animal_slots()
        )
        yield "A short game" if self._is_short_game else "A whole game"

    @override
    def update_widgets(self) -> None:
        steppers = (
            Stepper(format_count(self._human_count, "person", "people"), "left", "right"),
            Stepper(format_count(self._bot_count, "bot"), "down", "up"),
            Stepper("short game" if self._is_short_game else "whole game", "minus", "plus"),
        )
        slots = sorted(self._iter_animal_slots(), key=lambda slot: list(Animal).index(slot.animal))
        self._animal_list.set_content(AnimalListModel(tuple(slots), steppers))
        self._captions[0].set_content(StatusMessage(self._build_hint()))
        self._captions[1].set_content(
            StatusMessage(
                Instruction(
                    "New to the game? Press R, and read the rules aloud.",
                    "New to the game? Tap “the rules”, and read them aloud.",
                ),
                Severity.IMPORTANT,
            )
        )

    @override
    def show_help(self) -> None:
        self.app.push_screen(KidsRulesScreen())

    def on_animal_list_animal_selected(self, message: AnimalList.AnimalSelected) -> None:
        self._open_animal_picker(message.animal)

    @property
    def _is_hosting(self) -> bool:
        return self._human_count > 1 and not self._capabilities.can_share_keyboard

    @property
    def _children(self) -> tuple[Child, ...]:
        """The children who play on this client."""
        local_count = 1 if self._is_hosting else self._human_count
        return pad_children(local_count, self.stinker_app.settings.kids.children)[:local_count]

    def _iter_animal_slots(self) -> Iterator[AnimalSlot]:
        """Yield a slot for each animal in seat order, labeled as a human, a bot or unused."""
        names = [] if self._is_hosting else [child.name for child in self._children]
        animals = assign_animals((child.animal for child in self._children), len(Animal))
        for seat, animal in enumerate(animals):
            is_human, is_enabled = (
                seat < self._human_count,
                seat < self._human_count + self._bot_count,
            )
            name = names[seat] if seat < len(names) else ""
            note = "a person" if is_human else "a kind bot" if is_enabled else "asleep"
            yield AnimalSlot(
                animal, name or animal.title(), note, is_enabled, is_highlighted=is_human
            )

    def _build_hint(self) -> str:
        """Return the caption for the current options: how to join, the short game, or who goes
        first.
        """
        if self._is_hosting:
            return _HOSTING_HINT
        if self._is_short_game:
            return _SHORT_GAME_HINT
        first = self._children[0]
        subject = first.name or f"The {first.animal}"
        return format_instruction(t"{subject} goes first. To pick your own animal, {CLICK} it.")

    def _open_animal_picker(self, selected_animal: Animal | None = None) -> None:
        self.app.push_screen(
            AnimalPickerScreen(
                len(self._children), selected_animal, can_edit_names=not self._is_hosting
            )
        )

    def _set_short_game(self, is_short: bool) -> None:
        self._is_short_game = is_short

    def _set_human_count(self, human_count: int) -> None:
        """Set the number of humans, clamped to the table's limits, and clamp the bot count to
        match.
        """
        self._human_count = max(1, min(human_count, DICE.player_counts[-1]))
        self._set_bot_count(self._bot_count)

    def _set_bot_count(self, bot_count: int) -> None:
        """Set the number of bots, clamped so that the table size is valid.

        A hosted game has none.
        """
        min_count, max_count = (
            max(0, size - self._human_count)
            for size in (DICE.player_counts[0], DICE.player_counts[-1])
        )
        self._bot_count = max(min_count, min(bot_count, 0 if self._is_hosting else max_count))

    def _start_game(self) -> None:
        """Save the chosen options and start or host the game, or show a warning if the setup is
        invalid.
        """
        app, seats = self.stinker_app, (self._human_count, self._bot_count)
        try:
            setup = create_kids_setup(
                *seats, app.settings.motion, self._children, self._is_short_game
            )
        except SetupError as error:  # duplicate names in hand-edited settings
            app.show_warning(str(error))
            return
        app.update_settings(kids=replace(app.settings.kids, seats=seats, short=self._is_short_game))
        # On a server the room is private, so that strangers cannot join and chat.
        (app.start_hosted_game if self._is_hosting else app.start_new_game)(
            replace(setup, private=self._capabilities.has_other_users)
        )
