"""Tracks which bot lines were used in earlier games, so that unused ones are preferred."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import override

from msgspec import structs

from ai.characters import DialogueLines, count_line_uses, load_all_characters
from ai.words.remarks import load_shared_lines

_LATEST_SUFFIX = ".latest"  # key suffix for the bitmask of the last game that used a list


class LineHistory:
    def __init__(self, bitmasks: Mapping[str, int]) -> None:
        """`bitmasks` maps the name of each list of lines to a bitmask of its used lines."""
        self.bitmasks = bitmasks
        self._key = frozenset(bitmasks.items())

    @override
    def __eq__(self, other: object) -> bool:
        return isinstance(other, LineHistory) and self._key == other._key

    @override
    def __hash__(self) -> int:
        return hash(self._key)

    def build_used_lines(self, game_lines: Iterable[str]) -> list[str]:
        """Return the history plus `game_lines`, as `used_lines` for `choose_least_used_line`.

        The more recently a line was used, the more often it appears.
        """
        return [*self._earlier_lines, *3 * list(game_lines)]

    def compute_updated_bitmasks(self, game_lines: Sequence[str]) -> dict[str, int]:
        """Return a copy of `bitmasks` with `game_lines` marked as used.

        A list whose lines have all been used restarts from this game's lines.
        """
        bitmasks, used_lines = dict(self.bitmasks), ["\n".join(game_lines)]
        for name, choices in _load_line_lists().items():
            full_mask = (1 << len(choices)) - 1
            if game_mask := sum(
                count_line_uses(line, used_lines) << index for index, line in enumerate(choices)
            ):
                combined_mask = (bitmasks.get(name, 0) | game_mask) & full_mask
                bitmasks[name], bitmasks[name + _LATEST_SUFFIX] = (
                    game_mask if combined_mask == full_mask else combined_mask,
                    game_mask,
                )
        return bitmasks

    @cached_property
    def _earlier_lines(self) -> list[str]:
        return ["\n".join(self._iter_marked_lines(suffix)) for suffix in ("", _LATEST_SUFFIX)]

    def _iter_marked_lines(self, suffix: str) -> Iterator[str]:
        """Yield each line whose bit is set in the bitmask keyed by its list's name plus
        `suffix`.
        """
        for name, choices in _load_line_lists().items():
            bits = self.bitmasks.get(name + suffix, 0)
            yield from (line for index, line in enumerate(choices) if bits >> index & 1)


@cache
def _load_line_lists() -> Mapping[str, DialogueLines]:
    """Return every list of bot lines, keyed by "group.name"."""
    shared = load_shared_lines()
    groups = {name: structs.asdict(character) for name, character in load_all_characters().items()}
    groups |= {"won": shared.won, "lost": shared.lost, "anyone": {"pitches": shared.unsigned}}
    return {
        f"{group}.{name}": choices
        for group, members in groups.items()
        for name, choices in members.items()
        if isinstance(choices, tuple)
    }
