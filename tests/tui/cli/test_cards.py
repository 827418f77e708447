"""`stinker cards check`, and the input limits of `judge` and `answer`."""

import io
import json

import pytest

from tui.cli import main

INVALID_PACK_TEXT = f"Our cards\n1. Why?\n   - 小\n   - because\n2. {'x' * 161}\n"


def run_cards_check(capsys, tmp_path, text, *options):
    """Run `cards check` on a file that contains `text`, and return the exit status, stdout and
    stderr.
    """
    (path := tmp_path / "ours.txt").write_text(text, encoding="utf-8")
    return main(["cards", "check", str(path), *options]), *capsys.readouterr()


def test_check_lists_every_error_and_warning(capsys, tmp_path):
    status, out, err = run_cards_check(capsys, tmp_path, INVALID_PACK_TEXT)
    assert (status, out) == (1, 'Notice: line 1: "Our cards" is taken as a title, not a card\n')
    assert [line.split(": ")[1] for line in err.splitlines()] == ["line 3", "line 5"]


@pytest.mark.parametrize(
    ("text", "status", "lines"),
    [("Why?\n  Because", 0, []), (INVALID_PACK_TEXT, 1, [1, 3, 5])],
    ids=["ok", "bad"],
)
def test_check_json_reports_cards_and_diagnostic_lines(capsys, tmp_path, text, status, lines):
    actual_status, out, _ = run_cards_check(capsys, tmp_path, text, "--json")
    cards, notices = json.loads(out).values()
    assert (actual_status, cards) == (status, [{"prompt": "Why?", "answers": ["because"]}])
    assert [notice["line"] for notice in notices if notice["text"]] == lines


@pytest.mark.parametrize("command", ["judge", "answer"])
@pytest.mark.parametrize(
    ("line", "expected_error"),
    [("x" * 10**6, "64,000 bytes"), ("[" * 5000, "too deeply"), ("9" * 5000, "100 digits")],
    ids=["long", "nested", "number"],
)
def test_batch_line_over_size_depth_or_digit_limit_is_rejected(
    capsys, monkeypatch, command, line, expected_error
):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(stdin := io.BytesIO(f"\n{line}".encode())))
    assert main([command, "--batch"]) == 1
    err = capsys.readouterr().err
    assert (err[:7], expected_error in err, stdin.tell() < 100_000) == ("line 2:", True, True)


def test_judge_rejects_more_than_1000_answers(capsys):
    assert main(["judge", "Why?", *["a"] * 1001]) == 2
    assert "at most 1,000 answers" in capsys.readouterr().err
