"""Making the image that another OCR engine reads best."""

from dataclasses import replace

import numpy as np
import PIL.Image

from ocrprep.imaging.outline import square_on
from ocrprep.imaging.view import View, square_pixels
from ocrprep.lines.textline import page_angle
from ocrprep.methods.filters import to_gray
from ocrprep.pipeline.preparation.cleaning import cleaned, is_bitonal, text_lines, without_borders, working_size
from ocrprep.pipeline.preparation.curl import uncurled
from ocrprep.pipeline.preparation.framing import cropped, halves
from ocrprep.sources import Source, scans
from ocrprep.sources.scan import Scan

_GOOD_SIZES = (20, 34)  # of text, in pixels; other text is scaled to the middle of this range
_MOST_PIXELS = 60e6  # no page is enlarged beyond this
_NEGLIGIBLE_SKEW = 0.3  # degrees; turning by so little would only blur the page
_MOST_ZOOM_TO_CLEAN = 1.5  # the rest comes after cleaning: much enlarged, small text is as blurred as show-through
_BITONAL_LEVEL = 160  # of 255; darker is ink. It lies above mid-grey, so that thin and pale strokes stay


def prep(source: Source, *, page_number: int = 1, bitonal: bool = False, device: str = "auto") -> PIL.Image.Image:
    """One page, upright and clean, ready for `pytesseract.image_to_string`."""
    (page,) = prepare(next(scans(source, page_number, luma=True)), bitonal=bitonal, device=device)
    image = PIL.Image.fromarray(page.image > 127 if bitonal else page.image)
    if page.dpi:
        image.info["dpi"] = page.dpi
    return image


def prepare(scan: Scan, *, bitonal: bool = False, split: bool = False, device: str = "auto") -> list[Scan]:
    """The page, or with `split` the two pages of a spread."""
    sheet = square_on(square_pixels(to_gray(scan.image), scan.dpi)).image
    lines, sheet = text_lines(sheet, device)
    size = working_size(lines) if lines else _GOOD_SIZES[0]
    zoom = 1 if _GOOD_SIZES[0] <= size <= _GOOD_SIZES[1] else np.mean(_GOOD_SIZES) / size
    zoom = float(min(zoom, max(1, (_MOST_PIXELS / sheet.size) ** 0.5)))

    angle = page_angle(lines)
    angle = angle if abs(angle - 90 * round(angle / 90)) > _NEGLIGIBLE_SKEW else 90 * round(angle / 90)
    if is_bitonal(sheet):
        view = View(without_borders(sheet, lines, size)).scaled(zoom)
    else:
        first = min(zoom, _MOST_ZOOM_TO_CLEAN)
        view = View(sheet).scaled(first)
        view = replace(view, image=cleaned(view.image, [line.moved(view.own_points) for line in lines], device))
        view = view.scaled(zoom / first)
    view = view.turned(angle)
    lines = [line.moved(view.own_points) for line in lines]

    pages = [cropped(*uncurled(*part)) for part in (halves(view.image, lines) if split else [(view.image, lines)])]
    dpi = (max(scan.dpi) * zoom,) * 2 if scan.dpi else None
    return [
        replace(scan, image=np.where(p < _BITONAL_LEVEL, 0, 255).astype(np.uint8) if bitonal else p, dpi=dpi)
        for p in pages
    ]
