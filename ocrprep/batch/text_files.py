"""From pages that were read or loaded to the files of each text format."""

from collections.abc import Callable
from dataclasses import replace

from ocrprep.batch.jobs import PageRef, Part
from ocrprep.document import Document
from ocrprep.formats import load, render, render_files
from ocrprep.formats.context import Context, Origin


def page_part(document: Document, note: str = "") -> Part:
    """The part for a document of one page."""
    (page,) = document.pages
    return Part([render(document, "json")], len(page.words), page.confidence, page.review, note)


def text_files(
    parts: dict[PageRef, Part | None],
    origin: Callable[[PageRef, Part, Document], Origin],
    suffixes: dict[str, str],
    context: Context,
    name: str,
    numbered: bool,
) -> dict[str, bytes]:
    """Pages of one file keep their numbers; pages gathered from several are counted afresh."""
    is_gathered = len({ref.path for ref in parts}) > 1
    refs = {place if is_gathered else ref.number: ref for place, ref in enumerate(parts, 1)}
    singles = {number: (ref, part, load(part.data[0])) for number, ref in refs.items() if (part := parts[ref])}
    documents = [document for *_, document in singles.values()]
    settings = documents[0].settings if all(document.settings for document in documents) else {}
    whole = Document([], name if is_gathered else documents[0].source, settings)
    for number, document in zip(singles, documents, strict=True):
        image = document.image_of(document.pages[0])
        whole.pages.append(
            replace(document.pages[0], number=number, image=None if image == (whole.source, number) else image)
        )
    origins = {number: origin(*single) for number, single in singles.items()}
    context = replace(context, origins=origins, failed=frozenset(refs.keys() - singles.keys()))
    return {
        label + suffix: data
        for format, suffix in suffixes.items()
        for label, data in render_files(whole, format, context, numbered).items()
    }
