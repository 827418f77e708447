"""The built-in Stinker bot, which answers, pitches and judges as a character."""

import re
from functools import partial
from random import Random

from ai.characters import Character, choose_least_used_line
from ai.levels import Level
from ai.words.answer_selection import AnswerSelector, UsedAnswers
from ai.words.background_task import BackgroundTask
from ai.words.fallback_answers.ranking import rank_fallback_answers
from ai.words.judge import judge_as_character, vote_as_character
from ai.words.line_history import LineHistory
from ai.words.remarks import load_shared_lines
from ai.words.scoring import prepare_card
from engine.bot import Decision
from engine.clock import Clock
from engine.words.cards import Card
from engine.words.deck import Deck
from engine.words.events import MAX_PITCH_LENGTH, JudgingMode, Pick, Read, WordsAction, Yell
from engine.words.state import Phase
from engine.words.view import WordsView

_PITCH_PROBABILITY = 0.8  # humans skip pitches too


class SharedBotState:
    """State shared by all bots at one table."""

    def __init__(self, deck: Deck, clock: Clock, line_history: LineHistory) -> None:
        self.line_history = line_history
        self.deck = deck
        self.clock = clock
        self.used_answers = UsedAnswers()
        self.fallback_task = BackgroundTask(clock)
        self.prepare_card_task = BackgroundTask(clock)


class CharacterBot:
    def __init__(self, level: Level, character: Character, shared: SharedBotState) -> None:
        self._judging_task = BackgroundTask(shared.clock)
        self._selector = AnswerSelector(
            level, character, shared.used_answers, self._get_ranked_fallback
        )
        self._character = character
        self._shared = shared
        self._deck = shared.deck

    def decide(self, view: WordsView, rng: Random) -> Decision[WordsAction]:
        if view.phase is Phase.RACE:
            return self._decide_answer(view, rng)
        if view.phase is Phase.READING:
            return self._decide_pitch(view, rng)
        task_key = view.round, *(answer.text for answer in view.read)  # the host may hide one
        return self._judging_task.poll_result(task_key, partial(self._decide_winner, view, rng))

    def _get_ranked_fallback(self, card: Card) -> Card:
        """Return ranked fallback answers for `card`.

        Raise `BotNotReadyError` while they are computed.
        """
        return self._shared.fallback_task.poll_result(card, partial(rank_fallback_answers, card))

    def _decide_answer(self, view: WordsView, rng: Random) -> Decision[WordsAction]:
        """Choose the answer to yell, and start preparing the judge for the card in the
        background.
        """
        card = self._deck.get_card(view.prompt)
        self._selector.is_anonymous = view.rules.hidden
        selected = self._selector.select_answer(card, view.rack, view.rules.turning, rng)
        self._shared.prepare_card_task.ensure_started(
            card.prompt, partial(prepare_card, card)
        )  # so that the verdict is faster
        reason = f"My rack spells it for {selected.points}."
        return Decision(Yell(selected.text), reason, self._character.dawdle)

    def _decide_pitch(self, view: WordsView, rng: Random) -> Decision[WordsAction]:
        """Return a `Read` action, usually with a scripted pitch: a generic one if authors are
        hidden.
        """
        if rng.random() >= _PITCH_PROBABILITY:
            return Decision(Read(), "It speaks for itself.")
        answers = [*(answer for result in view.results for answer in result.answers), *view.read]
        used_lines = self._shared.line_history.build_used_lines(answer.pitch for answer in answers)
        if view.rules.hidden:
            return Decision(
                Read(choose_least_used_line(load_shared_lines().unsigned, used_lines, rng)),
                "Anyone might say it.",
            )
        line = choose_least_used_line(self._character.pitches, used_lines, rng)
        pitch = line.format(word=_find_longest_word(view.draft))
        return Decision(Read(pitch[:MAX_PITCH_LENGTH]), "It is all part of the show.")

    def _decide_winner(self, view: WordsView, rng: Random) -> Decision[WordsAction]:
        """Return a `Pick` of the best answer in `view.read`, as the judge or as a voter. Slow."""
        card, line_history = self._deck.get_card(view.prompt), self._shared.line_history
        answers, pitches = [a.text for a in view.read], [a.pitch for a in view.read]
        if view.rules.judging is JudgingMode.VOTE:
            used_lines = line_history.build_used_lines(
                v.remark for result in view.results for v in result.votes
            )
            verdict = vote_as_character(self._character, card, answers, pitches, used_lines, rng)
        else:
            used_lines = line_history.build_used_lines(result.remark for result in view.results)
            attributed = () if view.rules.hidden else enumerate(view.read)
            human_indices = [
                index for index, a in attributed if not (view.is_bot(a.seat) or a.by_bot)
            ]
            verdict = judge_as_character(
                self._character, card, answers, pitches, used_lines, rng, human_indices
            )
        return Decision(Pick(view.read[verdict.winner_index].seat, verdict.remark), verdict.remark)


def _find_longest_word(answer: str) -> str:
    """Return the longest word of `answer`. Ties go to the last, which is usually the punchline."""
    words: list[str] = re.findall(r"[A-Z0-9']+", answer)
    return max(reversed(words), key=len)
