"""Light letters on a dark patch within a line: selected or highlighted words, and outlined subtitles."""

import cv2
import numpy as np

from ocrprep.arrays import Array, Gray
from ocrprep.imaging.text_size import odd
from ocrprep.lines.reading import Read, Reading
from ocrprep.lines.textline import StripShape, TextLine

_DOUBTFUL = 0.9  # a word read through a dark patch is less sure than this, if it is not skipped
_SKIPPED = 1.5  # sizes of a line without a word
_CONVEX = 0.7  # of its hull, a letter's counter fills more, and most letters less
_CLEAR = 0.7  # the confidence that the mended line must reach
_GAIN = 0.5  # in the characters expected in correct words, which shows that its patches did hold letters
_GLANCE = StripShape(height=48, body=20.0, middle=24.0, stretch=1.0, margin=0.0)
_DARK_SHARE = (0.4, 0.95)  # of a patch that holds letters: less is bold print, and more a plain bar
_DARK_BORDER = 0.85  # of the rim of a patch; that of a bold word is broken by gaps
_ENCLOSED = 0.7  # of the lightest pixels on an outlined line; in dark print they are the open paper
_PATCH = 95  # of 255: where a line is this dark around, one such shape is enough
_FILLED = (0.6, 0.85)  # of the rectangle around a patch, before and after its notches are closed
_STANDING_OUT = 20  # grey levels between a picture and the letters or outlines on it
_SHORTEST_LINE = 2  # sizes; a shorter line has no room for a word on a patch
_TALLEST_OUTLINED = 1.5  # sizes; a taller light shape is part of the picture behind the letters
_NEAR_WHITE = 0.85  # of a strip's lightest pixel: a second threshold, which parts letters from a light picture
_LETTER_HEIGHTS = (0.5, 1.6)  # sizes; a lower light shape is a counter, and a taller one the paper
_LETTER_ASPECT = 2  # width over height; a wider light shape is a gap between rules or rows


def with_light_words(readings: list[Reading], gray: Gray, read: Read) -> tuple[list[Reading], Gray]:
    """The readings and the page, with such patches turned dark on light wherever that reads better."""
    suspects = (reading for reading in readings if _may_hold_patches(reading, gray))
    patches = {r: patch for r in suspects if (patch := _positive(r.line, gray))}
    if not patches:
        return readings, gray

    def patched(chosen: list[Reading]) -> Gray:
        page = gray.copy()
        for window, inside, pixels in (patches[reading] for reading in chosen):
            page[window][inside] = pixels[inside]
        return page

    again = zip(patches, read(patched(list(patches)), [reading.line for reading in patches]), strict=True)
    better = {old: new for old, new in again if new.confidence > _CLEAR and _correct(new) > _correct(old) + _GAIN}
    better = {old: new for old, new in better.items() if new.text != old.text or old.confidence < _DOUBTFUL}
    return [better.get(reading, reading) for reading in readings], patched(list(better))


def _correct(reading: Reading) -> float:
    return sum(len(word.text) * word.confidence for word in reading.words)


def _may_hold_patches(reading: Reading, gray: Gray) -> bool:
    """A glance at the stretch of the line in which words are doubtful or missing."""
    line, size = reading.line, reading.line.size
    ends = [0, *(end for word in reading.words for end in (word.start, word.end)), line.length]
    skipped = [
        end for gap in zip(ends[::2], ends[1::2], strict=True) if gap[1] - gap[0] > _SKIPPED * size for end in gap
    ]
    places = skipped + [end for word in reading.words if word.confidence < _DOUBTFUL for end in (word.start, word.end)]
    if not places or line.length < _SHORTEST_LINE * size:
        return False
    return _encloses_letters(line.part(min(places) - size, max(places) + size).cut(gray, _GLANCE))


def _positive(line: TextLine, gray: Gray) -> tuple[tuple[slice, slice], Array, Gray] | None:
    """A window around the line, where its patches are, and the window as it would be with dark letters."""
    outline = line.part(-line.size, line.length + line.size).outline(1.6, 1.6).round().astype(np.int32)
    (left, top), (right, bottom) = np.maximum([outline.min(axis=0), outline.max(axis=0)], 0)
    window = np.s_[top:bottom, left:right]
    region = gray[window]
    if min(region.shape) < line.size:
        return None
    on_line = cv2.fillPoly(np.zeros_like(region), [(line.outline(0.3, 0.3) - (left, top)).astype(np.int32)], [1]) > 0
    found = (
        (_on_patches(region, on_line, line.size) or _outlined(region, on_line, line.size)) if on_line.any() else None
    )
    return (window, *found) if found else None


def _on_patches(region: Gray, on_line: Array, size: float) -> tuple[Array, Gray] | None:
    """Letters on dark rectangles."""
    dark = region <= cv2.threshold(region, 0, 1, cv2.THRESH_OTSU)[0]
    inside = _rectangles(dark.view(np.uint8), size, _FILLED[0])
    # A letter that touches the patch's edge cuts a notch in it, or cuts it in two.
    for brush in ((1, odd(size)), (odd(size), 1)):
        inside[cv2.morphologyEx(inside, cv2.MORPH_CLOSE, np.ones(brush, np.uint8), borderValue=[0]) > 0] = 1
    inside = _rectangles(inside, size, _FILLED[1])
    held = dark[(inside > 0) & on_line]
    if not len(held) or not _DARK_SHARE[0] < held.mean() < _DARK_SHARE[1]:
        return None
    border = (inside > 0) & (cv2.erode(inside, np.ones((odd(0.25 * size),) * 2, np.uint8)) == 0)
    if border.any() and dark[border].mean() < _DARK_BORDER:
        return None
    ground, white = float(np.median(region[(inside > 0) & dark])), float(np.quantile(region[inside > 0], 0.98))
    rim = cv2.dilate(inside, np.ones((3, 3), np.uint8)) > 0
    ink = np.clip((region - ground) / max(white - ground, 1), 0, 1) * inside
    return rim, (white * (1 - ink)).astype(np.uint8)


def _rectangles(mask: Array, least_side: float, filled: float) -> Array:
    """The shapes, without their holes, that fill this share of the rectangle around them."""
    found = np.zeros_like(mask)
    for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        _, sides, _ = cv2.minAreaRect(contour)
        if min(sides) > least_side and cv2.contourArea(contour) > filled * sides[0] * sides[1]:
            cv2.drawContours(found, [contour], 0, [1], cv2.FILLED)
    return found


def _outlined(region: Gray, on_line: Array, size: float) -> tuple[Array, Gray] | None:
    """Letters with a dark outline, lighter than the picture behind them."""
    black, white = np.quantile(region[on_line], [0.03, 0.97])
    if not black + _STANDING_OUT < np.median(region) < white - _STANDING_OUT:
        return None
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(
        (region > (black + white) / 2).view(np.uint8), connectivity=4
    )
    letters = np.zeros(len(boxes), bool)
    letters[labels[region > white - _STANDING_OUT]] = True
    letters &= boxes[:, 3] < _TALLEST_OUTLINED * size
    if letters[labels[on_line & (region > white - _STANDING_OUT)]].mean() < _ENCLOSED:
        return None
    ink = region * cv2.dilate(letters[labels].view(np.uint8), np.ones((3, 3), np.uint8))
    return cv2.dilate(on_line.view(np.uint8), np.ones((odd(1.6 * size),) * 2, np.uint8)) > 0, cv2.bitwise_not(ink)


def _encloses_letters(strip: Gray) -> bool:
    """Whether dark ink surrounds light shapes that are too tall and too crooked to be the counters of letters."""
    _, light = cv2.threshold(strip, 0, 1, cv2.THRESH_OTSU)
    least = 1 if cv2.blur(255 * light, (odd(1.3 * _GLANCE.body),) * 2)[round(_GLANCE.middle)].min() < _PATCH else 2
    for mask in (light, (strip > _NEAR_WHITE * strip.max()).view(np.uint8)):
        letters = 0
        for contour in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            if cv2.contourArea(contour, oriented=True) >= 0:  # a dark shape
                continue
            _, top, width, height = cv2.boundingRect(contour)
            letter_high = _LETTER_HEIGHTS[0] < height / _GLANCE.body < _LETTER_HEIGHTS[1]
            if letter_high and width < _LETTER_ASPECT * height and 0 < top < len(strip) - height:
                letters += cv2.contourArea(contour) < _CONVEX * cv2.contourArea(cv2.convexHull(contour))
        if letters >= least:
            return True
    return False
