from copy import replace
from itertools import pairwise

import pytest

from engine.dice.events import MudTaken
from engine.events import Chat, DraftChanged, HintShown, SeatChanged
from engine.words.events import JudgeChosen, RoundWon
from replays.replay import Replay
from replays.timeline import (
    MIN_BIG_MUD_DICE,
    KeyMomentKind,
    build_frame,
    compute_playback_times_ms,
    describe_entry,
    find_key_moments,
    list_chapter_indices,
)
from tests.support.replays import (
    find_event_indexes,
    insert_events,
    load_fixture_replay,
    simulate_dice_replay,
    simulate_words_replay,
    truncate_replay,
)

WORDS = load_fixture_replay("words")


def set_entry_interval(replay, interval_ms):
    """Return a copy of `replay` with its entries `interval_ms` apart."""
    return Replay.from_entries(
        replay.header, [replace(e, time_ms=e.seq * interval_ms) for e in replay.entries[1:]]
    )


def test_a_finished_round_shows_every_tray_at_once():
    trays = build_frame(WORDS, 5).trays
    assert [tray.text for tray in trays] == ["", "DEAD IN THE WATER!", "THE"]
    assert trays[1].tiles == "DEA_I_THEWATMR"


def test_judges_draft_is_shown_and_described_as_abandoned():
    replay = insert_events(WORDS, 2, DraftChanged(0, "HULL NO"))
    frame = build_frame(replay, find_event_indexes(replay, JudgeChosen)[0])
    assert frame.trays[0].text == "HULL NO"
    assert frame.sentence.endswith("is the judge, and abandons HULL NO")


def test_an_unfinished_round_gets_the_spectators_view():
    replay = truncate_replay(insert_events(WORDS, 2, DraftChanged(0, "HULL NO")), 10)
    shown = [
        (m.view, m.sentence, m.trays) for m in (build_frame(replay, index) for index in range(10))
    ]
    assert "DEAD" not in repr(shown[:-1])
    assert "DEAD IN THE WATER" in shown[-1][1]  # it has been read out
    assert not any(secret in repr(shown) for secret in ("NOODLE", "HULL"))


def test_an_unfinished_game_still_shows_its_finished_rounds():
    replay = truncate_replay(WORDS, 15)
    assert "DEAD" in describe_entry(replay, 3)
    assert "OPEN" not in describe_entry(replay, 13) + describe_entry(replay, 14)


@pytest.mark.parametrize("draft", ["zzzzzz", "日本語", "  ", "hull"])
def test_illegal_draft_is_still_shown(draft):
    tray = build_frame(insert_events(WORDS, 2, DraftChanged(0, draft)), 3).trays[0]
    assert tray.text == draft.upper()


def test_table_events_have_descriptions():
    events = Chat(1, "oink"), HintShown(0), SeatChanged(0, "medium"), SeatChanged(0, None)
    replay = insert_events(WORDS, 2, *events)
    first, second = replay.names[:2]
    assert [describe_entry(replay, index) for index in range(3, 7)] == [
        f"{second} says “oink”",
        f"{first} takes a hint.",
        f"A bot minds {first}'s seat.",
        f"{first} is back.",
    ]


def test_chapter_starts_at_each_card_or_roll():
    assert list_chapter_indices(WORDS) == [2, 12, 22, 32]
    dice = simulate_dice_replay()
    assert len(list_chapter_indices(dice)) == dice.states[-1].turn.number


def test_playback_keeps_recorded_timing_and_shortens_long_pauses():
    durations_ms = [
        later - earlier for earlier, later in pairwise(compute_playback_times_ms(WORDS))
    ]
    assert durations_ms[7:9] == [3000, 3000]  # as recorded
    assert durations_ms[2] == 4000  # a recorded pause of nearly 20 seconds


@pytest.mark.parametrize(
    "replay", [set_entry_interval(WORDS, 0), simulate_dice_replay()], ids=["words", "dice"]
)
def test_events_with_equal_timestamps_get_increasing_playback_times(replay):
    times = compute_playback_times_ms(replay)
    assert all(later > earlier for earlier, later in pairwise(times))
    assert times[-1] > 1000 * len(list_chapter_indices(replay))


def test_words_key_moments_are_best_scores_and_lead_changes():
    actual = [(moment.index, moment.kind) for moment in find_key_moments(WORDS)]
    best = [(index, KeyMomentKind.BEST_ANSWER) for index in (10, 20, 40)]  # 11 points each
    # The tie in round 2 is not a lead change.
    assert actual == [*best, (40, KeyMomentKind.NEW_LEADER)]


@pytest.mark.parametrize("seed", range(12))
def test_dice_key_moments_are_large_puddles_taken_and_lead_changes(seed):
    replay = simulate_dice_replay(3, seed)
    moments = find_key_moments(replay)
    big_mud_indices = [
        index
        for index in find_event_indexes(replay, MudTaken)
        if replay.entries[index].event.count >= MIN_BIG_MUD_DICE
    ]
    assert [
        moment.index for moment in moments if moment.kind is KeyMomentKind.BIG_MUD
    ] == big_mud_indices
    piles = [replay.states[m.index].cards for m in moments if m.kind is KeyMomentKind.NEW_LEADER]
    assert all(cards.count(min(cards)) == 1 for cards in piles)
    assert all(a.index(min(a)) != b.index(min(b)) for a, b in pairwise(piles))


def test_best_answer_of_an_unfinished_game_is_described_as_best_so_far():
    replay = simulate_words_replay()
    (moment,) = find_key_moments(
        truncate_replay(replay, find_event_indexes(replay, RoundWon)[0] + 1)
    )
    assert moment.sentence == "The best score so far."
