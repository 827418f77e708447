"""Parsing the remote command of an `ssh` command line. No option here names a file."""

import argparse
import shlex
import textwrap
from enum import Enum
from typing import Any, NoReturn, override

from engine.errors import SetupError
from engine.text import collapse_whitespace
from replays.formats import ExportFormat
from tui.controllers.options import OPTIONS, GameName, OptionSpec, list_game_options


def _format_game_flags(game: GameName) -> str:
    """Return the lines of `HELP_TEXT` that list the flags specific to `game`."""
    usages = []
    for option in list_game_options(game):
        if not option.is_local_only:
            is_enum = issubclass(option.value_type, Enum)
            value = "|".join(option.value_type) if is_enum else option.metavar
            # A no-break space, so that a flag and its value stay on one line.
            usages.append(f"{option.flag}\N{NBSP}{value}" if value else option.flag)
    lines = textwrap.fill(
        f"{game}: {'  '.join(usages)}",
        width=79,
        initial_indent=" " * 19,
        subsequent_indent=" " * 21,
        break_on_hyphens=False,
        break_long_words=False,
    )
    return lines.replace("\N{NBSP}", " ")


HELP_TEXT = f"""\
With no command you go to your unfinished game, or else to the lobby.
With ssh -t:
  play GAME      dice or words, against bots
                   --bots A,B,C  --name NAME  --no-motion  --coach
{_format_game_flags(GameName.DICE)}  --kids
{_format_game_flags(GameName.WORDS)}
                   --humans N --table CODE: wait for N people, in private
                   --family: star out obscenities there, as at public tables
  join CODE      sit down at a table; or, with a guest's seat code, go back
  watch CODE     look on
  screen CODE    show the table on a television or a video call
  practice GAME  puzzles and drills
  daily          today's three cards; --date YYYY-MM-DD for an earlier day's
  --ascii        after any of these: draw in plain ASCII
  -- --ascii     alone, since ssh would take it for an option of its own
Without:
  daily --json   print its cards and racks
  replays        list your finished games, and private ones that you watched
  replay ID      print one, to be saved with: > game.jsonl
  export [ID]    print one as text, or your newest
                   --round N  --format html: a web page, for: > game.html
  link [ID]      make a link to its web page; --withdraw ends it
                 A guest adds --code SEATCODE to any of these four.
"""

_COMMAND_NAMES_TEXT = (
    "play, join, watch, screen, practice, daily, replays, replay, export, link and help"
)
_MAX_COMMAND_LENGTH = 500


class _Parser(argparse.ArgumentParser):
    """An argument parser that raises `SetupError` instead of printing on the server's terminal and
    exiting.
    """

    def __init__(self) -> None:
        super().__init__(add_help=False, allow_abbrev=False)

    @override
    def error(self, message: str) -> NoReturn:
        raise SetupError(f"{collapse_whitespace(message)[:200]}. Try the command: help")


def parse_command(command: str) -> argparse.Namespace:
    """Parse a remote command.

    The result's `verb` is "" if there is none. Raise `SetupError` if it is invalid.
    """
    if len(command) > _MAX_COMMAND_LENGTH:
        raise SetupError("That command is too long. Try the command: help")
    try:
        tokens = shlex.split(command)
    except ValueError:
        raise SetupError("That command has an unclosed quote. Try the command: help") from None
    verb, *arguments = [token for token in tokens if token != "--ascii"] or [""]
    if {"--help", "-h"}.intersection([verb, *arguments]):
        verb, arguments = "help", []
    if verb.startswith("-"):
        verb, arguments = "", [verb, *arguments]
    return _build_parser(verb).parse_args(
        arguments, argparse.Namespace(verb=verb, ascii="--ascii" in tokens)
    )


def _build_parser(verb: str) -> _Parser:
    """Return the argument parser for the command `verb`.

    Raise `SetupError` if there is no such command.
    """
    parser = _Parser()
    add_argument = parser.add_argument
    if verb in ("play", "practice"):
        add_argument("game", choices=[name.value for name in GameName], metavar="GAME")
    elif verb in ("join", "watch", "screen"):
        add_argument("code", metavar="CODE")
    elif verb in ("replays", "replay", "export", "link"):
        add_argument("--code")
    elif verb == "daily":
        add_argument("--date")
        add_argument("--json", action="store_true")
    elif verb not in ("", "help"):
        raise SetupError(f"This server only plays Stinker. Its commands are {_COMMAND_NAMES_TEXT}.")
    if verb == "replay":
        add_argument("id", metavar="ID")
    if verb in ("export", "link"):
        add_argument("id", metavar="ID", nargs="?")
    if verb == "export":
        add_argument("--round", type=int)
        add_argument(
            "--format",
            type=str.lower,
            choices=[export_format.value for export_format in ExportFormat],
            default=ExportFormat.TEXT,
        )
    if verb == "link":
        add_argument("--withdraw", action="store_true")
    if verb == "play":
        add_argument("--table")
        for option in OPTIONS.values():
            if not option.is_local_only:
                add_argument(option.flag, default=option.default, **_get_argparse_keywords(option))
    return parser


def _get_argparse_keywords(option: OptionSpec) -> dict[str, Any]:
    """Return the `add_argument` keywords (action, choices or type) that parse the value of
    `option`.
    """
    if option.value_type is bool:
        return {"action": "store_true" if option.is_switch else argparse.BooleanOptionalAction}
    if issubclass(option.value_type, Enum):
        # An invalid value stays a string, so that argparse's error message lists the choices.
        members = {member.value: member for member in option.value_type}
        return {"choices": list(members), "type": lambda text: members.get(text, text)}
    return {"type": option.value_type}
