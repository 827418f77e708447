"""Drives the real web page in Chromium, emulating a phone or a laptop."""

import re
import shutil
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import async_playwright, expect

from tests.support.ssh import HOST, TIMEOUT_SECONDS

PHONE = {
    "viewport": {"width": 390, "height": 664},
    "device_scale_factor": 3,
    "is_mobile": True,
    "has_touch": True,
}
LAPTOP = {"viewport": {"width": 1280, "height": 800}}

expect.set_options(timeout=TIMEOUT_SECONDS * 1000)


@asynccontextmanager
async def launch_chromium():
    """Yield a Playwright browser. Skips the test if `chromium` is not on PATH."""
    if not (executable := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH, such as Debian's")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=executable, args=["--disable-gpu"]
        )
        try:
            yield browser
        finally:
            await browser.close()


class BrowserDevice:
    """A Playwright page in its own browser context."""

    def __init__(self, page):
        self.page, self.field = page, page.locator("#field")
        self.errors = []  # script errors and content security policy violations
        page.on("pageerror", self.errors.append)
        page.on(
            "console", lambda message: "Policy" in message.text and self.errors.append(message.text)
        )

    @classmethod
    async def from_browser(cls, browser, context_options):
        """Open a page in a new context of `browser`, with `context_options` such as `PHONE`."""
        return cls(await (await browser.new_context(**context_options)).new_page())

    async def log_in(self, port, name, address="/"):
        """Load `address`, enter `name` at the prompt, and wait for the controls to appear."""
        await self.page.goto(f"http://{HOST}:{port}{address}")
        await expect(self.page.get_by_label("What is your name?")).to_be_focused()
        await self.page.keyboard.insert_text(name)
        await self.page.keyboard.press("Enter")
        await expect(self.page.locator("#controls button").first).to_be_visible()

    async def wait_for_text(self, text, selector="#screen"):
        """Wait until the element matching `selector` contains `text`."""
        await expect(self.page.locator(selector)).to_contain_text(text)

    async def tap_button(self, name):
        """Tap the control labelled `name`, first opening the More menu if the control is in it."""
        button = self.page.locator("#controls").get_by_role("button", name=name).first
        await expect(button).to_be_attached()
        if (await button.bounding_box())["y"] < (await self.page.locator("#bar").bounding_box())[
            "y"
        ]:
            await self.page.get_by_label("More").tap()
        await button.tap()

    async def tap_text(self, pattern, after=""):
        """Tap the first match of `pattern` that follows the text `after`, and return the matched
        text.
        """
        await self.wait_for_text(after or re.compile(pattern))
        text = await self.page.locator("#screen").text_content()
        match = re.compile(pattern).search(text, text.index(after) + len(after))
        *preceding_lines, line_prefix = text[: match.start()].split("\n")
        box = await self.page.locator("canvas").bounding_box()
        cell_height = box["height"] / (text.count("\n") + 1)
        x, y = (
            (len(line_prefix) + 0.5) * cell_height / 2,
            (len(preceding_lines) + 0.5) * cell_height,
        )
        await self.page.touchscreen.tap(box["x"] + x, box["y"] + y)
        return match[0]
