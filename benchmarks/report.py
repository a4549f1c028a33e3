"""Tables of results, and their place in the docs."""

import re
from dataclasses import dataclass, field
from pathlib import Path

PAGE = Path(__file__).resolve().parent.parent / "docs/performance.md"


@dataclass
class Table:
    header: list[str]
    rows: list[list[str]] = field(default_factory=list)

    def add(self, *cells: str) -> None:
        self.rows.append(list(cells))
        print(" | ".join(cells), flush=True)

    def __str__(self) -> str:
        lines = [self.header, ["---"] * len(self.header), *self.rows]
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.2f} s"
    return f"{seconds * 1e3:.3g} ms" if seconds >= 1e-3 else f"{seconds * 1e6:.3g} µs"


def ratio(ours: float, theirs: float) -> str:
    return f"{ours / theirs:.2f}"


def publish(name: str, text: str) -> None:
    """Replaces what stands between the page's two comments with this name."""
    section = re.compile(rf"(?<=<!-- {name} -->\n).*?(?=<!-- /{name} -->)", re.DOTALL)
    PAGE.write_text(section.sub(lambda _: f"\n{text}\n\n", PAGE.read_text("utf-8")), "utf-8")


def draw_chart(speedups: dict[str, dict[str, float]]) -> None:
    """For each workload, a bar for each language."""
    import matplotlib.pyplot as plt

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "webnn"})
    figure, axes = plt.subplots(figsize=(8, 1 + 0.36 * len(speedups)), layout="constrained")
    for shift, language in ((-0.2, "Python"), (0.2, "Node")):
        widths = [each[language] for each in speedups.values()]
        bars = axes.barh([i + shift for i in range(len(widths))], widths, 0.4, label=language)
        axes.bar_label(bars, fmt="%.2f", fontsize=7, padding=2)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_yticks(range(len(speedups)), list(speedups))
    axes.set_xlabel("Times as fast as the fastest of ONNX Runtime and OpenVINO")
    axes.invert_yaxis()
    axes.legend()
    figure.savefig(PAGE.with_suffix(".svg"), metadata={"Date": None})
