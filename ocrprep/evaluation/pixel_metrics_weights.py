"""The stroke-distance weights of the pseudo metrics (Ntirogiannis, Gatos and Pratikakis 2013)."""

import gzip
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from ocrprep.arrays import Array
from ocrprep.errors import InputError
from ocrprep.imaging.contrast import CROSS, SQUARE


@dataclass(frozen=True)
class Weights:
    recall: Array  # on ink: 0 at the contour, summing to 1 across a stroke
    precision: Array  # on paper: the cost of false ink beyond 1, from 0 to 2


def read_weights(recall: Path, precision: Path, shape: tuple[int, ...]) -> Weights:
    """DIBCO's `_RWeights.dat` and `_PWeights.dat` files, gzipped or not, for a truth of that shape."""
    return Weights(_read(recall, shape), _read(precision, shape))


def _read(path: Path, shape: tuple[int, ...]) -> Array:
    try:
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        numbers = np.array(content.split(), float)
    except (OSError, EOFError, ValueError) as error:
        raise InputError(f"{path}: cannot be read as a list of weights ({error})") from error
    if numbers.size != shape[0] * shape[1]:
        raise InputError(f"{path}: holds {numbers.size} weights, and the truth has {shape[0] * shape[1]} pixels")
    if not (np.isfinite(numbers) & (numbers >= 0)).all():
        raise InputError(f"{path}: weights must be finite and not negative")
    return numbers.reshape(shape)


def skeleton(ink: Array) -> Array:
    from skimage.morphology import skeletonize

    return skeletonize(ink)


def contour(ink: Array) -> Array:
    """Ink with paper, or the image's edge, on one of its four sides."""
    inner = cv2.erode(ink.astype(np.uint8), CROSS, borderType=cv2.BORDER_CONSTANT, borderValue=(0,))
    return ink & (inner == 0)


def stroke_weights(truth: Array, middles: Array) -> Weights:
    """Weights from the truth and its skeleton. They follow the paper, but not DIBCO's program to the pixel."""
    if not middles.any():
        return Weights(truth.astype(np.float32), np.zeros(truth.shape, np.float32))
    outline = contour(truth)
    distance, nearest_outline = _nearest(outline)
    depth = np.maximum(distance, middles) * truth
    depth += middles & (cv2.morphologyEx(depth, cv2.MORPH_GRADIENT, CROSS) == 0)  # a level ridge gets a crest

    # Across a stroke the depths run 1 … d … 1, which sums to d², or 1 … d, d … 1, which sums to d(d + 1).
    # As in DIBCO's files, a stroke of three pixels counts as one of four.
    from_middle, nearest_middle = _nearest(middles)
    radius, owners = depth[middles], nearest_middle[truth]
    beside = (np.maximum(from_middle[truth], 1) >= radius[owners]) & (distance[truth] > 0)
    half_width = radius + (np.bincount(owners, beside, len(radius)) > 0)
    sums = np.zeros(truth.shape, np.float32)
    sums[middles] = radius * half_width
    widest = np.where(middles, sums, cv2.dilate(sums, SQUARE))  # of equally near middles, the widest counts
    recall = np.zeros(truth.shape, np.float32)
    recall[truth] = np.minimum(depth[truth] / np.maximum((radius * half_width)[owners], widest[truth]), 1)

    # False ink costs more up to a stroke's width from its component, and most where it would join two of them.
    count, components = cv2.connectedComponents(truth.astype(np.uint8))
    lengths = np.maximum(np.bincount(components[middles], minlength=count), 1)
    widths = 2 * (np.bincount(components[middles], half_width, count) // lengths).astype(np.float32)
    territory: Array = components[outline][nearest_outline]
    stroke_width = widths[territory]
    near = ~truth & (distance <= stroke_width)
    frontier = near & (cv2.morphologyEx(territory.astype(np.float32), cv2.MORPH_GRADIENT, CROSS) > 0)
    scale = stroke_width[near]
    if frontier.any():
        from_frontier, nearest_frontier = _nearest(frontier)
        gap = distance[frontier][nearest_frontier[near]]
        scale = np.where(from_frontier[near] + distance[near] <= scale, np.minimum(gap, scale), scale)
    precision = np.zeros(truth.shape, np.float32)
    precision[near] = np.minimum(distance[near] / scale, 2)
    return Weights(recall, precision)


def _nearest(marks: Array) -> tuple[Array, Array]:
    """Each pixel's chessboard distance to the nearest mark, and that mark's place in `image[marks]`."""
    distance, labels = cv2.distanceTransformWithLabels(
        (~marks).astype(np.uint8), cv2.DIST_C, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    return distance, labels - 1
