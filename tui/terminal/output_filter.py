"""Converting an app's output, drawn in color roles and Unicode, to one user's theme, color depth
and character set.
"""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from math import dist

from rich.cells import split_graphemes

from tui.storage.settings import ThemeName
from tui.terminal.capabilities import ColorDepth
from tui.terminal.color_roles import ColorRole
from tui.terminal.palettes import (
    FILL_COLORS,
    MONOCHROME_TONES,
    TEXT_COLORS,
    PaletteColor,
    parse_hex_color,
)
from tui.terminal.widths import align_ambiguous_text

_CSI = "\x1b["
_STYLED_TEXT_PATTERN = re.compile(r"([0-9;]*)m(.*)", re.DOTALL)
_TRUE_COLOR_PATTERN = re.compile(r"(?<![0-9])([34])8;2;(\d+);(\d+);(\d+)")
_BLOCK_RUN_PATTERN = re.compile("([▀-▐▖-▟]+)")
_BOLD, _DIM, _REVERSE = "1", "2", "7"
type _StyledRun = tuple[list[str], str]  # SGR codes, and text
_FOREGROUND_BASE, _BACKGROUND_BASE = 30, 40  # the first SGR code of each


@dataclass(frozen=True, eq=False)
class OutputFilter:
    """A theme, color depth and character set.

    Use `get_output_filter`, which interns instances so that they hash by identity.
    """

    theme: ThemeName
    color_depth: ColorDepth
    ascii_only: bool

    def filter_output(self, output: str) -> str:
        """Return terminal `output` restyled, with the cursor repositioned after text of ambiguous
        width.
        """
        return align_ambiguous_text(self.restyle_output(output))

    def restyle_output(self, output: str) -> str:
        """Return `output` in this filter's colors and character set.

        Each fragment of output can be converted independently.
        """
        leading_text, *sequences = output.split(_CSI)
        prefix = to_ascii(leading_text) if self.ascii_only else leading_text
        return prefix + "".join(map(partial(_restyle_sequence, self), sequences))


get_output_filter = cache(OutputFilter)


@lru_cache(maxsize=8192)
def _restyle_sequence(output_filter: OutputFilter, sequence: str) -> str:
    """Convert one escape sequence, given without its CSI prefix, and the text after it for
    `output_filter`.
    """
    match = _STYLED_TEXT_PATTERN.fullmatch(sequence)
    if not (match and (style := _parse_style(match[1]))):
        return _CSI + (to_ascii(sequence) if output_filter.ascii_only else sequence)
    runs = enumerate(_BLOCK_RUN_PATTERN.split(match[2]))
    styled_runs = (
        _restyle_run(output_filter, style, text, is_block_run=index % 2 == 1)
        for index, text in runs
        if text
    )
    return "".join(
        f"{_CSI}{';'.join(['0', *codes])}m{to_ascii(text) if output_filter.ascii_only else text}"
        for codes, text in styled_runs
    )


@dataclass(frozen=True)
class _Style:
    foreground: ColorRole
    background: ColorRole
    effects: frozenset[str]


@lru_cache(maxsize=4096)
def _parse_style(codes: str) -> _Style | None:
    """Parse SGR `codes` into color roles and effects, or return None if they set no true color.

    Each color maps to the nearest role, since Textual blends some colors of its own.
    """
    roles_by_layer = {
        layer: min(
            ColorRole,
            key=lambda foreground: dist(parse_hex_color(foreground), list(map(int, components))),
        )
        for layer, *components in _TRUE_COLOR_PATTERN.findall(codes)
    }
    if not roles_by_layer:
        return None
    foreground, background = (
        roles_by_layer.get("3", ColorRole.CHALK),
        roles_by_layer.get("4", ColorRole.FELT),
    )
    effects = frozenset(_TRUE_COLOR_PATTERN.sub("", codes).split(";"))
    if _REVERSE in effects:
        foreground, background = background, foreground
    return _Style(foreground, background, effects - {"", "0", _REVERSE})


def _restyle_run(
    output_filter: OutputFilter, style: _Style, text: str, is_block_run: bool
) -> _StyledRun:
    """Return the SGR codes and the text that show `text` in `style` under `output_filter`.

    `is_block_run` means that the text is all block characters: part of a picture or, if bold, of
    large lettering.
    """
    if output_filter.color_depth is ColorDepth.NONE:
        return _restyle_monochrome_run(style, text, is_block_run)
    effects = set(style.effects)
    foreground = (FILL_COLORS if is_block_run and _BOLD not in effects else TEXT_COLORS)[
        output_filter.theme, style.foreground
    ]
    background = FILL_COLORS[output_filter.theme, style.background]
    if is_block_run and style.foreground is style.background:
        background = foreground
    if is_block_run or (
        output_filter.color_depth is ColorDepth.SIXTEEN and foreground.index_16 < 8
    ):
        effects.discard(_BOLD)  # many terminals show bold as another color
    if is_block_run and output_filter.ascii_only and not text.strip("█"):
        background, text = foreground, " " * len(text)
    color_codes = (
        _format_color_code(foreground, _FOREGROUND_BASE, output_filter.color_depth),
        _format_color_code(background, _BACKGROUND_BASE, output_filter.color_depth),
    )
    return [*sorted(effects), *color_codes], text


def _format_color_code(color: PaletteColor, base_code: int, color_depth: ColorDepth) -> str:
    """Return the SGR parameters for `color` at `color_depth`.

    `base_code` is 30 for the foreground or 40 for the background.
    """
    if color_depth is ColorDepth.TRUE:
        return "{};2;{};{};{}".format(base_code + 8, *color.rgb)
    if color_depth is ColorDepth.EXTENDED:
        return f"{base_code + 8};5;{color.index_256}"
    return str(
        base_code + color.index_16 if color.index_16 < 8 else base_code + 60 + color.index_16 - 8
    )


def _restyle_monochrome_run(style: _Style, text: str, is_block_run: bool) -> _StyledRun:
    """Return the SGR codes and the text for a terminal without color: light tones in reverse video,
    and middle tones stippled.
    """
    foreground_tone, background_tone = (
        MONOCHROME_TONES[style.foreground],
        MONOCHROME_TONES[style.background],
    )
    if not text.strip(" "):
        return _create_tone_run(background_tone, len(text))
    if is_block_run and (foreground_tone == background_tone or not text.strip("█")):
        return _create_tone_run(foreground_tone, len(text))
    if is_block_run and {foreground_tone, background_tone} == {"on", "half"}:
        return _create_tone_run("half", len(text))
    if is_block_run:
        return [_REVERSE] * (foreground_tone == "off"), text
    effects = set(style.effects)
    if background_tone == "on":
        effects = {_REVERSE, *effects} - {_BOLD}
    elif style.foreground is ColorRole.GHOST:
        effects.add(_DIM)
    return sorted(effects), text


def _create_tone_run(tone: str, width: int) -> _StyledRun:
    """Return a run of `width` cells filled with the monochrome `tone`: "on", "half" or "off"."""
    return [_REVERSE] * (tone == "on"), ("▒" if tone == "half" else " ") * width


_SUBSTITUTE_GROUPS = {
    "─–—": "-", "━": "=", "│▐▏▎▊▉": "|", "┃█■▆▇": "#", "╭╮·˙░▗▖▂…": ".", "╰╯‘’´▝▘": "'",
    "┏┓┗┛": "#", "┼┿✓": "+", "“”▀": '"', "▁": "_", "▃▒": ":", "▄▅□°◦▪": "o", "●↻": "@",
    "★•": "*", "×": "x", "←◀«‹⌫": "<", "→▶»›▌": ">", "↑▲": "^", "↓▼": "v",
    "Æ": "A", "æ": "a", "ØŒ": "O", "øœ": "o", "Ł": "L", "ł": "l", "ẞ": "S", "ß": "s",
}  # fmt: skip
_SUBSTITUTES = {glyph: plain for glyphs, plain in _SUBSTITUTE_GROUPS.items() for glyph in glyphs}
_PRINTABLE_RUN_PATTERN = re.compile(r"[^\x00-\x1f]+")


def to_ascii(text: str) -> str:
    """Return `text` with each non-ASCII glyph replaced by ASCII of the same width.

    Control characters are kept.
    """
    return (
        text
        if text.isascii()
        else _PRINTABLE_RUN_PATTERN.sub(lambda run: _convert_run(run[0]), text)
    )


def _convert_run(text: str) -> str:
    """Convert `text`, which has no control characters, to ASCII one grapheme at a time."""
    return "".join(
        _convert_glyph(text[start:end], width) for start, end, width in split_graphemes(text)[0]
    )


def _convert_glyph(glyph: str, width: int) -> str:
    """Return `width` cells of ASCII for `glyph`: its substitute, its unaccented letter, or question
    marks.
    """
    if glyph.isascii():
        return glyph
    base = _SUBSTITUTES.get(glyph) or unicodedata.normalize("NFKD", glyph)[0]
    return base.ljust(width)[:width] if base.isascii() else "?" * width
