"""An exception in any web handler is logged with its traceback, and without the request's path."""

import pytest

from tests.support.ssh import wait_until
from tests.support.web import send_http_request
from tui.transport.app_runner import CRASH_MESSAGE

SECRET = "SecretToken123"


@pytest.mark.parametrize(
    ("handler", "route"),
    [
        ("tui.web.http_handler.HttpHandler.handle_request", "join"),
        ("tui.web.dynamic_pages.DynamicPageResponder.handle_request", "shared"),
    ],
)
async def test_a_failed_request_is_logged(server, monkeypatch, caplog, handler, route):
    def raise_with_path(_, request, *arguments):
        raise KeyError(request.path, request.path.lower(), request.path.upper())

    with monkeypatch.context() as patch:
        patch.setattr(handler, raise_with_path)
        status, headers, body = await send_http_request(
            server.web_port, f"/{route}/{SECRET}?from={SECRET}"
        )
    assert "in raise_with_path" in caplog.text
    assert "KeyError" in caplog.text
    assert SECRET.lower() not in caplog.text.lower()
    assert (status, b"KeyError" in body, "Content-Security-Policy" in headers) == (500, False, True)
    assert (await send_http_request(server.web_port, "/"))[0] == 200


def raise_error(*_):
    raise RuntimeError("handler failure")


async def test_a_failure_before_the_hello_is_logged(server, monkeypatch, caplog):
    monkeypatch.setattr("tui.web.messages.decode_hello", raise_error)
    assert await (await server.connect_web("ada")).wait_for_goodbye() == CRASH_MESSAGE
    assert "in raise_error" in caplog.text


async def test_a_failure_to_handle_input_is_logged_and_ends_the_session(
    server, monkeypatch, caplog
):
    ada = await server.connect_web("ada")
    await ada.wait_for_text("LOBBY")
    monkeypatch.setattr("tui.web.messages.decode_input", raise_error)
    await ada.send_message("ping")  # the pending read still has the original function
    await ada.send_message("ping")
    assert await ada.wait_for_goodbye() == CRASH_MESSAGE
    assert "in raise_error" in caplog.text
    await wait_until(lambda: not server.is_connected("ada"))
