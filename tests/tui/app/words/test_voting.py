"""The screens of a game with voting: twelve players, hidden authors and awards."""

import re
from contextlib import asynccontextmanager
from copy import replace
from types import SimpleNamespace

import pytest

from ai.game_setup import WordsSetup
from engine.words.events import Choose, JudgingMode, Laugh, Read, Yell
from engine.words.state import Phase
from tests.support.games import FIXTURE_DIRECTORY, THREE_CARD_PACK, build_players
from tests.support.terminal import create_words_launcher, run_local_app
from tui.app.words.screen import WordsScreen
from tui.app.words.widgets.answers import RoundAnswers
from tui.rooms.base_room import RoomGame
from tui.rooms.table_session import TableSession

NAMES = ["Ada", "Ben", "Cyrus", "Di", "Evelyn", "Flo", "Gus", "Wilhelmina Smyth", "Ike", "Jo"]
NAMES += ["Kit", "Lucinda"]
ANSWERS = ["WET MESS!", "SO HOT", "IT IS SWEAT", "MY NOSE FELL OFF", "NOT THE HAIR DRYER", "DRIP"]
ANSWERS += ["I AM A PUDDLE", "TELL SANTA I TRIED", "OH NO", "SAVE THE HAT", "LOSING WEIGHT", "MOP!"]
PITCHES = ["Sad.", "", "It is what I would have said, and I have given the matter much thought."]


class ExternalTableSession(TableSession):
    """A session on a table that the test drives directly."""

    def __init__(self, table, seats):
        room = SimpleNamespace(
            clients=[],
            find_seats=lambda client: seats,
            get_recipient=lambda client, game: None,
            has_single_keyboard=lambda game: True,
            can_pause=lambda game: True,
        )
        game = RoomGame(table, SimpleNamespace(is_saved=True), presence=None)
        super().__init__(room, game, SimpleNamespace(identity="" if seats else "eve"))

    def set_visible(self, is_visible):
        self._table.start_clock()


@asynccontextmanager
async def open_voting_game(size, human_count=12, bots=0, local_seats=(0,), rounds=1, **rules):
    """Yield a test terminal at the first race.

    `local_seats` are the seats that it controls; empty means a spectator.
    """
    rules.setdefault("judging", JudgingMode.VOTE)
    players = build_players(NAMES[:human_count], bots)
    setup = WordsSetup(players=players, seed=1, packs=(THREE_CARD_PACK,), rounds=rounds, **rules)
    async with run_local_app(size=size) as terminal:
        session = ExternalTableSession(setup.create_table(terminal.clock), local_seats)
        await terminal.app.push_screen(WordsScreen(session))
        await wait_for_phase(terminal, Phase.RACE)
        yield terminal


async def wait_for_phase(terminal, phase):
    await terminal.wait_until(
        lambda: terminal.state.phase is phase and terminal.table.pause_elapsed_ms is None
    )


def submit_answers(terminal, acting_seats=None):
    """Yell and pitch for the humans in `acting_seats` (by default, all still racing).

    Each rack is first replaced with the tiles that the seat's entry in `ANSWERS` needs.
    """
    racks = list(terminal.state.racks)
    acting_seats = [
        seat
        for seat in terminal.table.human_seats
        if seat in (acting_seats or terminal.state.racing_seats)
    ]
    for seat in acting_seats:
        racks[seat] = "".join(filter(str.isalpha, ANSWERS[seat])).ljust(23, "E")
    terminal.table.state = replace(terminal.state, racks=tuple(racks))
    for seat in acting_seats:
        terminal.table.submit_action(seat, Yell(ANSWERS[seat]))
        terminal.table.submit_action(seat, Read(PITCHES[seat % 3]))


def cast_votes(terminal, acting_seats):
    for seat in acting_seats:
        candidate_indexes = [
            index
            for index in (4, 7, 4, 2, 1, 0)
            if index in terminal.state.get_choosable_indices(seat)
        ]
        terminal.table.submit_action(
            seat, Laugh(candidate_indexes[seat % 2 % len(candidate_indexes)])
        )
        terminal.table.submit_action(seat, Choose(candidate_indexes[seat % len(candidate_indexes)]))


@pytest.fixture
def assert_snapshot(snapshot):
    def assert_named_snapshot(terminal, name):
        snapshot.snapshot_dir = (
            FIXTURE_DIRECTORY.parent / "snapshots" / "{}x{}".format(*terminal.app.size)
        )
        snapshot.assert_match(terminal.text, f"words-night-{name}.txt")

    return assert_named_snapshot


@pytest.mark.parametrize("size", [(80, 24), (40, 18), (40, 31)], ids="{0[0]}x{0[1]}".format)
async def test_twelve_player_vote_works_by_tapping(assert_snapshot, size):
    async with open_voting_game(size, seconds=30) as terminal:
        submit_answers(terminal, range(1, 12, 2))
        await terminal.advance_time(22)
        assert_snapshot(terminal, "1-race")
        submit_answers(terminal)
        await wait_for_phase(terminal, Phase.VOTING)
        cast_votes(terminal, range(1, 12))
        await terminal.advance_time(1)
        await terminal.click_text("TELL SANTA")
        assert 0 not in terminal.state.voted_seats
        assert all(word in terminal.text for answer in ANSWERS for word in answer.split())
        assert_snapshot(terminal, "2-voting")
        await terminal.click_text("TELL SANTA", last=True)
        assert 0 not in terminal.state.voted_seats
        await terminal.click_text("enter", last=True)
        (own_vote,) = (item for item in terminal.state.votes if item.seat == 0)
        assert terminal.state.read[own_vote.answer_index].text == "TELL SANTA I TRIED"
        await terminal.advance_time(6)
        assert_snapshot(terminal, "3-reveal")
        await terminal.wait_until(lambda: terminal.state.is_over)
        assert_snapshot(terminal, "4-awards")


@pytest.mark.parametrize(("human_count", "local_seats"), [(4, (0,)), (12, ())])
async def test_screen_is_independent_of_hidden_answers_author(human_count, local_seats):
    """Swapping two opponents' answers must change no cell, color or accessible text."""
    async with open_voting_game(
        (80, 24), human_count, local_seats=local_seats, hidden=True
    ) as terminal:

        def render_state(state):
            terminal.table.state = state
            terminal.app.screen.redraw_screen()
            return [list(strip) for strip in terminal.strips], list(
                terminal.app.screen.get_accessible_text()
            )

        def swap_authors(answers):
            others = {1: 2, 2: 1}
            seats = (others.get(item.seat, item.seat) for item in answers)
            return tuple(
                replace(item, seat=seat, author=NAMES[seat])
                for item, seat in zip(answers, seats, strict=True)
            )

        def assert_swap_is_invisible():
            state = terminal.state
            drafts = (state.drafts[0], state.drafts[2], state.drafts[1], *state.drafts[3:])
            other = replace(
                state,
                yelled_answers=swap_authors(state.yelled_answers),
                read=swap_authors(state.read),
                drafts=drafts,
            )
            assert render_state(other) == render_state(state)

        submit_answers(terminal, [1])
        await terminal.wait_until_idle()
        assert_swap_is_invisible()
        submit_answers(terminal)
        for count in (2, human_count):
            await terminal.wait_until(lambda count=count: len(terminal.state.read) == count)
            await terminal.advance_time(1)
            assert_swap_is_invisible()
        await wait_for_phase(terminal, Phase.VOTING)
        cast_votes(terminal, range(human_count))
        await terminal.wait_until(lambda: terminal.state.results)
        assert {"Ben", "Cyrus"} <= {
            o.name for o in terminal.app.screen.query_one(RoundAnswers).content.answers
        }


async def test_host_can_hide_answer_and_pause_race():
    async with open_voting_game((80, 24), 3, rounds=2) as terminal:
        submit_answers(terminal)
        await wait_for_phase(terminal, Phase.VOTING)
        terminal.table.hide_answer(terminal.state.find_answer_index(2))
        await terminal.wait_until_idle()
        assert ("hidden by the host" in terminal.text, "much thought" in terminal.text) == (
            True,
            False,
        )
        assert "SWEAT" not in re.sub("[^A-Z]", "", terminal.text)
        cast_votes(terminal, range(3))
        await wait_for_phase(terminal, Phase.RACE)
        terminal.table.pause_game()
        await terminal.wait_until_idle()
        assert ("Paused by the host" in terminal.text, terminal.state.prompt in terminal.text) == (
            True,
            False,
        )


async def test_tip_is_not_truncated_beside_eight_player_score_pad():
    async with run_local_app(create_words_launcher(bots=7, motion=False), tips=True) as terminal:
        assert "Just type a funny answer. Your tiles move by themselves." in terminal.text
