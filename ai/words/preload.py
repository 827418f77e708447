"""Preloading of the word bots' data, which their first use would otherwise read from disk."""

from functools import cache
from threading import Thread

from engine.rng import create_rng


def preload_word_bots() -> None:
    """Load the data that bots need to answer, and start loading the judge's model in the
    background.

    Thread-safe, and cheap after the first call.
    """
    # Imported here because they import numpy, which the menu and the dice game do not need.
    from ai.words import bot, fallback_answers, scoring  # noqa: F401

    create_rng(0)  # `random` imports SHA-512 when it is first seeded with a string
    scoring.load_words()
    fallback_answers.preload_data()
    _start_loading_model()


@cache
def _start_loading_model() -> None:
    """Load the judge's model in a new thread, once per process."""
    from ai.words import scoring

    Thread(target=scoring.load_model, name="judge").start()
