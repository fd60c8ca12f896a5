"""PDF pages, rendered by PDFium at the resolution of the scan on them."""

import math
import threading
from contextlib import closing
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ocrprep.arrays import Image
from ocrprep.errors import InputError
from ocrprep.sources.limits import check_size
from ocrprep.sources.scan import Scan

PDFIUM_LOCK = threading.RLock()  # PDFium is not thread-safe, even across documents
_VECTOR_DPI = 300.0
_MANY_PATHS = 20  # more than a frame and a few rules: probably letters drawn as outlines


class _Placed(NamedTuple):
    """An image on a page."""

    image: Any
    area: float  # in square points
    dpi: float


class Geometry(NamedTuple):
    """What was rendered of a page. Rectangles are left, bottom, right and top, in the page's own units."""

    area: tuple[float, float, float, float]
    rotation: int  # degrees clockwise
    visible_text: list[tuple[float, float, float, float]]


class PdfFile:
    def __init__(self, stream: BinaryIO, max_megapixels: float) -> None:
        self._max_megapixels = max_megapixels
        with PDFIUM_LOCK:
            try:
                self._document = pdfium.PdfDocument(stream)
            except pdfium.PdfiumError as error:
                if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                    raise InputError("the PDF is encrypted: remove its password first") from None
                raise InputError("the PDF is truncated or damaged, or has no pages") from None
            self.page_count = len(self._document)

    def scan(self, number: int, luma: bool) -> Scan:
        with PDFIUM_LOCK:
            try:
                with closing(self._document[number - 1]) as page:
                    image, dpi = self._render(page, luma)
            except pdfium.PdfiumError:
                raise InputError(f"page {number} of the PDF is truncated or damaged") from None
        return Scan(image, (round(dpi, 1), round(dpi, 1)))

    def geometry(self, number: int) -> Geometry:
        with PDFIUM_LOCK, closing(self._document[number - 1]) as page:
            items = filter(_is_visible_text, page.get_objects())
            text = [_onto_page(item).on_rect(*item.get_bounds()) for item in items]
            return Geometry(page.get_bbox(), page.get_rotation(), text)

    def close(self) -> None:
        with PDFIUM_LOCK:
            self._document.close()

    def _render(self, page: Any, luma: bool) -> tuple[Image, float]:
        images, has_vector_text = _contents(page)
        for placed in images:
            check_size(placed.image.get_px_size(), self._max_megapixels)
            _shrink_a_hair(placed.image)
        dpi = _resolution(images, has_vector_text, math.prod(page.get_size()))
        width, height = (max(1, round(side * dpi / 72)) for side in page.get_size())
        check_size((width, height), self._max_megapixels)
        pixels = np.full((height, width) if luma else (height, width, 3), 255, np.uint8)
        layout = raw.FPDFBitmap_Gray if luma else raw.FPDFBitmap_BGR
        bitmap = raw.FPDFBitmap_CreateEx(width, height, layout, pixels.ctypes.data, pixels.strides[0])
        if not bitmap:
            raise InputError(f"{width} x {height} pixels is more than PDFium can render")
        flags = raw.FPDF_ANNOT | (0 if luma else raw.FPDF_REVERSE_BYTE_ORDER)
        raw.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, flags)
        raw.FPDFBitmap_Destroy(bitmap)
        if images and pixels.min() == 255:
            images[0].image.get_bitmap()  # PDFium draws a broken image as nothing; this raises instead
        if (
            not luma
            and np.array_equal(pixels[..., 0], pixels[..., 1])
            and np.array_equal(pixels[..., 1], pixels[..., 2])
        ):
            pixels = pixels[..., 0].copy()
        return pixels, dpi


def _contents(page: Any) -> tuple[list[_Placed], bool]:
    """A page's images, largest first, and whether it also draws letters of its own."""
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
    return sorted(images, key=lambda placed: -placed.area), has_text or paths > _MANY_PATHS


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


def _resolution(images: list[_Placed], has_vector_text: bool, page_area: float) -> float:
    """The finest resolution among the images that matter: a layered scan keeps its letters in the finest."""
    if not images:
        return _VECTOR_DPI
    dpi = max(placed.dpi for placed in images if placed.area >= images[0].area / 10)
    coverage = sum(placed.area for placed in images) / page_area
    if has_vector_text:
        return max(dpi, _VECTOR_DPI) if coverage > 0.5 else _VECTOR_DPI
    return dpi if coverage > 0.1 else min(dpi, 2 * _VECTOR_DPI)  # a tiny logo must not blow up the page
