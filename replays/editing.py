"""Edits to a stored replay. They never change the moves or the result."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec

from engine.events import Event, GameEnded, GameStopped, LogEntry, SeatTaken, get_type_name
from engine.words.events import MAX_PITCH_LENGTH, AnswerRead
from replays.codec import decode_line, encode_entry
from replays.file_reader import read_lines
from replays.locks import WriteLock
from replays.saved_game import replace_file_contents

type LineFields = dict[str, Any]
type ReplayEdit = Callable[[list[LineFields]], None]  # mutates the parsed lines of one replay


def build_edited_contents(path: Path, edit: ReplayEdit) -> bytes:
    """Return the replay file as plain UTF-8 with `edit` applied, without changing the file.

    Lines that `edit` does not change keep their bytes.
    """
    lines = list(read_lines(path))
    parsed_lines = [_parse_line(line) for line in lines]
    edit(parsed_lines)
    return b"".join(
        line if fields == _parse_line(line) else msgspec.json.encode(fields) + b"\n"
        for line, fields in zip(lines, parsed_lines, strict=True)
    )


def edit_file(path: Path, edit: ReplayEdit) -> bool:
    """Apply `edit` to the replay file, keeping its modification time. Return whether it changed.

    Raise `FileError` or `OSError` on failure, with the file unchanged.
    """
    lock = WriteLock(path)
    try:
        if (contents := build_edited_contents(path, edit)) == b"".join(read_lines(path)):
            return False
        original_stat = path.stat()
        replace_file_contents(path, contents, lock)
    finally:
        lock.release()
    # Mtime is when it was played.
    os.utime(path, ns=(original_stat.st_atime_ns, original_stat.st_mtime_ns))
    return True


def create_rename_edit(
    old_name: str, new_name: str, is_old_name: Callable[[str], bool]
) -> ReplayEdit:
    """Return an edit that renames to `new_name` each human whose name satisfies `is_old_name`.

    It also replaces those names and `old_name`, as whole words, in chat, pitches and remarks.
    """

    def rename_player(lines: list[LineFields]) -> None:
        spellings = {old_name}
        seat_taken_lines = [
            fields for fields in lines if fields.get("type") == get_type_name(SeatTaken)
        ]
        for player in lines[0]["players"] + seat_taken_lines:
            if not player.get("bot") and is_old_name(player["name"]):
                spellings.add(player["name"])
                player["name"] = new_name
        for fields in lines[1:]:
            for key in {"remark", "pitch", "text"}.intersection(fields):
                if isinstance(fields[key], str):
                    fields[key] = replace_name(fields[key], spellings, new_name)
            if fields.get("type") == get_type_name(AnswerRead) and "pitch" in fields:
                # A longer pitch would make the replay invalid.
                fields["pitch"] = fields["pitch"][:MAX_PITCH_LENGTH]

    return rename_player


def replace_name(text: str, spellings: set[str], new_name: str) -> str:
    """Return `text` with each whole-word, case-insensitive match of `spellings` replaced by
    `new_name`.
    """
    names = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    return re.sub(rf"(?<!\w)(?:{names})(?!\w)", lambda _: new_name, text, flags=re.IGNORECASE)


def _parse_line(line: bytes) -> LineFields:
    """Return `line` as a JSON object, or an empty dict if it does not parse."""
    try:
        return msgspec.json.decode(line.strip(), type=LineFields)
    except msgspec.DecodeError, UnicodeDecodeError:
        return {}  # a truncated last line


def append_event(path: Path, event: Event) -> None:
    """Add `event` to the replay file, keeping the file's modification time.

    Nothing may follow a game's end, so it is inserted before an end event. Raise `FileError` or
    `OSError` on failure.
    """
    lock = WriteLock(path)
    try:
        *lines, last_line = read_lines(path)
        envelope, last_event = decode_line(last_line)
        if isinstance(last_event, GameEnded | GameStopped):
            lines += (
                encode_entry(LogEntry(envelope.seq, envelope.t, event)),
                encode_entry(LogEntry(envelope.seq + 1, envelope.t, last_event)),
            )
        else:
            lines += last_line, encode_entry(LogEntry(envelope.seq + 1, envelope.t, event))
        original_stat = path.stat()
        replace_file_contents(path, b"".join(lines), lock)
    finally:
        lock.release()
    # Mtime is when it was played.
    os.utime(path, ns=(original_stat.st_atime_ns, original_stat.st_mtime_ns))
