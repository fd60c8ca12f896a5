"""Generated lines in many typefaces and scripts, which fine-tuning mixes in so that the model forgets none of them."""

import json
import random
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from ocrprep.runtime.model_folder import shipped
from ocrprep.synthesis.lines import LineMaker, LineSample
from ocrprep.training.line_data import centred, excerpt

_LINES, _SIZE = 3000, 14
_ROWS, _COLUMNS = 250, 4096  # of each picture that the lines are packed into
_INDEX = "rehearsal.json"


def write_rehearsal(maker: LineMaker, folder: Path) -> None:
    rng, height = random.Random(0), round(3.5 * _SIZE)
    samples = (maker.make(rng) for _ in range(_LINES))
    cut = [excerpt(sample.image, sample.line, sample.text, _SIZE) for sample in samples]
    strip = np.hstack([sample.image for sample in cut])
    rows = np.pad(strip, [(0, 0), (0, -strip.shape[1] % _COLUMNS)], "edge").reshape(height, -1, _COLUMNS).swapaxes(0, 1)
    for number, start in enumerate(range(0, len(rows), _ROWS)):
        _, data = cv2.imencode(
            ".webp", rows[start : start + _ROWS].reshape(-1, _COLUMNS), [cv2.IMWRITE_WEBP_QUALITY, 35]
        )
        (folder / f"rehearsal-{number}.webp").write_bytes(data.tobytes())
    index = [(sample.image.shape[1], sample.text) for sample in cut]
    (folder / _INDEX).write_text(json.dumps(index, ensure_ascii=False), encoding="utf-8")


@lru_cache
def rehearsal_lines() -> list[LineSample]:
    folder, height = shipped("recogniser"), round(3.5 * _SIZE)
    widths, texts = zip(*json.loads((folder / _INDEX).read_bytes()), strict=True)
    files = sorted(folder.glob("rehearsal-*.webp"))
    pictures = [np.asarray(cv2.imdecode(np.fromfile(file, np.uint8), cv2.IMREAD_GRAYSCALE)) for file in files]
    strip = np.hstack(list(np.vstack(pictures).reshape(-1, height, _COLUMNS)))
    images = np.split(strip, np.cumsum(widths), axis=1)
    return [centred(np.ascontiguousarray(image), _SIZE, text) for image, text in zip(images, texts, strict=False)]
