"""Answer selection: among the answers written for a card, a good one that the rack can spell."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from random import Random

import numpy as np
from numpy.random import default_rng  # `np.random` would load it lazily, in the first round
from numpy.typing import NDArray

from ai.characters import Character
from ai.levels import Level
from ai.words.answer_index import NO_TEMPLATE, AnswerIndex, get_answer_index
from ai.words.fallback_answers import build_fallback_card
from ai.words.fallback_answers.ranking import rank_fallback_answers
from ai.words.misspelling import iter_misspellings
from ai.words.scoring import compute_similarity
from engine.errors import Illegal
from engine.words.cards import Card
from engine.words.tiles import BLANKS_PER_RACK, choose_tiles, extract_tile_characters, points

# Each level's weight, in log-odds, for one point and for one unit of wit.
POINT_WEIGHTS = {Level.EASY: 0.0, Level.MEDIUM: 0.4, Level.HARD: 1.8}
WIT_WEIGHTS = {Level.EASY: 0.0, Level.MEDIUM: 1.5, Level.HARD: 5.0}

_TASTE_WEIGHT = 5.0  # log-odds per unit of similarity to a character's `taste`
_SHORTLIST_SIZE = 4
_USED_TEMPLATE_PENALTY = 4.0  # log-odds against a template already used at this table
_MISSPELLING_PROBABILITY = 0.6
_MAX_MISSPELLING_CANDIDATES = 12

# Every letter is in a word of three tiles or fewer, so with two blanks any rack spells one.
FALLBACK_CARD = Card(
    "",
    answers=(
        "nope", "oops", "yikes", "uh oh", "help", "not me", "no idea", "oh dear", "eek", "meh",
        "ick", "ugh", "yes", "why", "boo", "pig", "jam", "fox", "mud", "zap", "ow", "ha", "no",
        "lol", "rat", "tv", "bbq",
    ),
)  # fmt: skip


@dataclass(frozen=True)
class SpelledAnswer:
    """An answer, the tiles that spell it, and the card and template that it came from."""

    text: str
    tiles: str
    original_text: str  # differs from `text` if that is misspelled
    card: Card
    template_index: int

    @property
    def points(self) -> int:
        return points(self.tiles)


@dataclass
class UsedAnswers:
    """What the bots of one table have used, so that no two give the same answer."""

    answers: dict[str, AnswerSelector] = field(default_factory=dict)
    templates: set[tuple[str, int]] = field(default_factory=set)
    words: dict[tuple[str, str], AnswerSelector] = field(default_factory=dict)  # by prompt and word


@dataclass(eq=False)
class AnswerSelector:
    """Chooses one bot's answers."""

    level: Level
    character: Character | None = None
    used: UsedAnswers = field(default_factory=UsedAnswers)
    get_ranked_fallback: Callable[[Card], Card] = rank_fallback_answers
    is_anonymous: bool = False  # disables misspelling, which would reveal the author

    def select_answer(self, card: Card, rack: str, turning: bool, rng: Random) -> SpelledAnswer:
        """Return an answer to `card` that `rack` can spell, and record it in `used`."""
        selected = next(self._iter_candidates(card, rack, turning, rng))
        self.used.answers[extract_tile_characters(selected.original_text)] = self
        self.used.words |= {
            (card.prompt, word): self for word in _extract_keywords(selected.original_text)
        }
        if selected.template_index != NO_TEMPLATE:
            self.used.templates.add((selected.card.prompt, selected.template_index))
        return selected

    def _iter_candidates(
        self, card: Card, rack: str, turning: bool, rng: Random
    ) -> Iterator[SpelledAnswer]:
        """Yield answers that `rack` can spell, most preferred first.

        The card's own answers precede all fallbacks, even if this bot must repeat itself.
        """
        for source_card in chain(
            iter_answer_sources(card, self.get_ranked_fallback), [FALLBACK_CARD]
        ):
            search = _AnswerSearch(self, source_card, rack, turning, rng)
            misspells = self.character and self.character.misspells and not self.is_anonymous
            if misspells and rng.random() < _MISSPELLING_PROBABILITY:
                yield from search.iter_misspelled_answers()
            if shortlist := search.build_shortlist():
                yield max(
                    shortlist, key=lambda scored: scored[0] + self._compute_taste_bonus(scored[1])
                )[1]
            yield from search.iter_repeatable_answers(own_only=True)
        yield from search.iter_repeatable_answers(own_only=False)

    def _compute_taste_bonus(self, spelling: SpelledAnswer) -> float:
        """Return the log-odds bonus for `spelling`'s similarity to the character's `taste`."""
        return (
            _TASTE_WEIGHT * compute_similarity(spelling.text, self.character.taste)
            if self.character
            else 0
        )


def _extract_keywords(answer: str) -> list[str]:
    """Return the words of four or more letters in the upper-case `answer`."""
    return re.findall(r"[A-Z]{4,}", answer)


def iter_answer_sources(
    card: Card, get_ranked_fallback: Callable[[Card], Card] = rank_fallback_answers
) -> Iterator[Card]:
    """Yield the cards to take an answer from, best first: `card`, ranked fallbacks, unranked ones.

    `FALLBACK_CARD` is not included.
    """
    yield card
    yield get_ranked_fallback(card)
    yield build_fallback_card(card.prompt)


class _AnswerSearch:
    """One randomized ranking of a card's answers for one rack."""

    def __init__(
        self, selector: AnswerSelector, card: Card, rack: str, turning: bool, rng: Random
    ) -> None:
        self._selector, self._card, self._rack, self._turning = selector, card, rack, turning
        self._answer_index: AnswerIndex = get_answer_index(card, turning)
        self._blank_counts = self._answer_index.count_blanks_needed(rack)
        self._is_spellable = self._answer_index.compute_spellable_mask(self._blank_counts)

        used_templates = [
            template_index
            for prompt, template_index in selector.used.templates
            if prompt == card.prompt
        ]
        # Ranking by log-odds plus Gumbel noise samples answers in proportion to their odds.
        noise = default_rng(rng.getrandbits(64)).gumbel(size=len(self._blank_counts))
        self._scores = (
            POINT_WEIGHTS[selector.level] * (self._answer_index.tile_totals - self._blank_counts)
            + WIT_WEIGHTS[selector.level] * self._answer_index.wit
            - self._answer_index.template_penalties
            - _USED_TEMPLATE_PENALTY * np.isin(self._answer_index.template_indices, used_templates)
            + noise
        )

    def build_shortlist(self) -> list[tuple[float, SpelledAnswer]]:
        """Return the top few unused answers with their scores, preferring those with unused
        keywords.
        """
        for is_new in (self._is_distinct, self._is_unused):
            candidates = (
                (float(self._scores[index]), spelling)
                for index in self._rank_indices(self._is_spellable)
                if is_new(index) and (spelling := self._try_spell(index))
            )
            if best := list(islice(candidates, _SHORTLIST_SIZE)):
                return best
        return []

    def iter_misspelled_answers(self) -> Iterator[SpelledAnswer]:
        """Yield misspellings that the rack can spell, of answers for which it lacks one tile."""
        near_misses = self._rank_indices(self._blank_counts == BLANKS_PER_RACK + 1)
        for index in near_misses[:_MAX_MISSPELLING_CANDIDATES]:
            if self._is_distinct(index):
                for text in iter_misspellings(self._answer_index.texts[index]):
                    if spelling := self._try_spell(index, text):
                        yield spelling

    def iter_repeatable_answers(self, own_only: bool) -> Iterator[SpelledAnswer]:
        """Yield spellable answers, best first, used or not.

        With `own_only`, only those this bot used.
        """
        for index in self._rank_indices(self._is_spellable):
            allowed = not own_only or self._find_previous_user(index) is self._selector
            if allowed and (spelling := self._try_spell(index)):
                yield spelling

    def _is_unused(self, index: int) -> bool:
        """Return whether no bot at the table has given the answer at `index`."""
        return self._find_previous_user(index) is None

    def _is_distinct(self, index: int) -> bool:
        """Return whether the answer at `index` is unused and shares no keyword with another bot's.

        Two answers on the same subject in one round would be recognizable as bots'.
        """
        used, words = self._selector.used.words, _extract_keywords(self._answer_index.texts[index])
        users = {used.get((self._card.prompt, word), self._selector) for word in words}
        return self._is_unused(index) and users <= {self._selector}

    def _rank_indices(self, mask: NDArray[np.bool_]) -> list[int]:
        """Return the answer indices at which `mask` is true, highest score first."""
        indices = np.flatnonzero(mask)
        return [int(index) for index in indices[np.argsort(-self._scores[indices])]]

    def _find_previous_user(self, index: int) -> AnswerSelector | None:
        """Return the selector that already gave the answer at `index`, or None."""
        return self._selector.used.answers.get(
            extract_tile_characters(self._answer_index.texts[index])
        )

    def _try_spell(self, index: int, respelled: str = "") -> SpelledAnswer | None:
        """Spell the answer at `index`, or `respelled` instead if given, from the rack.

        Return None if the rack cannot spell it, or it would score no points.
        """
        original_text = self._answer_index.texts[index]
        text = respelled or original_text
        try:
            tiles = choose_tiles(text, self._rack, self._turning)
        except Illegal:
            return None
        template_index = int(self._answer_index.template_indices[index])
        return (
            SpelledAnswer(text, tiles, original_text, self._card, template_index)
            if points(tiles)
            else None
        )
