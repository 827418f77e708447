"""Every consumer of replays, under house rules and host commands."""

import itertools
import json
from contextlib import closing

import pytest

from ai.game_loader import branch_game_spec, load_game_spec
from ai.words.review import analyze_rounds
from engine.clock import ManualClock
from engine.events import Chat, TableInfo
from engine.words.events import AnswerRead, Choose, Laugh, Read, StinkerCalled, VoteCast
from engine.words.state import Phase
from replays.catalog import ReplayCatalog
from replays.export import iter_transcript_lines
from replays.reader import read_replay
from replays.redaction import build_download_contents, build_replay_prefix
from replays.statistics import compute_local_statistics, compute_player_statistics
from replays.summary import GameSummary
from replays.timeline import (
    KeyMomentKind,
    build_frame,
    compute_playback_times_ms,
    describe_entry,
    find_key_moments,
)
from tests.support.games import THREE_CARD_PACK, start_words_table
from tests.support.house_rule_games import (
    build_answer,
    build_replay,
    build_server_table_info,
    generate_random_replay,
    play_until,
    save_replay,
)
from tests.support.replay_files import register_server_games
from tests.support.replays import find_event_indexes, truncate_replay

RULE_COMBINATIONS = [
    {
        "judging": judging,
        "hidden": hidden,
        "seconds": seconds,
        "size": (3, 5, 12)[seed % 3],
        "seed": seed,
        "is_hotseat": seed % 5 == 0,
    }
    for seed, (judging, hidden, seconds) in enumerate(
        itertools.product(("slowest", "rotating", "vote"), (False, True), (None, 4)), start=1
    )
]


def create_table(size=3, rounds=1, info=None, **rules):
    """Return a table with a human in every seat, and its clock."""
    return start_words_table(
        size, (), rounds=rounds, info=info or build_server_table_info(size), **rules
    )


def play_game(**options):
    """Return a table whose game has been played to the end."""
    table, clock = create_table(**options)
    play_until(table, clock)
    return table


def dump_visible_output(replay, seen_by=None):
    """Return one string with every frame as `seen_by` sees it, the transcript and the key
    moments.
    """
    frames = [build_frame(replay, index, seen_by) for index in range(len(replay.entries))]
    output = [(m.sentence, m.trays, getattr(m.view, "read", ()), m.view.results) for m in frames]
    return repr((output, list(iter_transcript_lines(replay)), find_key_moments(replay)))


@pytest.fixture
def catalog(tmp_path):
    with closing(ReplayCatalog(tmp_path / "replays", tmp_path / "index")) as library:
        yield library


def save_and_index(catalog, table):
    """Save the game of `table` in the directory of `catalog`, and return the first listed
    summary.
    """
    catalog.index_file(
        save_replay(table, catalog.directory / f"{len(catalog.list_games(None))}.jsonl")
    )
    return catalog.list_games(None)[0]


@pytest.mark.parametrize(
    "options", RULE_COMBINATIONS, ids=lambda options: "-".join(map(str, options.values()))
)
def test_game_under_any_rules_can_be_narrated_summarized_and_branched(options, tmp_path):
    replay = generate_random_replay(**options)
    last, count = replay.states[-1], len(replay.entries)
    assert last.is_over
    assert len(compute_playback_times_ms(replay)) == count
    for index in range(count):
        assert build_frame(replay, index).sentence
        assert build_frame(replay, index, 1).sentence
    lines = list(iter_transcript_lines(replay))
    assert sum(line.startswith("Winner:") for line in lines) == sum(
        bool(r.winner) for r in last.results
    )
    summary = GameSummary.from_replay(tmp_path, replay)
    assert summary.is_finished
    assert summary.outcome == replay.outcome
    assert sum(winning_answer.points for winning_answer in summary.winning_answers) == sum(
        last.scores
    )
    for index in range(1, count - 1, 17):
        game_spec = branch_game_spec(
            load_game_spec(build_replay_prefix(replay, index).entries, [THREE_CARD_PACK]), 1, "Zed"
        )
        assert (
            game_spec.create_table(ManualClock(), None, print).state.scores
            == replay.states[index].scores
        )


def test_votes_are_revealed_one_by_one_except_in_a_seats_view():
    replay = build_replay(play_game(judging="vote", size=4))
    votes = find_event_indexes(replay, VoteCast)
    assert [len(build_frame(replay, index).view.votes) for index in votes] == [1, 2, 3, 4]
    assert describe_entry(replay, votes[1]) == f"Ben votes for {replay.states[-1].read[0].text}"
    assert [len(build_frame(replay, index, viewer_seat=0).view.votes) for index in votes] == [
        0,
        0,
        0,
        4,
    ]
    assert build_frame(replay, votes[1], viewer_seat=0).sentence == "Ben has voted."


def test_unfinished_round_reveals_no_vote_and_no_author():
    full_replay = build_replay(play_game(judging="vote", hidden=True, size=4))
    replay = truncate_replay(full_replay, find_event_indexes(full_replay, VoteCast)[-1])
    for index in range(3, len(replay.entries)):
        frame = build_frame(replay, index)
        if not isinstance(frame.event, VoteCast):
            assert frame.actor is None
            assert not any(name in frame.sentence for name in replay.names)
        assert not (frame.trays)
        assert not (frame.view.votes)
        assert all(answer.is_anonymous for answer in frame.view.read)
    outputs = list(iter_transcript_lines(replay))
    assert sum(line.startswith("- Someone: ") for line in outputs) == 4
    assert "Someone" not in "".join(iter_transcript_lines(full_replay))


def test_a_seat_sees_its_own_tray_and_no_other():
    replay = build_replay(play_game(judging="vote", hidden=True))
    last_yell = find_event_indexes(replay, StinkerCalled)[-1]
    others = [answer.text for answer in replay.states[-1].read if answer.seat != 1]
    frames = (build_frame(replay, index, 1) for index in range(last_yell + 1))
    output = repr([(frame.sentence, frame.trays, frame.view.read) for frame in frames])
    assert build_answer(replay.states[-1], 1) in output
    assert not any(other in output for other in others)
    assert all(build_frame(replay, last_yell).trays)


def test_the_transcript_of_a_vote_has_the_rules_the_voters_and_the_laughs():
    table, clock = create_table(judging="vote", seconds=60)
    guest = table.add_subscription((), lambda: None, guest_key="guest")
    play_until(table, clock, lambda: table.state.phase is Phase.VOTING)
    guest.submit_guest_action(Laugh(2))
    table.submit_action(0, Laugh(2))
    guest.submit_guest_action(Choose(1))
    play_until(table, clock)
    replay, (ada, _, cy) = build_replay(table), table.state.read
    lines = list(iter_transcript_lines(replay))
    assert lines[2] == "House rules: everyone votes, 60 seconds to spell"
    assert lines[7:12] == [
        f"- Cy: {cy.text} (“why2”) [2 laughs]",
        "2 votes for Ada: Ben and Cy",
        "2 votes for Ben: Ada and the audience",
        "A tie on 2 votes. Ada yelled first, and wins 5 points.",
        f"Winner: {ada.text} (Ada, 5 points)",
    ]
    assert "Most laughs: Cy, 2 laughs" in lines
    laughs = [
        moment.index
        for moment in find_key_moments(replay)
        if moment.kind is KeyMomentKind.BIG_LAUGH
    ]
    assert laughs == find_event_indexes(replay, AnswerRead)[2:]


def test_rounds_with_zero_or_one_answer_are_narrated_and_keep_their_numbers(catalog):
    table, clock = create_table(judging="vote", seconds=10, rounds=2)
    play_until(table, clock, lambda: table.state.results, silent=(0, 1, 2))
    play_until(table, clock, silent=(0, 2))
    replay = build_replay(table)
    lines = list(iter_transcript_lines(replay))
    assert "Time is up! Ada, Ben and Cy sit this round out." in lines
    assert "Nobody answered, so nobody scores." in lines
    assert "Ben has the only answer, for 6 points." in lines
    assert [
        (winning_answer.round, winning_answer.judge)
        for winning_answer in save_and_index(catalog, table).winning_answers
    ] == [(2, "")]
    reviews = analyze_rounds(replay.entries, replay.states, [THREE_CARD_PACK])
    assert [review.explanation for review in reviews] == [
        "Nobody answered.",
        "It was the only answer.",
    ]


@pytest.mark.parametrize("judging", ["slowest", "vote"])
def test_hidden_content_is_absent_from_every_output_and_download(judging, catalog, tmp_path):
    table, clock = create_table(judging=judging, rounds=2)
    table.record_table_event(Chat(1, "a regrettable line"))
    play_until(table, clock, lambda: table.state.phase in (Phase.JUDGING, Phase.VOTING))
    answer, before = table.state.read[0], len(table.log) - 1
    chooser = next(seat for seat in table.awaited_seats if seat != answer.seat)
    table.submit_action(chooser, Choose(0, f"{answer.text} indeed"))
    play_until(table, clock, lambda: table.state.results)
    table.hide_answer(0, 1)
    table.hide_chat(0)
    play_until(table, clock, answers=dict.fromkeys(range(3), "A"))

    replay, summary = build_replay(table), save_and_index(catalog, table)
    download = build_download_contents(read_replay(summary.path))
    review = analyze_rounds(replay.entries, replay.states, [THREE_CARD_PACK])
    branch = build_replay_prefix(replay, before)
    outputs = [dump_visible_output(replay, seat) for seat in (None, answer.seat)]
    for output in (*outputs, repr(summary), download.decode(), repr(review), repr(branch.entries)):
        assert answer.text not in output
        assert "regrettable" not in output
    assert answer.pitch not in repr(branch.entries)
    assert branch.build_view(-1).read[0].is_hidden
    assert not catalog.list_games("id0", answer.text)
    (tmp_path / "got.jsonl").write_bytes(download)
    downloaded = read_replay(tmp_path / "got.jsonl")
    assert not downloaded.failure
    assert downloaded.states[-1].scores == table.state.scores
    assert list(iter_transcript_lines(downloaded)) == list(iter_transcript_lines(replay))


def test_a_family_table_is_masked_wherever_it_is_shown(catalog, tmp_path):
    table, clock = create_table(judging="vote", info=build_server_table_info(3, family=True))
    table.record_table_event(Chat(1, "oh shit"))
    play_until(table, clock, lambda: table.state.yelled_answers, answers={0: "ASS"})
    table.submit_action(0, Read("no bullshit"))
    play_until(table, clock)
    summary, replay = save_and_index(catalog, table), build_replay(table)
    download = build_download_contents(read_replay(summary.path))
    for output in (dump_visible_output(replay), repr(summary), download.decode()):
        assert "shit" not in output
        assert "'ASS'" not in output
        assert '"ASS"' not in output
    assert "- Ada: *** (“no ********”)" in iter_transcript_lines(replay)
    assert [json.loads(line)["seq"] for line in download.splitlines()] == [
        *range(len(table.log) + 1)
    ]
    (tmp_path / "got.jsonl").write_bytes(download)
    assert read_replay(tmp_path / "got.jsonl").outcome == replay.outcome


def test_download_is_identical_to_the_file_when_nothing_is_hidden(catalog):
    summary = save_and_index(catalog, play_game(info=build_server_table_info(3, family=True)))
    assert build_download_contents(read_replay(summary.path)) == summary.path.read_bytes()


def test_answers_stay_attributed_to_their_author_after_a_seat_transfer(catalog):
    table, clock = create_table(
        judging="vote", rounds=3, info=build_server_table_info(3, private=True)
    )
    play_until(table, clock, lambda: table.state.results)
    table.transfer_seat(0, "Zed", "idz")
    play_until(table, clock, lambda: len(table.state.results) == 2)
    table.substitute_bot(0, "medium")
    play_until(table, clock)
    replay, summary = build_replay(table), save_and_index(catalog, table)
    lines = list(iter_transcript_lines(replay))
    authors = [line.split(":")[0] for line in lines if line.startswith(("- Ada", "- Zed"))]
    assert authors == ["- Ada", "- Zed", "- Zed's bot"]
    assert "Zed takes over seat 1." in lines
    assert summary.names[0] == "Zed"
    catalog, results = register_server_games(catalog)
    assert catalog.find_game("id0", "test")
    assert catalog.find_game("idz", "test")
    ada, zed = (
        compute_player_statistics("id0", results.list_results("id0"), catalog.list_games("id0")),
        compute_player_statistics("idz", results.list_results("idz"), catalog.list_games("idz")),
    )
    assert [
        [f.winning_answer.round for f in statistics.top_answers] for statistics in (ada, zed)
    ] == [[1], [2]]
    assert (ada.total.games, zed.total.games) == (0, 1)


def test_game_ended_early_is_listed_and_excluded_from_statistics(catalog):
    table, clock = create_table(rounds=12)
    play_until(table, clock, lambda: len(table.state.results) == 10)
    table.end_early()
    summary = save_and_index(catalog, table)
    assert summary.outcome.startswith("ended early, won by")
    assert not summary.is_resumable
    catalog, results = register_server_games(catalog)
    assert catalog.list_games("stranger", "ended early") == [summary]
    assert (
        compute_player_statistics(
            "id0", results.list_results("id0"), catalog.list_games("id0")
        ).total.games
        == 0
    )
    assert not results.get_leaderboard()
    assert list(iter_transcript_lines(build_replay(table)))[-1].startswith("Ended early. ")


def test_a_game_that_was_ended_before_any_score_has_no_winner(catalog):
    table, _ = create_table()
    table.end_early()
    assert save_and_index(catalog, table).outcome == "ended early"
    assert list(iter_transcript_lines(build_replay(table)))[-1] == "The game was ended early."


def test_hotseat_statistics_match_seats_by_name_and_times_use_the_stopwatch(catalog):
    table = play_game(is_hotseat=True, judging="vote", info=TableInfo(is_hotseat=True))
    replay = build_replay(table)
    (review,) = analyze_rounds(replay.entries, replay.states, [THREE_CARD_PACK])
    assert [seat_review.duration_ms for seat_review in review.seat_reviews] == [1000, 2000, 3000]
    assert review.explanation == "It had 2 of 3 votes, from Ben and Cy."
    save_and_index(catalog, table)
    assert [
        compute_local_statistics(catalog.list_games(None), name, {"test"}).results
        for name in ("Ada", "Cy")
    ] == [
        [True],
        [False],
    ]


def test_house_rules_can_be_searched_for(catalog):
    summary = save_and_index(catalog, play_game(judging="rotating", hidden=True))
    assert catalog.list_games(None, "rotating hidden") == [summary]
    assert not catalog.list_games(None, "everyone votes")


def test_unfinished_hotseat_replay_reveals_no_unread_answer():
    table, clock = create_table(is_hotseat=True, info=TableInfo(is_hotseat=True))
    play_until(table, clock, lambda: table.next_keyboard_seat == 1)
    replay, answer = build_replay(table), build_answer(table.state, 0)
    assert answer in repr(replay.entries)
    branch = build_replay_prefix(replay, len(replay.entries) - 1)
    for output in (
        dump_visible_output(replay),
        dump_visible_output(replay, 0),
        repr(branch.entries),
    ):
        assert answer not in output
        assert "why0" not in output
