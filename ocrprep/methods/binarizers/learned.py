"""The binarizers that were trained."""

from collections.abc import Callable
from functools import partial
from typing import Any

import cv2
import numpy as np

from ocrprep.arrays import Array, Bitmap, Gray
from ocrprep.imaging.text_size import text_size
from ocrprep.methods.binarizers.curkovic import curkovic, decide, ingredients
from ocrprep.methods.binarizers.learned_features import darkness, ink_darkness, pixel_features
from ocrprep.methods.parameters import Fraction
from ocrprep.methods.registry import binarizer
from ocrprep.runtime.model_folder import open_model
from ocrprep.runtime.sessions import open_session
from ocrprep.runtime.tiling import Region, run_tiled

_WIDEST_STROKE = 12  # pixels; a page with wider strokes is shrunk for the network
_FAINTEST_MARK = 12  # of 255, in darkness
_PLAIN_RANGE = 64  # grey levels; a page that spans more holds something, however smooth
_SLIGHT_ZOOM = 0.8  # shrinking less than this blurs the page and gains nothing
_BOLD = 24  # pixels; dark areas this wide are judged again at a smaller scale
_MOST_MIDTONES = 0.1  # of a bold letter's pixels; a blot or a stain, which has no clean edge, has more
_LIKELY_INK = 150  # of 255: the mean probability at the smaller scale that makes a dark area a letter
_MIDTONE_REACH = 0.25  # of the range from ink to paper; a shade this near its middle is neither


@binarizer(family="learned", paper="Ronneberger and others 2015")
def neural(gray: Gray, threshold: Fraction = 0.35, model: str | None = None, device: str = "auto") -> Bitmap:
    """A U-Net that tells ink from paper, stains, show-through and borders."""
    return _bitmap(ink_probability(gray, model, device), threshold)


@binarizer(family="learned", paper="Ćurković and Ćurković 2025")
def hybrid(gray: Gray, threshold: Fraction = 0.5, model: str | None = None, device: str = "auto") -> Bitmap:
    """A U-Net that also sees the result of `curkovic`, and blends its own with it.

    Ours: the network sets the blend for each pixel.
    """
    return _bitmap(ink_probability(gray, model, device, "hybrid"), threshold)


@binarizer(family="learned", paper="Ćurković and Ćurković 2025")
def spline(gray: Gray, model: str | None = None, device: str = "auto") -> Bitmap:
    """`curkovic` with a trained B-spline surface as its decision function.

    Ours: the control points are trained directly, where the paper has a CNN adjust them.
    """
    parts = ingredients(gray)
    session = open_session(open_model(model, "spline").graph, device)
    share = session.run(["output"], {"input": np.array([[parts.ink, parts.paper]], np.float32)})[0][0, 0]
    return decide(gray, parts, float(share))


def ink_probability(gray: Gray, model: str | None = None, device: str = "auto", kind: str = "binarizer") -> Gray:
    """The network's probability that each pixel is ink, from 0 to 255."""
    predict = partial(_predict, open_session(open_model(model, kind).graph, device), kind)
    if gray.min() == gray.max():
        return np.zeros_like(gray)
    probability = _at_scale(gray, predict, min(1, _WIDEST_STROKE / text_size(gray).stroke))
    _fill_bold_letters(gray, probability, predict)
    return probability


def _predict(session: Any, kind: str, gray: Gray) -> Gray:
    classical = curkovic(gray) if kind == "hybrid" else None
    dark = darkness(gray)
    ink = ink_darkness(dark)
    deepest_mark = cv2.minMaxLoc(cv2.blur(dark, (2, 2)))[1] - np.median(dark[::5, ::5])
    if deepest_mark < _FAINTEST_MARK and np.ptp(gray) < _PLAIN_RANGE:
        return np.zeros_like(gray)  # only the paper's grain

    def features(window: Region) -> Array:
        return pixel_features(gray[window], dark[window], ink, None if classical is None else classical[window])

    def as_bytes(logits: Array) -> Array:
        return 255.99 / (1 + np.exp(-np.maximum(logits, -30)))

    return run_tiled(session, features, np.empty((*gray.shape, 1), np.uint8), finish=as_bytes)[..., 0]


def _bitmap(probability: Gray, threshold: float) -> Bitmap:
    return cv2.threshold(probability, 255 * threshold, 255, cv2.THRESH_BINARY_INV)[1]


def _at_scale(gray: Gray, predict: Callable[[Gray], Gray], zoom: float) -> Gray:
    if zoom > _SLIGHT_ZOOM:
        return predict(gray)
    shrunk = [max(1, round(side * zoom)) for side in gray.shape[::-1]]
    return cv2.resize(predict(cv2.resize(gray, shrunk, interpolation=cv2.INTER_AREA)), gray.shape[::-1])


def _fill_bold_letters(gray: Gray, probability: Gray, predict: Callable[[Gray], Gray]) -> None:
    """From close by, a headline's stroke looks like a black border. From afar it is a letter like any other."""
    if min(gray.shape) < 2 * _BOLD:
        return
    small = cv2.resize(gray, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    _, dark = cv2.threshold(small, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)
    depth = cv2.distanceTransform(dark, cv2.DIST_C, 3)
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(dark)
    coarse: dict[int, Gray] = {}
    for index in np.unique(labels[depth >= _BOLD / 8]).tolist():
        left, top, width, height, _ = boxes[index].tolist()
        if index == 0 or min(left, top) == 0 or left + width == small.shape[1] or top + height == len(small):
            continue
        window = np.s_[top - 1 : top + height + 1, left - 1 : left + width + 1]
        own = labels[window] == index
        near = np.s_[4 * (top - 1) : 4 * (top + height + 1), 4 * (left - 1) : 4 * (left + width + 1)]
        grown = cv2.dilate(own.view(np.uint8), np.ones((3, 3), np.uint8))
        letter = cv2.resize(grown, gray[near].shape[::-1], interpolation=cv2.INTER_NEAREST) > 0
        shades = gray[near][letter]
        ink, paper = np.percentile(shades, [15, 99])
        is_midtone = np.abs(shades - (ink + paper) / 2) < _MIDTONE_REACH * (paper - ink)
        if np.mean(is_midtone) > _MOST_MIDTONES:
            continue
        shrink = 1 << max(0, int(np.log2(depth[window][own].max() / 2.5)))
        if shrink not in coarse:
            coarse[shrink] = _at_scale(small, predict, 1 / shrink)
        if coarse[shrink][window][own].mean() > _LIKELY_INK:
            probability[near][letter] = 255 * (shades < (ink + paper) / 2)
