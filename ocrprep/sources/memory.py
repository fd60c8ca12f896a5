"""Facts about a whole file, remembered while it is unchanged, since a batch opens it again for every page."""

import io
import os
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import BinaryIO, TypeVar

Fact = TypeVar("Fact")


def remembered(find: Callable[[BinaryIO], Fact]) -> Callable[[BinaryIO], Fact]:
    @lru_cache(maxsize=32)
    def facts_of(_stamp: tuple[int, ...]) -> list[Fact]:
        return []

    @wraps(find)
    def recall(stream: BinaryIO) -> Fact:
        if isinstance(stream, io.BytesIO):
            return find(stream)
        status = os.fstat(stream.fileno())
        facts = facts_of((status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
        if not facts:
            facts.append(find(stream))
        return facts[0]

    return recall
