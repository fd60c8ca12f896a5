"""Setting data aside to measure on."""

import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

Item = TypeVar("Item")


def is_held_out(work: str) -> bool:
    """One work in 16 is, by its name alone."""
    return zlib.crc32(work.encode()) % 16 == 0


def hold_out(items: Sequence[Item], page_of: Callable[[Item], Path]) -> tuple[list[Item], list[Item], str]:
    """Items to train on, items to measure on, and the unit in which they were parted.

    Whole works (folders) are held out where there are eight or more, else whole pages, else single items.
    A work's side follows from its name alone, so it stays there as a collection grows.
    """
    pages = [page_of(item) for item in items]
    works = {page.parent for page in pages}
    held = {work for work in works if is_held_out(work.name)}
    if len(works) >= 8 and held != works:
        held = held or {min(works)}
        aside, unit = [page.parent in held for page in pages], "works"
    elif len(distinct := sorted(set(pages))) > 1:
        held = set(distinct[min(3, len(distinct) - 1) :: 7])
        aside, unit = [page in held for page in pages], "pages"
    else:
        aside, unit = [index % 7 == 1 for index in range(len(items))], "lines"
    training = [item for item, is_aside in zip(items, aside, strict=True) if not is_aside]
    return training, [item for item, is_aside in zip(items, aside, strict=True) if is_aside], unit


def spread(items: Sequence[Item], most: int) -> list[Item]:
    """At most so many of the items, evenly spaced."""
    return list(items[:: -(-len(items) // most) or 1])
