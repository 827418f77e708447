"""An index of all of a card's answers, for finding those that a rack can spell."""

import string
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.words.answer_templates import expand_template
from engine.words.cards import Card
from engine.words.tiles import BLANKS_PER_RACK, MAX_ANSWER_LENGTH, TURNED_FROM
from engine.words.word_lists import WORD_LISTS

NO_TEMPLATE = -1  # the template index of a literal answer

# Wit relative to a card's plain answers. A template was graded as a whole, so its expansions vary
# in quality.
TEMPLATE_WIT, GOOD_WIT, GREAT_WIT = 0.6, 1.0, 1.5

_SYMBOLS = string.ascii_uppercase + string.digits
_NO_TILE_COLUMN = len(_SYMBOLS)


def _build_column_map(turning: bool) -> NDArray[np.intp]:
    """Return the tile-count column for each byte value.

    With `turning`, tiles that can be turned into each other share a column.
    """
    columns = np.full(256, _NO_TILE_COLUMN)
    for symbol in _SYMBOLS:
        equivalents = symbol + TURNED_FROM.get(symbol, "") if turning else symbol
        columns[ord(symbol)] = min(map(_SYMBOLS.index, equivalents))
    return columns


_COLUMNS = {turning: _build_column_map(turning) for turning in (False, True)}


def _count_tiles(texts: list[str], turning: bool) -> NDArray[np.int8]:
    """Return a matrix with one row of tile counts for each of `texts`."""
    symbols = np.frombuffer("".join(texts).encode("ascii"), np.uint8)
    rows = np.repeat(np.arange(len(texts)), [len(text) for text in texts])
    width = _NO_TILE_COLUMN + 1
    flat = np.bincount(rows * width + _COLUMNS[turning][symbols], minlength=len(texts) * width)
    return flat.reshape(-1, width)[:, :_NO_TILE_COLUMN].astype(np.int8)


class AnswerIndex:
    """A card's literal answers and template expansions, with parallel arrays that describe them."""

    def __init__(self, card: Card, turning: bool) -> None:
        template_by_text = {answer.upper(): NO_TEMPLATE for answer in card.examples}
        for index, template in enumerate(card.frames):
            for expansion in expand_template(template, WORD_LISTS):
                if len(expansion) <= MAX_ANSWER_LENGTH:
                    template_by_text.setdefault(expansion.upper(), index)
        self.texts = list(template_by_text)
        self.template_indices = np.array(list(template_by_text.values()), dtype=int)
        graded = dict.fromkeys(card.good, GOOD_WIT) | dict.fromkeys(card.great, GREAT_WIT)
        wit = {answer.upper(): grade for answer, grade in graded.items()}
        self.wit = np.array(
            [
                wit.get(text, 0 if template_index == NO_TEMPLATE else TEMPLATE_WIT)
                for text, template_index in template_by_text.items()
            ]
        )
        # In log-odds. Template expansions far outnumber literal answers, and would otherwise
        # dominate.
        expansion_counts = np.bincount(self.template_indices - NO_TEMPLATE)[
            self.template_indices - NO_TEMPLATE
        ]
        self.template_penalties = np.where(
            self.template_indices == NO_TEMPLATE, 0, np.log(expansion_counts)
        )
        self._turning = turning
        self._tile_counts = _count_tiles(self.texts, turning)
        self.tile_totals: NDArray[np.intp] = self._tile_counts.sum(axis=1)

    def count_blanks_needed(self, rack: str) -> NDArray[np.intp]:
        """Return how many blanks `rack` needs to spell each of `texts`.

        Exact for letters. It can underestimate for digits, which fewer tiles can make.
        """
        lacking = self._tile_counts - _count_tiles([rack], self._turning)
        needed: NDArray[np.intp] = np.maximum(lacking, 0).sum(axis=1)
        return needed

    def compute_spellable_mask(self, blanks_needed: NDArray[np.intp]) -> NDArray[np.bool_]:
        """Return a mask of the `texts` that need at most a rack's blanks and use a scoring tile."""
        return (blanks_needed <= BLANKS_PER_RACK) & (blanks_needed < self.tile_totals)


@lru_cache(maxsize=256)
def get_answer_index(card: Card, turning: bool) -> AnswerIndex:
    """Return the cached `AnswerIndex` of `card`."""
    return AnswerIndex(card, turning)
