"""Encoding and decoding between log entries and the JSON lines of a replay."""

from copy import replace
from datetime import UTC, datetime
from typing import Annotated, Any, cast

import msgspec
from msgspec import Meta, Struct

from engine.errors import FileError
from engine.events import (
    FORMAT,
    SHARED_EVENTS,
    VERSION,
    Event,
    GameStarted,
    LogEntry,
    get_type_name,
)
from engine.registry import GAMES
from engine.text import join_names, strip_control_characters

EVENT_TYPES = {
    get_type_name(event_type): event_type
    for game in GAMES.values()
    for event_type in (*SHARED_EVENTS, *game.event_types)
}
_YEAR_MS = 365 * 24 * 3600 * 1000


class LineEnvelope(Struct):
    """The fields that every line has."""

    seq: int
    t: Annotated[int, Meta(ge=0, le=100 * _YEAR_MS)]
    type: str


class InvalidJsonError(FileError):
    """A line that is not valid JSON. `is_truncated` is true if it is a valid prefix."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"not valid JSON ({cause.removeprefix('JSON is malformed: ')})")
        self.is_truncated = "truncated" in cause


def encode_entry(entry: LogEntry) -> bytes:
    """Return `entry` as one line of JSON, with its newline."""
    fields = {"seq": entry.seq, "t": entry.time_ms, **msgspec.to_builtins(entry.event)}
    return msgspec.json.encode(fields) + b"\n"


def decode_header(line: bytes) -> tuple[LineEnvelope, GameStarted[Any]]:
    """Parse a replay's first line. Raise `FileError` if its format, version or game is invalid."""
    if line.strip() in (b"{", b"[") or line.lstrip().startswith(b"[{"):
        raise FileError("a replay has one event a line, but this JSON is indented or in an array")
    fields = _parse_json_object(line)
    if fields.get("format") != FORMAT or fields.get("type") != get_type_name(GameStarted):
        raise FileError("not a Stinker replay, which begins with a game_started line")
    version, game = fields.get("version"), fields.get("game")
    if isinstance(version, int) and version > VERSION:
        raise FileError(f"made by a newer version of Stinker (format version {version})")
    if not isinstance(version, int) or version < 1:
        raise FileError(f"`version` must be from 1 to {VERSION}")
    if not isinstance(game, str) or game not in GAMES:
        raise FileError(f"`game` must be {join_names(list(GAMES), 'or')}")
    header_type = cast(Any, GameStarted)[GAMES[game].rules_type]
    envelope, header = _convert_fields(fields, LineEnvelope), _convert_fields(fields, header_type)
    GAMES[game].check_player_count(len(header.players))
    if version < (needed := GAMES[game].get_replay_version(header.rules, len(header.players))):
        raise FileError(f"house rules, or over six players, need `version` {needed}")
    return envelope, replace(header, started_at=_convert_to_utc(header.started_at))


def decode_line(line: bytes) -> tuple[LineEnvelope, Event | None]:
    """Parse a line after the header, or raise `FileError`.

    The event is None if its type is unknown.
    """
    fields = _parse_json_object(line)
    envelope: LineEnvelope = _convert_fields(fields, LineEnvelope)
    if envelope.type == get_type_name(GameStarted):
        raise FileError("a second game starts here, and a replay holds one")
    event_type = EVENT_TYPES.get(envelope.type)
    return envelope, _convert_fields(fields, event_type) if event_type else None


def _convert_to_utc(timestamp: datetime) -> datetime:
    """Return `timestamp` in UTC. A naive one is already UTC, as the replay format specifies."""
    try:
        return timestamp.astimezone(UTC) if timestamp.tzinfo else timestamp.replace(tzinfo=UTC)
    except OverflowError as error:
        raise FileError("`started_at` is outside the years 1 to 9999") from error


def _parse_json_object(line: bytes) -> dict[str, Any]:
    """Parse `line` as a sanitized JSON object, or raise `FileError`."""
    try:
        fields = _sanitize_json(msgspec.json.decode(line.strip()))
    except RecursionError as error:
        raise FileError("nested too deeply") from error
    except UnicodeDecodeError as error:
        raise InvalidJsonError("not UTF-8") from error
    except msgspec.DecodeError as error:
        raise InvalidJsonError(str(error)) from error
    if not isinstance(fields, dict):
        raise FileError("each line must be a JSON object")
    return fields


def _sanitize_json(value: Any) -> Any:
    """Return `value` with control characters stripped from strings and whole floats as ints,
    recursively.
    """
    if isinstance(value, str):
        return strip_control_characters(value)
    if isinstance(value, float) and value.is_integer():
        return int(value)  # JSON does not distinguish 3.0 from 3, and some tools write 3.0
    if isinstance(value, list):
        return [_sanitize_json(item) for item in value]
    if isinstance(value, dict):
        return {key: _sanitize_json(item) for key, item in value.items()}
    return value


def _convert_fields(fields: dict[str, Any], target_type: Any) -> Any:
    """Convert `fields` to `target_type`, or raise `FileError` if validation fails."""
    try:
        return msgspec.convert(fields, target_type)
    except msgspec.ValidationError as error:
        raise FileError(strip_control_characters(str(error))) from error
