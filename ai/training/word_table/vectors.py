"""Word vectors: the base encoder's embedding of each word, reduced and quantized."""

import itertools
import os
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ai.words.scoring.model import load_tokenizer
from ai.words.scoring.word_table import STEPS_PER_UNIT, Vector

MODEL = "Xenova/all-MiniLM-L6-v2"
BATCH_SIZE = 256
DIMENSIONS = 96
COMMON_WORD_COUNT = 20_000  # the axes are chosen to suit these


def encode_words(words: Sequence[str]) -> Vector:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import
    import onnxruntime
    from huggingface_hub import hf_hub_download

    session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
    tokens = {word: load_tokenizer().encode(word).ids for word in words}

    def count_tokens(word: str) -> int:
        return len(tokens[word])

    encoded: dict[str, Vector] = {}
    for _, group in itertools.groupby(
        sorted(words, key=count_tokens), count_tokens
    ):  # so none needs padding
        same_length = list(group)
        for start in range(0, len(same_length), BATCH_SIZE):
            batch = same_length[start : start + BATCH_SIZE]
            token_ids = np.array([tokens[word] for word in batch], dtype=np.int64)
            inputs = {
                "input_ids": token_ids,
                "attention_mask": np.ones_like(token_ids),
                "token_type_ids": np.zeros_like(token_ids),
            }
            encoded.update(zip(batch, session.run(None, inputs)[0].mean(axis=1), strict=True))
    return np.array([encoded[word] for word in words])


def compress_vectors(vectors: Vector) -> NDArray[np.int8]:
    """Centre the vectors, keep their principal axes and round them."""
    centred = _normalize_rows(vectors) - _normalize_rows(vectors[:COMMON_WORD_COUNT]).mean(axis=0)
    common = centred[:COMMON_WORD_COUNT]
    _, axes = np.linalg.eigh(common.T @ common)
    reduced = _normalize_rows(centred @ axes[:, -DIMENSIONS:])
    return np.rint(reduced * STEPS_PER_UNIT).astype(np.int8)


def _normalize_rows(vectors: Vector) -> Vector:
    units: Vector = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return units
