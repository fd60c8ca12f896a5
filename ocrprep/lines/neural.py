"""The learned line finder."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from ocrprep.arrays import Array, Gray
from ocrprep.imaging.components import keep_labels
from ocrprep.imaging.skew import skew_angle
from ocrprep.imaging.text_size import text_height
from ocrprep.imaging.view import View, paper_shade, shift
from ocrprep.lines.ink import has_tall_marks
from ocrprep.lines.joining import join_pieces
from ocrprep.lines.maps import BEST_SIZE, CELL, CORE, IN_CORE, LOG_SIZE, SIDEWAYS, page_features
from ocrprep.lines.sideways import BLOCK, is_in_line
from ocrprep.lines.textline import TextLine, page_angle, straight_line, usual_size
from ocrprep.runtime.model_folder import open_model
from ocrprep.runtime.sessions import open_session
from ocrprep.runtime.tiling import run_tiled

_FIRST_PIXELS, _MOST_PIXELS = 2.5e6, 40e6  # of the first pass and of any, which bounds time and memory
# Generous, since the recogniser is better at telling faint text from show-through.
_LEVEL, _PEAK = 0.2, 0.45
_SURROUND = 12  # sizes before and after a band, where the rest of its line may be
_HEADLINE = 3 * BEST_SIZE  # text above this size is found on a smaller copy of the page
_SLIGHT_SKEW, _STEEP = 4, 8  # degrees: the network follows less unturned, and only more repays another pass
_LITTLE_TEXT = 40  # characters; with fewer, the letters' height may have been taken from specks or from a picture
_NO_TEXT = 5  # with fewer, so may the skew
_SAME_SCALE = (0.62, 1.6)  # a pass this near to an earlier one's zoom would find the same
_GOOD_SCALE = (0.68, 1.22)  # the best zoom over the present one, where another pass gains too little
_CLEAR_GAIN = 1.5  # times the evidence, since counts at different scales are rough
_KEPT_EVIDENCE = 0.5  # a pass at a corrected scale that finds less than this share was misled
_SURE_LOGIT = 1.5  # a probability of 0.82, which leaves the edges of lines and faint marks out of the evidence
_PLAIN_INK = 60  # grey levels from the paper: ink that needs no network to tell it from grain
_TWO_LINES = 1.7  # a patch whose rows spread over more cores than this holds more than one line
_SIDEWAYS_THICKNESS = 1.2 * BEST_SIZE  # pixels: turns the area of sideways text into a length, to weigh against level
_LARGEST_TRIAL_ZOOM = 2  # as for the first pass, so that a tiny image is not blown up in search of text
_LARGEST_BODY = 2 * BEST_SIZE  # pixels; a larger line is not the print that a pass was scaled for
_PROPER_LENGTH = 5  # sizes: so long a line is text in its own right, and no piece of larger or sideways letters

_HEADLINE_ROOM = 100  # pixels of a view's shorter side; less leaves too little at a quarter of the scale
_SHORTEST_HEADLINE = 1.5  # sizes; a shorter shape is a single letter or a blot
_PARAGRAPH_SHARE = 0.4  # of a headline's length: with so much in proper lines, it is a paragraph blurred into one
_HEADLINE_REACH = 0.7  # sizes from a headline's spine, within which a line lies on its letters

# A patch of sideways cells must be as large as a word to repay a turned pass.
_WORD_LENGTH, _WORD_AREA = 2.5 * BEST_SIZE, 2 * BEST_SIZE**2  # pixels, and square pixels
_SHORTEST_SIDEWAYS = 2.5  # sizes; a shorter line may be a level letter or two, seen from the side
_SIDEWAYS_SHARE = 0.4  # of a turned line's length on such patches; with less it only runs across level text
_LEVEL_REACH = 0.8  # sizes from a level line's spine, within which a turned line is the same ink again

# Ink that is taken for a cropped letter or two, and not for a speck or a rule.
_LOWEST_CROP, _CROP_FILL = 7, 0.5  # its least height in pixels, and as a share of the image's
_CROP_ASPECTS = (0.1, 4)  # its width over its height

# A smaller patch of the core map is noise.
_FEWEST_CELLS = 3  # whatever the size of its text
_NARROWEST_PATCH, _SMALLEST_PATCH = 0.4, 0.25  # in sizes, and in square sizes
_TWO_LINES_LENGTH = 1.5  # sizes for which a patch must be too thick, so that one tall mark does not split it
_BRIDGE_SHARE = 0.25  # of a patch's area: smaller thick parts are bridges between two lines, and are cut out
_HIGHEST_LEVEL = 0.9  # the probability at which a patch is taken as it is, which ends the recursion


@dataclass
class _Detection:
    """What the network saw at one scale and turn."""

    view: View
    zoom: float
    angle: float
    lines: list[TextLine]  # in the view's pixels
    evidence: float  # about how many characters the network is sure of
    sideways: Array  # the cells whose text runs up or down

    def in_source(self) -> list[TextLine]:
        return [line.moved(self.view.source_points) for line in self.lines]


class LineFinder:
    def __init__(self, model: str | None = None, device: str = "auto") -> None:
        self._session = open_session(open_model(model, "lines").graph, device)

    def __call__(self, gray: Gray) -> list[TextLine]:
        """The page's lines, at whatever angle they lie. They may all point backwards: only reading them tells."""
        first = min(BEST_SIZE / text_height(gray), math.sqrt(_FIRST_PIXELS / gray.size), 2)
        small = View(gray).scaled(first)
        angle = skew_angle(small.image)
        angle = angle if abs(angle) > _SLIGHT_SKEW else 0
        found = self._detect(small, first, angle)
        sideways_length = np.count_nonzero(found.sideways) * CELL**2 / _SIDEWAYS_THICKNESS
        if sideways_length > sum(line.length for line in found.lines):
            turned = self._detect(small, first, angle + 90)
            if turned.lines:
                found, angle = turned, angle + 90
        if found.evidence < _LITTLE_TEXT:
            tried = [first]
            for zoom in (min(1, math.sqrt(0.8e6 / gray.size)), 300 / max(gray.shape), 14 / min(gray.shape)):
                if zoom < _LARGEST_TRIAL_ZOOM and not any(_SAME_SCALE[0] < zoom / z < _SAME_SCALE[1] for z in tried):
                    other = self._detect(View(gray).scaled(zoom), zoom, 0 if found.evidence < _NO_TEXT else angle)
                    if other.evidence > _CLEAR_GAIN * found.evidence or not found.lines:
                        found, angle = other, other.angle
                    tried.append(zoom)
        for _ in range(2):
            if not found.lines:
                return _cropped_line(gray)
            change = max(BEST_SIZE / usual_size(found.lines), 0.72 * BEST_SIZE / usual_size(found.lines, 0.12))
            zoom = min(found.zoom * change, math.sqrt(_MOST_PIXELS / gray.size), 3)
            lean = page_angle(found.lines)
            if _GOOD_SCALE[0] < zoom / found.zoom < _GOOD_SCALE[1] and abs(lean) < _STEEP:
                break
            angle += lean if abs(lean) >= _STEEP else 0
            closer = self._detect(View(gray).scaled(zoom), zoom, angle)
            found = closer if closer.evidence >= _KEPT_EVIDENCE * found.evidence else found
        found.lines = self._with_headlines(found) + self._sideways_lines(found)
        return found.in_source()

    def near(self, gray: Gray, bands: Sequence[TextLine]) -> list[TextLine]:
        """The lines on and around some rough ones, which share a size and a direction."""
        size, angle = usual_size(bands), round(page_angle(bands))
        around = np.concatenate(
            [band.part(-_SURROUND * size, band.length + _SURROUND * size).outline(4, 4) for band in bands]
        )
        (left, top), (right, bottom) = np.maximum([around.min(axis=0), around.max(axis=0)], 0).astype(int)
        part, zoom = View(gray[top:bottom, left:right], shift(left, top)), BEST_SIZE / size
        found = self._detect(part.scaled(zoom), zoom, angle)
        return [line.moved(found.view.source_points) for line in found.lines if line.size < _LARGEST_BODY]

    def _detect(self, small: View, zoom: float, angle: float) -> _Detection:
        view = small.turned(angle).padded(16)
        features = page_features(view.image)
        maps = np.empty((len(features) // CELL, features.shape[1] // CELL, 3), np.float32)
        run_tiled(self._session, features.__getitem__, maps, CELL)
        sure = maps[maps[..., IN_CORE] > _SURE_LOGIT][:, LOG_SIZE]
        evidence = float(np.exp(-2 * sure).sum()) * CELL**2 / (2 * CORE * BEST_SIZE**2)
        return _Detection(view, zoom, angle, join_pieces(_lines(maps)), evidence, maps[..., SIDEWAYS] > 0)

    def _with_headlines(self, found: _Detection) -> list[TextLine]:
        """The lines, with very large ones taken from a pass at a quarter of the scale."""
        if min(found.view.image.shape) < _HEADLINE_ROOM:
            return found.lines
        far = self._detect(View(found.view.image).scaled(0.25), 0.25, 0)
        lines = found.lines
        for headline in far.in_source():
            large = headline.size > _HEADLINE and headline.length > _SHORTEST_HEADLINE * headline.size
            if large and has_tall_marks(headline, found.view.image):
                covered = [line for line in lines if headline.covers(line, _HEADLINE_REACH)]
                proper = [x for x in covered if x.size < _HEADLINE and x.length > _PROPER_LENGTH * x.size]
                if sum(x.length for x in proper) < _PARAGRAPH_SHARE * headline.length:
                    lines = [line for line in lines if line not in covered] + [headline]
        return lines

    def _sideways_lines(self, found: _Detection) -> list[TextLine]:
        """Lines that run up or down the page, as in a margin or a table's head."""
        _, labels, boxes, _ = cv2.connectedComponentsWithStats(found.sideways.view(np.uint8))
        wordy = (boxes[:, 3] * CELL > _WORD_LENGTH) & (boxes[:, 4] * CELL**2 > _WORD_AREA)
        if not wordy[1:].any():
            return []
        wordy[0] = False
        left, _, width, _ = np.multiply(cv2.boundingRect(~keep_labels(labels, wordy)), CELL)
        part = View(found.view.image[:, max(left - 24, 0) : left + width + 24], shift(max(left - 24, 0), 0))

        def is_sideways(line: TextLine) -> bool:
            cells = line.points(np.linspace(0, line.length, 9)) // CELL
            xs, ys = np.clip(cells, 0, np.array(labels.shape[::-1]) - 1).astype(int).T
            return line.length > _SHORTEST_SIDEWAYS * line.size and wordy[labels[ys, xs]].mean() > _SIDEWAYS_SHARE

        turned = self._detect(part, 1, 90).in_source()
        lines = list(filter(is_sideways, turned))
        if len(lines) < BLOCK:
            return lines + [line for line in turned if line not in lines and is_in_line(line, lines)]
        level = [line for line in found.lines if line.length > _PROPER_LENGTH * line.size and line.size < _LARGEST_BODY]
        turned = self._detect(View(found.view.image), 1, 90).in_source()
        return [x for x in turned if is_sideways(x) or not any(other.covers(x, _LEVEL_REACH) for other in level)]


def _cropped_line(gray: Gray) -> list[TextLine]:
    """A letter or two with no paper around them, which the network has nothing to compare with."""
    ink = cv2.absdiff(gray, np.full_like(gray, paper_shade(gray))) > _PLAIN_INK
    left, top, width, height = cv2.boundingRect(ink.view(np.uint8))
    if height < max(_LOWEST_CROP, _CROP_FILL * len(gray)) or not _CROP_ASPECTS[0] < width / height < _CROP_ASPECTS[1]:
        return []
    return [straight_line(left, left + width, top + height / 2, 1.05 * height)]


def _lines(maps: Array) -> list[TextLine]:
    level, sideways = (1 / (1 + np.exp(-np.maximum(maps[..., plane], -30))) for plane in (IN_CORE, SIDEWAYS))
    # A column of digits looks sideways too; reading will tell.
    probability = np.minimum(level / (1 - 0.85 * sideways), 1)
    return _traced(probability, maps[..., LOG_SIZE], _LEVEL, np.zeros(2))


def _traced(probability: Array, log_size: Array, level: float, corner: Array) -> list[TextLine]:
    """A line through each patch above the level. One that holds two lines is cut, or traced at a higher level."""
    _, labels, boxes, _ = cv2.connectedComponentsWithStats((probability > level).view(np.uint8), connectivity=4)
    lines = []
    for index, (left, top, width, height, area) in enumerate(boxes.tolist()[1:], 1):
        window = np.s_[top : top + height, left : left + width]
        weights = probability[window] * (labels[window] == index)
        if area < _FEWEST_CELLS or weights.max() < _PEAK:
            continue
        size = BEST_SIZE * math.exp(min(float((log_size[window] * weights).sum() / weights.sum()), 3))
        if width * CELL < _NARROWEST_PATCH * size or area * CELL**2 < _SMALLEST_PATCH * size**2:
            continue
        mass, rows = weights.sum(axis=0), np.arange(height)[:, None] + 0.5
        middles = (weights * rows).sum(axis=0) / mass
        spread = np.sqrt((weights * (rows - middles) ** 2).sum(axis=0) / mass) * CELL
        thick_length = np.count_nonzero(spread > _TWO_LINES * CORE * size) * CELL
        if level < _HIGHEST_LEVEL and thick_length > _TWO_LINES_LENGTH * size:
            too_thick = np.ones((round(4.2 * CORE * size / CELL) | 1, 1), np.uint8)
            bridges = cv2.morphologyEx(np.pad(weights > 0, 1).view(np.uint8), cv2.MORPH_OPEN, too_thick)[1:-1, 1:-1] > 0
            narrow = 0 < np.count_nonzero(bridges) < _BRIDGE_SHARE * area
            parted, higher = (weights * ~bridges, level + 0.02) if narrow else (weights, 1 - (1 - level) * 0.6)
            lines += _traced(parted, log_size[window], higher, np.add(corner, (left, top)))
            continue
        lines.append(TextLine((_smoothed(middles, mass, size / CELL) + corner + (left, top)) * CELL, size))
    return lines


def _smoothed(middles: Array, mass: Array, size: float) -> Array:
    """A few points on the straight lines that fit each stretch of the middles best."""
    xs = np.arange(len(middles)) + 0.5
    knots = np.linspace(0, len(xs), 2 + min(int(len(xs) / (4 * size)), 60))
    offsets = xs - knots[:, None]
    weights = mass * np.exp(-0.5 * (offsets / (3 * size)) ** 2)
    weights /= weights.sum(axis=1, keepdims=True)
    centre, level = (weights * offsets).sum(axis=1), weights @ middles
    offsets -= centre[:, None]
    slope = (weights * offsets) @ middles / ((weights * offsets**2).sum(axis=1) + 0.3 * size**2)
    return np.stack([knots, level - slope * centre], axis=1)
