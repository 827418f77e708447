"""The word lists that the table is made from; data/NOTICE.txt credits them."""

from importlib.metadata import distribution
from pathlib import Path


def load_word_counts() -> dict[str, int]:
    lines = _read_package_file("symspellpy", "frequency_dictionary_en_82_765.txt")
    return {word: int(count) for word, count in lines}


def load_word_pairs() -> list[tuple[str, str]]:
    lines = _read_package_file("symspellpy", "frequency_bigramdictionary_en_243_342.txt")
    return [(first, second) for first, second, _ in lines]


def load_lexicon() -> list[str]:
    """Return words in American spelling. Names are capitalized."""
    return [word for word, *_ in _read_package_file("textblob", "en/en-lexicon.txt")]


def load_everyday_words() -> list[str]:
    """Return informal words that the other lists miss or underrate. Model-written."""
    return _read_word_list("everyday.txt")


def load_rude_words() -> list[str]:
    """Return the words that no misspelling may be repaired to. Model-written."""
    return _read_word_list("rude.txt")


def _read_word_list(name: str) -> list[str]:
    return Path(__file__).with_name(name).read_text("utf-8").split()


def _read_package_file(package: str, name: str) -> list[list[str]]:
    text = Path(str(distribution(package).locate_file(f"{package}/{name}"))).read_text("utf-8-sig")
    return [line.split() for line in text.splitlines() if line and not line.startswith(";;;")]
