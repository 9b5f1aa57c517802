"""Make docs/view.png, the README's picture. It needs the `test` extra and Chromium on the PATH."""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

import fastcoref

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "view.png"
TEXT = """\
Mrs. Okafor found an old boat behind the lighthouse. She asked her brother to look at it, and he said that \
the boat only needed paint.

The neighbours laughed when they saw the hull. But Mrs. Okafor worked all winter, and in April she sailed \
the boat past the lighthouse.

"I never doubted it," she told the neighbours."""


def main() -> None:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        sys.exit("Chromium is not on the PATH. On Debian: apt-get install chromium")
    result = fastcoref.load().resolve(fastcoref.Document(TEXT, id="The boat"))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=["--disable-background-networking", "--disable-lcd-text"]
        )
        page = browser.new_page(viewport={"width": 1080, "height": 480}, offline=True)
        page.set_content(result.to_html())
        page.locator(".mention").get_by_text("she", exact=True).first.click()
        page.screenshot(path=PICTURE)
    print(f"{PICTURE}: {PICTURE.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
