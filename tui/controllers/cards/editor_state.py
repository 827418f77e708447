"""State that the card-editing screens share: background tasks, a message and an undo stack."""

from collections import deque
from collections.abc import Callable, Iterable

from engine.errors import StinkerError
from tui.controllers.keys import KeyBinding
from tui.controllers.status_message import Severity, StatusMessage
from tui.storage.card_store import EditResult

# Runs its first argument off the event loop, then its second on it. Keys are queued meanwhile.
type TaskRunner = Callable[[Callable[[], object], Callable[[], object]], object]

_MAX_UNDO_DEPTH = 50


def run_synchronously(task: Callable[[], object], on_done: Callable[[], object]) -> None:
    """Call `task` and then `on_done`, on the calling thread."""
    task()
    on_done()


class CardEditorState:
    def __init__(self, runner: TaskRunner) -> None:
        self.message: StatusMessage | None = None  # cleared by the next key
        self._runner = runner
        self._undo_stack: deque[tuple[str, Callable[[], object]]] = deque(maxlen=_MAX_UNDO_DEPTH)

    def show_message(self, text: str, severity: Severity = Severity.SUCCESS) -> None:
        self.message = StatusMessage(text.strip(), severity)

    def show_error(self, error: object) -> None:
        """Show `error`, an exception or a string, as a warning."""
        self.show_message(format_as_sentence(str(error)), Severity.WARNING)

    def run_task[ResultT](
        self,
        task: Callable[[], ResultT],
        on_done: Callable[[ResultT], object],
        in_background: bool = True,
    ) -> None:
        """Run `task`, off the event loop if `in_background`, and pass its result to `on_done`.

        A `StinkerError` from either is shown as a warning.
        """
        results: list[ResultT] = []

        def execute_task() -> None:
            try:
                results.append(task())
            except StinkerError as error:
                self.show_error(error)

        def deliver_result() -> None:
            try:
                for result in results:
                    on_done(result)
            except StinkerError as error:
                self.show_error(error)

        (self._runner if in_background else run_synchronously)(execute_task, deliver_result)

    def record_edit(self, description: str, result: EditResult) -> None:
        """Show `description` with the remark of `result`, and push its undo action, if it
        has one.
        """
        self.show_message(f"{description} {result.message}")
        if result.undo:
            self._undo_stack.append((description, result.undo))

    def get_undo_key_bindings(
        self, in_background: bool = True, on_done: Callable[[], object] = lambda: None
    ) -> Iterable[KeyBinding]:
        """Yield the binding that undoes the last edit and then calls `on_done`, if there is an edit
        to undo.
        """

        def finish_undo(_: object) -> None:
            """Pop the undone edit from the undo stack, report it, and call `on_done`."""
            self.show_message(f"Undone: {self._undo_stack.pop()[0]}", Severity.IMPORTANT)
            on_done()

        if self._undo_stack:
            yield KeyBinding(
                "f2",
                lambda: self.run_task(self._undo_stack[-1][1], finish_undo, in_background),
                "undo",
            )

    def clear_undo_stack(self) -> None:
        self._undo_stack.clear()


def format_as_sentence(message: str) -> str:
    """Capitalize `message` and add a full stop, unless it already ends like a sentence.

    The pack parsers' messages need this, as they are written to follow a file name.
    """
    return message if message.endswith((".", "!", "?")) else f"{message[:1].upper()}{message[1:]}."
