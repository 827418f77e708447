"""Reads a replay file's lines within the size limits, handling gzip and other text encodings."""

import gzip
import io
import os
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from engine.errors import FileError
from engine.text import convert_to_utf8

MAX_BYTES = 32_000_000
MAX_LINE_BYTES = 64_000

_GZIP_MAGIC = b"\x1f\x8b"
_CHUNK_SIZE = 1 << 16
_NON_BLANK_LINE = re.compile(rb"\S[^\r\n]*(?:\r\n?|\n)?")


def read_lines(path: Path) -> Iterator[bytes]:
    """Return the file's lines, which concatenate to its UTF-8 contents without trailing blank
    lines.
    """
    return (line for _, line in read_numbered_lines(path))


def read_numbered_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """Return `(line number, UTF-8 bytes)` for each non-blank line.

    A line includes its terminator and the blank lines before it. The whole file is checked first:
    raise `FileError` if it is unreadable or exceeds a limit.
    """
    data = _read_bytes(path)
    if data.startswith(_GZIP_MAGIC):
        data = _decompress_gzip(data)
    data = convert_to_utf8(data)
    _check_line_lengths(data)
    return _iter_numbered_lines(data)


def _read_bytes(path: Path) -> bytes:
    """Return the file's bytes. Raise `FileError` if it is unreadable or exceeds `MAX_BYTES`."""
    buffer = io.BytesIO()
    try:
        with open(path, "rb", opener=_open_without_blocking) as file:
            _check_size(os.fstat(file.fileno()).st_size)
            while chunk := file.read(_CHUNK_SIZE):  # a pipe has no size until it ends
                _check_size(buffer.tell() + len(chunk))
                buffer.write(chunk)
    except OSError as error:
        raise FileError(error.strerror or "it cannot be read") from error
    return buffer.getvalue()


def _open_without_blocking(name: str, flags: int) -> int:
    """Open a file descriptor without waiting, so that a named pipe with no writer reads as
    empty.
    """
    nonblocking_flag = getattr(os, "O_NONBLOCK", 0)
    descriptor = os.open(name, flags | nonblocking_flag)
    if nonblocking_flag:
        os.set_blocking(descriptor, True)
    return descriptor


def _decompress_gzip(compressed: bytes) -> bytes:
    """Return the decompressed data, or raise `FileError` if it is corrupt or exceeds `MAX_BYTES`.

    The size is measured in a first pass, so that a decompression bomb takes no memory.
    """
    size = 0
    for chunk in _iter_gzip_chunks(compressed):
        _check_size(size := size + len(chunk))
    buffer = io.BytesIO()
    buffer.writelines(_iter_gzip_chunks(compressed))
    return buffer.getvalue()


def _iter_gzip_chunks(compressed: bytes) -> Iterator[bytes]:
    """Yield decompressed chunks.

    Tolerate truncated data, but raise `FileError` if it is corrupt.
    """
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(compressed)) as file:
            while chunk := file.read1(_CHUNK_SIZE):
                yield chunk
    except EOFError:
        pass  # truncated: as with a partial last line, the preceding data is still used
    except (OSError, zlib.error) as error:
        raise FileError("the gzip data is damaged") from error


def _check_size(size: int) -> None:
    """Raise `FileError` if `size` exceeds `MAX_BYTES`."""
    if size > MAX_BYTES:
        raise FileError("it is over the limit of 32 MB for a replay")


def _check_line_lengths(data: bytes) -> None:
    """Raise `FileError` if any line of `data` exceeds `MAX_LINE_BYTES`."""
    start = 0
    while start + MAX_LINE_BYTES < len(data):
        line_end = max(data.rfind(end, start, start + MAX_LINE_BYTES + 1) for end in (b"\n", b"\r"))
        if line_end < 0:
            raise FileError(
                "over the limit of 64 kB for a line", 1 + _count_line_breaks(data, 0, start)
            )
        start = line_end + 1


def _iter_numbered_lines(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Yield `(line number, bytes)` for each non-blank line, including the blank lines before it."""
    number = start = 0
    for line in _NON_BLANK_LINE.finditer(data):
        number += 1 + _count_line_breaks(data, start, line.start())
        yield number, data[start : line.end()]
        start = line.end()


def _count_line_breaks(data: bytes, start: int, end: int) -> int:
    """Return the number of LF, CR and CRLF line breaks in `data[start:end]`."""
    crlf_count = data.count(b"\r\n", start, end)
    return data.count(b"\n", start, end) + data.count(b"\r", start, end) - crlf_count
