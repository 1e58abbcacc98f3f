"""The system's Chromium, driven by Playwright."""

from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.harness.client import PASSWORD
from tests.harness.programs import need

PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
DESKTOP = {"viewport": {"width": 1280, "height": 860}}
_OFFLINE = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"

expect.set_options(timeout=30_000)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=need("chromium", "chromium"), args=[*_OFFLINE.split(), "--disable-sync"]
        )
        yield browser
        browser.close()


def sign_in(page, server, player):
    page.goto(f"{server.url}/sign-in")
    page.fill("#username", player.name)
    page.fill("#password", PASSWORD)
    with page.expect_navigation():
        page.press("#password", "Enter")
