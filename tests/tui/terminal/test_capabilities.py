"""Tests of terminal capability detection."""

import subprocess
import sys
from pathlib import Path

import pytest

from tui.terminal.capabilities import ColorDepth, detect_color_depth, is_utf8_locale

GLIBC_LOCALES = Path("/usr/share/i18n/SUPPORTED")


@pytest.mark.parametrize(
    ("term", "env", "expected_depth"),
    [
        ("xterm-256color", {}, ColorDepth.EXTENDED),
        ("xterm", {}, ColorDepth.EXTENDED),
        ("", {}, ColorDepth.EXTENDED),
        ("xterm-256color", {"COLORTERM": "truecolor"}, ColorDepth.TRUE),
        ("xterm-kitty", {}, ColorDepth.TRUE),
        ("screen", {"COLORTERM": "truecolor"}, ColorDepth.EXTENDED),
        ("screen.xterm-kitty", {}, ColorDepth.EXTENDED),
        ("xterm-256color", {"COLORTERM": "truecolor", "STY": "1.pts-0"}, ColorDepth.EXTENDED),
        ("screen-256color", {"COLORTERM": "truecolor", "TMUX": "socket,1,0"}, ColorDepth.TRUE),
        ("tmux-256color", {"COLORTERM": "truecolor"}, ColorDepth.TRUE),
        ("linux", {}, ColorDepth.SIXTEEN),
        ("xterm-16color", {}, ColorDepth.SIXTEEN),
        ("vt100", {}, ColorDepth.NONE),
        ("xterm-kitty", {"NO_COLOR": "1"}, ColorDepth.NONE),
        ("xterm", {"NO_COLOR": ""}, ColorDepth.EXTENDED),
    ],
)
def test_color_depth_is_detected_from_term_and_environment(term, env, expected_depth):
    assert detect_color_depth(term, env) is expected_depth


@pytest.mark.skipif(not GLIBC_LOCALES.exists(), reason="needs glibc's list of locales")
def test_utf8_detection_is_correct_for_every_glibc_locale():
    encoding_by_locale = dict(line.split() for line in GLIBC_LOCALES.read_text().splitlines())
    assert {name for name in encoding_by_locale if is_utf8_locale({"LANG": name})} == {
        name for name, encoding in encoding_by_locale.items() if encoding == "UTF-8"
    }


@pytest.mark.skipif(sys.platform != "linux", reason="others keep no record of the first LC_CTYPE")
@pytest.mark.parametrize(
    ("env", "utf8"),
    [
        ({"LANG": "C.UTF-8"}, True),
        ({"LANG": "xx_XX.UTF-8"}, True),  # locale not installed, as in many containers
        ({"LANG": "en_IN"}, True),
        ({"LANG": "en_US"}, False),
        ({}, True),
        ({"LANG": "C", "LC_CTYPE": "C.UTF-8", "PYTHONUTF8": "1"}, True),
        ({"LANG": "C"}, False),
        ({"LANG": "en_US.ISO-8859-1"}, False),
        ({"LANG": "C.UTF-8", "LC_CTYPE": "C"}, False),
        ({"LANG": "C.UTF-8", "LC_ALL": "POSIX"}, False),
    ],
)
def test_utf8_detection_ignores_pythons_locale_coercion(env, utf8):
    program = (
        "from tui.terminal.capabilities import detect_local_capabilities as detect; "
        "print(detect().supports_utf8)"
    )
    command, root = [sys.executable, "-S", "-c", program], Path(__file__).parents[3]
    assert subprocess.check_output(command, env=env, cwd=root, text=True) == f"{utf8}\n"
