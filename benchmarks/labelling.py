"""From a key press to the next item on screen, beside a round trip on the same slow link.

python -m benchmarks.labelling
"""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.tools.workbench import Workbench

PRESSES, LATENCY_MS, READING_MS = 60, 300, 500

# A task queued from an animation frame runs after that frame is painted.
WATCH = """() => {
  window.times = [];
  let pressed;
  addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
  const painted = () => setTimeout(() => times.push(performance.now() - pressed));
  new MutationObserver(() => requestAnimationFrame(painted))
    .observe(document.getElementById("usages"), { childList: true });
}"""
ROUND_TRIPS = """() => performance.getEntriesByType("resource")
  .filter((entry) => entry.name.endsWith("/turn/")).map((entry) => entry.duration)"""


def measure(tool: Workbench) -> dict[str, list[float]]:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.context.add_cookies(
            [{"name": c.name, "value": c.value, "url": tool.url} for c in tool.http.cookies]
        )
        page.goto(tool.url + tool.label_page)
        page.wait_for_selector("#usages mark")
        link = {"latency": LATENCY_MS, "downloadThroughput": 50_000, "uploadThroughput": 50_000}
        browser = page.context.new_cdp_session(page)
        browser.send("Network.enable")
        browser.send("Network.emulateNetworkConditions", link | {"offline": False})
        page.evaluate(WATCH)
        for _ in range(PRESSES):
            page.keyboard.press("3")
            page.wait_for_timeout(READING_MS)
        page.wait_for_timeout(10 * LATENCY_MS)
        if tool.stored() != PRESSES:
            raise RuntimeError(f"{tool.stored()} of {PRESSES} answers were stored")
        return {"next item": page.evaluate("times"), "round trip": page.evaluate(ROUND_TRIPS)[1:]}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        tool = Workbench(Path(folder), str(Path(sys.executable).with_name("lscd")))
        try:
            tool.start(1000)
            times = measure(tool)
        finally:
            tool.stop()
    print("wait\tmedian ms\tp95 ms")
    for name, each in times.items():
        print(f"{name}\t{statistics.median(each):.0f}\t{statistics.quantiles(each, n=20)[-1]:.0f}")


if __name__ == "__main__":
    main()
