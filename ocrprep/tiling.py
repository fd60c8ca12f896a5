"""Running a U-Net over an image of any size in bounded memory."""

from collections.abc import Callable
from itertools import pairwise, product
from typing import TYPE_CHECKING

import numpy as np

from ocrprep.arrays import Array

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

_GRID = 32  # the networks' coarsest stride; tiles start on it, so that all see a pixel alike
_TILE, _CONTEXT = 1408, 96


def run_tiled(
    session: "InferenceSession",
    features: Callable[[tuple[slice, slice]], Array],
    out: Array,
    cell: int = 1,
    finish: Callable[[Array], Array] = np.asarray,
) -> Array:
    """Fill `out`, which has a cell for every `cell` pixels a side, from the features of overlapping windows."""
    height, width = out.shape[0] * cell, out.shape[1] * cell
    for (top, bottom), (left, right) in product(_spans(height), _spans(width)):
        y, x = max(top - _CONTEXT, 0), max(left - _CONTEXT, 0)
        tile = features(np.s_[y : bottom + _CONTEXT, x : right + _CONTEXT])
        tile = np.pad(tile, [(0, -tile.shape[0] % _GRID), (0, -tile.shape[1] % _GRID), (0, 0)], "edge")
        maps = session.run(["output"], {"input": tile[None]})[0][0, (top - y) // cell :, (left - x) // cell :]
        target = out[top // cell : bottom // cell, left // cell : right // cell]
        target[:] = finish(maps[: target.shape[0], : target.shape[1]])
    return out


def _spans(length: int) -> list[tuple[int, int]]:
    step = -(-length // (-(-length // _TILE) * _GRID)) * _GRID
    return list(pairwise([*range(0, length, step), length]))
