"""Single-line text editing: the immutable `LineBuffer`, and the `TextField` behind every input."""

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from functools import partial

import regex

from tui.controllers.keys import KeyBinding

# Such as a flag emoji, or a letter with its combining marks.
_GRAPHEME = regex.compile(r"\X")
_NEXT_WORD = regex.compile(r"\s*\S*")
_LAST_WORD = regex.compile(r"\S*\s*\Z")


@dataclass(frozen=True)
class LineBuffer:
    text: str = ""
    cursor: int = 0

    @classmethod
    def from_text(cls, text: str) -> LineBuffer:
        """Return a buffer that holds `text`, with the cursor at the end."""
        return cls(text, len(text))

    @property
    def grapheme_at_cursor(self) -> str:
        """The grapheme cluster that starts at the cursor, or "" at the end of the line."""
        return _search_text(_GRAPHEME, self.text[self.cursor :])

    def with_inserted(self, text: str) -> LineBuffer:
        """Return a copy with `text` inserted at the cursor, and the cursor after it."""
        before, after = self.text[: self.cursor], self.text[self.cursor :]
        return LineBuffer(before + text + after, self.cursor + len(text))

    def with_deleted(self, index: int) -> LineBuffer:
        """Return a copy without the character at `index`, or this buffer if `index` is out of
        range.
        """
        if not 0 <= index < len(self.text):
            return self
        return LineBuffer(
            self.text[:index] + self.text[index + 1 :], self.cursor - (index < self.cursor)
        )

    def with_cursor(self, cursor: int) -> LineBuffer:
        """Return a copy with the cursor at `cursor`, clamped to the text."""
        return LineBuffer(self.text, max(0, min(cursor, len(self.text))))

    def with_key_applied(self, key: str) -> LineBuffer:
        """Return the buffer that results from pressing `key`, one of `_EDITING_KEYS`."""
        text, cursor = self.text, self.cursor
        before, after = text[:cursor], text[cursor:]
        left = cursor - len(_GRAPHEME.findall(before)[-1]) if before else 0
        right = cursor + len(self.grapheme_at_cursor)
        word_start = cursor - len(_search_text(_LAST_WORD, before))
        return {
            "backspace": LineBuffer(text[:left] + after, left),
            "delete": LineBuffer(before + text[right:], cursor),
            "left": LineBuffer(text, left),
            "right": LineBuffer(text, right),
            "ctrl+left": LineBuffer(text, word_start),
            "ctrl+right": LineBuffer(text, cursor + len(_search_text(_NEXT_WORD, after))),
            "home": LineBuffer(text, 0),
            "end": LineBuffer.from_text(text),
            "ctrl+w": LineBuffer(text[:word_start] + after, word_start),
            "ctrl+u": LineBuffer(),
        }[key]


def _search_text(pattern: regex.Pattern[str], text: str) -> str:
    """Return the first match of `pattern` in `text`, or "" if there is none."""
    match = pattern.search(text)
    return match[0] if match else ""


_EDITING_KEYS = (
    *("backspace", "delete", "ctrl+w", "ctrl+u"),
    *("left", "right", "ctrl+left", "ctrl+right", "home", "end"),
)


def iter_editing_key_bindings(
    on_key: Callable[[str], object], is_listed: bool = True
) -> Iterable[KeyBinding]:
    """Yield a binding for each cursor and deletion key, which calls `on_key` with the key's name.

    If `is_listed`, the footer lists Backspace.
    """
    for name in _EDITING_KEYS:
        description = "take back" if is_listed and name == "backspace" else ""
        yield KeyBinding(name, partial(on_key, name), description)


@dataclass(eq=False)
class TextField:
    """An editable line of at most `max_length` characters, which a browser shows as a native input.

    A screen returns it from `get_active_text_field` to direct typed and pasted text to it.
    Assigning to `line` bypasses `max_length` and `on_change`.
    """

    label: str
    max_length: int
    line: LineBuffer = LineBuffer()
    _: KW_ONLY
    on_change: Callable[[], object] | None = None  # called after an edit has changed the text
    parse_input: Callable[[str], str] = str  # applied to typed, pasted and browser text
    max_input_length: int | None = None  # before `parse_input`; defaults to `max_length`
    is_all_selected: bool = False  # if the next edit is an insertion, it replaces the text
    overflow_subject: str = ""  # such as "A card"; if empty, excess text is dropped silently
    error_message: str = ""  # cleared by the next edit
    autofocus: bool = False  # typing is the user's main task, so a phone opens its keyboard
    # The page keeps unsent text, and restores it after a lost connection.
    context_key: str = ""  # distinguishes fields with the same label, such as in different rounds
    open_key: str = ""  # the name of the key that opens the field, if any

    @property
    def text(self) -> str:
        return self.line.text

    def get_key_bindings(self, is_listed: bool = True) -> Iterable[KeyBinding]:
        """Return the cursor and deletion bindings. If `is_listed`, the footer lists Backspace."""
        return iter_editing_key_bindings(
            lambda key: self._apply_edit(self.line.with_key_applied(key)), is_listed
        )

    def insert_text(self, text: str) -> None:
        """Insert as much of `text` at the cursor as fits in `max_length`."""
        line, text = LineBuffer() if self.is_all_selected else self.line, self.parse_input(text)
        available_length = max(0, self.max_length - len(line.text))
        self._apply_edit(line.with_inserted(text[:available_length]))
        if len(text) > available_length and self.overflow_subject:
            self.error_message = (
                f"{self.overflow_subject} has room for {self.max_length} characters."
            )

    def set_text(self, text: str) -> None:
        """Replace the text with as much of `text` as fits, and move the cursor to the end."""
        self._apply_edit(LineBuffer.from_text(self.parse_input(text)[: self.max_length]))

    def _apply_edit(self, line: LineBuffer) -> None:
        previous_text = self.text
        self.line, self.is_all_selected, self.error_message = line, False, ""
        if self.on_change and line.text != previous_text:
            self.on_change()


def rebase_edit(previous: str, edited: str, current: str) -> str:
    """Apply the change from `previous` to `edited` to `current`, and return the result.

    The change keeps its distance from the end of the text, where typing happens. The result is
    `edited` if `current` equals `previous`.
    """
    prefix_length = _count_common_prefix(previous, edited)
    previous, edited = previous[prefix_length:], edited[prefix_length:]
    suffix_length = _count_common_prefix(previous[::-1], edited[::-1])
    start, end = (max(0, len(current) - length) for length in (len(previous), suffix_length))
    return current[:start] + edited[: len(edited) - suffix_length] + current[end:]


def _count_common_prefix(first: str, second: str) -> int:
    length = min(len(first), len(second))
    return next((index for index in range(length) if first[index] != second[index]), length)
