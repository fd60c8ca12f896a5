"""PDF pages, rendered by PDFium at the resolution of the scan on them."""

import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from functools import cached_property, partial
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ocrprep.arrays import Image
from ocrprep.document import Box
from ocrprep.errors import InputError
from ocrprep.sources.damage import damage_reasons
from ocrprep.sources.limits import check_size
from ocrprep.sources.own_text import OwnWord
from ocrprep.sources.pdf_damage import CutOff, image_complaints
from ocrprep.sources.pdf_fields import flattened_page, has_fields
from ocrprep.sources.pdf_glyphs import box_around, page_glyphs, pixel_mapping
from ocrprep.sources.pdf_phrases import phrases_of
from ocrprep.sources.pdf_units import user_units
from ocrprep.sources.scan import Scan

PDFIUM_LOCK = threading.RLock()  # PDFium is not thread-safe, even across documents
_VECTOR_DPI = 300.0
_POSTER_PIXELS = 60e6  # /UserUnit enlarges no page beyond this
_MANY_PATHS = 20  # more than a frame and a few rules: probably letters drawn as outlines
_MINOR_IMAGE_RATIO = 10  # of the largest image's area to another's; beyond it, the smaller sets no resolution
_SCAN_COVERAGE = 0.5  # of the page; beside vector text, images that cover less are figures and set no resolution
_LOGO_COVERAGE = 0.1  # of the page; images that cover less may be a tiny logo, which must not blow up the page


class _Placed(NamedTuple):
    """An image on a page."""

    image: Any
    area: float  # in square points
    dpi: float


class Geometry(NamedTuple):
    """What was rendered of a page."""

    area: tuple[float, float, float, float]  # left, bottom, right and top, in the page's own units
    rotation: int  # degrees clockwise
    words: list[OwnWord]  # all that it holds, hidden ones too


class PdfFile:
    def __init__(self, stream: BinaryIO, max_megapixels: float, own_text: bool = False) -> None:
        self._stream, self._max_megapixels, self._own_text = stream, max_megapixels, own_text
        with PDFIUM_LOCK:
            try:
                self._document = pdfium.PdfDocument(stream)
            except pdfium.PdfiumError as error:
                if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                    raise InputError("the PDF is encrypted: remove its password first") from None
                raise InputError("the PDF is truncated or damaged, or has no pages") from None
            self.page_count = len(self._document)

    def scan(self, number: int, luma: bool) -> Scan:
        with self._page(number) as page:
            scan = self._scan(page, self._units.get(number, 1), luma)
            if self._document.get_formtype() == raw.FORMTYPE_XFA_FULL:
                scan.review.append("the PDF is an XFA form, of which only the stand-in pages can be drawn")
        return scan

    def geometry(self, number: int, width: int, height: int) -> Geometry:
        """For the page rendered at that size."""
        with self._page(number) as page:
            words = [word for phrase in phrases_of(page_glyphs(page, width, height)) for word in phrase]
            return Geometry(page.get_bbox(), page.get_rotation(), words)

    def close(self) -> None:
        with PDFIUM_LOCK:
            self._document.close()

    @cached_property
    def _units(self) -> dict[int, float]:
        return user_units(self._stream)

    @contextmanager
    def _page(self, number: int) -> Iterator[Any]:
        try:
            with (
                PDFIUM_LOCK,
                closing(self._document[number - 1]) as page,
                flattened_page(self._stream, number) if has_fields(page) else nullcontext(page) as shown,
            ):
                yield shown
        except pdfium.PdfiumError:
            raise InputError(f"page {number} of the PDF is truncated or damaged") from None
        except CutOff:
            raise InputError(f"page {number} of the PDF is truncated or damaged: an image on it is cut off") from None

    def _scan(self, page: Any, unit: float, luma: bool) -> Scan:
        images, has_text, has_outlines = _contents(page)
        for placed in images:
            check_size(placed.image.get_px_size(), self._max_megapixels)
            _shrink_a_hair(placed.image)
        complaints = [complaint for placed in images for complaint in image_complaints(placed.image)]
        dpi = _resolution(images, has_text or has_outlines, math.prod(page.get_size()), unit)
        width, height = (max(1, round(side * dpi / 72)) for side in page.get_size())
        check_size((width, height), self._max_megapixels)
        render = partial(_render, page, width, height, luma)
        pixels = render()
        if images and pixels.min() == 255:
            images[0].image.get_bitmap()  # PDFium draws a broken image as nothing; this raises instead
        scan = Scan(pixels, (round(dpi / unit, 1),) * 2, review=damage_reasons(complaints))
        if self._own_text and has_text:
            from ocrprep.sources.pdf_visibility import visible_text

            scan.own_text = visible_text(page_glyphs(page, width, height), _texts(page, width, height), pixels, render)
        if not (luma or scan.own_text) and all(np.array_equal(pixels[..., 0], pixels[..., other]) for other in (1, 2)):
            scan.image = pixels[..., 0].copy()
        return scan


def _render(page: Any, width: int, height: int, luma: bool) -> Image:
    pixels = np.full((height, width) if luma else (height, width, 3), 255, np.uint8)
    layout = raw.FPDFBitmap_Gray if luma else raw.FPDFBitmap_BGR
    bitmap = raw.FPDFBitmap_CreateEx(width, height, layout, pixels.ctypes.data, pixels.strides[0])
    if not bitmap:
        raise InputError(f"{width} x {height} pixels is more than PDFium can render")
    flags = raw.FPDF_ANNOT | (0 if luma else raw.FPDF_REVERSE_BYTE_ORDER)
    raw.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, flags)
    raw.FPDFBitmap_Destroy(bitmap)
    return pixels


def _contents(page: Any) -> tuple[list[_Placed], bool, bool]:
    """A page's images, largest first, whether it has text to show, and whether it may draw letters as outlines."""
    images, paths, has_text = [], 0, False
    for item in page.get_objects():
        if _is_visible_text(item):
            has_text = True
        elif item.type == raw.FPDF_PAGEOBJ_PATH:
            paths += 1
        elif item.type == raw.FPDF_PAGEOBJ_IMAGE:
            matrix = item.get_matrix().multiply(_onto_page(item))
            across, down = math.hypot(matrix.a, matrix.b), math.hypot(matrix.c, matrix.d)
            width, height = item.get_px_size()
            if 1 < across * down < math.inf and width and height:
                images.append(_Placed(item, across * down, 72 * max(width / across, height / down)))
    return sorted(images, key=lambda placed: -placed.area), has_text, paths > _MANY_PATHS


def _texts(page: Any, width: int, height: int) -> list[tuple[Any, Box]]:
    """A page's text objects, each with its box in pixels."""
    to_pixels, found = pixel_mapping(page, width, height), []
    for item in filter(_is_visible_text, page.get_objects()):
        left, bottom, right, top = bounds = _onto_page(item).on_rect(*item.get_bounds())
        if math.isfinite(sum(bounds)):
            found.append((item.raw, box_around((to_pixels(left, top), to_pixels(right, bottom)), 2)))
    return found


def _shrink_a_hair(image: Any) -> None:
    """PDFium rounds an image's edges outwards, so the least float error would resample it to a pixel more."""
    x, y = (0.1 / side for side in image.get_px_size())
    image.set_matrix(pdfium.PdfMatrix(1 - 2 * x, 0, 0, 1 - 2 * y, x, y).multiply(image.get_matrix()))


def _onto_page(item: Any) -> Any:
    """The matrix of the forms that an object is nested in."""
    matrix = pdfium.PdfMatrix()
    while (item := item.container) is not None:
        matrix = matrix.multiply(item.get_matrix())
    return matrix


def _is_visible_text(item: Any) -> bool:
    is_text = item.type == raw.FPDF_PAGEOBJ_TEXT
    return bool(is_text and raw.FPDFTextObj_GetTextRenderMode(item) != raw.FPDF_TEXTRENDERMODE_INVISIBLE)


def _resolution(images: list[_Placed], has_vector_text: bool, page_area: float, unit: float) -> float:
    """Pixels to 72 of the page's units, by the finest image that matters: a layered scan keeps its letters there."""
    vector_dpi = min(_VECTOR_DPI * unit, max(_VECTOR_DPI, 72 * math.sqrt(_POSTER_PIXELS / max(page_area, 1))))
    if not images:
        return vector_dpi
    dpi = max(placed.dpi for placed in images if placed.area >= images[0].area / _MINOR_IMAGE_RATIO)
    coverage = sum(placed.area for placed in images) / page_area
    if has_vector_text:
        return max(dpi, vector_dpi) if coverage > _SCAN_COVERAGE else vector_dpi
    return dpi if coverage > _LOGO_COVERAGE else min(dpi, 2 * vector_dpi)
