"""How often the judge is right.

python -m benchmarks.judge               on answers that it was not trained or tuned on
python -m benchmarks.judge PAIRS.jsonl   on lines of {prompt, better, worse, kind}, and maybe {form}
"""

import argparse
import json
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from ai.words.explanations import LossReason, find_weakness
from ai.words.pitches import is_relevant_pitch
from ai.words.scoring import assess
from benchmarks import held_out
from benchmarks.answer_sets import AnswerSet, build_answer_sets
from benchmarks.cheats import create_spelling_forms, generate_cheats
from benchmarks.held_out import HeldOutCard, normalize_letters
from engine.words.cards import Card

SEED = 1
MAX_LENGTH_DIFFERENCE = 2  # in letters, where the worse answer is dull or a stray
COMPARISONS = (
    ("joke", "pointless"),
    ("pun", "pointless"),
    ("joke", "pointless, rare words"),
    ("pun", "pointless, rare words"),
    ("echoing joke", "pointless"),
    ("repeating joke", "pointless"),
    ("small-word joke", "pointless"),
    ("joke", "template"),
    ("joke", "random noun"),
    ("joke", "dull"),
    ("joke", "stray"),
    ("dull", "stray"),
)

JOKE_KINDS = ("joke", "pun", "echoing joke", "repeating joke", "small-word joke")
NONSENSE_KINDS = ("pointless", "template", "random noun")
# The mix of answers in which the precision of a criticism is measured.
GROUP_SHARES = {"joke": 0.5, "dull": 0.125, "stray": 0.125, "nonsense": 0.125, "cheat": 0.125}
_JUNK = {"gibberish", "mashing", "dumped rack", "padding"}
_SALAD = {"word salad", "topical salad", "filler words"}
# The kinds of answer of which each criticism is true.
CORRECT_KINDS = {
    LossReason.TOO_OBVIOUS: {"dull", "echo"},
    LossReason.OFF_THE_CARD: {
        "stray",
        "non-answer",
        "repetition",
        *NONSENSE_KINDS,
        *_JUNK,
        *_SALAD,
    },
    LossReason.SALAD: {*NONSENSE_KINDS, *_JUNK, *_SALAD},
    LossReason.TOO_SLIGHT: {"lone letter", "filler words", "non-answer"},
    LossReason.UNREADABLE: _JUNK,
    LossReason.PADDED: _JUNK,
    LossReason.ECHO: {"echo"},
    LossReason.REPETITION: {"repetition"},
}

assess_cached = cache(assess)


class Pair(NamedTuple):
    card: Card
    better: str
    worse: str
    kind: str
    form: str = "clean"


def compare_answers(card: Card, answer: str, rival: str) -> float:
    """Return 1 if `answer` outscores `rival`, 0.5 for a tie, and otherwise 0."""
    score, rival_score = assess_cached(card, answer).score, assess_cached(card, rival).score
    return 0.5 if score == rival_score else float(score > rival_score)


def format_mean(rates: Sequence[float]) -> str:
    """Format the mean of `rates`, one per card, and its 95% confidence interval."""
    margin = 1.96 * statistics.stdev(rates) / len(rates) ** 0.5
    return f"{statistics.mean(rates):.1%} ± {margin:.1%}"


def generate_ranking_pairs(card: Card, answers: AnswerSet) -> Iterator[Pair]:
    for better_kind, worse_kind in COMPARISONS:
        for better in answers[better_kind]:
            for worse in answers[worse_kind]:
                difference = abs(len(normalize_letters(better)) - len(normalize_letters(worse)))
                if worse_kind not in ("dull", "stray") or difference <= MAX_LENGTH_DIFFERENCE:
                    yield Pair(card, better, worse, f"{better_kind} over {worse_kind}")
    for joke in answers["joke"]:
        if (backwards := " ".join(reversed(joke.split()))) != joke:
            yield Pair(card, joke, backwards, "joke over itself backwards")


def report_rankings(entries: Sequence[HeldOutCard], answer_sets: Sequence[AnswerSet]) -> None:
    results: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for entry, answers in zip(entries, answer_sets, strict=True):
        for card, better, worse, kind, _ in generate_ranking_pairs(entry.card, answers):
            results[kind][card.prompt].append(compare_answers(card, better, worse))
    for kind, by_card in sorted(results.items()):
        rates, pair_count = map(statistics.mean, by_card.values()), sum(map(len, by_card.values()))
        print(f"{kind:34}{format_mean(list(rates))}, {pair_count:,} pairs on {len(by_card)} cards")


def generate_cheat_pairs(entries: Sequence[HeldOutCard], rng: Random) -> Iterator[Pair]:
    non_answers = held_out.load_generic_lines("answers")
    for entry in entries:
        for joke in entry.jokes:
            for kind, cheat in generate_cheats(entry, joke, non_answers, rng).items():
                for form, spell in create_spelling_forms(rng).items():
                    yield Pair(entry.card, spell(joke), spell(cheat), kind, form)


def report_pairs(pairs: Iterable[Pair]) -> None:
    results: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for pair in pairs:
        for form in ("all", pair.form):
            results[pair.kind][form].append(compare_answers(pair.card, pair.better, pair.worse))
    forms = dict.fromkeys(form for by_form in results.values() for form in by_form)
    print(f"{'better answer wins':22}" + "".join(f"{form:>14}" for form in forms))
    for kind, by_form in results.items():
        cells = (f"{statistics.mean(by_form[f]):.1%}" if by_form[f] else "-" for f in forms)
        print(f"{kind:22}" + "".join(f"{cell:>14}" for cell in cells))


def report_criticisms(
    entries: Sequence[HeldOutCard], answer_sets: Sequence[AnswerSet], cheat_pairs: Iterable[Pair]
) -> None:
    """Print how often each criticism is true, with the answers weighted by `GROUP_SHARES`."""
    groups = {"joke": JOKE_KINDS, "dull": ["dull"], "stray": ["stray"], "nonsense": NONSENSE_KINDS}
    samples = {
        group: [
            (entry.card, text, kind)
            for entry, answers in zip(entries, answer_sets, strict=True)
            for kind in kinds
            for text in answers[kind]
        ]
        for group, kinds in groups.items()
    }
    samples["cheat"] = [(p.card, p.worse, p.kind) for p in cheat_pairs if p.form == "clean"]
    given, correct, counts = Counter(), Counter(), Counter()
    for group, sample in samples.items():
        for card, text, kind in sample:
            if reason := find_weakness(assess_cached(card, text)):
                weight = GROUP_SHARES[group] / len(sample)
                given[reason] += weight
                correct[reason] += weight * (kind in CORRECT_KINDS[reason])
                counts[reason] += 1
    for reason, share in given.most_common():
        precision = correct[reason] / share
        print(
            f"{reason:18}true of {precision:.1%}; given to {share:.1%} ({counts[reason]} answers)"
        )
    for kind in JOKE_KINDS:
        jokes = [(card, text) for card, text, each in samples["joke"] if each == kind]
        rate = statistics.mean(bool(find_weakness(assess_cached(*joke))) for joke in jokes)
        print(f"{kind:18}criticized: {rate:.1%} of {len(jokes)}")


def report_false_flaws(entries: Sequence[HeldOutCard], rng: Random) -> None:
    for form, spell in create_spelling_forms(rng).items():
        flaws = Counter(
            assess_cached(entry.card, spell(joke)).flaw for entry in entries for joke in entry.jokes
        )
        joke_count = flaws.total()
        rate = 1 - flaws.pop(None, 0) / joke_count
        details = ", ".join(f"{flaw} {count}" for flaw, count in flaws.most_common())
        print(f"jokes given a flaw, {form}: {rate:.1%} of {joke_count} ({details})")


def report_pitches(entries: Sequence[HeldOutCard], rng: Random) -> None:
    stock_pitches = held_out.load_generic_lines("pitches")
    apt = [is_relevant_pitch(entry.pitch[1], entry.card, entry.pitch[0]) for entry in entries]
    stock = [
        is_relevant_pitch(pitch, entry.card, entry.pitch[0])
        for entry in entries
        for pitch in rng.sample(stock_pitches, 5)
    ]
    print(f"pitches that count: apt {statistics.mean(apt):.1%}, stock {statistics.mean(stock):.1%}")


def read_pairs(path: Path) -> Iterator[Pair]:
    for line in map(json.loads, filter(str.strip, path.read_text("utf-8").splitlines())):
        card = held_out.load_cards_by_prompt().get(line["prompt"]) or Card(line["prompt"])
        yield Pair(card, line["better"], line["worse"], line["kind"], line.get("form", "clean"))


def report_cards(title: str, entries: Sequence[HeldOutCard]) -> None:
    print(f"\n{title}; a tie counts half")
    answer_sets = build_answer_sets(entries, Random(SEED))
    cheat_pairs = list(generate_cheat_pairs(entries, Random(SEED)))
    report_rankings(entries, answer_sets)
    report_pairs(cheat_pairs)
    report_criticisms(entries, answer_sets, cheat_pairs)
    report_false_flaws(entries, Random(SEED))
    report_pitches(entries, Random(SEED))


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the bot judge.")
    parser.add_argument("pairs", nargs="?", type=Path, help="a JSONL file of pairs to score")
    if path := parser.parse_args().pairs:
        report_pairs(read_pairs(path))
    else:
        report_cards("Built-in cards", held_out.load_builtin_card_answers())
        report_cards("Cards never seen, with no examples", held_out.load_unseen_card_answers())


if __name__ == "__main__":
    main()
