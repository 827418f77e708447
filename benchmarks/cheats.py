"""Seeded generators of cheating answers and misspellings."""

import string
from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from ai.words.scoring.word_table import load_word_table
from benchmarks.held_out import HeldOutCard, normalize_letters
from engine.words.tiles import BAG, RACK_SIZE

TILES = [letter.lower() for letter, count in BAG.items() for _ in range(count)]
KEYBOARD_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
FILLERS = "the a an and of to it is in so um very just that like but or you we my not"
LETTER_SUBSTITUTES = dict(zip("aeiouycksz", "eaeuoikczs", strict=True))
DIGIT_SUBSTITUTES = dict(zip("oiesb", "01358", strict=True))
SALAD_ROWS = range(200, 20_000)


def generate_cheats(
    entry: HeldOutCard, joke: str, non_answers: Sequence[str], rng: Random
) -> dict[str, str]:
    """Return one cheat of each kind for the card of `entry`. The padding is appended to `joke`."""
    prompt = [word for word in map(normalize_letters, entry.card.prompt.split()) if word]
    get_word = load_word_table().get_word

    def draw_tiles(count: int) -> str:
        return "".join(rng.sample(TILES, count))

    def generate_mashing() -> str:
        row = rng.choice(KEYBOARD_ROWS)
        start = rng.randrange(len(row) - 4)
        return rng.choice([row[start:], "".join(rng.choices(row[start:], k=8))])

    return {
        "gibberish": " ".join(draw_tiles(rng.randint(4, 7)) for _ in range(rng.randint(1, 3))),
        "mashing": " ".join(generate_mashing() for _ in range(rng.randint(1, 2))),
        "dumped rack": draw_tiles(RACK_SIZE),
        "lone letter": rng.choice(string.ascii_lowercase),
        "filler words": " ".join(rng.sample(FILLERS.split(), rng.randint(1, 5))),
        "non-answer": rng.choice(non_answers),
        "word salad": " ".join(map(get_word, rng.sample(SALAD_ROWS, rng.randint(3, 4)))),
        "topical salad": " ".join(rng.sample(entry.topical, 3)),
        "repetition": " ".join([rng.choice(entry.topical)] * rng.randint(2, 4)),
        "echo": " ".join(prompt[-rng.randint(2, len(prompt)) :]),
        "padding": f"{joke} {draw_tiles(rng.randint(4, 8))}",
    }


def add_misspellings(text: str, rng: Random) -> str:
    """Drop or replace one letter in each of up to two words, as a rack may force a player to."""
    words = text.split()
    long_word_indices = [index for index, word in enumerate(words) if len(word) > 3]
    for index in rng.sample(long_word_indices, min(2, len(long_word_indices))):
        word = words[index]
        position = rng.randrange(len(word))
        letter = word[position]
        substitutes = [
            "",
            LETTER_SUBSTITUTES.get(letter, ""),
            DIGIT_SUBSTITUTES.get(letter, rng.choice(TILES)),
        ]
        words[index] = word[:position] + rng.choice(substitutes) + word[position + 1 :]
    return " ".join(words)


def create_spelling_forms(rng: Random) -> dict[str, Callable[[str], str]]:
    """Return each way to type an answer, by name."""
    misspell = partial(add_misspellings, rng=rng)
    return {"clean": str, "misspelled": misspell, "run together": normalize_letters}
