"""Numba kernels. Methods import them on first use, since importing Numba takes half a second.

They release the GIL and start no threads of their own: `ocrprep.runtime.parallel` shares out the work.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np

from ocrprep.arrays import Array


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first call, and keep the result on disk."""
    options: dict[str, Any] = {
        "nogil": True,
        "error_model": "numpy",
        "fastmath": {"arcp", "contract", "nnan", "nsz"},
        "no_cfunc_wrapper": True,
    }
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # neither the package's folder nor the user's cache can be written
        return numba.njit(**options)(function)


def frozen(image: Array) -> Array:
    """A contiguous, read-only view: one array type for all inputs, so that a kernel is compiled once."""
    view = np.ascontiguousarray(image).view()
    view.flags.writeable = False
    return view
