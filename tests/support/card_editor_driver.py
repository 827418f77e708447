"""Drives a `CardEditor` without a terminal."""

from tui.controllers.cards.card_editor import CardEditor
from tui.controllers.cards.editor_state import run_synchronously
from tui.controllers.keys import dispatch_key


class CardEditorDriver:
    def __init__(self, store):
        self.store, self.editor = store, CardEditor(store, run_synchronously)

    @property
    def status_text(self):
        return self.editor.status_message.text

    @property
    def footer_labels(self):
        """The label of each labelled key binding, by key name."""
        keys = self.editor.get_key_bindings()
        return {key.name: key.description for key in keys if key.description}

    def press_keys(self, *names):
        for name in names:
            self.editor.clear_message()
            keys = (*self.editor.get_key_bindings(), self.editor.get_exit_binding())
            dispatch_key(keys, name, name if len(name) == 1 else "", self.editor.insert_text)

    def type_text(self, text):
        """Press a key for each character of `text`: Enter for a newline, and Tab for a tab."""
        self.press_keys(*({"\n": "enter", "\t": "tab"}.get(char, char) for char in text))

    def select_row(self, row):
        """Select the row whose text is `row`."""
        self.editor.select_row(self.editor.rows.index(row))
