"""Conversions from RGB to grey."""

import cv2
import numpy as np

from ocrprep.arrays import Gray, Image
from ocrprep.methods.registry import grayscale


def _weighted(rgb: Image, *weights: float) -> Gray:
    return cv2.transform(rgb, np.array([weights], np.float32))


@grayscale(paper="ITU-R BT.601")
def luma(rgb: Image) -> Gray:
    """0.299 R + 0.587 G + 0.114 B."""
    return cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)


@grayscale(paper="ITU-R BT.709")
def bt709(rgb: Image) -> Gray:
    """0.2126 R + 0.7152 G + 0.0722 B."""
    return _weighted(rgb, 0.2126, 0.7152, 0.0722)


@grayscale()
def mean(rgb: Image) -> Gray:
    """The mean of the three channels."""
    return _weighted(rgb, 1 / 3, 1 / 3, 1 / 3)


@grayscale("min")
def darkest(rgb: Image) -> Gray:
    """The darkest channel: ink of any colour comes out dark."""
    first, second, third = cv2.split(rgb)
    return cv2.min(cv2.min(first, second), third)


@grayscale("max")
def brightest(rgb: Image) -> Gray:
    """The brightest channel: coloured stamps and stains fade."""
    first, second, third = cv2.split(rgb)
    return cv2.max(cv2.max(first, second), third)


@grayscale()
def lightness(rgb: Image) -> Gray:
    """Halfway between the darkest and the brightest channel, as in HSL."""
    return cv2.addWeighted(darkest(rgb), 0.5, brightest(rgb), 0.5, 0)


@grayscale()
def red(rgb: Image) -> Gray:
    """The red channel: red marks and brown foxing fade."""
    return cv2.extractChannel(rgb, 0)


@grayscale()
def green(rgb: Image) -> Gray:
    """The green channel."""
    return cv2.extractChannel(rgb, 1)


@grayscale()
def blue(rgb: Image) -> Gray:
    """The blue channel: blue ruling fades and brown ink darkens."""
    return cv2.extractChannel(rgb, 2)
