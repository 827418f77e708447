"""Launching the app on the local terminal."""

import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, NoReturn

from engine.errors import SetupError
from tui.terminal.capabilities import (
    DUMB_TERMINAL_MESSAGE,
    detect_local_capabilities,
    is_dumb_terminal,
)

if TYPE_CHECKING:
    import typer

    from tui.app.stinker_app import StartupAction, StinkerApp
    from tui.storage.services import Services


class NextCommand(Exception):
    """Raised when the app has exited so that the command in `arguments` can run on its terminal."""

    def __init__(self, arguments: Sequence[str]) -> None:
        self.arguments = arguments


def launch_app(
    startup_action: StartupAction | None = None,
    services: Services | None = None,
    ascii_only: bool = False,
) -> int:
    """Run the local app and return its exit status. `startup_action` opens its first screen.

    Raise `NextCommand` if the app exited in order to run another command.
    """
    require_terminal()
    from tui.app.backend import LocalBackend
    from tui.app.stinker_app import StinkerApp

    app = StinkerApp(startup_action, LocalBackend(services))
    configure_for_terminal(app, ascii_only)
    app.run()
    if app.next_command:
        raise NextCommand(app.next_command)
    return app.return_code or 0


def require_terminal() -> None:
    """Raise `SetupError` unless standard input and standard error are a terminal that can move its
    cursor.
    """
    if not (os.isatty(0) and os.isatty(2)):  # the app draws on standard error
        raise SetupError(
            "Stinker needs a terminal to play in; see stinker --help for what does not."
        )
    if is_dumb_terminal(os.environ.get("TERM", "")):
        raise SetupError(DUMB_TERMINAL_MESSAGE)


def configure_for_terminal(app: StinkerApp, ascii_only: bool, is_hosting: bool = False) -> None:
    """Give `app` the local terminal's capabilities and driver.

    Set `is_hosting` if the process also runs a server.
    """
    app.capabilities, app.ascii_only = detect_local_capabilities(), ascii_only
    if sys.platform != "win32":
        from tui.terminal.posix import HostDriver, PosixDriver

        app.driver_class = HostDriver if is_hosting else PosixDriver


def run_app(
    context: typer.Context,
    startup_action: StartupAction | None = None,
    services: Services | None = None,
) -> NoReturn:
    """Run the app as the last step of a command, then exit with its status.

    `--ascii` applies whether it came before or after the command's name.
    """
    import typer

    ascii_only = any(
        command_context.params.get("ascii") for command_context in (context, context.find_root())
    )
    raise typer.Exit(launch_app(startup_action, services, ascii_only))
