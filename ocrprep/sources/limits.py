"""The size limit, checked before any pixel is decoded."""

from ocrprep.errors import InputError

MAX_MEGAPIXELS = 250


def too_large(size: str, max_megapixels: float) -> InputError:
    return InputError(
        f"{size} is past the limit of {max_megapixels:g} megapixels a page: raise it with --max-megapixels"
    )


def check_size(size: tuple[int, int], max_megapixels: float) -> None:
    width, height = size
    if width * height > max_megapixels * 1e6:
        raise too_large(f"{width} x {height} pixels", max_megapixels)
