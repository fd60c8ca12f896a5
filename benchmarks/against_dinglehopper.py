"""Compare character and word error with dinglehopper's, in value and in time.

    python benchmarks/against_dinglehopper.py PAGES [--characters 2000 200000]

The transcriptions below PAGES are joined and cut to each length, and one character in twenty is changed.
dinglehopper 0.11.0 needs multimethod 1.10.
"""

import argparse
import random
import time
from pathlib import Path

import dinglehopper

from ocrprep.groundtruth.text import read_text
from ocrprep.text import metrics as text_metrics


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pages", type=Path)
    parser.add_argument("--characters", type=int, nargs="+", default=[2000, 200_000])
    options = parser.parse_args()
    corpus = "\n".join(map(read_text, sorted(options.pages.rglob("*.gt.txt"))))
    rng = random.Random(0)
    for length in options.characters:
        truth = (corpus * (length // len(corpus) + 1))[:length]
        found = "".join(
            rng.choice(["", each * 2, rng.choice(truth)]) if rng.random() < 0.05 else each for each in truth
        )
        for name, module, scale in (("ocrprep", text_metrics, 1), ("dinglehopper", dinglehopper, 100)):
            times = []
            for _ in range(2):
                start = time.perf_counter()
                cer, wer = module.character_error_rate(truth, found), module.word_error_rate(truth, found)
                times.append(time.perf_counter() - start)
            print(f"{length:>8} {name:13} CER {scale * cer:.6f}  WER {scale * wer:.6f}  {1000 * min(times):8.1f} ms")


if __name__ == "__main__":
    main()
