"""Reduced embeddings of example answers. Those of the built-in deck are precomputed."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from hashlib import shake_128
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ai.words.scoring.model import encode_text
from ai.words.scoring.segmentation import normalize_text
from ai.words.scoring.word_table import DATA_DIRECTORY, Vector, cache_once

EXAMPLES_FILE = DATA_DIRECTORY / "examples.npz"
STEPS_PER_UNIT = 127
MAX_ENCODED_EXAMPLES = 40  # per call, at about 2 ms each


@dataclass(frozen=True, eq=False)
class ExampleIndex:
    center: Vector
    axes: Vector
    keys: NDArray[np.uint64]  # by `hash_text`, sorted
    vectors: NDArray[np.int8]

    def project_embeddings(self, embeddings: Vector) -> Vector:
        """Center `embeddings`, project them onto `axes`, and scale them to unit length."""
        projected: Vector = (embeddings - self.center) @ self.axes
        lengths: Vector = np.linalg.norm(projected, axis=-1, keepdims=True)
        return projected / lengths

    def get_vectors(self, texts: Sequence[str]) -> tuple[list[str], Vector]:
        """Return the texts that were used, and a row for each.

        Of the texts that are not in the index, only the first `MAX_ENCODED_EXAMPLES` are used.
        """
        keys = np.array([hash_text(text) for text in texts], dtype=np.uint64)
        rows = self.keys.searchsorted(keys) % len(self.keys)
        is_indexed = self.keys[rows] == keys
        indexed = [texts[index] for index in np.flatnonzero(is_indexed).tolist()]
        new = [texts[index] for index in np.flatnonzero(~is_indexed).tolist()]
        del new[MAX_ENCODED_EXAMPLES:]
        stored = self.vectors[rows[is_indexed]] / np.float32(STEPS_PER_UNIT)
        embeddings = (encode_text(normalize_text(text)).embedding for text in new)
        return indexed + new, np.vstack([stored, *map(self.project_embeddings, embeddings)])

    def save_arrays(self, path: Path) -> None:
        np.savez_compressed(path, **{part.name: getattr(self, part.name) for part in fields(self)})


def hash_text(text: str) -> int:
    return int.from_bytes(shake_128(text.encode()).digest(8))


@cache_once
def load_example_index() -> ExampleIndex:
    with np.load(EXAMPLES_FILE) as stored:
        return ExampleIndex(**stored)
