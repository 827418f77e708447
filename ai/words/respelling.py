"""Respells an answer that a rack cannot make, so that it can and the answer stays readable.

Each edit to a word has a readability cost. The search makes one edit at a time, each saving a tile
that the rack lacks, until the blanks cover the missing tiles. So the blanks go to the letters that
would cost most to replace.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from heapq import nsmallest
from itertools import combinations, islice

from ai.words.misspelling import iter_misspellings
from ai.words.scoring.penalties.function_words import FUNCTION_WORDS
from ai.words.scoring.segmentation import normalize_text
from engine.profanity import mask_profanity
from engine.text import collapse_whitespace
from engine.words.tiles import (
    BLANK,
    BLANKS_PER_RACK,
    MAX_ANSWER_LENGTH,
    RACK_SIZE,
    choose_tiles_with_unlimited_blanks,
    extract_tile_characters,
)

_MAX_TOTAL_COST = 16.0  # of all edits to an answer
_MAX_WORD_COST = 6.5
_MAX_MISSING_TILES = 8  # including those that blanks cover
_MAX_MISSING_TILES_PER_PHRASE = 4
_MAX_PHRASES = 8  # searched per answer
_BEAM_WIDTH = 8  # spellings expanded for each count of missing tiles
_MISREAD_COST = 2.5  # the judge reads the word as a different one
_REPEAT_EDIT_COST = 1.0  # a word is edited a second time
_COMMON_MISSPELLING_COST = 1.5  # a misspelling that bots use too

# Abbreviations that every reader knows, with their costs. No misread cost applies to them.
_ABBREVIATIONS = {
    "THE": {"DA": 2.0, "TH'": 3.0}, "HAVE": {"'AVE": 2.0, "HAV": 1.5}, "HIM": {"'IM": 2.0},
    "AND": {"&": 0.5}, "AT": {"@": 1.5}, "TO": {"2": 1.5}, "TOO": {"2": 2.0}, "TWO": {"2": 0.5},
    "ONE": {"1": 1.0}, "THREE": {"3": 0.5}, "FOR": {"4": 1.5}, "FOUR": {"4": 0.5},
    "FIVE": {"5": 0.5}, "SIX": {"6": 0.5}, "SEVEN": {"7": 0.5}, "EIGHT": {"8": 0.5},
    "NINE": {"9": 0.5}, "TEN": {"10": 0.5}, "YOU": {"U": 1.0, "YA": 1.5}, "YOUR": {"UR": 1.0},
    "YOU'RE": {"UR": 1.0}, "ARE": {"R": 1.5}, "BE": {"B": 2.0}, "WHY": {"Y": 2.0},
    "OF": {"O'": 1.5, "UV": 2.0}, "MY": {"MI": 2.0, "MA": 2.5}, "IS": {"IZ": 1.5},
    "WAS": {"WUZ": 1.5, "WAZ": 1.5}, "WITH": {"W/": 2.0, "WIV": 2.5}, "WHAT": {"WOT": 1.5},
    "THAT": {"DAT": 2.0}, "THIS": {"DIS": 2.0}, "THEM": {"'EM": 1.0}, "LOVE": {"LUV": 1.0},
    "PLEASE": {"PLS": 1.0, "PLZ": 1.0}, "BECAUSE": {"COS": 1.0, "CUZ": 1.0}, "OKAY": {"OK": 0.5},
    "THROUGH": {"THRU": 0.5}, "PEOPLE": {"PPL": 1.5}, "LITTLE": {"LIL": 1.0},
}  # fmt: skip

# Words that a headline omits, with the cost of omitting each before another word.
_OMISSION_COSTS = {"A": 2.5, "AN": 2.5, "THE": 2.5} | dict.fromkeys(
    ("AM", "ARE", "HIS", "I", "I'M", "IS", "IT'S", "JUST", "MY", "OUR", "SOME", "VERY"), 4.5
)

_CONSONANT = "[B-DF-HJ-NP-TV-XZ]"
_EDIT_RULES = [
    (re.compile(pattern.replace("#", _CONSONANT)), replacement, cost)
    for pattern, replacement, cost in (
        # Phonetic substitutions.
        (r"(?<=\w)(#)\1", r"\1", 1.0),
        (r"CK", "K", 1.0),
        (r"CK(?![EIY])", "C", 1.5),
        (r"(?<!S)C(?![EIYHK])|(?<=S)C(?=[AOUR])", "K", 1.0),
        (r"(?<!C)K(?![EIYN])", "C", 1.5),
        (r"C(?=[EIY])", "S", 1.5),
        (r"(?<=[AEIOUYBDGLMNRVW])S$|(?<=[AEIOU])S(?=[EIY])", "Z", 1.5),
        (r"(?<=\w)Z", "S", 1.5),
        (r"PH", "F", 1.0),
        (r"(?<!F)F(?!F)", "PH", 2.5),
        (r"QU", "KW", 1.5),
        (r"(?<=\w)X", "KS", 1.5),
        (r"C?KS$", "X", 1.5),
        (r"J", "G", 2.5),
        (r"G(?=E$)", "J", 2.0),
        (r"TCH", "CH", 1.0),
        (r"(?<=\w)MB$", "M", 1.0),
        (r"(?<=\w#)Y(?![AEIOU])", "I", 1.5),
        (r"(?<=\w\w#)Y$", "IE", 1.5),
        (r"(?<=#)I(?=#)", "Y", 2.0),
        (r"(?<=\w)EA(?=\w)", "EE", 1.5),
        (r"(?<=\w)EE(?=\w)", "EA", 1.5),
        (r"(?<=\w)OO(?=\w)", "U", 2.0),
        (r"(?<=\w)OU(?=[NTDS])", "OW", 2.0),
        (r"(?<=\w\w#)OW$", "O", 1.5),
        (r"(?<=\w\w#)[AEO](?=[RN]S?$)", "U", 2.0),
        (r"(?<=\w\w#)[AO](?=[RNL]S?$)", "E", 2.0),
        (r"(?<=\w\w[PKHS])ED$", "T", 2.0),
        (r"(?<=\w)V(?=E)", "F", 3.0),
        (r"(?<=\w\w)TH", "F", 3.0),
        (r"^H(?=[AEIOU]\w\w)", "'", 3.0),
        (r"(?<=\w\w[NS])[DT]$", "'", 3.0),
        *((r"(?<=\w\w#)[AEIOU](?=#)", vowel, 3.0) for vowel in "AEIOU"),
        # Dropped vowels, never a word's first letter.
        (r"(?<=\w\w#)E(?=[DRNL]S?$)", "", 1.5),
        (r"(?<=\w\w\w#)E$", "", 2.0),
        (r"(?<=\w[AEIOU])[AEIOU](?=\w)|(?<=\w)[AEIOU](?=[AEIOU]\w)", "", 2.5),
        (r"(?<=\w\w#)[AEIOU](?=#)", "", 2.5),
        (r"(?<=#)[AEIOU](?=#\w)", "", 3.5),
        # A consonant between two others. Dropping any other costs too much unless the word is still
        # recognized.
        (r"(?<=\w\w#)#(?=#\w)", "", 3.5),
        (r"(?<=\w\w\w)#(?=\w\w)|(?<=\w\w)#(?=\w{4})|(?<=\w{5})#", "'", 5.0),
    )
]
_WORD = re.compile(r"([A-Z0-9]+(?:'[A-Z]+)?)")

type _Tokens = tuple[str, ...]  # alternating separators and words
type _Costs = tuple[float, ...]  # of the edits to each token


def respell_answer(answer: str, rack: str, turning: bool) -> str | None:
    """Return the most readable spelling of `answer` that `rack` can make, or None if none is
    readable.
    """

    def count_missing(tokens: _Tokens) -> int:
        return _count_missing_tiles("".join(tokens), rack, turning)

    original = tuple(_WORD.split(answer))
    initial_missing = count_missing(original)
    if (
        initial_missing > _MAX_MISSING_TILES
        or len(extract_tile_characters(answer)) > RACK_SIZE + _MAX_MISSING_TILES
    ):
        return None
    beams: list[dict[_Tokens, tuple[float, _Costs]]] = [
        {} for _ in range(max(initial_missing, BLANKS_PER_RACK) + 1)
    ]
    beams[-1][original] = 0.0, (0.0,) * len(original)
    for missing in range(initial_missing, BLANKS_PER_RACK, -1):
        for tokens, (total, costs) in nsmallest(
            _BEAM_WIDTH, beams[missing].items(), key=lambda e: e[1]
        ):
            for index, word, cost in _iter_token_edits(original, tokens, costs):
                changed = (*tokens[:index], word, *tokens[index + 1 :])
                if (still_missing := max(BLANKS_PER_RACK, count_missing(changed))) >= missing:
                    continue
                added_cost = (
                    _compute_misread_cost(original[index], word)
                    - _compute_misread_cost(original[index], tokens[index])
                    + cost
                )
                if (
                    costs[index] + added_cost <= _MAX_WORD_COST
                    and total + added_cost <= _MAX_TOTAL_COST
                ):
                    entry = (
                        total + added_cost,
                        (*costs[:index], costs[index] + added_cost, *costs[index + 1 :]),
                    )
                    beams[still_missing][changed] = min(
                        entry, beams[still_missing].get(changed, entry)
                    )
    best = sorted(beams[BLANKS_PER_RACK], key=beams[BLANKS_PER_RACK].__getitem__)
    texts = (collapse_whitespace("".join(tokens)) for tokens in best)
    return next(
        (
            text
            for text in texts
            if extract_tile_characters(text) and len(text) <= MAX_ANSWER_LENGTH
        ),
        None,
    )


def respell_longest_phrase(answer: str, rack: str, turning: bool) -> str | None:
    """Respell the longest run of `answer`'s words, short of all of them, that `rack` can make.

    Return None if there is none.
    """
    words = answer.split()
    runs = [
        words[start:end]
        for start, end in combinations(range(len(words) + 1), 2)
        if end - start < len(words)
        and not _is_incomplete_phrase(words[start:end], is_cut=end < len(words))
    ]
    phrases = sorted(
        (" ".join(run).rstrip(",;:- ") for run in runs),
        key=lambda p: -len(extract_tile_characters(p)),
    )
    feasible = (
        phrase
        for phrase in phrases
        if _count_missing_tiles(phrase, rack, turning) <= _MAX_MISSING_TILES_PER_PHRASE
    )
    respellings = (
        respell_answer(phrase, rack, turning) for phrase in islice(feasible, _MAX_PHRASES)
    )
    return next(filter(None, respellings), None)


def _is_incomplete_phrase(words: list[str], is_cut: bool) -> bool:
    """Return whether `words` are all function words (IN THE), or are cut off after one (BATHING
    IN).
    """
    is_function_word = [
        extract_tile_characters(word).lower() in FUNCTION_WORDS or not extract_tile_characters(word)
        for word in words
    ]
    return all(is_function_word) or (is_cut and is_function_word[-1])


def _count_missing_tiles(text: str, rack: str, turning: bool) -> int:
    """Return how many blanks `rack` would need to spell `text`."""
    return choose_tiles_with_unlimited_blanks(text, rack, turning).count(BLANK)


def _iter_token_edits(
    original: _Tokens, tokens: _Tokens, costs: _Costs
) -> Iterator[tuple[int, str, float]]:
    """Yield `(index, replacement, cost)` for every single edit to a word of `tokens`.

    `original` is the answer as typed, and `costs` the cost so far of each token.
    """
    for index in range(1, len(tokens), 2):
        abbreviations = _ABBREVIATIONS.get(original[index], {})
        if tokens[index] == original[index]:
            yield from ((index, word, cost) for word, cost in abbreviations.items())
            # Only before a word: the A of PLAN A is no article.
            if (
                original[index] in _OMISSION_COSTS
                and tokens[index + 1] == " "
                and index + 2 < len(tokens)
            ):
                yield index, "", _OMISSION_COSTS[original[index]]
        if tokens[index] not in abbreviations:
            repeat_cost = _REPEAT_EDIT_COST if costs[index] else 0.0
            yield from (
                (index, word, cost + repeat_cost) for word, cost in _list_word_edits(tokens[index])
            )


@lru_cache(maxsize=2048)
def _list_word_edits(word: str) -> tuple[tuple[str, float], ...]:
    """Return every variant of `word` that is one edit away, with its lowest cost."""
    costs = dict.fromkeys(iter_misspellings(word), _COMMON_MISSPELLING_COST)
    for pattern, replacement, cost in _EDIT_RULES:
        for match in pattern.finditer(word):
            changed = word[: match.start()] + match.expand(replacement) + word[match.end() :]
            costs[changed] = min(cost, costs.get(changed, cost))
    return tuple(costs.items())


@lru_cache(maxsize=8192)
def _compute_misread_cost(original: str, word: str) -> float:
    """Return the extra cost if `word` is no longer read as `original`, or differs in profanity."""
    if word in (original, "") or word in _ABBREVIATIONS.get(original, ()):
        return 0.0
    if (mask_profanity(word) == word) != (
        mask_profanity(original) == original
    ):  # SHIRT must keep its R
        return _MAX_TOTAL_COST
    normalized = normalize_text(word)
    if normalized == normalize_text(original):
        return 0.0
    # Doubled if it is a real word itself.
    return _MISREAD_COST * (2 if normalized == word.lower() else 1)
