"""The commands that start play: `play`, `resume`, `daily` and `practice`."""

from copy import replace
from typing import TYPE_CHECKING, Annotated

import typer

from ai.game_setup import WordsSetup
from ai.words.preload import preload_word_bots
from engine.errors import StinkerError
from engine.words.deck import format_shortage_warning
from replays.saved_game import find_latest_saved_game
from tui.cli.launch import run_app
from tui.cli.options import AsciiOption, GameArgument, expand_game_options
from tui.cli.output import print_error, print_json, refresh_with_progress
from tui.controllers.daily import calendar
from tui.controllers.options import (
    GameName,
    GameOptions,
)
from tui.controllers.setup_builder import (
    build_local_setup,
)
from tui.storage.pack_catalog import PackCatalog
from tui.storage.services import create_local_services

if TYPE_CHECKING:
    from tui.app.stinker_app import StinkerApp


@expand_game_options()
def play_game(
    context: typer.Context, game: GameArgument, *, options: GameOptions, ascii: AsciiOption = False
) -> None:
    """Go straight to a table, with you in the first seat."""
    services = create_local_services()
    if options.coach is not None:
        services.settings = replace(services.settings, coach=options.coach)
    pack_catalog = services.get_pack_catalog() if game is GameName.WORDS else PackCatalog(())
    setup = build_local_setup(game, options, services.player_name, services.settings, pack_catalog)
    if isinstance(setup, WordsSetup):
        refresh_with_progress(services.replay_catalog)
        setup = replace(setup, recently_seen=services.replay_catalog.list_recent_prompts(None))
        for pack in setup.packs:
            for diagnostic in pack.warnings:
                print_error(f"{pack.name}: {diagnostic}")
        if warning := format_shortage_warning(setup.packs, setup.rounds):
            print_error(warning)
        preload_word_bots()

    def start_game(app: StinkerApp) -> None:
        """Start the game in `app`, and warn of any pack that failed to load."""
        app.start_new_game(setup)
        if pack_catalog.error_summary:
            app.show_warning(pack_catalog.error_summary)

    run_app(context, start_game, services)


@expand_game_options(["no_motion"])
def resume_game(
    context: typer.Context, *, options: GameOptions, ascii: AsciiOption = False
) -> None:
    """Go on with the newest unfinished game, in the same file."""
    services = create_local_services()
    refresh_with_progress(services.replay_catalog)
    if (game := find_latest_saved_game(services.replay_catalog)) is None:
        if services.replay_catalog.list_resumable_games("local"):
            raise StinkerError("Your unfinished game is being played in another window.")
        raise StinkerError("There is no unfinished game to resume. Start one with: stinker")
    run_app(
        context,
        lambda app: app.resume_saved_game(game.path, motion=not options.no_motion),
        services,
    )


def play_daily(
    context: typer.Context,
    date: Annotated[
        str | None, typer.Option("--date", metavar="YYYY-MM-DD", help="Play an earlier day.")
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the cards and racks, without playing.")
    ] = False,
    ascii: AsciiOption = False,
) -> None:
    """Play today's three cards, the same for everyone."""
    day = calendar.parse_day(date)
    if as_json:
        print_json(calendar.build_daily_json(day))
    else:
        run_app(context, lambda app: app.show_daily(None if date is None else day))


def start_practice(context: typer.Context, game: GameArgument, ascii: AsciiOption = False) -> None:
    """Solve dice puzzles, or spell against the clock."""
    run_app(context, lambda app: app.show_drills(game.value))
