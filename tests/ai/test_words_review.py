from copy import replace

import pytest

from ai.words.judge import judge_by_score
from ai.words.review import analyze_rounds
from ai.words.scoring import CLOSE_CALL
from engine.events import DraftChanged, HintShown, LogEntry, Player, SeatChanged
from engine.words.deck import Deck
from engine.words.events import (
    AnswerRead,
    JudgeChosen,
    PromptDrawn,
    RoundWon,
    StinkerCalled,
    TilesDealt,
)
from engine.words.tiles import check_tiles, choose_tiles, points
from replays.replay import Replay
from tests.support.games import THREE_CARD_PACK, build_words_header
from tests.support.replays import (
    insert_events,
    load_fixture_replay,
    simulate_words_replay,
    truncate_replay,
)

WORDS = load_fixture_replay("words")
PROMPT = "A terrible name for a cruise ship"
GOOD_ANSWER, GIBBERISH = "DEAD IN THE WATER", "KKYOPTI"


def analyze_replay(replay):
    return analyze_rounds(replay.entries, replay.states, [THREE_CARD_PACK])


def build_one_round_replay(winner, judge="easy", *table_events):
    """Return a replay in which Ada judges a good answer from Ben and gibberish from Cy.

    `winner` is the winning seat, and `judge` is Ada's bot kind, or None for a human.
    """
    racks = WORDS.entries[1].event.racks
    calls = [
        StinkerCalled(seat, text, choose_tiles(text, racks[seat], True))
        for seat, text in ((1, GOOD_ANSWER), (2, GIBBERISH))
    ]
    events = [
        *(TilesDealt(racks), PromptDrawn(1, PROMPT), *table_events, *calls, JudgeChosen(0)),
        *(
            AnswerRead(1, ""),
            AnswerRead(2, ""),
            RoundWon(winner, points(calls[winner - 1].tiles), ""),
        ),
    ]
    header = build_words_header(3)
    header = replace(header, players=(Player("Ada", judge), *header.players[1:]))
    return Replay.from_entries(
        header, [LogEntry(seq, 0, event) for seq, event in enumerate(events, start=1)]
    )


def test_a_round_has_each_players_time_tiles_and_points():
    first = analyze_replay(insert_events(WORDS, 2, DraftChanged(0, "HULL NO"), HintShown(1)))[0]
    judge, loser, winner = first.seat_reviews
    assert (judge.answer, judge.duration_ms, judge.abandoned_draft) == (None, None, "HULL NO")
    assert (loser.duration_ms, len(loser.answer.tiles), loser.answer.points) == (24_007, 14, 12)
    assert [seat_review.hint_count for seat_review in first.seat_reviews] == [0, 1, 0]
    assert first.result.winner == winner.answer


def test_only_rounds_with_a_verdict_are_reviewed():
    assert [review.index for review in analyze_replay(truncate_replay(WORDS, 30))] == [10, 20]


def test_suggestions_are_legal_and_differ_from_the_played_answer():
    replay = simulate_words_replay()
    for review in analyze_replay(replay):
        racks = replay.states[review.index].racks
        for rack, seat_review in zip(racks, review.seat_reviews, strict=True):
            assert 1 <= len(seat_review.suggestions) <= 3
            for suggestion in seat_review.suggestions:
                check_tiles(suggestion.text, suggestion.tiles, rack, True)
                assert not seat_review.answer or suggestion.text != seat_review.answer.text


@pytest.mark.parametrize("seed", range(4))
def test_scores_match_the_judge_and_close_calls_are_labelled(seed):
    for review in analyze_replay(simulate_words_replay(4, seed=seed)):
        answers = review.result.answers
        card = Deck([THREE_CARD_PACK]).get_card(review.result.prompt)
        scores = judge_by_score(card, [answer.text for answer in answers]).scores
        assert (
            tuple(review.seat_reviews[answer.seat].answer_score.score for answer in answers)
            == scores
        )
        is_close_call = sorted(scores)[-2] >= max(scores) - CLOSE_CALL
        assert review.explanation.startswith("A close call") == is_close_call
        assert "Scored today" not in review.explanation


def test_a_flaw_that_lost_the_round_is_named():
    (review,) = analyze_replay(build_one_round_replay(winner=1))
    assert review.explanation.endswith("it read more clearly.")
    assert [seat_review.answer_score.loss_reason for seat_review in review.seat_reviews[1:]] == [
        None,
        "unreadable",
    ]


def test_verdict_that_contradicts_the_scores_is_reported_as_such():
    (review,) = analyze_replay(build_one_round_replay(winner=2))
    assert review.explanation.startswith("Scored today, Ben comes out ahead")


@pytest.mark.parametrize(("judge", "expected_text"), [(None, "a person"), ("Greedy", "own bot")])
def test_human_or_plugin_judge_gets_no_scores(judge, expected_text):
    (review,) = analyze_replay(build_one_round_replay(2, judge))
    assert expected_text in review.explanation
    assert not any(seat_review.answer_score for seat_review in review.seat_reviews)


def test_substitute_bot_judge_gets_scores():
    (review,) = analyze_replay(build_one_round_replay(1, None, SeatChanged(0, "medium")))
    assert review.seat_reviews[1].answer_score.score > review.seat_reviews[2].answer_score.score


def test_explanation_notes_when_the_games_pack_is_missing():
    replay = simulate_words_replay()
    assert all(
        "pack is not here" in r.explanation
        for r in analyze_rounds(replay.entries, replay.states, [])
    )
    assert not any("pack is not here" in review.explanation for review in analyze_replay(replay))
