"""Tests that the command line and the SSH commands accept the same table options."""

from copy import replace
from inspect import signature

import pytest

from engine.errors import SetupError
from engine.words.events import JudgingMode
from engine.words.judging import JUDGING_STRATEGIES
from tests.support.games import THREE_CARD_PACK
from tests.support.server import connect_user
from tui.app.words.house_rules import STANDARD_RULES, PresetField
from tui.cli.play import play_game
from tui.controllers.options import OPTIONS, GameName, GameOptions
from tui.controllers.setup_builder import build_server_setup
from tui.server.commands import HELP_TEXT, parse_command
from tui.server.party import PartyOptions


def build_ssh_setup(command, user, pack_catalog, is_private):
    arguments = parse_command(command)
    options = GameOptions.from_mapping(vars(arguments))
    return build_server_setup(
        GameName(arguments.game),
        options,
        user.name,
        user.settings,
        pack_catalog,
        is_private=is_private,
    )


def test_command_line_has_every_option_with_its_default():
    defaults = {
        name: parameter.default for name, parameter in signature(play_game).parameters.items()
    }
    for cli_only_name in ("context", "game", "ascii"):
        del defaults[cli_only_name]
    assert defaults == {name: option.default for name, option in OPTIONS.items()}


def test_ssh_command_and_help_have_every_non_local_option():
    arguments = vars(parse_command("play dice"))
    for name, option in OPTIONS.items():
        assert (name in arguments, option.flag in HELP_TEXT) == (not option.is_local_only,) * 2, (
            name
        )


@pytest.mark.parametrize("option", ["--cards pack.txt", "--seed 1"])
def test_ssh_command_rejects_cards_file_and_seed_options(option):
    with pytest.raises(SetupError, match="unrecognized arguments"):
        parse_command(f"play words {option}")


@pytest.mark.parametrize(
    ("command", "shared", "family"),
    [("words", False, True), ("dice", True, False), ("dice --family", True, True)],
)
def test_family_mode_is_forced_for_public_tables_and_optional_otherwise(
    room_service, command, shared, family
):
    user = connect_user(room_service, "Ada").user
    setup = build_ssh_setup(f"play {command} --humans 1", user, room_service.pack_catalog, shared)
    assert setup.family is family


def test_house_rules_are_applied_and_only_a_party_uses_local_packs(room_service):
    user = connect_user(room_service, "Ada").user
    pack_catalog = replace(
        room_service.pack_catalog, packs=(*room_service.pack_catalog.packs, THREE_CARD_PACK)
    )
    command = "play words --judging vote --seconds 45 --hidden --humans 12"
    remote_setup = build_ssh_setup(command, user, pack_catalog, is_private=True)
    options = GameOptions(judging=JudgingMode.VOTE, seconds=45, hidden=True, humans=12)
    party_setup = PartyOptions(game_options=options, private=True).build_setup(user, pack_catalog)
    assert (remote_setup.judging, remote_setup.seconds, remote_setup.hidden) == ("vote", 45, True)
    assert (len(remote_setup.players), remote_setup.packs) == (12, pack_catalog.built_in_packs)
    assert party_setup == replace(remote_setup, packs=pack_catalog.packs)


@pytest.mark.parametrize("mode", JudgingMode)
def test_every_judging_mode_is_available_over_ssh_and_in_the_form(room_service, mode):
    user = connect_user(room_service, "Ada").user
    setup = build_ssh_setup(f"play words --judging {mode}", user, room_service.pack_catalog, False)
    assert setup.judging is mode
    assert mode in HELP_TEXT
    field = PresetField(GameOptions.from_words_setup(setup)).option_fields["judging"]
    labels = JUDGING_STRATEGIES[mode].labels
    assert (field.build_row().choice, field.hint) == (labels.choice, labels.description)


def test_invalid_choice_lists_the_valid_ones():
    with pytest.raises(SetupError, match=r"invalid choice: 'loudest'.*slowest.*rotating"):
        parse_command("play words --judging loudest")


def test_form_inserts_an_unlisted_time_limit_in_order():
    field = PresetField(replace(STANDARD_RULES, seconds=25)).option_fields["seconds"]
    assert list(field.options.values())[:4] == ["none", "20 seconds", "25 seconds", "30 seconds"]


@pytest.mark.parametrize(
    ("party_options", "expected"),
    [
        (PartyOptions(), True),
        (PartyOptions(GameName.WORDS), True),
        (PartyOptions(GameName.DICE), False),
        (PartyOptions(private=True), False),
        (PartyOptions(game_options=GameOptions(rounds=10)), False),
    ],
)
def test_party_resumes_only_if_no_option_is_given(party_options, expected):
    assert party_options.can_resume_game("words") is expected
