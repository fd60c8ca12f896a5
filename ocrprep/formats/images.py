"""Page images as files. A bitmap takes one bit a pixel, and Group 4 in a TIFF."""

import io
import struct
import zlib
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ocrprep.arrays import Image

IMAGE_FORMATS = {
    "png": (".png",),
    "tiff": (".tif", ".tiff"),
    "jpeg": (".jpg", ".jpeg"),
    "bmp": (".bmp",),
}


def is_bitmap(image: "Image") -> bool:
    # Adding 1 wraps 255 round to 0. A few rows settle it for most grey pages.
    return image.ndim == 2 and all((rows + 1).max() <= 1 for rows in (image[::64], image))


def encode(
    image: "Image", format: str, dpi: tuple[float, float] | None = None, bitonal: bool = False, quality: int = 92
) -> bytes:
    import numpy as np
    import PIL.Image

    options: dict[str, Any] = {"dpi": dpi} if dpi else {}
    if bitonal and format != "jpeg":
        bits = np.packbits(image <= 127 if format == "tiff" else image > 127, axis=1)
        picture = PIL.Image.frombytes("1", image.shape[::-1], bits.tobytes())
    else:
        picture = PIL.Image.fromarray(image)
    if format == "png" and not bitonal:
        options["compress_type"] = zlib.Z_RLE  # on scans as small as the default, and several times as fast
    elif format == "tiff":
        import PIL.TiffImagePlugin  # or Pillow would load every plugin to find it

        options |= {"compression": "group4", "strip_size": 2**31 - 1} if bitonal else {"compression": "tiff_lzw"}
        options |= {} if bitonal else {"tiffinfo": {317: 2}}  # the horizontal predictor
    elif format == "jpeg":
        options["quality"] = quality
    elif format == "bmp":
        options["dpi"] = dpi or (0, 0)  # or Pillow would claim 96
    file = io.BytesIO()
    picture.save(file, format, **options)
    return _as_min_is_white(file.getvalue()) if format == "tiff" and bitonal else file.getvalue()


def _as_min_is_white(tiff: bytes) -> bytes:
    """Fax readers expect that 0 is paper. Asked for that, Pillow would invert pixel by pixel in Python."""
    order = "<" if tiff[:2] == b"II" else ">"
    (directory,) = struct.unpack_from(f"{order}I", tiff, 4)
    min_is_black, min_is_white = (struct.pack(f"{order}HHIH", 262, 3, 1, value) for value in (1, 0))
    return tiff[:directory] + tiff[directory:].replace(min_is_black, min_is_white, 1)


def join_tiffs(pages: Iterable[bytes]) -> bytes:
    """One multi-page TIFF from single-page ones, with nothing decoded."""
    from PIL.TiffImagePlugin import AppendingTiffWriter

    class Writer(AppendingTiffWriter):
        last_link = 4  # the header's

        def skipIFDs(self) -> None:
            """From the last page on: Pillow would walk all pages again for each new one."""
            self.f.seek(self.last_link)
            super().skipIFDs()
            self.last_link = self.whereToWriteNewIFDOffset or 0

    file = io.BytesIO()
    writer = Writer(file)
    for page in pages:
        writer.write(page)
        writer.newFrame()
    return file.getvalue()
