"""Each day's cards and racks.

They are derived from hashes alone, because `random` may shuffle differently in another version of
Python.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from ai.words.daily.poll import CARDS_PER_DAY
from engine.errors import Illegal
from engine.words.cards import Card
from engine.words.packs import load_builtin_packs
from engine.words.tiles import BAG, RACK_SIZE, choose_tiles

TURNING = True
MIN_GOOD_ANSWERS = 5  # that a rack should spell, including one of the card's best

_MAX_RACK_ATTEMPTS = 200
_VOWEL_COUNT_RANGE = range(7, 12)
_TILES = sorted(Counter(BAG).elements())


@dataclass(frozen=True)
class DailyHand:
    card: Card
    rack: str


@lru_cache(maxsize=8)
def deal_daily_hands(day: date) -> tuple[DailyHand, ...]:
    """Return the cards for `day`, each with its rack.

    The first call is slow, as it loads the packs.
    """
    return tuple(DailyHand(card, _choose_rack(card, day)) for card in select_daily_cards(day))


def select_daily_cards(day: date) -> Sequence[Card]:
    """Return the `CARDS_PER_DAY` built-in cards for `day`.

    The deck's two halves alternate, each reshuffled per cycle, so a card does not recur for a whole
    cycle.
    """
    cards = {card.prompt: card for pack in load_builtin_packs() for card in pack.cards}
    cycle, day_offset = divmod(day.toordinal(), len(cards) // 2 // CARDS_PER_DAY)
    half = _shuffle_by_hash(_shuffle_by_hash(cards, "halves")[cycle % 2 :: 2], f"turn {cycle}")
    return [cards[prompt] for prompt in half[day_offset * CARDS_PER_DAY :][:CARDS_PER_DAY]]


def filter_spellable(answers: Iterable[str], rack: str) -> list[str]:
    """Return the `answers` that `rack` can spell."""
    return [answer for answer in answers if _can_spell(rack, answer)]


def _choose_rack(card: Card, day: date) -> str:
    """Return a deterministic rack with balanced vowels that spells enough good answers to `card`.

    If no attempt qualifies, return the best one.
    """
    best = card.great or card.good
    quality_by_rack: dict[str, tuple[bool, bool, int]] = {}
    for attempt in range(_MAX_RACK_ATTEMPTS):
        rack = _draw_seeded_rack(best, f"{day}/{card.prompt}/{attempt}")
        is_balanced = sum(map(rack.count, "AEIOU")) in _VOWEL_COUNT_RANGE
        good_answers = filter_spellable(card.great + card.good, rack)
        quality_by_rack[rack] = (
            is_balanced,
            not set(good_answers).isdisjoint(best),
            len(good_answers),
        )
        if quality_by_rack[rack] >= (True, True, MIN_GOOD_ANSWERS):
            return rack
    return max(quality_by_rack, key=quality_by_rack.__getitem__)


def _draw_seeded_rack(answers: Sequence[str], salt: str) -> str:
    """Return a rack with the letters of one of `answers`, filled up with tiles chosen by `salt`."""
    bag = list(_TILES)
    rack: list[str] = []
    for letter in "".join(_shuffle_by_hash(answers, salt)[:1]).upper():
        if letter in bag and len(rack) < RACK_SIZE:
            rack.append(bag.pop(bag.index(letter)))
    random_bytes = hashlib.shake_256(salt.encode()).digest(4 * (RACK_SIZE - len(rack)))
    for offset in range(0, len(random_bytes), 4):
        rack.append(bag.pop(int.from_bytes(random_bytes[offset : offset + 4], "big") % len(bag)))
    return "".join(sorted(rack))


def _can_spell(rack: str, answer: str) -> bool:
    try:
        choose_tiles(answer.upper(), rack, TURNING)
    except Illegal:
        return False
    return True


def _shuffle_by_hash(texts: Iterable[str], salt: str) -> list[str]:
    """Return `texts` in a pseudo-random order that depends only on them and `salt`."""
    return sorted(texts, key=lambda text: hashlib.sha256(f"{salt}/{text}".encode()).digest())
