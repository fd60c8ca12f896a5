"""White paper and dark ink, with every pixel left where it is."""

import cv2
import numpy as np

from ocrprep.arrays import Array, Gray
from ocrprep.binarizers.learned import ink_chance
from ocrprep.paper import enlarge, flattened
from ocrprep.textsize import odd, reduce


def cleaned(gray: Gray, size: float, device: str = "auto") -> Gray:
    """Without shadows, stains, show-through and borders, and with faint ink restored. `size` is the text's."""
    if not cv2.countNonZero(cv2.inRange(gray, np.array(1), np.array(254))) and gray.mean() > 128:
        return _without_borders(gray, size)
    chance = ink_chance(gray, None, device)
    sure = cv2.threshold(chance, 200, 255, cv2.THRESH_BINARY)[1]
    window = odd(1.2 * size, least=15)
    darkness = ~flattened(gray, window)
    # White letters on black have no darkness; the network's own picture of them stands in.
    ink, lit = _local_mean(darkness, sure, size), _local_mean(~flattened(~gray, window), sure, size)
    restored = cv2.divide(darkness, np.maximum(ink, 8), scale=215)
    restored = cv2.multiply(
        restored, cv2.blur(cv2.dilate(chance, np.ones((2, 2), np.uint8)), (2, 2), anchor=(0, 0)), scale=1 / 255
    )
    return ~np.where(lit > ink, chance, cv2.addWeighted(restored, 0.7, chance, 0.3, 0))


def _local_mean(values: Gray, where: Gray, size: float) -> Gray:
    """The mean of the values under the ink within about a letter's distance."""
    factor = max(1, round(size / 4))
    sums, shares = (cv2.blur(reduce(plane, factor).astype(np.float32), (5, 5)) for plane in (values & where, where))
    overall = float(sums.sum()) * 255 / max(float(shares.sum()), 1)
    return enlarge(cv2.convertScaleAbs((255 * sums + 3 * overall) / (shares + 3)), values)


def _without_borders(bitmap: Gray, size: float) -> Gray:
    """A page that is already bitonal loses only the large black areas that touch its edge."""
    labels: Array
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(~bitmap)
    border = np.zeros(len(boxes), bool)
    border[labels[[0, -1]]] = border[labels[:, [0, -1]]] = True
    border &= boxes[:, 2:4].max(axis=1) > 8 * size
    return np.where(border[labels], 255, bitmap).astype(np.uint8) if border[1:].any() else bitmap
