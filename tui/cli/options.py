"""Typer parameters that several commands share, including those derived from `GameOptions`."""

from collections.abc import Callable, Iterable
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Annotated, Any

import typer

from ai.game_setup import WordsSetup
from tui.controllers.options import OPTIONS, GameName, GameOptions

type Command = Callable[..., None]


def expand_game_options(names: Iterable[str] = OPTIONS) -> Callable[[Command], Command]:
    """Return a decorator that replaces a command's `options: GameOptions` parameter with a flag for
    each field in `names`.
    """
    option_parameters = {
        name: Parameter(
            name,
            Parameter.KEYWORD_ONLY,
            default=OPTIONS[name].default,
            annotation=Annotated[OPTIONS[name].annotation, _create_typer_option(name)],
        )
        for name in names
    }

    def decorate_command(command: Command) -> Command:
        @wraps(command)
        def run_command(**arguments: Any) -> None:
            options = GameOptions(**{name: arguments.pop(name) for name in option_parameters})
            command(options=options, **arguments)

        parameters: list[Parameter] = []
        for name, parameter in signature(command).parameters.items():
            parameters += option_parameters.values() if name == "options" else [parameter]
        run_command.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
        run_command.__annotations__ = {p.name: p.annotation for p in parameters}
        return run_command

    return decorate_command


def _create_typer_option(name: str) -> Any:
    """Return the Typer option for `OPTIONS[name]`."""
    option = OPTIONS[name]
    flags = [option.flag] if option.is_switch else []  # or Typer would add a --no- form
    complete = _complete_bots if name == "bots" else None
    return typer.Option(*flags, help=option.help, metavar=option.metavar, autocompletion=complete)


def _complete_bots(incomplete: str) -> list[str]:
    """Return shell completions for the last item of the comma-separated `--bots` value
    `incomplete`.
    """
    prefix = incomplete[: incomplete.rfind(",") + 1]
    return [
        prefix + level for level in WordsSetup.bot_kinds if (prefix + level).startswith(incomplete)
    ]


# Typer does not unwrap `type` aliases, so those in this package are plain assignments.
GameArgument = Annotated[GameName, typer.Argument(metavar="GAME", help="dice or words.")]
AsciiOption = Annotated[
    bool, typer.Option("--ascii", help="Draw with plain ASCII characters only.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print only JSON.")]
SeedOption = Annotated[int | None, _create_typer_option("seed")]
FacesOption = Annotated[str | None, _create_typer_option("faces")]
