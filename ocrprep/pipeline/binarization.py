"""`ocrprep.binarize`: from any source to a bitmap."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ocrprep.arrays import Gray
from ocrprep.methods.chain import Chain, as_specs
from ocrprep.methods.parameters import join_spec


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
    chain = Chain(gray, as_specs(filters), join_spec(method, parameters), as_specs(post))
    if not (isinstance(source, np.ndarray) and source.dtype == np.uint8 and source.ndim == 2 and source.size):
        from ocrprep.sources import load_image

        source = load_image(source)
    return chain.apply(source, device)
