"""The CNN's features beside 26 hand-made ones, each under the same scikit-learn MLP.

    python benchmarks/features_baseline.py FOLDER...

Devendran and others slide a window 9 pixels wide along a line and take 26 statistical and geometric features from
it. They do not list them, so the choice here is ours. The task is to name each character of held-out works, given
its place. The places come from aligning the transcription with the CNN's output, which favours the CNN.
"""

import sys
import time
from pathlib import Path

import numpy as np
from sklearn.metrics import precision_recall_fscore_support
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ocrprep.arrays import Array
from ocrprep.engines.cnn import Recogniser
from ocrprep.groundtruth.pairing import find_samples
from ocrprep.lines.ink import strip_ink
from ocrprep.lines.textline import FRAME
from ocrprep.pipeline.settings import Settings
from ocrprep.synthesis.lines import LineSample
from ocrprep.training.ctc import forced_frames
from ocrprep.training.holdout import hold_out, spread
from ocrprep.training.line_data import harvest

WINDOW = 9


def window_features(ink: Array, column: int) -> list[float]:
    window = np.pad(ink, [(0, 0), (2 * WINDOW, 2 * WINDOW)])[:, column + 2 * WINDOW - WINDOW // 2 :][:, :WINDOW] > 0.5
    ys, xs = np.nonzero(window) if window.any() else (np.array([len(ink) // 2]), np.array([WINDOW // 2]))
    densities = [*window.mean(axis=0), *window.reshape(4, -1).mean(axis=1), window.mean()]
    moments = [ys.mean(), xs.mean(), ys.std(), xs.std(), ((ys - ys.mean()) * (xs - xs.mean())).mean()]
    tops, bottoms = window.argmax(axis=0), window[::-1].argmax(axis=0)
    contours = [
        ys.min(),
        ys.max(),
        tops[-1] - tops[0],
        bottoms[-1] - bottoms[0],
        window[ys.min() : ys.max() + 1].mean(),
    ]
    return [*densities, *moments, *contours, np.diff(window, axis=0).sum(), np.diff(window, axis=1).sum()]


def examples(lines: list[LineSample], recogniser: Recogniser) -> tuple[dict[str, list[Array]], list[str]]:
    features: dict[str, list[Array]] = {"26 features": [], "26 features, 3 windows": [], "CNN features": []}
    characters: list[str] = []
    for sample in (line for line in lines if set(line.text) <= set(recogniser.alphabet)):
        ink = strip_ink(sample.line.cut(sample.image, recogniser.shape), recogniser.shape)
        codes = [recogniser.alphabet.index(character) + 1 for character in sample.text]
        learned = recogniser.network.run(ink, "features")
        for frame in forced_frames(np.array(codes), recogniser.network.probabilities(ink))[0].astype(int):
            windows = np.array([window_features(ink, frame * FRAME + FRAME // 2 + step) for step in (-6, 0, 6)])
            for rows, row in zip(features.values(), (windows[1], windows.ravel(), learned[frame]), strict=True):
                rows.append(row)
        characters += sample.text
    return features, characters


def main(folders: list[Path]) -> None:
    samples = [sample for folder in folders for sample in find_samples(folder).samples]
    sides = hold_out(samples, lambda sample: sample.image)[:2]
    found = ([harvest(sample, Settings()) for sample in spread(side, 900)] for side in sides)
    (training, wanted), (held_out, truth) = (
        examples([line for page in pages if page for line in page.lines], Recogniser()) for pages in found
    )
    print(f"{len(wanted)} characters to train on, {len(truth)} held out\n")
    print("| Input to the MLP | Accuracy | Precision | Recall | F | Seconds to train |\n|---|--:|--:|--:|--:|--:|")
    for name, rows in training.items():
        start = time.process_time()
        model = make_pipeline(StandardScaler(), MLPClassifier((256,), max_iter=30, random_state=0))
        named = model.fit(np.array(rows, np.float32), wanted).predict(np.array(held_out[name], np.float32))
        scores = precision_recall_fscore_support(truth, named, average="weighted", zero_division=0)[:3]
        cells = [f"{100 * score:.1f}" for score in (np.mean(named == np.array(truth)), *scores)]
        print(f"| {name} | {' | '.join(cells)} | {time.process_time() - start:.0f} |")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
