"""A scan as a PDF page. JPEG, JPEG 2000 and PNG data is copied as it is; anything else is stored without loss."""

import io
import struct
from typing import Any

import pikepdf
import PIL.Image
from pikepdf import Dictionary, Matrix, Name, Rectangle

from ocrprep.document import Page
from ocrprep.formats.context import Context, check_same_size, megapixels_for
from ocrprep.formats.images import encode, is_bitmap
from ocrprep.formats.markup import quarter_turns, steep_skew
from ocrprep.sources import encoded_bytes, file_kind
from ocrprep.sources.pixels import orientation
from ocrprep.sources.raster import RasterFile

_ASSUMED_DPI = 300.0
_SHORTEST_SIDE, _LONGEST_SIDE = 3, 14400  # of a PDF page, in points
_COLOR_SPACES = {"1": Name.DeviceGray, "L": Name.DeviceGray, "RGB": Name.DeviceRGB, "CMYK": Name.DeviceCMYK}
_PROFILE_SPACES = {"L": b"GRAY", "RGB": b"RGB ", "CMYK": b"CMYK"}  # as an ICC profile's header names them
# What each EXIF orientation does to the unit square that a PDF image fills.
_ORIENTED = {
    1: (1, 0, 0, 1, 0, 0),
    2: (-1, 0, 0, 1, 1, 0),
    3: (-1, 0, 0, -1, 1, 1),
    4: (1, 0, 0, -1, 0, 1),
    5: (0, -1, -1, 0, 1, 1),
    6: (0, -1, 1, 0, 0, 1),
    7: (0, 1, 1, 0, 0, 0),
    8: (0, 1, -1, 0, 1, 0),
}


def add_scan(pdf: pikepdf.Pdf, page: Page, context: Context) -> tuple[pikepdf.Page, Matrix]:
    """A new page that shows the scan upright, and the matrix from the scan's pixels to the page's points."""
    image, turn = _copied(pdf, page, context) or (_lossless(pdf, page, context), 1)
    across, down = page.dpi or (_ASSUMED_DPI, _ASSUMED_DPI)
    width, height = 72 * page.width / across, 72 * page.height / down
    placing = Matrix().scaled(width, height) @ Matrix().rotated(-steep_skew(page))
    area = placing.transform(Rectangle(0, 0, 1, 1))
    scale = min(max(1, _SHORTEST_SIDE / min(width, height)), _LONGEST_SIDE / max(area.width, area.height))
    placing = placing @ Matrix(scale, 0, 0, scale, -area.llx * scale, -area.lly * scale)
    sheet = Dictionary(
        Type=Name.Page,
        MediaBox=[0, 0, round(area.width * scale, 4), round(area.height * scale, 4)],
        Rotate=90 * quarter_turns(page),
        Resources=Dictionary(XObject=Dictionary(Scan=image)),
        Contents=pdf.make_stream(b"q %s cm /Scan Do Q\n" % (Matrix(*_ORIENTED[turn]) @ placing).encode()),
    )
    pdf.pages.append(pikepdf.Page(sheet))
    return pdf.pages[-1], Matrix(1 / page.width, 0, 0, -1 / page.height, 0, 1) @ placing


def _copied(pdf: pikepdf.Pdf, page: Page, context: Context) -> tuple[pikepdf.Stream, int] | None:
    source = context.origin(page).source
    kind = file_kind(source)
    if kind not in ("JPEG", "JPEG2000", "PNG"):
        return None
    data = encoded_bytes(source)
    picture = RasterFile(io.BytesIO(data), kind, megapixels_for(page)).picture
    if picture.mode not in _COLOR_SPACES or picture.has_transparency_data:
        return None
    if kind == "JPEG":
        image = _image(pdf, data, picture, Filter=Name.DCTDecode)
        if picture.mode == "CMYK":
            image.Decode = [1, 0] * 4  # inverted, as Adobe stores it and Pillow reads it
    elif kind == "JPEG2000" and picture.codec == "jp2":
        image = _image(pdf, data, picture, Filter=Name.JPXDecode)
    elif kind == "PNG" and data[24] <= 8 and not picture.info.get("interlace"):
        image = _png_image(pdf, data, picture)
    else:
        return None
    turn = orientation(picture)
    check_same_size(page, *picture.size[:: -1 if turn >= 5 else 1])
    if (profile := picture.info.get("icc_profile")) and profile[16:20] == _PROFILE_SPACES.get(picture.mode):
        image.ColorSpace = [Name.ICCBased, pdf.make_stream(profile, N=len(picture.getbands()))]
    return image, turn


def _lossless(pdf: pikepdf.Pdf, page: Page, context: Context) -> pikepdf.Stream:
    pixels = context.scan(page).image
    bitonal = is_bitmap(pixels)
    kind = "TIFF" if bitonal else "PNG"
    data = encode(pixels, kind.lower(), bitonal=bitonal)
    picture = RasterFile(io.BytesIO(data), kind, megapixels_for(page)).picture
    if not bitonal:
        return _png_image(pdf, data, picture)
    (start,), (length,) = picture.tag_v2[273], picture.tag_v2[279]  # the one strip
    parameters = Dictionary(K=-1, Columns=picture.width, Rows=picture.height)
    strip = data[start : start + length]
    return _image(pdf, strip, picture, bits=1, Filter=Name.CCITTFaxDecode, DecodeParms=parameters)


def _png_image(pdf: pikepdf.Pdf, data: bytes, picture: PIL.Image.Image) -> pikepdf.Stream:
    """PDF's Flate filter with a predictor is PNG's own compression."""
    chunks, at, bits = [], 8, data[24]
    while at + 8 <= len(data):
        length, name = struct.unpack_from(">I4s", data, at)
        if name == b"IDAT":
            chunks.append(data[at + 8 : at + 8 + length])
        at += length + 12
    parameters = Dictionary(Predictor=15, Colors=len(picture.getbands()), BitsPerComponent=bits, Columns=picture.width)
    return _image(pdf, b"".join(chunks), picture, bits, Filter=Name.FlateDecode, DecodeParms=parameters)


def _image(pdf: pikepdf.Pdf, data: bytes, picture: PIL.Image.Image, bits: int = 8, **entries: Any) -> pikepdf.Stream:
    return pdf.make_stream(
        data,
        Type=Name.XObject,
        Subtype=Name.Image,
        Width=picture.width,
        Height=picture.height,
        ColorSpace=_COLOR_SPACES[picture.mode],
        BitsPerComponent=bits,
        **entries,
    )
