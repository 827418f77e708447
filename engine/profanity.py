"""Masking of obscenities and slurs at a family table. Poo, fart and bum are not masked."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache

# Profane at any position in a word.
_PROFANE_SUBSTRINGS = """
    fuck fcuk phuck fukk fucc nigger nigga faggot faggit bitch biatch asshole arsehole
    cocksuck dickhead bullshit blowjob handjob rimjob cumshot gangbang dildo masturbat masterbat
    motherfuk muthafuk whoring whore cunt
"""
# Profane at the start of a word, or after one of `_COMPOUND_PREFIXES`.
_PROFANE_STEMS = """
    fuk fuq phuk phuq fck fkn fking shit shyt kunt twat wank slut piss bastard
    basterd bollock bollox jizz porn douche orgasm penis vagina goddam bugger molest pedophil
    paedophil ejaculat clitor cunniling fellati hentai shemale wetback raghead towelhead
"""
# Profane as a whole word: alone, with a compound prefix or suffix, or in the plural.
_PROFANE_WORDS = """
    ass asses assed arse arsed ashole arshole azz anal anus cock kock cok kok cawk dick dik dicked
    dicking prick pussy pussies pusy pussi tit titty titties tity tittie boob boobie cum cumming
    kum jiz clit minge bellend knobend knobhead nobhead tosser boner schlong ballsack nutsack
    jerkoff jackoff milf orgy orgies skank skanky bich biches bitsh btch biotch beotch
    fuc fuced fucer fucing fucin fux fk fked fker feck fecking mofo stfu gtfo sht shat
    crap crappy crapped crapping crapper damn damned dammit damnit shagged shagging shagger
    rape raped raping rapist pedo paedo
    fag fagot faggy dyke tranny trannies homo lesbo poofter retard retarded spaz spazz spastic
    niga nigar nigguh niglet negro negroes coon darkie darky jigaboo golliwog wog chink gook
    spic beaner kike kyke yid paki jap wop dago gyppo pikey injun squaw redskin
"""
_COMPOUND_PREFIXES = """
    a ape bad bat big bull butt cow cluster dip dog dum dumb fat hard half holy horse huge jack
    kick kiss lame lard lazy lil little mother mutha my no punk smart stupid suck suckmy eat eatmy
    kissmy lickmy ur wise ya you your ah aw oh hot pig chicken some old tiny fuk
"""
_COMPOUND_SUFFIXES = """
    bag boy breath cheek clown crack eater face faced hat head hole kisser less lick licker load
    lord lover muncher stain suck sucker sucking wad weed wipe
"""
# False positives of the lists above. An asterisk matches any ending.
_ALLOWED_WORDS = """
    shiit* shitak* shitzu* shittim* snigger* niggard* pissar* penistone* wankel* fukuoka* fukien
    fukushima* fukuyama assess annal annals annus rapped rapping rappee cook* kook* craps bonner*
    woop* aspic* cummings feckless lesbos pennis poorness scunthorpe* twattle uranus
"""
_ALLOWED_PHRASES = re.compile(
    r"\b(?:(?:moby|spotted)\W+dick|dick\W+(?:van|whittington|turpin|tracy)|van\W+dyke"
    r"|(?:blue|coal)\W+tits?|tit\W+for\W+tat|pussy\W+(?:cats?|willows?)|cock\W+(?:a\W+doodle|robin)"
    r"|chinks?\W+(?:in|of)|maine\W+coons?|homo\W+(?:sapiens|erectus)|cum\W+laude|spic\W+and"
    r"|booby\W+traps?)\b",
    re.IGNORECASE,
)
# Profane even when split in two by a space or punctuation.
_PROFANE_WHEN_SPLIT = "fuck fucking fucker fucked fuk shit cunt bitch nigger nigga faggot"

_LOOKALIKES = {
    "a": "4@*", "b": "8", "c": "(", "e": "3*", "g": "69", "i": "1!|*", "l": "17|", "o": "0*",
    "s": "5$", "t": "7+", "u": "v*", "z": "2",
}  # fmt: skip
_HOMOGLYPHS_TO_ASCII = str.maketrans("аВеКМНорсТухіѕкАЕОРСХαικορυ", "aBeKMHopcTyxiskAEOPCXaikopu")
_PLACEHOLDER = "\0"  # replaces an accent or a joiner, which has an index but is no letter

_PLAIN_WORD = re.compile(r"[A-Z]?[a-z\0]+|[A-Z\0]+(?![a-z])")  # "BigWord" is two
_DISGUISED_WORD = re.compile(r"[A-Za-z0-9@$\0]+(?:[!|*+(]+[A-Za-z0-9@$\0]+)*")
_SPACED_LETTERS = re.compile(
    r"(?<![^\W_])(?<!\w')(?:[A-Za-z0-9@$!][\W_]{1,3}){2,}[A-Za-z0-9@$](?![^\W_])"
)
_SPLIT_WORD = re.compile(r"(?<![A-Za-z0-9'’])(?=(([A-Za-z0-9]{1,5})[ ._-]([A-Za-z0-9]{1,6}))\b)")
_REPEATED_CHARACTER = re.compile(r"(.)\1{2,}")


@lru_cache(maxsize=4096)
def mask_profanity(text: str) -> str:
    """Return `text` at the same length, with an asterisk for each character of a profane word."""
    normalized = text if text.isascii() else "".join(map(_normalize_character, text))
    normalized = _ALLOWED_PHRASES.sub(lambda phrase: "\n" * len(phrase[0]), normalized)
    masked_indices = {
        index for start, end in _iter_profane_spans(normalized) for index in range(start, end)
    }
    return "".join(
        "*" if index in masked_indices and not char.isspace() else char
        for index, char in enumerate(text)
    )


def _normalize_character(char: str) -> str:
    """Return `char` as one unaccented character: Latin for a homoglyph, `_PLACEHOLDER` for a
    combining or format character.
    """
    if unicodedata.category(char) in ("Mn", "Cf"):
        return _PLACEHOLDER
    return unicodedata.normalize("NFKD", char)[0].translate(_HOMOGLYPHS_TO_ASCII)


def _iter_profane_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield the (start, end) of each profane word, including disguised, spaced-out and
    split ones.
    """
    for pattern in (_PLAIN_WORD, _DISGUISED_WORD):
        yield from (word.span() for word in pattern.finditer(text) if _is_profane(word[0]))
    for run in _SPACED_LETTERS.finditer(text):
        letters = list(re.finditer(r"[A-Za-z0-9@$!]", run[0]))
        joined = "".join(letter[0] for letter in letters)
        for skip_count in range(len(joined) - len(joined.lstrip("aiurAIUR")) + 1)[
            :4
        ]:  # "U R A ..."
            if _is_profane(joined[skip_count:]):
                yield run.start() + letters[skip_count].start(), run.end()
    for pair in _SPLIT_WORD.finditer(text):
        if _compile_patterns()[2].fullmatch((pair[2] + pair[3]).lower()):
            yield pair.span(1)


@lru_cache(maxsize=4096)
def _is_profane(word: str) -> bool:
    """Return whether `word` is profane, allowing for lookalike and repeated characters."""
    word = word.replace(_PLACEHOLDER, "").lower()
    profane, allowed, _ = _compile_patterns()
    if word.isdigit() or allowed.fullmatch(word):
        return False
    return any(
        profane.search(_REPEATED_CHARACTER.sub(replacement, word))
        for replacement in (r"\1\1", r"\1")
    )


@cache
def _compile_patterns() -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    """Return the patterns for profane, allowed and split words.

    Compiled on first use, to keep startup fast.
    """
    prefixes, suffixes = "|".join(_COMPOUND_PREFIXES.split()), "|".join(_COMPOUND_SUFFIXES.split())
    word = f"{_build_lookalike_pattern(_PROFANE_WORDS)}(?:{suffixes})?[sz5$]{{0,2}}$"
    return (
        re.compile(
            f"{_build_lookalike_pattern(_PROFANE_SUBSTRINGS)}|^(?:{prefixes})?(?:{_build_lookalike_pattern(_PROFANE_STEMS)}|{word})"
        ),
        re.compile("|".join(_ALLOWED_WORDS.replace("*", ".*").split())),
        re.compile(_build_lookalike_pattern(_PROFANE_WHEN_SPLIT)),
    )


def _build_lookalike_pattern(words: str) -> str:
    """Return a regex for any of the whitespace-separated `words`, with each letter optionally
    doubled or replaced by a lookalike.
    """

    def build_letter_pattern(match: re.Match[str]) -> str:
        return f"[{match[1]}{re.escape(_LOOKALIKES.get(match[1], ''))}]{{{len(match[0])},2}}"

    return (
        "(?:"
        + "|".join(re.sub(r"(.)\1?", build_letter_pattern, word) for word in words.split())
        + ")"
    )
