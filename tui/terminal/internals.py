"""Every use of Textual's and Rich's private API. A test fails if any of it changes."""

import asyncio
import sys
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from dataclasses import dataclass
from functools import cache
from itertools import groupby, takewhile
from typing import Any, cast, override
from weakref import WeakSet

from rich._unicode_data import load as cell_table
from rich.cells import cached_cell_len, get_character_cell_size
from rich.color import ColorSystem
from rich.console import Console, RenderableType
from rich.style import Style
from textual._compositor import CompositorUpdate
from textual._context import active_app
from textual._styles_cache import StylesCache
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.css.model import RuleSet
from textual.css.stylesheet import Stylesheet
from textual.dom import DOMNode
from textual.driver import Driver
from textual.filter import Monochrome, NoColor
from textual.geometry import NULL_OFFSET, Offset, Region, Size
from textual.screen import Screen
from textual.strip import Strip
from textual.widget import Widget

_CANCEL_ATTEMPTS = 10
_CANCEL_TIMEOUT_SECONDS = 0.1
# Textual's tasks run its own coroutines, or an `Event.wait` for a widget to be mounted.
_APP_TASK_MODULES = ("textual.", "asyncio.locks")


def patch_spacing_mark_widths() -> None:
    """Patch Rich's width table so that spacing marks, such as Indic vowel signs, are one cell wide.

    Rich gives them no width, but the C library, and therefore tmux, gives them one cell.
    """
    widths = cast(list[tuple[int, int, int]], cell_table("auto").widths)
    patched_widths = []
    for first, last, width in widths:
        if width:
            patched_widths.append((first, last, width))
            continue
        groups = groupby(
            range(first, last + 1), lambda code_point: unicodedata.category(chr(code_point)) == "Mc"
        )
        for is_spacing_mark, run in groups:
            code_points = list(run)
            patched_widths.append((code_points[0], code_points[-1], int(is_spacing_mark)))
    widths[:] = patched_widths
    get_character_cell_size.cache_clear()
    cached_cell_len.cache_clear()


class InputParser(XTermParser):
    """Parses terminal input into events."""

    # Bypass Textual's cache, which retains events and, through them, every app that received a key.
    _parse_extended_key = XTermParser._parse_extended_key.__wrapped__  # type: ignore[assignment]


async def run_on_shared_loop(
    app: App[Any],
    driver_factory: Callable[..., Driver],
    size: Size | None,
    on_ready: Callable[[], None],
    on_crash: Callable[[Exception], None],
    acquire_close_slot: Callable[[], AbstractAsyncContextManager[None]],
) -> None:
    """Run `app` like `App.run_async`, but in a process that it shares with other apps.

    `on_crash` receives an unhandled exception, and the app shuts down within
    `acquire_close_slot()`. `run_async` would also switch the whole loop to eager tasks.
    """

    def handle_crash(error: Exception) -> None:
        """Report `error` to `on_crash`, and stop the app's message loop."""
        on_crash(error)
        app._close_messages_no_wait()

    # Textual would print the traceback, with every local variable, on the process's stderr.
    app._handle_exception = handle_crash  # type: ignore[method-assign]
    # It swaps the standard streams for these, and overlapping apps would not swap them back.
    app._capture_stdout, app._capture_stderr = sys.stdout, sys.stderr  # type: ignore[assignment]
    app.driver_class = driver_factory  # type: ignore[assignment]
    app._loop = asyncio.get_running_loop()
    app._registry = _NodeRegistry()
    app.stylesheet = _SharedStylesheet(app.get_css_variables())
    async with AsyncExitStack() as stack:
        stack.push_async_callback(_cancel_remaining_tasks, app)
        with app._context():
            try:
                await app._process_messages(ready_callback=on_ready, terminal_size=size)
                await stack.enter_async_context(acquire_close_slot())
            finally:
                await app._shutdown()
                # The cache's keys would retain the rendered lines of many closed widgets.
                StylesCache.get_inner_outer.cache_clear()


async def _cancel_remaining_tasks(app: App[Any]) -> None:
    """Cancel and await the tasks that outlive `app`'s shutdown, as when that was itself cancelled.

    A cancelled message pump goes on to unmount its widget, where it may block again.
    """
    for _ in range(_CANCEL_ATTEMPTS):
        if not (tasks := [task for task in asyncio.all_tasks() if _is_app_task(task, app)]):
            return
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks, timeout=_CANCEL_TIMEOUT_SECONDS)


def _is_app_task(task: asyncio.Task[Any], app: App[Any]) -> bool:
    """Return whether `task` belongs to `app`, by its context and its coroutine's module.

    The context alone is not enough: a network library's task inherits it from a write.
    """
    if task.get_context().get(active_app) is not app:
        return False
    frame = getattr(task.get_coro(), "cr_frame", None)
    return frame is not None and frame.f_globals["__name__"].startswith(_APP_TASK_MODULES)


class _NodeRegistry(WeakSet[DOMNode]):
    """An app's open nodes.

    `all_nodes` also has the closed ones that have not been garbage collected.
    """

    def __init__(self) -> None:
        super().__init__()
        self.all_nodes: WeakSet[DOMNode] = WeakSet()

    @override
    def add(self, node: DOMNode) -> None:
        super().add(node)
        self.all_nodes.add(node)


def break_reference_cycles(app: App[Any]) -> None:
    """Clear the attributes of an app that `run_on_shared_loop` has closed, and of its widgets,
    which frees most of its memory.

    Afterwards they can only reject messages.
    """
    for node in (*cast(_NodeRegistry, app._registry).all_nodes, app):
        vars(node).clear()
        node._closing = True


class _SharedStylesheet(Stylesheet):
    """Parses each piece of CSS once for all apps. Textual changes no rule after parsing it."""

    def __init__(self, variables: dict[str, str]) -> None:
        super().__init__()
        self.set_variables(variables)

    @override
    def set_variables(self, variables: dict[str, str]) -> None:
        """Set the CSS variables, and select the shared parser for them."""
        super().set_variables(variables)
        self.parser = _get_rule_parser(frozenset(variables.items()))

    @override
    def _parse_rules(self, *source: Any, **options: Any) -> list[RuleSet]:
        return self.parser(*source, **options)

    @override
    def reparse(self) -> None:
        """Parse again through the shared cache.

        Textual's version would use a new, uncached stylesheet.
        """
        self.parse()


@cache
def _get_rule_parser(variables: frozenset[tuple[str, str]]) -> Callable[..., list[RuleSet]]:
    """Return a memoized CSS rule parser, shared by all stylesheets that have these `variables`."""
    stylesheet = Stylesheet(variables=dict(variables))
    return cache(stylesheet._parse_rules)


class FilteredApp(App[str | None]):
    """An app that draws in true color, and passes all its output through `filter_output`."""

    def __init__(self) -> None:
        super().__init__()
        _override_color_settings(self)

    def filter_output(self, output: str) -> str:
        """Return `output`, which has true-color escape sequences, converted for the terminal."""
        raise NotImplementedError

    @property  # type: ignore[explicit-override]  # mypy misses it on a property with a setter
    @override
    def cursor_position(self) -> Offset:
        """The position at which Textual leaves the terminal's cursor after drawing.

        It is the topmost widget's caret among the `cursor_offsets`, or else the selected item.
        """
        selection_position = None
        for widget, (region, _) in self.screen._compositor.visible_widgets.items():
            offsets: tuple[Offset | None, ...] = getattr(widget, "cursor_offsets", (None, None))
            caret, selection = offsets
            if caret is not None:
                return region.offset + caret
            if selection_position is None and selection is not None:
                selection_position = region.offset + selection
        return selection_position or NULL_OFFSET

    @cursor_position.setter
    def cursor_position(self, _: Offset) -> None:
        """Ignore the assignment, since the visible widgets determine the position."""

    @override
    def _display(self, screen: Screen[Any], renderable: RenderableType | None) -> None:
        """Display `renderable` with its output passed through `filter_output`."""
        update = None if renderable is None else _FilteredUpdate(renderable, self.filter_output)
        super()._display(screen, update)  # type: ignore[arg-type]


@dataclass
class _FilteredUpdate(CompositorUpdate):
    """A screen update whose rendered output is passed through `filter_output`."""

    update: object
    filter_output: Callable[[str], str]

    @override
    def render_segments(self, console: Console) -> str:
        if isinstance(self.update, CompositorUpdate):
            return self.filter_output(self.update.render_segments(console))
        return self.filter_output(console._render_buffer(console.render(self.update)))  # type: ignore[arg-type]


def _override_color_settings(app: App[Any]) -> None:
    """Make `app` draw in true color, regardless of this process's TERM and NO_COLOR."""
    app.console._color_system = ColorSystem.TRUECOLOR
    app.no_color = False
    app._filters = [
        line_filter
        for line_filter in app._filters
        if not isinstance(line_filter, Monochrome | NoColor)
    ]


def is_busy(app: App[Any]) -> bool:
    """Return whether the app or its top screen has queued messages, or that screen is not yet
    mounted.
    """
    screens = app._screen_stack
    if not screens or not screens[-1].is_mounted:
        return True
    return bool(app.message_queue_size or screens[-1].message_queue_size)


def is_exiting(app: App[Any]) -> bool:
    """Return whether `app.exit` has been called."""
    return app._exit


@dataclass
class WidgetGeometry:
    """A widget's region on the terminal, and the regions of the widgets in front of it."""

    region: Region
    regions_in_front: list[Region]


def find_widget_geometry(widget: Widget) -> WidgetGeometry | None:
    """Return where `widget` is on the terminal, or None if it cannot be drawn directly.

    It must be visible and unclipped on the top screen, with no layout, repaint or batch update
    pending.
    """
    app = widget.app
    if app._batch_count or app.is_inline or not app._screen_stack:
        return None
    screen = app._screen_stack[-1]
    front_to_back = screen._compositor.visible_widgets
    if widget not in front_to_back or screen._layout_required or screen._repaint_required:
        return None
    region, clip = front_to_back[widget]
    if not clip.contains_region(region):
        return None
    widgets_in_front = takewhile(lambda other_widget: other_widget is not widget, front_to_back)
    return WidgetGeometry(
        region, [front_to_back[other_widget][0] for other_widget in widgets_in_front]
    )


def encode_styled_runs(runs: Iterable[tuple[str, Style]]) -> str:
    """Return the text of `runs`, each preceded by the true-color escape sequence for its style."""
    return "".join(
        f"\x1b[0;{Strip.render_ansi(style, ColorSystem.TRUECOLOR)}m{text}" for text, style in runs
    )


def write_directly(app: App[Any], output: str, cursor_moved: bool) -> None:
    """Write already filtered `output` to the terminal, bypassing the compositor, its timer and the
    filter.

    The cursor is then put back, at a recomputed position if `cursor_moved`. Nothing is written if
    the app is headless or not running.
    """
    if app._running and not app._closed and app._driver and not app.is_headless:
        if cursor_moved:
            app._previous_cursor_position = app.screen.outer_size.clamp_offset(app.cursor_position)
        x, y = app._previous_cursor_position
        app._begin_update()
        app._driver.write(f"{output}\x1b[{y + 1};{x + 1}H")
        app._end_update()
        app._driver.flush()
