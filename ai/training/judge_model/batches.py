"""Samples training batches of written answers and generated negatives."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import batched
from random import Random

from ai.training.judge_model import noise
from ai.training.judge_model.dataset import GenericTexts, TrainingCard
from ai.training.judge_model.nonsense import NonsenseGenerator
from ai.words.scoring.model import Style
from ai.words.scoring.segmentation import join_words

CARD_COUNT = 32
# Per card.
JOKE_COUNT, DULL_COUNT, NONSENSE_COUNT = 4, 3, 4
# Per batch.
SALAD_COUNT, JUNK_COUNT, ECHO_COUNT = 20, 10, 5
NON_ANSWER_COUNT, PITCH_COUNT, PLAIN_COUNT = 14, 6, 4


@dataclass(frozen=True)
class Example:
    """A text and its labels. A label that is None contributes no loss."""

    text: str
    style: Style | None
    card_index: int | None = None  # into `Batch.prompts`
    is_joke: bool | None = None
    makes_sense: bool | None = None


@dataclass(frozen=True)
class Batch:
    prompts: list[str]
    examples: list[Example]


class BatchSampler:
    def __init__(
        self,
        cards: Sequence[TrainingCard],
        generic: GenericTexts,
        nonsense: NonsenseGenerator,
        rng: Random,
    ) -> None:
        self._cards, self._generic, self._nonsense, self._rng = cards, generic, nonsense, rng

    def __iter__(self) -> Iterator[Batch]:
        """Yield batches forever, reshuffling the cards for each epoch."""
        while True:
            shuffled = self._rng.sample(self._cards, len(self._cards) // CARD_COUNT * CARD_COUNT)
            for cards in batched(shuffled, CARD_COUNT, strict=True):
                examples = [*self._sample_answers(cards), *self._sample_styles(cards)]
                yield Batch([card.prompt for card in cards], examples)

    def _sample_answers(self, cards: Sequence[TrainingCard]) -> Iterator[Example]:
        rng, prepare = self._rng, self._prepare_text
        for index, card in enumerate(cards):
            for is_joke, texts, count in (
                (True, card.witty, JOKE_COUNT),
                (False, card.dull, DULL_COUNT),
            ):
                for text in rng.sample(texts, min(count, len(texts))):
                    yield Example(prepare(text), Style.NORMAL, index, is_joke, makes_sense=True)
            for _ in range(NONSENSE_COUNT):
                text = self._nonsense.generate_answer(card)
                yield Example(prepare(text), None, index, makes_sense=False)
        for index, card in enumerate(cards[:ECHO_COUNT]):
            yield Example(prepare(noise.generate_echo(card, rng)), Style.NORMAL, index, False)
        with_pitch = [index for index, card in enumerate(cards) if card.pitch]
        for index in with_pitch[:PITCH_COUNT]:
            yield Example(prepare(cards[index].pitch), Style.NORMAL, index)

    def _sample_styles(self, cards: Sequence[TrainingCard]) -> Iterator[Example]:
        rng, generic, prepare = self._rng, self._generic, self._prepare_text
        for index, card in enumerate(cards[:SALAD_COUNT]):
            salad = noise.generate_salad(card, generic.themes, rng)
            yield Example(prepare(salad), Style.SALAD, index, makes_sense=False)
        for card in cards[:JUNK_COUNT]:
            yield Example(prepare(noise.generate_junk(card, rng)), Style.JUNK)
        for text in rng.sample(generic.answers, NON_ANSWER_COUNT):
            yield Example(prepare(text), Style.STOCK)
        for text in rng.sample(generic.pitches, PITCH_COUNT):
            yield Example(prepare(text), Style.STOCK)
        for text in rng.sample(generic.plain, PLAIN_COUNT):
            yield Example(prepare(text), Style.NORMAL)

    def _prepare_text(self, text: str) -> str:
        return join_words(noise.simulate_input(text, self._rng))
