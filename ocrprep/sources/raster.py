"""Image files, decoded by Pillow."""

import itertools
import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from importlib import import_module
from typing import Any, BinaryIO

import PIL.Image

from ocrprep.arrays import Image
from ocrprep.errors import InputError
from ocrprep.sources.limits import check_size, too_large
from ocrprep.sources.pixels import eight_bit, on_paper, scan_of
from ocrprep.sources.scan import Scan

_PLUGINS = {"JPEG2000": "Jpeg2K", "WEBP": "WebP"}
_SUBFILE_TYPE, _BITS_PER_SAMPLE, _PHOTOMETRIC, _RESOLUTION_UNIT = 254, 258, 262, 296  # TIFF tags
_THUMBNAIL_OR_MASK = 0b101

logging.getLogger("PIL.TiffImagePlugin").setLevel(logging.CRITICAL)  # it logs the errors that it then raises


class RasterFile:
    """Only a TIFF has several pages: other formats' further frames are animation, previews or depth maps."""

    def __init__(self, stream: BinaryIO, kind: str, max_megapixels: float) -> None:
        self._stream, self._kind, self._max_megapixels = stream, kind, max_megapixels
        self._broken_frame: int | None = None
        if PIL.Image.MAX_IMAGE_PIXELS is not None:  # Pillow's own limit must not be the lower one
            PIL.Image.MAX_IMAGE_PIXELS = max(PIL.Image.MAX_IMAGE_PIXELS, int(min(max_megapixels, 1e9) * 1e6))
        if kind == "HEIF":
            import_module("pi_heif").register_heif_opener()
        else:
            import_module(f"PIL.{_PLUGINS.get(kind, kind.title())}ImagePlugin")
        with self._decoding():
            self.picture: Any = PIL.Image.open(stream, formats=[kind])

    @property
    def page_count(self) -> int:
        return len(self._frames)

    def scan(self, number: int, luma: bool) -> Scan:
        with self._decoding(number):
            self._seek(number)
            picture = self.picture
            check_size(picture.size, self._max_megapixels)
            deep_color = self._has_deep_color()
            if luma and self._kind == "JPEG":
                picture.draft("L", None)
            if self._is_deep_pnm():
                return Scan(self._by_opencv(number, luma))
            with _without_stderr(self._kind == "TIFF"):
                scan = scan_of(picture, luma)
            if deep_color and scan.image.max() < 64:  # Pillow keeps the high byte: next to nothing of 12-bit data
                scan.image = self._by_opencv(number, luma)
            if self._kind == "TIFF" and picture.mode == "I;16" and picture.tag_v2.get(_PHOTOMETRIC) == 0:
                scan.image = 255 - scan.image  # Pillow leaves 16-bit min-is-white as stored
        if self.page_count == 1:
            picture.close()  # frees the decoder's copy while the page is worked on
        return scan

    def _seek(self, number: int) -> None:
        if self._kind == "TIFF":
            frame = self._frames[number - 1]
            if frame == self._broken_frame:
                raise EOFError("the page's directory is unreadable")
            self.picture.seek(frame)
            if self.picture.tag_v2.get(_RESOLUTION_UNIT) == 1:  # no unit: the dpi is left over from another page
                self.picture.info.pop("dpi", None)

    def close(self) -> None:
        self.picture.close()

    @cached_property
    def _frames(self) -> list[int]:
        """The frames that are pages. A broken one counts, so that it is reported and the rest are read."""
        if self._kind != "TIFF":
            return [0]
        frames = []
        with warnings.catch_warnings(action="ignore"):
            for frame in itertools.count():
                try:
                    self.picture.seek(frame)
                    if not self.picture.tag_v2.get(_SUBFILE_TYPE, 0) & _THUMBNAIL_OR_MASK:
                        frames.append(frame)
                except EOFError:
                    break
                except Exception:
                    frames.append(frame)
                    self._broken_frame = frame
                    break
        return frames or [0]

    def _has_deep_color(self) -> bool:
        if self.picture.mode not in ("RGB", "RGBA"):
            return False
        if self._kind == "TIFF":
            return 16 in self.picture.tag_v2.get(_BITS_PER_SAMPLE, ())
        return self._kind == "PNG" and ";16" in str(self.picture.tile)

    def _is_deep_pnm(self) -> bool:
        """Pillow decodes most of these sample by sample in Python."""
        return self._kind == "PPM" and any(tile[0] == "ppm" and tile[3][-1] > 255 for tile in self.picture.tile)

    def _by_opencv(self, number: int, luma: bool) -> Image:
        import cv2
        import numpy as np

        self._stream.seek(0)
        frame = self._frames[number - 1]
        data, flags = np.frombuffer(self._stream.read(), np.uint8), cv2.IMREAD_ANYDEPTH | cv2.IMREAD_ANYCOLOR
        with _without_stderr():
            _, frames = cv2.imdecodemulti(data, flags, None, (frame, frame + 1))
        if not frames:
            raise ValueError("its 16-bit pixels cannot be decoded")
        pixels = eight_bit(frames[0] if frames[0].ndim == 2 else frames[0][..., ::-1])
        return on_paper(PIL.Image.fromarray(pixels), luma)

    @contextmanager
    def _decoding(self, number: int | None = None) -> Iterator[None]:
        try:
            with warnings.catch_warnings(action="ignore"):
                yield
        except (InputError, MemoryError):
            raise
        except PIL.Image.DecompressionBombError:
            raise too_large("the image", self._max_megapixels) from None
        except PIL.UnidentifiedImageError:
            raise InputError(f"the {self._kind} header is truncated, damaged or of an unsupported kind") from None
        except Exception as error:  # decoders raise nearly anything on damaged data
            where = f"page {number} of the" if number and self.page_count > 1 else "the"
            detail = " ".join(str(error).split())
            raise InputError(f"{where} {self._kind} file is truncated or damaged ({detail})") from None


@contextmanager
def _without_stderr(active: bool = True) -> Iterator[None]:
    """libtiff and libpng print their complaints, one for each bad row, straight to the file descriptor."""
    saved = None
    if active:
        with suppress(OSError), open(os.devnull, "wb") as sink:  # noqa: PTH123
            saved = os.dup(2)
            os.dup2(sink.fileno(), 2)
    try:
        yield
    finally:
        if saved is not None:
            os.dup2(saved, 2)
            os.close(saved)
