"""The JSON messages that the browser and the server exchange over a WebSocket."""

import re
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct
from rich.cells import split_graphemes

from tui.controllers.keys import MAX_PASTE_LENGTH
from tui.terminal.page_state import PageState

MAX_MESSAGE_BYTES = 6 * MAX_PASTE_LENGTH + 100  # JSON takes up to six bytes per character
PROTOCOL_ERROR_MESSAGE = "The server did not understand this page. Reload it."
DECODE_ERRORS = (msgspec.DecodeError, UnicodeError, RecursionError)

type _CellCount = Annotated[int, Meta(ge=0, le=9999)]
type _ShortText = Annotated[str, Meta(max_length=1000)]


class _ClientMessage(Struct, forbid_unknown_fields=True):
    """A flat object. An unknown field is an error, since skipping it would allow any nesting."""


class HelloMessage(_ClientMessage, tag="hello"):
    """The browser's first message.

    `token` is its secret, the equivalent of an SSH key, and `address` is its URL path.
    """

    token: Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
    name: _ShortText
    address: _ShortText
    columns: _CellCount
    rows: _CellCount
    touch: bool


class KeyMessage(_ClientMessage, tag="key"):
    key: Annotated[str, Meta(pattern=r"\A[A-Za-z0-9_+]{1,32}\Z")]


class TextMessage(_ClientMessage, tag="text"):
    text: _ShortText


class PasteMessage(_ClientMessage, tag="paste"):
    # One extra, to detect truncation.
    text: Annotated[str, Meta(max_length=MAX_PASTE_LENGTH + 1)]


class PointerMessage(_ClientMessage, tag="point"):
    action: Literal["click", "up", "down"]
    x: _CellCount
    y: _CellCount


class FieldEditMessage(_ClientMessage, tag="field"):
    """See `FieldEdited`."""

    label: _ShortText | None
    text: _ShortText
    previous: _ShortText | None = None


class SyncRequest(_ClientMessage, tag="sync"):
    """Asks for `sequence` back in `ServerMessage.acknowledged`, once all earlier input is
    handled.
    """

    sequence: Annotated[int, Meta(ge=1, le=2**53)]


class ResizeMessage(_ClientMessage, tag="size"):
    columns: _CellCount
    rows: _CellCount


class PingMessage(_ClientMessage, tag="ping"):
    """An application-level ping, since a script cannot observe WebSocket ping frames."""


type InputMessage = (
    KeyMessage
    | TextMessage
    | PasteMessage
    | PointerMessage
    | FieldEditMessage
    | SyncRequest
    | ResizeMessage
    | PingMessage
)


class ServerMessage(Struct, omit_defaults=True):
    """A message to the browser: output to draw, a new page state, or the reason for closing
    (`goodbye`).
    """

    draw: str = ""  # terminal output, as annotated by `annotate_glyph_widths`
    outline: PageState | None = None
    goodbye: str | None = None
    retry: bool = False  # whether the browser should reconnect automatically
    acknowledged: int = 0  # a `SyncRequest.sequence`; the latest outline reflects that input


decode_hello = msgspec.json.Decoder(HelloMessage).decode
decode_input = msgspec.json.Decoder(InputMessage).decode

# Outside Latin, punctuation, arrows, box drawing and blocks, a character may not be one cell wide.
_VARIABLE_WIDTH_PATTERN = re.compile("[^\0-\u02ff\u2010-\u2027\u2190-\u21ff\u2500-\u25fc]")
_ESCAPE_OR_TEXT_PATTERN = re.compile(r"(\x1b\[[0-?]*[@-~])|[^\x1b\r\n]+")


def annotate_glyph_widths(output: str) -> str:
    """Return `output` with each glyph that may not be one cell wide written as SO, its width, the
    glyph and SI.

    The browser then need not guess widths. Escape sequences are unchanged.
    """
    if not _VARIABLE_WIDTH_PATTERN.search(output):
        return output
    return _ESCAPE_OR_TEXT_PATTERN.sub(
        lambda match: match[1] or _annotate_text_run(match[0]), output
    )


def _annotate_text_run(text: str) -> str:
    """Apply the annotation of `annotate_glyph_widths` to `text`, which has no escape sequence."""
    if not _VARIABLE_WIDTH_PATTERN.search(text):
        return text
    glyphs = ((text[start:end], width) for start, end, width in split_graphemes(text)[0])
    return "".join(
        f"\x0e{width}{glyph}\x0f" if _VARIABLE_WIDTH_PATTERN.search(glyph) else glyph
        for glyph, width in glyphs
    )
