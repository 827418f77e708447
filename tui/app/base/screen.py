"""The base screen: title bar, key binding footer, help, animation frames and minimum size."""

from collections.abc import Iterable
from typing import cast, override

from textual import events
from textual.app import ComposeResult
from textual.geometry import Offset, Region, Size
from textual.message import Message
from textual.screen import Screen
from textual.strip import Strip
from textual.widget import Widget

from engine.clock import Timer
from engine.text import sanitize_pasted_text, strip_control_characters
from tui.app.base.app_protocol import AppProtocol
from tui.app.base.bars import Caption, KeyBar, KeyClicked, Title, TitleBar
from tui.app.base.breakpoints import MIN_SIZES, ScreenSize
from tui.app.base.buttons import build_buttons, get_intercepted_keys
from tui.app.base.canvas_widget import CanvasWidget
from tui.app.base.containers import render_blank_lines
from tui.app.base.drawing.canvas import Canvas
from tui.app.base.drawing.text import wrap_text
from tui.controllers.instructions import Instruction
from tui.controllers.keys import PASTE, KeyBinding, dispatch_key
from tui.controllers.text_field import TextField, rebase_edit
from tui.terminal.color_roles import ColorRole
from tui.terminal.page_state import (
    BrowserPage,
    FieldEdited,
    PageButton,
    PageField,
    PageState,
    PageText,
)

_KEYBOARD_LAYOUT_WARNING = (
    "Keys here are A to Z and digits. Switch your layout, or use the arrows and Enter."
)


class TooSmallOverlay(CanvasWidget[Size]):
    """Covers the screen with a message when the terminal is below the minimum size."""

    DEFAULT_CSS = "TooSmallOverlay { layer: notice; dock: top; width: 100vw; height: 100vh; }"

    @override
    def paint_content(self, canvas: Canvas, content: Size) -> None:
        min_tall_size, min_wide_size, actual_size = (
            f"{size.width}×{size.height}" for size in (*MIN_SIZES, content)
        )
        advice = Instruction(
            "Make the window larger or its text smaller, or turn your phone. Ctrl+Q leaves.",
            "Make the window larger or its text smaller, or turn your phone.",
        )
        sizes = f"Stinker needs {min_tall_size} or {min_wide_size}, and this is {actual_size}."
        lines = wrap_text(f"{self.translate_for_touch(advice)} {sizes}", canvas.width)
        for y, line in enumerate(lines, start=max(0, canvas.height - len(lines)) // 2):
            canvas.write_centered(y, line, ColorRole.GOLD, bold=True)


class StinkerScreen(Screen[None]):
    """The base class of the app's screens.

    A screen has at most one timer, and none while nothing is animating or it is not visible.
    """

    class RedrawRequested(Message, bubble=False):
        @override
        def can_replace(self, message: Message) -> bool:
            return isinstance(message, StinkerScreen.RedrawRequested)

    DEFAULT_CSS = """
    StinkerScreen {
        layers: table air notice;
        overflow: hidden hidden;
        &.small Caption { height: auto; }
        &.narrow Caption { min-height: 2; }
        &.narrow KeyBar { height: 2; }
    }
    """

    REDRAWS_ON_SERVER_CHANGE = False  # whether it is redrawn when a server's rooms or users change

    HELP_KEY_LABEL = ""  # overrides the help key's label in the footer

    url_path = ""  # that opens this screen in a browser, if it has its own

    help_topic: str | None = "menu"

    def __init__(self) -> None:
        super().__init__()
        self._title_bar, self._key_bar, self._too_small_overlay = (
            TitleBar(),
            KeyBar(),
            TooSmallOverlay(),
        )
        self._frame_timer: Timer | None = None
        self._last_screen_size: ScreenSize | None = None
        self._has_warned_about_layout = False
        self._cached_caption: Caption | None = None
        self._cached_bindings: list[KeyBinding] = []
        self._cached_buttons_and_keys: tuple[tuple[PageButton, ...], tuple[str, ...]] = (), ()

    def compose_body(self) -> Iterable[Widget]:
        """Return the widgets between the title bar and the footer."""
        raise NotImplementedError

    def get_title(self) -> Title:
        """Return the content of the title bar."""
        raise NotImplementedError

    def get_key_bindings(self) -> Iterable[KeyBinding]:
        """Return the currently active key bindings, in footer order."""
        return ()

    def get_exit_binding(self) -> KeyBinding | None:
        """Return the binding that leaves this screen, shown in the title bar, or None if it has
        none.
        """
        return KeyBinding("escape", self.stinker_app.close_current_screen, "back")

    def update_widgets(self) -> None:
        """Update the body's widgets from the screen's current state."""

    def handle_text_input(self, text: str) -> None:
        """Handle typed or pasted `text` that matched no key binding.

        By default it is inserted into the active text field, if there is one.
        """
        if text_field := self.get_active_text_field():
            text_field.insert_text(text)
        else:
            self.handle_unbound_text(text)

    def handle_unbound_text(self, text: str) -> None:
        """Open help for "?", and warn about the keyboard layout at the first non-ASCII letter."""
        if text == "?" and self.help_topic:
            self.show_help()
        elif text.isalpha() and not text.isascii() and not self._has_warned_about_layout:
            self._has_warned_about_layout = True
            self.stinker_app.show_warning(_KEYBOARD_LAYOUT_WARNING)

    def handle_paste(self, text: str) -> None:
        """Handle raw pasted `text`, including line breaks.

        By default it is input as a single line.
        """
        if line := sanitize_pasted_text(text):
            self.handle_key_press(PASTE, line)

    def get_active_text_field(self) -> TextField | None:
        """Return the text field that is being edited, or None if there is none."""
        return None

    def get_accessible_text(self) -> Iterable[str]:
        """Return lines that describe the screen's content to a screen reader."""
        return ()

    def get_selectable_text(self) -> PageText | None:
        """Return the native text that a browser shows instead of the terminal grid, or None."""
        return None

    def get_next_frame_delay_ms(self) -> float | None:
        """Return the milliseconds until the next animation frame, or None if nothing is
        animating.
        """
        return None

    @property
    def stinker_app(self) -> AppProtocol:
        return cast(AppProtocol, self.app)

    @property
    def is_touch(self) -> bool:
        """Whether the app runs in a browser on a touch screen."""
        page = self.stinker_app.browser_page
        return page is not None and page.is_touch

    @property
    def screen_size(self) -> ScreenSize:
        return ScreenSize(*self.app.size)

    @property
    def is_large_enough(self) -> bool:
        return self.screen_size.is_large_enough

    @property
    def is_visible_to_user(self) -> bool:
        """Whether this is the active screen and the terminal is large enough to show it."""
        return self.is_active and self.is_large_enough

    @property
    def can_animate(self) -> bool:
        return self.is_visible_to_user

    @override
    def render_lines(self, crop: Region) -> list[Strip]:
        return render_blank_lines(self, crop)

    @override
    def compose(self) -> ComposeResult:
        yield from (self._title_bar, *self.compose_body(), self._key_bar, self._too_small_overlay)

    def on_mount(self) -> None:
        # A browser page has no footer.
        self.set_class(self.stinker_app.browser_page is not None, "in-page")
        self.redraw_screen()

    def on_resize(self, event: events.Resize) -> None:
        # Each layout pass resends the screen its own size, so two sizes would alternate forever.
        if event.size != self.app.size:
            event.prevent_default()
        self.redraw_screen()

    def on_stinker_screen_redraw_requested(self) -> None:
        self.redraw_screen()

    def on_screen_resume(self) -> None:
        self.request_redraw()

    def on_screen_suspend(self) -> None:
        self._cancel_frame_timer()

    def on_unmount(self) -> None:
        self._cancel_frame_timer()

    def request_redraw(self) -> None:
        """Schedule a redraw on this screen's message queue."""
        # Post a message: a table may call this from another app, which must not be kept alive.
        self.post_message(self.RedrawRequested().set_sender(self))

    def redraw_screen(self) -> None:
        """Update the CSS classes, body, bars and browser page state, and schedule the next
        frame.
        """
        if (screen_size := self.screen_size) != self._last_screen_size:
            self._last_screen_size = screen_size
            for css_class, applies in screen_size.css_classes.items():
                self.set_class(applies, css_class)
        self.update_widgets()
        if (
            page := self.stinker_app.browser_page
        ):  # a browser page shows the key bindings as buttons
            self._title_bar.set_content(
                (self.get_title(), None if page.is_touch else self.get_exit_binding())
            )
            self._key_bar.set_content(None)
            if self.app.screen is self:
                page.update_state(self._build_page_state(page))
        else:
            self._title_bar.set_content((self.get_title(), self.get_exit_binding()))
            self._key_bar.set_content(
                tuple(key for key in self._get_footer_bindings() if key.description)
            )
        self._too_small_overlay.set_content(None if screen_size.is_large_enough else self.app.size)
        self._cancel_frame_timer()
        if self.can_animate and (delay_ms := self.get_next_frame_delay_ms()) is not None:
            self._frame_timer = self.stinker_app.clock.call_later(
                delay_ms / 1000, self.request_redraw
            )

    def handle_key_press(self, key_name: str, character: str = "") -> bool:
        """Dispatch a key to its binding, or `character` as text input, and redraw.

        Returns whether the key was handled. Keys are ignored while the terminal is too small.
        """
        if not self.is_large_enough:
            return False  # the user could not see the result
        self.stinker_app.dismiss_toasts()
        handled = dispatch_key(
            (*self._get_footer_bindings(), self.get_exit_binding()),
            key_name,
            character,
            self.handle_text_input,
        )
        self.redraw_screen()
        return handled

    def apply_field_edit(self, edit: FieldEdited) -> None:
        """Apply a browser's `edit` to the open entry, if there is one."""
        if self.app.screen is self and (text_field := self.get_active_text_field()):
            text = edit.text
            if edit.previous is not None:
                text = rebase_edit(edit.previous, text, text_field.text)
            self.replace_field_text(edit.label or text_field.label, text)

    def replace_field_text(self, label: str, text: str) -> None:
        """Replace the active text field's content with `text` from a browser, if its label is
        `label`.

        The label check stops an edit that was in flight when its field closed from changing
        another.
        """
        if (text_field := self.get_active_text_field()) and text_field.label == label:
            text_field.set_text(strip_control_characters(text))
            self.redraw_screen()

    def on_key(self, event: events.Key) -> None:
        # Not `is_printable`, which rejects joiners, no-break spaces and new emoji.
        character = event.character or ""
        character = strip_control_characters(character) if character >= " " else ""
        # Ignore a key that was already queued when this screen was closed or covered.
        if self.app.screen is self and (self.handle_key_press(event.key, character) or character):
            event.stop()

    def on_paste(self, event: events.Paste) -> None:
        if self.is_large_enough:
            self.handle_paste(event.text)

    def on_mouse_down(self) -> None:
        self.stinker_app.dismiss_toasts()

    def on_click(self, event: events.Click) -> None:
        """On a touch screen, forward a missed tap to a one-row hotspot just above or below it.

        A finger is larger than one row.
        """
        if not (self.is_touch and self.is_large_enough):
            return
        for step in (Offset(0, -1), Offset(0, 1)):
            adjacent_offset = event.screen_offset + step
            widget = (
                self.get_widget_at(*adjacent_offset)[0]
                if self.region.contains(*adjacent_offset)
                else None
            )
            if isinstance(widget, CanvasWidget):
                local_offset = adjacent_offset - widget.content_region.offset
                if (
                    message := widget.find_hotspot_message(local_offset)
                ) and message != widget.find_hotspot_message(local_offset + step):
                    widget.post_message(message)
                    return

    def on_key_clicked(self, message: KeyClicked) -> None:
        if self.app.screen is self:
            self.handle_key_press(message.key_name)

    def show_help(self) -> None:
        self.stinker_app.show_help(self.help_topic or "menu")

    def _get_footer_bindings(self) -> list[KeyBinding]:
        """Return the active key bindings, plus F1 if the screen has a help topic."""
        help_key = KeyBinding("f1", self.show_help, "help", self.HELP_KEY_LABEL)
        return [*self.get_key_bindings(), *([help_key] if self.help_topic else [])]

    def _build_page_state(self, page: BrowserPage) -> PageState:
        """Return what a browser needs besides the grid: buttons, text field, accessible text and
        URL.
        """
        bindings = [
            binding
            for binding in (*self._get_footer_bindings(), self.get_exit_binding())
            if binding
        ]
        if text_field := self.get_active_text_field():
            bindings = [binding for binding in bindings if binding.name != "backspace"]
        if bindings != self._cached_bindings:
            self._cached_bindings, self._cached_buttons_and_keys = (
                bindings,
                (build_buttons(bindings, page.is_touch), get_intercepted_keys(bindings)),
            )
        caption = self._cached_caption = self._cached_caption or self.query_one_optional(Caption)
        return PageState(
            *self._cached_buttons_and_keys,
            _to_page_field(text_field) if text_field else None,
            str(caption.content.text) if caption and caption.content else "",
            tuple(
                strip_control_characters(self._title_bar.translate_for_touch(line))
                for line in self.get_accessible_text()
            ),
            self.stinker_app.url_path,
            self.get_selectable_text(),
        )

    def _cancel_frame_timer(self) -> None:
        if self._frame_timer:
            self._frame_timer.cancel()
            self._frame_timer = None


def _to_page_field(text_field: TextField) -> PageField:
    """Convert `text_field` to the description of an input field that is sent to a browser."""
    return PageField(
        text_field.label,
        text_field.text,
        text_field.max_input_length or text_field.max_length,
        text_field.autofocus,
        text_field.context_key,
        text_field.open_key,
    )
