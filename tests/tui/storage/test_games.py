"""Which replays count in the local player's record."""

from contextlib import closing

import pytest

from tests.support.replay_files import rename_as_recorded, write_replay_file
from tests.support.server import build_setup
from tests.support.terminal import run_local_app
from tui.storage.paths import get_replay_directory
from tui.storage.services import create_local_services


def write_local_game(day, name):
    seats = f"{name} Pip:easy Musk:hard"
    path = write_replay_file(get_replay_directory(), day, seats=seats, where="local")
    return rename_as_recorded(path)


def count_games(**settings):
    """Change `settings`, and return the number of games in the local player's record."""
    with closing(create_local_services()) as services:
        services.store_settings(**settings)
    with closing(create_local_services()) as services:
        services.replay_catalog.refresh_index()
        return services.prepare_statistics_query()().total.games


@pytest.mark.parametrize("has_played", [False, True])
def test_copied_replay_counts_only_for_a_player_named_in_it(has_played):
    if has_played:
        assert count_games(tips_seen=("dice",)) == 0
    write_local_game(1, "Ben")
    assert (count_games(name="Ada"), count_games(name="BEN")) == (0, 1)


def test_game_of_an_earlier_release_counts_under_any_name_until_it_is_deleted():
    write_local_game(1, "Old")
    write_local_game(2, "Old")
    write_replay_file(get_replay_directory(), 3, seats="Ben Cy Di")  # not under a recorded name
    assert count_games(name="Ada", tips_seen=("dice",)) == 2
    with closing(create_local_services()) as services:
        services.delete_replay(services.replay_catalog.find_game(None, "g2"))
    assert count_games(name="Zed") == 1


async def test_game_started_here_counts_after_a_change_of_name():
    async with run_local_app(lambda app: app.start_new_game(build_setup("dice"))) as terminal:
        game_id = terminal.table.header.id
    write_replay_file(get_replay_directory(), 1, seats="Ada Ben Cy", game_id=game_id)  # finished
    assert count_games(name="Zed") == 1
