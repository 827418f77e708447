import io
import logging
import pickle
import sys
from contextlib import redirect_stderr
from random import Random
from textwrap import dedent

import pytest

from ai.plugins import BotPlugin, execution, is_plugin_specifier
from engine.bot import Decision
from engine.dice.events import HandOut
from engine.dice.game import DICE
from engine.errors import FileError, SetupError
from engine.words.events import Pick, Read, Yell
from engine.words.game import WORDS
from tests.support.games import (
    advance_to_judging,
    apply_action,
    apply_roll,
    build_dice_state,
    build_race_state,
)

PRELUDE = """\
from engine.bot import Decision, BotNotReadyError
from engine.dice.events import HandOut
from engine.words.events import Draft, Pick, Read, Yell
"""
SUBSTITUTE_DECISION = Decision(None, "the substitute's move")


def build_reading_state():
    state = build_race_state()
    return apply_action(apply_action(state, 0, Yell("NO")), 1, Yell("OH"))


VIEWS = {
    "dice": DICE.build_view(apply_roll(build_dice_state([4, 5, 5]), "ssmb"), 0),
    "race": WORDS.build_view(build_race_state(rack="AABDEEGHIKLMNOOPRSSTTUY"), 0),
    "reading": WORDS.build_view(build_reading_state(), 0),
    "judging": WORDS.build_view(advance_to_judging(build_race_state(), judge=0), 0),
}


class SubstituteBot:
    def decide(self, view, rng):
        return SUBSTITUTE_DECISION


@pytest.fixture
def load_plugin(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def load_source(source, class_name="Mine"):
        (tmp_path / "mine.py").write_text(dedent(source))
        return BotPlugin.from_specifier(f"mine.py:{class_name}")

    return load_source


@pytest.fixture
def create_bot(load_plugin):
    """A factory that returns a plugin's seat bot and the list that collects its error messages.

    The plugin's `decide` is the one statement `line`, on line 6 of its file.
    """

    def create_from_line(line):
        failures = []
        bot = load_plugin(
            f"{PRELUDE}class Mine:\n    def decide(self, view, rng):\n        {line}\n"
        )
        return bot.create_seat_bot(SubstituteBot(), failures.append), failures

    return create_from_line


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x = 1\ndef (:", "raised SyntaxError at mine.py line 2: invalid syntax."),
        ("\nimport not_there", "at mine.py line 2: No module named 'not_there'."),
        ("raise SystemExit(3)", "raised SystemExit at mine.py line 1: 3."),
        ("x = '\0'", "null bytes"),
        ("class Other:\n  decide = 1", "is not a class in mine.py, which has Other."),
        ("Mine = 3", "is not a class in mine.py."),
        ("class Mine: pass", "has no method decide(self, view, rng)."),
        ("class Mine:\n  def decide(self, view): pass", "decide must take (self, view, rng)."),
        ("class Mine:\n  def __init__(self, depth): pass", "Mine() must need no arguments."),
        ("class Mine:\n  def __init__(self):\n    1 / 0", "ZeroDivisionError at mine.py line 3"),
    ],
)
def test_invalid_plugin_error_names_the_file_and_the_cause(load_plugin, source, cause):
    with pytest.raises(FileError) as exception_info:
        load_plugin(source)
    assert str(exception_info.value).startswith("mine.py:Mine ")
    assert cause in str(exception_info.value)


@pytest.mark.parametrize(
    "specifier", ["gone.py:Mine", r"C:\bots\gone.py:Mine", "~nobody-here/a.py:B"]
)
def test_missing_file_error_quotes_the_specifier_as_given(specifier):
    with pytest.raises(FileError) as exception_info:
        BotPlugin.from_specifier(specifier)
    assert str(exception_info.value) == f"{specifier} cannot be read: No such file or directory."


@pytest.mark.parametrize("file", ["mine.py", r"C:\bots\mine.py"])
def test_specifier_without_a_class_name_reports_the_expected_syntax(file):
    assert is_plugin_specifier(file)
    with pytest.raises(SetupError) as exception_info:
        BotPlugin.from_specifier(file)
    assert f"{file}:ClassName" in str(exception_info.value)


def test_dataclass_plugin_imports_siblings_and_has_one_instance_per_seat(
    load_plugin, tmp_path, monkeypatch
):
    (tmp_path / "sayings_of_mine.py").write_text("LINE = 'Move {}.'")
    source = """
        from __future__ import annotations
        from dataclasses import dataclass
        from engine.bot import Decision
        from engine.dice.events import HandOut
        from sayings_of_mine import LINE

        @dataclass
        class TheBotWithTheLongName:
            moves: int = 0

            def decide(self, view, rng):
                self.moves += 1
                return Decision(HandOut([0, 2, 0]), LINE.format(self.moves))
    """
    bot = pickle.loads(pickle.dumps(load_plugin(source, "TheBotWithTheLongName")))
    monkeypatch.chdir(tmp_path.parent)
    one, other = (bot.create_seat_bot(SubstituteBot(), pytest.fail) for _ in range(2))
    reasons = [seat_bot.decide(VIEWS["dice"], Random(0)).reason for seat_bot in (one, one, other)]
    assert (reasons, bot.name) == (["Move 1.", "Move 2.", "Move 1."], "TheBotWithTheLon")


@pytest.mark.parametrize(
    ("view", "line", "decision"),
    [
        ("dice", "return HandOut([0, 1, True])", Decision(HandOut((0, 1, 1)))),
        (
            "dice",
            r"return Decision(HandOut((0, 2, 0)), 'a\n\x1b[31mb')",
            Decision(HandOut((0, 2, 0)), "a b"),
        ),
        ("race", "return Decision(Yell('oh no'), dawdle=1)", Decision(Yell("oh no"), dawdle=1)),
        ("reading", "return Read('Truly.')", Decision(Read("Truly."))),
        ("judging", "return Pick(2, 'x' * 500)", Decision(Pick(2, "x" * 119 + "…"))),
    ],
)
def test_legal_decision_is_normalized_to_plain_values(create_bot, view, line, decision):
    bot, failures = create_bot(line)
    assert (bot.decide(VIEWS[view], Random(0)), failures) == (decision, [])


@pytest.mark.parametrize(
    ("view", "line", "cause"),
    [
        ("dice", "[][1]", "raised IndexError at mine.py line 6: list index out of range."),
        ("dice", "raise SystemExit", "raised SystemExit at mine.py line 6."),
        ("dice", "raise BotNotReadyError", "raised BotNotReadyError at mine.py line 6."),
        ("dice", r"raise ValueError('a\nb' * 999)", "line 6: a ba ba"),
        ("dice", "self.decide(view, rng)", "raised RecursionError at mine.py line 6"),
        ("dice", "view.mud = 0", "raised AttributeError"),
        ("dice", "pass", "returned None, not a HandOut."),
        ("dice", "return Yell('no')", "returned Yell(answer='no'), not a HandOut."),
        ("dice", "return HandOut({1: 2})", "not a list with a count for every seat."),
        ("dice", "return HandOut((0, 1.5, .5))", "gave 1.5 as a count"),
        ("dice", "return HandOut((2, 0, 0))", "Little Stinkers go to the other players."),
        ("dice", "return HandOut((0, 3, -1))", "0 or more, for every seat."),
        ("dice", "return HandOut(())", "0 or more, for every seat."),
        ("dice", "return HandOut((0, 3, 0))", "HandOut(to=(0, 3, 0)): Hand out 2 Little"),
        ("dice", "return Decision(HandOut((0, 2, 0)), None)", "gave None as its reason"),
        ("race", "return Draft('no')", "not a Yell."),
        ("race", "return Yell(7)", "gave 7 as its answer"),
        ("race", "return Yell('qqq')", "No Q left"),
        ("race", "return Yell('?!')", "at least one tile"),
        ("race", "return Decision(Yell('no'), dawdle=float('nan'))", "gave nan as its dawdle"),
        ("reading", "return Yell('no')", "not a Read."),
        ("reading", "return Read('x' * 121)", "at most 120 characters"),
        ("judging", "return Pick(0)", "one of the players who answered"),
        ("judging", "return Pick(9)", "one of the players who answered"),
    ],
)
def test_plugin_error_is_reported_once_and_the_substitute_takes_over(create_bot, view, line, cause):
    bot, failures = create_bot(line)
    assert [bot.decide(VIEWS[view], Random(0)) for _ in range(2)] == [SUBSTITUTE_DECISION] * 2
    (message,) = failures
    assert message.startswith("Mine ")
    assert cause in message
    assert message.isprintable()
    assert len(message) < 250


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no timer for it")
def test_infinite_loop_times_out_and_reports_its_line(create_bot, monkeypatch):
    monkeypatch.setattr(execution, "CPU_TIMEOUT_SECONDS", 0.05)
    bot, failures = create_bot("while True: abs(1)")
    assert bot.decide(VIEWS["dice"], Random(0)) == SUBSTITUTE_DECISION
    assert failures == ["Mine was still thinking after 0.05 seconds at mine.py line 6."]


def test_keyboard_interrupt_propagates_and_is_not_a_plugin_error(create_bot):
    bot, failures = create_bot("raise KeyboardInterrupt")
    with pytest.raises(KeyboardInterrupt):
        bot.decide(VIEWS["dice"], Random(0))
    assert failures == []


def test_plugin_prints_and_logs_go_to_the_current_stderr(load_plugin, capsys, monkeypatch):
    monkeypatch.setattr(logging.getLogger("mine"), "handlers", [])
    source = """
        import logging
        from engine.dice.events import HandOut
        log = logging.getLogger("mine")
        log.addHandler(logging.StreamHandler())
        print("loading")

        class Mine:
            def decide(self, view, rng):
                print("printed")
                log.warning("logged")
                return HandOut((0, 2, 0))
    """
    bot = load_plugin(source).create_seat_bot(SubstituteBot(), pytest.fail)
    assert capsys.readouterr() == ("", "loading\n")
    with redirect_stderr(io.StringIO()) as redirected_stderr:
        bot.decide(VIEWS["dice"], Random(0))
    assert (redirected_stderr.getvalue(), *capsys.readouterr()) == ("printed\nlogged\n", "", "")
