"""Binarizers that take their thresholds from the edges of strokes."""

from functools import partial
from typing import Annotated

import cv2
import numpy as np

from ocrprep.arrays import Array, Bitmap, Gray
from ocrprep.imaging.components import keep_labels, keep_seeded
from ocrprep.imaging.contrast import SQUARE, Gradient, grain, high_contrast, slopes, softness
from ocrprep.imaging.histogram import above, above_otsu
from ocrprep.imaging.paper import divided, enlarge, flattened, interpolated, paper_window
from ocrprep.imaging.text_size import MIN_CONTRAST, box, odd, stroke_width, text_size
from ocrprep.imaging.windows import Local, levels, local_mean, local_median, threshold
from ocrprep.methods.binarizers.classical import classical, keep_dark, tones
from ocrprep.methods.filters.cleanup import deghost, despeckle
from ocrprep.methods.parameters import Fraction, Range, Signed, Window
from ocrprep.runtime.tiling import in_tiles

Count = Annotated[int | None, Range(1, 10**9)]
BELOW_PAPER = 10  # grey levels; a sample that far below the fitted paper is ink, and is left out of the next fit
GHOST_STRENGTH = 0.3  # milder than `deghost`'s default, for methods that have already dropped the pale pieces
FAIR_LOW_EDGE = 0.38  # Canny's lower threshold, as a share of the upper


def edge_level(at: Local, needed: float, k: float) -> float:
    """The threshold from a window's edge pixels. With too few of them, only black is ink."""
    return at.mean + k * at.deviation if at.pixels >= needed else 0.0


@classical(family="edges", paper="Su, Lu and Tan 2010")
def su(gray: Gray, window: Window = None, edges: Count = None) -> Bitmap:
    """The mean plus half the deviation of the window's high-contrast pixels, where it has at least `edges` of them."""
    stroke = window / 5 if window else stroke_width(gray)
    window = window or odd(5 * stroke + 3)
    return threshold(gray, window, edge_level, edges or 2 * window, 0.5, mask=high_contrast(gray, stroke))


def _polynomial_rows(samples: Array, order: int) -> Array:
    """Fit each row, again and again without the samples that lie far from the last fit."""
    basis = np.polynomial.chebyshev.chebvander(np.linspace(-1, 1, samples.shape[1]), min(order, samples.shape[1] // 3))
    products = basis[:, :, None] * basis[:, None]
    weights = np.ones_like(samples)
    for _ in range(6):
        # einsum, unlike @, starts no threads of its own.
        normal, right = np.einsum("rs,sij->rij", weights, products), np.einsum("rs,si->ri", weights * samples, basis)
        fit = np.einsum("ri,si->rs", np.linalg.solve(normal, right[..., None])[..., 0], basis)
        weights = np.where(samples > fit - BELOW_PAPER, 1, 1e-3)
    return fit


def _polynomial_paper(gray: Gray, window: int, order: int) -> Gray:
    step = max(window // 3, max(gray.shape) // 128, 1)
    samples = local_median(np.ascontiguousarray(gray[::step, ::step]), 3).astype(float)
    fit = _polynomial_rows(_polynomial_rows(samples, order).T, order).T
    return enlarge(fit.clip(0, 255).round().astype(np.uint8), gray)


def _ridge_strength(gray: Gray, radius: int) -> Gray:
    """The sum of the horizontal and vertical differences, where either is a local maximum along its own direction."""
    differences, peaks = [], []
    taps = np.r_[-1.0, np.zeros(2 * radius - 1), 1.0]
    for shape in ((1, len(taps)), (len(taps), 1)):
        difference = cv2.convertScaleAbs(cv2.filter2D(gray, cv2.CV_16S, taps.reshape(shape)), alpha=0.5)
        differences.append(difference)
        peaks.append(difference == cv2.dilate(difference, np.ones(shape, np.uint8)))
    return cv2.add(differences[0], differences[1]) * (peaks[0] | peaks[1])


@classical(family="edges", paper="Lu, Su and Tan 2010")
def lu(gray: Gray, window: Window = None, order: Annotated[int, Range(0, 40)] = 10, k: Signed = 0.5) -> Bitmap:
    """Evens out the paper with polynomials along rows and then columns, and thresholds at the level of stroke edges.

    Ours: the order is fixed, the threshold lies k deviations above the edges' mean, and faint pieces are dropped.
    """
    size = text_size(gray)
    window = window or odd(3 * size.stroke + 3)
    flat = divided(gray, _polynomial_paper(gray, paper_window(size), order))
    edges = above_otsu(
        _ridge_strength(flat, round(softness(size.stroke))), least=max(MIN_CONTRAST / 2, 4 * min(grain(gray), 8))
    )
    bitmap = keep_dark(threshold(flat, window, edge_level, window, k, mask=edges), flat, tones(flat).threshold)
    return deghost(despeckle(bitmap, 4), flat, GHOST_STRENGTH)


@classical(family="edges", paper="Yanowitz and Bruckstein 1989; Yazid and Arof 2013")
def gradient(gray: Gray, edges: Fraction = 0.7, offset: Signed = 0.1) -> Bitmap:
    """A threshold surface through the page's levels at its edges; then pieces with weak outlines are dropped.

    Ours: the page is flattened first, the edges are Canny's, and the surface is filled in by a pyramid instead of
    by relaxation. `edges` and `offset` are shares of the page's strong gradients.
    """
    size = text_size(gray)
    flat = flattened(gray, paper_window(size))
    slope = Gradient(flat, size.stroke)
    surface = interpolated(slope.smooth, slope.canny(edges * slope.strong / 2, edges * slope.strong))
    bitmap = cv2.compare(flat, cv2.addWeighted(surface, 1, surface, 0, offset * slope.strong), cv2.CMP_GT)
    return deghost(keep_dark(bitmap, flat, tones(flat).threshold), flat)


def _symmetric(smooth: Gray, steep: Array, window: int, limit: float) -> Array:
    """The steep pixels around which gradients point in opposite ways, as on the two sides of a stroke."""
    across, down = (slope.astype(np.float32) for slope in slopes(smooth))
    unit = (steep > 0) / (cv2.magnitude(across, down) + 1)
    mean_across, mean_down, density = (
        cv2.blur(plane, box(window, plane)) for plane in (across * unit, down * unit, steep / np.float32(255))
    )
    return steep * (cv2.magnitude(mean_across, mean_down) < limit * density)


@classical(family="edges", paper="Jia et al. 2018")
def symmetry(gray: Gray, window: Window = None, k: Signed = 0.3, imbalance: Fraction = 0.7) -> Bitmap:
    """Edges that face each other across a stroke give local thresholds, and the windows over a pixel vote on it.

    Ours: edges are symmetric where their unit gradients have a mean shorter than `imbalance`, and nine windows vote.
    """
    size = text_size(gray)
    window = odd(window or 3 * size.stroke + 3)
    flat = flattened(gray, paper_window(size))
    slope = Gradient(flat, size.stroke)
    steep = above(slope.steep, slope.threshold)
    edges = in_tiles(partial(_symmetric, window=window, limit=imbalance), slope.smooth, steep, margin=window)
    shift = min(window // 4 + 1, *gray.shape)
    thresholds = np.pad(levels(flat, window, edge_level, window, k, mask=edges), shift, "edge")
    for_paper = np.zeros(gray.shape, np.uint8)
    for top in (0, shift, 2 * shift):
        for left in (0, shift, 2 * shift):
            for_paper += flat > thresholds[top:, left:][: len(gray), : gray.shape[1]]
    # Strokes too wide for the window have no symmetric edges inside them.
    page = tones(flat)
    bitmap = cv2.min(above(for_paper, 4), above(flat, page.toward_ink(0.5)))
    return deghost(keep_dark(bitmap, flat, page.threshold), flat, GHOST_STRENGTH)


def _cluster_at_edges(flat: Gray, edges: Array, window: int, band: int) -> Bitmap:
    """Two-means in every window along the edges. An area away from them takes the colour of most of its border."""
    near: Array = cv2.dilate(edges, np.ones((band, band), np.uint8))
    bitmap: Bitmap = cv2.compare(flat, local_mean(flat, window, near), cv2.CMP_GE)
    for _ in range(2):
        ink, paper = (local_mean(flat, window, cv2.bitwise_and(near, side)) for side in (~bitmap, bitmap))
        bitmap = cv2.compare(flat, cv2.addWeighted(ink, 1 / 3, paper, 2 / 3, 0), cv2.CMP_GE)
    count, areas = cv2.connectedComponents(~near, connectivity=4)
    touching = [cv2.dilate(cv2.bitwise_and(near, side), SQUARE) > near for side in (~bitmap, bitmap)]
    by_ink, by_paper = (np.bincount(areas[border], minlength=count) for border in touching)
    return cv2.copyTo(bitmap, near, keep_labels(areas, by_ink > by_paper))


@classical(family="edges", paper="Lelore and Bouchara 2013")
def fair(
    gray: Gray,
    window: Window = None,
    strict: Annotated[float, Range(0.1, 10)] = 1.8,
    loose: Annotated[float, Range(0.1, 10)] = 1.3,
) -> Bitmap:
    """Finds edges at two sensitivities, clusters the pixels along them, and fills the areas between.

    `strict` and `loose` multiply Otsu's threshold of the gradient. Ours: the page is flattened first, the clusters
    are two-means, parted two thirds of the way to the paper, and the two results merge by keeping
    the loose one's pieces that share ink with the strict one.
    """
    size = text_size(gray)
    window = window or odd(size.stroke, least=5)
    flat = flattened(gray, paper_window(size))
    slope = Gradient(flat, size.stroke)
    certain, likely = (
        _cluster_at_edges(flat, slope.canny(FAIR_LOW_EDGE * high, high), window, odd(3 * slope.gain))
        for high in (strict * slope.threshold, loose * slope.threshold)
    )
    page = tones(flat)
    likely = cv2.min(cv2.max(likely, above(flat, page.toward_paper(0.7))), above(flat, page.toward_ink(0.5)))
    return keep_seeded(likely, cv2.bitwise_not(certain))
