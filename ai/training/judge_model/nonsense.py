"""Generates answers that touch a card's subject but have no point."""

from collections.abc import Callable, Sequence
from functools import cache
from random import Random

from ai.training.judge_model.dataset import TrainingCard, Tricks
from ai.training.judge_model.vocabulary import extract_content_words, find_nouns, find_related_words
from ai.words.scoring.tokenizer import split_tokens

NOUN_PREFERENCE = 4  # weight of a noun as a topical word, relative to any other word
RELATED_WORD_COUNT = 20


class NonsenseGenerator:
    """Corrupts the answers of `cards`, and fills in `tricks`."""

    def __init__(self, cards: Sequence[TrainingCard], tricks: Tricks, rng: Random) -> None:
        self._tricks, self._rng = tricks, rng
        self._jokes = [joke for card in cards for joke in card.witty]
        self._nouns = find_nouns(cards)
        self._noun_set = frozenset(self._nouns)
        self._written = [(card, text) for card in cards for text in card.nonsense]
        self._weights: dict[Callable[[TrainingCard], str], float] = {
            self._vary_written_nonsense: 5,
            self._fill_template: 4,
            self._graft_topical_word: 3,
            self._shuffle_answer: 3,
            self._pair_with_random_word: 2,
            self._replace_with_random_word: 1,
            self._pair_topical_words: 0.5,
            self._repeat_topical_word: 0.4,
            self._blend_words: 0.5,
            self._choose_punchline: 1,
        }

    def generate_answer(self, card: TrainingCard) -> str:
        """Return nonsense for `card` that is none of its real answers."""
        while True:
            (generate,) = self._rng.choices(list(self._weights), list(self._weights.values()))
            text = generate(card)
            if tuple(split_tokens(text)) not in _tokenize_answers(card):
                return text

    def choose_topical_word(self, card: TrainingCard) -> str:
        """Return a word from the prompt, from an answer, or similar to the prompt."""
        related = find_related_words(card.prompt)[:RELATED_WORD_COUNT]
        answer_words = [
            word for text in card.witty + card.dull for word in extract_content_words(text)
        ]
        pools = (extract_content_words(card.prompt), answer_words, related)
        words = self._rng.choices(pools, (4, 4, 1))[0] or related
        weights = [NOUN_PREFERENCE if word in self._noun_set else 1 for word in words]
        return self._rng.choices(words, weights)[0]

    def _choose_random_word(self) -> str:
        """Return a word of the kind that jokes use, so that vocabulary does not reveal nonsense."""
        words = extract_content_words(self._rng.choice(self._jokes))
        return words[-1] if words and self._rng.random() < 0.5 else self._rng.choice(self._nouns)

    def _replace_word(self, text: str, replacement: str, candidates: Sequence[str]) -> str:
        """Replace one of `candidates` in `text`, by preference a noun."""
        words = split_tokens(text)
        if candidates:
            nouns = [word for word in candidates if word in self._noun_set]
            words[words.index(self._rng.choice(nouns or candidates))] = replacement
        return " ".join(words)

    def _vary_written_nonsense(self, card: TrainingCard) -> str:
        """Return written nonsense, perhaps from another card, perhaps with a new random word."""
        is_own = card.nonsense and self._rng.random() < 0.6
        source, text = (
            (card, self._rng.choice(card.nonsense)) if is_own else self._rng.choice(self._written)
        )
        words = extract_content_words(text)
        topical = [word for word in words if word in extract_content_words(source.prompt)]
        if len(words) > 1 and self._rng.random() < 0.5:
            # The writers favor a few nouns, such as "gravel", which must not become the signal.
            unrelated = [word for word in words[1:] if word not in topical]
            text = self._replace_word(text, self._choose_random_word(), unrelated)
        if not is_own:
            text = self._replace_word(text, self.choose_topical_word(card), topical or words[:1])
        return text

    def _fill_template(self, card: TrainingCard) -> str:
        template = self._rng.choice(self._tricks.templates)
        return template.format(
            noun=self.choose_topical_word(card), other=self._choose_random_word()
        )

    def _graft_topical_word(self, card: TrainingCard) -> str:
        joke = self._rng.choice(self._jokes)
        while len(extract_content_words(joke)) < 2:
            joke = self._rng.choice(self._jokes)
        return self._replace_word(joke, self.choose_topical_word(card), extract_content_words(joke))

    def _shuffle_answer(self, card: TrainingCard) -> str:
        words = split_tokens(self._rng.choice(card.witty * 2 + card.dull))
        return " ".join(self._rng.sample(words, len(words)))

    def _pair_with_random_word(self, card: TrainingCard) -> str:
        words = [self.choose_topical_word(card), self._choose_random_word()]
        return " ".join(self._rng.sample(words, 2))

    def _replace_with_random_word(self, card: TrainingCard) -> str:
        text = self._rng.choice(card.witty + card.dull)
        return self._replace_word(text, self._choose_random_word(), extract_content_words(text))

    def _pair_topical_words(self, card: TrainingCard) -> str:
        return f"{self.choose_topical_word(card)} {self.choose_topical_word(card)}"

    def _repeat_topical_word(self, card: TrainingCard) -> str:
        return " ".join([self.choose_topical_word(card)] * self._rng.randint(2, 4))

    def _blend_words(self, card: TrainingCard) -> str:
        """Return a pointless portmanteau, so that not every coined word passes for a pun."""
        return self.choose_topical_word(card) + self._choose_random_word()[1:]

    def _choose_punchline(self, _card: TrainingCard) -> str:
        return self._rng.choice(self._tricks.punchlines)


@cache
def _tokenize_answers(card: TrainingCard) -> frozenset[tuple[str, ...]]:
    return frozenset(tuple(split_tokens(text)) for text in card.witty + card.dull)
