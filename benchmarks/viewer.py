"""The size and speed of a 107-player game's page.

python benchmarks/viewer.py

It needs Playwright, and `chromium` on PATH or its path in FIEFDOM_CHROMIUM. Chromium draws without
a GPU here, so most machines do better.
"""

import os
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, ViewportSize, sync_playwright

import fiefdom
from fiefdom.viewer.page.render import render_page

LAPTOP = ViewportSize(width=1366, height=768)
# Cheap cities, rich mines and no early end: the map fills up, and its 625 cities fight on.
CROWDED = {
    "game.founding.cost.gold": 300,
    "game.buildings.mine.production.gold": 400,
    "ending.players_out": 106,
}
# Drag the scrubber from end to end, a move for each frame, and return the frames' milliseconds.
SCRUB = """async (moves) => {
  const scrubber = document.getElementById("scrubber");
  const times = [];
  for (let move = 1; move <= moves; move++) {
    const began = performance.now();
    scrubber.value = Math.round((move * scrubber.max) / moves);
    scrubber.dispatchEvent(new Event("input"));
    await new Promise(requestAnimationFrame);
    if (document.body.dataset.step !== scrubber.value) throw new Error("the frame was not drawn");
    times.push(performance.now() - began);
  }
  return times;
}"""


def meets(what: str, value: float, unit: str, target: float) -> bool:
    print(f"{what}: {value:.3g} {unit} (target under {target:g})")
    return value < target


def open_and_scrub(browser: Browser, path: Path) -> tuple[float, float]:
    """Seconds until the first frame is drawn, and the median milliseconds of a frame after it."""
    with browser.new_page(viewport=LAPTOP) as page:
        began = time.perf_counter()
        page.goto(path.as_uri())
        page.locator("body[data-step]").wait_for()
        return time.perf_counter() - began, statistics.median(page.evaluate(SCRUB, 200))


def measure_page(browser: Browser, path: Path, name: str, overrides: dict[str, int]) -> list[bool]:
    played = fiefdom.match("rule", "barbarians", 0, overrides=overrides, replay=True)
    assert played.replay is not None
    path.write_text(render_page(played.replay), "utf-8")
    print(f"{name}: {played.steps} steps, {len(played.world.cities())} cities at the end")
    runs = [open_and_scrub(browser, path) for _ in range(3)]
    opening, frame = map(statistics.median, zip(*runs, strict=True))
    return [
        meets("  page", path.stat().st_size / 1e6, "MB", 10),
        meets("  opens in", opening, "s", 3),
        meets("  a frame while scrubbing", frame, "ms", 50),
    ]


def main() -> int:
    chromium = shutil.which(os.environ.get("FIEFDOM_CHROMIUM", "chromium"))
    if chromium is None:
        sys.exit("this needs `chromium` on PATH, or its path in FIEFDOM_CHROMIUM")
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        flags = ["--disable-gpu", "--disable-background-networking"]
        browser = playwright.chromium.launch(executable_path=chromium, args=flags)
        met = measure_page(browser, folder / "page.html", "barbarians", {})
        met += measure_page(browser, folder / "page.html", "barbarians, crowded", CROWDED)
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
