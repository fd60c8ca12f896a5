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
# Documents that are not read, by first bytes and by suffix. Camera raw files look like TIFF, but show only a thumbnail.
_UNREAD = {
    "DjVu": (rb"AT&TFORM", "djvu djv"),
    "JPEG XL": (rb"\xff\x0a|\0\0\0\x0cJXL ", "jxl"),
    "JPEG XR": (rb"II\xbc", "jxr wdp"),
    "JBIG2": (rb"\x97JB2", "jb2 jbig2"),
    "PostScript": (rb"%!PS", "ps eps"),
    "Photoshop": (rb"8BPS", "psd psb"),
    "camera raw": (None, "arw cr2 cr3 dng nef orf pef raf rw2"),
    "drawing": (None, "ai emf svg wmf xcf"),
    "office": (None, "doc docx epub odp ods odt oxps ppt pptx rtf xls xlsx xps"),
    "archive": (None, "7z cbr cbz gz rar tar tgz zip"),
    "such image": (None, "dcm dcx exr jbg jls jpm mdi pam pcx qoi sid tga"),
}


def unread_kind(header: bytes, suffix: str = "") -> str | None:
    """What a file is, if it may hold pages that cannot be read."""
    for kind, (signature, suffixes) in _UNREAD.items():
        if suffix[1:].lower() in suffixes.split() or (signature and re.match(signature, header)):
            return kind
    return None


def not_read(kind: str) -> str:
    return f"{kind} files are not read: convert it to PDF or TIFF"


def kind_of(header: bytes) -> str:
    if not header:
        raise InputError("the file is empty")
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, header, re.DOTALL):
            return kind
    if re.search(rb'<(\w+:)?(PcGts|alto)[\s>]|"format": ?"ocrprep"', header):
        raise InputError("not an image or PDF, but a result, which `ocrprep convert` and ocrprep.load take")
    known = "JPEG, PNG, TIFF, BMP, GIF, WebP, JPEG 2000, PNM, HEIC and AVIF are read"
    raise InputError(f"not an image or PDF ({not_read(unread) if (unread := unread_kind(header)) else known})")
