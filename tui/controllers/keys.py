"""Key bindings. One `KeyBinding` both handles a key and lists it in the footer."""

import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

PASTE = "paste"  # the key name of a paste event

# Editors and laptops intercept the function keys, and macOS intercepts Ctrl with an arrow.
_KEY_ALIASES = {
    "ctrl+x": "f1",
    "ctrl+y": "f2",
    "ctrl+t": "f3",
    "ctrl+n": "f4",
    "alt+left": "ctrl+left",
    "alt+right": "ctrl+right",
}


@dataclass(slots=True, unsafe_hash=True)  # frozen would be four times as slow to create
class KeyBinding:
    names: str  # Textual key names, separated by spaces
    action: Callable[[], object] = field(compare=False)
    description: str = ""  # if empty, the binding is not listed in the footer
    key_display: str = ""
    button_label: str = ""  # for a browser's button, if the key has no footer entry of its own

    @property
    def name(self) -> str:
        """The first of `names`."""
        return self.names.split()[0]

    @property
    def label(self) -> str:
        """The key as the footer displays it, such as "^s" or "esc"."""
        return self.key_display or _LABELS.get(self.name) or self.name.replace("ctrl+", "^")


_LABELS = {"backspace": "⌫", "escape": "esc", "left": "←", "right": "→", "up": "↑", "down": "↓"}


def get_candidate_key_names(name: str, character: str) -> tuple[str, ...]:
    """Return the binding names that a key press may match, in order of precedence.

    They are `name`, then its alias, or else the QWERTY equivalent of `character` and its lower
    case.
    """
    if name in _KEY_ALIASES:
        return name, _KEY_ALIASES[name]
    if not character or name == PASTE or name.startswith("alt+"):
        return (name,)
    qwerty_character = to_qwerty(character)
    return name, qwerty_character, qwerty_character.lower()


def dispatch_key(
    bindings: Iterable[KeyBinding | None],
    name: str,
    character: str,
    on_text: Callable[[str], object],
) -> bool:
    """Run the first of `bindings` that matches the key press, and return whether one did.

    If none matches, pass a non-empty `character` to `on_text`.
    """
    bindings_by_name = {
        key_name: binding
        for binding in reversed([*bindings])
        if binding
        for key_name in binding.names.split()
    }
    binding = next(
        (
            bindings_by_name[key_name]
            for key_name in get_candidate_key_names(name, character)
            if key_name in bindings_by_name
        ),
        None,
    )
    if binding:
        binding.action()
    elif character:
        on_text(character)
    return binding is not None


MAX_PASTE_LENGTH = 20_000  # characters: a few hundred cards


# The characters of the same physical keys, on each language's standard layout.
_QWERTY = "qwertyuiopasdfghjklzxcvbnm"
_RUSSIAN = "йцукенгшщзфывапролдячсмить"
_GREEK = "ςερτυθιοπασδφγηξκλζχψωβνμ"  # starts at the W key
_AZERTY = "&é\"'(-è_çà"

_TO_QWERTY = {
    **dict(zip(_RUSSIAN, _QWERTY, strict=True)),
    "і": "s",  # the only letter key on which Ukrainian differs from Russian
    **dict(zip(_GREEK, _QWERTY[1:], strict=True)),
    **dict(zip(_AZERTY, "1234567890", strict=True)),
    "§": "6",  # in Belgium and on a French Mac
}


def to_qwerty(character: str) -> str:
    """Return the Latin letter (in the same case) or digit on the key that types `character`, or
    else `character`.
    """
    if len(character) != 1:
        return character
    if character.isdecimal():
        return str(int(character))
    if character.isalpha():  # an input method may be set to full width
        character = unicodedata.normalize("NFKC", character)
    mapped = _TO_QWERTY.get(character.lower(), character)
    return mapped.upper() if character.isupper() else mapped
