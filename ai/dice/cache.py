"""The disk cache of solved tables. It only saves time, so its failures are ignored."""

import hashlib
from contextlib import suppress
from pathlib import Path

from msgspec.structs import astuple

from ai.dice.odds import Odds, get_total_table_size
from engine.dice.events import Faces
from engine.errors import FileError
from engine.files import read_with_limit, write_atomically

VERSION = 2  # increment on any change to the file layout, the rules or the solving method
_DIGEST_SIZE = hashlib.sha256().digest_size


def load_odds(directory: Path, player_count: int, faces: Faces) -> Odds | None:
    """Return the cached odds, or None if the file is missing, corrupt, or for another game or
    version.
    """
    file_name, size = (
        _build_file_name(player_count, faces),
        get_total_table_size(player_count, faces),
    )
    try:
        data = read_with_limit(directory / file_name, _DIGEST_SIZE + size)
    except FileError:
        return None
    digest, table = data[:_DIGEST_SIZE], data[_DIGEST_SIZE:]
    is_valid = len(table) == size and digest == _compute_checksum(file_name, table)
    return Odds(player_count, faces, table) if is_valid else None


def save_odds(directory: Path, odds: Odds) -> None:
    """Write `odds` to `directory` atomically, with a checksum. Ignore any `OSError`."""
    file_name = _build_file_name(odds.player_count, odds.faces)
    with suppress(OSError):
        write_atomically(
            directory / file_name,
            _compute_checksum(file_name, odds.table) + odds.table,
            fsync=False,
        )


def _build_file_name(player_count: int, faces: Faces) -> str:
    return f"odds-v{VERSION}-{player_count}-{''.join(map(str, astuple(faces)))}.bin"


def _compute_checksum(file_name: str, table: bytes) -> bytes:
    """Return the SHA-256 digest of `file_name` and `table`."""
    return hashlib.sha256(file_name.encode() + table).digest()
