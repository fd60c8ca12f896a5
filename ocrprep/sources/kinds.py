"""Telling a file's format from its first bytes. Suffixes only decide which files of a folder are tried."""

import re

from ocrprep.errors import InputError

HEADER_BYTES = 1024  # a PDF's mark may stand anywhere in them

# Pillow's name for each format. Nothing else reaches Pillow, which would hand PostScript to another program.
_SIGNATURES = {
    "JPEG": rb"\xff\xd8\xff",
    "PNG": rb"\x89PNG",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "GIF": rb"GIF8[79]a",
    "WEBP": rb"RIFF....WEBP",
    "JPEG2000": rb"\0\0\0\x0cjP  |\xff\x4f\xff\x51",
    "AVIF": rb"....ftyp(avi[fs]|m[is]f1.{4,20}avif)",
    "HEIF": rb"....ftyp(he[iv][cxms]|m[is]f1)",
    "BMP": rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0",
    "PPM": rb"P[1-6]\s",
    "PDF": rb".*%PDF-",
}
IMAGE_NAME = re.compile(
    r".+\.(avif|bmp|gif|hei[cf]|hif|j2k|jfif|jp[2efgx]|jpeg(2000)?|p[bgnp]m|pdf|png|tiff?|webp)", re.I | re.S
)


def kind_of(header: bytes) -> str:
    if not header:
        raise InputError("the file is empty")
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, header, re.DOTALL):
            return kind
    raise InputError("not an image or PDF (JPEG, PNG, TIFF, BMP, GIF, WebP, JPEG 2000, PNM, HEIC and AVIF are read)")
