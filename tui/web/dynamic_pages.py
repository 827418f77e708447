"""Serving HTML pages that the application generates on request, within the connection limits."""

import asyncio
import gzip
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from http import HTTPStatus

from websockets import Request, Response

from engine.errors import Illegal
from tui.connection_limits import ConnectionLimiter
from tui.web.responses import create_file_response, create_message_response

DYNAMIC_PAGE_PATTERN = re.compile(r"/(game|shared|page)/([\w-]{1,64})/?", re.ASCII | re.IGNORECASE)

_MAX_CONCURRENT_REQUESTS = 16
_BUSY_MESSAGE = "The server is busy. Please try again in a moment."
_NOT_FOUND_MESSAGE = "There is no such page. Ask one of the game's players for a new link."


@dataclass(frozen=True)
class DynamicPage:
    html: bytes
    content_security_policy: str


type PageFinder = Callable[[str, str, str], Awaitable[DynamicPage | None]]
"""Takes the path's two segments and the client's IP address. It may raise `Illegal`."""


class DynamicPageResponder:
    def __init__(self, find_page: PageFinder, connection_limiter: ConnectionLimiter) -> None:
        self._find_page, self._connection_limiter = find_page, connection_limiter
        self._semaphore = asyncio.Semaphore(_MAX_CONCURRENT_REQUESTS)

    async def handle_request(
        self, request: Request, path_match: re.Match[str], address: str
    ) -> Response:
        """Return the page that `path_match` names for the client at `address`, or an HTTP error:
        busy, over a limit, forbidden or not found.
        """
        if self._semaphore.locked() or not (
            permit := self._connection_limiter.acquire_permit(address)
        ):
            return create_message_response(request, HTTPStatus.SERVICE_UNAVAILABLE, _BUSY_MESSAGE)
        try:
            if permit.rejection_message:
                return create_message_response(
                    request, HTTPStatus.TOO_MANY_REQUESTS, permit.rejection_message
                )
            async with self._semaphore:
                if not (
                    page := await self._find_page(
                        path_match[1].lower(), path_match[2].lower(), address
                    )
                ):
                    return create_message_response(
                        request, HTTPStatus.NOT_FOUND, _NOT_FOUND_MESSAGE
                    )
                compressed = await asyncio.to_thread(gzip.compress, page.html)
        except Illegal as error:
            return create_message_response(request, HTTPStatus.FORBIDDEN, str(error))
        finally:
            self._connection_limiter.release_permit(permit)
        headers = {
            "Content-Security-Policy": f"{page.content_security_policy}; frame-ancestors 'none'",
            "Referrer-Policy": "no-referrer",
            # So that no proxy serves it after its link is revoked.
            "Cache-Control": "no-store",
        }
        return create_file_response(request, "text/html", page.html, compressed, headers)
