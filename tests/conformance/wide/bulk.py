"""Runs many seeds in worker processes, so that a crash, a hang or a leak costs only one seed."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time

import psutil

import webnn
from tests.conformance.wide.check import report
from tests.conformance.wide.graphs import listing, random_graph
from tests.support.nodes import ROOT


def _watch(worker, progress, megabytes, seconds):
    """Kills a worker that passes a limit. Threads reserve too much address space to cap that."""
    process = psutil.Process(worker.pid)
    while worker.poll() is None:
        try:
            if process.memory_info().rss > megabytes * 2**20:
                progress["cause"] = f"its memory passed {megabytes} MB"
        except psutil.NoSuchProcess:
            return
        if time.monotonic() - progress["time"] > seconds:
            progress["cause"] = f"it gave no result in {seconds} s"
        if "cause" in progress:
            worker.kill()
        time.sleep(0.02)


def reports(seeds, megabytes=2000, seconds=120):
    """Each seed of a range, with its report."""
    while seeds:
        command = [sys.executable, "-m", __spec__.name, str(seeds.start), str(seeds.stop)]
        # NumPy's threads would only contend with ours.
        options = {"cwd": ROOT, "env": os.environ | {"OPENBLAS_NUM_THREADS": "1"}, "text": True}
        progress = {"time": time.monotonic()}
        with (
            tempfile.TemporaryFile("w+", errors="replace") as errors,
            subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, **options) as worker,
        ):
            limits = (worker, progress, megabytes, seconds)
            threading.Thread(target=_watch, args=limits, daemon=True).start()
            for line in worker.stdout:
                progress["time"] = time.monotonic()
                yield seeds[0], json.loads(line)
                seeds = seeds[1:]
            status = worker.wait()
            errors.seek(0)
            cause = progress.get("cause", f"its exit code is {status}")
            death = f"the worker died: {cause}\n{errors.read()[-3000:]}".strip()
        if seeds:
            yield seeds[0], f"{death}\n{listing(*random_graph(seeds[0]))}"
            seeds = seeds[1:]
        elif status:
            raise RuntimeError(f"after the last graph, {death}")


if __name__ == "__main__":
    context = webnn.create_context()
    for seed in range(*map(int, sys.argv[1:])):
        print(json.dumps(report(context, seed)), flush=True)
