"""The names that tie an image to its JSON, PAGE or ALTO file."""

import re
from pathlib import Path

RESULT_SUFFIX = re.compile(r"(?<=.)(\.json|(\.page|\.alto)?\.xml|\.alto)$", re.I)


def layout_file(image: Path) -> Path | None:
    names = [image.stem + suffix for suffix in (".xml", ".page.xml", ".alto.xml", ".gt.xml")] + [image.name + ".xml"]
    paths = (image.parent / folder / name for folder in ("", "page", "alto", "gt") for name in names)
    return next(filter(Path.is_file, paths), None)


def result_stem(path: Path) -> str:
    """The stem, which for page.alto.xml is "page"."""
    stem, count = RESULT_SUFFIX.subn("", path.name)
    return stem if count else path.stem
