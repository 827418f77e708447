"""Scores answers for the bot judge, offline. docs/internals/judge.md explains how."""

from ai.words.scoring.assessment import (
    CLOSE_CALL,
    Assessment,
    Flaw,
    assess,
    load_model,
    load_words,
    prepare_card,
)
from ai.words.scoring.embeddings import compute_similarity, embed_text

__all__ = [
    "CLOSE_CALL",
    "Assessment",
    "Flaw",
    "assess",
    "compute_similarity",
    "embed_text",
    "load_model",
    "load_words",
    "prepare_card",
]
