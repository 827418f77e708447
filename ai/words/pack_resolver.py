"""Resolves the packs that a recorded game was dealt from."""

from collections.abc import Sequence

from engine.events import LogEntry, TableInfo
from engine.text import join_names
from engine.words.cards import Pack, compute_pack_digest
from engine.words.events import PromptDrawn
from engine.words.packs import load_builtin_packs

# The packs, and warnings about changed or missing ones.
type ResolvedPacks = tuple[list[Pack], list[str]]


def resolve_packs(
    info: TableInfo, entries: Sequence[LogEntry], available_packs: Sequence[Pack]
) -> ResolvedPacks:
    """Return the packs that a recorded game used, among `available_packs` and the built-in ones.

    The list is never empty: built-in packs replace missing ones, with a warning.
    """
    custom_packs = [pack for pack in available_packs if not pack.is_built_in]
    drawn_prompts = {
        entry.event.prompt for entry in entries if isinstance(entry.event, PromptDrawn)
    }
    if len(info.pack_digests) == len(info.packs) > 0:
        return _resolve_by_digest(info, custom_packs)
    return _resolve_by_name(info.packs, drawn_prompts, custom_packs)


def _resolve_by_digest(info: TableInfo, custom_packs: list[Pack]) -> ResolvedPacks:
    """Resolve each of `info.packs` by content digest, or else by name with a warning."""
    by_digest = {compute_pack_digest(pack): pack for pack in custom_packs}
    packs, changed, missing = [], [], []
    for name, recorded_digest in zip(info.packs, info.pack_digests, strict=True):
        name_matches = (
            pack
            for pack in (custom_packs if recorded_digest else load_builtin_packs())
            if pack.id == name
        )
        if pack := by_digest.get(recorded_digest) or next(name_matches, None):
            packs.append(pack)
            changed += [name] if recorded_digest and recorded_digest not in by_digest else []
        else:
            missing.append(name)
    warnings = [f"The cards of {join_names(changed)} have changed since this game began."] * bool(
        changed
    )
    if missing:
        warnings.append(
            f"The cards of {join_names(missing)} are not here, so the built-in deck is used."
        )
    return _add_built_in_packs(packs) if missing else packs, warnings


def _resolve_by_name(
    names: Sequence[str], drawn_prompts: set[str], custom_packs: list[Pack]
) -> ResolvedPacks:
    """Resolve packs by name, for a game with no digests: built-in packs only, or an older save.

    In an older save a built-in pack's name may mean a custom pack; `drawn_prompts` decides.
    """
    packs = [pack for pack in load_builtin_packs() if pack.id in names]
    built_in, unmatched_prompts = (
        {pack.id for pack in packs},
        drawn_prompts - _collect_prompts(packs),
    )
    for pack in custom_packs:
        name_count = names.count(pack.id)
        if name_count > (pack.id in built_in):
            packs.append(pack)
        elif name_count and unmatched_prompts & _collect_prompts([pack]):
            packs = [pack if other.id == pack.id else other for other in packs]
    advice = "To play on with them, put their file in the cards folder."
    if missing := [name for name in names if name not in {pack.id for pack in packs}]:
        problem = f"This older save has no copy of the cards of {join_names(missing)}"
        return _add_built_in_packs(packs), [f"{problem}, so the built-in deck is used. {advice}"]
    if packs and drawn_prompts - _collect_prompts(packs):
        return packs, [
            f"This game began with other cards than those now in {join_names([*names])}."
        ]
    return packs or list(load_builtin_packs()), []


def _add_built_in_packs(packs: list[Pack]) -> list[Pack]:
    """Return `packs` followed by every built-in pack that is not among them."""
    return packs + [pack for pack in load_builtin_packs() if pack not in packs]


def _collect_prompts(packs: Sequence[Pack]) -> set[str]:
    return {card.prompt for pack in packs for card in pack.cards}
