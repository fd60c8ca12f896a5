"""The recogniser's features for a line, as input to other classifiers."""

from pathlib import Path

from ocrprep.arrays import Array
from ocrprep.engines.cnn import Recogniser
from ocrprep.errors import InputError
from ocrprep.lines.ink import line_in_image, strip_ink
from ocrprep.sources import Source, load_image


def line_features(source: Source, model: str | Path | None = None, device: str = "auto") -> Array:
    """A row of features for each frame of an image of one line, from left to right; about three frames a letter."""
    gray, recogniser = load_image(source, luma=True), Recogniser(model, device)
    line = line_in_image(gray)
    if line is None:
        raise InputError("the image is too small to hold a line")
    return recogniser.network.run(strip_ink(line.cut(gray, recogniser.shape), recogniser.shape), "features")
