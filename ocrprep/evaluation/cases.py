"""The pages of a collection, each with its ground truth."""

from dataclasses import dataclass
from pathlib import Path

from ocrprep.errors import InputError
from ocrprep.groundtruth.pairing import Sample
from ocrprep.groundtruth.text import read_page_texts, read_text
from ocrprep.sources import page_count


@dataclass(frozen=True)
class Case:
    name: str  # "book.pdf#3" for a page of a longer file
    sample: Sample
    page: int | None  # from 1, in a file of several pages
    text: str | None  # its transcription


def cases_of(sample: Sample, max_megapixels: float) -> list[Case]:
    count = page_count(sample.image, max_megapixels)
    if count == 1:
        return [Case(sample.name, sample, None, read_text(sample.text) if sample.text else None)]
    texts = _texts(sample.text, count) if sample.text else [None] * count
    return [Case(f"{sample.name}#{number}", sample, number, text) for number, text in enumerate(texts, 1)]


def _texts(path: Path, count: int) -> list[str]:
    texts = read_page_texts(path)
    if len(texts) == count + 1 and not texts[-1]:  # some programs end the last page with a form feed too
        texts.pop()
    if len(texts) != count:
        raise InputError(f"{path}: has {len(texts)} of the image's {count} pages; part them with form feeds")
    return texts
