"""Images in a PDF that are cut off or damaged, which PDFium draws as far as they go without a word."""

import re
import struct
from collections.abc import Callable
from typing import Any

import pypdfium2.raw as raw

from ocrprep.sources.damage import is_harmful_in_jpeg

_CHANNELS = {raw.FPDF_COLORSPACE_DEVICECMYK: 4, raw.FPDF_COLORSPACE_INDEXED: 1, raw.FPDF_COLORSPACE_SEPARATION: 1}
_FAX_CODINGS = ((4, 0), (3, 0), (3, 1))  # TIFF's compression and options: Group 4, and Group 3 in 1 and 2 dimensions
_CONVINCING_ROWS = 8  # a wrong coding fails before this
_TRAILING_BYTES = 2  # a line break may follow an image's samples, and their size still counts as exact


class CutOff(Exception):
    """The data ends before the image does."""


def image_complaints(image: Any) -> list[str]:
    """The damage that a decoder steps over."""
    filters = image.get_filters()
    check = _CHECKS.get(filters[-1] if filters else "", _samples)
    return check(bytes(image.get_data(decode_simple=True)), image)


def _jpeg(data: bytes, image: Any) -> list[str]:
    import simplejpeg

    try:
        space = "CMYK" if simplejpeg.decode_jpeg_header(data, strict=False)[2] in ("CMYK", "YCCK") else "GRAY"
        simplejpeg.decode_jpeg(data + b"\xff\xd9", space, min_height=1, min_width=1)  # a lost end mark costs no pixel
    except (ValueError, KeyError) as error:  # the latter for an unknown colour space or subsampling
        if b"\xff\xd9" not in data[data.rfind(b"\xff\xda") :] and "premature end" in str(error).lower():
            raise CutOff from None
        return [str(error)] if is_harmful_in_jpeg(str(error), data) else []
    return []


def _jpeg_2000(data: bytes, image: Any) -> list[str]:
    if b"\xff\xd9" not in data[data.rfind(b"\xff\x93") :]:  # no end mark after the last start of data
        raise CutOff
    return []


def _fax(data: bytes, image: Any) -> list[str]:
    """PDFium does not tell which coding it is, so the one that gets farthest counts."""
    from ocrprep.sources import libtiff

    width, height = image.get_px_size()
    farthest, complaint = 0, ""
    for coding in _FAX_CODINGS:
        found = libtiff.complaints(_fax_tiff(data, width, height, *coding), width * height)
        if not found:
            return []
        if (row := re.search(r"line (\d+)", found[0])) and int(row[1]) > farthest:
            farthest, complaint = int(row[1]), found[0]
    if not _CONVINCING_ROWS <= farthest < height - 1:
        return []
    if not _has_end_of_fax(data):
        raise CutOff
    return [complaint]


def _has_end_of_fax(data: bytes) -> bool:
    bits = "".join(f"{byte:08b}" for byte in data.rstrip(b"\0\r\n")[-12:])
    return bool(re.search("0{11}11?0{11,}1", bits))


def _fax_tiff(data: bytes, width: int, height: int, compression: int, options: int) -> bytes:
    tags = {
        256: width,
        257: height,
        258: 1,
        259: compression,
        262: 0,
        273: 8,
        278: height,
        279: len(data),
        292: options,
    }
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    return struct.pack("<4sI", b"II*\0", 8 + len(data)) + data + struct.pack("<H", len(tags)) + entries + bytes(4)


def _jbig2(data: bytes, image: Any) -> list[str]:
    """Each segment states its length (ITU-T T.88, 7.2)."""
    at = 0
    while at + 11 <= len(data):
        number, flags, referred = struct.unpack_from(">IBB", data, at)
        count, at = referred >> 5, at + 6
        if count == 7:  # the long form
            count = int.from_bytes(data[at - 1 : at + 3]) & 0x1FFFFFFF
            at += 3 + (count + 8) // 8
        at += count * (1 if number <= 256 else 2 if number <= 65536 else 4) + (4 if flags & 0x40 else 1)
        length = int.from_bytes(data[at : at + 4])
        if length == 0xFFFFFFFF:  # not stated
            return []
        at += 4 + length
    if at > len(data):
        raise CutOff
    return []


def _samples(data: bytes, image: Any) -> list[str]:
    """PDFium tells only the depth that it decodes to, so the exact size at a lower depth is whole too."""
    facts = image.get_metadata()
    channels = _CHANNELS.get(facts.colorspace, 3 if facts.bits_per_pixel > 8 else 1)
    depths = (1,) if facts.bits_per_pixel == 1 else (1, 2, 4, 8)
    rows = [(facts.width * channels * depth + 7) // 8 for depth in depths]
    is_shallow = any(0 <= len(data) - row * facts.height <= _TRAILING_BYTES for row in rows)
    if len(data) < rows[-1] * (facts.height - 1) and not is_shallow:
        raise CutOff
    return []


_CHECKS: dict[str, Callable[[bytes, Any], list[str]]] = {
    "DCTDecode": _jpeg,
    "DCT": _jpeg,
    "JPXDecode": _jpeg_2000,
    "CCITTFaxDecode": _fax,
    "CCF": _fax,
    "JBIG2Decode": _jbig2,
}
