"""Tests, by simulation on another platform, that local play needs no API that Windows lacks."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[3]
EXCLUDED_MODULE_PREFIXES = ("ai.training", "tui.ssh", "tui.server", "tui.terminal.posix")

# Third-party libraries are imported first, because they do their own platform detection.
WINDOWS_SIMULATION_SCRIPT = """
import asyncio, concurrent.futures.process, getpass, importlib, os, signal, sqlite3, sys, types
import msgspec, numpy, platformdirs, textual.app, typer

for name in "fcntl termios pty tty resource pwd grp readline curses asyncssh".split():
    sys.modules[name] = None
for name in "SIGHUP SIGWINCH SIGKILL SIGTSTP SIGALRM SIGPIPE alarm".split():
    delattr(signal, name)
for name in "fork getuid setsid killpg O_NONBLOCK".split():
    delattr(os, name)
sys.modules["msvcrt"] = types.ModuleType("msvcrt")
sys.modules["textual.drivers.windows_driver"] = types.SimpleNamespace(WindowsDriver="its own")
sys.platform, textual.app.WINDOWS = "win32", True

for name in sys.argv[1:]:
    importlib.import_module(name)

from tui.app.stinker_app import StinkerApp
from tui.cli import main

os.isatty = lambda descriptor: True
StinkerApp.run = lambda app: print(app.driver_class, app.output_filter.ascii_only)
sys.exit(main([]))
"""


def test_local_play_modules_import_on_windows_with_textuals_driver():
    files = (f for top in ("engine", "ai", "replays", "tui") for f in (ROOT / top).rglob("*.py"))
    names = (".".join(file.relative_to(ROOT).with_suffix("").parts) for file in files)
    modules = [
        n.removesuffix(".__init__") for n in names if not n.startswith(EXCLUDED_MODULE_PREFIXES)
    ]
    assert len(modules) > 100
    command = [sys.executable, "-c", WINDOWS_SIMULATION_SCRIPT, *modules]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert (result.stdout, result.stderr) == ("its own False\n", "")
