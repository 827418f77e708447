"""Building HTTP responses with the server's default headers."""

from collections.abc import Mapping
from html import escape
from http import HTTPStatus

from websockets import Headers, Request, Response

_DEFAULT_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # a URL may contain a room code
    "Cache-Control": "no-cache",
    "Vary": "Accept, Accept-Encoding",
    "Connection": "close",
}

# A phone shows plain text too small to read.
_MESSAGE_PAGE_TEMPLATE = """<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Stinker</title>
<link rel="stylesheet" href="/style.css">
<main id="away"><p id="why">{}</p><a href="/">Go to the lobby</a></main>
</html>
"""


def get_last_header(request: Request, name: str) -> str:
    """Return the last value of the request header `name`, or "" if it is absent."""
    return "".join(request.headers.get_all(name)[-1:])


def create_message_response(request: Request, status: HTTPStatus, text: str) -> Response:
    """Return a response that shows `text`: as an HTML page if the client accepts HTML, otherwise as
    plain text.
    """
    if "text/html" in get_last_header(request, "Accept"):
        return _create_response(
            request, status, "text/html", _MESSAGE_PAGE_TEMPLATE.format(escape(text)).encode(), {}
        )
    return _create_response(request, status, "text/plain", f"{text}\n".encode(), {})


def create_file_response(
    request: Request,
    content_type: str,
    body: bytes,
    compressed_body: bytes,
    extra_headers: Mapping[str, str] = {},
) -> Response:
    """Return a 200 response with `compressed_body` if the client accepts gzip, otherwise with
    `body`.
    """
    if "gzip" not in get_last_header(request, "Accept-Encoding"):
        return _create_response(request, HTTPStatus.OK, content_type, body, extra_headers)
    return _create_response(
        request,
        HTTPStatus.OK,
        content_type,
        compressed_body,
        {**extra_headers, "Content-Encoding": "gzip"},
    )


def _create_response(
    request: Request,
    status: HTTPStatus,
    content_type: str,
    body: bytes,
    extra_headers: Mapping[str, str],
) -> Response:
    """Return a response with the default headers, overridden by `extra_headers`.

    A HEAD request gets no body.
    """
    headers = Headers({**_DEFAULT_HEADERS, **extra_headers})
    headers["Content-Type"] = f"{content_type}; charset=utf-8"
    headers["Content-Length"] = str(len(body))
    return Response(status, status.phrase, headers, b"" if request.method == "HEAD" else body)
