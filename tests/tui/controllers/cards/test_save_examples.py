"""Which answers are offered as examples after a game, and that bots use the saved ones."""

from random import Random

import pytest

from ai.game_setup import SUBSTITUTE_BOT_KIND, WordsSetup
from ai.levels import Level
from ai.words.answer_selection import AnswerSelector
from ai.words.coverage import sample_racks
from engine.clock import ManualClock
from engine.errors import Illegal
from engine.words.events import JudgingMode
from engine.words.pack_loader import load_pack
from engine.words.state import Phase
from replays.replay import Replay
from tests.support.games import THREE_CARD_PACK, build_players
from tests.support.server import play_until
from tui.controllers.cards.save_examples import (
    ExampleCandidate,
    ExampleSaver,
    collect_human_answers,
    filter_new_examples,
)
from tui.storage.pack_files import FileCardStore


def start_table(rounds=2, judging=JudgingMode.VOTE, **options):
    """Return a started table for Ada, Ben and one bot, and its clock."""
    players, clock = build_players(["Ada", "Ben"], 1), ManualClock()
    setup = WordsSetup(
        players=players,
        packs=(THREE_CARD_PACK,),
        rounds=rounds,
        judging=judging,
        seed=1,
        motion=False,
        **options,
    )
    (table := setup.create_table(clock)).start_clock()
    return table, clock


def get_candidates(table, start_index=0):
    return collect_human_answers(Replay.from_entries(table.header, table.log[1:]), start_index)


@pytest.mark.parametrize("options", [{}, {"hidden": True}, {"judging": JudgingMode.ROTATING}])
def test_only_human_answers_are_candidates(options):
    table, clock = start_table(**options)
    play_until(table, clock)
    assert get_candidates(table) == [
        ExampleCandidate(result.prompt, answer.text.lower(), answer.author, answer == result.winner)
        for result in table.state.results
        for answer in result.answers
        if answer.seat < 2
    ]
    assert {answer.author for answer in get_candidates(table)} == {"Ada", "Ben"}


def test_substitute_bots_answer_is_not_a_candidate():
    table, clock = start_table()
    table.substitute_bot(0, SUBSTITUTE_BOT_KIND)
    play_until(table, clock, lambda: table.state.find_yelled_answer(0))
    table.end_substitution(0)
    play_until(table, clock)
    authors = [answer.author for answer in get_candidates(table)]
    assert sorted(authors) == ["Ada", "Ben", "Ben"]


def test_bots_answer_before_human_took_its_seat_is_not_a_candidate():
    table, clock = start_table()
    play_until(table, clock, lambda: table.state.find_yelled_answer(2))
    table.transfer_seat(2, "Cy")
    play_until(table, clock)
    assert len(get_candidates(table)) == 5


def test_hidden_answers_and_answers_before_branch_are_not_candidates():
    table, clock = start_table()
    play_until(table, clock, lambda: table.state.results)
    start_index, first = len(table.log), table.state.results[0]
    table.hide_answer([answer.seat for answer in first.answers].index(0), round_number=1)
    play_until(table, clock)
    assert sorted(answer.author for answer in get_candidates(table)) == ["Ada", "Ben", "Ben"]
    assert first.prompt not in [answer.prompt for answer in get_candidates(table, start_index)]


def test_round_without_answers_has_no_candidates():
    table, clock = start_table(rounds=1, seconds=10)
    play_until(table, clock, lambda: table.state.phase is Phase.RACE)
    clock.advance_time(11)
    play_until(table, clock)
    assert table.state.results
    assert get_candidates(table) == []


@pytest.fixture
def pack_path(data_directory):
    (data_directory / "cards").mkdir(parents=True)
    (path := data_directory / "cards" / "ours.txt").write_text(
        "In the shed\n  Dad's hat\nOur boat\n"
    )
    return path


WINNING_CANDIDATE, LOSING_CANDIDATE = (
    ExampleCandidate("Our boat", "tea", "Ada", True),
    ExampleCandidate("In the shed", "rot", "Ben", False),
)


def test_filter_keeps_only_new_answers_to_custom_cards(pack_path):
    known, unknown_prompt = (
        ExampleCandidate("In the shed", "dads hat", "Ada", True),
        ExampleCandidate("Hi", "no", "Ben", True),
    )
    duplicate = ExampleCandidate("Our boat", "tea!", "Ben", False)
    assert filter_new_examples(
        [known, WINNING_CANDIDATE, duplicate, unknown_prompt, LOSING_CANDIDATE],
        load_pack(pack_path).cards,
    ) == [WINNING_CANDIDATE, LOSING_CANDIDATE]


def test_selected_answers_are_saved_and_then_used_by_bots(pack_path):
    def count_example_uses():
        card, racks = load_pack(pack_path).cards[1], sample_racks(10)
        bot_answers = (
            AnswerSelector(Level.HARD).select_answer(card, rack, True, Random(1)) for rack in racks
        )
        return sum(bot_answer.text == "TEA" for bot_answer in bot_answers)

    assert ExampleSaver(
        [WINNING_CANDIDATE, LOSING_CANDIDATE], [FileCardStore(pack_path)]
    ).save_examples()
    assert pack_path.read_text() == "In the shed\n  Dad's hat\nOur boat\n  tea\n"
    assert count_example_uses() == 10


def test_csv_pack_is_converted_only_after_confirmation(pack_path):
    (csv_path := pack_path.with_name("sheet.csv")).write_text("prompt,answer\nOur boat,leaks\n")
    saver = ExampleSaver([WINNING_CANDIDATE], [FileCardStore(csv_path)])
    assert not saver.save_examples()
    assert csv_path.exists()
    assert saver.save_examples()
    assert load_pack(csv_path.with_suffix(".toml")).cards[0].examples == ("leaks", "tea")


def test_saving_answer_for_deleted_card_raises(pack_path):
    pack_path.write_text("In the shed\n")
    with pytest.raises(Illegal, match="1 answer could not be kept"):
        ExampleSaver([WINNING_CANDIDATE], [FileCardStore(pack_path)]).save_examples()
