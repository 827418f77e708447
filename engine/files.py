"""Size-limited file reads, atomic file writes, and creation of owner-only paths."""

import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from engine.errors import FileError


def read_with_limit(path: Path, max_bytes: int) -> bytes:
    """Return at most `max_bytes` + 1 bytes of the file, enough to detect that it is too large.

    Raise `FileError` if it cannot be read.
    """
    try:
        with path.open("rb") as file:
            return file.read(max_bytes + 1)
    except OSError as error:
        raise FileError(error.strerror or "it cannot be read") from error


def create_private_directory(path: Path) -> None:
    """Create `path` and its missing parents with mode 0700, unless it exists. Raises `OSError`."""
    if path.parent != path and not path.parent.exists():
        create_private_directory(path.parent)
    path.mkdir(mode=0o700, exist_ok=True)


def create_private_file(path: Path, *, exist_ok: bool = True) -> None:
    """Create an empty file with mode 0600, and its missing parents with 0700. Raises `OSError`.

    An existing file is not opened, since closing it would release this process's POSIX locks.
    """
    create_private_directory(path.parent)
    try:
        path.touch(mode=0o600, exist_ok=False)
    except FileExistsError:
        if not exist_ok:
            raise


def write_atomically(path: Path, data: bytes, fsync: bool = True) -> None:
    """Write `data` to `path` completely or not at all. Raise `OSError` on failure.

    A new file has mode 0600. An existing one keeps its mode and its symlinks. With `fsync`, wait
    until the data is on disk.
    """
    path = Path(os.path.realpath(path))
    temporary_path = path.with_name(f".{secrets.token_hex(8)}.tmp")
    create_private_file(temporary_path, exist_ok=False)
    try:
        with temporary_path.open("wb") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(path, temporary_path)
            file.write(data)
            if fsync:
                file.flush()
                os.fsync(file.fileno())
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)
