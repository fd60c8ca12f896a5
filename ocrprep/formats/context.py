"""What a format may need beyond the Document itself."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from ocrprep.document import Page
from ocrprep.errors import UsageError

if TYPE_CHECKING:
    from ocrprep.sources import Source
    from ocrprep.sources.scan import Scan


class Origin(NamedTuple):
    """Where a page's pixels are."""

    source: Source
    number: int


@dataclass(frozen=True)
class Context:
    origins: dict[int, Origin] = field(default_factory=dict)  # by page number
    reflow: bool = False
    failed: frozenset[int] = frozenset()  # numbers of pages that could not be read
    drop_signatures: bool = False  # of a PDF that is given a text layer
    only_pages: bool = False  # a PDF's other pages are left out

    def origin(self, page: Page) -> Origin:
        if page.number not in self.origins:
            raise UsageError("this format holds the scan too: pass what was read as source=")
        return self.origins[page.number]

    def scan(self, page: Page) -> Scan:
        from ocrprep.sources import scans

        (scan,) = scans(*self.origin(page), megapixels_for(page))
        check_same_size(page, scan.image.shape[1], scan.image.shape[0])
        return scan


def megapixels_for(page: Page) -> float:
    """A limit that lets through a page that has already been read."""
    from ocrprep.sources.limits import MAX_MEGAPIXELS

    return max(MAX_MEGAPIXELS, 2e-6 * page.width * page.height)


def check_same_size(page: Page, width: int, height: int) -> None:
    if (page.width, page.height) != (width, height):
        raise UsageError(
            f"the source is {width} x {height} pixels, but page {page.number} was read at {page.width} x {page.height}"
        )
