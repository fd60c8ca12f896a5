"""Names for the kinds of array that stages pass to each other."""

from typing import Any

import numpy as np

# The dtype stays open because OpenCV's annotations do not keep it.
Array = np.ndarray[Any, np.dtype[Any]]
Image = Array  # uint8, height x width (grey) or height x width x 3 (RGB)
Gray = Array  # uint8, height x width
Bitmap = Array  # uint8, height x width, ink 0 and paper 255
