"""Telling ocrprep's own PAGE and ALTO output, which is no ground truth, from pages that someone corrected."""

from pathlib import Path

from lxml.etree import _Element as Element

from ocrprep.batch.records import written_as
from ocrprep.formats import load
from ocrprep.formats.page_xml import NO_DATE
from ocrprep.formats.xml_loading import parse_root


def is_uncorrected(path: Path) -> bool:
    """Whether ocrprep wrote this PAGE or ALTO file, and the text of its lines is still as it was read."""
    if path.suffix.lower() not in (".xml", ".alto"):
        return False
    if load(path).settings:
        return True
    # Version 0.2.0 left no mark, and no ids with a dot.
    root = parse_root(path.read_bytes())
    if root.xpath("//@*[. = 'ocrprep.order' or . = 'ocrprep.processing']"):
        return False
    if written := written_as(path):
        return written.is_untouched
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
