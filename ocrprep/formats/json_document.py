"""JSON that loads back into the same Document. Every later release must read every earlier version."""

import json
import math
from collections.abc import Iterable
from typing import Any

from ocrprep.document import Block, Document, Line, Page, Point, Word
from ocrprep.errors import InputError
from ocrprep.formats.context import Context
from ocrprep.formats.markup import printable

FORMAT_VERSION = 2


def write(document: Document, context: Context) -> bytes:
    tree = {
        "format": "ocrprep",
        "format_version": FORMAT_VERSION,
        "source": printable(document.source),
        "settings": document.settings,
        "pages": [_page_tree(page) for page in document.pages],
    }
    text = json.dumps(tree, ensure_ascii=False, separators=(",", ":"), default=_plain)
    return text.encode(errors="backslashreplace") + b"\n"


def parse(data: bytes) -> Document:
    """`text`, `box` and the mean confidences above a word are derived, and are not read back."""
    try:
        tree = json.loads(data)
        if tree["format_version"] > FORMAT_VERSION:
            raise InputError(f"result format {tree['format_version']} needs a newer ocrprep")
        settings = {key: tuple(value) if isinstance(value, list) else value for key, value in tree["settings"].items()}
        return Document([_page(page) for page in tree["pages"]], str(tree["source"]), settings)
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        cause = f"no {error}" if isinstance(error, KeyError) else error
        raise InputError(f"not a JSON result of ocrprep, or a damaged one ({cause})") from None


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)  # NumPy's numbers, and paths


def _page_tree(page: Page) -> dict[str, Any]:
    return {
        "number": page.number,
        "width": page.width,
        "height": page.height,
        "dpi": page.dpi,
        "angle": page.angle,
        "confidence": page.confidence,
        "review": page.review,
        "text": page.text,
        "blocks": [{"box": block.box, "lines": [_line_tree(line) for line in block.lines]} for block in page.blocks],
    }


def _line_tree(line: Line) -> dict[str, Any]:
    words = [
        {"text": word.text, "confidence": word.confidence, "box": word.box, "polygon": word.polygon}
        for word in line.words
    ]
    return {"text": line.text, "box": line.box, "polygon": line.polygon, "baseline": line.baseline, "words": words}


def _page(tree: dict[str, Any]) -> Page:
    blocks = [Block([_line(line) for line in _at_least(1, block["lines"])]) for block in tree["blocks"]]
    dpi = (_finite(tree["dpi"][0]), _finite(_at_least(2, tree["dpi"])[1])) if tree["dpi"] else None
    width, height, number = (int(tree[key]) for key in ("width", "height", "number"))
    review = [str(reason) for reason in tree.get("review", [])]  # since version 2
    return Page(width, height, blocks, number, dpi, _finite(tree["angle"]), review)


def _line(tree: dict[str, Any]) -> Line:
    words = [
        Word(str(word["text"]), _points(_at_least(4, word["polygon"])), _finite(word["confidence"]))
        for word in _at_least(1, tree["words"])
    ]
    return Line(words, _points(_at_least(1, tree["polygon"])), _points(tree["baseline"]))


def _points(pairs: Iterable[Any]) -> list[Point]:
    return [(int(x), int(y)) for x, y in pairs]


def _finite(value: Any) -> float:
    if not math.isfinite(value):
        raise ValueError(f"{value} is not a number")
    return float(value)


def _at_least(count: int, items: list[Any]) -> list[Any]:
    if len(items) < count:
        raise ValueError(f"a list has {len(items)} items where {count} are needed")
    return items
