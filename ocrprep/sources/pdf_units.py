"""/UserUnit, by which a page's units are longer than points. PDFium neither applies nor reports it."""

import io
import mmap
from contextlib import AbstractContextManager, nullcontext, suppress
from decimal import Decimal
from typing import BinaryIO

from ocrprep.sources.memory import remembered

_LARGEST = 75_000


@remembered
def user_units(stream: BinaryIO) -> dict[int, float]:
    """By page number, for the pages that have one."""
    with _contents(stream) as data:
        if data.find(b"/UserUnit", 0) < 0 and data.find(b"/ObjStm", 0) < 0:  # spares most scans a slow import
            return {}
    import pikepdf

    stream.seek(0)
    with suppress(pikepdf.PdfError, pikepdf.PasswordError), pikepdf.open(stream, inherit_page_attributes=False) as pdf:
        units: dict[int, object] = {number: page.obj.get("/UserUnit") for number, page in enumerate(pdf.pages, 1)}
        stated = {number: float(unit) for number, unit in units.items() if isinstance(unit, int | Decimal)}
        return {number: unit for number, unit in stated.items() if 0 < unit <= _LARGEST}
    return {}  # PDFium opens more damaged files than qpdf does


def _contents(stream: BinaryIO) -> AbstractContextManager[bytes | mmap.mmap]:
    if isinstance(stream, io.BytesIO):
        return nullcontext(stream.getvalue())
    return mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
