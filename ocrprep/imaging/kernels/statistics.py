"""The windowed-statistics kernel: one pass of running sums, whatever the window, with a formula compiled into it."""

import math
import zlib
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba.extending import register_jitable

from ocrprep.arrays import Array
from ocrprep.imaging.formula import Local, Output
from ocrprep.imaging.kernels import kernel
from ocrprep.imaging.kernels.scan import running_sum

_jitable = cache(register_jitable)


@cache
def sweep_for(formula: Callable[..., float], output: Output, masked: bool, wide: bool) -> Any:
    """The kernel for one formula. The flags are constants to the compiler, which drops what they turn off."""
    _jitable(formula)
    code = formula.__code__
    squares = not {"deviation", "variance"}.isdisjoint(code.co_names)
    integer: Any = np.int64 if wide else np.int32
    single: Any = np.float32
    thresholds, levels, peaks = output == "bitmap", output == "levels", output == "peak"

    def sweep(
        gray: Array, other: Array, blank: Array, window: int, top: int, bottom: int, constants: Any, scratch: Array,
        inverse_columns: Array, gathered: Array, out: Array,
    ) -> None:  # fmt: skip
        height, width = gray.shape
        above, below = min((window - 1) // 2, height), min(window // 2, height)
        before, after = min((window - 1) // 2, width), min(window // 2, width)
        span = before + after + 1
        # Sums down each column, padded with zeros, and their running sums along the row. These may wrap around:
        # the difference of two is still right, because one window's sum fits.
        sums, powers, counts = scratch[0, before + 1 :], scratch[1, before + 1 :], scratch[2, before + 1 :]
        sum_left, power_left, count_left = scratch[3], scratch[4], scratch[5]
        sum_right, power_right, count_right = scratch[3, span:], scratch[4, span:], scratch[5, span:]
        columns = scratch[6]
        for x in range(width):
            columns[x] = min(x + after, width - 1) - max(x - before, 0) + 1
            inverse_columns[x] = 1 / columns[x]

        first = max(top - above, 0)
        for y in range(first - below, bottom):
            enters, leaves = y + below < height, y - above > first
            new, old = gray[y + below] if enters else blank, gray[y - above - 1] if leaves else blank
            new_mask, old_mask = other[y + below] if enters else blank, other[y - above - 1] if leaves else blank
            for x in range(width):
                gained, lost = np.int32(new[x]), np.int32(old[x])
                if masked:
                    gained, lost = np.int32(new[x] & new_mask[x]), np.int32(old[x] & old_mask[x])
                    counts[x] += np.int32(new_mask[x] & 1) - np.int32(old_mask[x] & 1)
                sums[x] += gained - lost
                if squares:
                    powers[x] += (gained - lost) * (gained + lost)
            if y < top:
                continue
            running_sum(scratch[0], sum_left, width + span)
            if squares:
                running_sum(scratch[1], power_left, width + span)
            if masked:
                running_sum(scratch[2], count_left, width + span)

            rows = min(y + below, height - 1) - max(y - above, 0) + 1
            inverse_rows = single(1 / rows)
            pixels, others, results = gray[y], other[y], out[y if thresholds or levels else 0]
            for x in range(width):
                pixel = integer(pixels[x])
                count = integer(count_right[x] - count_left[x] if masked else rows * columns[x])
                inverse = single(1) / single(max(count, integer(1))) if masked else inverse_rows * inverse_columns[x]
                # Sums of differences from the pixel itself are exact and small, so single precision is enough.
                total = integer(sum_right[x] - sum_left[x])
                offsets = integer(total - count * pixel)
                energy = integer(power_right[x] - power_left[x] - pixel * (total + offsets)) if squares else offsets
                shift = single(offsets) * inverse
                variance = max(single(energy) * inverse - shift * shift, single(0))
                level = single(pixel)
                local = Local(level, level + shift, variance, math.sqrt(variance), single(count), single(others[x]))
                value = single(formula(local, *constants))
                if thresholds:
                    flat = (energy == 0) & (pixel != 0) & (not masked)
                    results[x] = 255 if (level > value) | flat else 0
                elif levels:
                    results[x] = np.int32(min(max(value, single(0)), single(255)) + single(0.5))
                elif peaks:
                    gathered[x] = max(gathered[x], value)
                else:  # sixteenths add up exactly, in any order
                    gathered[x] += np.int32(value * single(16) + single(0.5)) / 16

    # Numba names its cache files and symbols after the function, and sees no change in a formula from another file.
    version = zlib.crc32(code.co_code + repr((code.co_consts, code.co_names)).encode())
    sweep.__qualname__ = f"sweep{formula.__name__}_{output}_{masked:d}{wide:d}_{version:x}"
    return kernel(sweep)
