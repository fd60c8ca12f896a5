"""Form fields and typed notes, made part of their page's content so that they are drawn and their text is known."""

import io
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, BinaryIO

import pypdfium2 as pdfium
import pypdfium2.raw as raw


def has_fields(page: Any) -> bool:
    return any(
        raw.FPDFAnnot_GetSubtype(note) in (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT) for note in _notes(page)
    )


@contextmanager
def flattened_page(stream: BinaryIO, number: int) -> Iterator[Any]:
    with closing(pdfium.PdfDocument(_page_alone(stream, number))) as document:
        document.init_forms()  # gives an appearance to the fields that have only a value
        with closing(document[0]) as page:
            for note in _notes(page):
                if raw.FPDFAnnot_GetFlags(note) & raw.FPDF_ANNOT_FLAG_NOVIEW:  # flattening overlooks this flag
                    raw.FPDFAnnot_SetFlags(note, raw.FPDF_ANNOT_FLAG_HIDDEN)
            raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
        with closing(document[0]) as page:
            yield page


def _page_alone(stream: BinaryIO, number: int) -> bytes:
    """Flattening loses the fonts and the size that a page inherits. In pikepdf's copy they are its own."""
    import pikepdf

    copy = io.BytesIO()
    stream.seek(0)
    try:
        with pikepdf.open(stream) as pdf:
            del pdf.pages[number:]
            del pdf.pages[: number - 1]
            pdf.save(copy, compress_streams=False, stream_decode_level=pikepdf.StreamDecodeLevel.none)
    except (pikepdf.PdfError, pikepdf.PasswordError) as error:
        raise pdfium.PdfiumError(str(error)) from None
    return copy.getvalue()


def _notes(page: Any) -> Iterator[Any]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, index)
        try:
            yield note
        finally:
            raw.FPDFPage_CloseAnnot(note)
