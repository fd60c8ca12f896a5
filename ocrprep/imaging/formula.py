"""What a local method's formula is given, and what is made of its values."""

from collections.abc import Callable
from typing import Literal, NamedTuple

Output = Literal["bitmap", "levels", "peak", "total"]
Formula = Callable[..., float]


class Local(NamedTuple):
    pixel: float
    mean: float
    variance: float
    deviation: float
    pixels: float  # how many were counted
    other: float  # this pixel in a second image
