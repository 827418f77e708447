"""The deck of prompt cards at one table."""

from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random

from engine.text import format_count
from engine.words.cards import Card, Pack, normalize_prompt

_ROOM_CARD_REPEAT_INTERVAL = 3  # in rounds, for room cards that an earlier game drew


class Deck:
    """The cards of some packs.

    `recent_prompts`, given newest first, are drawn last, oldest first.
    """

    def __init__(self, packs: Iterable[Pack], recent_prompts: Sequence[str] = ()) -> None:
        packs = tuple(packs)
        self._cards = {card.prompt: card for pack in packs for card in pack.cards}
        self._room_prompts = {
            card.prompt for pack in packs if pack.is_room_pack for card in pack.cards
        }
        self._cards_by_normalized_prompt = {
            normalize_prompt(prompt): card for prompt, card in self._cards.items()
        }
        self._recency = {
            prompt: len(recent_prompts) - age for age, prompt in enumerate(recent_prompts)
        }

    def get_card(self, prompt: str) -> Card:
        """Return the card for `prompt`, ignoring case and punctuation, or a card with no answers if
        there is none.
        """
        return (
            self._cards.get(prompt)
            or self._cards_by_normalized_prompt.get(normalize_prompt(prompt))
            or Card(prompt)
        )

    def draw_prompt(self, drawn: Sequence[str], rng: Random) -> str:
        """Return the next prompt, given those already `drawn`.

        None repeats until all are drawn, and never twice in a row.
        """
        draw_counts = Counter(drawn)
        is_repeat_round = len(drawn) % _ROOM_CARD_REPEAT_INTERVAL == _ROOM_CARD_REPEAT_INTERVAL - 1

        def get_priority(prompt: str) -> tuple[int, bool, bool, int]:
            """Return a sort key. The next prompt is one of those with the lowest."""
            recency = self._recency.get(prompt, 0)
            goes_first = prompt in self._room_prompts and (is_repeat_round or not recency)
            return draw_counts[prompt], prompt in drawn[-1:], not goes_first, recency

        best_priority = min(map(get_priority, self._cards))
        return rng.choice(
            [prompt for prompt in self._cards if get_priority(prompt) == best_priority]
        )


def format_shortage_warning(packs: Iterable[Pack], round_count: int) -> str:
    """Return a warning if `packs` have fewer cards than `round_count`, else ""."""
    card_count = len({card.prompt for pack in packs for card in pack.cards})
    if not 0 < card_count < round_count:
        return ""
    return (
        f"Only {format_count(card_count, 'card')} for "
        f"{round_count} rounds, so cards will come again."
    )
