"""Grayscale, filters, binarizer and clean-up, run in that order."""

from collections.abc import Iterable
from dataclasses import dataclass

from ocrprep.arrays import Gray, Image
from ocrprep.errors import UsageError
from ocrprep.filters import to_gray
from ocrprep.registry import step


@dataclass(frozen=True)
class Chain:
    """Each part is a spec, "name" or "name:key=value,key=value". A wrong one raises UsageError on creation."""

    gray: str = "luma"
    filters: tuple[str, ...] = ()
    binarizer: str = "neural"
    post: tuple[str, ...] = ()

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


def as_specs(specs: str | Iterable[str]) -> tuple[str, ...]:
    return (specs,) if isinstance(specs, str) else tuple(specs)
