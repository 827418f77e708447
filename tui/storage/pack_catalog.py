"""The available card packs: the built-in ones, and the player's own files."""

from contextlib import suppress
from copy import replace
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from engine.text import format_count, strip_control_characters
from engine.words.cards import Pack
from engine.words.pack_loader import build_pack, parse_pack_file
from engine.words.packs import load_builtin_packs
from engine.words.parse_result import Diagnostic, PackFormat, ParseResult
from tui.storage.paths import get_cards_directory, get_data_directory, get_server_cards_directory

_TOP_LEVEL_PACK_SUFFIXES = (
    ".txt",
    ".toml",
)  # other files directly in the data directory are not packs
_IGNORED_SUFFIXES = ("~", ".bak", ".swp", ".tmp", "thumbs.db", "desktop.ini")
_ARCHIVE_DIRECTORY_NAME = "old"  # holds deleted and converted packs


@dataclass(frozen=True)
class PackFile:
    path: Path
    parse_result: ParseResult
    pack: Pack | None  # None if the file has errors


@dataclass(frozen=True)
class PackCatalog:
    packs: tuple[Pack, ...]
    files: tuple[PackFile, ...] = ()  # the player's own, including those with errors
    excludes_personal: bool = False  # so copies of personal packs in dealt/ are not dealt either

    @property
    def built_in_packs(self) -> tuple[Pack, ...]:
        return tuple(pack for pack in self.packs if pack.is_built_in)

    @property
    def error_messages(self) -> list[str]:
        """The first error of each pack file that failed to load."""
        invalid_files = (file for file in self.files if not file.pack)
        return [
            strip_control_characters(f"{file.path.name}: {file.parse_result.errors[0]}")
            for file in invalid_files
        ]

    @property
    def error_summary(self) -> str:
        """A one-line summary of the pack files that failed to load, or "" if there are none."""
        if not (error_messages := self.error_messages):
            return ""
        suffix = (
            f" (and {format_count(len(error_messages) - 1, 'more pack')})"
            if error_messages[1:]
            else ""
        )
        return f"Left out {error_messages[0]}{suffix}"


# For each source, its files at the last load, keyed by path and file state.
_pack_file_cache: dict[Literal["personal", "server"], dict[tuple[object, ...], PackFile]] = {}


def load_pack_catalog() -> PackCatalog:
    """Return the built-in and personal packs. Only files changed since the last call are read."""
    return _build_catalog(_load_files("personal", _list_candidate_paths()))


def load_server_catalog() -> PackCatalog:
    """Return the packs for a server's users: built-in ones, and those in server/cards/."""
    files = _load_files("server", _list_directory(get_server_cards_directory()))
    return replace(_build_catalog(files), excludes_personal=True)


def load_party_host_catalog() -> PackCatalog:
    """Return the packs for a party's host: built-in, personal and those in server/cards/."""
    return _build_catalog(load_pack_catalog().files + load_server_catalog().files)


def _build_catalog(files: tuple[PackFile, ...]) -> PackCatalog:
    return PackCatalog(
        load_builtin_packs() + tuple(file.pack for file in files if file.pack), files
    )


def _load_files(source: Literal["personal", "server"], paths: list[Path]) -> tuple[PackFile, ...]:
    files, cached = {}, _pack_file_cache.get(source, {})
    for path in paths:
        state: tuple[object, ...] = (path,)
        with suppress(OSError):
            status = path.stat()
            state += status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        files[state] = cached.get(state) or _load_pack_file(path)
    _pack_file_cache[source] = files
    return tuple(files.values())


def list_pack_files() -> list[Path]:
    """Return the pack files in the data directory: the personal ones and the server's."""
    paths = _list_candidate_paths() + _list_directory(get_server_cards_directory())
    return [path for path in paths if path.is_file()]


def _list_candidate_paths() -> list[Path]:
    """Return the entries of the cards directory that are not ignored, then the pack files directly
    in the data directory.
    """
    try:
        top_level_paths = [
            path
            for path in sorted(get_data_directory().glob("[!.]*"))
            if path.suffix.lower() in _TOP_LEVEL_PACK_SUFFIXES
        ]
        return _list_directory(get_cards_directory()) + [
            path for path in top_level_paths if path.is_file()
        ]
    except OSError:
        return []


def _list_directory(directory: Path) -> list[Path]:
    try:
        return [path for path in sorted(directory.glob("[!.]*")) if not _is_ignored(path)]
    except OSError:
        return []


def _is_ignored(path: Path) -> bool:
    """Return whether `path` is a backup, temporary or system file, or the directory of archived
    packs.
    """
    name = path.name.lower()
    return (
        name.startswith("~$") or name.endswith(_IGNORED_SUFFIXES) or name == _ARCHIVE_DIRECTORY_NAME
    )


def _load_pack_file(path: Path) -> PackFile:
    """Parse the pack at `path`. Errors are returned in the result, not raised."""
    if not path.is_file():  # reading a pipe would block indefinitely
        diagnostic = Diagnostic(None, "it is not a file, and packs inside a folder are not read")
        return PackFile(path, ParseResult(PackFormat.TEXT, errors=(diagnostic,)), None)
    parse_result = parse_pack_file(path)
    return PackFile(
        path, parse_result, None if parse_result.errors else build_pack(parse_result, path)
    )
