"""The `stinker` command. Each heavy library is imported only on the paths that need it."""

import io
import os
import sys
from collections.abc import Sequence

from engine.errors import SetupError, StinkerError
from tui.cli.launch import NextCommand, launch_app
from tui.cli.output import print_error
from tui.storage.paths import restrict_data_directory

# Environment variable that the shell sets to request completions.
_COMPLETION_VARIABLE = "_STINKER_COMPLETE"


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status: 0 for success, 1 for an error such as a bad file, 2
    for a usage error.

    `arguments` defaults to the process's own. With no arguments, the menu opens.
    """
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the locale cannot encode must not make the command fail.
        sys.stdout.reconfigure(errors="replace")
    restrict_data_directory()
    try:
        if arguments or _COMPLETION_VARIABLE in os.environ:
            # Imported late, so that the menu starts faster.
            from tui.cli.commands import run_command

            return run_command(arguments)
        return launch_app()
    except NextCommand as command:
        arguments = command.arguments
    except StinkerError as error:
        print_error(str(error))
        return 2 if isinstance(error, SetupError) else 1
    except OSError as error:  # such as a full disk under standard output
        print_error(error.strerror or str(error))
        return 1
    # Outside the except block, which would keep the closed app alive.
    return main(arguments)
