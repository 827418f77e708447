"""Keeping text whose width varies between terminals from shifting the rest of its row."""

import re

from rich.cells import cell_len

from tui.terminal.internals import patch_spacing_mark_widths

patch_spacing_mark_widths()  # before anything is measured, since Textual measures with Rich too

# The scripts from Hebrew to South-East Asia's, the rarer ones, emoji, and the two joiners.
_AMBIGUOUS_WIDTH_PATTERN = re.compile(
    r"[\u0590-\u1cff\ua800-\uabff\U00010000-\U0001ffff\u200c\u200d]"
)
_AMBIGUOUS_RUN_PATTERN = re.compile(
    rf"((?:.?\u200d[^\x00-\x7f]|{_AMBIGUOUS_WIDTH_PATTERN.pattern})+)"
)
_ESCAPE_SEQUENCE_PATTERN = re.compile(r"(\x1b\[[0-?]*[@-~])")
_CURSOR_MOVE_PATTERN = re.compile(r"\x1b\[(\d+);(\d+)H")


def has_ambiguous_width(text: str) -> bool:
    """Return whether `text` has a character whose width varies between terminals."""
    return bool(_AMBIGUOUS_WIDTH_PATTERN.search(text))


def align_ambiguous_text(output: str) -> str:
    """Return `output` with each run of ambiguous width written over spaces, and followed by a
    cursor move to its expected end.
    """
    if not has_ambiguous_width(output):
        return output
    pieces, row, column = [], 1, 1
    for part_index, part in enumerate(_ESCAPE_SEQUENCE_PATTERN.split(output)):
        if part_index % 2:
            if move := _CURSOR_MOVE_PATTERN.fullmatch(part):
                row, column = int(move[1]), int(move[2])
            pieces.append(part)
            continue
        for run_index, text in enumerate(_AMBIGUOUS_RUN_PATTERN.split(part)):
            start_column, column = column, column + cell_len(text)
            if run_index % 2 and column > start_column:
                blanks = " " * (column - start_column)
                text = f"{blanks}\x1b[{row};{start_column}H{text}\x1b[{row};{column}H"
            pieces.append(text)
    return "".join(pieces)
