"""A searchable PDF: the scan's own pixels under hidden text. A PDF input keeps everything that it had."""

import io
import math
from contextlib import ExitStack, closing
from functools import partial
from itertools import groupby
from pathlib import Path

import pikepdf
from pikepdf import Dictionary, Matrix, Name

from ocrprep.arrays import Image
from ocrprep.document import Document, Page
from ocrprep.errors import InputError
from ocrprep.formats.context import Context
from ocrprep.formats.markup import printable
from ocrprep.formats.pdf_font import HiddenFont
from ocrprep.formats.pdf_images import add_scan
from ocrprep.formats.pdf_layer_plan import plan_layer
from ocrprep.formats.pdf_old_text import remove_hidden_text
from ocrprep.formats.pdf_originals import append_pages, check, remove_signatures, reporting_damage
from ocrprep.formats.pdf_text import text_layer
from ocrprep.sources import Source, encoded_bytes, file_kind, open_stream, page_count
from ocrprep.sources.pdf import Geometry, PdfFile
from ocrprep.version import __version__

_FONT = "/OcrprepHidden"
# For each /Rotate, where the unit square of the rendered image (y down) lies in that of the page (y up).
_UNROTATED = {0: (1, 0, 0, -1, 0, 1), 90: (0, 1, 1, 0, 0, 0), 180: (-1, 0, 0, 1, 1, 0), 270: (0, -1, -1, 0, 1, 1)}


def write(document: Document, context: Context) -> bytes:
    with ExitStack() as stack, reporting_damage():
        return _write(document, context, stack)


def _write(document: Document, context: Context, stack: ExitStack) -> bytes:
    runs = [list(pages) for _, pages in groupby(document.pages, lambda page: _key(context.origin(page).source))]
    is_gathered = len(runs) > 1 or any(context.origin(page).number != page.number for page in document.pages)
    if context.only_pages and runs:
        is_gathered |= len(runs[0]) < page_count(context.origin(runs[0][0]).source)
    pdf = stack.enter_context(pikepdf.new())
    pdf.docinfo[Name.Producer] = f"ocrprep {__version__}"
    layers: list[tuple[pikepdf.Page, Page, Matrix]] = []
    for pages in runs:
        source = context.origin(pages[0]).source
        if file_kind(source) != "PDF":
            layers += [
                (sheet, page, to_points) for page in pages for sheet, to_points in [add_scan(pdf, page, context)]
            ]
            continue
        numbers = [context.origin(page).number for page in pages]
        original, rendered = _open(encoded_bytes(source) if is_gathered else source, stack)  # too many to hold open
        if len(original.pages) != rendered.page_count or max(numbers) > rendered.page_count:
            raise InputError("the PDF's list of pages is damaged, or it is not the PDF that was read")
        check(original, source.name if isinstance(source, Path) else "the PDF", is_gathered, context.drop_signatures)
        remove_signatures(original)
        if is_gathered:
            append_pages(pdf, original, numbers)
            sheets = pdf.pages[-len(pages) :]
        else:
            pdf, sheets = original, [original.pages[number - 1] for number in numbers]
        for page, number, sheet in zip(pages, numbers, sheets, strict=True):
            geometry = rendered.geometry(number, page.width, page.height)
            pixels = partial(_pixels, rendered, number)
            plan = plan_layer(page, geometry.words, document.settings.get("force_ocr") is False, pixels)
            if plan.replaces_hidden_text:
                remove_hidden_text(pdf, sheet)
            layers.append((sheet, plan.page, _to_points(page, geometry)))
    font = HiddenFont({letter for _, page, _ in layers for word in page.words for letter in printable(word.text)})
    font_object = font.add_to(pdf)
    for sheet, page, to_points in layers:
        if page.blocks:
            _overlay(pdf, sheet, page, to_points, font, font_object)
    file = io.BytesIO()
    pdf.save(
        file,
        min_version="1.5",
        fix_metadata_version=False,
        encryption=pdf.is_encrypted,  # the owner's restrictions stay
        deterministic_id=not pdf.is_encrypted,
        stream_decode_level=None if pdf.is_encrypted else pikepdf.StreamDecodeLevel.none,
    )
    return file.getvalue()


def _key(source: Source) -> object:
    return source if isinstance(source, Path) else id(source)


def _open(source: Source, stack: ExitStack) -> tuple[pikepdf.Pdf, PdfFile]:
    original = stack.enter_context(pikepdf.open(stack.enter_context(open_stream(source))))
    return original, stack.enter_context(closing(PdfFile(stack.enter_context(open_stream(source)), math.inf)))


def _pixels(rendered: PdfFile, number: int) -> Image:
    return rendered.scan(number, luma=True).image


def _to_points(page: Page, geometry: Geometry) -> Matrix:
    left, bottom, right, top = geometry.area
    to_unit = Matrix(1 / page.width, 0, 0, 1 / page.height, 0, 0)
    return to_unit @ Matrix(*_UNROTATED[geometry.rotation]) @ Matrix(right - left, 0, 0, top - bottom, left, bottom)


def _copy_of(entries: pikepdf.Object | None) -> Dictionary:
    return Dictionary(dict(entries.items()) if isinstance(entries, Dictionary) else {})


def _overlay(
    pdf: pikepdf.Pdf, sheet: pikepdf.Page, page: Page, to_points: Matrix, font: HiddenFont, font_object: pikepdf.Object
) -> None:
    """The text goes first: what the page's own content leaves behind, such as a matrix, cannot then move it."""
    resources = _copy_of(sheet.obj.get(Name.Resources))  # other pages may share them
    resources.Font = _copy_of(resources.get(Name.Font))
    name = _FONT
    while name in resources.Font:  # an earlier layer that stays has its own codes
        name += "+"
    resources.Font[name] = font_object
    sheet.obj.Resources = resources
    sheet.contents_add(pdf.make_stream(b"q\n" + text_layer(page, to_points, font, name) + b"Q\n"), prepend=True)
