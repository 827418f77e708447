"""The setup of a kids' game: animals, names, short games and consolation messages."""

from copy import replace

import pytest

from ai.game_setup import create_bot_player
from ai.simulation import simulate_game
from engine.clock import ManualClock
from engine.dice.animals import Animal, assign_animals
from engine.dice.events import SHORT_FACES, Face
from engine.dice.state import build_view
from engine.errors import FileError, SetupError
from engine.events import Player
from tui.controllers.dice.consolation import choose_consolations
from tui.controllers.kids import (
    apply_preferred_animals,
    create_kids_setup,
    to_kids_setup,
    with_animal,
)
from tui.controllers.options import GameOptions
from tui.storage.settings import Child, KidsSettings, Settings, decode_settings, encode_settings

MIA, LEO = Child(Animal.FROG, "Mia"), Child(Animal.ELEPHANT, "Leo")


def get_names_and_animals(setup):
    return [(p.name, animal) for p, animal in zip(setup.players, setup.animals, strict=True)]


@pytest.mark.parametrize(
    ("preferences", "expected"),
    [
        ([], ["elephant", "bunny", "frog"]),
        (["", "elephant"], ["bunny", "elephant", "frog"]),
        (["fox", "fox", "dragon", "bunny"], ["fox", "elephant", "bunny"]),
    ],
)
def test_every_seat_gets_distinct_animal(preferences, expected):
    assert list(assign_animals(preferences, 3)) == expected


def test_selecting_later_childs_animal_swaps_animals():
    assert with_animal((MIA, LEO), 0, LEO.animal) == (
        Child(LEO.animal, "Mia"),
        Child(MIA.animal, "Leo"),
    )


def test_child_named_on_command_line_keeps_saved_animal():
    players = (Player("leo"), Player("Gran"), Player(""), create_bot_player("easy"))
    setup = to_kids_setup(replace(create_kids_setup(1, 1, False), players=players), (MIA, LEO))
    assert get_names_and_animals(setup) == [
        ("leo", "elephant"),
        ("Gran", "bunny"),
        ("Mia", "frog"),
        ("Fox", "fox"),
    ]


def test_bot_yields_preferred_animal_and_never_uses_humans_name():
    players = (Player("Bunny"), Player("Ann"), Player("Frog", "easy"), Player("Fox", "easy"))
    setup = create_kids_setup(2, 2, False).with_players(players)
    setup = apply_preferred_animals(setup, {0: Settings(), 1: Settings(kids=KidsSettings((MIA,)))})
    assert get_names_and_animals(setup) == [
        ("Bunny", "elephant"),
        ("Ann", "frog"),
        ("", "bunny"),
        ("Fox", "fox"),
    ]
    assert setup.create_table(ManualClock()).state.animals == setup.animals


def test_children_round_trip_through_settings_and_long_name_is_rejected():
    settings = Settings(bell=True, kids=KidsSettings((MIA, LEO), (2, 1), short=True))
    assert decode_settings(encode_settings(settings)) == settings
    with pytest.raises(FileError, match="A name has"):
        decode_settings(encode_settings(settings).replace(b"Mia", b"Mia" * 6))


def test_short_option_sets_faces_and_conflicts_with_faces_option():
    short = GameOptions(short=True)
    players = (Player("Ada"), Player("Bo"))
    assert short.build_dice_setup(players).faces == SHORT_FACES
    with pytest.raises(SetupError, match="not both"):
        replace(short, faces="3,1,1,1").build_dice_setup(players)


def test_each_losing_child_gets_distinct_and_accurate_consolation():
    predicates = {
        "SPLAT": lambda turns, dice_left: any(turn.mud_taken for turn in turns),
        "apple": lambda turns, dice_left: any(Face.APPLE in turn.faces for turn in turns),
        "found the mud": lambda turns, dice_left: any(Face.MUD in turn.faces for turn in turns),
        "shared": lambda turns, dice_left: any(turn.given for turn in turns),
        "wait": lambda turns, dice_left: not turns,
        "one die": lambda turns, dice_left: dice_left == 1,
    }
    children, seen_messages = create_kids_setup(4, 1, False), set()
    for seed in range(60):
        setup = replace(children, players=(create_bot_player("easy"),) * 5, seed=seed)
        state = simulate_game(setup).state
        consolations = choose_consolations(
            build_view(replace(state, players=children.players), None)
        )
        assert set(consolations) == {0, 1, 2, 3} - set(state.winners)
        assert len(set(consolations.values())) == len(consolations)
        for seat, text in consolations.items():
            turns = [turn for turn in state.recent if turn.seat == seat]
            assert all(
                predicate(turns, state.cards[seat])
                for k, predicate in predicates.items()
                if k in text
            )
        seen_messages |= set(consolations.values())
    assert len(seen_messages) >= 12


def has_game_with_unplayed_seat(setup):
    """Return whether any of 30 seeded bot games with `setup` ends before every seat has rolled."""
    bots = (create_bot_player("easy"),) * len(setup.players)
    games = (simulate_game(replace(setup, players=bots, seed=seed)) for seed in range(30))
    return any(table.state.turn.number < len(bots) for table in games)


@pytest.mark.parametrize("human_count", [2, 4, 5])
def test_every_child_rolls_in_a_short_game(human_count):
    assert not has_game_with_unplayed_seat(create_kids_setup(human_count, 0, False, short=True))


def test_roll_for_every_seat_is_not_guaranteed_outside_short_kids_game():
    assert has_game_with_unplayed_seat(create_kids_setup(5, 0, False))
    assert has_game_with_unplayed_seat(
        replace(create_kids_setup(5, 0, False, short=True), kids=False, animals=())
    )
