"""Prompt cards, and the packs that hold them."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

type CardKind = Literal[
    "name", "thing", "speech", "excuse", "slogan", "last_words", "advice", "headline",
    "question", "activity", "gap",
]  # fmt: skip


class Card(Struct, frozen=True, forbid_unknown_fields=True, cache_hash=True, omit_defaults=True):
    """A prompt, with the answers and answer templates (`frames`) that bots use and the judge learns
    from.
    """

    prompt: str
    kind: CardKind | None = None
    answers: tuple[str, ...] = ()
    frames: tuple[str, ...] = ()
    good: tuple[str, ...] = ()  # more answers, rated mildly funny
    great: tuple[str, ...] = ()  # more answers, rated very funny
    obvious: tuple[str, ...] = ()  # what everybody thinks of first; bots never use them

    @property
    def examples(self) -> tuple[str, ...]:
        """Every literal answer that bots may use, the best first."""
        return self.great + self.good + self.answers


class Pack(Struct, frozen=True):
    """Cards on one theme."""

    id: str
    name: str
    description: str
    cards: tuple[Card, ...]
    path: Path | None = None  # of its file
    is_built_in: bool = False
    is_room_pack: bool = False  # written in one room, and dealt there before other packs
    warnings: tuple[str, ...] = ()  # how ambiguous parts of its file were parsed


def normalize_prompt(prompt: str) -> str:
    """Return a key that is equal for prompts that differ only in case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", prompt.casefold()) or prompt


def compute_pack_digest(pack: Pack) -> str:
    """Return a hash that identifies the pack's cards without revealing them, or "" for a built-in
    pack.
    """
    if pack.is_built_in:
        return ""
    return hashlib.sha256(msgspec.json.encode((pack.is_room_pack, pack.cards))).hexdigest()[:24]


def compute_pack_digests(packs: Sequence[Pack]) -> tuple[str, ...]:
    """Return a digest for each pack, or an empty tuple if every pack is built in."""
    return () if all(pack.is_built_in for pack in packs) else tuple(map(compute_pack_digest, packs))
