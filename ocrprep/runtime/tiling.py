"""Working on an image of any size in overlapping tiles, which bounds the memory that a filter or a network takes."""

from collections.abc import Callable
from itertools import pairwise, product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ocrprep.arrays import Array
from ocrprep.runtime.parallel import map_in_threads

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

Region = tuple[slice, slice]

_NETWORK_STRIDE = 32  # the U-Nets' coarsest; tiles start on it, so that all see a pixel alike
_NETWORK_TILE, _NETWORK_MARGIN = 1408, 96


class Tile(NamedTuple):
    padded: Region  # of the input: the tile with its margin
    inner: Region  # of what is made from that: without the margin
    place: Region  # of the output


def tiles(shape: tuple[int, ...], side: int, margin: int, grid: int = 1, cell: int = 1) -> list[Tile]:
    """Tiles of about equal size that cover an output of that shape, whose cells are `cell` input pixels a side.

    They start on multiples of `grid`. It, the largest `side` and the `margin` are in the input's pixels.
    """

    def along(length: int) -> list[tuple[slice, slice, slice]]:
        count = -(-length // side)
        step = -(-length // (count * grid)) * grid
        spans = []
        for start, end in pairwise([*range(0, length, step), length]):
            first = max(start - margin, 0)
            inner = slice((start - first) // cell, (end - first) // cell)
            spans.append((slice(first, end + margin), inner, slice(start // cell, end // cell)))
        return spans

    return [Tile(*zip(*pair, strict=True)) for pair in product(along(shape[0] * cell), along(shape[1] * cell))]


def in_tiles(task: Callable[..., Array], *planes: Array, margin: int, side: int = 768) -> Array:
    """Apply a task that makes a uint8 image to tiles of the planes, on all threads."""
    result = np.empty(planes[0].shape[:2], np.uint8)

    def fill(tile: Tile) -> None:
        result[tile.place] = task(*(np.ascontiguousarray(plane[tile.padded]) for plane in planes))[tile.inner]

    map_in_threads(fill, tiles(result.shape, max(side, 4 * margin), margin))
    return result


def run_tiled(
    session: "InferenceSession",
    features: Callable[[Region], Array],
    out: Array,
    cell: int = 1,
    finish: Callable[[Array], Array] = np.asarray,
) -> Array:
    """Fill `out`, which has a cell for every `cell` pixels a side, with what a U-Net makes of each tile's features."""
    for tile in tiles(out.shape, _NETWORK_TILE, _NETWORK_MARGIN, _NETWORK_STRIDE, cell):
        seen = features(tile.padded)
        seen = np.pad(seen, [*((0, -side % _NETWORK_STRIDE) for side in seen.shape[:2]), (0, 0)], "edge")
        out[tile.place] = finish(session.run(["output"], {"input": seen[None]})[0][0][tile.inner])
    return out
