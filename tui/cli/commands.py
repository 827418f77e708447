"""The Typer application: it registers every command and formats usage errors."""

from collections.abc import Sequence
from typing import Annotated

import typer

from tui.cli import (
    admin,
    bots,
    cards,
    odds,
    party,
    play,
    replays,
    serve,
    sim,
    stats,
)
from tui.cli.launch import run_app
from tui.cli.options import AsciiOption
from tui.cli.output import print_error

app = typer.Typer(pretty_exceptions_enable=False, rich_markup_mode=None)
app.command("play")(play.play_game)
app.command("resume")(play.resume_game)
app.command("replay")(replays.watch_replay)
app.command("daily")(play.play_daily)
app.command("practice")(play.start_practice)
app.command("party")(party.host_party)
app.command("serve")(serve.run_server)
app.command("verify")(replays.verify_replays)
app.command("export")(replays.export_replay_command)
app.command("stats")(stats.print_statistics)
app.command("sim")(sim.simulate_games)
app.command("odds")(odds.print_odds)
app.command("answer")(bots.print_bot_answer)
app.command("judge")(bots.print_verdict)
app.command("bots")(bots.list_bots)
app.add_typer(admin.app, name="admin")
app.add_typer(cards.app, name="cards")


def _print_version(is_requested: bool) -> None:
    """Print the version and exit, if `--version` was given."""
    if is_requested:
        from importlib.metadata import version

        print(f"stinker {version('stinker')}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def open_menu(
    context: typer.Context,
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_print_version, is_eager=True),
    ] = False,
    ascii: AsciiOption = False,
) -> None:
    """Two table games for the terminal: Stinker (words) and You Little Stinker (dice).

    With no command, opens the menu.
    """
    if context.invoked_subcommand is None:
        run_app(context)


def run_command(arguments: Sequence[str]) -> int:
    """Run the command in `arguments` and return its exit status.

    A usage error is printed as one line.
    """
    try:
        status: int | None = app(arguments, prog_name="stinker", standalone_mode=False)
        return status or 0
    except typer.TyperException as error:
        print_error(
            error.format_message().replace("Value error, ", "") + _format_valid_choices(error)
        )
        return error.exit_code


def _format_valid_choices(error: typer.TyperException) -> str:
    """Return a suffix for the message of `error` that lists the valid options or commands.

    It is "" unless the error is an unknown option, or an unknown or missing command.
    """
    context = getattr(error, "ctx", None)
    if context is None or not error.message.startswith(("No such", "Missing command")):
        return ""
    command = context.command
    if not error.message.startswith("No such option"):
        return f" The commands are {', '.join(command.list_commands(context))}."
    names = [
        name
        for parameter in command.get_params(context)
        for name in parameter.opts
        if name[0] == "-"
    ]
    return f". The options are {', '.join(names)}."
