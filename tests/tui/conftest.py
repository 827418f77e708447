from itertools import count

import pytest

from tests.support.server import open_room_service, run_test_server
from tui.rooms.room_registry import RoomRegistry


@pytest.fixture
def sequential_seeds(monkeypatch):
    """Make the generated seeds 1, 2, 3 and so on, since a server accepts no seed option.

    Storing a room's options also generates a seed. That of a room with only its host is not taken
    from the sequence, because the snapshots depend on the position in it.
    """
    monkeypatch.setattr("ai.game_setup.generate_seed", count(1).__next__)
    save_room = RoomRegistry._save_room

    def save_room_without_advancing(registry, room):
        with pytest.MonkeyPatch.context() as patch:
            if not (room.game or room.has_lasting_state):
                patch.setattr("ai.game_setup.generate_seed", lambda: 0)
            save_room(registry, room)

    monkeypatch.setattr(RoomRegistry, "_save_room", save_room_without_advancing)


@pytest.fixture
def room_service(sequential_seeds):
    with open_room_service() as service:
        yield service


@pytest.fixture
async def server(sequential_seeds):
    async with run_test_server() as harness:
        yield harness
