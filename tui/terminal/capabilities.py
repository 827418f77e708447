"""A terminal's application mode, and the detection of its capabilities from its environment."""

import locale
import os
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

# Alternate screen, hidden cursor, no wrapping, bracketed paste and mouse reporting. Motion is
# reported only while a button is down: nothing reacts to hover, and a report costs as much as a
# key.
ENTER_APPLICATION_MODE = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h\x1b[?1000h\x1b[?1002h\x1b[?1006h"
LEAVE_APPLICATION_MODE = (
    "\x1b[0m\x1b[?1006l\x1b[?1002l\x1b[?1000l\x1b[?2004l\x1b[?7h\x1b[?1049l\x1b[?25h"
)

POINTER_SHAPE_PREFIX = "\x1b]22;"  # Textual sends this on hover


DUMB_TERMINAL_MESSAGE = "Stinker needs a terminal that can move its cursor, but TERM is dumb."

_MONOCHROME_TERMS = re.compile(r"vt\d+|.*-(m|mono)")
_SIXTEEN_COLOR_TERMS = re.compile(r"linux|ansi|cons25|cygwin|.*-(8|16)?color")
_TRUE_COLOR_TERMS = re.compile(r".*(direct|truecolor|24bit|kitty|ghostty|alacritty|wezterm|foot).*")

# A locale name without an encoding means UTF-8, except for glibc's locales that predate UTF-8.
_BARE_LOCALE = re.compile(r"[a-z]{2,3}(_[A-Z]{2})?(@[a-z]+)?")
_LEGACY_LOCALES = re.compile(
    r"(?!aa_E|ar_IN|ar_SS|en_(AG|IL|IN|NG|ZM)|es_CU|nl_AW|om_ET|so_ET|sq_MK)"
    r"(aa|af|an|ar|ast|be|bg|br|bs|ca|cs|cy|da|de|el|en|es|et|eu|fi|fo|fr|ga|gd|gl|gv|he|hr|hsb|hu"
    r"|id|is|it|ja|ka|kk|kl|ko|ku|kw|lg|lt|lv|mg|mi|mk|ms|mt|nb|nl|nn|oc|om|pl|pt|ro|ru|sk|sl|so"
    r"|sq|st|sv|tg|th|tl|tr|uk|uz|wa|xh|yi|zh|zu)(_[A-Z]{2})?(@euro)?"
)


class ColorDepth(IntEnum):
    NONE = 0
    SIXTEEN = 16
    EXTENDED = 256
    TRUE = 1 << 24


@dataclass(frozen=True)
class TerminalCapabilities:
    color_depth: ColorDepth = ColorDepth.TRUE
    supports_utf8: bool = True


def is_dumb_terminal(term: str) -> bool:
    """Return whether the TERM value `term` names a terminal that cannot move its cursor.

    Emacs adds a suffix to "dumb", and terminfo has "unknown" as an alias.
    """
    return term.partition("-")[0] in ("dumb", "unknown")


def detect_color_depth(term: str, environment: Mapping[str, str]) -> ColorDepth:
    """Return the color depth that the TERM value `term` and `environment` indicate.

    The default is 256 colors, since ssh seldom forwards COLORTERM.
    """
    if environment.get("NO_COLOR") or _MONOCHROME_TERMS.fullmatch(term):
        return ColorDepth.NONE
    claims_true_color = environment.get("COLORTERM") in (
        "truecolor",
        "24bit",
    ) or _TRUE_COLOR_TERMS.fullmatch(term)
    # GNU screen inherits the outer terminal's variables, but garbles true color.
    is_in_gnu_screen = "STY" in environment or (
        term.startswith("screen") and "TMUX" not in environment
    )
    if claims_true_color and not is_in_gnu_screen:
        return ColorDepth.TRUE
    return ColorDepth.SIXTEEN if _SIXTEEN_COLOR_TERMS.fullmatch(term) else ColorDepth.EXTENDED


def is_utf8_locale(environment: Mapping[str, str]) -> bool:
    """Return whether the locale in `environment` uses UTF-8.

    With no locale, assume so, as nearly every terminal does.
    """
    name = next(filter(None, map(environment.get, ("LC_ALL", "LC_CTYPE", "LANG"))), "utf8")
    if _BARE_LOCALE.fullmatch(name):
        return not _LEGACY_LOCALES.fullmatch(name)
    return "utf8" in name.lower().replace("-", "")


def detect_local_capabilities() -> TerminalCapabilities:
    """Return the color depth and UTF-8 support of this process's terminal."""
    if sys.platform == "win32":  # its consoles set neither TERM nor a locale
        return TerminalCapabilities(
            detect_color_depth(os.environ.get("TERM", "truecolor"), os.environ)
        )
    return TerminalCapabilities(
        detect_color_depth(os.environ.get("TERM", ""), os.environ), _is_process_locale_utf8()
    )


def _is_process_locale_utf8() -> bool:
    """Return whether the locale that this process was started with uses UTF-8."""
    if not sys.flags.utf8_mode:
        return is_utf8_locale(os.environ) or locale.getencoding() == "UTF-8"
    # In the C locale, Python enables UTF-8 mode and overwrites LC_CTYPE, so read its original
    # value.
    try:
        original_match = re.search(
            rb"(?:^|\0)LC_CTYPE=([^\0]*)", Path("/proc/self/environ").read_bytes()
        )
    except OSError:
        original_match = None
    return is_utf8_locale(
        {**os.environ, "LC_CTYPE": os.fsdecode(original_match[1]) if original_match else ""}
    )
