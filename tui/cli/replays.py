"""The `stinker replay`, `stinker verify` and `stinker export` commands."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.errors import FileError, SetupError
from replays.formats import ExportFormat, export_replay
from replays.reader import ReplayFollower, read_replay
from replays.replay import Replay
from tui.cli.launch import run_app
from tui.cli.options import AsciiOption
from tui.cli.output import print_error, print_line, refresh_with_progress
from tui.storage.paths import resolve_replay_path
from tui.storage.services import open_replay_catalog

if TYPE_CHECKING:
    from tui.app.stinker_app import StartupAction, StinkerApp


def watch_replay(
    context: typer.Context,
    file: Annotated[Path | None, typer.Argument(help="Without one, lists past games.")] = None,
    follow: Annotated[
        bool, typer.Option("--follow", help="Keep up with a game that is still being played.")
    ] = False,
    ascii: AsciiOption = False,
) -> None:
    """Watch a recorded game."""
    if file is None:
        if follow:
            raise SetupError("--follow needs the FILE of a game that is being played.")
        run_app(context, lambda app: app.show_library())
    try:
        startup_action = (_create_follow_action if follow else _create_watch_action)(
            resolve_replay_path(file)
        )
    except FileError as error:
        raise FileError(f"{file}: {error}") from error
    run_app(context, startup_action)


def _create_watch_action(file: Path) -> StartupAction:
    """Read the replay in `file`, and return a startup action that opens it in the viewer."""
    replay = read_replay(file)
    return lambda app: app.show_replay(replay)


def _create_follow_action(file: Path) -> StartupAction:
    """Read the replay in `file`, and return a startup action that opens it in the viewer and
    follows appended events.

    Raise `FileError` if it is not a regular file.
    """
    if file.exists() and not file.is_file():
        raise FileError("only an ordinary file can be followed")
    follower = ReplayFollower(file)
    initial_replay = follower.read_latest()

    def show_viewer(app: StinkerApp) -> None:
        from tui.app.viewer.follow import create_follow_screen  # imported as late as the app itself

        app.replace_all_screens(create_follow_screen(follower, initial_replay))

    return show_viewer


def verify_replays(files: Annotated[list[Path], typer.Argument(metavar="FILE...")]) -> None:
    """Check replays against the rules."""
    results = [_verify_file(file) for file in files]
    if not all(results):
        raise typer.Exit(1)


def export_replay_command(
    file: Annotated[Path | None, typer.Argument(help="Without one, your newest game.")] = None,
    only: Annotated[
        int | None, typer.Option("--round", metavar="N", help="Only this round, or turn of dice.")
    ] = None,
    form: Annotated[
        ExportFormat, typer.Option("--format", case_sensitive=False, help="Text, or one web page.")
    ] = ExportFormat.TEXT,
) -> None:
    """Print a replay as a transcript to paste into a chat, or as a web page."""
    file = file or _get_newest_replay_path()
    replay = _read_replay_file(file)
    print(export_replay(replay, form, only), end="", flush=True)
    _report_diagnostics(file, replay)


def _get_newest_replay_path() -> Path:
    """Return the replay path of the user's newest game. Raise `SetupError` if there is none."""
    with closing(open_replay_catalog()) as catalog:
        refresh_with_progress(catalog)
        games = catalog.list_games(None, own_only=True, limit=1)
    if not games:
        raise SetupError("You have not played a game yet, so name a replay FILE.")
    return games[0].path


def _verify_file(file: Path) -> bool:
    """Check the replay in `file`, print its summary or its error, and return whether it is
    valid.
    """
    try:
        replay = _read_replay_file(file)
        _report_diagnostics(file, replay)
    except FileError as error:
        print_error(str(error))
        return False
    print_line(f"{file}: {replay.game.id}; {', '.join(replay.names)}; {replay.outcome}")
    return True


def _read_replay_file(file: Path) -> Replay:
    """Read the replay that `file` names. The message of a `FileError` is prefixed with `file`."""
    try:
        return read_replay(resolve_replay_path(file))
    except FileError as error:
        raise FileError(f"{file}: {error}") from error


def _report_diagnostics(file: Path, replay: Replay) -> None:
    """Raise `FileError` if `replay` is damaged. Otherwise print its warnings to standard error."""
    if replay.failure:
        raise FileError(f"{file}: {replay.failure}")
    for warning in replay.warnings:
        print_error(f"{file}: notice: {warning}")
