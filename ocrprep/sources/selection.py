"""Page ranges such as "1-3,7" and "10-"."""

import re
import sys
from collections.abc import Iterable

from ocrprep.errors import InputError, UsageError


def parse_ranges(pages: str | int | Iterable[int]) -> list[range]:
    parts = pages.split(",") if isinstance(pages, str) else [pages] if isinstance(pages, int) else pages
    ranges = []
    for part in parts:
        match = re.fullmatch(r"\s*(\d{1,9})\s*(-\s*(\d{1,9})?)?\s*", str(part))
        first = int(match[1]) if match else 0
        last = int(match[3] or sys.maxsize - 1) if match and match[2] else first
        if not 1 <= first <= last:
            raise UsageError(f"{str(part)!r} is not a page range: count from 1, as in 1-3,7 or 10-")
        ranges.append(range(first, last + 1))
    return ranges


def select_pages(pages: str | int | Iterable[int] | None, count: int) -> list[int]:
    """The chosen pages of a file that has `count`, in order. A range may run past the end."""
    ranges = [range(1, count + 1)] if pages is None else parse_ranges(pages)
    chosen = {number for span in ranges for number in range(span.start, min(span.stop, count + 1))}
    if not chosen:
        raise InputError(f"none of the pages asked for exists: the last is page {count}")
    return sorted(chosen)
