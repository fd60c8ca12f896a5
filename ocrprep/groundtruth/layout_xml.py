"""Regions, lines and text from a PAGE or ALTO file."""

from pathlib import Path

from lxml import etree

from ocrprep.errors import InputError
from ocrprep.groundtruth.alto_xml import parse_alto
from ocrprep.groundtruth.page_xml import parse_page
from ocrprep.groundtruth.truth_page import TruthLine, TruthPage, TruthRegion

__all__ = ["TruthLine", "TruthPage", "TruthRegion", "read_layout", "read_layouts"]

_PARSERS = {"PcGts": parse_page, "alto": parse_alto}


def read_root(path: Path) -> etree._Element:
    """The file's XML. Nothing that it refers to is opened."""
    parser = etree.XMLParser(resolve_entities="internal", no_network=True, remove_comments=True, remove_pis=True)
    try:
        return etree.fromstring(path.read_bytes(), parser)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except etree.XMLSyntaxError as error:
        hint = " (external entities are never loaded)" if "Entity '" in error.msg else ""
        raise InputError(f"{path}: not well-formed XML: {' '.join(error.msg.split())}{hint}") from None


def read_layouts(path: Path) -> list[TruthPage]:
    """Every page in the file; only ALTO can hold several."""
    root = read_root(path)
    try:
        kind = etree.QName(root).localname
        if kind not in _PARSERS:
            raise ValueError(f"neither PAGE nor ALTO: its root element is <{kind}>")
        pages = [_PARSERS[kind](page) for page in root.iter("{*}Page")]
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None
    if not pages:
        raise InputError(f"{path}: has no <Page> element")
    return pages


def read_layout(path: Path) -> TruthPage:
    """The one page in the file."""
    pages = read_layouts(path)
    if len(pages) > 1:
        raise InputError(f"{path}: holds {len(pages)} pages, where one is needed")
    return pages[0]
