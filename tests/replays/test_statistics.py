import json
import shutil
from contextlib import closing

import pytest

from engine.words.events import RoundWon
from replays.catalog import ReplayCatalog
from replays.reader import read_replay
from replays.statistics import (
    MAX_TOP_ANSWERS,
    Rivalry,
    WinCount,
    compute_local_statistics,
    compute_player_statistics,
    list_seat_results,
)
from replays.summary import GameSummary
from tests.support.replay_files import (
    DICE_REPLAY_TEXT,
    WORDS_REPLAY_TEXT,
    build_substitution_event,
    generate_bot_replay_text,
    register_server_games,
    write_replay_file,
    write_server_replay_file,
)
from tui.storage.database import Database
from tui.storage.results import ResultRepository

# Ada's result in the dice fixture.
WINNING_SEATS, LOSING_SEATS = "Pip:easy Musk:hard Ada", "Ada Pip:easy Musk:hard"


@pytest.fixture
def catalog(tmp_path):
    return ReplayCatalog(tmp_path, tmp_path / "index.sqlite")


def compute_statistics(catalog, user_id=None, name="Ada"):
    """Return the statistics of `user_id`, or of a local player who started every local game."""
    server_catalog, results = register_server_games(catalog)
    if user_id is None:
        games = catalog.list_games(None)
        return compute_local_statistics(games, name, {game.id for game in games})
    games = server_catalog.list_games(user_id, own_only=True)
    return compute_player_statistics(user_id, results.list_results(user_id), games)


def list_leaderboard_rows(catalog):
    """Refresh `catalog` and return the leaderboard as (name, wins, games) tuples."""
    _, results = register_server_games(catalog)
    return [(entry.name, entry.wins, entry.games) for entry in results.get_leaderboard()]


def test_statistics_and_leaderboard_are_empty_without_games(catalog):
    empty = compute_statistics(catalog)
    assert (empty.total, empty.total.rate, empty.streak, empty.best_streak) == (WinCount(), 0, 0, 0)
    assert list_leaderboard_rows(catalog) == []


def test_games_wins_and_streaks_are_counted_in_the_order_played(tmp_path, catalog):
    for day, seats in enumerate(
        [WINNING_SEATS, WINNING_SEATS, WINNING_SEATS, LOSING_SEATS, WINNING_SEATS], start=1
    ):
        write_replay_file(tmp_path, day, DICE_REPLAY_TEXT, seats)
    write_replay_file(tmp_path, 6, WORDS_REPLAY_TEXT, "Pip:easy Ada Ben")
    write_replay_file(tmp_path, 7, DICE_REPLAY_TEXT, LOSING_SEATS, lines=9)
    statistics = compute_statistics(catalog)
    assert (statistics.total, statistics.streak, statistics.best_streak) == (WinCount(6, 5), 2, 3)
    assert statistics.by_game == {"dice": WinCount(5, 4), "words": WinCount(1, 1)}


def test_each_bot_and_each_level_has_its_own_results(tmp_path, catalog):
    write_replay_file(tmp_path, 1, DICE_REPLAY_TEXT, WINNING_SEATS)
    write_replay_file(tmp_path, 2, DICE_REPLAY_TEXT, LOSING_SEATS)
    write_replay_file(tmp_path, 3, DICE_REPLAY_TEXT, "Ada Hoot:easy Pip:easy")
    statistics = compute_statistics(catalog)
    assert list(statistics.bots.items()) == [
        ("Pip", Rivalry(3, 1, losses=1)),
        ("Musk", Rivalry(2, 1, losses=1)),
        ("Hoot", Rivalry(1, 0, losses=0)),
    ]
    assert statistics.levels == {"easy": Rivalry(3, 1, 1), "hard": Rivalry(2, 1, 1)}


def test_statistics_are_split_by_game_and_by_human_opponent(tmp_path, catalog):
    write_replay_file(tmp_path, 1, WORDS_REPLAY_TEXT, "Pip:easy Ada Ben")
    write_replay_file(tmp_path, 2, DICE_REPLAY_TEXT, "Ada Pip:easy BEN")
    write_replay_file(tmp_path, 3, WORDS_REPLAY_TEXT, "Pip:easy Ada Ben")
    write_server_replay_file(tmp_path, 4, "a", None, "z", seats="Ada Pip:easy Fuckface")
    statistics = compute_statistics(catalog)
    assert (statistics.best_streak, statistics.get_for_game("words").best_streak) == (1, 2)
    assert statistics.friends["ben"] == Rivalry(3, 2, losses=1)
    assert statistics.get_for_game("dice").friends["ben"] == Rivalry(1, 0, losses=1)
    assert "*" in statistics.friends["fuckface"].name


def test_statistics_count_only_original_valid_games_that_the_user_played(tmp_path, catalog):
    shutil.copy(
        write_replay_file(tmp_path, 1, DICE_REPLAY_TEXT, WINNING_SEATS, where="local"),
        tmp_path / "copy.jsonl",
    )
    write_replay_file(tmp_path, 2, DICE_REPLAY_TEXT, WINNING_SEATS, where="sim")
    write_replay_file(
        tmp_path, 3, DICE_REPLAY_TEXT, WINNING_SEATS, where="local", branched_from="g1"
    )
    write_replay_file(tmp_path, 4, DICE_REPLAY_TEXT, "Pip:easy Musk:hard Hoot:easy")
    write_replay_file(tmp_path, 5, DICE_REPLAY_TEXT + DICE_REPLAY_TEXT, WINNING_SEATS)
    write_server_replay_file(tmp_path, 6, seats="Ben Cy Ada:easy")
    write_replay_file(tmp_path, 8, DICE_REPLAY_TEXT, WINNING_SEATS, where="local", kids=True)
    assert compute_statistics(catalog).total == WinCount(1, 1)
    write_server_replay_file(tmp_path, 7, seats="Ben Cy ADA")
    assert compute_statistics(catalog).total == WinCount(2, 2)


def test_server_statistics_match_the_seat_by_user_id(tmp_path, catalog):
    write_server_replay_file(tmp_path, 1, "b", None, "a", seats="Ada Pip:easy Zed", private=True)
    write_server_replay_file(tmp_path, 2, "a", None, "b", seats="Zed Pip:easy Ada")
    write_server_replay_file(tmp_path, 3, "c", None, "b", seats="Zed Pip:easy Ada")
    write_replay_file(tmp_path, 4, DICE_REPLAY_TEXT, WINNING_SEATS)
    assert compute_statistics(catalog, "a").results == [True, False]
    assert compute_statistics(catalog, "").results == []


def test_top_answers_are_sorted_by_points_and_index_their_winning_event(tmp_path, catalog):
    write_replay_file(tmp_path, 1, WORDS_REPLAY_TEXT, "Pip:easy Ada Musk:hard")
    write_replay_file(tmp_path, 2, WORDS_REPLAY_TEXT, LOSING_SEATS, lines=22)
    top_answers = compute_statistics(catalog).top_answers
    assert [
        (top_answer.winning_answer.answer, top_answer.winning_answer.points)
        for top_answer in top_answers
    ] == [
        ("OPEN THE DOOR", 11),
        ("I AM ON MOON TIME", 11),
        ("TURNIP TWIST", 10),
    ]
    for top_answer in top_answers:
        event = read_replay(top_answer.game.path).entries[top_answer.winning_answer.index].event
        assert event == RoundWon(
            top_answer.winning_answer.seat, top_answer.winning_answer.points, event.remark
        )


def test_top_answers_exclude_those_of_a_substitute_bot(tmp_path, catalog):
    substitution_events = {22: build_substitution_event(1), 30: build_substitution_event(1, None)}
    write_server_replay_file(
        tmp_path, 1, None, "a", text=WORDS_REPLAY_TEXT, insert=substitution_events
    )
    assert [
        top_answer.winning_answer.answer
        for top_answer in compute_statistics(catalog, "a").top_answers
    ] == ["I AM ON MOON TIME"]


def test_top_answers_are_limited_but_every_round_won_is_counted(tmp_path, catalog):
    for day in range(1, 28):
        write_replay_file(tmp_path, day, WORDS_REPLAY_TEXT, "Pip:easy Ada Musk:hard")
    statistics = compute_statistics(catalog)
    assert (len(statistics.top_answers), statistics.rounds_won) == (MAX_TOP_ANSWERS, 54)


def test_leaderboard_groups_by_user_id_and_shows_the_latest_name(tmp_path, catalog):
    write_server_replay_file(tmp_path, 1, "b", None, "a", seats="Ben Pip:easy Ada")
    write_server_replay_file(tmp_path, 2, "b", "c", "a", seats="Ben Ada Zed", private=True)
    write_server_replay_file(tmp_path, 3, None, None, "b", seats="Pip:easy Musk:hard Ben")
    assert list_leaderboard_rows(catalog) == [("Zed", 2, 2), ("Ben", 1, 3), ("Ada", 0, 1)]


def test_leaderboard_counts_only_full_server_games_played_by_a_human(tmp_path, catalog):
    ten_rounds, winners = generate_bot_replay_text(10)
    seats = "Ada Ben Cy"
    write_server_replay_file(tmp_path, 1, "a", text=ten_rounds, seats=seats)
    write_server_replay_file(tmp_path, 2, "a", text=generate_bot_replay_text(9)[0], seats=seats)
    write_server_replay_file(tmp_path, 3, "a", seats=seats, lines=9)
    write_server_replay_file(tmp_path, 4, "a", seats=seats, branched_from="g1")
    write_replay_file(tmp_path, 5, DICE_REPLAY_TEXT, seats, where="local", people=["a"])
    write_server_replay_file(
        tmp_path,
        6,
        None,
        "b",
        "c",
        seats=seats,
        insert={3: build_substitution_event(2), 4: build_substitution_event(2, None)},
    )
    assert list_leaderboard_rows(catalog) == [("Ada", int(0 in winners), 1), ("Ben", 0, 1)]


def test_leaderboard_is_cached_until_a_result_changes(tmp_path):
    with closing(Database(tmp_path / "accounts.sqlite")) as database:
        results = ResultRepository(database)
        for day in (1, 2, 3):
            path = write_server_replay_file(tmp_path, day, "a", seats="Ada Ben Cy")
            results.add_results(
                [list_seat_results(GameSummary.from_replay(path, read_replay(path)))]
            )
            assert [(each.name, each.wins, each.games) for each in results.get_leaderboard()] == [
                ("Ada", 0, day)
            ]
            assert results.get_leaderboard()[0] is results.get_leaderboard()[0]
        results.replace_names(["Ada"], "Zed")
        assert results.get_leaderboard()[0].name == "Zed"


def make_hint_event(seat):
    return {"type": "hint_shown", "seat": seat}


def test_an_answer_given_after_a_hint_is_not_in_the_hall_of_fame(tmp_path, catalog):
    write_server_replay_file(
        tmp_path, 1, None, "a", text=WORDS_REPLAY_TEXT, insert={22: make_hint_event(1)}
    )
    top_answers = compute_statistics(catalog, "a").top_answers
    assert [top_answer.winning_answer.answer for top_answer in top_answers] == ["I AM ON MOON TIME"]


def test_the_leaderboard_omits_a_seat_that_took_a_hint(tmp_path, catalog):
    for day, text in enumerate([DICE_REPLAY_TEXT, generate_bot_replay_text(10)[0]], start=1):
        hints = {3: make_hint_event(2)}
        write_server_replay_file(
            tmp_path, day, "a", None, "c", text=text, seats="Ada Ben Cy", insert=hints
        )
    assert [(name, game_count) for name, _, game_count in list_leaderboard_rows(catalog)] == [
        ("Ada", 2)
    ]


def test_the_leaderboard_omits_a_short_dice_game(tmp_path, catalog):
    header, events = DICE_REPLAY_TEXT.split("\n", 1)
    fields = json.loads(header)
    fields["rules"]["faces"] |= {"blank": 2, "apple": 2}
    write_server_replay_file(
        tmp_path, 1, "a", text=f"{json.dumps(fields)}\n{events}", seats="Ada Ben Cy"
    )
    assert (list_leaderboard_rows(catalog), compute_statistics(catalog, "a").total.games) == ([], 1)
