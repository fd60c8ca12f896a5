"""One image, decoded by Pillow."""

import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import numpy as np
import PIL.Image

from ocrprep.arrays import Array, Image
from ocrprep.errors import InputError
from ocrprep.sources.damage import damage_reasons, is_harmful_in_jpeg
from ocrprep.sources.limits import check_size, too_large
from ocrprep.sources.pixels import eight_bit, on_paper, scan_of
from ocrprep.sources.scan import Scan

_PLUGINS = {"JPEG2000": "Jpeg2K", "WEBP": "WebP"}
_BITS_PER_SAMPLE, _COMPRESSION, _PHOTOMETRIC = 258, 259, 262  # TIFF tags
_LENIENT_COMPRESSIONS = (2, 3, 4, 7)  # fax and JPEG, whose decoders step over damage
_PAST_PILLOWS_LIMIT = (PIL.Image.DecompressionBombError, PIL.Image.DecompressionBombWarning)
_SWAPPED = {"B": "L", "L": "B", "N": "B" if sys.byteorder == "little" else "L"}  # Pillow's byte orders
_LIMIT_LOCK = threading.Lock()
_LEAST_HIGH_BYTE = 64  # Pillow keeps only the high byte of 16; if all are lower, that is next to nothing of the data


class RasterFile:
    page_count = 1  # further frames are animation, previews or depth maps

    def __init__(self, stream: Any, kind: str, max_megapixels: float, name: str | None = None) -> None:
        self._stream, self._kind, self._max_megapixels = stream, kind, max_megapixels
        self._name = name or f"the {kind}"
        with self._decoding():
            self.picture = self._open()

    def scan(self, number: int, luma: bool) -> Scan:
        with self._decoding():
            check_size(self.picture.size, self._max_megapixels)
            has_more = self._kind not in ("JPEG", "TIFF") and getattr(self.picture, "is_animated", False)
            scan = {"JPEG": self._jpeg, "TIFF": self._tiff}.get(self._kind, self._any)(luma)
        if has_more:
            scan.review.append("the file holds several frames, and only one was read")
        self.close()  # frees the decoder's copy while the page is worked on
        return scan

    def close(self) -> None:
        self.picture = None  # Pillow's own `close` would close the stream too

    def _open(self) -> Any:
        try:
            return self._header()
        except _PAST_PILLOWS_LIMIT:
            with _pillows_limit(2 * self._max_megapixels):  # just past ours, `scan` has the better message
                return self._header()

    def _header(self) -> PIL.Image.Image:
        self._stream.seek(0)
        if self._kind == "HEIF":
            from pillow_heif import HeifImageFile

            return HeifImageFile(self._stream)
        import_module(f"PIL.{_PLUGINS.get(self._kind, self._kind.title())}ImagePlugin")
        return PIL.Image.open(self._stream, formats=[self._kind])

    def _any(self, luma: bool) -> Scan:
        if self._is_deep_pnm():
            return Scan(_shallow(self._deep_pnm(), luma))
        deep_color = self._has_deep_color()
        scan = scan_of(self.picture, luma)
        if deep_color and scan.image.max() < _LEAST_HIGH_BYTE:
            scan.image = _shallow(self._deep_color(), luma)
        return scan

    def _jpeg(self, luma: bool) -> Scan:
        """simplejpeg stops at the damage that Pillow steps over in silence."""
        import simplejpeg

        space = "CMYK" if self.picture.mode == "CMYK" else "GRAY" if luma or self.picture.mode == "L" else "RGB"
        complaints = []
        self._stream.seek(0)
        data = self._stream.read()
        try:
            pixels = simplejpeg.decode_jpeg(data, space)
            if space != "CMYK":
                decoded = PIL.Image.fromarray(pixels[..., 0] if space == "GRAY" else pixels)
                decoded.info = self.picture.info
                return scan_of(decoded, luma)
        except (ValueError, KeyError) as error:
            complaints = [str(error)] if is_harmful_in_jpeg(str(error), data) else []
        if luma:
            self.picture.draft("L", None)
        scan = scan_of(self.picture, luma)
        scan.review += damage_reasons(complaints)
        return scan

    def _tiff(self, luma: bool) -> Scan:
        from ocrprep.sources import libtiff

        tags = self.picture.tag_v2
        with libtiff.quietly():
            scan = self._any(luma)
        if self.picture.mode == "I;16" and tags.get(_PHOTOMETRIC) == 0:
            scan.image = 255 - scan.image  # Pillow leaves 16-bit min-is-white as stored
        if tags.get(_COMPRESSION) in _LENIENT_COMPRESSIONS:
            scan.review += damage_reasons(libtiff.complaints(self._stream.getvalue(), 8 * scan.image.size + 2**22))
        return scan

    def _has_deep_color(self) -> bool:
        if self.picture.mode not in ("RGB", "RGBA"):
            return False
        if self._kind == "TIFF":
            return 16 in self.picture.tag_v2.get(_BITS_PER_SAMPLE, ())
        return self._kind == "PNG" and ";16" in str(self.picture.tile)

    def _is_deep_pnm(self) -> bool:
        """Pillow decodes most of these sample by sample in Python."""
        return self._kind == "PPM" and any(tile[0] == "ppm" and tile[3][-1] > 255 for tile in self.picture.tile)

    def _deep_pnm(self) -> Array:
        (width, height), channels = self.picture.size, len(self.picture.getbands())
        self._stream.seek(self.picture.tile[0].offset)
        samples = np.frombuffer(self._stream.read(), ">u2", height * width * channels)
        return samples.reshape(height, width, channels).squeeze(axis=2 if channels == 1 else ())

    def _deep_color(self) -> Array:
        """Decoded again with the byte order swapped, the picture gives its low bytes."""

        def swapped(args: Any) -> Any:
            if isinstance(args, str):
                return re.sub(r"(?<=;16)[BLN]", lambda order: _SWAPPED[order[0]], args)
            return (swapped(args[0]), *args[1:])

        low = self._open()
        low.tile = [tile._replace(args=swapped(tile.args)) for tile in low.tile]
        high_bytes, low_bytes = (scan_of(picture.convert("RGB"), False).image for picture in (self.picture, low))
        return high_bytes.astype(np.uint16) << 8 | low_bytes

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except (InputError, MemoryError):
            raise
        except _PAST_PILLOWS_LIMIT:
            raise too_large("the image", self._max_megapixels) from None
        except PIL.UnidentifiedImageError:
            raise InputError(f"{self._name} file has a header that is truncated, damaged or unsupported") from None
        except Exception as error:  # decoders raise nearly anything on damaged data
            raise InputError(f"{self._name} file is truncated or damaged ({' '.join(str(error).split())})") from None


def _shallow(deep: Array, luma: bool) -> Image:
    return on_paper(PIL.Image.fromarray(eight_bit(deep)), luma)


@contextmanager
def _pillows_limit(megapixels: float) -> Iterator[None]:
    """Pillow has one limit for the whole process, so ours stands in for it only while a header is parsed."""
    with _LIMIT_LOCK:
        own, PIL.Image.MAX_IMAGE_PIXELS = PIL.Image.MAX_IMAGE_PIXELS, int(min(megapixels, 1e9) * 1e6)
        try:
            yield
        finally:
            PIL.Image.MAX_IMAGE_PIXELS = own
