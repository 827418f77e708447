"""The data directory: the paths in it, and their owner-only permissions."""

import getpass
import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from engine.errors import SetupError
from engine.text import sanitize_name

ACCOUNTS_FILE_NAME, HOST_KEY_FILE_NAME = (
    "accounts.sqlite",
    "ssh_host_ed25519_key",
)  # in the server directory
LOCAL_DATABASE_FILE_NAME = "local.sqlite"
# Written by earlier releases, and imported into the local database.
JOKES_FILE_NAME, PROGRESS_FILE_NAME = "jokes.json", "progress.json"


def get_data_directory() -> Path:
    """Return `$STINKER_HOME` if it is set, and otherwise the platform's user data directory for
    Stinker.
    """
    override_path = os.environ.get("STINKER_HOME")
    return (
        Path(override_path).expanduser()
        if override_path
        else user_data_path("stinker", appauthor=False)
    )


def get_local_database_path() -> Path:
    return get_data_directory() / LOCAL_DATABASE_FILE_NAME


def get_replay_directory() -> Path:
    return get_data_directory() / "replays"


def resolve_replay_path(path: Path) -> Path:
    """Return `path`, or the file of that name in the replay directory if `path` is a bare name that
    exists only there.
    """
    library_path = get_replay_directory() / path.name
    is_bare = len(path.parts) == 1 and not os.path.lexists(path)
    return library_path if is_bare and os.path.lexists(library_path) else path


def get_cards_directory() -> Path:
    return get_data_directory() / "cards"


def get_pack_snapshot_directory() -> Path:
    return get_data_directory() / "dealt"


def get_server_directory() -> Path:
    return get_data_directory() / "server"


def get_server_cards_directory() -> Path:
    """Return the directory of the only packs that a server offers to its users."""
    return get_server_directory() / "cards"


def get_cache_directory() -> Path:
    """Return the directory for files that can be regenerated, and so may be deleted at any time."""
    return get_data_directory() / "cache"


def get_default_player_name() -> str:
    """Return the capitalized login name, or "Player" if it is unavailable or invalid."""
    with suppress(OSError, KeyError, ImportError, SetupError):
        return sanitize_name(getpass.getuser().capitalize())
    return "Player"


_DATA_FILE_SUFFIXES = (".json", ".damaged", ".txt", ".toml")
_GROUP_AND_OTHER = stat.S_IRWXG | stat.S_IRWXO


def restrict_data_directory() -> None:
    """Make the data directory, and all that the program keeps in it, owner-only. Never raises.

    `STINKER_HOME` may name a directory with unrelated contents. Those keep their modes, as do the
    targets of symlinks inside it. On Windows the profile directory's ACL applies instead.
    """
    if sys.platform == "win32":
        return
    subdirectories = (
        get_cache_directory(),
        get_cards_directory(),
        get_pack_snapshot_directory(),
        get_replay_directory(),
        get_server_directory(),
    )
    names = {path.name for path in subdirectories}
    restrict_directory(get_data_directory())
    with suppress(OSError), os.scandir(get_data_directory()) as entries:
        for entry in entries:
            is_data_file = entry.name.lower().endswith(_DATA_FILE_SUFFIXES) and not entry.is_dir()
            if (
                is_data_file
                or entry.name in names
                or entry.name.startswith(LOCAL_DATABASE_FILE_NAME)
            ):
                _restrict_tree(entry)


def restrict_directory(path: Path) -> None:
    """Make `path` itself owner-only, unless it is sticky, like /tmp. Never raises."""
    with suppress(OSError):
        status = path.stat()
        if stat.S_ISDIR(status.st_mode) and not status.st_mode & stat.S_ISVTX:
            _restrict_mode(path, status.st_mode)


def _restrict_tree(entry: os.DirEntry[str]) -> None:
    if entry.is_symlink():
        return
    with suppress(OSError):
        _restrict_mode(entry, entry.stat().st_mode)
        if entry.is_dir():
            with os.scandir(entry) as children:
                for child in children:
                    _restrict_tree(child)


def _restrict_mode(path: os.PathLike[str], mode: int) -> None:
    if mode & _GROUP_AND_OTHER:
        Path(path).chmod(stat.S_IMODE(mode) & ~_GROUP_AND_OTHER)
