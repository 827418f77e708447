"""The authorized_keys file of an invitation-only server, which may be edited while the
server runs.
"""

import logging
import re
from collections.abc import Iterator
from pathlib import Path

import asyncssh

from engine.text import collapse_whitespace, convert_to_utf8
from tui.ssh import internals
from tui.transport.protocol import ServerStartError

log = logging.getLogger(__name__)

_MAX_FILE_MEGABYTES = 4
_MAX_LOGGED_ERRORS = 20
_ENTRY_PATTERN = re.compile(
    r"-{4,5} ?BEGIN .*\n(?:(?!-{4,5} ?BEGIN ).*\n)*?-{4,5} ?END .*"
    r"|PuTTY-User-Key-File.*\n(?:(?!PuTTY-).*\n)*?Private-MAC.*"
    r"|\S.*"
)
# The options of sshd(8). asyncssh accepts any other, so a misspelled `from` would restrict nothing.
_OPTION_PATTERN = re.compile(
    r"(no-)?((agent|port|x11)-forwarding|pty|user-rc|(touch|verify)-required)"
    r"|command|environment|expiry-time|from|permitlisten|permitopen|principals|restrict|tunnel"
)


class AuthorizedKeys:
    def __init__(self, path: Path) -> None:
        """Load the file at `path`.

        Raise `ServerStartError` unless it has at least one valid key.
        """
        self._path = path
        self._loaded_bytes: bytes | None = None
        self._entries: list[asyncssh.SSHAuthorizedKeys] = []
        self._reload_entries()

    def is_authorized(self, key: asyncssh.SSHKey, address: str) -> bool:
        """Reload the file and return whether `key` may log in from `address`.

        If the file is unusable, no key may.
        """
        try:
            self._reload_entries()
        except ServerStartError as error:
            log.error("Nobody can log in: %s", error)
            return False
        return any(entry.validate(key, address, address) is not None for entry in self._entries)

    def _reload_entries(self) -> None:
        """Read the file and, if it has changed, parse its entries and log the invalid ones.

        Raise `ServerStartError` if it is unreadable, too large or has no valid entry.
        """
        try:
            with self._path.open("rb") as file:
                data = file.read(_MAX_FILE_MEGABYTES * 10**6 + 1)
        except OSError as error:
            raise ServerStartError(f"{self._path}: {error.strerror or error}") from error
        if len(data) > _MAX_FILE_MEGABYTES * 10**6:
            raise ServerStartError(
                f"{self._path}: it is over the limit of {_MAX_FILE_MEGABYTES} MB."
            )
        if data == self._loaded_bytes:
            return
        entries, error_messages = [], []
        for line_number, text in _iter_entries(data):
            try:
                entries.append(_parse_entry(text))
            except ValueError as error:
                error_messages.append(
                    f"line {line_number} is left out: {collapse_whitespace(str(error))[:100]}"
                )
        if not entries:
            raise ServerStartError(
                "; ".join([f"{self._path}: it invites nobody", *error_messages[:1]]) + "."
            )
        self._loaded_bytes, self._entries = data, entries
        for error_message in error_messages[:_MAX_LOGGED_ERRORS]:
            log.warning("%s: %s.", self._path, error_message)
        if unlogged_errors := error_messages[_MAX_LOGGED_ERRORS:]:
            log.warning("%s: %d more are left out.", self._path, len(unlogged_errors))


def _iter_entries(data: bytes) -> Iterator[tuple[int, str]]:
    """Yield the line number and text of each authorized_keys entry, skipping comments.

    A multi-line key is one entry.
    """
    text = "\n".join(
        line.strip().decode(errors="replace") for line in convert_to_utf8(data).splitlines()
    )
    line_number, counted_offset = 1, 0
    for entry in _ENTRY_PATTERN.finditer(text):
        line_number, counted_offset = (
            line_number + text.count("\n", counted_offset, entry.start()),
            entry.start(),
        )
        if not entry[0].startswith("#"):
            yield line_number, entry[0]


def _parse_entry(text: str) -> asyncssh.SSHAuthorizedKeys:
    """Parse one authorized_keys entry.

    Raise `ValueError`, with the reason, for a private key, a certificate, an unknown option or
    malformed text.
    """
    if re.match(r"PuTTY-User-Key-File|-+ ?BEGIN .*PRIVATE KEY", text):
        raise ValueError("it is a private key; ask its owner for the public one")
    try:
        if "\n" in text:  # the format in which PuTTY saves a public key
            key = asyncssh.import_public_key(text + "\n")
            key.set_comment(None)
            text = key.export_public_key().decode()
        entry = asyncssh.import_authorized_keys(text)
    except ValueError as error:
        if isinstance(error, asyncssh.KeyImportError) or "No valid entries" in str(error):
            raise ValueError("it is not a public key as in ~/.ssh/authorized_keys") from error
        raise  # its message names the invalid option
    if (options := internals.get_plain_key_options(entry)) is None:
        raise ValueError("certificates are not supported; list each person's own key")
    for option in options:
        if not _OPTION_PATTERN.fullmatch(option):
            raise ValueError(f"there is no option {option}")
    return entry
