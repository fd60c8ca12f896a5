"""Transcribed lines, from whatever form a collection's ground truth takes."""

import cv2
import numpy as np

from ocrprep.alphabet import label
from ocrprep.arrays import Gray
from ocrprep.document import Box
from ocrprep.layout.ink import line_in_outline
from ocrprep.layout.textline import StripShape, TextLine, straight_line
from ocrprep.synthesis.lines import LineSample


def excerpt(gray: Gray, line: TextLine, text: str) -> LineSample:
    """A line with enough of its surroundings to be cut again in many ways, so that the page can be let go."""
    body = min(max(line.size, 10), 18)
    height = round(3.5 * body)
    strip = line.cut(gray, StripShape(height, body, height / 2, stretch=1, margin=2 * body))
    return LineSample(strip, straight_line(2 * body, strip.shape[1] - 2 * body, height / 2, body), label(text))


def line_image(gray: Gray, text: str) -> LineSample | None:
    rim = len(gray)
    padded = cv2.copyMakeBorder(gray, rim, rim, rim, rim, cv2.BORDER_CONSTANT, value=[float(np.percentile(gray, 70))])
    line = line_in_outline(padded, Box(rim, rim, rim + gray.shape[1], 2 * rim).corners, [])
    return excerpt(padded, line, text) if line else None


def plausible(sample: LineSample) -> bool:
    """Whether the text could fill the line."""
    room = sample.line.length / sample.line.size
    return bool(sample.text) and 0.36 * len(sample.text) - 0.5 < room < 3 * len(sample.text) + 4
