"""Editing, naming, moving and archiving pack files.

Each edit applies to the file's current contents, and is verified by parsing before it is written.
"""

import os
import re
import shutil
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import override

from engine.errors import FileError
from engine.files import create_private_directory, read_with_limit, write_atomically
from engine.text import collapse_whitespace
from engine.words.pack_loader import MAX_PACK_BYTES, parse_pack_bytes
from engine.words.packs import load_builtin_packs
from engine.words.parse_result import PackFormat, ParseResult
from tui.storage.card_store import (
    CardEdit,
    Cards,
    CardStore,
    CardStoreAction,
    EditResult,
    apply_card_edits,
)
from tui.storage.pack_text import (
    can_edit_toml_text,
    edit_plain_text,
    edit_toml_text,
    format_empty_pack,
    set_pack_name,
)
from tui.storage.paths import get_cards_directory, get_data_directory

MAX_PACK_NAME_LENGTH = 40
ARCHIVE_DIRECTORY_NAME = (
    "old"  # a subdirectory of the cards directory, for deleted and converted packs
)

_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def validate_pack_name(text: str) -> str:
    """Return `text` with whitespace collapsed.

    Raise `FileError` unless it has 1 to `MAX_PACK_NAME_LENGTH` characters.
    """
    name = collapse_whitespace(text)
    if not 1 <= len(name) <= MAX_PACK_NAME_LENGTH:
        raise FileError(f"a pack's name has 1 to {MAX_PACK_NAME_LENGTH} characters")
    return name


def choose_unused_path(name: str, suffix: str, directory: Path | None = None) -> Path:
    """Return an unused path made from the words of `name`, in `directory` or by default the cards
    directory.

    A game identifies a pack by its file stem, so the stem differs from every other file's and
    built-in pack's.
    """
    directory = directory or get_cards_directory()
    stem = " ".join(re.findall(r"\w[\w'-]*", name))[:MAX_PACK_NAME_LENGTH].strip() or "cards"
    used_stems = {pack.id for pack in load_builtin_packs()}
    used_stems |= {path.stem.casefold() for path in directory.glob("*")}
    stems = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    unused_stems = (
        candidate
        for candidate in stems
        if candidate.casefold() not in used_stems and not _WINDOWS_DEVICE.fullmatch(candidate)
    )
    return directory / (next(unused_stems) + suffix)


def archive_pack_file(path: Path) -> Path:
    """Move `path` to the archive directory, where it is kept but not loaded, and return its new
    path.
    """
    archive_directory = get_cards_directory() / ARCHIVE_DIRECTORY_NAME
    create_private_directory(archive_directory)
    return move_file(path, choose_unused_path(path.stem, path.suffix, archive_directory))


def move_file(source: Path, destination: Path) -> Path:
    """Move `source` to `destination`, and return `destination`.

    Raise `FileError` if that already exists.
    """
    if os.path.lexists(destination):
        raise FileError(f"there is another {destination.name} now")
    if (
        source.is_symlink() and source.parent != destination.parent
    ):  # a relative symlink would dangle
        destination.symlink_to(os.path.realpath(source))
        source.unlink()
    else:
        shutil.move(source, destination)
    return destination


_BOM = "\ufeff"


class ConversionRequiredError(FileError):
    """The change cannot be written in the file's current format."""


class FileCardStore(CardStore):
    """The cards in one pack file. A pack with no cards has no file."""

    is_on_disk = True

    def __init__(self, path: Path, name: str = "") -> None:
        self.path, self.name = path, name or collapse_whitespace(path.stem)
        self._data: bytes | None = None
        self._cards: Cards = ()
        self._file_kind = PackFormat.TOML if path.suffix.lower() == ".toml" else PackFormat.TEXT
        self._about = self._parse_error = ""
        self._may_convert = False

    @classmethod
    def from_file(cls, path: Path) -> FileCardStore:
        """Return a store with the cards of the pack file at `path` loaded."""
        store = cls(path)
        store.reload_cards()
        return store

    @classmethod
    def create_empty(cls, name: str) -> FileCardStore:
        """Return a store for a new TOML pack called `name`.

        Its file is created when the first card is added.
        """
        name = validate_pack_name(name)
        return cls(choose_unused_path(name.lower().replace(" ", "-"), ".toml"), name)

    @property
    @override
    def cards(self) -> Cards:
        return self._cards

    @property
    def conversion_description(self) -> str:
        """A sentence that tells the user what `convert_to_toml` would do."""
        outcome_text = (
            f"moves to cards/{ARCHIVE_DIRECTORY_NAME}"
            if self._is_in_catalog_directory
            else "stays as it is"
        )
        return f"The cards go into a new pack, and {self._file_name} {outcome_text}."

    @override
    def get_actions(self) -> Iterable[CardStoreAction]:
        if self._may_convert:
            yield CardStoreAction("ctrl+o", "convert", self.convert_to_toml)

    @override
    def reload_cards(self) -> None:
        with self._translate_os_errors():
            data = read_with_limit(self.path, MAX_PACK_BYTES) if self.path.is_file() else None
        if data == self._data:
            return
        self._set_contents(data, None if data is None else parse_pack_bytes(data, self.path.name))
        if self._parse_error:
            self.read_only_reason = f"{self._file_name} cannot be read: {self._parse_error}"
        elif not self._can_edit():
            self.read_only_reason = (
                f"To change this file here, convert it. {self.conversion_description}"
            )
            self._may_convert = True

    @override
    def apply_edits(self, edits: Sequence[CardEdit]) -> EditResult:
        with self._translate_os_errors():
            previous_data = self._data
            self.reload_cards()
            message = f"{self._file_name} had been changed elsewhere." * (
                self._data != previous_data
            )
            if self.read_only_reason:
                raise (ConversionRequiredError if self._may_convert else FileError)(
                    self.read_only_reason
                )
            expected_cards = apply_card_edits(self.cards, edits)
            if not expected_cards:
                return self.delete_pack()
            edit_text = edit_toml_text if self._file_kind is PackFormat.TOML else edit_plain_text
            return EditResult(
                self._update_file(partial(edit_text, edits=edits), expected_cards),
                message,
            )

    def rename_pack(self, name: str) -> EditResult:
        """Set the `name` field of an editable TOML pack.

        Any other pack is named after its file, so the file is renamed.
        """
        name = validate_pack_name(name)
        with self._translate_os_errors():
            self.reload_cards()
            if self._file_kind is PackFormat.TOML and not self.read_only_reason:
                return EditResult(self._update_file(partial(set_pack_name, name=name), self.cards))
            old_path = self.path
            self.path = move_file(
                old_path, choose_unused_path(name, old_path.suffix, old_path.parent)
            )
        return EditResult(partial(self._undo_move, self.path, old_path))

    def delete_pack(self) -> EditResult:
        """Move the pack file to the archive directory, and return the means to undo that."""
        with self._translate_os_errors():
            archived_path = archive_pack_file(self.path)
        self._set_contents(None, None)
        return EditResult(partial(self._undo_move, archived_path, self.path))

    def convert_to_toml(self) -> str:
        """Write the cards to a new TOML pack in the cards directory, and return a status message.

        The original file is archived if it is in the pack catalog's directories.
        """
        with self._translate_os_errors():
            self.reload_cards()
            if self._parse_error:
                raise FileError(self.read_only_reason)
            text = format_empty_pack(self.name, self._about)
            data = edit_toml_text(text, [CardEdit(None, card) for card in self.cards]).encode()
            if errors := parse_pack_bytes(data, "pack.toml").errors:
                raise FileError(f"it cannot be converted: {errors[0].message}")
            archived_path = archive_pack_file(self.path) if self._is_in_catalog_directory else None
            try:
                write_atomically(path := choose_unused_path(self.path.stem, ".toml"), data)
            except OSError:
                if archived_path:
                    move_file(archived_path, self.path)
                raise
        self.path = path
        self.reload_cards()
        return f"The cards are now in {self._file_name}."

    @property
    def _file_name(self) -> str:
        return collapse_whitespace(self.path.name)

    @property
    def _is_in_catalog_directory(self) -> bool:
        return self.path.parent.resolve() in (
            get_cards_directory().resolve(),
            get_data_directory().resolve(),
        )

    def _set_contents(self, data: bytes | None, parse_result: ParseResult | None) -> None:
        """Update the cached bytes, cards and metadata from a parsed file.

        None means that the file does not exist.
        """
        self._data, self._cards = data, parse_result.cards if parse_result else ()
        self._parse_error = (
            str(parse_result.errors[0]) if parse_result and parse_result.errors else ""
        )
        self.read_only_reason, self._may_convert = "", False
        if parse_result:
            self._file_kind, self._about = parse_result.format, parse_result.description
            self.name = parse_result.name or self.name

    def _can_edit(self) -> bool:
        """Return whether the file is UTF-8 plain text or TOML that can be edited without
        conversion.
        """
        with suppress(UnicodeDecodeError):
            text, _ = _decode_text(self._data or b"")
            is_toml = self._file_kind is PackFormat.TOML
            return can_edit_toml_text(text) if is_toml else self._file_kind is PackFormat.TEXT
        return False

    def _update_file(
        self, transform: Callable[[str], str], expected_cards: Cards
    ) -> Callable[[], None]:
        """Apply `transform` to the file's text, write the result, and return a function that undoes
        it.

        Raise `ConversionRequiredError`, writing nothing, if the result does not parse to
        `expected_cards`.
        """
        previous_data = self._data
        initial_text = format_empty_pack(self.name) if self._file_kind is PackFormat.TOML else ""
        text, encode_text = _decode_text(
            initial_text.encode() if previous_data is None else previous_data
        )
        data = encode_text(transform(text))
        if len(data) > MAX_PACK_BYTES:
            raise FileError("a pack holds at most 1 MB, and this one is full")
        parse_result = parse_pack_bytes(data, self.path.name)
        if parse_result.errors or parse_result.cards != expected_cards:
            self._may_convert = True
            raise ConversionRequiredError(
                f"That would be misread in {self._file_name}. Convert it first."
            )
        self._write_file(data)
        self._set_contents(data, parse_result)
        return partial(self._undo_file_update, previous_data, data)

    def _write_file(self, data: bytes) -> None:
        """Replace the file atomically with `data`. Raise `FileError` if it is read-only."""
        # An atomic replace needs no write permission on the file, so its mode is checked
        # explicitly.
        if self._data is not None and not self.path.stat().st_mode & stat.S_IWUSR:
            raise FileError(f"Not saved: {self._file_name} is read-only.")
        write_atomically(self.path, data)

    def _undo_file_update(self, previous_data: bytes | None, written_data: bytes) -> None:
        """Restore `previous_data`, or delete the file if that is None.

        Raise `FileError` if it no longer contains `written_data`.
        """
        with self._translate_os_errors():
            self.reload_cards()
            if self._data != written_data:
                raise FileError(
                    f"{self._file_name} has been changed elsewhere, so this cannot be undone."
                )
            if previous_data is None:
                self.path.unlink()
            else:
                self._write_file(previous_data)
            self.reload_cards()

    def _undo_move(self, current_path: Path, original_path: Path) -> None:
        """Move the pack file from `current_path` back to `original_path`, and reload it."""
        with self._translate_os_errors():
            self.path = move_file(current_path, original_path)
            with suppress(FileError):  # the move succeeded, even if the file cannot be read
                self.reload_cards()

    @contextmanager
    def _translate_os_errors(self) -> Iterator[None]:
        """Re-raise an `OSError` from the `with` block as a `FileError` with a "Not saved"
        message.
        """
        try:
            yield
        except OSError as error:
            raise FileError(f"Not saved: {error.strerror or error} ({self._file_name}).") from error


def _decode_text(data: bytes) -> tuple[str, Callable[[str], bytes]]:
    """Return `data` as text with no BOM and LF line endings, and an encoder that restores the
    original BOM and endings.
    """
    text = data.decode()
    bom = _BOM if text.startswith(_BOM) else ""
    line_ending = "\r\n" if 0 < text.count("\n") == text.count("\r\n") else "\n"
    normalized_text = text.removeprefix(bom).replace(line_ending, "\n")
    return normalized_text, lambda text: (bom + text.replace("\n", line_ending)).encode()
