"""The runner of web-platform-tests, on a checkout whose harness is a few lines long."""

import subprocess
import sys

import pytest

from tests.support.nodes import ROOT

CHECKOUT = {
    "resources/testharness.js": """
        const results = [], harness = { status: 0 };
        let queue = Promise.resolve(), complete;
        function add_completion_callback(callback) { complete = callback; }
        function promise_test(body, name) {
          const result = { name, status: 2 };
          results.push(result);
          queue = queue.then(body).then(
            () => (result.status = 0),
            ({ message }) => Object.assign(result, { status: 1, message }));
        }
        function done() { queue.then(() => complete(results, harness)); }
        function timeout() { complete(results, harness); }
        addEventListener('error', ({ message }) => Object.assign(harness, { status: 1, message }));
    """,
    "interfaces/webnn.idl": "interface ML {};",
    "webnn/resources/utils.js": "const deviceType = location.search.slice(1);",
    "webnn/a/good.https.any.js": """// META: variant=?cpu
// META: variant=?gpu
// META: script=../resources/utils.js
        promise_test(async () => {
          new MLGraphBuilder(await navigator.ml.createContext({ deviceType }));
          (await (await fetch('/interfaces/webnn.idl')).text()).match(/ML/).length;
        }, 'passes');
    """,
    "webnn/b/bad.window.js": """
        promise_test(() => { throw new Error('as planned'); }, 'fails');
        promise_test(() => new Promise(() => {}), 'waits');
        missing();
    """,
    "webnn/b/crash.any.js": "process.exit(3);",
}


@pytest.fixture
def run_wpt(tmp_path):
    for name, text in CHECKOUT.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    command = [sys.executable, ROOT / "tools/run_wpt.py", tmp_path]
    return lambda *rest: subprocess.run([*command, *rest], capture_output=True, text=True)


def test_counts_and_every_failure_are_printed(run_wpt):
    result = run_wpt()
    assert [line.rstrip() for line in result.stdout.splitlines()] == [
        "webnn/a/good.https.any.js?cpu: 1 of 1",
        "webnn/b/bad.window.js: 0 of 3",
        "  FAIL fails: as planned",
        "  TIMEOUT waits:",
        "  ERROR (the file as a whole): ReferenceError: missing is not defined",
        "webnn/b/crash.any.js: 0 of 1",
        "  CRASH (the file as a whole): exit code 3:",
        "",
        "webnn/a/: 1 of 1",
        "webnn/b/: 0 of 4",
        "Passed 1 of 5",
    ]
    assert result.returncode == 1


def test_a_filter_picks_files(run_wpt):
    result = run_wpt("good")
    assert (result.returncode, result.stdout.splitlines()[-1]) == (0, "Passed 1 of 1")
    assert "has 'absent' in its path" in run_wpt("absent").stderr
