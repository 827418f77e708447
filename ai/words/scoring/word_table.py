"""The word table: spellings, frequencies, vectors, common pairs and letter statistics."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

DATA_DIRECTORY = Path(__file__).parent / "data"
TABLE_FILE = DATA_DIRECTORY / "word_table.npz"
MAX_WORD_LENGTH = 16
ROW_BITS = 16
STEPS_PER_UNIT = 48  # of a stored vector; coarse steps compress well

type Vector = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class WordTable:
    """One row per word, most frequent first. A cost is a negative log probability, in bits."""

    spellings: NDArray[np.bytes_]
    costs: NDArray[np.float16]
    vectors: NDArray[np.int8]
    pairs: NDArray[np.uint32]  # common pairs of rows, by `compute_pair_key`, sorted
    letter_costs: NDArray[np.float32]  # of a letter after two others; 0 is the edge of a word

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word.decode(): row for row, word in enumerate(self.spellings)}

    def get_word(self, row: int) -> str:
        return str(self.spellings[row].decode())

    def is_pair(self, first: int, second: int) -> bool:
        """Return whether rows `first` and `second` are a common bigram, in that order."""
        key = np.uint32(compute_pair_key(first, second))
        return bool(self.pairs[self.pairs.searchsorted(key) % len(self.pairs)] == key)

    def get_vectors(self, rows: Sequence[int]) -> Vector:
        """Return the vectors of `rows`, of unit length to within quantization error."""
        return self.vectors.take(rows, axis=0).astype(np.float32) * np.float32(1 / STEPS_PER_UNIT)

    def save_arrays(self, path: Path) -> None:
        np.savez_compressed(path, **{part.name: getattr(self, part.name) for part in fields(self)})


def compute_pair_key(first: int, second: int) -> int:
    return first << ROW_BITS | second


def cache_once[T](factory: Callable[[], T]) -> Callable[[], T]:
    """Cache the result of `factory`. Concurrent callers block until the first call returns."""
    lock = threading.Lock()
    cached = cache(factory)

    def get_value() -> T:
        with lock:
            return cached()

    return get_value


@cache_once
def load_word_table() -> WordTable:
    with np.load(TABLE_FILE) as stored:
        return WordTable(**stored)
