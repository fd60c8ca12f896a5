"""Grayscale, filters, binarizer and clean-up, run in that order."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from ocrprep.arrays import Array, Gray, Image
from ocrprep.errors import UsageError
from ocrprep.methods.filters import to_gray
from ocrprep.methods.registry import step


@dataclass(frozen=True)
class Chain:
    """Each part is a spec, "name" or "name:key=value,key=value". A wrong one raises UsageError on creation."""

    gray: str = "luma"
    filters: tuple[str, ...] = ()
    binarizer: str = "neural"
    post: tuple[str, ...] = ()
    own_binarizer: Callable[[Gray], Array] | None = None  # a caller's function, with the binarizer "none"

    def __post_init__(self) -> None:
        object.__setattr__(self, "filters", as_specs(self.filters))
        object.__setattr__(self, "post", as_specs(self.post))
        step("gray", self.gray)
        for spec in self.filters:
            step("filter", spec)
        for spec in self.post:
            step("post", spec)
        if not self.bitonal and self.post:
            raise UsageError(f"the clean-up step {self.post[0]!r} works on a bitmap: choose a binarizer too")

    @property
    def bitonal(self) -> bool:
        return step("binarizer", self.binarizer).method.name != "none" or self.own_binarizer is not None

    def apply(self, image: Image, device: str = "auto") -> Gray:
        """The bitmap (ink 0, paper 255), or with the binarizer "none" the filtered grey page."""
        page = to_gray(image, self.gray)
        for spec in self.filters:
            page = step("filter", spec)(page)
        binarizer = step("binarizer", self.binarizer)
        in_colour = binarizer.method.colour and self.gray == "luma" and not self.filters
        result = binarizer(image if in_colour else page, device=device)
        if self.own_binarizer is not None:
            result = _as_bitmap(self.own_binarizer(page.copy()), page)
        for spec in self.post:
            result = step("post", spec)(result, page=page)
        return result


def _as_bitmap(answer: object, page: Gray) -> Gray:
    """Whatever is not 0 is paper, as in `gray > threshold`."""
    bitmap = np.asarray(answer)
    if bitmap.shape != page.shape:
        raise UsageError(f"a binarizer gives an array of its page's shape {page.shape}, not {bitmap.shape}")
    return (bitmap != 0) * np.uint8(255)


def as_specs(specs: str | Iterable[str]) -> tuple[str, ...]:
    return (specs,) if isinstance(specs, str) else tuple(specs)
