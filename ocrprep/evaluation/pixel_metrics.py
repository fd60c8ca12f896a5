"""How close a found ink mask is to the true one. Masks are boolean arrays, True for ink.

Every score is finite. A ratio with nothing to count, such as recall on a blank page, is perfect.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ocrprep.arrays import Array
from ocrprep.errors import InputError, unknown
from ocrprep.evaluation.pixel_metrics_weights import Weights, contour, skeleton, stroke_weights


def _share(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 100.0


def _harmonic(first: float, second: float) -> float:
    return 2 * first * second / (first + second) if first + second else 0.0


class Comparison:
    """Two masks, and what several metrics share, worked out once."""

    def __init__(self, truth: Array, found: Array, weights: Weights | None = None) -> None:
        if truth.dtype != bool or found.dtype != bool:
            raise TypeError("masks must be boolean arrays with True for ink, such as `bitmap < 128`")
        if truth.shape != found.shape:
            sizes = ("×".join(map(str, mask.shape[::-1])) for mask in (truth, found))
            raise InputError("the truth is {} pixels and the result is {}".format(*sizes))
        self.truth, self.found, self._weights = truth, found, weights
        self.hits = int(np.count_nonzero(truth & found))
        self.misses = int(np.count_nonzero(truth)) - self.hits
        self.extras = int(np.count_nonzero(found)) - self.hits
        self.errors = self.misses + self.extras
        self.blanks = truth.size - self.hits - self.errors
        self.precision = _share(self.hits, self.hits + self.extras)
        self.recall = _share(self.hits, self.hits + self.misses)
        self.specificity = _share(self.blanks, self.blanks + self.extras)
        self.accuracy = _share(self.hits + self.blanks, truth.size)

    @cached_property
    def skeleton(self) -> Array:
        return skeleton(self.truth)

    @cached_property
    def weights(self) -> Weights:
        return self._weights or stroke_weights(self.truth, self.skeleton)

    @cached_property
    def skeleton_recall(self) -> float:
        return _share(int(np.count_nonzero(self.skeleton & self.found)), int(np.count_nonzero(self.skeleton)))

    @cached_property
    def weighted_recall(self) -> float:
        weights = self.weights.recall
        return _share(weights[self.truth & self.found].sum(dtype=float), weights[self.truth].sum(dtype=float))

    @cached_property
    def weighted_precision(self) -> float:
        penalty = self.weights.precision[self.found & ~self.truth].sum(dtype=float)
        return _share(self.hits, self.hits + self.extras + penalty)

    def psnr(self) -> float:
        """Equal masks score as if half a pixel differed, so that means stay finite."""
        return 10 * math.log10(self.truth.size / max(self.errors, 0.5))

    def kappa(self) -> float:
        hits, misses, extras, blanks = self.hits, self.misses, self.extras, self.blanks
        spread = (hits + extras) * (extras + blanks) + (hits + misses) * (misses + blanks)
        return 2 * (hits * blanks - misses * extras) / spread if spread else 1.0

    def mcc(self) -> float:
        hits, misses, extras, blanks = self.hits, self.misses, self.extras, self.blanks
        spread = (hits + extras) * (hits + misses) * (blanks + extras) * (blanks + misses)
        return (hits * blanks - misses * extras) / math.sqrt(spread) if spread else float(not self.errors)

    def mpm(self) -> float:
        """Wrong pixels weigh as much as they lie far from the truth's contour, over the sum for all pixels."""
        outline = contour(self.truth)
        distance = cv2.distanceTransform((~outline).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
        if not (outline.any() and distance.any()):
            return self.errors / self.truth.size / 2
        return distance[self.truth != self.found].sum(dtype=float) / distance.sum(dtype=float) / 2

    def drd(self) -> float:
        """Each wrong pixel costs the true pixels around it that it now differs from, by reciprocal distance."""
        offsets = np.arange(-2, 3)
        distance = np.hypot(offsets[:, None], offsets)
        kernel = np.divide(1, distance, out=np.zeros((5, 5)), where=distance > 0)
        distortion = 0.0
        for colour, lost in ((self.truth, self.truth & ~self.found), (~self.truth, self.found & ~self.truth)):
            plane = np.ascontiguousarray(colour).view(np.uint8)
            near = cv2.filter2D(plane, cv2.CV_32F, kernel / kernel.sum(), borderType=cv2.BORDER_CONSTANT)
            distortion += near[lost].sum(dtype=float)
        rows, columns = (side // 8 for side in self.truth.shape)
        blocks = self.truth[: rows * 8, : columns * 8].reshape(rows, 8, columns, 8)
        ink = blocks.sum(axis=1, dtype=np.uint8).sum(axis=2)
        return distortion / max(1, int(np.count_nonzero((ink > 0) & (ink < 64))))


@dataclass(frozen=True)
class Metric:
    label: str
    measure: Callable[[Comparison], float]
    higher_is_better: bool = True
    decimals: int = 3


METRICS = {
    "f_measure": Metric("F-measure", lambda c: _harmonic(c.precision, c.recall)),
    "precision": Metric("Precision", lambda c: c.precision),
    "recall": Metric("Recall", lambda c: c.recall),
    "accuracy": Metric("Accuracy", lambda c: c.accuracy),
    "specificity": Metric("Specificity", lambda c: c.specificity),
    "misclassification": Metric("Misclassification error", lambda c: 100 - c.accuracy, False),
    "psnr": Metric("PSNR", Comparison.psnr),
    "nrm": Metric("NRM", lambda c: 1 - (c.recall + c.specificity) / 200, False, 4),
    "mpm": Metric("MPM", Comparison.mpm, False, 6),
    "drd": Metric("DRD", Comparison.drd, False, 4),
    "kappa": Metric("Cohen's kappa", Comparison.kappa, decimals=4),
    "mcc": Metric("MCC", Comparison.mcc, decimals=4),
    "skeleton_pseudo_recall": Metric("Skeleton pseudo-recall", lambda c: c.skeleton_recall),
    "skeleton_pseudo_f": Metric("Skeleton pseudo-F", lambda c: _harmonic(c.precision, c.skeleton_recall)),
    "weighted_pseudo_recall": Metric("Weighted pseudo-recall", lambda c: c.weighted_recall),
    "weighted_pseudo_precision": Metric("Weighted pseudo-precision", lambda c: c.weighted_precision),
    "weighted_pseudo_f": Metric("Weighted pseudo-F", lambda c: _harmonic(c.weighted_precision, c.weighted_recall)),
}


def pixel_metrics(
    truth: Array, found: Array, weights: Weights | None = None, names: Iterable[str] | None = None
) -> dict[str, float]:
    """Every metric, or those named. Without DIBCO's weights, the weighted ones compute theirs from the truth."""
    chosen = list(METRICS if names is None else names)
    for name in chosen:
        if name not in METRICS:
            raise unknown("pixel metric", name, METRICS, otherwise=f"choose from {', '.join(METRICS)}")
    comparison = Comparison(truth, found, weights)
    return {name: float(METRICS[name].measure(comparison)) for name in chosen}


def f_measure(truth: Array, found: Array) -> float:
    """In percent."""
    return METRICS["f_measure"].measure(Comparison(truth, found))
