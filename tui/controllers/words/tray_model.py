"""The model of a human's tray and rack during a race: the typed text, and the position of each
tile.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from random import Random

from engine.errors import Illegal
from engine.text import normalize_punctuation
from engine.words.tiles import (
    BLANK,
    BLANKS_PER_RACK,
    check_answer_length,
    choose_tiles_with_unlimited_blanks,
    extract_tile_characters,
    needs_tile,
    normalize_answer,
)
from tui.controllers.text_field import LineBuffer

NO_TILE = "?"  # marks a character without a tile in `TrayModel.assigned_tiles`
_VOWELS = "AEIOU"


def sort_and_add_blanks(rack: str) -> str:
    """Return the tiles of `rack` in alphabetical order, followed by the blanks."""
    return "".join(sorted(rack)) + BLANK * BLANKS_PER_RACK


class TrayModel:
    """A tray and its rack. The tray holds the typed text, including letters that the rack lacks.

    An edit that could never be a valid answer raises `Illegal` and changes nothing.
    """

    def __init__(self, rack: str, turning: bool, draft: str = "") -> None:
        self.rack = rack
        self.turning = turning
        self._all_tiles = sort_and_add_blanks(rack)
        self._slot_order = list(range(len(self._all_tiles)))  # the tile index in each rack slot
        # The tiles in the tray, in the order they left the rack.
        self._tray_indexes: list[int] = []
        self.line = LineBuffer()
        self.assigned_tiles = ""  # for each letter and digit, its tile or NO_TILE
        self.tiles = ""  # the tiles that have left the rack
        self.missing_letters = ""  # the letters and digits that have no tile
        self.set_line(LineBuffer.from_text(draft))

    @classmethod
    def from_draft(cls, rack: str, turning: bool, draft: str) -> TrayModel:
        """Return a tray that holds `draft`, or an empty one if `rack` cannot spell it: the rules do
        not validate recorded drafts.
        """
        try:
            tray = cls(rack, turning, draft)
        except Illegal:
            return cls(rack, turning)
        return cls(rack, turning) if tray.missing_letters else tray

    @property
    def slots(self) -> str:
        """The rack's tiles in display order, with a space for each tile that is in the tray."""
        return "".join(
            " " if i in self._tray_indexes else self._all_tiles[i] for i in self._slot_order
        )

    @property
    def truncated_text(self) -> str:
        """The whole words before the first letter without a tile or, if there are none, the text
        without such letters.
        """
        assigned = iter(self.assigned_tiles)
        marked = "".join(
            "\0" if needs_tile(char) and next(assigned) == NO_TILE else char
            for char in self.line.text
        )
        words = marked.partition("\0")[0].rpartition(" ")[0].rstrip(" ,;:-")
        return (
            words if extract_tile_characters(words) else " ".join(marked.replace("\0", "").split())
        )

    def iter_accessible_text(self) -> Iterator[str]:
        """Yield lines that describe the rack and the tray, for a screen reader."""
        yield f"Your rack: {' '.join(self._all_tiles).replace(BLANK, 'blank')}"
        yield f"Your answer: {self.line.text}"
        if self.missing_letters:
            yield f"No tiles for: {' '.join(self.missing_letters)}"

    def insert_text(self, text: str) -> None:
        """Normalize `text` and insert it at the cursor."""
        self.set_line(self.line.with_inserted(normalize_answer(normalize_punctuation(text))))

    def move_tile_to_tray(self, slot: int) -> None:
        """Insert the tile in rack slot `slot` at the cursor, taking that tile rather than another
        with the same letter.
        """
        tile_index = self._slot_order[slot]
        self.set_line(
            self.line.with_inserted(self._all_tiles[tile_index]), preferred_tile_index=tile_index
        )

    def set_line(self, line: LineBuffer, preferred_tile_index: int | None = None) -> None:
        """Replace the tray's text and cursor with `line`, and reassign the tiles.

        Raise `Illegal` if it is too long.

        Among equal tiles in the rack, the one at `preferred_tile_index` is taken first.
        """
        check_answer_length(line.text)
        self.line, self.missing_letters = line, ""
        self.assigned_tiles = self.tiles = choose_tiles_with_unlimited_blanks(
            line.text, self.rack, self.turning
        )
        if self.assigned_tiles.count(BLANK) > BLANKS_PER_RACK:
            self.assigned_tiles = self.assigned_tiles.replace(BLANK, NO_TILE).replace(
                NO_TILE, BLANK, BLANKS_PER_RACK
            )
            self.tiles = self.assigned_tiles.replace(NO_TILE, "")
            letters = zip(extract_tile_characters(line.text), self.assigned_tiles, strict=True)
            self.missing_letters = "".join(char for char, tile in letters if tile == NO_TILE)
        # Tiles already in the tray stay there, so that the gaps in the rack never jump.
        needed_counts = Counter(self.tiles)
        candidates = dict.fromkeys([*self._tray_indexes, preferred_tile_index, *self._slot_order])
        self._tray_indexes = []
        for tile_index in candidates:
            if tile_index is not None and needed_counts[self._all_tiles[tile_index]]:
                needed_counts[self._all_tiles[tile_index]] -= 1
                self._tray_indexes.append(tile_index)

    def get_layout(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """Return the piece in each slot of the rack, and the pieces that are in the tray."""
        return tuple(self._slot_order), tuple(self._tray_indexes)

    def restore_layout(self, order: Iterable[int], taken: Iterable[int], line: LineBuffer) -> None:
        """Restore a result of `get_layout` for the same rack, with `line` in the tray."""
        self._slot_order, self._tray_indexes = list(order), list(taken)
        self.set_line(line)

    def shuffle_rack(self, rng: Random) -> None:
        """Shuffle the rack's letters, leaving the blanks at the end."""
        letters = self._slot_order[:-BLANKS_PER_RACK]
        rng.shuffle(letters)
        self._slot_order[:-BLANKS_PER_RACK] = letters

    def sort_rack(self) -> None:
        """Sort the rack alphabetically or, if it already is, with the vowels first."""
        alphabetical = sorted(self._slot_order)
        vowels_first = sorted(
            alphabetical, key=lambda tile_index: self._all_tiles[tile_index] not in _VOWELS
        )
        self._slot_order = vowels_first if self._slot_order == alphabetical else alphabetical
