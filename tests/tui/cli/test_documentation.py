"""The README's commands run, and the documentation's links resolve."""

import re
import shlex
import signal
import subprocess
from pathlib import Path

import pytest

from tests.support.games import FIXTURE_DIRECTORY
from tests.support.pty_process import CHECKOUT_COMMAND, run_on_pty
from tui.cli.commands import app

CHECKOUT = Path(__file__).parents[3]
PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").rglob("*.md"))]
README_COMMANDS = [
    shlex.split(line, comments=True)
    for block in re.findall(r"```sh\n(.*?)```", PAGES[0].read_text(), re.DOTALL)
    for line in block.splitlines()
]
STINKER_COMMANDS = [command for command in README_COMMANDS if command[0] == "stinker"]
LOOPBACK_OPTIONS = {"serve": "--port 0", "party": "--host 127.0.0.1 --port 0 --web-port 0"}
EXPECTED_OUTPUT = {"serve": "listening on 127.0.0.1", "--install-completion": "installed"}


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", [*STINKER_COMMANDS, ["stinker", "--install-completion"]], ids=" ".join
)
def test_each_command_in_the_readme_runs(command, data_directory):
    unfinished = (FIXTURE_DIRECTORY / "dice-3.jsonl").read_text().splitlines(keepends=True)[:4]
    (data_directory / "replays").mkdir(parents=True)
    (data_directory / "replays" / "left.jsonl").write_text("".join(unfinished))
    subcommand = "".join(command[1:2])
    arguments = [*CHECKOUT_COMMAND, *command[1:], *LOOPBACK_OPTIONS.get(subcommand, "").split()]
    if subcommand == "--install-completion":  # it detects the shell from its parent process
        arguments = ["bash", "--norc", "-c", f"{shlex.join(arguments)}; exit $?"]
    with run_on_pty(
        arguments, {"STINKER_HOME": str(data_directory), "HOME": str(data_directory)}
    ) as program:
        program.wait_for_text(EXPECTED_OUTPUT.get(subcommand, "help"))
        if subcommand == "serve":
            program.process.send_signal(signal.SIGINT)
        assert program.quit_program() == 0


def test_readme_make_targets_exist():
    targets = [command[1] for command in README_COMMANDS if command[0] == "make"]
    dry_run_output = subprocess.check_output(
        ["make", "--dry-run", *targets], cwd=CHECKOUT, text=True
    )
    assert all(f".venv/bin/{program}" in dry_run_output for program in ("stinker", "pytest"))


def test_every_command_is_on_the_commands_page():
    page = (CHECKOUT / "docs" / "playing" / "commands.md").read_text()
    names = [command.name or command.callback.__name__ for command in app.registered_commands]
    names += [group.name for group in app.registered_groups]
    assert [name for name in names if f"`stinker {name}" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_page_is_linked_from_readme_and_its_links_resolve(page):
    assert page == PAGES[0] or f"({page.relative_to(CHECKOUT).as_posix()})" in PAGES[0].read_text()
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for image_path in re.findall(r'<img src="([^"]+)"', prose):
        assert (page.parent / image_path).exists(), image_path
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(), re.MULTILINE)
            anchors = [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]
            assert anchor in anchors, f"{file}#{anchor}"
