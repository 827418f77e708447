"""A player's settings, and the file that stores them."""

from contextlib import suppress
from copy import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import asdict

from engine.dice.animals import Animal
from engine.errors import FileError, SetupError
from engine.files import read_with_limit, write_atomically
from engine.text import collapse_whitespace, convert_to_utf8, sanitize_name
from engine.words.pace import Pace

VERSION = 1

_MAX_BYTES = 64_000

type _Count = Annotated[int, Meta(ge=0, le=10**9)]


class ThemeName(StrEnum):
    DARK = "dark"
    LIGHT = "light"
    HIGH_CONTRAST = "high-contrast"


class Child(Struct, frozen=True):
    animal: Animal
    name: str = ""  # if empty, the animal's name is used


class KidsSettings(Struct, frozen=True):
    """The most recently used setup of the kids' table."""

    children: Annotated[tuple[Child, ...], Meta(max_length=len(Animal))] = ()  # youngest first
    seats: tuple[int, int] | None = None  # the numbers of humans and of bots
    short: bool = False


class Settings(Struct, frozen=True, kw_only=True):
    version: int = VERSION
    name: str = ""  # if empty, the login name is used
    theme: ThemeName = ThemeName.DARK
    ascii: bool = False
    pace: Pace = Pace.RELAXED
    motion: bool = True
    coach: bool = False
    bell: bool = False
    kids: KidsSettings = KidsSettings()
    tips_seen: tuple[str, ...] = ()
    best_streak: _Count = 0
    # From version 0.1, which accepted any word; only displayed.
    best_drill_ms: _Count | None = None
    # For each list of bot lines, a bit mask of those already used.
    lines_heard: dict[str, int] = {}


class SettingsVersionError(FileError):
    """The settings were written by a newer release, so they must not be overwritten."""


def decode_settings(data: bytes) -> Settings:
    """Parse and validate JSON settings.

    Raise `SettingsVersionError` for a newer format, and `FileError` if they are invalid.
    """
    try:
        fields = msgspec.json.decode(convert_to_utf8(data), type=dict[str, Any])
        if msgspec.convert(fields.get("version", VERSION), int, strict=False) > VERSION:
            raise SettingsVersionError("they were made by a newer version of Stinker")
        for field_name in ("theme", "pace"):  # accept hand-edited case and spacing
            if isinstance(raw_value := fields.get(field_name), str):
                fields[field_name] = "-".join(raw_value.lower().split())
        settings = msgspec.convert(fields, Settings, strict=False)
        children = (
            Child(child.animal, child.name and sanitize_name(child.name))
            for child in settings.kids.children
        )
        return replace(
            settings,
            name=settings.name and sanitize_name(settings.name),
            kids=replace(settings.kids, children=tuple(children)),
        )
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError, SetupError) as error:
        raise FileError(collapse_whitespace(str(error)).rstrip(".")[:100]) from error


def encode_settings(settings: Settings) -> bytes:
    return msgspec.json.format(msgspec.json.encode(settings)) + b"\n"


def _merge_changes(stored: Settings, base: Settings, changes: dict[str, Any]) -> Settings:
    """Apply to `stored` the `changes` that were made to `base`, as a three-way merge.

    In a compound field, only the parts that differ from `base` change. `best_streak` never falls.
    """
    changed = replace(base, **changes)
    kids_changes = {
        name: value
        for name, value in asdict(changed.kids).items()
        if value != getattr(base.kids, name)
    }
    tips = [
        tip for tip in stored.tips_seen if tip in changed.tips_seen or tip not in base.tips_seen
    ]
    tips += (tip for tip in changed.tips_seen if tip not in base.tips_seen)
    lines_heard = dict(stored.lines_heard)
    for key in base.lines_heard | changed.lines_heard:
        new_mask = changed.lines_heard.get(key, 0)
        if flipped_bits := new_mask ^ base.lines_heard.get(key, 0):
            lines_heard[key] = lines_heard.get(key, 0) & ~flipped_bits | new_mask & flipped_bits
    return replace(
        replace(stored, **changes),
        kids=replace(stored.kids, **kids_changes),
        tips_seen=tuple(dict.fromkeys(tips)),
        lines_heard=lines_heard,
        best_streak=max(stored.best_streak, changes.get("best_streak", 0)),
    )


class SettingsFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._is_writable = True
        self._base = Settings()  # this window's settings, without the pending changes
        self._pending: dict[str, Any] = {}  # changed fields that are not written yet
        self.error_message = ""  # why the file was not used

    def load_settings(self) -> Settings:
        """Return the stored settings, or the defaults if the file is missing or unusable.

        An unusable file sets `error_message`, and a corrupt one is renamed.
        """
        self._base = self._load_stored()
        return self._base

    def update_settings(self, **changes: Any) -> None:
        """Merge `changes` into the file's current contents, which another window may have changed.

        Raises `OSError`. Changes that are not written stay pending, and are retried with the next.
        """
        self._pending |= changes
        settings = _merge_changes(self._load_stored(), self._base, self._pending)
        if self._is_writable:
            write_atomically(self._path, encode_settings(settings), fsync=False)
            self._base, self._pending = replace(self._base, **self._pending), {}

    def flush(self) -> None:
        """Retry the pending changes, if there are any. Does not raise."""
        if self._pending:
            with suppress(OSError):
                self.update_settings()

    def _load_stored(self) -> Settings:
        self._is_writable = True
        try:
            return self._read_settings()
        except SettingsVersionError as error:
            self._is_writable = False
            self.error_message = f"Your settings are left as they are, and not used: {error}."
        except FileError as error:
            self.error_message = (
                f"Your settings could not be read ({error}). {self._rename_damaged_file()}"
            )
        return Settings()

    def _read_settings(self) -> Settings:
        """Decode the file, or return the defaults if it is missing.

        Raise `FileError` if it is invalid.
        """
        with suppress(OSError):
            if self._path.is_file():
                return decode_settings(read_with_limit(self._path, _MAX_BYTES))
        return Settings()

    def _rename_damaged_file(self) -> str:
        """Rename the file to an unused `.damaged` name, or failing that disable writing.

        Return a message for the user.
        """
        candidate_paths = (self._path.with_suffix(f".damaged{n or ''}") for n in range(1000))
        try:
            backup_path = next(
                (candidate for candidate in candidate_paths if not candidate.exists()), None
            )
            if backup_path:
                self._path.rename(backup_path)
                return f"The file is now {backup_path.name}."
        except OSError:
            pass
        self._is_writable = False
        return "They are not used."
