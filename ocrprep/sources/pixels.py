"""Any mode or depth of pixels to 8-bit grey or RGB, as seen on white paper."""

from typing import Any

import numpy as np
import PIL.Image
from PIL.ExifTags import Base as Tag
from PIL.Image import Transpose

from ocrprep.arrays import Array, Image
from ocrprep.errors import InputError, UsageError
from ocrprep.sources.limits import check_size
from ocrprep.sources.scan import Scan

_UPRIGHT = {
    2: Transpose.FLIP_LEFT_RIGHT,
    3: Transpose.ROTATE_180,
    4: Transpose.FLIP_TOP_BOTTOM,
    5: Transpose.TRANSPOSE,
    6: Transpose.ROTATE_270,
    7: Transpose.TRANSVERSE,
    8: Transpose.ROTATE_90,
}
# A wrong resolution would give the page an absurd size or shape, so one outside these bounds counts as unknown.
_LEAST_DPI, _MOST_DPI = 50, 9600
_FINEST_PAPER_DPI = 1200  # a finer scan is of film
_SMALLEST_FILM = 1.2  # inches, on the longer side: a little less than a frame of 35 mm film
_MOST_PIXEL_ASPECT = 4.5  # one resolution over the other; leaves room for a fax's oblong pixels
_BRIGHTEST_UNIT_FLOAT = 1.5  # floats from 0 to 1 may overshoot a little, and would turn black if taken as 8 bits


def scan_in_memory(source: Any, max_megapixels: float, luma: bool) -> Scan:
    """A caller's PIL image, or array of grey, RGB or either with alpha. It is never changed."""
    if isinstance(source, PIL.Image.Image):
        _check_shape(source.size[::-1], max_megapixels)
        return scan_of(source, luma)
    if not isinstance(source, np.ndarray) or source.dtype.kind not in "buif":
        found = f"an array of {source.dtype}" if isinstance(source, np.ndarray) else type(source).__name__
        raise UsageError(f"expected a path, bytes, an array of numbers or a PIL image, not {found}")
    _check_shape(source.shape, max_megapixels)
    pixels = eight_bit(source[..., 0] if source.shape[2:] == (1,) else source)
    if pixels.ndim == 2 or (pixels.shape[2] == 3 and not luma):
        return Scan(np.ascontiguousarray(pixels))
    return Scan(on_paper(PIL.Image.fromarray(pixels), luma))


def scan_of(picture: PIL.Image.Image, luma: bool) -> Scan:
    """A picture as a viewer shows it."""
    turn = orientation(picture)
    dpi = believable_dpi(picture)
    picture.load()  # Pillow turns a TIFF itself, and then drops the tag
    if (remaining := orientation(picture)) in _UPRIGHT:
        picture = picture.transpose(_UPRIGHT[remaining])
    return Scan(on_paper(picture, luma), (dpi[1], dpi[0]) if dpi and turn >= 5 else dpi)


def orientation(picture: PIL.Image.Image) -> int:
    """The EXIF orientation from 1 to 8. Like a viewer, take an invalid or unreadable one as 1."""
    if picture.format == "PNG":
        picture.load()  # the tag may follow the pixels, and their errors must not pass for the tag's
    try:
        value = picture.getexif().get(Tag.Orientation)
    except Exception:
        return 1
    return int(value) if value in _UPRIGHT else 1


def believable_dpi(picture: PIL.Image.Image) -> tuple[float, float] | None:
    try:
        across, down = (round(float(value), 1) for value in picture.info["dpi"])
    except (KeyError, TypeError, ValueError, ZeroDivisionError):
        return None
    placeholder = across == down == 72  # what cameras and editors write when they do not know
    smaller_than_film = across > _FINEST_PAPER_DPI and max(picture.size) < _SMALLEST_FILM * across
    in_range = _LEAST_DPI <= across <= _MOST_DPI and _LEAST_DPI <= down <= _MOST_DPI
    if placeholder or smaller_than_film or not in_range:
        return None
    return (across, down) if 1 / _MOST_PIXEL_ASPECT < across / down < _MOST_PIXEL_ASPECT else None


def on_paper(picture: PIL.Image.Image, luma: bool) -> Image:
    if picture.mode in ("I", "F") or picture.mode.startswith("I;"):
        return eight_bit(np.asarray(picture))
    if picture.mode == "LAB":
        picture = picture.convert("RGB")
    mode = "L" if luma or _is_grey(picture) else "RGB"
    if picture.has_transparency_data:
        return _over_white(picture.convert("LA" if picture.mode == "La" else "RGBA"), mode)
    return np.array(picture if picture.mode == mode else picture.convert(mode))


def eight_bit(pixels: Array) -> Array:
    """Scale to 0..255 by the depth that the values really use: scanners put 12 bits in 16."""
    if pixels.dtype == np.uint8:
        return pixels
    if pixels.dtype == np.bool_:
        return (pixels != 0) * np.uint8(255)
    values = np.nan_to_num(pixels.astype(np.float32), copy=False, posinf=0, neginf=0)
    is_float = pixels.dtype.kind == "f"
    if not is_float and (lowest := values.min()) < 0:
        values -= lowest
    peak = float(values.max())
    depths = [_BRIGHTEST_UNIT_FLOAT] * is_float + [2**bits - 1 for bits in (8, 10, 12, 14, 16)]
    white = next((depth for depth in depths if peak <= depth), peak)
    values *= 255 if white == _BRIGHTEST_UNIT_FLOAT else 255 / white
    return np.rint(values, out=values).clip(0, 255, out=values).astype(np.uint8)


def _over_white(picture: PIL.Image.Image, mode: str) -> Image:
    alpha = picture.getchannel("A")
    paper = PIL.Image.new(mode, picture.size, "white")
    paper.paste(picture.convert(mode), mask=alpha)
    pixels = np.array(paper)
    if pixels.min() == 255 and np.asarray(alpha).mean() < 128:
        return 255 - np.asarray(alpha)  # white letters on nothing would vanish
    return pixels


def _is_grey(picture: PIL.Image.Image) -> bool:
    if picture.mode in ("P", "PA"):
        colors = picture.getpalette() or []
        return colors[0::3] == colors[1::3] == colors[2::3]
    return picture.mode in ("1", "L", "LA", "La")


def _check_shape(shape: tuple[int, ...], max_megapixels: float) -> None:
    if len(shape) not in (2, 3) or 0 in shape or shape[2:] > (4,):
        raise InputError(f"shape {shape} is not an image's: expected height x width, with up to 4 channels last")
    check_size((shape[1], shape[0]), max_megapixels)
