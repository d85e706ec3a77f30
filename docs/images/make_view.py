"""Redraw view.png from the bundle's output. Needs playwright, chromium and a Korean font."""

import shutil
import sys
from pathlib import Path

import spacy
from playwright.sync_api import sync_playwright

from spacy_koref.display import render

TEXT = (
    "김민준은 부산에서 태어났다. 그는 지난해 한빛병원의 의사가 되었다. "
    "이서연은 그 병원에서 그를 처음 만났다."
)
OFF = ["gpu", "quic", "background-networking", "component-update", "sync"]


def main() -> None:
    chromium = shutil.which("chromium") or sys.exit("chromium is not on PATH.")
    html = render(spacy.load("spacy_koref")(TEXT))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=[f"--disable-{feature}" for feature in OFF]
        )
        page = browser.new_page(viewport={"width": 1000, "height": 800}, device_scale_factor=2)
        page.set_content(html)
        page.locator(".chain").first.hover()
        page.locator("body").screenshot(path=Path(__file__).with_name("view.png"))


if __name__ == "__main__":
    main()
