"""Measure the methods in the registry and rewrite the tables of docs/methods.md.

    python benchmarks/methods_table.py PIXELS [NAME ...]

PIXELS holds the folders hdibco2016 and dibco2017, with x.webp and x.gt.png for each page. With names, only those
methods are measured, and the other rows keep their figures.
"""

import argparse
import re
import time
from pathlib import Path

import numpy as np
from timing import chain_for, read_gray

from ocrprep.arrays import Array, Gray
from ocrprep.evaluation.pixel_metrics import f_measure
from ocrprep.methods import registry
from ocrprep.runtime.threads import limit_threads

MANUAL = Path(__file__).parents[1] / "docs" / "methods.md"
SETS = ("hdibco2016", "dibco2017")
FIGURES = ["F 2016", "F 2017", "ms/MP"]


def measure(method: registry.Method, sets: list[list[tuple[Gray, Array]]]) -> list[str]:
    chain = chain_for(method)
    chain.apply(sets[0][0][0])  # loads the kernels
    cells, seconds, pixels = [], 0.0, 0
    for pages in sets:
        scores = []
        for page, truth in pages:
            start = time.process_time()
            bitmap = chain.apply(page)
            seconds, pixels = seconds + time.process_time() - start, pixels + page.size
            scores.append(f_measure(truth, bitmap == 0))
        cells.append(f"{np.mean(scores):.1f}")
    cost = seconds / pixels * 1e9
    return [*cells, f"{cost:.{int(cost < 10)}f}"]


def row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pixels", type=Path)
    parser.add_argument("names", nargs="*")
    options = parser.parse_args()
    limit_threads(1)
    folders = [sorted((options.pixels / name).glob("*.webp")) for name in SETS]
    sets = [[(read_gray(path), read_gray(path.with_suffix(".gt.png")) < 128) for path in paths] for paths in folders]
    manual = MANUAL.read_text(encoding="utf-8")
    for kind in registry.KINDS:
        old = manual.partition(f"<!-- {kind} -->\n")[2].partition("<!-- end -->")[0]
        known = {name: cells.split(" | ") for name, cells in re.findall(r"^\| `(\S+)` \| (.*) \|$", old, re.MULTILINE)}
        measured = kind != "gray"
        heads = ["Name", *FIGURES, "Parameters", "Definition"] if measured else ["Name", "Definition"]
        table = row(heads) + row(["--:" if head in FIGURES else "---" for head in heads])
        for method in registry.methods(kind):
            cells = [f"`{method.name}`"]
            if measured:
                is_due = method.name != "none" and (method.name in options.names or not options.names)
                cells += measure(method, sets) if is_due else known.get(method.name, ["–"] * 3)[:3]
                cells.append(" ".join(f"`{p.name}={p.default_text}`" for p in method.parameters.values()))
            table += row([*cells, method.summary + (f" ({method.paper})" if method.paper else "")])
        manual = manual.replace(f"<!-- {kind} -->\n{old}", f"<!-- {kind} -->\n{table}")
    MANUAL.write_text(manual, encoding="utf-8")


if __name__ == "__main__":
    main()
