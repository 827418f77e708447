"""The base setup screen of both games: the players, and the options that every table has."""

from collections.abc import Iterable
from copy import replace
from functools import partial
from typing import Any, override

from textual.widget import Widget

from ai.characters import Character
from ai.game_setup import GameSetup, create_bot_player
from ai.levels import Level
from engine.errors import SetupError
from engine.events import Player
from engine.game import GameDefinition
from tui.app.base.bars import Title
from tui.app.base.fields import FormField, TextFormField
from tui.app.base.form import FormScreen
from tui.app.game.fields import (
    EMPTY,
    HUMAN,
    CharacterProfile,
    FamilyField,
    GameField,
    SeatField,
    create_coach_field,
    create_motion_field,
    create_private_field,
)
from tui.controllers.instructions import CONFIRM, format_instruction
from tui.controllers.keys import KeyBinding
from tui.storage.services import Services

_MAX_SEED_DIGITS = 16


class SetupScreen(FormScreen):
    def __init__(
        self,
        game: GameDefinition[Any, Any],
        services: Services,
        is_hosting: bool,
        current_setup: GameSetup | None,
        seats: list[SeatField],
        sections: dict[str, list[FormField]],
    ) -> None:
        """Build the form from `seats`, the game's own `sections` and the common options.

        If `is_hosting`, seats are not listed: the host assigns them in the room as users arrive.
        `current_setup` is the room's present setup, when the host is choosing its next game.
        """
        self._game, self._is_hosting, self._current_setup, self._seats = (
            game,
            is_hosting,
            current_setup,
            seats,
        )
        self.help_topic = game.id
        self._motion_field, self._coach_field = (
            create_motion_field(services.settings),
            create_coach_field(services.settings),
        )
        if current_setup:
            self._motion_field.value = current_setup.motion
        self._seed_field = TextFormField(
            "Seed", _MAX_SEED_DIGITS, "The same number gives the same luck.", "random"
        )
        self._private_field = create_private_field(bool(current_setup and current_setup.private))
        has_other_users = services.capabilities.has_other_users
        self._family_field = FamilyField(
            bool(current_setup and current_setup.private and current_setup.family),
            is_public=lambda: has_other_users and not self._private_field.value,
        )
        self._character_profile = CharacterProfile()
        self._seat_fields: list[FormField] = []
        self._extend_seat_fields()
        table_fields: list[FormField] = (
            [GameField(game.id, self._switch_game)] if current_setup else []
        )
        table_fields += [self._private_field, self._family_field]
        first_section = {"Table": table_fields} if is_hosting else {"Players": self._seat_fields}
        if not has_other_users and game.id == "words":  # the dice game has no text to mask
            sections["Options"].append(self._family_field)
        sections["Options"].append(self._motion_field)
        if not is_hosting:
            sections["Options"].append(self._coach_field)
        if services.capabilities.can_choose_seed:
            sections["Options"].append(self._seed_field)
        submit_label, hint_verb = (
            ("open the table", "opens it") if is_hosting else ("start the game", "starts")
        )
        if current_setup:
            submit_label, hint_verb = "use these", "uses these"
        super().__init__(
            first_section | sections, submit_label, format_instruction(t"{CONFIRM} {hint_verb}.")
        )

    def build_setup(self, **common_options: Any) -> GameSetup:
        """Return a `GameSetup` from this game's own fields and the `common_options`."""
        raise NotImplementedError

    def describe_character(self, character: Character) -> str:
        """Return the text shown beside `character`'s portrait."""
        return character.about

    def get_settings_changes(self) -> dict[str, Any]:
        """Return the form values to save as the user's settings, keyed by setting name."""
        changes: dict[str, Any] = {
            "motion": self._motion_field.value,
            "coach": self._coach_field.value,
        }
        first_seat = self._seats[0]
        if (
            first_seat.value == HUMAN
            and first_seat.to_player().name != self.stinker_app.services.player_name
        ):
            changes["name"] = first_seat.to_player().name
        return changes

    @property
    def occupied_seats(self) -> list[SeatField]:
        return [seat for seat in self._seats if seat.value != EMPTY]

    @override
    def get_title(self) -> Title:
        detail = (
            "Next game" if self._current_setup else "New table" if self._is_hosting else "New game"
        )
        return Title(self._game.title, detail)

    @override
    def update_widgets(self) -> None:
        self._extend_seat_fields()
        super().update_widgets()
        seat, profile = self._focused_bot_seat, None
        if seat and seat.character and not self._error_message:
            profile = seat.character, self.describe_character(seat.character)
            self._caption.set_content(None)
        self._character_profile.set_content(profile)

    @override
    def compose_body(self) -> Iterable[Widget]:
        return [*super().compose_body(), self._character_profile]

    @override
    def get_key_bindings(self) -> Iterable[KeyBinding]:
        if seat := self._focused_bot_seat:
            seated_characters = [other_seat.character for other_seat in self._seats]
            yield KeyBinding(
                "space", partial(seat.cycle_character, seated_characters), "choose who"
            )
        base_bindings = super().get_key_bindings()
        yield from (key for key in base_bindings if not (seat and key.names == "space"))

    @override
    def get_accessible_text(self) -> Iterable[str]:
        yield from super().get_accessible_text()
        if (seat := self._focused_bot_seat) and seat.character:
            yield f"{seat.character.name}: {self.describe_character(seat.character)}"

    @override
    def submit_form(self) -> None:
        setup = self.build_setup(
            players=self._build_players(),
            seed=self._parse_seed(),
            motion=self._motion_field.value,
            private=self._private_field.value,
            family=self._family_field.value,
        )
        self.stinker_app.update_settings(**self.get_settings_changes())
        if self._is_hosting:
            self.stinker_app.start_hosted_game(setup)
        else:
            self.stinker_app.start_new_game(setup)

    @property
    def _focused_bot_seat(self) -> SeatField | None:
        """The focused field if it is a seat with a bot in it, otherwise None."""
        return (
            self._focused_field
            if isinstance(self._focused_field, SeatField) and self._focused_field.is_bot
            else None
        )

    def _extend_seat_fields(self) -> None:
        """List the editable seats up to one past the last occupied seat.

        The list grows as it fills, so that twelve seats do not clutter a game for four.
        """
        last_occupied_index = max(
            (self._seats.index(seat) for seat in self.occupied_seats), default=0
        )
        editable_seats = [
            seat for seat in self._seats[: last_occupied_index + 2] if seat.is_editable
        ]
        self._seat_fields += editable_seats[len(self._seat_fields) :]

    def _switch_game(self, game_id: str) -> None:
        """Replace this screen with the setup form for `game_id`, keeping the room's options."""
        assert self._current_setup
        current_setup = replace(
            self._current_setup, private=self._private_field.value, family=self._family_field.value
        )
        self.stinker_app.close_current_screen()
        self.stinker_app.show_game_setup(game_id, is_hosting=True, current_setup=current_setup)

    def _build_players(self) -> tuple[Player, ...]:
        """Return the players in the occupied seats, or placeholder bots when hosting.

        Raises `SetupError` if no seat has a human.
        """
        if self._is_hosting:
            return (create_bot_player(Level.MEDIUM),) * self._game.player_counts[0]
        players = tuple(seat.to_player() for seat in self.occupied_seats)
        if all(player.bot for player in players):
            raise SetupError("At least one seat needs a person.")
        return players

    def _parse_seed(self) -> int | None:
        """Return the entered seed, or None if it is blank.

        Raises `SetupError` if it is not a number.
        """
        text = self._seed_field.text.strip()
        if text and not text.isdecimal():
            raise SetupError("A seed is a whole number. Leave it empty for a random one.")
        return int(text) if text else None
