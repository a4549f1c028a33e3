"""Runs the webnn/ files of a web-platform-tests checkout, unmodified, against the Node package."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urljoin

HOST = Path(__file__).with_name("wpt_host.mjs")
# What the project's own server redirects.
ALIASES = {"/resources/WebIDLParser.js": "/resources/webidl2/lib/webidl2.js"}
# In the order of testharness.js's numbers.
TEST_STATUSES = ["PASS", "FAIL", "TIMEOUT", "NOTRUN", "PRECONDITION_FAILED"]
HARNESS_STATUSES = ["OK", "ERROR", "TIMEOUT", "PRECONDITION_FAILED"]
WHOLE_FILE = "(the file as a whole)"


@dataclass(frozen=True)
class Page:
    """One variant of a test file."""

    name: str
    title: str
    scripts: list[Path]


@dataclass(frozen=True)
class Result:
    name: str
    status: str
    message: str


def pages_of(checkout: Path, file: Path) -> Iterator[Page]:
    meta = re.findall(r"^//\s*META:\s*(\w+)=(.*?)\s*$", file.read_text("utf-8"), re.MULTILINE)
    name = file.relative_to(checkout).as_posix()
    urls = [urljoin(f"/{name}", value) for key, value in meta if key == "script"]
    scripts = [checkout / ALIASES.get(url, url).lstrip("/") for url in urls]
    for variant in [value for key, value in meta if key == "variant"] or [""]:
        if not re.search(r"\b[gn]pu\b", variant):
            yield Page(name + variant, dict(meta).get("title", file.name), [*scripts, file])


def find_pages(checkout: Path, wanted: str) -> list[Page]:
    files = sorted(checkout.glob("webnn/**/*.js"))
    tests = [file for file in files if file.name.endswith((".any.js", ".window.js"))]
    return [page for file in tests for page in pages_of(checkout, file) if wanted in page.name]


def parse_results(lines: list[str]) -> Iterator[Result]:
    for entry in map(json.loads, lines):
        message = entry.get("message") or ""
        if "name" in entry:
            yield Result(entry["name"], TEST_STATUSES[entry["status"]], message)
        elif entry["status"] != 0:
            yield Result(WHOLE_FILE, HARNESS_STATUSES[entry["status"]], message)


def run_page(checkout: Path, page: Page, node: str, timeout: float) -> list[Result]:
    with tempfile.NamedTemporaryFile("r", encoding="utf-8") as results:
        job = {
            "checkout": str(checkout),
            "url": f"https://web-platform.test/{page.name}",
            "title": page.title,
            "scripts": [str(script) for script in page.scripts],
            "results": results.name,
        }
        command = [node, "--expose-gc", str(HOST), json.dumps(job)]
        try:
            process = subprocess.run(command, capture_output=True, text=True, timeout=timeout)
        except subprocess.TimeoutExpired:
            return [Result(WHOLE_FILE, "TIMEOUT", f"still running after {timeout:g} s")]
        lines = results.readlines()
    if process.returncode != 0 or not lines:
        return [Result(WHOLE_FILE, "CRASH", f"exit code {process.returncode}: {process.stderr}")]
    return list(parse_results(lines))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, help="holds webnn/, resources/ and interfaces/")
    parser.add_argument("filter", nargs="?", default="", help="run only paths that contain this")
    parser.add_argument("--node", default="node", help="the Node executable")
    parser.add_argument("--timeout", type=float, default=120, help="seconds for each file")
    options = parser.parse_args()
    checkout = options.checkout.resolve()
    if not (checkout / "resources/testharness.js").is_file():
        parser.error(f"{checkout} has no resources/testharness.js")
    pages = find_pages(checkout, options.filter)
    if not pages:
        parser.error(f"no test in {checkout / 'webnn'} has {options.filter!r} in its path")

    passed: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for page in pages:
        results = run_page(checkout, page, options.node, options.timeout)
        failures = [result for result in results if result.status != "PASS"]
        print(f"{page.name}: {len(results) - len(failures)} of {len(results)}", flush=True)
        for failure in failures:
            print(f"  {failure.status} {failure.name}: {' '.join(failure.message.split())}")
        folder = page.name.partition("?")[0].rpartition("/")[0]
        passed[folder] += len(results) - len(failures)
        total[folder] += len(results)
    print()
    for folder in sorted(total):
        print(f"{folder}/: {passed[folder]} of {total[folder]}")
    print(f"Passed {passed.total()} of {total.total()}")
    return 0 if passed == total else 1


if __name__ == "__main__":
    sys.exit(main())
