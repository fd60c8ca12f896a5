"""Intervals, ties and rank correlations over a collection's pages."""

from functools import cache
from itertools import product

import numpy as np
from scipy.special import stdtrit

from ocrprep.arrays import Array

RESAMPLES = 2000


def bootstrap_interval(scores: Array) -> tuple[float, float]:
    """The middle 95% of the means of resampled pages. Seeded, so that each method meets the same resamples."""
    rng = np.random.default_rng(0)
    means = np.concatenate([rng.choice(scores, (100, len(scores))).mean(axis=1) for _ in range(RESAMPLES // 100)])
    low, high = np.percentile(means, [2.5, 97.5])
    return float(low), float(high)


def differ(first: Array, second: Array) -> bool:
    """Whether the gaps between two methods' scores on the same pages tell them apart at 5%.

    On a few pages, one disaster would hide a steady lead from a t-test, so the gaps' signs are flipped instead. That
    can never reach 5% on fewer than six pages, and is not needed on many.
    """
    gaps = first - second
    if len(gaps) < 2:
        return False
    if 6 <= len(gaps) <= 50:
        return bool(np.mean(np.abs(_signs(len(gaps)) @ gaps) >= abs(gaps.sum()) - 1e-9) < 0.05)
    return bool(abs(gaps.mean()) > stdtrit(len(gaps) - 1, 0.975) * gaps.std(ddof=1) / np.sqrt(len(gaps)) + 1e-9)


@cache
def _signs(count: int) -> Array:
    """Every way to flip that many signs, or a seeded sample of them."""
    if count <= 13:
        return np.array(list(product((1.0, -1.0), repeat=count)))
    return np.random.default_rng(0).choice((1.0, -1.0), (2**13, count))


def places(losses: Array) -> Array:
    """Ranks from 1 for the lowest; equal values share the better rank."""
    return np.searchsorted(np.sort(losses), losses) + 1


def spearman(first: Array, second: Array) -> float | None:
    """The rank correlation, or None for fewer than three pairs or a side that is constant."""
    ranks = [places(side) - places(-side) for side in (first, second)]  # centred, with ties at their mean
    if len(first) < 3 or not all(side.any() for side in ranks):
        return None
    return float(np.corrcoef(np.array(ranks, float))[0, 1])
