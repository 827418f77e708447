"""`stinker odds`."""

import json

import pytest

from tui.cli import main


@pytest.fixture
def run_odds(capsys):
    def run_command(arguments):
        return main(["odds", *arguments.split()]), *capsys.readouterr()

    return run_command


def test_json_lists_win_probabilities_with_roller_first(run_odds):
    status, out, err = run_odds("--dice 6,6,6 --mud 2 --faces 2,1,2,1 --json")
    assert (status, err) == (0, "")
    assert json.loads(out) == {"win": pytest.approx([0.381083, 0.336678, 0.282239], abs=1e-6)}


def test_text_output_shows_win_table_and_puddle_risk(run_odds):
    assert run_odds("--dice 1,1 --mud 1")[1].splitlines() == [
        "Player 1 is about to roll, with 1 die in the puddle.",
        "",
        "          dice    wins",
        "Player 1     1   43.4%  " + "#" * 17,
        "Player 2     1   56.6%  " + "#" * 23,
        "",
        "Player 1 misses the mud, and takes the puddle, 83.3% of the time.",
    ]


def test_hand_outs_are_ranked_by_resulting_win_probability(run_odds):
    result = json.loads(run_odds("--dice 3,1,2 --mud 6 --stinkers 2 --json")[1])
    best = result["hand_outs"][0]
    assert best["to"] == [0, 0, 2]
    assert (len(result["hand_outs"]), best["cost"], best["win"]) == (3, 0, result["win"])
    *rivals, giver = json.loads(run_odds("--dice 1,4,3 --mud 6 --json")[1])["win"]
    assert best["win"] == [giver, *rivals]

    lines = run_odds("--dice 3,1,2 --mud 6 --stinkers 2")[1].splitlines()
    assert lines[3] == f"{giver:.2%}   best  2 to Player 3"
    assert lines[-1] == "With 6 in the puddle, another die would only help Player 2 roll mud."


@pytest.mark.parametrize(
    ("arguments", "expected_text"),
    [
        ("--dice 0,3,3 --stinkers 2", "every hand-out wins"),
        ("--dice 2,3 --stinkers 2", "nothing to choose"),
        ("--dice 1,2,2,2,2 --stinkers 4", "and 25 more, down to"),
    ],
)
def test_trivial_or_long_hand_out_list_is_summarized(run_odds, arguments, expected_text):
    assert expected_text in run_odds(arguments)[1]


@pytest.mark.parametrize(
    ("arguments", "expected_text"),
    [
        ("", "--dice"),
        ("--dice 3;4", "as in 3,5,2"),
        ("--dice 3", "2 to 5 players, not 1"),
        ("--dice 1,1,1,1,1,1", "2 to 5 players, not 6"),
        ("--dice 10,10 --mud 1", "21 dice"),
        ("--dice 9,9,1 --stinkers 2", "21 dice"),
        ("--dice 0,4", "Player 1 has no dice"),
        ("--dice 3,0,4 --stinkers 1", "Player 2 has no dice"),
        ("--dice 3,-1", "below 0"),
        ("--dice 3,3 --mud -1", "below 0"),
        ("--dice 3,3,3 --stinkers 0", "1 or more"),
        ("--dice 3,3 --faces 3,3,0,0", "at least one"),
    ],
)
def test_invalid_position_is_one_line_usage_error(run_odds, arguments, expected_text):
    status, out, err = run_odds(arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert expected_text in err
