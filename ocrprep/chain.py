"""Grayscale, filters, binarizer and clean-up, run in that order."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ocrprep.arrays import Gray, Image
from ocrprep.errors import UsageError
from ocrprep.filters import to_gray
from ocrprep.parameters import join_spec
from ocrprep.registry import step


@dataclass(frozen=True)
class Chain:
    """Each part is a spec, "name" or "name:key=value,key=value". A wrong one raises UsageError on creation."""

    gray: str = "luma"
    filters: tuple[str, ...] = ()
    binarizer: str = "neural"
    post: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "filters", _specs(self.filters))
        object.__setattr__(self, "post", _specs(self.post))
        step("gray", self.gray)
        for spec in self.filters:
            step("filter", spec)
        for spec in self.post:
            step("post", spec)
        if not self.bitonal and self.post:
            raise UsageError(f"the clean-up step {self.post[0]!r} works on a bitmap: choose a binarizer too")

    @property
    def bitonal(self) -> bool:
        return step("binarizer", self.binarizer).method.name != "none"

    def apply(self, image: Image, device: str = "auto") -> Gray:
        """The bitmap (ink 0, paper 255), or with the binarizer "none" the filtered grey page."""
        page = to_gray(image, self.gray)
        for spec in self.filters:
            page = step("filter", spec)(page)
        binarizer = step("binarizer", self.binarizer)
        in_colour = binarizer.method.colour and self.gray == "luma" and not self.filters
        result = binarizer(image if in_colour else page, device=device)
        for spec in self.post:
            result = step("post", spec)(result, page=page)
        return result


def _specs(specs: str | Iterable[str]) -> tuple[str, ...]:
    return (specs,) if isinstance(specs, str) else tuple(specs)


def binarize(
    source: Any,
    method: str = "neural",
    *,
    gray: str = "luma",
    filters: str | Iterable[str] = (),
    post: str | Iterable[str] = (),
    device: str = "auto",
    **parameters: Any,
) -> Gray:
    """Binarize a path, bytes, an array or a PIL image. The result has its size, with ink 0 and paper 255.

    >>> binarize(np.array([[200, 30, 210]], np.uint8), "sauvola", window=75, k=0.2)
    array([[255,   0, 255]], dtype=uint8)
    """
    chain = Chain(gray, _specs(filters), join_spec(method, parameters), _specs(post))
    if not (isinstance(source, np.ndarray) and source.dtype == np.uint8 and source.ndim == 2 and source.size):
        from ocrprep.sources import load_image

        source = load_image(source)
    return chain.apply(source, device)
