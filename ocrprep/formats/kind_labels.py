"""The kinds of blocks as other programs name them: PAGE's region types, SegmOnto's zones, and common labels."""

import re

from ocrprep.document import GRAPHIC_KINDS, KINDS, Kind

SEGMONTO: dict[Kind, str] = {
    "paragraph": "MainZone",
    "heading": "MainZone:heading",
    "list": "MainZone:list",
    "caption": "GraphicZone:caption",
    "footnote": "MarginTextZone:footnote",
    "marginalia": "MarginTextZone",
    "header": "RunningTitleZone",
    "footer": "RunningTitleZone:footer",
    "page-number": "NumberingZone",
    "catch-word": "QuireMarksZone:catchword",
    "signature-mark": "QuireMarksZone",
    "table": "TableZone",
    "picture": "GraphicZone",
}
# In lower case, letters only, and without "zone" or "region" at the end.
_OTHER_NAMES: dict[Kind, str] = {
    "paragraph": "main",
    "heading": "head headline headingline title subtitle subheading titre soustitre soussoustitre",
    "list": "item listitem listlabel tocentry",
    "caption": "legend figdesc credit",
    "footnote": "footnotecontinued endnote",
    "marginalia": "margintext margin marginnote commentary",
    "header": "runningtitle pageheader topmargin",
    "footer": "pagefooter bottommargin",
    "page-number": "numbering numpage",
    "catch-word": "catchwords",
    "signature-mark": "quiremarks",
    "picture": "graphic image illustration figure decoration stamp seal music linedrawing chart map chem maths",
    "separator": "graphicalelement",
}
_KINDS = {name: kind for kind in KINDS for name in [kind.replace("-", ""), *_OTHER_NAMES.get(kind, "").split()]}


def kind_of(labels: list[str], has_text: bool) -> Kind:
    """By the first label that is known. In "MainZone:heading#2" the subtype counts before the zone."""
    for label in labels:
        names = [re.sub(r"[^a-z]|zone$|region$", "", name) for name in re.split("[:#]", label.lower())]
        if names[:2] == ["graphic", "head"]:
            return "caption"
        for kind in filter(None, map(_KINDS.get, reversed(names))):
            if not (has_text and kind in GRAPHIC_KINDS):
                return kind
    return "paragraph"
