"""The options of reading, shared by the API, the command line and batch workers."""

from dataclasses import dataclass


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
