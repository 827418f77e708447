import gc
import os
import time
from contextlib import ExitStack

import pytest
from hypothesis import settings

from tests.support.encoder import StubEncoder, clear_encoding_caches
from tests.support.idle import patch_wait_for_idle

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# An app is full of reference cycles, and the default threshold scans them too often.
gc.set_threshold(50_000)

os.environ["TZ"] = "UTC"
if hasattr(time, "tzset"):
    time.tzset()


@pytest.fixture(autouse=True)
def data_directory(tmp_path, monkeypatch):
    """An empty data directory, so that no test reads or writes the real one."""
    directory = tmp_path / "home"
    monkeypatch.setenv("STINKER_HOME", str(directory))
    monkeypatch.setenv("LOGNAME", "ada")
    monkeypatch.delenv("NO_COLOR", raising=False)
    return directory


@pytest.fixture(autouse=True)
def forbid_instruction_in_f_string(monkeypatch):
    """Fail if an `Instruction` is formatted by an f-string, which discards its touch wording."""

    def reject_format(instruction, _format_spec):
        raise TypeError(f"Use format_instruction and a t-string to embed {instruction!r}")

    monkeypatch.setattr("tui.controllers.instructions.Instruction.__format__", reject_format)


@pytest.fixture
def open_repositories(data_directory):
    """A function that opens the local user's repositories, as another window would."""
    from tui.storage.services import create_local_repositories

    data_directory.mkdir(exist_ok=True)
    with ExitStack() as cleanup:

        def open_window():
            repositories = create_local_repositories()
            cleanup.callback(repositories.progress.database.close)
            return repositories

        yield open_window


@pytest.fixture(autouse=True)
def deterministic_snapshot_encoder(request, monkeypatch):
    """Replace the judge's encoder in snapshot tests, whose output must not depend on the CPU."""
    if "snapshot" in request.fixturenames:
        monkeypatch.setattr("ai.words.scoring.model._load_session", StubEncoder)
        clear_encoding_caches()
    yield
    if "snapshot" in request.fixturenames:
        clear_encoding_caches()


@pytest.fixture(autouse=True)
def fast_pilot(monkeypatch):
    patch_wait_for_idle(monkeypatch)
