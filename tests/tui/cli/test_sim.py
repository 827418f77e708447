"""`stinker sim`: bot plugins, seat rotation and worker processes."""

import json
import multiprocessing
import os
import re
import signal
import subprocess
import sys
from collections import Counter
from importlib import import_module
from pathlib import Path

import pytest

from ai import process_pool
from ai.simulation import compute_seating_order
from engine.errors import SetupError
from replays.reader import read_replay
from tests.support.games import FIXTURE_DIRECTORY
from tui.cli import main
from tui.controllers.options import GameName
from tui.controllers.setup_builder import parse_bots

pytestmark = pytest.mark.slow

BOT_GUIDE_TEXT = (Path(__file__).parents[3] / "docs/internals/writing-a-bot.md").read_text(
    encoding="utf-8"
)
STINKER_COMMAND = (sys.executable, "-c", "import sys, tui.cli; sys.exit(tui.cli.main())")

# A bot that runs the statement `in_worker` when it is constructed in a worker process.
SPY_BOT_TEMPLATE = """
import multiprocessing, os
from leveller import Leveller

class Spy(Leveller):
    def __init__(self):
        if multiprocessing.parent_process():
            {in_worker}
"""


@pytest.fixture(autouse=True)
def example_bot_files(tmp_path, monkeypatch):
    """Write the bots of `writing-a-bot.md` to a temporary working directory."""
    for name, source in re.findall(r"```python\n# (\S+)\n(.*?)```", BOT_GUIDE_TEXT, re.DOTALL):
        (tmp_path / name).write_text(source)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())


@pytest.fixture
def eager_workers(monkeypatch):
    """Start worker processes even for a few games."""
    monkeypatch.setattr(process_pool, "TIMING_SAMPLE_SECONDS", 0)
    monkeypatch.setattr(process_pool, "MIN_SECONDS_PER_WORKER", 1e-9)


@pytest.fixture
def run_sim(capfd):
    return lambda options: (main(["sim", *options.split()]), *capfd.readouterr())


def write_spy_bot(worker_statement):
    """Write a bot that runs `worker_statement` in worker processes, and return its `--bots`
    value.
    """
    Path("spy.py").write_text(SPY_BOT_TEMPLATE.format(in_worker=worker_statement))
    return "spy.py:Spy"


def read_games(directory):
    replays = [read_replay(path) for path in sorted(Path(directory).iterdir())]
    return [(replay.header.seed, replay.header.players, replay.entries[1:]) for replay in replays]


@pytest.mark.parametrize(
    ("game", "bot"), [("dice", "leveller.py:Leveller"), ("words", "grumbler.py:Grumbler")]
)
def test_documented_bots_finish_games_and_replays_contain_no_path(run_sim, game, bot):
    status, out, err = run_sim(f"{game} --bots {bot},{bot},easy --games 3 --seed 1 --out out")
    assert (status, err) == (0, "")
    assert [line.split()[0] for line in out.splitlines()[2:]] == [bot, bot, "easy"]
    name = bot.partition(":")[2]
    first = read_replay(path := min(Path("out").iterdir()))
    assert first.states[-1].is_over
    assert [(p.name, p.bot) for p in first.header.players[:2]] == [
        (name, name),
        (f"{name} 2", name),
    ]
    assert ".py" not in path.read_text()


@pytest.mark.parametrize(
    "rules", ["--judging vote --hidden", "--judging rotating --seconds 20", "--hidden"]
)
def test_documented_bot_plays_with_house_rules_at_seven_seats(run_sim, rules):
    bots = ",".join(["grumbler.py:Grumbler"] * 2 + ["easy"] * 5)
    status, _, err = run_sim(f"words --bots {bots} --games 1 --rounds 2 --out out {rules}")
    replay = read_replay(min(Path("out").iterdir()))
    assert (status, err, replay.header.version, replay.states[-1].is_over) == (0, "", 2, True)
    assert replay.header.rules.hidden == ("hidden" in rules)


def test_every_documented_public_name_exists():
    rows = re.findall(r"^\| `(engine[\w.]+)` \| (.*) \|$", BOT_GUIDE_TEXT, re.MULTILINE)
    assert len(rows) == 6
    for module, names in rows:
        assert set(re.findall(r"\w+", names)) <= set(vars(import_module(module)))


@pytest.mark.usefixtures("eager_workers")
@pytest.mark.parametrize(
    "sim_options",
    [
        "dice --games 40 --bots hard,grudge,leveller.py:Leveller",
        "words --games 5 --rounds 2 --cards three-cards.toml",
    ],
)
def test_same_seed_gives_same_results_for_any_job_count(run_sim, sim_options):
    Path("three-cards.toml").write_bytes((FIXTURE_DIRECTORY / "three-cards.toml").read_bytes())
    single_process, multi_process = (
        run_sim(f"{sim_options} --seed 5 --json --jobs {n} --out out{n}") for n in (1, 2)
    )
    assert single_process == multi_process
    assert (single_process[0], single_process[2]) == (0, "")
    assert read_games("out1") == read_games("out2")
    assert multiprocessing.active_children() == []


def test_seating_rotates_through_all_seats_and_balances_neighbors():
    orders = [compute_seating_order(4, 1, number) for number in range(1200)]
    for cycle_start in range(0, len(orders), 4):
        assert {order.index(0) for order in orders[cycle_start : cycle_start + 4]} == {0, 1, 2, 3}
    left_neighbor_counts = Counter(order[(order.index(0) + 1) % 4] for order in orders)
    assert all(320 < left_neighbor_counts[bot] < 480 for bot in (1, 2, 3))


def test_few_games_start_no_worker_process(run_sim, monkeypatch):
    monkeypatch.setattr(multiprocessing, "get_context", pytest.fail)
    assert run_sim("dice --games 5 --jobs 8 --bots easy,medium")[0] == 0


@pytest.mark.usefixtures("eager_workers")
def test_bot_output_in_worker_goes_to_stderr_and_json_stays_valid(run_sim):
    bot = write_spy_bot("print('by print'); os.write(1, b'by the descriptor')")
    status, out, err = run_sim(f"dice --bots {bot},easy,easy --games 9 --seed 1 --jobs 2 --json")
    assert (status, json.loads(out)["bots"][0]["bot"]) == (0, bot)
    assert "by print" in err
    assert "by the descriptor" in err


@pytest.mark.usefixtures("eager_workers")
@pytest.mark.parametrize(
    ("worker_statement", "line"),
    [
        ("{}['k']", "Spy raised KeyError at spy.py line 8: 'k'. That was in game 3 of --seed 1."),
        ("os._exit(1)", "A worker process died; with --jobs 1 there are none."),
    ],
)
def test_worker_failure_ends_run_with_one_line_error(run_sim, worker_statement, line):
    options = (
        f"dice --bots {write_spy_bot(worker_statement)},easy,easy "
        "--games 9 --seed 1 --jobs 2 --json"
    )
    assert run_sim(options) == (1, "", line + "\n")
    assert multiprocessing.active_children() == []


@pytest.mark.skipif(sys.platform == "win32", reason="signals a process group")
@pytest.mark.parametrize(
    ("kill_function_name", "signal_number", "status"),
    [("killpg", signal.SIGINT, 130), ("kill", signal.SIGTERM, -signal.SIGTERM)],
)
@pytest.mark.parametrize(
    "extra_statement", ["", "; __import__('time').sleep(60)"], ids=["quick", "stuck"]
)
def test_signal_stops_run_without_orphan_process_or_traceback(
    kill_function_name, signal_number, status, extra_statement
):
    bot = write_spy_bot(f"os.write(2, b'.'){extra_statement}")
    options = f"sim dice --bots {bot},easy,easy --games 9999999 --jobs 2".split()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*STINKER_COMMAND, *options], start_new_session=True, **pipes) as process:
        try:
            assert process.stderr.read(1) == b"."
            getattr(os, kill_function_name)(process.pid, signal_number)
            # Returns once every process has closed the pipes.
            out, err = process.communicate(timeout=30)
        finally:
            process.kill()
    assert (process.returncode, out, err.strip(b".\n")) == (status, b"", b"")


def test_bots_with_same_class_name_get_distinct_names():
    Path("rival.py").write_text("from leveller import Leveller\nhard = Leveller")
    text = "leveller.py:Leveller, HARD, rival.py:Leveller, rival.py:hard"
    bots = parse_bots(text, GameName.DICE, allow_plugins=True)
    assert [player.bot for player in bots.players] == ["Leveller", "hard", "Leveller 2", "hard 2"]
    assert bots.plugins["Leveller 2"].path.name == "rival.py"


def test_bot_file_is_not_executed_unless_files_are_allowed():
    Path("marks.py").write_text("open('ran', 'w').close()")
    with pytest.raises(SetupError, match=r"choose easy, medium or hard\.$"):
        parse_bots("marks.py:Bot", GameName.WORDS)
    assert not Path("ran").exists()


def test_zero_jobs_is_usage_error(run_sim):
    assert run_sim("dice --jobs 0") == (2, "", "--jobs is 1 or more, not 0.\n")
