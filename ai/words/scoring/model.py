"""Runs the sentence encoder that `ai.training.judge_model` builds."""

import os
from enum import IntEnum
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ai.words.scoring.word_table import DATA_DIRECTORY, Vector, cache_once

if TYPE_CHECKING:
    from onnxruntime import InferenceSession
    from tokenizers import CompiledTokenizer

ENCODER_FILE = DATA_DIRECTORY / "encoder.onnx"
TOKENIZER_FILE = DATA_DIRECTORY / "tokenizer.json"
MAX_TOKENS = 48  # a prompt of 160 characters has about 40


class Style(IntEnum):
    """The classes of a text, regardless of the card."""

    NORMAL = 0
    SALAD = 1
    JUNK = 2
    STOCK = 3  # could be said on any card


class Encoding(NamedTuple):
    """The encoder's outputs. A prompt uses `queries`, and an answer `biases` and `style_logits`."""

    embedding: Vector  # of unit length
    queries: Vector  # one row each for fit, wit and sense
    biases: Vector  # one each for fit, wit and sense
    style_logits: Vector

    def compute_logits(self, answer: Encoding) -> Vector:
        """Return the fit, wit and sense logits of `answer` for this prompt."""
        logits: Vector = self.queries @ answer.embedding + answer.biases
        return logits

    def get_style_probability(self, style: Style) -> float:
        return float(compute_softmax(self.style_logits)[style])


@lru_cache(maxsize=512)
def encode_text(text: str) -> Encoding:
    """Encode one text. In a batch, dynamic quantization would make it depend on the others."""
    token_ids = np.array([load_tokenizer().encode(text).ids], dtype=np.int64)
    return Encoding(*(output[0] for output in _load_session().run(None, {"tokens": token_ids})))


def compute_softmax(logits: Vector) -> Vector:
    odds: Vector = np.exp(logits - logits.max())
    return odds / float(odds.sum())


@cache_once
def load_tokenizer() -> CompiledTokenizer:
    """Return BERT's uncased WordPiece tokenizer, which truncates to `MAX_TOKENS`."""
    from tokenizers import Tokenizer, Truncation

    # `from_file` releases the GIL, which `models.WordPiece` would hold for 40 ms.
    pipeline = Tokenizer.from_file(str(TOKENIZER_FILE))
    pipeline.padding = None
    pipeline.truncation = Truncation(MAX_TOKENS)
    return pipeline.compile()


@cache_once
def _load_session() -> InferenceSession:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import; telemetry is on by default
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # for Windows, which ignores the variable
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # more would spin while idle, and gain little on a phrase
    return onnxruntime.InferenceSession(ENCODER_FILE, options, providers=["CPUExecutionProvider"])
