"""Growing ink from seeds."""

from ocrprep.arrays import Array
from ocrprep.imaging.kernels import kernel


@kernel
def grow(bitmap: Array, starts: Array, width: int, stack: Array, out: Array) -> None:
    """Copy to the white `out` the 8-connected ink that holds a start, a run at a time. The images are flattened."""
    for start in starts:
        stack[0], size = start, 1
        while size:
            size -= 1
            left = right = stack[size]
            if out[left] == 0:
                continue
            row = left - left % width
            while left > row and bitmap[left - 1] == 0:
                left -= 1
            while right < row + width - 1 and bitmap[right + 1] == 0:
                right += 1
            for at in range(left, right + 1):
                out[at] = 0
            for step in (-width, width):
                if 0 <= row + step < len(bitmap):
                    inside = False
                    for at in range(max(left - 1, row) + step, min(right + 2, row + width) + step):
                        if bitmap[at] == 0 and not inside and out[at]:
                            stack[size] = at
                            size += 1
                        inside = bitmap[at] == 0
