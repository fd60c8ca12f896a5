"""The job of `ocrprep run`."""

from dataclasses import asdict, dataclass, replace
from importlib import import_module
from pathlib import Path

from ocrprep.batch.jobs import Job, PageRef, Part, paths_in
from ocrprep.document import Document
from ocrprep.formats import load, render, render_files
from ocrprep.formats.context import Context, Origin
from ocrprep.formats.markup import steep_skew
from ocrprep.settings import Settings
from ocrprep.sources import file_kind
from ocrprep.sources.beside import layout_file

_SKEW_NOTE = (
    "on skewed pages, Poppler's viewers and pdftotext may mix up the order of the words; `prep` straightens them"
)


@dataclass(frozen=True)
class TextJob(Job):
    settings: Settings
    reflow: bool = False
    debug: Path | None = None
    drop_signatures: bool = False

    @property
    def can_resume(self) -> bool:
        return self.debug is None  # the stage images are what the user came for

    def check(self, paths: list[Path]) -> list[str]:
        if "pdf" in self.suffixes and (pdfs := [path for path in paths if file_kind(path) == "PDF"]):
            from ocrprep.formats.pdf_originals import check_files

            return check_files(pdfs, len(paths) > 1, self.drop_signatures)
        return []

    def work(self, page: PageRef, name: str, max_megapixels: float) -> Part:
        from ocrprep.pipeline import read_pages

        debug = self.debug / name if self.debug else None
        (result,) = read_pages(page.path, page.number, max_megapixels, self.settings, debug)
        stays_skewed = "pdf" in self.suffixes and steep_skew(result) and file_kind(page.path) == "PDF"
        note = _SKEW_NOTE if stays_skewed else ""
        return Part([render(Document([result]), "json")], len(result.words), result.confidence, result.review, note)

    def assemble(self, parts: dict[PageRef, Part | None], name: str, numbered: bool) -> dict[str, bytes]:
        paths = {page.path for page in parts}
        # Pages of one file keep their numbers; pages gathered from several are counted afresh.
        refs = {page.number if len(paths) == 1 else place: page for place, page in enumerate(parts, 1)}
        read = {number: part for number, page in refs.items() if (part := parts[page])}
        pages = [replace(load(part.data[0]).pages[0], number=number) for number, part in read.items()]
        document = Document(pages, paths.pop().name if len(paths) == 1 else name, asdict(self.settings))
        origins = {number: Origin(*page) for number, page in refs.items()}
        context = Context(origins, self.reflow, frozenset(refs.keys() - read.keys()), self.drop_signatures)
        return {
            label + suffix: data
            for format, suffix in self.suffixes.items()
            for label, data in render_files(document, format, context, numbered).items()
        }

    def preload(self) -> None:
        for module in ("ocrprep.pipeline", "ocrprep.sources.raster", "onnxruntime"):
            import_module(module)

    def model_paths(self) -> list[str]:
        folders = self.settings.model, self.settings.line_model
        return [*filter(None, folders), *paths_in(self.settings.binarizer)]

    def companions(self, path: Path) -> list[Path]:
        layout = layout_file(path) if self.settings.segmenter == "xml" else None
        return [layout] if layout else []
