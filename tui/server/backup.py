"""Point-in-time backup of a data directory while the server runs.

Replays are append-only, so the server only records the size of each unfinished one. `stinker admin`
does the copying, so that it runs with the operator's permissions, outside a service's sandbox and
off the server's core.
"""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from engine.errors import FileError, SetupError
from engine.files import create_private_directory, create_private_file
from replays.recorder import sync_to_disk
from tui.storage.database import serialize_database_file
from tui.storage.pack_catalog import list_pack_files
from tui.storage.pack_files import ARCHIVE_DIRECTORY_NAME
from tui.storage.pack_snapshots import list_snapshot_files
from tui.storage.paths import (
    ACCOUNTS_FILE_NAME,
    HOST_KEY_FILE_NAME,
    JOKES_FILE_NAME,
    PROGRESS_FILE_NAME,
    get_cards_directory,
    get_data_directory,
    get_local_database_path,
    get_replay_directory,
    get_server_directory,
    restrict_directory,
)

if TYPE_CHECKING:
    from tui.rooms.room_service import RoomService


class OpenReplaySnapshot(Struct):
    """The state of an unfinished replay file when the snapshot was taken."""

    inode: int = 0  # changes if the file is rewritten
    size: int = 0
    pending_bytes: bytes = msgspec.field(
        name="owed", default=b""
    )  # recorded events that the server has failed to write


class BackupSnapshot(Struct):
    """The serialized accounts database and the state of every replay, all at one instant."""

    accounts: bytes
    closed_replays: list[bytes] = msgspec.field(
        name="settled"
    )  # file names, as bytes because they need not be valid text
    open_replays: dict[str, OpenReplaySnapshot] = msgspec.field(name="growing")


def create_snapshot(room_service: RoomService) -> BackupSnapshot:
    """Capture the accounts and the state of every replay.

    Nothing is awaited, so the result is consistent.
    """
    replay_directory, open_replays = room_service.replay_store.catalog.directory, {}
    recorders = {
        recorder.path.name: recorder for recorder in room_service.write_retry_queue.recorders
    }
    for name in room_service.accounts.get_unfinished_replay_names().union(recorders):
        with suppress(OSError):
            file_stat = (replay_directory / name).stat()
            open_replays[name] = OpenReplaySnapshot(file_stat.st_ino, file_stat.st_size)
    for name, recorder in recorders.items():
        if recorder.pending_bytes:
            replay_snapshot = open_replays.setdefault(name, OpenReplaySnapshot())
            replay_snapshot.size, replay_snapshot.pending_bytes = (
                recorder.file_size,
                bytes(recorder.pending_bytes),
            )
    names = os.listdir(replay_directory) if replay_directory.is_dir() else []  # noqa: PTH208 (thousands, on the loop)
    closed_replays = [
        os.fsencode(name) for name in names if name not in open_replays and name[0] != "."
    ]
    return BackupSnapshot(room_service.accounts.database.to_bytes(), closed_replays, open_replays)


def create_backup(output_directory: Path, take_snapshot: Callable[[], BackupSnapshot]) -> int:
    """Copy the data directory into `output_directory`, as of `take_snapshot()`, and return the
    number of replays.

    Raise `SetupError` unless the directory is new or empty. If copying fails, it is left empty, and
    an I/O error is raised as `FileError`.
    """
    try:
        if output_directory.exists() and (
            not output_directory.is_dir() or any(output_directory.iterdir())
        ):
            raise SetupError(f"{output_directory} is in use. Name a new folder, or an empty one.")
        snapshot = take_snapshot()
        create_private_directory(output_directory)
        restrict_directory(output_directory)
        try:
            return _copy_snapshot(snapshot, output_directory)
        except BaseException:  # a partial backup must not look like a complete one
            for path in list(output_directory.iterdir()):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
            raise
    except OSError as error:
        raise FileError(
            f"No backup was made: {error.filename or output_directory}: {error.strerror}"
        ) from error


def _copy_snapshot(snapshot: BackupSnapshot, output_directory: Path) -> int:
    """Write the replays, packs, settings, host key and both databases to `output_directory`.

    Return the number of replays.
    """

    def copy_file(source: Path, contents: bytes | None = None) -> None:
        """Copy `source` to the same relative path in the backup, keeping its modification time, and
        sync it.

        If `contents` is given, it is written instead of the file's current bytes.
        """
        destination = output_directory / source.relative_to(get_data_directory())
        contents = source.read_bytes() if contents is None else contents
        create_private_file(destination)
        destination.write_bytes(contents)
        with suppress(FileNotFoundError):  # the catalog uses mtime as the time of last play
            os.utime(destination, (modified_time := source.stat().st_mtime, modified_time))
        sync_to_disk(destination)

    for name, replay_snapshot in snapshot.open_replays.items():
        path = get_replay_directory() / name
        with suppress(FileNotFoundError):  # pruned since the snapshot
            copy_file(
                path, _read_snapshot_prefix(path, replay_snapshot) + replay_snapshot.pending_bytes
            )
    closed_replay_paths = (
        get_replay_directory() / os.fsdecode(name) for name in snapshot.closed_replays
    )
    for path in (
        *closed_replay_paths,
        *list_pack_files(),
        *list_snapshot_files(),
        *(get_cards_directory() / ARCHIVE_DIRECTORY_NAME).glob("*"),
        *(
            get_data_directory() / name
            for name in ("settings.json", JOKES_FILE_NAME, PROGRESS_FILE_NAME)
        ),
    ):
        with suppress(FileNotFoundError):
            if path.is_file():
                copy_file(path)
    if (local_database_path := get_local_database_path()).is_file():
        copy_file(local_database_path, serialize_database_file(local_database_path))
    copy_file(get_server_directory() / HOST_KEY_FILE_NAME)
    copy_file(get_server_directory() / ACCOUNTS_FILE_NAME, snapshot.accounts)
    return len(list((output_directory / get_replay_directory().name).glob("*")))


def _read_snapshot_prefix(path: Path, replay_snapshot: OpenReplaySnapshot) -> bytes:
    """Return the bytes that `path` held when `replay_snapshot` was taken.

    Raise `FileError` if it has been rewritten since.
    """
    if not replay_snapshot.size:
        return b""
    with path.open("rb") as file:
        if os.fstat(file.fileno()).st_ino != replay_snapshot.inode:
            raise FileError(f"No backup was made: {path.name} was edited meanwhile. Try again.")
        return file.read(replay_snapshot.size)
