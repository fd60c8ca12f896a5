"""One self-contained HTML page that shows each scan beside its text."""

import base64
from functools import cache, partial
from typing import Any

import cv2
import jinja2

from ocrprep.arrays import Image
from ocrprep.document import DOUBTFUL, Document, Page
from ocrprep.formats.context import Context
from ocrprep.formats.images import encode, is_bitmap
from ocrprep.formats.markup import point_list, printable, quarter_turns
from ocrprep.formats.reflow import paragraphs, vocabulary

_PREVIEW_PIXELS = 5e6
_LONGEST_SIDE = 16000  # browsers draw nothing larger
_ALIASING_SCALE = 0.7  # a preview that is scaled by less is averaged by area, since interpolation would alias


def write(document: Document, context: Context) -> bytes:
    known = vocabulary(document) if context.reflow else None
    sheets = (_sheet(page, context, known) for page in document.pages)
    words = [word for page in document.pages for word in page.words]
    doubts = sum(word.confidence < DOUBTFUL for word in words)
    html = _template().render(
        title=document.source or "Page", sheets=sheets, words=len(words), doubts=doubts, doubtful=DOUBTFUL
    )
    return printable(html).encode()


@cache
def _template() -> jinja2.Template:
    loader = jinja2.PackageLoader("ocrprep.formats")
    return jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True).get_template("viewer.html")


def _sheet(page: Page, context: Context, known: frozenset[str] | None) -> dict[str, Any]:
    """The scan is shown upright and at its true aspect ratio; one SVG transform takes the boxes along."""
    stretch = page.dpi[0] / page.dpi[1] if page.dpi else 1
    width, height, turns = page.width, round(page.height * stretch), quarter_turns(page)
    shift = [(0, 0), (height, 0), (width, height), (0, width)][turns]
    return {
        "page": page,
        "image": _data_address(context.scan(page).image),
        "size": (height, width) if turns % 2 else (width, height),
        "transform": f"translate({shift[0]} {shift[1]}) rotate({90 * turns}) scale(1 {stretch:g})",
        "paragraphs": paragraphs(page, known),
        "points": partial(point_list, page=page),
    }


def _data_address(image: Image) -> str:
    height, width = image.shape[:2]
    bitonal = max(width, height) <= _LONGEST_SIDE and is_bitmap(image)
    scale = min((_PREVIEW_PIXELS / (width * height)) ** 0.5, _LONGEST_SIDE / max(width, height))
    if scale < 1 and not bitonal:
        size = max(1, round(width * scale)), max(1, round(height * scale))
        image = cv2.resize(image, size, interpolation=cv2.INTER_AREA if scale < _ALIASING_SCALE else cv2.INTER_LINEAR)
    format = "png" if bitonal else "jpeg"
    return f"data:image/{format};base64,{base64.b64encode(encode(image, format, None, bitonal, quality=70)).decode()}"
