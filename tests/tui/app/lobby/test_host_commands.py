"""No host command crashes or misleads a client, whichever screen that client has open."""

from random import Random

import pytest

from engine.errors import Illegal
from engine.words.events import Choose, JudgingMode
from engine.words.state import Phase
from replays.reader import read_replay
from tests.support.server import (
    build_setup,
    create_room_with_players,
    join_room,
    play_until,
    run_remote_app,
)
from tui.rooms.host_commands import HOST_COMMANDS, HostCommands

# The keys that open each screen, by the stage of the game at which it is available.
ROOM_ROUTES = {
    "RoomScreen": (),
    "HelpScreen": ("f1",),
    "HostCommandsScreen": ("h",),
    "HideContentScreen": ("h", "i"),
    "SeatTransferScreen": ("h", "s"),
    "HostTransferScreen": ("h", "o"),
    "DisplaySetupScreen": ("v",),
}
TABLE_ROUTES = {name: ("escape", *keys) for name, keys in ROOM_ROUTES.items()}
WORDS_ROUTES = {"WordsScreen": (), "StarScreen": ("f3",), "CopyScreen": ("f4",)}
ENDING_ROUTES = {"ReviewScreen": ("v",), "ReplayScreen": ("w",), "LinkScreen": ("l",)}
ROUTES = {
    ("words", "waiting"): ROOM_ROUTES | {"CardsScreen": ("w",), "WordsSetupScreen": ("h", "g")},
    ("words", "first round"): WORDS_ROUTES | {"SpectatorScreen": ()},
    ("words", "playing"): WORDS_ROUTES | TABLE_ROUTES | {"SpectatorScreen": ()},
    ("words", "over"): WORDS_ROUTES | TABLE_ROUTES | ENDING_ROUTES | {"SpectatorScreen": ()},
    ("dice", "playing"): {"DiceScreen": (), "SpectatorScreen": ()},
    ("dice", "over"): {"DiceScreen": (), "SpectatorScreen": ()} | ENDING_ROUTES,
}
HOST_SCREENS = {
    "HostCommandsScreen",
    "HideContentScreen",
    "SeatTransferScreen",
    "HostTransferScreen",
}
COMMANDS = {
    "pause_game": lambda host, rng: host.pause_game(),
    "resume_game": lambda host, rng: host.resume_game(),
    "start_hurry": lambda host, rng: host.start_hurry(),
    "end_game": lambda host, rng: host.end_game(),
    "lock_table": lambda host, rng: host.lock_table(),
    "unlock_table": lambda host, rng: host.unlock_table(),
    "hide_content": lambda host, rng: [
        host.hide_content(each) for each in sample_some(host.hideable_content, rng)
    ],
    "transfer_seat": lambda host, rng: host.transfer_seat(
        rng.choice(host.transferable_seats),
        host.room.clients[-1].user.id,
        is_same_person=rng.random() < 0.3,
    ),
    "transfer_host": lambda host, rng: host.transfer_host(choose_other(host, rng).id),
    "change_game": lambda host, rng: host.change_game(build_setup(rng.choice(["dice", "words"]))),
    "add_bot": lambda host, rng: host.add_bot(),
    "cycle_bot_kind": lambda host, rng: host.cycle_bot_kind([*host.room.seats][-1], 1),
    "remove_bot": lambda host, rng: host.remove_bot([*host.room.seats][-1]),
    "ban_user": lambda host, rng: host.ban_user(choose_other(host, rng).id, "someone"),
    "close_shared_screen": lambda host, rng: [
        host.close_shared_screen(each) for each in [*host.room.shared_screens]
    ],
    "start_game": lambda host, rng: host.start_game(),
}


def sample_some(items, rng):
    return rng.sample(items, rng.randint(min(1, len(items)), len(items)))


def choose_other(host, rng):
    return rng.choice([each for each in host.room.clients if each is not host.client]).user


def create_room(room_service, game="words", **rules):
    rules = {"rounds": 2, "judging": JudgingMode.VOTE} | rules if game == "words" else {}
    room, *sessions = create_room_with_players(
        room_service, game, "ada", "bob", "cy", bots=["easy"], **rules
    )
    return room, *sessions, join_room(room_service, room, "eve")


def play_to_stage(room_service, room, stage):
    if stage == "over":
        play_until(room.game.table, room_service.clock)
    elif stage != "waiting" and room.setup.game.id == "words":
        table, round_number = room.game.table, 1 if stage == "first round" else 2
        phases = Phase.VOTING, Phase.JUDGING
        play_until(
            table,
            room_service.clock,
            lambda: table.state.round == round_number and table.state.phase in phases,
        )


def get_screen_types(terminal):
    return {base.__name__ for base in type(terminal.app.screen).__mro__}


def test_every_host_command_is_covered():
    assert {handler.__name__ for handler in HOST_COMMANDS} == set(COMMANDS)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "stage", "screen"),
    [(*key, screen) for key, routes in ROUTES.items() for screen in routes],
)
async def test_each_host_command_while_each_screen_is_open(room_service, game, stage, screen):
    """Commands run in a seeded order. One that closes the screen is followed by a new room."""
    rng = Random(f"{game}/{stage}/{screen}")
    pending = rng.sample(list(COMMANDS), len(COMMANDS))
    while pending:
        rules = {"judging": rng.choice([JudgingMode.VOTE, JudgingMode.ROTATING])}
        room, ada, bob, _, _ = create_room(room_service, game, hidden=rng.random() < 0.5, **rules)
        session = ada if screen in HOST_SCREENS or screen.endswith("SetupScreen") else bob
        if screen == "SpectatorScreen":
            room.set_shared_screen_mode(
                session := join_room(room_service, room, "tv"), is_enabled=True
            )
        if stage != "waiting":
            room.start_game()
        room.send_chat(bob, "oink")
        async with run_remote_app(room_service, session, rng.choice([(80, 24), (40, 31)])) as t:
            play_to_stage(room_service, room, stage)
            await t.wait_until_idle()
            await t.press_keys(*ROUTES[game, stage][screen])
            assert screen in get_screen_types(t)
            opened, game_in_play = t.app.screen, room.game
            while pending and t.app.screen is opened and room.game is game_in_play:
                try:
                    COMMANDS[pending.pop()](HostCommands(room, room.host), rng)
                except Illegal:
                    continue
                if session.disconnect_message:
                    break
                await t.advance_time(0.1)
                assert (t.app.is_running, t.app.return_code) == (True, None)
        assert not (room.latest_game and read_replay(room.latest_game.recorder.path).failure)
        for each in [*room.clients, *room.shared_screens]:
            room.release_seat(each)
            room_service.unregister_client(each)


@pytest.mark.parametrize("stage", ["first round", "playing"])
async def test_ending_the_game_closes_the_star_list_of_the_dropped_round(room_service, stage):
    room, ada, bob, *_ = create_room(room_service)
    room.start_game()
    play_to_stage(room_service, room, stage)
    async with run_remote_app(room_service, bob) as t:
        await t.press_keys("f3")
        HostCommands(room, ada).end_game()
        await t.wait_until_idle()
        assert ("WordsScreen" in get_screen_types(t), t.app.return_code) == (True, None)


@pytest.mark.parametrize("keys", ["", "c", "v", "w"])
async def test_hiding_at_the_podium_keeps_the_ending_and_removes_the_answer(room_service, keys):
    room, ada, bob, *_ = create_room(room_service, rounds=1)
    room.start_game()
    async with run_remote_app(room_service, bob) as t:
        ending, controls = t.app.screen, HostCommands(room, ada)
        play_to_stage(room_service, room, "over")
        await t.advance_time(10)
        winner = t.state.results[0].winner
        await t.press_keys(*keys)
        controls.hide_content(
            next(each for each in controls.hideable_content if each.author_name == winner.author)
        )
        await t.wait_until_idle()
        assert (t.app.screen is ending, "hidden by the host" in t.text) == (True, True)
        await t.press_keys("w")
        assert t.app.screen.replay.build_view(-1).results[0].winner.is_hidden


async def test_a_voter_whose_vote_is_returned_votes_again(room_service):
    room, ada, bob, *_ = create_room(room_service)
    room.start_game()
    play_to_stage(room_service, room, "first round")
    async with run_remote_app(room_service, bob) as t:
        await t.advance_time(1)
        index = t.state.get_choosable_indices(1)[0]
        await t.press_keys(str(index + 1), "enter")
        (controls := HostCommands(room, ada)).hide_content(controls.hideable_content[-1 - index])
        await t.wait_until_idle()
        assert ("Cast your vote." in t.text, "Its votes are returned." in t.text) == (True, True)
        await t.advance_time(1)
        await t.press_keys("enter")
        assert 1 in t.state.voted_seats
        with pytest.raises(Illegal, match="hidden"):
            t.table.submit_action(2 if t.state.read[index].seat == 0 else 0, Choose(index))
