"""The set-up form's fields (seats, room options and settings), and the profile of a seat's bot."""

from collections.abc import Callable, Collection, Mapping
from typing import override

from textual.geometry import Region, Size

from ai.characters import Character, Mood, load_regular_characters
from ai.levels import Level
from engine.events import Player
from engine.registry import GAMES
from engine.text import MAX_NAME_LENGTH, sanitize_name
from engine.words.pace import Pace
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.portrait import SMALL, draw_portrait, get_character_color
from tui.app.base.drawing.text import wrap_text
from tui.app.base.fields import ChoiceField, FieldRow, FormField, TextFormField, create_toggle_field
from tui.controllers.instructions import Instruction, format_instruction
from tui.controllers.text_field import TextField
from tui.storage.services import Services
from tui.storage.settings import Settings
from tui.terminal.color_roles import ColorRole

FAMILY_LABEL = "Family-friendly"
HUMAN, EMPTY = "person", "empty"

_CHOOSE_HINT = Instruction("Choose who with ← →.", "Tap the arrows to choose who.")
_MAX_WIDTH = 78  # columns


def create_motion_field(settings: Settings) -> ChoiceField[bool]:
    return create_toggle_field(
        "Motion", settings.motion, "Off: no animation, and no pauses for effect."
    )


def create_coach_field(settings: Settings) -> ChoiceField[bool]:
    return create_toggle_field(
        "Coach", settings.coach, "Win chances for the dice, and hints in both games."
    )


def create_pace_field(settings: Settings) -> ChoiceField[Pace]:
    return ChoiceField(
        "Pace",
        {pace: pace.value for pace in Pace},
        settings.pace,
        "Relaxed waits for you. Normal: 30-90 s. Fast: 12-35 s.",
    )


class GameField(FormField):
    """A field that shows the room's game, and calls `switch_game` with the other game's id on a
    change.
    """

    hint = "The same people and code, another game."

    def __init__(self, game_id: str, switch_game: Callable[[str], object]) -> None:
        self._game_id, self._switch_game = game_id, switch_game

    @override
    def build_row(self) -> FieldRow:
        return FieldRow("Game", GAMES[self._game_id].title)

    @override
    def cycle_value(self, delta: int) -> None:
        if delta:
            self._switch_game(next(game_id for game_id in GAMES if game_id != self._game_id))


def create_private_field(is_private: bool) -> ChoiceField[bool]:
    """Return the field that chooses between a public room and one that needs its code."""
    options = {False: "anyone", True: "code only"}
    return ChoiceField(
        "Open to", options, is_private, "Anyone may join, watch or replay a listed table."
    )


class FamilyField(FormField):
    """The profanity filter's toggle, which is forced on in a public room."""

    def __init__(self, is_enabled: bool, is_public: Callable[[], bool]) -> None:
        self._is_enabled, self._is_public = is_enabled, is_public

    @property
    def value(self) -> bool:
        return self._is_enabled or self._is_public()

    @override
    def build_row(self) -> FieldRow:
        if self._is_public():
            self.hint = "Obscenities are starred out at every table that is open to anyone."
            return FieldRow(FAMILY_LABEL, "always")
        self.hint = "On: obscenities are starred out."
        return FieldRow(FAMILY_LABEL, "on" if self._is_enabled else "off")

    @override
    def cycle_value(self, delta: int) -> None:
        if delta and not self._is_public():
            self._is_enabled = not self._is_enabled


class SeatField(ChoiceField[str]):
    """A field for a seat's occupant: a named human, a bot with an optional character, or nobody."""

    def __init__(self, number: int, hints: Mapping[str, str], value: str, name: str) -> None:
        """`hints` maps each allowed occupant (`HUMAN`, `EMPTY` or a bot kind) to its hint text."""
        options = {kind: kind if kind in (HUMAN, EMPTY) else f"{kind} bot" for kind in hints}
        self._hints = hints
        super().__init__(f"Seat {number}", options, value, hints[value])
        self.name_field = TextFormField(self.label, MAX_NAME_LENGTH, "", text=name)
        self.is_editable = True
        self.character: Character | None = None  # None picks a bot's character at random

    @property
    def is_bot(self) -> bool:
        return self.value not in (HUMAN, EMPTY)

    def cycle_character(self, seated_characters: Collection[Character | None]) -> None:
        """Select the next character not in `seated_characters`, or None (random) after the last."""
        all_characters = list(load_regular_characters().values())
        candidates = (
            all_characters[all_characters.index(self.character) + 1 :]
            if self.character
            else all_characters
        )
        self.character = next(
            (candidate for candidate in candidates if candidate not in seated_characters), None
        )

    @override
    def build_row(self) -> FieldRow:
        choice = self.options[self.value] if len(self.options) > 1 else ""
        if self.character:
            choice = f"{self.character.name}, {self.value}"
        return FieldRow(
            self.label, choice, self.name_field.build_row().text if self.value == HUMAN else None
        )

    @override
    def cycle_value(self, delta: int) -> None:
        super().cycle_value(delta)
        self.hint = self._hints[self.value]
        if not self.is_bot:
            self.character = None  # makes it available to other seats

    @override
    def get_text_field(self) -> TextField | None:
        return self.name_field.get_text_field() if self.value == HUMAN else None

    def to_player(self) -> Player:
        if self.value == HUMAN:
            return Player(sanitize_name(self.name_field.text))
        return Player(self.character.name if self.character else "", self.value)


def create_default_seats(
    seat_count: int, services: Services, bot_hints: Mapping[str, str]
) -> list[SeatField]:
    """Return `seat_count` seat fields: the user, one bot of each level, and the rest empty.

    `bot_hints` maps each bot kind to its description.
    """
    can_share_keyboard = services.capabilities.can_share_keyboard
    user_hints = {
        HUMAN: Instruction("Type a name, or choose with ← →.", "Type a name, or tap the arrows.")
        if can_share_keyboard
        else "Type your name."
    }
    guest_hints = {HUMAN: "Type their name. People take turns at this keyboard."}
    other_hints = {
        **(guest_hints if can_share_keyboard else {}),
        **bot_hints,
        EMPTY: format_instruction(t"Up to {seat_count} may play. {_CHOOSE_HINT}"),
    }
    first_seat = SeatField(
        1,
        other_hints | user_hints if can_share_keyboard else user_hints,
        HUMAN,
        services.player_name,
    )
    first_seat.is_editable = can_share_keyboard
    values = [*Level, *[EMPTY] * seat_count][: seat_count - 1]
    return [
        first_seat,
        *(SeatField(n, other_hints, str(v), f"Player {n}") for n, v in enumerate(values, start=2)),
    ]


class CharacterProfile(CanvasWidget[tuple[Character, str]]):
    """Shows a (character, description) pair for the focused seat of a setup screen."""

    DEFAULT_CSS = "CharacterProfile { height: 4; }"

    @override
    def paint_content(self, canvas: Canvas, content: tuple[Character, str]) -> None:
        margin = max(canvas.width > _MAX_WIDTH, (canvas.width - _MAX_WIDTH) // 2)
        draw_character_profile(canvas, canvas.area.shrink((0, margin, 0, margin)), *content)


def draw_character_profile(
    canvas: Canvas,
    area: Region,
    character: Character,
    description: str,
    size: Size = SMALL,
    mood: Mood = Mood.AT_REST,
) -> None:
    """Draw `character`'s portrait in `area`, with its name and `description` beside it.

    The name gets its own row if the description leaves one free.
    """
    name, color_role = character.name, get_character_color(character.name)
    draw_portrait(canvas, area.x, area.y, name, color_role, mood, size)
    x = area.x + size.width + 1
    lines = [name, *wrap_text(description, area.right - x)]
    if len(lines) > area.height:
        lines = wrap_text(f"{name} {description}", area.right - x, area.height)
    top = area.y + max(0, size.height - len(lines)) // 2
    for y, line in enumerate(lines, start=top):
        canvas.write_text(x, y, line, ColorRole.CHALK)
    canvas.write_text(x, top, name, color_role, bold=True)
