"""Binarizers that sort the pixels of the flattened page into two clusters.

Ours, for all three: a pixel is its level and the mean of its 3×3 neighbourhood; the centres are fitted to a seeded
sample, starting from Otsu's classes. They need a few lines each, and importing scikit-learn takes seconds.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated

import cv2
import numpy as np

from ocrprep.arrays import Array, Bitmap, Gray
from ocrprep.imaging.histogram import above
from ocrprep.imaging.paper import flattened
from ocrprep.methods.binarizers.classical import classical, tones
from ocrprep.methods.filters.cleanup import deghost
from ocrprep.methods.parameters import Range, Seed, Window

# From points, their weights, their distances to the two centres, and those centres, to new centres.
Update = Callable[[Array, Array, Array, Array], Array]
SAMPLES = 4000  # from each of Otsu's classes, so that a page with little ink is sampled as well as a full one
NEIGHBOURHOOD_WEIGHT = 0.5
MOST_ROUNDS = 50
SETTLED = 0.05  # grey levels; centres that move less no longer change the bitmap
MEDOID_CANDIDATES = 16  # trying every member would take time in the square of their number


def _means(points: Array, counts: Array, distances: Array, centres: Array) -> Array:
    return _weighted_means(points, counts * (distances == distances.min(axis=0)))


def _fuzzy_means(points: Array, counts: Array, distances: Array, centres: Array, fuzziness: float = 2) -> Array:
    closeness = (distances.min(axis=0) / distances) ** (2 / (fuzziness - 1))
    return _weighted_means(points, counts * (closeness / closeness.sum(axis=0)) ** fuzziness)


def _medoids(points: Array, counts: Array, distances: Array, centres: Array) -> Array:
    """Of each cluster's members nearest its median, the one with the least total distance to the rest."""
    medoids = centres.copy()
    for cluster, members in enumerate(distances == distances.min(axis=0)):
        if members.any():
            own = points[members]
            candidates = own[np.argsort(_distances(own, np.median(own, axis=0)[None])[0])[:MEDOID_CANDIDATES]]
            medoids[cluster] = candidates[(_distances(own, candidates) @ counts[members]).argmin()]
    return medoids


def _weighted_means(points: Array, weights: Array) -> Array:
    weights = weights + 1e-12
    return weights @ points / weights.sum(axis=1, keepdims=True)


def _distances(points: Array, centres: Array) -> Array:
    return np.hypot(points[:, 0] - centres[:, :1], points[:, 1] - centres[:, 1:]) + 1e-6


def _cluster(flat: Gray, seed: int, updates: Sequence[Update]) -> list[Bitmap]:
    """One bitmap for each way of updating the centres."""
    start = above(flat, tones(flat).threshold)
    if start.all() or not start.any():
        return [start] * len(updates)
    around = cv2.blur(flat, (3, 3))
    random = np.random.default_rng(seed)
    ink = np.flatnonzero(start.ravel() == 0)
    anywhere = random.integers(flat.size, size=SAMPLES)
    drawn = np.concatenate([random.choice(ink, SAMPLES), anywhere[start.ravel()[anywhere] > 0]])
    counts = np.where(np.arange(len(drawn)) < SAMPLES, len(ink), flat.size) / SAMPLES  # pixels that a point stands for
    points = np.column_stack([flat.ravel()[drawn], around.ravel()[drawn] * NEIGHBOURHOOD_WEIGHT])
    bitmaps = []
    for update in updates:
        centres = _weighted_means(points, np.array([start.ravel()[drawn] == shade for shade in (0, 255)]))
        for _ in range(MOST_ROUNDS):
            previous, centres = centres, update(points, counts, _distances(points, centres), centres)
            if np.abs(centres - previous).max() < SETTLED:
                break
        # The nearer centre, and the higher membership, is on one side of a straight line.
        normal = (centres[1] - centres[0]) / (np.abs(centres[1] - centres[0]).sum() + 1e-9)
        side = cv2.addWeighted(
            flat, normal[0], around, normal[1] * NEIGHBOURHOOD_WEIGHT, 128 - normal @ centres.mean(axis=0)
        )
        bitmaps.append(above(side, 127))
    return bitmaps


@classical(family="clustering", paper="Jana et al. 2017")
def kmeans(gray: Gray, window: Window = None, seed: Seed = 0) -> Bitmap:
    """k-means on the flattened page."""
    return _cluster(flattened(gray, window), seed, [_means])[0]


@classical(family="clustering", paper="Mondal et al. 2019")
def fcm(gray: Gray, window: Window = None, fuzziness: Annotated[float, Range(1.1, 5)] = 2, seed: Seed = 0) -> Bitmap:
    """Fuzzy c-means on the flattened page; then pieces with weak outlines are dropped."""
    flat = flattened(gray, window)
    return deghost(_cluster(flat, seed, [partial(_fuzzy_means, fuzziness=fuzziness)])[0], flat)


@classical(family="clustering", paper="Bera et al. 2021")
def ensemble(gray: Gray, window: Window = None, seed: Seed = 0) -> Bitmap:
    """The majority of k-means, fuzzy c-means and k-medoids on the flattened page, without its weakest pieces."""
    flat = flattened(gray, window)
    first, second, third = _cluster(flat, seed, [_means, _fuzzy_means, _medoids])
    return deghost(first & second | third & (first | second), flat)
