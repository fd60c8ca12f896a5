"""Filters that bring out long, thin marks."""

from functools import cache
from typing import Annotated, Any

import cv2
import numpy as np

from ocrprep.arrays import Array, Gray
from ocrprep.imaging.histogram import histogram, quantile, stretched
from ocrprep.imaging.text_size import odd, stroke_width
from ocrprep.methods.parameters import Fraction, Range
from ocrprep.methods.registry import image_filter
from ocrprep.runtime.tiling import in_tiles

CURVELET_TILE, CURVELET_MARGIN, CURVELET_SCALES = 384, 32, 5
MEDIAN_DEVIATION = 0.6745  # the median absolute value of Gaussian noise, in deviations
NOISE_STRENGTH = 2  # deviations; a coefficient this weak is halved
EDGE_STRENGTH = 30  # a coefficient this strong needs no help, and gets half of the gain


@image_filter(paper="Sehad et al. 2019")
def gabor(
    gray: Gray, stroke: Annotated[float | None, Range(1, 200)] = None, directions: Annotated[int, Range(2, 32)] = 8
) -> Gray:
    """The strongest response of a bank of Gabor filters to a dark line of the stroke's width, as dark on white."""
    wavelength = 4 * max(1.5, stroke or stroke_width(gray))
    sigma, side = wavelength / 4, odd(1.5 * wavelength)
    bank = []
    for angle in np.arange(directions) * np.pi / directions:
        wave = cv2.getGaborKernel((side, side), sigma, angle, wavelength, 1.5, 0)
        surround = cv2.getGaborKernel((side, side), 1.5 * sigma, angle, 1e9, 2.25, 0)
        wave -= surround * wave.sum() / surround.sum()  # bare paper gives nothing, however bright
        bank.append((wave / wave[wave < 0].sum()).astype(np.float32))

    def respond(tile: Gray) -> Gray:
        return np.max([cv2.filter2D(tile, -1, wave) for wave in bank], axis=0)

    response = cv2.bitwise_not(in_tiles(respond, gray, margin=side // 2))
    return stretched(response, quantile(histogram(response), 0.005), 255)


@cache
def _transform() -> Any:
    from curvelets.numpy import UDCT

    return UDCT(shape=(CURVELET_TILE, CURVELET_TILE), num_scales=CURVELET_SCALES, wedges_per_direction=3)


@image_filter(paper="Wen, Li and Sun 2013")
def curvelet(gray: Gray, gain: Annotated[float, Range(1, 10)] = 1.5, lighting: Fraction = 0.5) -> Gray:
    """Shrinks curvelet coefficients at the level of noise, enlarges middling ones, and evens out the lighting.

    Ours: the gain falls back to 1 for the strongest coefficients, and `lighting` is the share of the paper's
    unevenness that is taken out of the coarsest band.
    """
    transform = _transform()
    sample = gray[: CURVELET_TILE * 2, : CURVELET_TILE * 2].astype(np.float32)
    noise = max(0.5, float(np.median(np.abs(sample - cv2.blur(sample, (3, 3))))) / MEDIAN_DEVIATION)
    usual = quantile(histogram(gray), 0.5)
    white = transform.forward(np.random.default_rng(0).normal(0, noise, transform.shape).astype(np.float32))
    floors = [[[float(np.std(wedge)) for wedge in direction] for direction in scale] for scale in white]
    unit = float(transform.forward(np.ones(transform.shape, np.float32))[0][0][0].real.mean())

    def enhance(tile: Gray) -> Gray:
        padding = [((CURVELET_TILE - side) // 2, (CURVELET_TILE - side + 1) // 2) for side in tile.shape]
        bands = transform.forward(np.pad(tile, padding, "symmetric").astype(np.float32))
        for scale, scale_floors in zip(bands[1:], floors[1:], strict=True):
            for wedges, wedge_floors in zip(scale, scale_floors, strict=True):
                for wedge, floor in zip(wedges, wedge_floors, strict=True):
                    wedge *= _gain(np.abs(wedge) / floor, gain)
        coarse = bands[0][0][0]
        paper = cv2.morphologyEx(np.ascontiguousarray(coarse.real), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
        coarse += lighting * (usual * unit - paper)
        (top, _), (left, _) = padding
        return transform.backward(bands)[top:, left:][: len(tile), : tile.shape[1]].clip(0, 255).round()

    return in_tiles(enhance, gray, margin=CURVELET_MARGIN, side=CURVELET_TILE - 2 * CURVELET_MARGIN)


def _gain(strength: Array, most: float) -> Array:
    """The factor for coefficients that many times as strong as noise."""
    return strength**2 / (strength**2 + NOISE_STRENGTH**2) * (1 + (most - 1) / (1 + (strength / EDGE_STRENGTH) ** 2))
