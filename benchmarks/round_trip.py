"""Server CPU to submit an answer and get the next item, and the weight of the labelling page.

    python -m benchmarks.round_trip [--items N ...] [--potato PROGRAM] [--label-studio PROGRAM]

Install each peer in an environment of its own (`potato-annotation`, `label-studio`).
"""

import argparse
import shutil
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Response, sync_playwright

from benchmarks.tools.base import Tool
from benchmarks.tools.label_studio import LabelStudio
from benchmarks.tools.potato import Potato
from benchmarks.tools.workbench import Workbench

WARM_UP, TRIPS = 12, 96


def page_weight(tool: Tool) -> int:
    """Bytes of page, script and style, uncompressed. Requests to other hosts are not made."""
    responses: list[Response] = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        cookies = [{"name": c.name, "value": c.value, "url": tool.url} for c in tool.http.cookies]
        page.context.add_cookies(cookies)
        page.route(lambda url: not url.startswith(tool.url), lambda route: route.abort())
        page.on("response", lambda response: responses.append(response))
        page.goto(tool.url + tool.label_page)
        page.wait_for_timeout(4000)
        kinds = ("document", "script", "stylesheet")
        return sum(len(r.body()) for r in responses if r.request.resource_type in kinds and r.ok)


def measure(tool: Tool, items: int) -> tuple[float, float, float, int]:
    """Per round trip: milliseconds of server CPU, of workers' CPU and of waiting; then bytes."""
    try:
        tool.start(items)
        time.sleep(8)  # Workers finish starting.
        for _ in range(WARM_UP):
            tool.round_trip()
        before = tool.cpu(), tool.background_cpu(), time.perf_counter()
        for _ in range(TRIPS):
            tool.round_trip()
        after = tool.cpu(), tool.background_cpu(), time.perf_counter()
        if tool.stored() != WARM_UP + TRIPS:
            raise RuntimeError(f"{tool.stored()} answers were stored")
        cpu, background, wall = (1000 * (b - a) / TRIPS for a, b in zip(before, after, strict=True))
        return cpu, background, wall, page_weight(tool)
    finally:
        tool.stop()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, nargs="+", default=[12_000, 100_000])
    parser.add_argument("--potato")
    parser.add_argument("--label-studio")
    options = parser.parse_args()
    programs = {
        Workbench: str(Path(sys.executable).with_name("lscd")),
        Potato: options.potato,
        LabelStudio: options.label_studio,
    }
    print("tool\titems\tserver ms\tratio\tworkers ms\twall ms\tpage KB")
    for items in options.items:
        ours = None
        for kind, program in filter(lambda entry: entry[1], programs.items()):
            with tempfile.TemporaryDirectory() as folder:
                cpu, background, wall, weight = measure(kind(Path(folder), program), items)
            ours = ours or cpu
            figures = (f"{figure:.1f}" for figure in (cpu, cpu / ours, background, wall))
            print(kind.__name__, items, *figures, weight // 1000, sep="\t", flush=True)


if __name__ == "__main__":
    main()
