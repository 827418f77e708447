"""Permissions on the replay library, tested without a running app."""

import shutil
from contextlib import closing
from copy import replace

import pytest

from engine.errors import FileError
from tests.support.games import FIXTURE_DIRECTORY
from tui.storage.services import SERVER_CAPABILITIES, create_local_services


def test_only_local_player_can_delete_replay():
    local = create_local_services()
    with closing(local.replay_catalog) as library:
        library.directory.mkdir(parents=True)
        shutil.copy(FIXTURE_DIRECTORY / "dice-3.jsonl", library.directory)
        library.refresh_index()
        (game,), example = library.list_games(None), library.list_examples("")[0]
        assert not local.may_delete(example)
        with pytest.raises(FileError, match="not yours"):
            replace(local, capabilities=SERVER_CAPABILITIES).delete_replay(game)
        assert game.path.exists()
        local.delete_replay(game)
        assert not game.path.exists()
