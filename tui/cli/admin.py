"""The `stinker admin` commands, which send requests to a running server."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import msgspec
import typer

from engine.errors import SetupError
from engine.text import format_count, format_duration, strip_control_characters
from tui.cli.options import JsonOption
from tui.cli.output import print_json, print_line
from tui.server.admin_socket import AdminRequest, send_request

app = typer.Typer(help="Run the server that is using this data folder.")

_SECONDS_PER_UNIT = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 24 * 3600}
_MAX_BAN_DURATION, _MAX_SHUTDOWN_DELAY = "3650d", "1d"

NameArgument = Annotated[str, typer.Argument(metavar="NAME")]
type ReportRow = dict[str, Any]


@app.command("status")
def show_status(as_json: JsonOption = False) -> None:
    """Show uptime, load and storage."""
    report = send_request(AdminRequest("status"))
    if as_json:
        print_json(report)
        return
    stops_in_seconds = report["stops_in_seconds"]
    print_line(f"Up       {format_duration(report['uptime_seconds'])}")
    if stops_in_seconds is not None:
        print_line(f"Stops    in {format_duration(stops_in_seconds)}")
    print_line(
        f"People   {report['people']}, on {report['connections']} "
        f"of {report['max_connections']} connections"
    )
    print_line(f"Tables   {report['tables']}, with {format_count(report['games'], 'game')} in play")
    print_line(
        f"Load     {report['cpu']:.0%} of a core; at most "
        f"{_format_byte_count(report['peak_memory_bytes'])} of memory"
    )
    print_line(f"Folder   {report['folder']}, with {_format_byte_count(report['free_bytes'])} free")
    replays_text = (
        f"{format_count(report['replays'], 'replay')} in "
        f"{_format_byte_count(report['replay_bytes'])}"
    )
    print_line(
        f"Storage  {replays_text}; accounts in {_format_byte_count(report['account_bytes'])}"
    )
    print_line(f"Unsaved  {report['unsaved'] or 'nothing'}")


@app.command("who")
def list_connected_users(as_json: JsonOption = False) -> None:
    """List the people who are here."""

    def format_row(row: ReportRow) -> ReportRow:
        """Return the table cells for one connected user, keyed by column heading."""
        return {
            "name": row["name"],
            "doing": row["doing"],
            "table": row["table"],
            "here for": format_duration(row["connected_seconds"]),
            "address": row["address"],
            "key": row["key"] or "guest",
        }

    _print_report("who", as_json, format_row, "Nobody is here.")


@app.command("tables")
def list_tables(as_json: JsonOption = False) -> None:
    """List the open tables, each with the id of its game."""

    def format_row(row: ReportRow) -> ReportRow:
        """Return the table cells for one open room, keyed by column heading."""
        bots = [format_count(row["bots"], "bot")] if row["bots"] else []
        return {
            **{field: row[field] for field in ("code", "game", "id", "state")},
            "view": "private" if row["private"] else "public",
            "players": ", ".join(row["players"] + bots),
            "watching": ", ".join(row["watching"]),
        }

    _print_report("tables", as_json, format_row, "No table is open.")


@app.command("say")
def broadcast_message(words: Annotated[list[str], typer.Argument(metavar="TEXT")]) -> None:
    """Show a line to everyone."""
    print_line(send_request(AdminRequest("say", text=" ".join(words))))


@app.command("kick")
def kick_user(name: NameArgument) -> None:
    """Disconnect someone, who may come back."""
    print_line(send_request(AdminRequest("kick", name)))


@app.command("ban")
def ban_user(
    name: NameArgument,
    term: Annotated[
        str | None,
        typer.Option("--for", metavar="TIME", help="Seconds, or 30m, 12h, 7d. Default: for good."),
    ] = None,
) -> None:
    """Keep someone out: their key, or a guest's address."""
    seconds = None if term is None else _parse_duration(term, 1, _MAX_BAN_DURATION)
    print_line(send_request(AdminRequest("ban", name, seconds=seconds)))


@app.command("unban")
def unban_user(name: NameArgument) -> None:
    """Lift a ban, by its name, key or address."""
    print_line(send_request(AdminRequest("unban", name)))


@app.command("bans")
def list_bans(as_json: JsonOption = False) -> None:
    """List the bans in force."""
    _print_report(
        "bans", as_json, lambda ban: ban | {"until": ban["until"] or "lifted"}, "Nobody is banned."
    )


@app.command("rename")
def rename_user(name: NameArgument, new: Annotated[str, typer.Argument(metavar="NEW")]) -> None:
    """Replace a name everywhere, past games included."""
    print_line(send_request(AdminRequest("rename", name, new)))


@app.command("hide")
def hide_game(game_id: Annotated[str, typer.Argument(metavar="ID")]) -> None:
    """Make a game private. Its results still count."""
    print_line(send_request(AdminRequest("hide", game_id)))


@app.command()
def hide_daily(name: NameArgument) -> None:
    """Take someone's answers to the daily off view."""
    print_line(send_request(AdminRequest("hide-daily", name)))


@app.command("stop")
def stop_server(
    wait: Annotated[
        str, typer.Option("--in", metavar="SECONDS", help="Or 5m, 1h. Default: now.")
    ] = "0",
) -> None:
    """Warn everyone, start no new game, then stop."""
    print_line(
        send_request(AdminRequest("stop", seconds=_parse_duration(wait, 0, _MAX_SHUTDOWN_DELAY)))
    )


@app.command("backup")
def write_backup(output_directory: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Copy the data folder while people play."""
    from tui.server.backup import BackupSnapshot, create_backup

    replay_count = create_backup(
        output_directory,
        lambda: msgspec.convert(send_request(AdminRequest("backup")), BackupSnapshot),
    )
    print_line(
        f"The accounts and {format_count(replay_count, 'replay')} "
        f"are in {output_directory}, a data folder of its own."
    )


def _parse_duration(text: str, min_seconds: int, max_duration: str) -> int:
    """Parse a duration such as "90", "30m" or "7d" into seconds.

    Raise `SetupError` unless it is from `min_seconds` to `max_duration`, which has the same syntax
    as `text`.
    """

    def to_seconds(duration_text: str) -> int:
        """Return `duration_text` in seconds, or -1 if it is malformed."""
        match = re.fullmatch(r"([0-9]{1,10})([smhd]?)", duration_text.strip().lower())
        return int(match[1]) * _SECONDS_PER_UNIT[match[2]] if match else -1

    if not min_seconds <= (seconds := to_seconds(text)) <= to_seconds(max_duration):
        raise SetupError(
            f"Give a time from {min_seconds} to {max_duration}: seconds, or as in 30m, 12h or 1d."
        )
    return seconds


def _format_byte_count(byte_count: int) -> str:
    """Return `byte_count` in decimal units, such as "1.2 MB"."""
    from rich.filesize import decimal

    return decimal(byte_count)


def _print_report(
    command: str, as_json: bool, format_row: Callable[[ReportRow], ReportRow], empty_message: str
) -> None:
    """Request the report `command` from the server, and print it as JSON or as an aligned table.

    `format_row` maps a row to its cells, keyed by heading. `empty_message` replaces a table with no
    rows.
    """
    report = send_request(AdminRequest(command))
    if as_json:
        print_json(report)
        return
    if not report:
        print_line(empty_message)
        return
    from rich.cells import cell_len, set_cell_size

    rows = [
        [strip_control_characters(cell or "-") for cell in format_row(report_row).values()]
        for report_row in report
    ]
    rows.insert(0, [heading.upper() for heading in format_row(report[0])])
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print_line("  ".join(map(set_cell_size, row, widths, strict=True)).rstrip())
