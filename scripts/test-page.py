#!/usr/bin/env python3
"""Uses results/atlas.html in headless Chromium as a reader would, and leaves screenshots.

    scripts/test-page.py [FOLDER]       for the screenshots; the default is target/page

SPRAGUE names the program, whose answers the page must agree with, and CHROMIUM the browser.
"""

import base64
import csv
import io
import json
import os
import random
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "results/atlas.html"
SPRAGUE = os.environ.get("SPRAGUE", str(ROOT / "target/release/sprague"))
CHROMIUM = os.environ.get("CHROMIUM", "chromium")
FIGURES = ["period", "preperiod", "heaps_computed", "max_heap", "rare_heaps", "last_rare_heap"]
TABLE = "[...$('rows').children].map((row) => [...row.children].map((cell) => cell.textContent))"


class Browser:
    """One tab, driven over the pipe of the DevTools protocol."""

    def __init__(self, profile: str) -> None:
        options = [
            "--headless",
            "--remote-debugging-pipe",
            "--disable-background-networking",
            "--host-resolver-rules=MAP * ~NOTFOUND",
            f"--user-data-dir={profile}",
            *(["--no-sandbox"] if os.geteuid() == 0 else []),
        ]
        command = f"exec {shlex.join([CHROMIUM, *options])} 3<&0 4>&1 >/dev/null 2>&1"
        self.process = subprocess.Popen(
            ["sh", "-c", command], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.unread, self.calls = b"", 0
        self.session: dict[str, str] = {}
        self.events: list[Any] = []
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **tab)
        for domain in ["Page", "Runtime", "Network"]:
            self.call(f"{domain}.enable")

    def receive(self) -> Any:
        assert self.process.stdout
        while b"\0" not in self.unread:
            more = os.read(self.process.stdout.fileno(), 1 << 20)
            assert more, f"{CHROMIUM} has ended"
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method: str, **params: Any) -> Any:
        assert self.process.stdin
        self.calls += 1
        request = {"id": self.calls, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while (answer := self.receive()).get("id") != self.calls:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def run(self, script: str) -> Any:
        """The value of `script`, once the page has settled."""
        later = "new Promise((done) => setTimeout(done, 60))"
        script = f"{later}.then(() => eval({json.dumps(script)}))"
        answer = self.call(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def open(self, page: Path, game: str = "", width: int = 1280, scheme: str = "light") -> None:
        size = {"width": width, "height": 900, "mobile": width < 500}
        self.call("Emulation.setDeviceMetricsOverride", deviceScaleFactor=1 + (width < 500), **size)
        wish = {"name": "prefers-color-scheme", "value": scheme}
        self.call("Emulation.setEmulatedMedia", features=[wish])
        for url in ["about:blank", f"{page.as_uri()}#{game}"]:
            start = len(self.events)
            self.call("Page.navigate", url=url)
            while all(seen.get("method") != "Page.loadEventFired" for seen in self.events[start:]):
                self.receive()

    def press(self, *keys: str) -> None:
        for key in keys:
            text, code = {"Enter": ("\r", 13), "Tab": ("", 9)}.get(key, (key, 0))
            for kind in ["keyDown", "keyUp"]:
                event = {"type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code}
                self.call("Input.dispatchKeyEvent", **event)

    def look_up(self, text: str) -> Any:
        self.run("document.activeElement.blur()")
        self.press("/")
        self.call("Input.insertText", text=text)
        return self.run("$('card').innerText")

    def photograph(self, file: Path, top: str) -> None:
        """Saves what the screen shows when the element `top` is at its top."""
        self.run(f"document.querySelector('{top}').scrollIntoView()")
        file.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))


def sprague(*arguments: str) -> str:
    return subprocess.check_output([SPRAGUE, *arguments], text=True, stderr=subprocess.DEVNULL)


def check_lookups(browser: Browser) -> None:
    for text, expected in [
        ("0.106", "period 328,226,140,474 from heap 465,384,263,797"),
        (".07", "period 34 from heap 53"),
        ("Dawson's Chess", "period 34 from heap 52"),
        ("0,770", "period 12 from heap 71"),
        ("a002186", "Kayles"),
        ("officers", "Any period has preperiod + period"),
        ("grundy", "A002188"),
        ("0.3154", "has no published figure"),
        ("0.1234567", "no figure for this game"),
        ("<img src=x>", "Nothing here is called “<img src=x>”"),
    ]:
        assert expected in (card := browser.look_up(text)), (text, card)


def check_cousins(browser: Browser, scratch: Path) -> None:
    """The page finds standard forms and shifts figures by its own code."""
    table = sprague("survey", "0.?????", "4.?????", "-n8", "--format=csv", f"--out={scratch}/all")
    rows = list(csv.DictReader(io.StringIO(table)))
    codes = [row["game"] for row in rows]
    forms = browser.run(f"{json.dumps(codes)}.map(formOf)")
    assert forms == [{"form": row["standard_form"], "shift": int(row["shift"])} for row in rows]
    assert browser.run("rows.map((row) => row.game).sort()") == sorted({f["form"] for f in forms})
    assert browser.run("formOf('4!.0')") == {"form": "0.36!", "shift": 2}
    for code in ["0.002", "0.02", "0.06", "0.6", "4.404", *random.Random(27).sample(codes, 30)]:
        about = json.loads(sprague("about", code, "--json"))
        form = json.dumps(about["standard_form"])
        row = browser.run(f"shifted(rowOf.get({form}), {about['shift']})")
        assert [row.get(key) for key in FIGURES] == [about[key] for key in FIGURES], code
        assert sorted(browser.run(f"cousinsOf({form})")) == sorted([code, *about["cousins"]]), code
        assert "\n".join(about["to_check"]) in browser.look_up(code), code


def check_table(browser: Browser) -> None:
    browser.open(PAGE)
    with PAGE.with_suffix(".csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    few = [row for row in rows if row["status"] != "proved" and int(row["rare_heaps"] or 99) <= 30]
    browser.run("$('filters').status.focus()")
    browser.press("o", "Tab", "Tab", "Tab", "3", "0")
    assert browser.run("$('count').textContent").startswith(f"{len(few)} of {len(rows):,}")
    browser.run("$('titles').children[5].firstChild.focus()")
    for is_descending in [True, False]:
        browser.press("Enter")
        expected = sorted((int(row["rare_heaps"]) for row in few), reverse=is_descending)
        assert [int(cells[5]) for cells in browser.run(TABLE)] == expected[:50]

    game, x, y = browser.run("""$('plot').scrollIntoView();
        const corner = $('plot').getBoundingClientRect(), [point] = points;
        [point.row.shortest_cousin, corner.x + point.x, corner.y + point.y]""")
    for kind in ["mousePressed", "mouseReleased"]:
        browser.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)
    assert browser.run("$('card').innerText").startswith(game)


def check_text_stays_text(browser: Browser, scratch: Path) -> None:
    credit = "</script><b>Ann,12345678901234567890,</b>"
    (scratch / "rows.csv").write_text("game,status,period,preperiod\n0.77,proved,12,71\n")
    sprague("atlas", f"{scratch}/rows.csv", "--credit", credit, "--into", f"{scratch}/own.csv")
    browser.open(scratch / "own.html", "kayles")
    assert credit in browser.run("$('card').innerText")


def main() -> None:
    shots = Path(sys.argv[1] if len(sys.argv) > 1 else ROOT / "target/page")
    shots.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        browser = Browser(f"{scratch}/profile")
        try:
            for name, game, width, scheme in [
                ("desktop", "", 1280, "light"),
                ("desktop-dark", "0.356", 1280, "dark"),
                ("phone", "officers", 360, "light"),
                ("phone-dark", "0.106", 360, "dark"),
            ]:
                browser.open(PAGE, game, width, scheme)
                assert browser.run("document.documentElement.scrollWidth") <= width, name
                assert browser.run("$('wide').hidden") == name.startswith("desktop"), name
                for number, top in enumerate(["html", "#plot-title", "#table-title"], 1):
                    browser.photograph(shots / f"{name}-{number}.png", top)
            browser.open(PAGE)
            ready = browser.run("performance.getEntriesByType('navigation')[0].loadEventEnd")
            check_lookups(browser)
            check_cousins(browser, Path(scratch))
            check_table(browser)
            check_text_stays_text(browser, Path(scratch))
        finally:
            browser.session = {}
            browser.call("Browser.close")
            browser.process.wait()
    for event in browser.events:
        assert event.get("method") != "Runtime.exceptionThrown", event
        if event.get("method") == "Network.requestWillBeSent":
            assert event["params"]["request"]["url"].startswith(("file:", "data:")), event
    print(f"The page works, and was ready in {ready:.0f} ms. The screenshots are in {shots}.")


if __name__ == "__main__":
    main()
