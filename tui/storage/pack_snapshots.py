"""Snapshots of the packs that games were dealt from, so that a saved game keeps its cards.

A replay refers to a snapshot only by its digest, so sharing the replay discloses no cards.
"""

import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from ai.game_setup import GameSetup, WordsSetup
from engine.errors import FileError
from engine.events import Event, GameStarted
from engine.files import read_with_limit, write_atomically
from engine.words.cards import Card, Pack, compute_pack_digest
from engine.words.pack_loader import MAX_PACK_BYTES
from tui.storage.pack_catalog import PackCatalog
from tui.storage.paths import (
    get_data_directory,
    get_pack_snapshot_directory,
    get_replay_directory,
    get_server_cards_directory,
)

VERSION = 1

_DIGEST_PATTERN = "[0-9a-f]{24}"
_MAX_SNAPSHOT_BYTES = 20 * MAX_PACK_BYTES  # a pack of very short prompts is larger as JSON
_MAX_HEADER_BYTES = 200_000  # longer than any replay's first line
# A room between games may still need a snapshot for this long.
_RETENTION_SECONDS = 2 * 24 * 3600


class _PackSnapshot(Struct):
    version: int
    id: str
    name: str
    about: str
    is_room_pack: bool = msgspec.field(name="tonight")
    path: bytes  # of the pack's source file; empty if it had none
    cards: tuple[Card, ...]


def save_pack_snapshots(setup: GameSetup, on_failure: Callable[[str], object]) -> None:
    """Write a snapshot of each pack in `setup` that is not built in.

    Call `on_failure` with a message for each that fails.
    """
    for pack in setup.packs if isinstance(setup, WordsSetup) else ():
        if pack.is_built_in:
            continue
        source_path = os.fsencode(pack.path or "")
        snapshot = _PackSnapshot(
            VERSION,
            pack.id,
            pack.name,
            pack.description,
            pack.is_room_pack,
            source_path,
            pack.cards,
        )
        try:
            write_atomically(
                _get_snapshot_path(compute_pack_digest(pack)),
                msgspec.json.encode(snapshot),
                fsync=False,
            )
        except OSError as error:
            on_failure(f"The cards of {pack.name} cannot be saved with the game: {error.strerror}.")


def load_packs_for_replay(
    header: Event,
    pack_catalog: PackCatalog,
    user_id: str | None = None,
    *,
    for_review: bool = False,
) -> tuple[Pack, ...]:
    """Return the catalog's packs, plus the snapshots that the replay's `header` refers to.

    If `user_id` is given, the snapshots are included only if that user played in the game.
    `for_review` overrides `pack_catalog.excludes_personal`, since a review shows only the drawn
    cards.
    """
    assert isinstance(header, GameStarted)
    if not header.table or (user_id and user_id not in header.table.user_ids):
        return pack_catalog.packs
    excludes_personal = pack_catalog.excludes_personal and not for_review
    snapshots = (
        load_pack_snapshot(each, excludes_personal)
        for each in dict.fromkeys(header.table.pack_digests)
    )
    return (*pack_catalog.packs, *filter(None, snapshots))


def load_pack_snapshot(pack_digest: str, excludes_personal: bool = False) -> Pack | None:
    """Return the pack with `pack_digest`, or None if its snapshot is missing or corrupt.

    With `excludes_personal`, also return None if it was copied from a file outside server/cards/.
    """
    if not re.fullmatch(_DIGEST_PATTERN, pack_digest):
        return None
    try:
        snapshot = msgspec.json.decode(
            read_with_limit(_get_snapshot_path(pack_digest), _MAX_SNAPSHOT_BYTES),
            type=_PackSnapshot,
        )
    except FileError, ValueError, RecursionError:
        return None
    origin = Path(os.fsdecode(snapshot.path))
    # The match is relative, since the data directory may have been restored elsewhere.
    is_server_pack = origin.parent.match(
        str(get_server_cards_directory().relative_to(get_data_directory()))
    )
    if excludes_personal and snapshot.path and not is_server_pack:
        return None
    path = origin if snapshot.path and os.path.lexists(origin) else None
    pack = Pack(
        snapshot.id,
        snapshot.name,
        snapshot.about,
        snapshot.cards,
        path,
        is_room_pack=snapshot.is_room_pack,
    )
    return pack if compute_pack_digest(pack) == pack_digest else None


def list_snapshot_files() -> list[Path]:
    return sorted(get_pack_snapshot_directory().glob("*.json"))


def delete_unused_snapshots() -> None:
    """Delete the old snapshots that no replay refers to.

    This reads every replay's header, so it can be slow.
    """
    with suppress(OSError):  # on an error, the remaining snapshots are kept
        cutoff_time = time.time() - _RETENTION_SECONDS
        unused_paths = {
            path.stem: path for path in list_snapshot_files() if path.stat().st_mtime < cutoff_time
        }
        for replay_path in get_replay_directory().iterdir() if unused_paths else ():
            if replay_path.is_file():
                with replay_path.open("rb") as file:
                    for referenced_digest in re.findall(
                        _DIGEST_PATTERN.encode(), file.readline(_MAX_HEADER_BYTES)
                    ):
                        unused_paths.pop(referenced_digest.decode(), None)
        for path in unused_paths.values():
            # Check again, as a game may have started with it since.
            if path.stat().st_mtime < cutoff_time:
                path.unlink()


def _get_snapshot_path(pack_digest: str) -> Path:
    return get_pack_snapshot_directory() / f"{pack_digest}.json"
