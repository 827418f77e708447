"""Letter tiles: what a text needs, and which tiles of a rack spell it."""

import math
import re
import string
import unicodedata
from collections import Counter
from collections.abc import Mapping

from engine.errors import Illegal

RACK_SIZE = 23
BLANKS_PER_RACK = 2
BLANK = "_"
BAG_SIZE = 138
RACKS_PER_BAG = BAG_SIZE // RACK_SIZE
MAX_ANSWER_LENGTH = 40

BAG: Mapping[str, int] = {
    "A": 11, "B": 3, "C": 4, "D": 5, "E": 16, "F": 3, "G": 3, "H": 6, "I": 10,
    "J": 1, "K": 2, "L": 6, "M": 4, "N": 9, "O": 10, "P": 3, "Q": 1, "R": 8,
    "S": 8, "T": 11, "U": 5, "V": 1, "W": 3, "X": 1, "Y": 3, "Z": 1,
}  # fmt: skip

# For each character, the other tiles that look like it once turned.
TURNED_FROM: Mapping[str, str] = {
    "M": "WE", "W": "ME", "E": "MW", "N": "Z", "Z": "N", "C": "U", "U": "C",
    "0": "O", "1": "I", "2": "Z", "3": "E", "5": "S", "7": "L", "8": "B",
}  # fmt: skip

_TILE_CHARACTERS = frozenset(string.ascii_uppercase + string.digits)
_NON_TILE_PATTERN = re.compile("[^A-Z0-9]+")
_FREE_CHARACTERS = frozenset(string.punctuation + " ")
_ASCII_EQUIVALENTS = {
    "‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-", "Æ": "AE", "Œ": "OE", "ẞ": "SS",
}  # fmt: skip
_ACCENTED_LETTER_NAME = re.compile(r"LATIN CAPITAL LETTER ([A-Z]) WITH ")


def build_bag(player_count: int) -> dict[str, int]:
    """Return the count of each letter in as many combined bags as give `player_count` players a
    rack each.
    """
    bag_count = math.ceil(player_count / RACKS_PER_BAG)
    return {letter: count * bag_count for letter, count in BAG.items()}


def normalize_answer(text: str) -> str:
    """Return `text` as capitals, digits and ASCII punctuation.

    Raise `Illegal` if a character has no such equivalent.
    """
    if text.isascii() and text.isprintable():
        return text.upper()
    return "".join(_convert_to_ascii(char) for char in unicodedata.normalize("NFC", text))


def _convert_to_ascii(char: str) -> str:
    """Return the uppercase, unaccented ASCII equivalent of `char`.

    Raise `Illegal` if it has none.
    """
    ascii_text = ""
    for part in unicodedata.normalize("NFKD", char).upper():
        if part in _TILE_CHARACTERS or part in _FREE_CHARACTERS:
            ascii_text += part
        elif part in _ASCII_EQUIVALENTS:
            ascii_text += _ASCII_EQUIVALENTS[part]
        elif match := _ACCENTED_LETTER_NAME.match(unicodedata.name(part, "")):
            ascii_text += match[1]  # Ø and Ł have no decomposition
        elif not unicodedata.combining(part):
            description = char if char.isprintable() else "that character"
            raise Illegal(f"There is no tile for {description}.")
    return ascii_text


def needs_tile(char: str) -> bool:
    """Return whether `char` is a capital letter or a digit, which use a tile each."""
    return char in _TILE_CHARACTERS


def extract_tile_characters(answer: str) -> str:
    """Return only the capital letters and digits of `answer`, which use a tile each."""
    return _NON_TILE_PATTERN.sub("", answer)


def points(tiles: str) -> int:
    """Return the score of `tiles`: one point for each that is not a blank."""
    return len(tiles) - tiles.count(BLANK)


def check_answer_length(answer: str) -> None:
    """Raise `Illegal` if `answer` is longer than `MAX_ANSWER_LENGTH`."""
    if len(answer) > MAX_ANSWER_LENGTH:
        raise Illegal(f"An answer can have at most {MAX_ANSWER_LENGTH} characters.")


def choose_tiles(answer: str, rack: str, turning: bool) -> str:
    """Return a tile from `rack` for each letter or digit of `answer`, with the fewest blanks and
    then the fewest turned tiles.

    `turning` allows turned tiles. Raise `Illegal` if `answer` is too long or needs too many blanks.
    """
    check_answer_length(answer)
    tiles = choose_tiles_with_unlimited_blanks(answer, rack, turning)
    if tiles.count(BLANK) > BLANKS_PER_RACK:
        raise Illegal(
            f"No {extract_tile_characters(answer)[tiles.rindex(BLANK)]} "
            "left, and both blanks are in use."
        )
    return tiles


def choose_tiles_with_unlimited_blanks(answer: str, rack: str, turning: bool) -> str:
    """Return a tile from `rack` for each letter or digit of `answer`, and `BLANK` wherever the rack
    has none.
    """
    characters = extract_tile_characters(answer)
    unused = Counter(rack)

    def take_tile(candidates: str) -> str:
        """Remove and return the first of `candidates` that is unused, or return `BLANK`."""
        for tile in candidates:
            if unused[tile]:
                unused[tile] -= 1
                return tile
        return BLANK

    tiles = [take_tile(char) for char in characters]
    if turning:
        # Digits choose first, as only one kind of tile can make each.
        for index in sorted(range(len(characters)), key=lambda index: characters[index].isalpha()):
            if tiles[index] == BLANK:
                tiles[index] = take_tile(TURNED_FROM.get(characters[index], ""))
        # A letter gives up its tile to a digit if it can turn another: "E3" from an E and an M.
        for index, char in enumerate(characters):
            if tiles[index] == BLANK and char.isdigit():
                letter = TURNED_FROM.get(char, "")
                holder_indices = [
                    i for i, assigned in enumerate(tiles) if characters[i] == assigned == letter
                ]
                if (
                    holder_indices
                    and (replacement := take_tile(TURNED_FROM.get(letter, ""))) != BLANK
                ):
                    tiles[holder_indices[-1]], tiles[index] = replacement, letter
    return "".join(tiles)


def check_tiles(answer: str, tiles: str, rack: str, turning: bool) -> None:
    """Raise `Illegal` unless `tiles`, optimal or not, come from `rack` and spell `answer`."""
    check_answer_length(answer)
    if normalize_answer(answer) != answer:
        raise Illegal("An answer is written in capitals, digits and ASCII punctuation.")
    characters = extract_tile_characters(answer)
    if not characters:
        raise Illegal("An answer needs at least one tile.")
    if len(tiles) != len(characters):
        raise Illegal(f"The answer takes {len(characters)} tiles, not {len(tiles)}.")
    for char, tile in zip(characters, tiles, strict=True):
        if tile not in (char, BLANK) and not (turning and tile in TURNED_FROM.get(char, "")):
            raise Illegal(f"The tile {tile!r} cannot stand for {char}.")
    if missing := Counter(tiles) - Counter(rack + BLANK * BLANKS_PER_RACK):
        tile = next(iter(missing))
        raise Illegal(f"The rack has too few {'blank' if tile == BLANK else tile} tiles.")
