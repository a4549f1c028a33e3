"""What graphs cost on each engine in memory, threads and time to the first result."""

import statistics

from benchmarks.probes import in_new_process, memory_cold_and_cached
from benchmarks.race import ENGINES
from benchmarks.report import Table, duration


def seconds_to_first_result(engine: str, operators: int) -> float:
    runs = (in_new_process("first_result", operators, engine=engine) for _ in range(3))
    return statistics.median(run["seconds"] for run in runs)


def column(engine: str) -> dict[str, str]:
    cold, cached = memory_cold_and_cached(engine)
    few, many = (seconds_to_first_result(engine, count) for count in (2000, 20_000))
    threads = in_new_process("threads_left", engine=engine)["threads"]
    return {
        "Resident memory over the weights' size, cold": f"{cold['first']:.2f}",
        "The same, from the disk cache": f"{cached['first']:.2f}",
        "What a second graph on the same weights adds": f"{cold['second']:.2f}",
        "2,000 mid-sized operators, to the first result": duration(few),
        "20,000 of them": duration(many),
        "Threads left by 300 destroyed graphs": f"{threads:.0f}",
    }


def by_engine() -> Table:
    columns = {engine: column(engine) for engine in ("auto", *ENGINES)}
    table = Table(["", *(f'`"{engine}"`' for engine in columns)])
    for row in columns["auto"]:
        table.add(row, *(cells[row] for cells in columns.values()))
    return table
