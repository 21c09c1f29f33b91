"""Weight and speed of both desks in Chromium: `python -m benchmarks.desk`.

Runs the real `serve` on loopback. Times are taken inside the page, up to the end of the next frame.
The baseline is a page with nothing on it, `/health/`: what a new browser profile costs by itself.
The pages take turns at loading, in three passes, and each figure is that of the middle pass.
"""

import argparse
import os
import shutil
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median, quantiles
from typing import Any
from urllib.parse import urlsplit

import django
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.load import pearmut
from harness.generator import generate_study
from harness.server import Server
from harness.side_door import Site
from harness.visitors import Annotator

PASSES = 3
# For each row of the table.
TARGETS = (100, 8, 250, 2, 100)
# Our desks, Pearmut's first slider, and the text of a plain reply.
READY = "#desk[data-ready], #output_div input[type=range], body > pre"
TOPICS = 30
MOVES = 1000
PROBE = """
window.painted = () => new Promise((done) => requestAnimationFrame(() => {
  const channel = new MessageChannel();
  channel.port1.onmessage = () => done(performance.now());
  channel.port2.postMessage(0);
}));
window.nextDesk = (old) => new Promise((done) => new MutationObserver((_, observer) => {
  const desk = document.querySelector(READY);
  if (!desk || desk === old) return;
  observer.disconnect();
  done(painted());
}).observe(document, { subtree: true, childList: true, attributeFilter: ["data-ready"] }));
nextDesk(null).then((ms) => console.log(`ready ${ms}`));
"""
TIME_SUBMIT = """() => {
  const next = nextDesk(document.querySelector("#desk"));
  addEventListener("click", (event) => {
    window.took = next.then((end) => end - event.timeStamp);
  }, { once: true, capture: true });
}"""
TIME_MOVE = """() => addEventListener("click", (event) => {
  window.took = painted().then((end) => end - event.timeStamp);
}, { once: true, capture: true })"""
RECORD_FRAMES = """() => {
  window.frameTimes = [];
  const note = (now) => { frameTimes.push(now); requestAnimationFrame(note); };
  requestAnimationFrame(note);
}"""
# A browser without a tab strip may not ask for the icon, but a participant's does.
FETCH_ICON = """async (seen) => {
  const url = document.querySelector("link[rel~=icon]")?.href ?? location.origin + "/favicon.ico";
  if (url.startsWith("http") && !seen.includes(url)) await (await fetch(url)).blob();
}"""


def new_page(browser: Browser) -> Page:
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.add_init_script(f"window.READY = {READY!r};{PROBE}")
    return page


def open_desk(page: Page, link: str) -> float:
    # The page speaks first. To ask it, Playwright would load 300 kB of script while the clock runs.
    with page.expect_console_message(lambda said: said.text.startswith("ready ")) as ready:
        page.goto(link, wait_until="commit")
    return float(ready.value.text.split()[1])


def time_load(browser: Browser, link: str) -> float:
    """Milliseconds until the page can be used, in a new profile."""
    page = new_page(browser)
    ready = open_desk(page, link)
    page.close()
    return ready


def weigh_load(browser: Browser, link: str) -> tuple[float, int]:
    """Kilobytes with headers, and requests. Watching the network slows it, so this is not timed."""
    page = new_page(browser)
    urls: list[str] = []
    sizes: list[int] = []

    def note_request(event: dict[str, Any]) -> None:
        if event["request"]["url"].startswith("http"):
            urls.append(event["request"]["url"])
            sizes.append(event.get("redirectResponse", {}).get("encodedDataLength", 0))

    network = page.context.new_cdp_session(page)
    network.on("Network.requestWillBeSent", note_request)
    network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    network.send("Network.enable")
    open_desk(page, link)
    page.wait_for_timeout(200)
    page.evaluate(FETCH_ICON, urls)
    page.wait_for_timeout(100)
    figures = sum(sizes) / 1000, len(urls)
    page.close()
    return figures


def time_pass(browser: Browser, links: dict[str, str], runs: int) -> dict[str, float]:
    loads = [{name: time_load(browser, link) for name, link in links.items()} for _ in range(runs)]
    return {name: median(load[name] for load in loads) for name in links}


def move_down(page: Page, row: int = 0) -> float:
    item = page.locator(".extracts > li").nth(row)
    item.hover()
    page.evaluate(TIME_MOVE)
    item.locator("[data-row-action=down]").click()
    return float(page.evaluate("took"))


def submit(page: Page) -> float:
    if page.locator("#desk.ordering").count():
        move_down(page)
    for grades in page.locator(".grades").all():
        grades.locator("label").first.click()
    page.wait_for_selector(".save-state[data-state=saved]")
    page.evaluate(TIME_SUBMIT)
    page.click("[data-action=submit]")
    return float(page.evaluate("took"))


def time_submits(browser: Browser, link: str, runs: int) -> float:
    page = new_page(browser)
    open_desk(page, link)
    submits = [submit(page) for _ in range(runs)]
    page.close()
    return median(submits)


def drag_frames(page: Page) -> list[float]:
    rows = page.locator(".extracts > li")
    rows.first.hover()
    dragged, box = rows.first.get_attribute("data-extract"), rows.first.bounding_box()
    assert box
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.down()
    page.evaluate(RECORD_FRAMES)
    for depth in (500, 100, 500):
        page.mouse.move(x, y + depth, steps=40)
    times = page.evaluate("frameTimes")
    page.mouse.up()
    assert rows.first.get_attribute("data-extract") != dragged, "the drag moved nothing"
    return [times[i] - times[i - 1] for i in range(1, len(times))]


def report_large_topic(browser: Browser, link: str, runs: int) -> None:
    page = new_page(browser)
    open_desk(page, link)
    moves = [move_down(page, row) for row in range(runs)]
    frames = drag_frames(page)
    page.close()
    print(f"\n60 extracts, 50 articles\nA move, click to paint: {median(moves):.0f} ms")
    print(
        f"{len(frames)} frames of a drag: median {median(frames):.1f} ms, 95th percentile "
        f"{quantiles(frames, n=20)[-1]:.1f} ms, longest {max(frames):.1f} ms (60 Hz is 16.7 ms)"
    )


def report_long_draft(port: int, link: str, runs: int) -> None:
    """The baseline is the same draft sent whole, as after a lost reply."""
    annotator = Annotator(port, seed=0)
    annotator.enter(urlsplit(link).path)
    for _ in range(MOVES):
        annotator.move()
    times: dict[bool, list[float]] = {True: [], False: []}
    for whole in [True, False] * runs:
        annotator.move()
        began = time.perf_counter()
        annotator.save_draft(whole=whole)
        times[whole].append((time.perf_counter() - began) * 1000)
    annotator.session.close()
    later, whole_ms = median(times[False]), median(times[True])
    print(f"\nA draft after {MOVES} moves: {later:.1f} ms; sent whole, {whole_ms:.1f} ms")


def is_learning() -> bool:
    # Runs in the site's side process, where Django is set up.
    from studies.models import Run

    return Run.objects.filter(state__in=Run.ACTIVE).exists()


def settle(site: Site) -> None:
    while site.call(is_learning):
        time.sleep(0.2)


def report(site: Site, browser: Browser, runs: int, peer: Path | None) -> None:
    study = site.add_study(generate_study(topics=TOPICS))
    large = site.add_study(generate_study(topics=1, articles=50, extracts=60, systems=0))
    desks = {"Ordering": study.annotator_link(), "Judging": study.judge_link()}
    links, submits = desks | {"Baseline": f"{site.server.url}/health/"}, {}
    for name, link in desks.items():
        settle(site)
        submits[name] = time_submits(browser, link, runs)
    settle(site)
    with ExitStack() as stack:
        if peer:
            serving = pearmut.serving(peer, generate_study(topics=TOPICS), ["judge"])
            links["Pearmut"] = pearmut.link(stack.enter_context(serving)[0], "judge")
        weights = {name: weigh_load(browser, link) for name, link in links.items()}
        passes = [time_pass(browser, links, runs) for _ in range(PASSES)]
    rows = {
        "First load, kB": {name: f"{weights[name][0]:.0f}" for name in links},
        "First load, requests": {name: str(weights[name][1]) for name in links},
        "Until ready, ms": {name: f"{median(p[name] for p in passes):.0f}" for name in links},
        "Until ready, times the baseline": {
            name: f"{median(p[name] / p['Baseline'] for p in passes):.2f}" for name in links
        },
        "Submit to next task, ms": {name: f"{ms:.0f}" for name, ms in submits.items()},
    }
    print(f"{TOPICS} topics, 10 articles of 25 sentences, 15 extracts; medians of {runs}")
    print(" | ".join(["", "Target", *links]))
    for (heading, cells), target in zip(rows.items(), TARGETS, strict=True):
        print(" | ".join([heading, str(target), *(cells.get(name, "") for name in links)]))
    report_large_topic(browser, large.annotator_link(), runs)
    report_long_draft(site.server.port, study.annotator_link("A2"), runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=15, choices=range(1, TOPICS), metavar="N")
    parser.add_argument("--pearmut", type=Path, help="the environment that holds it")
    options = parser.parse_args()
    chromium = os.environ.get("ORDINATE_CHROMIUM") or shutil.which("chromium")
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        os.environ.update(server.env, DJANGO_SETTINGS_MODULE="ordinate.settings")
        django.setup()
        site = Site(server)
        try:
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(
                    executable_path=chromium, args=["--disable-background-networking"]
                )
                report(site, browser, options.runs, options.pearmut)
        finally:
            site.close()


if __name__ == "__main__":
    main()
