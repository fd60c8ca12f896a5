"""Processor time and peak memory of every classical method as the page grows. Linux only.

    python benchmarks/methods_scaling.py PAGE [NAME ...] [--megapixels 1 10 100]

PAGE is tiled to each size. Each figure comes from a fresh process on one thread, after a warm-up.
"""

import argparse
import multiprocessing
import re
import time
from pathlib import Path

from timing import chain_for, tiled_page

from ocrprep.methods import registry
from ocrprep.methods.chain import Chain
from ocrprep.runtime.threads import limit_threads


def kilobytes(field: str) -> int:
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def measure(chain: Chain, path: Path, megapixels: float) -> str:
    page = tiled_page(path, megapixels)
    Path("/proc/self/clear_refs").write_text("5")  # restarts the record of peak memory
    before, start = kilobytes("VmRSS"), time.process_time()
    chain.apply(page)
    seconds, peak = time.process_time() - start, kilobytes("VmHWM") - before
    return f"{seconds / page.size * 1e9:.1f} ms/MP, {peak * 1024 / page.size:.0f} B/px"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("page", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--megapixels", type=float, nargs="+", default=[1, 10, 100])
    options = parser.parse_args()
    limit_threads(1)
    print("| Method |", " | ".join(f"{size:g} MP" for size in options.megapixels), "|")
    for method in [*registry.methods("filter"), *registry.methods("binarizer"), *registry.methods("post")]:
        if method.family in ("learned", "chooser", "baseline") or method.name not in (options.names or [method.name]):
            continue
        chain = chain_for(method)
        chain.apply(tiled_page(options.page, 0.3))
        with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
            cells = [pool.apply(measure, (chain, options.page, size)) for size in options.megapixels]
        print(f"| `{method.name}` |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
