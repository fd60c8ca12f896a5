"""The PAGE or ALTO file that belongs to an image."""

from pathlib import Path


def layout_file(image: Path) -> Path | None:
    names = [image.stem + suffix for suffix in (".xml", ".page.xml", ".alto.xml", ".gt.xml")] + [image.name + ".xml"]
    paths = (image.parent / folder / name for folder in ("", "page", "alto", "gt") for name in names)
    return next(filter(Path.is_file, paths), None)
