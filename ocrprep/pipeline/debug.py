"""Pictures of each stage, for --debug."""

from pathlib import Path

import cv2
import numpy as np

from ocrprep.arrays import Gray, Image
from ocrprep.document import Page
from ocrprep.lines.textline import TextLine
from ocrprep.runtime.atomic import write_atomically

_BLUE, _GREEN, _RED = (200, 90, 0), (40, 150, 0), (30, 30, 220)


def save_stages(folder: Path, stages: dict[str, Gray], lines: list[TextLine], page: Page) -> None:
    """Save each stage's image, then the last with the lines found, then the first with the order of those kept."""
    first, *_, last = stages.values()
    pictures = stages | {"lines": _with_lines(last, lines), "order": _with_order(first, page)}
    for number, (name, image) in enumerate(pictures.items(), 1):
        write_atomically(folder / f"{number}-{name}.png", cv2.imencode(".png", image)[1].tobytes())


def _with_lines(gray: Gray, lines: list[TextLine]) -> Image:
    image = cv2.cvtColor(gray, cv2.COLOR_GRAY2BGR)
    outlines = [line.outline(0.5, 0.5).round().astype(np.int32) for line in lines]
    return cv2.polylines(image, outlines, True, _GREEN, 1 + max(gray.shape) // 1200, cv2.LINE_AA)


def _with_order(gray: Gray, page: Page) -> Image:
    image, pen = cv2.cvtColor(gray, cv2.COLOR_GRAY2BGR), 1 + max(gray.shape) // 1200
    for block in page.blocks:
        cv2.rectangle(image, block.box[:2], block.box[2:], _BLUE, pen)
    for number, line in enumerate(page.lines, 1):
        cv2.polylines(image, [np.array(line.polygon, np.int32)], True, _GREEN, pen, cv2.LINE_AA)
        x, y = line.baseline[0]
        cv2.putText(image, str(number), (max(0, x - 22 * pen), y), cv2.FONT_HERSHEY_SIMPLEX, 0.45 * pen, _RED, pen)
    return image
