"""The setup form for the word game."""

import asyncio
from dataclasses import replace
from typing import Any, override

from textual import work
from textual.worker import get_current_worker

from ai.characters import Character
from ai.game_setup import GameSetup, WordsSetup
from ai.levels import Level
from ai.words.preload import preload_word_bots
from engine.text import format_count
from engine.words.cards import Pack
from engine.words.deck import format_shortage_warning
from engine.words.game import WORDS
from tui.app.base.fields import ChoiceField, FormField, create_toggle_field
from tui.app.game.fields import create_default_seats, create_pace_field
from tui.app.game.setup import SetupScreen
from tui.app.words.house_rules import STANDARD_RULES, PresetField
from tui.controllers.options import GameOptions
from tui.controllers.status_message import Severity, StatusMessage
from tui.storage.services import Services

_LEVEL_HINTS = {
    Level.EASY.value: "Says whatever comes to mind.",
    Level.MEDIUM.value: "Leans toward longer answers.",
    Level.HARD.value: "Goes for every point that it can spell.",
}


class WordsSetupScreen(SetupScreen):
    DEFAULT_CSS = """
    WordsSetupScreen #panels {
        FieldPanel { height: 3fr; }
        #rules { height: 2fr; min-height: 8; }
        #options { height: 2fr; min-height: 7; }
    }
    """

    def __init__(
        self,
        services: Services,
        is_hosting: bool,
        current_setup: GameSetup | None = None,
        only_pack: Pack | None = None,
    ) -> None:
        """If `only_pack` is given, it is the only pack that is initially selected."""
        self._only_pack = only_pack
        self._previous_setup = current_setup if isinstance(current_setup, WordsSetup) else None
        self._recent_prompts: tuple[str, ...] = ()
        self._preset_field = PresetField(
            GameOptions.from_words_setup(self._previous_setup)
            if self._previous_setup
            else STANDARD_RULES
        )
        if only_pack:
            self._preset_field.rounds_field.value = min(
                self._preset_field.rounds_field.value, len(only_pack.cards)
            )
        self._pace_field = create_pace_field(services.settings)
        if self._previous_setup:
            self._pace_field.value = self._previous_setup.pace
        self._packs_by_field: dict[ChoiceField[bool], Pack] = {}
        self._pack_fields: list[FormField] = []
        self._should_submit_after_load = False
        sections: dict[str, list[FormField]] = {
            "Rules": [self._preset_field, *self._preset_field.option_fields.values()],
            "Options": [self._pace_field],
            "Cards": self._pack_fields,
        }
        seats = create_default_seats(WORDS.player_counts[-1], services, _LEVEL_HINTS)
        super().__init__(WORDS, services, is_hosting, current_setup, seats, sections)
        for panel, (title, _) in self.panels.items():
            panel.id = title.lower()

    @override
    def on_mount(self) -> None:
        self._load_packs_and_bots()

    @work
    async def _load_packs_and_bots(self) -> None:
        """Load the packs, recent prompts and bots in threads, then add a toggle field for each
        pack.

        The screen handles keys meanwhile. A submit that was requested while loading runs
        afterwards.
        """
        services = self.stinker_app.services
        catalog = await asyncio.to_thread(services.get_pack_catalog)
        if services.capabilities.owns_data_directory:  # a server keeps its index up to date
            worker = get_current_worker()
            await asyncio.to_thread(
                services.replay_catalog.refresh_index, None, lambda: worker.is_cancelled
            )
        self._recent_prompts = await asyncio.to_thread(
            services.replay_catalog.list_recent_prompts, services.user_id
        )
        await asyncio.to_thread(preload_word_bots)
        self._packs_by_field = {
            create_toggle_field(
                pack.name, self._is_selected_by_default(pack), _describe_pack(pack)
            ): pack
            for pack in catalog.packs
        }
        self._pack_fields += self._packs_by_field
        if catalog.error_summary:
            self.stinker_app.show_warning(catalog.error_summary)
        if self._should_submit_after_load and self.is_active:
            self.try_submit_form()
        self.redraw_screen()

    @override
    def update_widgets(self) -> None:
        super().update_widgets()
        is_warning_relevant = (
            self._focused_field in (self._preset_field.rounds_field, *self._pack_fields)
            and not self._error_message
        )
        packs = self._selected_packs
        if (
            is_warning_relevant
            and packs
            and (warning := format_shortage_warning(packs, self._preset_field.rounds_field.value))
        ):
            self._caption.set_content(
                StatusMessage(t"{warning} {self._submit_hint}", Severity.WARNING)
            )

    @override
    def submit_form(self) -> None:
        """Submit the form, or defer that until the packs have loaded."""
        if self._packs_by_field:
            super().submit_form()
        else:
            self._should_submit_after_load = True

    @override
    def describe_character(self, character: Character) -> str:
        return f"Likes {character.likes}, in its own answers and as judge."

    @override
    def get_settings_changes(self) -> dict[str, Any]:
        return super().get_settings_changes() | {"pace": self._pace_field.value}

    @override
    def build_setup(self, **common_options: Any) -> WordsSetup:
        setup = self._preset_field.rules.build_words_setup(
            common_options["players"], self._selected_packs, self._pace_field.value
        )
        return replace(
            setup,
            **common_options,
            recently_seen=self._recent_prompts,
            line_history=self.stinker_app.settings.lines_heard,
            is_hotseat=sum(not player.bot for player in common_options["players"]) > 1,
        )

    @property
    def _selected_packs(self) -> tuple[Pack, ...]:
        return tuple(pack for field, pack in self._packs_by_field.items() if field.value)

    def _is_selected_by_default(self, pack: Pack) -> bool:
        """Return whether the toggle for `pack` is initially on.

        A server's custom packs default to off, because they contain its owner's private jokes.
        """
        if self._only_pack:
            return (pack.id, pack.path) == (self._only_pack.id, self._only_pack.path)
        if self._previous_setup:
            return pack.id in (previous_pack.id for previous_pack in self._previous_setup.packs)
        return pack.is_built_in or self.stinker_app.services.capabilities.owns_data_directory


def _describe_pack(pack: Pack) -> str:
    """Return the description of `pack`, or its name and card count if it has none."""
    return pack.description or f"{pack.name}: {format_count(len(pack.cards), 'card')}."
