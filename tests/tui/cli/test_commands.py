"""The `stinker` command: usage errors, scripting commands and shell completion."""

import io
import json
import subprocess
import sys

import pytest

from engine.words.tiles import check_tiles, points
from replays.reader import read_replay
from tests.support.games import FIXTURE_DIRECTORY
from tui.cli import main

RACK = "AABDEEGHIKLMNOOPRSSTTUY"
PACK_PATH = str(FIXTURE_DIRECTORY / "three-cards.toml")


@pytest.fixture
def run_cli(capsys, monkeypatch):
    def run_command(*arguments, stdin=""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run_command


def test_help_lists_commands_and_version_prints_version(run_cli):
    status, out, _ = run_cli("--help")
    assert status == 0
    assert all(name in out for name in ("play", "replay", "verify", "sim", "answer", "cards"))
    assert run_cli("--version")[1].startswith("stinker 0.")


@pytest.mark.parametrize(
    ("command", "allowed"),
    [
        ("play chess", "'dice', 'words'"),
        ("play dice --bots easy,clever", "easy, medium, hard, grudge"),
        ("play dice --bots easy,easy,easy,easy,easy", "2 to 5 players, not 6"),
        ("play dice --bots none", "2 to 5 players, not 1"),
        ("play dice --humans 6", "1 to 5"),
        ("play dice --faces 3,1,1", "four counts"),
        ("play dice --faces 6,0,0,0", "at least one"),
        ("play dice --rounds 0", "not for dice, which takes --faces"),
        ("play dice --name Bartholomew-the-Great", "1 to 16"),
        ("play dice --colour red", "--faces"),
        ("play words --bots hard", "3 to 12 players, not 2"),
        ("play words --rounds 31", "1 to 30"),
        ("play words --pace slow", "'relaxed', 'normal', 'fast'"),
        ("play dice --judging vote", "not for dice"),
        ("play words --seconds 0", "600"),
        ("play words --humans 2 --names A,B,C", "3 names"),
        ("play words --names Ann,ann", "different name"),
        ("play words --name Ann --names Bo,Cy", "not both"),
        ("play words --humans 13", "1 to 12"),
        ("play words --packs cheese", "animals, food"),
        ("play words", "needs a terminal"),
        ("sim dice --games 0", "1 or more"),
        ("sim words --bots easy,hard", "3 to 12"),
        ("answer Why? --rack ABC", "23 letters"),
        ("judge Why?", "at least one answer"),
        ("cards", "list, check"),
        ("dance", "play, resume, replay"),
    ],
)
def test_usage_error_is_one_line_that_names_allowed_values(run_cli, command, allowed):
    status, out, err = run_cli(*command.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert allowed in err


@pytest.mark.parametrize("command", ["replay", "verify", "cards check", "play words --cards"])
def test_missing_file_is_reported_with_exit_status_1(run_cli, command):
    status, out, err = run_cli(*command.split(), "gone\x1b.jsonl")
    assert (status, out, err) == (1, "", "gone.jsonl: No such file or directory\n")


def test_verify_reports_each_file_and_fails_if_any_is_invalid(run_cli, tmp_path):
    text = (FIXTURE_DIRECTORY / "dice-3.jsonl").read_text()
    valid, truncated, tampered = (tmp_path / name for name in ("good", "torn", "forged"))
    valid.write_text(text)
    truncated.write_text(text[:-10])
    tampered.write_text(text.replace('"count":4', '"count":1'))
    assert run_cli("verify", valid, truncated) == (
        0,
        f"{valid}: dice; North, East, South; won by South\n"
        f"{truncated}: dice; North, East, South; unfinished\n",
        f"{truncated}: notice: line 33 was cut short, and is left out\n",
    )
    status, out, err = run_cli("verify", tampered, valid)
    assert (status, out.count("\n")) == (1, 1)
    assert err == f"{tampered}: line 6: By the rules, `count` of mud_taken is 4 here.\n"


@pytest.mark.parametrize(
    ("game", "size"), [*(("dice", n) for n in range(2, 6)), *(("words", n) for n in range(3, 7))]
)
def test_sim_rotates_seats_and_writes_replays_that_verify_accepts(run_cli, tmp_path, game, size):
    bots = ["hard", *["easy"] * (size - 1)]
    arguments = ("sim", game, "--bots", ",".join(bots), "--games", size, "--seed", 1, "--json")
    status, out, err = run_cli(*arguments, "--out", tmp_path / "out")
    assert (status, err, out) == (0, "", run_cli(*arguments)[1])

    files = sorted((tmp_path / "out").iterdir())
    status, verified, _ = run_cli("verify", *files)
    assert (status, verified.count("won by")) == (0, size)
    final_states = [read_replay(file).states[-1] for file in files]
    assert [final_state.players[seat].bot for seat, final_state in enumerate(final_states)] == [
        "hard"
    ] * size

    result = json.loads(out)
    hard_wins = sum(
        (seat in final_state.winners) / len(final_state.winners)
        for seat, final_state in enumerate(final_states)
    )
    assert (result["games"], [row["bot"] for row in result["bots"]]) == (size, bots)
    assert result["bots"][0]["win_rate"] == pytest.approx(hard_wins / size)
    assert sum(row["win_rate"] for row in result["bots"]) == pytest.approx(1)
    assert all(row["low"] <= row["win_rate"] <= row["high"] for row in result["bots"])


def test_sim_reports_unwritable_output_directory(run_cli):
    status, out, err = run_cli("sim", "dice", "--out", FIXTURE_DIRECTORY / "dice-3.jsonl")
    assert (status, out, "cannot be written" in err) == (1, "", True)


def test_answer_uses_rack_tiles_and_is_deterministic_with_seed(run_cli):
    arguments = ("answer", "Why is the floor wet?", "--rack", RACK.lower(), "--seed", 3, "--json")
    result = json.loads(run_cli(*arguments)[1])
    check_tiles(result["answer"], result["tiles"], RACK, turning=True)
    assert result["points"] == points(result["tiles"])
    assert result == json.loads(run_cli(*arguments)[1])


def test_answer_batch_does_not_repeat_answers(run_cli):
    line = json.dumps({"prompt": "a bad name for a lighthouse", "rack": RACK}) + "\n"
    status, out, _ = run_cli("answer", "--batch", "--cards", PACK_PATH, stdin=line * 8)
    assert (status, len(set(out.splitlines()))) == (0, 8)


def test_invalid_batch_line_is_reported_by_number(run_cli):
    valid = json.dumps({"prompt": "Why?", "answers": ["no reason", "xkqzv"]})
    status, out, err = run_cli("judge", "--batch", stdin=f'{valid}\n\n{{"prompt": 3}}\n')
    assert (status, out.count("\n"), err[:7]) == (1, 1, "line 3:")


def test_judge_picks_highest_score_and_explains_verdict(run_cli):
    verdict = json.loads(
        run_cli("judge", "A bad name for a boat", "xkq zvrt", "the sinker", "--json")[1]
    )
    assert verdict["scores"][0] < verdict["scores"][1]
    assert verdict["winner"] == 1
    assert verdict["remark"] == "THE SINKER wins. It read most clearly. XKQ ZVRT? I can't read it."


def test_cards_list_and_bots_list_builtin_cards_and_characters(run_cli):
    assert (
        len({card["prompt"] for card in json.loads(run_cli("cards", "list", "--json")[1])}) == 400
    )
    assert all(name in run_cli("bots")[1] for name in ("easy, medium, hard", "Truffle", "Gander"))


def test_cards_check_reports_example_coverage(run_cli, tmp_path):
    pack = tmp_path / "ours.txt"
    pack.write_text("Why?\nWho?\n  quizzical jazz fox\nHow?\n  so\n  eh\n  oh\n  a ton\n")
    status, out, _ = run_cli("cards", "check", pack)
    assert status == 0
    assert all(part in out for part in ("no examples", "from 0% of", "from 100% of", "on 2 cards"))


def test_cli_and_menu_imports_do_not_load_heavy_libraries():
    for module, forbidden_modules in (
        ("tui.cli.commands", {"textual", "numpy", "asyncssh"}),
        ("tui.cli, tui.app.stinker_app, tui.app.menu.screen", {"typer", "numpy", "asyncssh"}),
    ):
        code = f"import sys, {module}; assert not {forbidden_modules} & set(sys.modules)"
        subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("typed", "expected_completions"),
    [
        ("re", ["resume", "replay"]),
        ("play ", ["dice", "words"]),
        ("play dice --bots easy,h", ["easy,hard"]),
        ("play words --pace f", ["fast"]),
    ],
)
def test_shell_completion_suggests_commands_games_and_options(
    capsys, monkeypatch, typed, expected_completions
):
    monkeypatch.setenv("_STINKER_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"stinker {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split(" "))))
    with pytest.raises(SystemExit):
        main([])
    assert capsys.readouterr().out.split() == expected_completions


def test_replay_resolves_by_library_name_and_export_defaults_to_newest(run_cli, data_directory):
    assert run_cli("export")[0] == 2
    (data_directory / "replays").mkdir(parents=True)
    (data_directory / "replays" / "ours.jsonl").write_text(
        (FIXTURE_DIRECTORY / "dice-3.jsonl").read_text()
    )
    assert run_cli("verify", "ours.jsonl")[0] == 0
    assert (
        run_cli("export")
        == run_cli("export", "ours.jsonl")
        == run_cli("export", FIXTURE_DIRECTORY / "dice-3.jsonl")
    )
