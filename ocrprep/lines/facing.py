"""The strip of the facing page that a scan of a book takes in."""

import numpy as np

from ocrprep.arrays import Array
from ocrprep.lines.reading import Reading

_FEWEST_CUT = 3  # lines that run off the image
_WIDEST = 0.4  # of the page's lines
_PROSE = 20  # sizes: a shorter line beside the strip may be a table's cell
_FEWEST_LINES = 5  # on the page; fewer hardly make both a strip and prose beside it
_AT_EDGE = 0.5  # sizes from the image's edge: a line that ends nearer is taken as cut off
_LETTERS_PER_DIGIT = 3  # a strip with no more than these may be a column of figures, which must stay
_SAME_ROW = 0.5  # sizes up or down between two lines of one row
_SHARED_ROWS = 0.8  # of the strip's lines: a column keeps to the page's rows, and a facing page need not


def facing_strip(readings: list[Reading], shape: tuple[int, ...]) -> list[Reading]:
    """A narrow stack of words that the image's edge cuts off, beside prose. A table's last column is none."""
    if len(readings) < _FEWEST_LINES:
        return []
    spines = np.array([reading.line.spine[[0, -1]] for reading in readings])
    axis = int(np.ptp(spines, axis=1).sum(axis=0).argmax())  # the one along which lines run
    ends, extent, rows = np.sort(spines[..., axis]), shape[1 - axis], spines[..., 1 - axis].mean(axis=1)
    size = float(np.median([reading.line.size for reading in readings]))
    dropped = np.zeros(len(readings), bool)
    for near, far in (ends.T, extent - ends.T[::-1]):
        cut = near < _AT_EDGE * size
        if cut.sum() < _FEWEST_CUT:
            continue
        strip = far <= far[cut].max() + size
        if strip.all() or near[~strip].min() <= far[strip].max() + size:
            continue
        text = "".join(reading.text for reading, within in zip(readings, strip, strict=True) if within)
        wordy = sum(map(str.isalpha, text)) > _LETTERS_PER_DIGIT * sum(map(str.isdigit, text))
        narrow = far[strip].max() < _WIDEST * np.quantile((far - near)[~strip], 0.7)
        if wordy and narrow and not _is_column(rows[strip], rows[~strip], near[~strip], far[~strip], size):
            dropped |= strip
    return [reading for reading, drop in zip(readings, dropped, strict=True) if drop]


def _is_column(own_rows: Array, rows: Array, near: Array, far: Array, size: float) -> bool:
    """Whether the strip goes on with the page's rows, and those are cells or ragged entries, not lines of prose."""
    level = np.abs(own_rows[:, None] - rows) < _SAME_ROW * size
    if level.any(axis=1).mean() < _SHARED_ROWS:
        return False
    beside = np.where(level, near, np.inf).argmin(axis=1)[level.any(axis=1)]
    return bool(np.median((far - near)[beside]) < _PROSE * size)
