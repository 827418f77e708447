"""The built-in card packs, one TOML file each."""

from copy import replace
from functools import cache
from pathlib import Path

from engine.words.cards import Pack
from engine.words.pack_loader import load_pack


@cache
def load_builtin_packs() -> tuple[Pack, ...]:
    """Return the built-in packs in file name order, cached after the first call."""
    paths = sorted(Path(__file__).parent.glob("*.toml"))
    return tuple(replace(load_pack(path), path=None, is_built_in=True) for path in paths)
