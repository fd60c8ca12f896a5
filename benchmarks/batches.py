"""Start-up, scaling, memory and the cost of each format, measured on whole processes. Linux only.

python benchmarks/batches.py DATA [startup] [scaling] [peak] [growth] [book] [formats]

DATA holds pages/books, pages/roman and pages/typed. With no names, everything is measured.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import psutil
from PIL import Image
from timing import best_seconds

import ocrprep
from ocrprep.formats import FORMATS, render
from ocrprep.sources import load_image
from ocrprep.sources.kinds import IMAGE_NAME
from ocrprep.synthesis import plain_page

COMMAND = [sys.executable, "-m", "ocrprep"]
A4 = (2480, 3508)


def pages(data: Path, *sets: str) -> list[Path]:
    return [
        path for name in sets for path in sorted((data / "pages" / name).iterdir()) if IMAGE_NAME.fullmatch(path.name)
    ]


def fastest(action: Callable[[], object], repeats: int) -> float:
    return best_seconds([action], repeats)[0]


def read_afresh(inputs: Sequence[Path], prefix: Sequence[str] = ()) -> None:
    with tempfile.TemporaryDirectory() as output:
        subprocess.run([*prefix, *COMMAND, "run", *inputs, "-o", output], check=True)


def watched(arguments: Sequence[str | Path], look: Callable[[list[psutil.Process]], None]) -> None:
    """Run a batch, and show `look` the parent and its workers ten times a second."""
    process = psutil.Popen([*COMMAND, "run", *arguments])
    while process.poll() is None:
        try:
            look([process, *process.children()])
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.1)
    if process.returncode:
        sys.exit("the batch failed")


def peak_megabytes(process: psutil.Process) -> float:
    try:
        return int(Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
    except (OSError, IndexError):  # it has just ended
        return 0


def startup(data: Path, folder: Path) -> None:
    seconds = fastest(partial(subprocess.run, [*COMMAND, "--help"], check=True, capture_output=True), 5)
    print(f"--help: {seconds:.2f} s")
    Image.fromarray(plain_page("word")).save(folder / "word.png")
    print(f"one word: {fastest(partial(read_afresh, [folder / 'word.png']), 5):.2f} s")


def scaling(data: Path, folder: Path) -> None:
    inputs, cores = pages(data, "books", "roman", "typed"), sorted(os.sched_getaffinity(0))
    pinned = [["taskset", "-c", ",".join(map(str, cores[:count]))] for count in (1, 2)]
    one, two = best_seconds([partial(read_afresh, inputs, prefix=prefix) for prefix in pinned], 2)
    print(f"{len(inputs)} pages: {one:.2f} s on one core, {two:.2f} s on two: {one / two:.2f} times as fast")


def peak(data: Path, folder: Path) -> None:
    for number, path in enumerate(pages(data, "roman")[:6]):
        Image.fromarray(load_image(path)).convert("RGB").resize(A4).save(folder / f"{number}.jpg", dpi=(300, 300))
    peaks: list[float] = []
    watched([folder, "-o", folder / "out", "-j2"], lambda family: peaks.extend(map(peak_megabytes, family[1:])))
    print(f"A4 colour pages at 300 dpi: {max(peaks):.0f} MB a worker at the peak")


def small_page(number: int) -> Image.Image:
    return Image.fromarray(plain_page(f"Page {number} of the register" + "\nand one more line" * (number % 3), size=24))


def growth(data: Path, folder: Path) -> None:
    for number in range(2050):
        small_page(number).save(folder / f"{number}.png")
    found: dict[int, float] = {}

    def look(family: list[psutil.Process]) -> None:
        for count in {200, 2000} - found.keys():
            if (folder / "out" / f"{count}.txt").exists():
                found[count] = sum(process.memory_info().rss for process in family) / 1e6

    arguments: list[str | Path] = [folder, "-o", folder / "out", "-j2"]
    watched(arguments, look)
    change = 100 * (found[2000] / found[200] - 1)
    print(f"all processes: {found[200]:.0f} MB after 200 pages, {found[2000]:.0f} MB after 2,000 ({change:+.1f}%)")
    again = fastest(partial(subprocess.run, [*COMMAND, "run", *arguments], check=True), 1)
    print(f"finding 2,050 outputs up to date: {again:.2f} s")


def book(data: Path, folder: Path) -> None:
    first, *rest = (small_page(number) for number in range(500))
    first.save(folder / "book.pdf", save_all=True, append_images=rest, resolution=200)
    peaks: list[float] = []
    arguments: list[str | Path] = [folder / "book.pdf", "-o", folder / "searchable.pdf", "-j2"]
    seconds = fastest(partial(watched, arguments, lambda family: peaks.extend(map(peak_megabytes, family))), 1)
    print(f"a PDF of 500 small pages made searchable: {seconds:.1f} s, {max(peaks):.0f} MB in the largest process")


def formats(data: Path, folder: Path) -> None:
    path = pages(data, "typed")[2]
    document = ocrprep.read(path)
    print(f"{path.name}, {len(document.pages[0].words)} words:")
    for format in FORMATS:
        print(f"  {format}: {1000 * fastest(partial(render, document, format, source=path), 3):.1f} ms")


def main() -> None:
    measures = {measure.__name__: measure for measure in (startup, scaling, peak, growth, book, formats)}
    if len(sys.argv) < 2 or not measures.keys() >= set(sys.argv[2:]):
        sys.exit(__doc__)
    for name in sys.argv[2:] or measures:
        with tempfile.TemporaryDirectory() as folder:
            measures[name](Path(sys.argv[1]), Path(folder))


if __name__ == "__main__":
    main()
