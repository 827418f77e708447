"""`stinker daily --json`."""

import json

import pytest

from tests.support.daily import set_time
from tui.cli import main


@pytest.fixture
def run_daily(capsys, monkeypatch):
    set_time(monkeypatch)
    return lambda *arguments: (main(["daily", *arguments]), *capsys.readouterr())


def test_daily_json_lists_cards_independent_of_custom_packs(run_daily, data_directory):
    printed = json.loads(run_daily("--json")[1])
    assert (list(printed), printed["date"]) == (["date", "cards"], "2026-12-31")
    assert [list(card) for card in printed["cards"]] == [["prompt", "rack"]] * 3
    assert not data_directory.exists()
    (data_directory / "cards").mkdir(parents=True)
    (data_directory / "cards" / "mine.txt").write_text("A name for our boat\n")
    assert json.loads(run_daily("--json", "--date", "2026-12-31")[1]) == printed
    assert json.loads(run_daily("--json", "--date", "0001-01-01")[1])["cards"] != printed["cards"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2027-01-01", "has not come yet. Today is 2026-12-31"),
        ("2026-02-30", "no such day as 2026-02-30"),
        ("31/12/2026", "YYYY-MM-DD"),
        ("", "YYYY-MM-DD"),
    ],
)
def test_invalid_or_future_date_is_rejected(run_daily, text, cause):
    status, out, err = run_daily("--json", "--date", text)
    assert (bool(status), out, cause in err, err.count("\n")) == (True, "", True, 1)
