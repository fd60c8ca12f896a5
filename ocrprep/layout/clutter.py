"""Telling a page's text from what only looks like it."""

import numpy as np

from ocrprep.layout.reading import Reading


def without_clutter(readings: list[Reading], shape: tuple[int, ...]) -> list[Reading]:
    readings = [reading for reading in readings if reading.words]
    if not readings:
        return []
    lengths = [len(reading.text) for reading in readings]
    usual = float(np.quantile([r.clarity for r in readings], 0.5, weights=lengths, method="inverted_cdf"))
    kept = [reading for reading in readings if _is_text(reading, usual)]
    if not any(sum(map(str.isalnum, reading.text)) > 3 for reading in kept):  # specks, or a picture, or a page number
        kept = [reading for reading in kept if _stands_alone(reading, shape)]
    return _without_facing_page(kept, shape)


def _is_text(reading: Reading, usual: float) -> bool:
    """Marks in a picture or on a border read with far less confidence than the page's own text."""
    letters = sum(map(str.isalnum, reading.text))
    if not letters:
        return reading.clarity > 0.9
    return reading.clarity > max(0.45, usual - (0.3 if letters < 4 else 0.36))


def _stands_alone(reading: Reading, shape: tuple[int, ...]) -> bool:
    """Whether a few characters, with no other text about, are a crop, a page number or a short word."""
    text = reading.text.strip("-—.()[] ")
    if reading.line.size > 0.12 * min(shape):
        return any(map(str.isalnum, text))
    return min(word.confidence for word in reading.words) > (0.45 if text.isdigit() else 0.8 if len(text) > 1 else 1)


def _without_facing_page(readings: list[Reading], shape: tuple[int, ...]) -> list[Reading]:
    """Drop a narrow stack of words that the image's edge cuts off, beside the page's own text."""
    if len(readings) < 5:
        return readings
    spines = np.array([reading.line.spine[[0, -1]] for reading in readings])
    axis = int(np.ptp(spines, axis=1).sum(axis=0).argmax())  # the one along which lines run
    ends, extent = np.sort(spines[..., axis]), shape[1 - axis]
    size = float(np.median([reading.line.size for reading in readings]))
    kept = np.ones(len(readings), bool)
    for near, far in (ends.T, extent - ends.T[::-1]):
        cut = near < 0.5 * size
        if cut.sum() >= 3:
            strip = far <= far[cut].max() + size
            text = "".join(reading.text for reading, within in zip(readings, strip, strict=True) if within)
            apart = not strip.all() and near[~strip].min() > far[strip].max() + size
            narrow = apart and far[strip].max() < 0.4 * np.quantile((far - near)[~strip], 0.7)
            if narrow and sum(map(str.isalpha, text)) > 3 * sum(map(str.isdigit, text)):
                kept &= ~strip
    return [reading for reading, keep in zip(readings, kept, strict=True) if keep]
