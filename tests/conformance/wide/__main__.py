"""Checks random graphs against float64. WEBNN_ENGINE chooses the engine."""

import argparse
import sys
import textwrap
import time

from tests.conformance.wide.bulk import reports
from tests.conformance.wide.graphs import listing, random_graph


def main():
    parser = argparse.ArgumentParser("python -m tests.conformance.wide", description=__doc__)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int, nargs="?", default=1)
    parser.add_argument("--megabytes", type=int, default=2000, help="the cap on resident memory")
    parser.add_argument("--list", action="store_true", help="print the graphs, and run nothing")
    arguments = parser.parse_args()
    seeds = range(arguments.first, arguments.first + arguments.count)
    if arguments.list:
        print("\n\n".join(listing(*random_graph(seed)) for seed in seeds))
        return 0
    failed, start = [], time.monotonic()
    for done, (seed, report) in enumerate(reports(seeds, arguments.megabytes), 1):
        if report:
            failed.append(seed)
            print(f"seed {seed}: {textwrap.indent(report, '    ').lstrip()}\n", flush=True)
        if done % 1000 == 0 or done == len(seeds):
            pace = (time.monotonic() - start) / done * 1000
            print(f"{len(failed)} of {done} failed, at {pace:.0f} ms a graph", flush=True)
    if failed:
        print("Failed seeds:", *failed)
    return int(bool(failed))


sys.exit(main())
