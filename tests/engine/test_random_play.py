"""Game invariants, checked while humans submit random actions, legal or not."""

from collections import Counter
from contextlib import suppress
from copy import replace
from functools import reduce
from itertools import product
from random import Random

import pytest

from engine.clock import ManualClock
from engine.dice.events import Face, Faces, HandOut, Roll
from engine.dice.state import DiceView
from engine.dice.table import DiceTable
from engine.errors import Illegal
from engine.events import TableInfo
from engine.words.awards import select_awards
from engine.words.events import (
    Choose,
    Draft,
    DraftPitch,
    JudgingMode,
    Laugh,
    OfferToJudge,
    Pick,
    Read,
    TakeKeyboard,
    TilesDealt,
    Yell,
)
from engine.words.game import WORDS
from engine.words.state import Phase
from engine.words.tiles import extract_tile_characters
from engine.words.view import build_ballot
from replays.codec import encode_entry
from replays.reader import read_replay
from tests.support.games import build_dice_header, get_log_entries, start_words_table

SEEDS = range(6)
MAX_ATTEMPTS = 20_000


def choose_dice_action(state, seat, rng):
    receivers = rng.choices(state.seats, k=state.turn.count(Face.STINKER) + (rng.random() < 0.1))
    return rng.choice([Roll(), HandOut(tuple(receivers.count(s) for s in state.seats))])


def choose_words_action(state, seat, rng):
    text = "".join(rng.sample(state.racks[seat % len(state.racks)] + "QZ3 !é小", rng.randrange(14)))
    index, pitch = rng.randrange(-1, len(state.players)), text * rng.choice([1, 20]) + " shit"
    race_actions = [Draft(text), Yell(text), OfferToJudge(rng.random() < 0.5), TakeKeyboard()]
    return rng.choice(
        [*race_actions, Read(pitch), DraftPitch(pitch), Pick(index), Choose(index), Laugh(index)]
    )


def play_randomly(table, clock, choose_action, rng, interrupt=lambda: None):
    """Submit random actions and yield each new state.

    Assert that a rejected action changes nothing, and that the game ends within `MAX_ATTEMPTS`.
    """
    subscription = table.add_subscription(table.human_seats, lambda: None)
    for _ in range(MAX_ATTEMPTS):
        if table.state.is_over:
            return
        before, log_length = table.state, len(table.log)
        seat = rng.choice([rng.randrange(-1, len(before.players) + 1), *table.awaited_seats[:1]])
        try:
            table.submit_action(seat, choose_action(before, seat, rng))
        except Illegal:
            assert (table.state, len(table.log)) == (before, log_length)
        if rng.random() < 0.3:
            subscription.acknowledge_pause()
        if rng.random() < 0.15:
            interrupt()
        clock.advance_time(rng.random())
        if table.state is not before:
            yield table.state
    pytest.fail("the game did not end")


def check_log(table, tmp_path):
    """Assert that folding the log, and reading it back from a file, both reproduce the state."""
    events = [entry.event for entry in table.log[1:]]
    assert (
        reduce(table.game.apply_event, events, table.game.start_game(table.header)) == table.state
    )
    path = tmp_path / "game.jsonl"
    path.write_bytes(b"".join(map(encode_entry, table.log)))
    replay = read_replay(path)
    assert (replay.entries, replay.states[-1], replay.failure) == (table.log, table.state, None)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("player_count", [2, 3, 4, 5])
def test_random_dice_games_end_with_twenty_dice_and_a_replayable_log(player_count, seed, tmp_path):
    rng, clock = Random(seed), ManualClock()
    faces = Faces(*rng.choice([(3, 1, 1, 1), (1, 3, 1, 1), (1, 1, 1, 3), (2, 1, 2, 1)]))
    table = DiceTable(
        build_dice_header(player_count, faces=faces, seed=seed), {}, clock, motion=seed % 2 == 0
    )
    table.start_clock()
    for state in play_randomly(table, clock, choose_dice_action, rng):
        assert sum(state.cards) + state.mud + state.apple + len(state.turn.unplaced_faces) == 20
        assert min(*state.cards, state.mud, state.apple) >= 0
    assert table.state.cards[table.state.winners[0]] == 0
    check_log(table, tmp_path)


def test_dice_view_does_not_depend_on_the_seed():
    tables = [DiceTable(build_dice_header(3, seed=seed), {}, ManualClock()) for seed in (1, 2)]
    first, second = (table.add_subscription([0], lambda: None).view for table in tables)
    assert isinstance(first, DiceView)
    assert first == second


def replace_secrets(state, viewer):
    """Return `state` with each tray, pitch and vote that is secret from `viewer` changed."""
    visible_seats = {viewer} | {answer.seat for answer in state.read}

    def disguise_text(seat, text):
        return text if seat in visible_seats else "X" * len(extract_tile_characters(text))

    called = [
        replace(a, text=disguise_text(a.seat, a.text), tiles=disguise_text(a.seat, a.tiles))
        for a in state.yelled_answers
    ]
    drafts = [disguise_text(seat, draft) for seat, draft in enumerate(state.drafts)]
    pitches = [
        p if p is None or s in visible_seats else "Other" for s, p in enumerate(state.pitches)
    ]
    votes = [v for v in state.votes if state.phase is not Phase.VOTING or v.seat == viewer]
    return replace(
        state,
        drafts=tuple(drafts),
        yelled_answers=tuple(called),
        pitches=tuple(pitches),
        votes=tuple(votes),
    )


def shuffle_authors(state, viewer, rng):
    """Return `state` with racks and answers shuffled among the racers other than `viewer`."""
    if state.phase is Phase.RACE:
        seats = [
            s
            for s in state.seats
            if s not in (state.judge, state.volunteer_seat, *state.sat_out_seats)
        ]
    else:
        seats = [answer.seat for answer in state.yelled_answers]
    seats = [seat for seat in seats if seat != viewer]
    permutation = dict(zip(seats, rng.sample(seats, len(seats)), strict=True))
    inverse = {new: old for old, new in permutation.items()}

    def reassign_answer(answer):
        if (seat := permutation.get(answer.seat)) is None:
            return answer
        tiles, by_bot = "_" * len(answer.tiles), not answer.by_bot
        return replace(answer, seat=seat, author=state.name(seat), tiles=tiles, by_bot=by_bot)

    def permute_by_seat(items):
        return tuple(items[inverse.get(seat, seat)] for seat in state.seats)

    current_round = state.round
    return replace(
        state,
        racks=permute_by_seat(state.racks),
        drafts=permute_by_seat(state.drafts),
        pitches=permute_by_seat(state.pitches),
        yelled_answers=tuple(
            rng.sample(
                [reassign_answer(answer) for answer in state.yelled_answers],
                len(state.yelled_answers),
            )
        ),
        read=tuple(map(reassign_answer, state.read)),
        votes=tuple(
            replace(vote, seat=permutation.get(vote.seat, vote.seat)) for vote in state.votes
        ),
        laughs=frozenset(
            (laugher, permutation.get(author_seat, author_seat))
            for laugher, author_seat in state.laughs
        ),
        hidden_answers=frozenset(
            (r, permutation.get(s, s) if r == current_round else s) for r, s in state.hidden_answers
        ),
    )


def check_secrets(state, viewer, rng):
    """Assert that the view of `viewer` does not depend on anything that is secret from it."""
    view = WORDS.build_view(state, viewer)
    assert view == WORDS.build_view(replace_secrets(state, viewer), viewer)
    assert view.phase is not Phase.DRAW or not view.prompt
    assert all(
        len(answer.tiles) == len(extract_tile_characters(answer.text)) for answer in view.read
    )
    if state.rules.hidden and not state.is_round_decided:
        other = shuffle_authors(state, viewer, rng)
        assert view == WORDS.build_view(other, viewer)
        assert not view.choosable_indices or build_ballot(state, viewer) == build_ballot(
            other, viewer
        )


def apply_random_interruption(table, guest, rng):
    """Apply a random host command, guest action or substitution, ignoring `Illegal`."""
    state = table.state
    seat, answer_index = rng.choice(state.seats), rng.randrange(-1, len(state.read) + 1)
    actions = [
        table.hurry_players,
        table.pause_game,
        lambda: table.hide_answer(answer_index),
        lambda: table.transfer_seat(seat, rng.choice(["Xan", "Yul", "Zed"])),
        lambda: table.substitute_bot(seat, "medium"),
        *[lambda: table.end_substitution(seat)] * 3,
        *[
            lambda: guest.submit_guest_action(
                rng.choice([Choose(answer_index), Laugh(answer_index)])
            )
        ]
        * 4,
    ]
    with suppress(Illegal):
        (table.unpause_game if state.is_paused else rng.choice(actions))()


RULE_COMBINATIONS = list(product(JudgingMode, [None, 8], [False, True]))


def play_words(player_count, judging, seconds, hidden, seed, rounds, tmp_path, is_hotseat=False):
    rng = Random(f"{player_count}/{judging}/{seconds}/{hidden}/{seed}")
    table, clock = start_words_table(
        player_count,
        rng.sample(range(player_count), rng.randrange(player_count - 1)),
        rounds=rounds,
        seed=seed,
        motion=rng.random() < 0.5,
        judging=judging,
        seconds=seconds,
        hidden=hidden,
        is_hotseat=is_hotseat,
        info=TableInfo(family=rng.random() < 0.5),
    )
    guest = table.add_subscription([], lambda: None, "guest")
    for state in play_randomly(
        table, clock, choose_words_action, rng, lambda: apply_random_interruption(table, guest, rng)
    ):
        assert not Counter("".join(state.racks)) - Counter(state.rules.bag)
        assert sorted(state.racks) == sorted(get_log_entries(table, TilesDealt)[-1].event.racks)
        for viewer in (None, rng.choice(state.seats)):
            check_secrets(state, viewer, rng)
    results = table.state.results
    assert len(results) == rounds
    for result in table.build_view((), "").results:
        is_void = result.winner is None and all(answer.is_hidden for answer in result.answers)
        assert is_void or result.winner in result.answers
    assert all(r.answers[vote.answer_index].seat != vote.seat for r in results for vote in r.votes)
    assert sum(table.state.rules.bag.values()) == (138 if player_count <= 6 else 276)
    assert all(award.seats for award in select_awards(WORDS.build_view(table.state, None)))
    check_log(table, tmp_path)


@pytest.mark.parametrize(("judging", "seconds", "hidden"), RULE_COMBINATIONS)
@pytest.mark.parametrize("player_count", [3, 4, 6, 7, 12])
def test_random_word_games_end_and_leak_no_secret(player_count, judging, seconds, hidden, tmp_path):
    play_words(player_count, judging, seconds, hidden, 0, 4 if player_count == 3 else 2, tmp_path)


@pytest.mark.parametrize(("judging", "seconds", "hidden"), RULE_COMBINATIONS)
def test_random_hotseat_games_end(judging, seconds, hidden, tmp_path):
    play_words(4, judging, seconds, hidden, 0, 2, tmp_path, is_hotseat=True)


@pytest.mark.slow
@pytest.mark.parametrize("is_hotseat", [False, True])
@pytest.mark.parametrize(("judging", "seconds", "hidden"), RULE_COMBINATIONS)
@pytest.mark.parametrize("player_count", range(3, 13))
def test_random_word_games_of_every_size_complete_a_rack_rotation(
    player_count, judging, seconds, hidden, is_hotseat, tmp_path
):
    play_words(
        player_count,
        judging,
        seconds,
        hidden,
        1,
        3 if is_hotseat else player_count + 1,
        tmp_path,
        is_hotseat,
    )
