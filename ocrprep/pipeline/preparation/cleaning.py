"""White paper and dark ink, with every pixel left where it is."""

from functools import partial
from itertools import pairwise

import cv2
import numpy as np

from ocrprep.arrays import Array, Gray
from ocrprep.engines.cnn import Recogniser
from ocrprep.imaging.paper import divided, enlarge, estimate_paper
from ocrprep.imaging.text_size import odd, reduce
from ocrprep.lines.ink import looks_inverted
from ocrprep.lines.reading import Reading, ReadWord
from ocrprep.lines.textline import StripShape, TextLine, usual_size
from ocrprep.methods.binarizers.learned import ink_probability
from ocrprep.pipeline.page_text import read_text
from ocrprep.pipeline.settings import Settings

_PAPER, _INK_DEPTH = 235, 190  # the evened page that the network is shown
_MOST_GAIN = 7  # more would make ink of the paper's grain
_BENEFIT_OF_DOUBT = 220  # of 255: what is left of a mark that the network rejects, on very small or faded text
_SMALL_PRINT = 1.8  # text that is smaller than the rest by more than this sets the scale
_PHRASE = 8  # sizes: a shorter line does not
_COARSE_STRIP = StripShape(stretch=0.5)
_WIDE_GAP = 3  # sizes: wider than any space between words
_SURE_WORD, _SPECK_LETTERS = 0.6, 2  # specks are read as words with less confidence, and no more letters
_TINY_TEXT = 19  # pixels; the network drops strokes of smaller text
_VISIBLE = 40  # of 255; paler ink does not join marks into one
_DRAWING = 5  # sizes: a longer mark is a rule or a picture, not a speck
_FADED = 0.55  # of the usual depth of ink; the unevenness of ordinary print stays above it
_HEADLINE = 2.5  # sizes: the strokes of larger text are wider than the paper's window
_BORDER = 8  # sizes: longer than a letter or a word that the edge cuts
_SIZE_SLACK = 1.01  # a factor, so that the line which set the scale counts as small print itself
_INVERTED_SHARE = 0.35  # of a line; if so much is lighter than its ground, it is white on black and is not flattened


def is_bitonal(gray: Gray) -> bool:
    return not cv2.countNonZero(cv2.inRange(gray, np.array(1), np.array(254))) and gray.mean() > 128


def text_lines(gray: Gray, device: str = "auto") -> tuple[list[TextLine], Gray]:
    """The page's lines, and the page with its light words made dark.

    Show-through and stains cannot be read and are left out. Writing that we cannot read stays, for another engine may.
    """
    text = read_text(gray, Settings(device=device), partial(Recogniser, device=device, augment=False))
    read = [reading.line.part(run[0].start, run[-1].end) for reading in text.readings for run in _runs(reading)]
    return read + text.illegible + text.unread, text.positive


def working_size(lines: list[TextLine]) -> float:
    """The usual size of the text, or less if the small print would not survive being treated as that."""
    smallest = min((line.size for line in lines if line.length > _PHRASE * line.size), default=np.inf)
    return min(usual_size(lines), _SMALL_PRINT * smallest)


def _runs(reading: Reading) -> list[list[ReadWord]]:
    """A line's words in groups that wide gaps part, without those that are only doubtful specks."""
    runs = [[reading.words[0]]]
    for before, word in pairwise(reading.words):
        if word.start - before.end > _WIDE_GAP * reading.line.size:
            runs.append([])
        runs[-1].append(word)
    return [run for run in runs if any(word.confidence > _SURE_WORD or len(word.text) > _SPECK_LETTERS for word in run)]


def cleaned(gray: Gray, lines: list[TextLine], device: str = "auto") -> Gray:
    """Without shadows, stains, show-through and borders, and with faint ink restored."""
    size = working_size(lines) if lines else 24
    paper = estimate_paper(gray, odd(0.9 * size, least=11), denoise=3)
    darkness, faded = _evened(~divided(gray, paper), lines, size)
    # Headlines and white letters on black do not survive flattening, so there the network sees the page as it is.
    as_is = _unflattenable(gray, lines, size)
    probability = ink_probability(
        np.where(as_is, gray, cv2.subtract(np.full_like(gray, _PAPER), darkness)), None, device
    )
    gate = cv2.convertScaleAbs(cv2.dilate(probability, np.ones((3, 3), np.uint8)), alpha=5)
    on_text = _painted(
        gray.shape, [line.part(-0.3 * line.size, line.length + 0.4 * line.size) for line in lines], 1, 1.15
    )
    small_print = [line for line in lines if _SMALL_PRINT * line.size <= _SIZE_SLACK * size]
    excused = on_text if size < _TINY_TEXT else on_text & (faded | _painted(gray.shape, small_print, 1, 1.15))
    kept = cv2.multiply(darkness, np.maximum(gate, excused * np.uint8(_BENEFIT_OF_DOUBT)), scale=1.2 / 255)
    kept = cv2.GaussianBlur(kept, (0, 0), 0.028 * size)  # joins the dots of a needle printer
    ink = np.where(as_is, probability, cv2.addWeighted(kept, 0.9, probability, 0.1, 0))
    return ~_with_specks_paled(ink, on_text, size) if lines else ~ink


def _with_specks_paled(ink: Gray, on_text: Gray, size: float) -> Gray:
    """Small marks away from all text turn pale: an engine passes over them, and a person can still see them."""
    factor = max(1, round(size / 6))
    marks = cv2.dilate((reduce(ink, factor) > _VISIBLE).view(np.uint8), np.ones((3, 3), np.uint8))
    labels, boxes = _components(marks)
    large = np.append(False, boxes[1:, 2:4].max(axis=1) * factor > _DRAWING * size)
    return np.where(on_text | enlarge(large[labels].view(np.uint8), ink), ink, ink // 4)


def _evened(darkness: Gray, lines: list[TextLine], size: float) -> tuple[Gray, Gray]:
    """The darkness, amplified until the ink along every line is about equally deep, and where it had faded."""
    factor = max(1, round(size / 4))
    deepest = reduce(cv2.dilate(cv2.blur(darkness, (3, 3)), np.ones((odd(size / 2), odd(size)), np.uint8)), factor)
    on_lines = _painted(deepest.shape, lines, 1 / factor, 0.3).astype(np.float32)
    usual = float(np.quantile(deepest[on_lines > 0], 0.8)) if on_lines.any() else _INK_DEPTH
    near = cv2.blur(on_lines, (7, 7))
    depth = (cv2.blur(deepest * on_lines, (7, 7)) + 0.01 * usual) / (near + 0.01)
    faded = depth < _FADED * usual
    depth = np.where(faded, depth, np.minimum(1.3 * depth, np.maximum(depth, usual)))  # some unevenness is normal
    noise = float(np.median(darkness[::5, ::5]))
    gain = np.minimum(_INK_DEPTH / np.maximum(depth - noise, 1.5 * noise + 1), _MOST_GAIN)
    above_noise = cv2.subtract(darkness, np.full_like(darkness, noise))
    evened = cv2.multiply(above_noise, enlarge(cv2.convertScaleAbs(gain, alpha=32), darkness), scale=1 / 32)
    return evened, enlarge(faded.view(np.uint8), darkness)


def _unflattenable(gray: Gray, lines: list[TextLine], size: float) -> Array:
    special = [
        line
        for line in lines
        if line.size > _HEADLINE * size or looks_inverted(line.cut(gray, _COARSE_STRIP), _COARSE_STRIP, _INVERTED_SHARE)
    ]
    wider = [line.part(-line.size, line.length + line.size) for line in special]
    return _painted(gray.shape, wider, 1, 1.5) > 0


def _components(ink: Array) -> tuple[Array, Array]:
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(ink)
    return labels, boxes


def _painted(shape: tuple[int, ...], lines: list[TextLine], zoom: float, extent: float) -> Gray:
    canvas = np.zeros(shape, np.uint8)
    for line in lines:
        cv2.fillPoly(canvas, [(line.outline(extent, extent) * zoom).round().astype(np.int32)], [1])
    return canvas


def without_borders(bitmap: Gray, lines: list[TextLine], size: float) -> Gray:
    """A page that is already bitonal loses only the large black areas that touch its edge and hold no text."""
    labels, boxes = _components(~bitmap)
    border = np.zeros(len(boxes), bool)
    border[labels[[0, -1]]] = border[labels[:, [0, -1]]] = True
    border &= boxes[:, 2:4].max(axis=1) > _BORDER * size
    if not border[1:].any():
        return bitmap
    return np.where(border[labels] & (_painted(bitmap.shape, lines, 1, 1) == 0), 255, bitmap).astype(np.uint8)
