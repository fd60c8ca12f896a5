"""The brightest or darkest pixel of a window, at a cost that hardly depends on its size."""

import numpy as np

from ocrprep.arrays import Array
from ocrprep.imaging.kernels import kernel


@kernel
def extreme(gray: Array, window: int, flip: int, top: int, bottom: int, block: Array, rows: Array, out: Array) -> None:
    """Maxima for flip 0, minima for flip 255. Down the page it is van Herk's method, and across, repeated doubling."""
    height, width = gray.shape
    above, below = min((window - 1) // 2, height), min(window // 2, height)
    before, after = min((window - 1) // 2, width), min(window // 2, width)
    tall, span = above + below + 1, before + after + 1
    whole = (width + span + 127) // 128 * 128  # rows have room for this, which spares the loops a scalar tail
    recent, inside = rows[0], rows[1, before:]
    for y in range(top, bottom):
        place = (y - top) % tall
        if place == 0:
            # block[i] covers the rows from the top of window y + i to the bottom of window y; `recent` has the rest.
            for back in range(tall - 1, -1, -1):
                row, lower, upper = gray[min(max(y - above + back, 0), height - 1)], block[back + 1], block[back]
                for x in range(width):
                    upper[x] = max(np.uint8(row[x] ^ flip), lower[x])
        row, earlier, keep = gray[min(y + below, height - 1)], block[place], 255 if place else 0
        for x in range(width):
            recent[x] = max(np.uint8(row[x] ^ flip), np.uint8(recent[x] & keep))
            inside[x] = max(recent[x], earlier[x])

        source, covered = 1, 1
        while 2 * covered < span:
            target = 3 if source == 2 else 2
            left, right, wider = rows[source], rows[source, covered:], rows[target]
            for x in range(whole):
                wider[x] = max(left[x], right[x])
            source, covered = target, 2 * covered
        left, right, result = rows[source], rows[source, span - covered :], out[y]
        for x in range(width):
            result[x] = max(left[x], right[x]) ^ flip
