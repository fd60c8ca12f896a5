"""The baseline that binarizers are compared with."""

from ocrprep.arrays import Gray
from ocrprep.methods.registry import binarizer


@binarizer(family="baseline")
def none(gray: Gray) -> Gray:
    """The grey page, unbinarized."""
    return gray
