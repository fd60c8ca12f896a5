"""The options of reading, shared by the API, the command line and batch workers."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ocrprep.errors import UsageError
from ocrprep.runtime import check_device

if TYPE_CHECKING:
    from ocrprep.chain import Chain

_CHOICES = {"segmenter": ("neural", "boxes", "xml"), "engine": ("cnn", "tesseract")}


@dataclass(frozen=True)
class Settings:
    gray: str = "luma"
    filters: tuple[str, ...] = ()  # each as "name" or "name:key=value,key=value"
    binarizer: str | None = None  # if set, the line finder and the engine see only its output
    post: tuple[str, ...] = ()
    segmenter: str = "neural"  # neural, boxes or xml
    engine: str = "cnn"  # cnn or tesseract
    lang: str = "eng"  # Tesseract's language
    model: str | None = None  # a recogniser's folder
    line_model: str | None = None  # a line finder's folder
    diplomatic: bool = False
    device: str = "auto"  # auto, cpu or cuda
    force_ocr: bool = False  # read a PDF's own text from its pixels too

    def __post_init__(self) -> None:
        for name in ("filters", "post"):
            specs = getattr(self, name)
            object.__setattr__(self, name, (specs,) if isinstance(specs, str) else tuple(specs))
        for name in ("model", "line_model"):
            object.__setattr__(self, name, getattr(self, name) and str(getattr(self, name)))
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise UsageError(f"unknown {name} {getattr(self, name)!r}: choose {', '.join(choices)}")
        check_device(self.device)

    @property
    def needs_color(self) -> bool:
        return self.gray != "luma" or self.binarizer is not None

    @property
    def uses_own_text(self) -> bool:
        return not self.force_ocr and self.segmenter != "xml"

    def chain(self) -> "Chain":
        from ocrprep.chain import Chain

        return Chain(self.gray, self.filters, self.binarizer or "none", self.post)
