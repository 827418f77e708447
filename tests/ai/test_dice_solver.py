import pickle
import subprocess
import sys
import threading
import time

import pytest

from ai.dice import cache, solver, value_iteration
from ai.dice.odds import Odds, compute_table_size
from ai.dice.solver import Solver, SolverError
from engine.dice.events import DEFAULT_FACES, Faces
from engine.errors import SetupError

GAME = 2, DEFAULT_FACES


@pytest.fixture(autouse=True)
def reset_solver(monkeypatch):
    """Reset the solver's module state to that of a new process, and return a function that repeats
    it.
    """

    def reset_state():
        monkeypatch.setattr(solver, "_tables", {})
        monkeypatch.setattr(solver, "_requests", {})
        monkeypatch.setattr(solver, "_solver_thread", solver._SolverThread())

    reset_state()
    return reset_state


class FakeSolve(list):
    """A fast fake of `solve_odds` that records its calls, and can be blocked or made to raise."""

    def __init__(self):
        self.may_finish, self.error = threading.Event(), None
        self.may_finish.set()

    def __call__(self, players, faces):
        self.append((players, faces))
        assert self.may_finish.wait(30)
        if self.error:
            raise self.error
        return Odds(players, faces, b"\1" * compute_table_size(players))


@pytest.fixture
def solve_calls(monkeypatch):
    monkeypatch.setattr(value_iteration, "solve_odds", fake_solve := FakeSolve())
    return fake_solve


def wait_until(get_value):
    """Poll `get_value` and return its first truthy result. Fail after 30 seconds."""
    deadline = time.monotonic() + 30
    while not (value := get_value()):
        assert time.monotonic() < deadline
        time.sleep(0.001)
    return value


def run_python(code):
    process = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, timeout=60
    )
    assert (process.returncode, process.stderr) == (0, "")
    return process.stdout


def test_recomputed_and_cached_odds_are_equal_and_loading_needs_no_numpy(tmp_path, reset_solver):
    first = Solver(tmp_path).get_odds(*GAME)
    reset_solver()
    assert Solver(None).get_odds(*GAME) == first == cache.load_odds(tmp_path, *GAME)
    output = run_python(
        "import pickle, sys, ai.dice.bots, ai.dice.puzzles, ai.dice.review\n"
        f"solver, game = pickle.loads({pickle.dumps((Solver(tmp_path), GAME))!r})\n"
        "print(solver.get_odds(*game).get_probabilities_before_roll((3, 4), 5),"
        " 'numpy' in sys.modules)"
    )
    assert output == f"{first.get_probabilities_before_roll((3, 4), 5)} False\n"


def test_process_solves_each_game_once_for_any_cache_directory(tmp_path, solve_calls):
    assert Solver(tmp_path / "a").get_odds(*GAME) is Solver(tmp_path / "b").poll_odds(*GAME)
    assert solve_calls == [GAME]


@pytest.mark.parametrize(
    "corrupt",
    [
        lambda data: b"",
        lambda data: data[:-1],
        lambda data: data + b"\0",
        lambda data: data[:500] + b"\7" + data[501:],
    ],
)
def test_a_damaged_cache_is_rebuilt(tmp_path, solve_calls, reset_solver, corrupt):
    Solver(tmp_path).get_odds(*GAME)
    [file] = tmp_path.iterdir()
    valid_data = file.read_bytes()
    file.write_bytes(corrupt(valid_data))
    reset_solver()
    Solver(tmp_path).get_odds(*GAME)
    assert (len(solve_calls), file.read_bytes(), list(tmp_path.iterdir())) == (
        2,
        valid_data,
        [file],
    )


def test_cache_file_of_another_version_is_ignored_even_if_renamed(
    tmp_path, solve_calls, monkeypatch
):
    Solver(tmp_path).get_odds(*GAME)
    [file] = tmp_path.iterdir()
    monkeypatch.setattr(cache, "VERSION", 99)
    file.rename(tmp_path / "odds-v99-2-3111.bin")
    assert cache.load_odds(tmp_path, *GAME) is None


def test_unwritable_cache_raises_no_error_and_leaves_no_temporary_file(
    tmp_path, solve_calls, reset_solver
):
    (tmp_path / "file").touch()
    assert Solver(tmp_path / "file" / "cache").get_odds(*GAME).player_count == 2
    reset_solver()
    (blocking_directory := tmp_path / "cache" / f"odds-v{cache.VERSION}-2-3111.bin").mkdir(
        parents=True
    )
    assert Solver(blocking_directory.parent).get_odds(*GAME).player_count == 2
    assert list(blocking_directory.parent.iterdir()) == [blocking_directory]


def test_polling_never_blocks_and_games_are_solved_one_at_a_time(solve_calls):
    games = [(players, DEFAULT_FACES) for players in (2, 3, 4)]
    solve_calls.may_finish.clear()
    assert [Solver(None).poll_odds(*game) for game in games * 2] == [None] * 6
    assert wait_until(lambda: solve_calls) == games[:1]
    solve_calls.may_finish.set()
    assert wait_until(lambda: Solver(None).poll_odds(*games[-1])).player_count == 4
    assert solve_calls == games


def test_failed_solve_is_reported_and_retried_only_after_the_retry_delay(solve_calls, monkeypatch):
    solve_calls.error = MemoryError()
    for _ in range(3):
        with pytest.raises(SolverError, match="MemoryError"):
            wait_until(lambda: Solver(None).poll_odds(*GAME))
    assert len(solve_calls) == 1
    solve_calls.error = None
    monkeypatch.setattr(solver, "RETRY_SECONDS", 0)
    assert wait_until(lambda: Solver(None).poll_odds(*GAME)).player_count == 2


def test_process_exit_does_not_wait_for_a_solve():
    output = run_python(
        "import threading\n"
        "from ai.dice.solver import Faces, Solver\n"
        "Solver._solve_and_cache = lambda *game: threading.Event().wait()\n"
        "print(Solver(None).poll_odds(5, Faces(3, 1, 1, 1)))"
    )
    assert output == "None\n"


@pytest.mark.parametrize("game", [(1, DEFAULT_FACES), (6, DEFAULT_FACES), (3, Faces(4, 1, 0, 1))])
def test_odds_request_for_an_invalid_setup_is_rejected(game):
    for request_odds in (Solver(None).get_odds, Solver(None).poll_odds):
        with pytest.raises(SetupError):
            request_odds(*game)
