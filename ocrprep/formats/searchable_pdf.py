"""A searchable PDF: the scan's own pixels under hidden text. A PDF input keeps everything that it had."""

import io
import warnings
from contextlib import ExitStack, closing
from pathlib import Path

import pikepdf
from pikepdf import Dictionary, Matrix, Name, Rectangle

from ocrprep import __version__
from ocrprep.document import Document, Page
from ocrprep.errors import InputError
from ocrprep.formats.context import Context
from ocrprep.formats.markup import printable
from ocrprep.formats.pdf_font import HiddenFont
from ocrprep.formats.pdf_images import add_scan
from ocrprep.formats.pdf_old_text import remove_hidden_text
from ocrprep.formats.pdf_text import text_layer
from ocrprep.sources import Source, encoded_bytes, file_kind, open_stream
from ocrprep.sources.limits import MAX_MEGAPIXELS
from ocrprep.sources.pdf import Geometry, PdfFile

_FONT = "/OcrprepHidden"
# For each /Rotate, where the unit square of the rendered image (y down) lies in that of the page (y up).
_UNROTATED = {0: (1, 0, 0, -1, 0, 1), 90: (0, 1, 1, 0, 0, 0), 180: (-1, 0, 0, 1, 1, 0), 270: (0, -1, -1, 0, 1, 1)}


def write(document: Document, context: Context) -> bytes:
    try:
        with ExitStack() as stack, warnings.catch_warnings(action="ignore"):
            return _write(document, context, stack)
    except (pikepdf.PdfError, pikepdf.PasswordError) as error:
        cause = " ".join(str(error).rpartition(">")[2].split()).lstrip(": ")
        raise InputError(f"the PDF is too damaged to take a text layer ({cause})") from None


def _write(document: Document, context: Context, stack: ExitStack) -> bytes:
    sources = {_key(source): source for source, _ in map(context.origin, document.pages)}
    inputs = {
        key: _open(source if len(sources) == 1 else encoded_bytes(source), stack)  # too many to hold open
        for key, source in sources.items()
        if file_kind(source) == "PDF"
    }
    in_place = len(inputs) == len(sources) == 1 and all(
        context.origin(page).number == page.number for page in document.pages
    )
    pdf = next(iter(inputs.values()))[0] if in_place else stack.enter_context(pikepdf.new())
    if not in_place:
        pdf.docinfo[Name.Producer] = f"ocrprep {__version__}"
    font = HiddenFont({letter for page in document.pages for word in page.words for letter in printable(word.text)})
    font_object = font.add_to(pdf)
    for page in document.pages:
        source, number = context.origin(page)
        if _key(source) in inputs:
            original, rendered = inputs[_key(source)]
            if len(original.pages) != rendered.page_count or number > rendered.page_count:
                raise InputError("the PDF's list of pages is damaged, or it is not the PDF that was read")
            if not in_place:
                pdf.pages.append(original.pages[number - 1])
            sheet, geometry = pdf.pages[number - 1 if in_place else -1], rendered.geometry(number)
            to_points, taken = _to_points(page, geometry), [Rectangle(*area) for area in geometry.visible_text]
            if page.blocks:
                remove_hidden_text(pdf, sheet)
        else:
            (sheet, to_points), taken = add_scan(pdf, page, context), []
        if page.blocks:
            _overlay(pdf, sheet, text_layer(page, to_points, font, _FONT, taken), font_object)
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
    return original, stack.enter_context(closing(PdfFile(stack.enter_context(open_stream(source)), MAX_MEGAPIXELS)))


def _to_points(page: Page, geometry: Geometry) -> Matrix:
    left, bottom, right, top = geometry.area
    to_unit = Matrix(1 / page.width, 0, 0, 1 / page.height, 0, 0)
    return to_unit @ Matrix(*_UNROTATED[geometry.rotation]) @ Matrix(right - left, 0, 0, top - bottom, left, bottom)


def _copy_of(entries: pikepdf.Object | None) -> Dictionary:
    return Dictionary(dict(entries.items()) if isinstance(entries, Dictionary) else {})


def _overlay(pdf: pikepdf.Pdf, sheet: pikepdf.Page, text: bytes, font: pikepdf.Object) -> None:
    """The text goes first: what the page's own content leaves behind, such as a matrix, cannot then move it."""
    resources = _copy_of(sheet.obj.get(Name.Resources))  # other pages may share them
    resources.Font = _copy_of(resources.get(Name.Font))
    resources.Font[_FONT] = font
    sheet.obj.Resources = resources
    sheet.contents_add(pdf.make_stream(b"q\n" + text + b"Q\n"), prepend=True)
