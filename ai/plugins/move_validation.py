"""Validation of a plugin bot's return value against its view, so that only legal moves reach the
table.
"""

import reprlib
from numbers import Integral, Real
from random import Random
from typing import Any

from ai.plugins.execution import BotPluginError, truncate_to_line
from engine.bot import Decision
from engine.dice import rules as dice_rules
from engine.dice.events import HandOut
from engine.dice.state import DiceView
from engine.errors import Illegal
from engine.text import collapse_whitespace
from engine.words.actions import create_yell_event
from engine.words.events import MAX_PITCH_LENGTH, Pick, Read, Yell
from engine.words.rules import check_pitch
from engine.words.state import Phase
from engine.words.view import WordsView

_MAX_REPR_LENGTH = 60


def validate_decision(view: DiceView | WordsView, returned: object) -> Decision[Any]:
    """Return `returned`, a `Decision` or a bare action, as a `Decision` rebuilt from built-in
    types.

    Raise `BotPluginError` if it is malformed or illegal in `view`.
    """
    decision = returned if isinstance(returned, Decision) else Decision(returned)
    try:
        if isinstance(view, DiceView):
            action: object = _validate_hand_out(view, decision.action)
        else:
            action = _validate_words_action(view, decision.action)
    except Illegal as error:
        raise BotPluginError(
            f"made an illegal move, {_format_value(decision.action)}: {error}"
        ) from None
    if not (isinstance(decision.dawdle, Real) and 0 <= float(decision.dawdle) <= 1):
        raise BotPluginError(
            f"gave {_format_value(decision.dawdle)} as its dawdle, which is from 0 to 1"
        )
    reason = truncate_to_line(_require_str(decision.reason, "reason"), MAX_PITCH_LENGTH)
    return Decision(action, reason, float(decision.dawdle))


def _validate_hand_out(view: DiceView, returned: object) -> HandOut:
    """Return `returned` as a legal `HandOut`, or raise `BotPluginError` or `Illegal`."""
    requested = _require_type(HandOut, returned)
    counts: object = requested.to
    if not isinstance(counts, list | tuple):
        raise BotPluginError(
            f"handed out {_format_value(counts)}, not a list with a count for every seat"
        )
    to = tuple(_require_int(count, "count") for count in counts)
    action = HandOut(to, _require_str(requested.remark, "remark"))
    dice_rules.convert_action(view, view.turn.seat, action, Random(0))
    return action


def _validate_words_action(view: WordsView, returned: object) -> Yell | Read | Pick:
    """Return `returned` as a legal action for `view.phase`, or raise `BotPluginError` or
    `Illegal`.
    """
    assert view.seat is not None
    if view.phase is Phase.RACE:
        answer = _require_str(_require_type(Yell, returned).answer, "answer")
        create_yell_event(view.seat, answer, view.rack, view.rules.turning)
        return Yell(answer)
    if view.phase is Phase.READING:
        pitch = _require_str(_require_type(Read, returned).pitch, "pitch")
        check_pitch(collapse_whitespace(pitch))
        return Read(pitch)
    pick = _require_type(Pick, returned)
    remark = truncate_to_line(_require_str(pick.remark, "remark"), MAX_PITCH_LENGTH)
    seat = _require_int(pick.seat, "seat")
    if seat not in (answer.seat for answer in view.read):
        raise Illegal("The winner is one of the players who answered.")
    return Pick(seat, remark)


def _require_type[ActionT](expected_type: type[ActionT], returned: object) -> ActionT:
    """Return `returned`, or raise `BotPluginError` if it is not an `expected_type`."""
    if not isinstance(returned, expected_type):
        raise BotPluginError(f"returned {_format_value(returned)}, not a {expected_type.__name__}")
    return returned


def _require_str(value: object, field_name: str) -> str:
    """Return `value` as a plain `str`, or raise `BotPluginError` naming `field_name`."""
    if not isinstance(value, str):
        raise BotPluginError(f"gave {_format_value(value)} as its {field_name}, which must be text")
    return str(value)


def _require_int(value: object, field_name: str) -> int:
    """Return `value` as a plain `int`, or raise `BotPluginError` naming `field_name`."""
    if not isinstance(value, Integral):
        raise BotPluginError(
            f"gave {_format_value(value)} as a {field_name}, which must be a whole number"
        )
    return int(value)


def _format_value(value: object) -> str:
    """Return a truncated `repr` of `value` for an error message."""
    formatter = reprlib.Repr()
    formatter.maxother = formatter.maxstring = _MAX_REPR_LENGTH
    return formatter.repr(value).replace(", remark=''", "")
