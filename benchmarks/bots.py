"""How well the word bots answer, how the levels compare, and whether the judge favours them.

python -m benchmarks.bots [deck] [levels] [fairness]
"""

import statistics
import sys
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from copy import replace
from dataclasses import dataclass
from random import Random

from ai.game_setup import WordsSetup, create_bot_player
from ai.levels import Level
from ai.simulation import compute_win_rate
from ai.words.answer_index import NO_TEMPLATE, get_answer_index
from ai.words.answer_selection import AnswerSelector, SpelledAnswer
from ai.words.coverage import compute_coverage, sample_racks
from ai.words.scoring import CLOSE_CALL
from benchmarks import held_out
from benchmarks.judge import assess_cached, compare_answers, format_mean
from benchmarks.matches import play_matches
from engine.bot import Decision
from engine.errors import Illegal
from engine.words.cards import Card, Pack
from engine.words.events import WordsAction, Yell
from engine.words.pace import Pace
from engine.words.packs import load_builtin_packs
from engine.words.state import Phase
from engine.words.table import WordsBot
from engine.words.tiles import choose_tiles, points
from engine.words.view import WordsView

SEED = 1
COVERAGE_RACKS = 10_000
RACKS_PER_CARD = 15
GAME_COUNT = 1500
OBVIOUS_GAME_COUNT = 500
RIVAL_ANSWER_COUNT = 10  # medium bot answers sampled from each rack


def sample_answers(level: Level, card: Card, rng: Random) -> list[SpelledAnswer]:
    """Return the answers that a bot of `level` gives to `card` from `RACKS_PER_CARD` random
    racks.
    """
    selector = AnswerSelector(level)
    racks = rng.sample(sample_racks(COVERAGE_RACKS), RACKS_PER_CARD)
    return [selector.select_answer(card, rack, True, rng) for rack in racks]


def report_deck() -> None:
    """Print the deck's size and worst coverage, and the quality and variety of each level's
    answers.
    """
    cards, rng = list(held_out.load_cards_by_prompt().values()), Random(SEED)
    example_counts = [len(card.examples) for card in cards]
    generated_count = sum(len(get_answer_index(card, True).texts) for card in cards) - sum(
        example_counts
    )
    print(
        f"{len(cards)} cards: {sum(example_counts):,} answers (fewest "
        f"{min(example_counts)}), {generated_count:,} fillings"
    )
    share, prompt = min((compute_coverage(card, COVERAGE_RACKS), card.prompt) for card in cards)
    print(f"worst card is answerable from {share:.2%} of {COVERAGE_RACKS:,} racks: {prompt}")

    print("level   points  own card  written  fewest different  on 3+ cards")
    for level in Level:
        answers_by_card = {card: sample_answers(level, card, rng) for card in cards}
        all_answers = [
            answer for card_answers in answers_by_card.values() for answer in card_answers
        ]
        card_counts = Counter(
            text
            for card_answers in answers_by_card.values()
            for text in {s.text for s in card_answers}
        )
        points = statistics.mean(answer.points for answer in all_answers)
        own_card_rate = statistics.mean(
            answer.card == card
            for card, card_answers in answers_by_card.items()
            for answer in card_answers
        )
        written_rate = statistics.mean(
            answer.template_index == NO_TEMPLATE for answer in all_answers
        )
        min_distinct_count = min(
            len({answer.text for answer in card_answers})
            for card_answers in answers_by_card.values()
        )
        reuse_rate = statistics.mean(card_counts[answer.text] >= 3 for answer in all_answers)
        print(
            f"{level:<8}{points:6.1f}{own_card_rate:10.1%}{written_rate:9.0%}{min_distinct_count:18}{reuse_rate:13.1%}"
        )


def report_wins(names: list[str], shares: list[tuple[float, ...]]) -> None:
    """Print each player's win rate.

    `shares` holds, for each game, each player's share of the win.
    """
    for name, player_shares in zip(names, zip(*shares, strict=True), strict=True):
        rate = compute_win_rate(sum(player_shares), len(player_shares))
        print(
            f"{name:<8}wins {rate.rate:.1%} of {len(player_shares):,} "
            f"({rate.low:.1%} to {rate.high:.1%})"
        )


def report_levels() -> None:
    """Print each bot level's win rate, and the rate of close calls at tables of 3, 4 and 6."""
    setup = WordsSetup(
        players=tuple(map(create_bot_player, Level)), packs=load_builtin_packs(), pace=Pace.NORMAL
    )
    report_wins(list(Level), [match.win_shares for match in play_matches(setup, GAME_COUNT, SEED)])
    for size in (3, 4, 6):
        sized_setup = replace(setup, players=(setup.players * 2)[:size])
        close_calls = []
        for match in play_matches(sized_setup, 50, SEED):
            for result in match.table.state.results:
                card = held_out.load_cards_by_prompt()[result.prompt]
                *_, second, best = sorted(assess_cached(card, a.text).score for a in result.answers)
                close_calls.append(best - second <= CLOSE_CALL)
        print(
            f"close calls among {size} bots: {statistics.mean(close_calls):.0%} "
            f"of {len(close_calls)} rounds"
        )


@dataclass
class ObviousAnswerBot:
    """Yells the highest-scoring dull answer that it can spell, and leaves other decisions to
    `delegate`.
    """

    dull_answers: Mapping[str, list[str]]
    delegate: WordsBot | None = None

    def create_seat_bot(self, fallback: WordsBot, _on_failure: object) -> ObviousAnswerBot:
        """Return a copy that delegates to `fallback`, as a `BotPlugin` provides a bot for
        one seat.
        """
        return replace(self, delegate=fallback)

    def decide(self, view: WordsView, rng: Random) -> Decision[WordsAction]:
        decision, points_by_text = self.delegate.decide(view, rng), {}
        for text in self.dull_answers[view.prompt] if view.phase is Phase.RACE else ():
            with suppress(Illegal):
                points_by_text[text] = points(choose_tiles(text.upper(), view.rack, True))
        return (
            replace(decision, action=Yell(max(points_by_text, key=points_by_text.get)))
            if points_by_text
            else decision
        )


def report_fairness() -> None:
    """Print how often held-out jokes, and a bot that plays dull answers, beat the medium bot."""
    rng, shares = Random(SEED), []
    for card, rack, answer in held_out.load_rack_answers():
        rivals = (
            AnswerSelector(Level.MEDIUM).select_answer(card, rack, True, rng)
            for _ in range(RIVAL_ANSWER_COUNT)
        )
        shares.append(
            statistics.mean(compare_answers(card, answer, rival.text) for rival in rivals)
        )
    print(f"an outsider's joke beats medium's on {len(shares)} racks: {format_mean(shares)}")

    dull_answers = {
        entry["prompt"]: entry["dull"] for entry in held_out.load_data_file("deck")["card"]
    }
    names = ["obvious", Level.MEDIUM, Level.MEDIUM]
    setup = WordsSetup(
        players=tuple(map(create_bot_player, names)),
        packs=(Pack("answered", "", "", tuple(map(held_out.get_builtin_card, dull_answers))),),
        pace=Pace.NORMAL,
        bot_plugins={"obvious": ObviousAnswerBot(dull_answers)},
    )
    report_wins(
        names, [match.win_shares for match in play_matches(setup, OBVIOUS_GAME_COUNT, SEED)]
    )


REPORTS = {"deck": report_deck, "levels": report_levels, "fairness": report_fairness}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(REPORTS):
        sys.exit(__doc__)
    for name, report in REPORTS.items():
        if name in sys.argv[1:] or not sys.argv[1:]:
            report()
            print(flush=True)
