"""Walking a folder to any depth, following links."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class Found(NamedTuple):
    path: Path
    folders: tuple[str, ...]  # between the root and it
    error: OSError | None = None  # if it is a folder that cannot be listed


def walk(root: Path, choose: Callable[[list[str]], list[str]], shunned: Path | None = None) -> Iterator[Found]:
    """All but folders, depth first. `choose` picks and orders the names in a folder."""
    above = {identity(shunned): None} if shunned and shunned.is_dir() else {}
    due: list[Found | None] = [Found(root, ())]  # None ends a folder
    while due:
        found = due.pop()
        if found is None:
            above.popitem()
        elif not os.path.isdir(found.path):  # noqa: PTH112 (pathlib raises below a locked folder)
            yield found
        elif (key := identity(found.path)) not in above:  # a link may lead back up
            try:
                names = choose(os.listdir(found.path))  # noqa: PTH208
            except OSError as error:
                yield found._replace(error=error)
                continue
            above[key] = None
            folders = () if found.path is root else (*found.folders, found.path.name)
            due += [None, *(Found(found.path / name, folders) for name in reversed(names))]


def identity(path: Path) -> tuple[int, int] | None:
    """What is equal for all names of one file."""
    with suppress(OSError):
        status = path.stat()
        return status.st_dev, status.st_ino
    return None
