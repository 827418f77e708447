"""The rule fields of the word game's setup form: named presets, and the options that they set."""

from copy import replace
from typing import Any, override

from engine.words.events import DEFAULT_ROUNDS, JudgingMode
from tui.app.base.fields import ChoiceField, FieldRow, FormField
from tui.controllers.instructions import Instruction
from tui.controllers.options import OPTIONS, FormSpec, GameOptions

STANDARD_RULES = GameOptions(judging=JudgingMode.SLOWEST, rounds=DEFAULT_ROUNDS)
PRESETS = {
    STANDARD_RULES: ("Boxed rules", "As in the box: no clock, and the slowest judges."),
    replace(STANDARD_RULES, judging=JudgingMode.VOTE, seconds=90, hidden=True): (
        "Party vote",
        "90 seconds to spell, then all vote, not knowing whose is whose.",
    ),
    replace(STANDARD_RULES, judging=JudgingMode.ROTATING): (
        "Take turns",
        "No hurry: each seat judges in turn.",
    ),
    replace(STANDARD_RULES, judging=JudgingMode.VOTE, seconds=30, rounds=5): (
        "Lightning",
        "Five rounds of 30 seconds, and a vote.",
    ),
}
_CUSTOM_RULES_LABEL = (
    "your own",
    Instruction(
        "Your own mix of the rules below. ← → goes back to a preset.",
        "Your own mix of the rules below. The arrows go back to a preset.",
    ),
)


class _OptionField(ChoiceField[Any]):
    """The form field of one option. A `value` that `spec` does not list is added to the choices."""

    def __init__(self, spec: FormSpec, value: Any) -> None:
        values = spec.values
        if value not in values:
            values = sorted([*values, value], key=lambda choice: choice or 0)
        self._spec = spec
        super().__init__(spec.label, {v: spec.format_value(v) for v in values}, value, "")
        self.cycle_value(0)

    @override
    def cycle_value(self, delta: int) -> None:
        super().cycle_value(delta)
        hint = self._spec.hint
        self.hint = hint if isinstance(hint, str) else hint(self.value)


class PresetField(FormField):
    """A field that shows which preset matches its `option_fields`, and sets them all when
    cycled.
    """

    def __init__(self, rules: GameOptions) -> None:
        self.option_fields = {
            name: _OptionField(option.form, getattr(rules, name))
            for name, option in OPTIONS.items()
            if option.form
        }
        self.rounds_field = self.option_fields["rounds"]

    @property
    def rules(self) -> GameOptions:
        return GameOptions(**{name: field.value for name, field in self.option_fields.items()})

    @override
    def build_row(self) -> FieldRow:
        name, self.hint = PRESETS.get(self.rules, _CUSTOM_RULES_LABEL)
        return FieldRow("Preset", name)

    @override
    def cycle_value(self, delta: int) -> None:
        if not delta:
            return
        presets = list(PRESETS)
        preset_index = presets.index(self.rules) + delta if self.rules in PRESETS else 0
        for name, field in self.option_fields.items():
            field.value = getattr(presets[preset_index % len(presets)], name)
            field.cycle_value(0)  # refreshes its hint
