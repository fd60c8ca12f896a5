"""Telling ocrprep's own PAGE and ALTO output, which is no ground truth, from pages that someone corrected."""

import re
from pathlib import Path

from lxml.etree import _Element as Element

from ocrprep.batch.records import Record
from ocrprep.formats import SUFFIXES, split_name
from ocrprep.formats.page_xml import NO_DATE
from ocrprep.formats.text_mark import MARK, text_mark
from ocrprep.groundtruth.layout_xml import read_layouts, read_root


def is_uncorrected(path: Path) -> bool:
    """Whether ocrprep wrote this PAGE or ALTO file, and the text of its lines is still as it was read."""
    if path.suffix.lower() not in (".xml", ".alto"):
        return False
    root = read_root(path)
    notes = " ".join(note.text or "" for note in root.iter("{*}Comments", "{*}processingStepSettings"))
    if marks := MARK.findall(notes):
        return text_mark(line.text for page in read_layouts(path) for line in page.lines) in marks
    # Version 0.2.0 left no mark.
    stem = split_name(path.name, SUFFIXES)[0]
    for name in (stem, re.sub(r"-\d{4,}$", "", stem)):
        if (is_untouched := Record(path.parent, name).is_untouched(path.name)) is not None:
            return is_untouched
    return _is_pristine_page(root)


def _is_pristine_page(root: Element) -> bool:
    """A PAGE editor renews the date, and a change by hand to a line leaves its words or its region behind."""
    creator, changed = (root.findtext(f"{{*}}Metadata/{{*}}{tag}", "") for tag in ("Creator", "LastChange"))
    return (
        creator == "ocrprep 0.2.0"
        and changed == NO_DATE
        and all(_agrees(line, "{*}Word", " ") for line in root.iter("{*}TextLine"))
        and all(_agrees(region, "{*}TextLine", "\n") for region in root.iter("{*}TextRegion"))
    )


def _agrees(whole: Element, part: str, joint: str) -> bool:
    own, *parts = (element.findtext("{*}TextEquiv/{*}Unicode", "") for element in (whole, *whole.iterfind(part)))
    return bool(own == joint.join(parts))
