"""Debian's chromium, which reaches nothing but the test's own files and server."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="chromium is not installed")


@contextmanager
def open_page():
    arguments = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=arguments)
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.set_default_timeout(90_000)
        try:
            yield page
        finally:
            browser.close()


def screenshot(page, name, **options):
    """Kept only if FAIRLAB_SCREENSHOTS names a folder."""
    if folder := os.environ.get("FAIRLAB_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"), **options)
