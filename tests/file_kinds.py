"""The sample page saved in every way that users' files come. Each entry makes the file's bytes."""

import io
from functools import partial

import cv2
import numpy as np
import tifffile
from PIL import Image
from samples import bitmap, edited_pdf, encoded, picture, pixels

# The transposition that each EXIF orientation undoes.
STORED_AS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


def oriented(value, format="JPEG", **options):
    exif = Image.Exif()
    exif[0x0112] = value
    stored = picture().transpose(STORED_AS[value]) if value in STORED_AS else picture()
    return encoded(stored, format, exif=exif, **options)


def in_alpha(color):
    image = Image.new("RGBA", picture().size, color)
    image.putalpha(Image.fromarray(255 - pixels()))
    return image


def palette_with_transparency():
    image = Image.fromarray((pixels() > 127).astype(np.uint8))
    image.putpalette([0, 0, 0, 0, 0, 0])  # the paper is black too, but transparent
    return encoded(image, "PNG", transparency=1)


def deep(bits, color):
    values = (pixels() * ((2**bits - 1) / 255)).round().astype(np.uint16)
    return np.dstack([values] * 3) if color else values


def deep_tiff(bits, color, order, **options):
    file = io.BytesIO()
    values = deep(bits, color)
    tifffile.imwrite(file, 65535 - values if options else values, byteorder=order, **options)
    return file.getvalue()


def by_opencv(suffix, bits, color):
    return cv2.imencode(suffix, deep(bits, color))[1].tobytes()


def rotated_pdf(degrees):
    data = encoded(bitmap().rotate(degrees, expand=True), "PDF", resolution=200)
    return edited_pdf(data, lambda pdf: pdf.pages[0].rotate(degrees, relative=False))


KINDS = {
    **{
        format: partial(lambda format: encoded(picture(), format), format)
        for format in ("JPEG", "PNG", "TIFF", "BMP", "GIF", "WEBP", "JPEG2000", "AVIF")
    },
    "colour JPEG, progressive": lambda: encoded(picture().convert("RGB"), "JPEG", progressive=True),
    "JPEG with a preview (MPO)": lambda: encoded(picture(), "MPO", save_all=True, append_images=[picture("no")]),
    "JPEG 2000 codestream": lambda: encoded(picture(), "JPEG2000", no_jp2=True),
    "PBM": lambda: encoded(bitmap(), "PPM"),
    "PPM": lambda: encoded(picture().convert("RGB"), "PPM"),
    "PGM": lambda: encoded(picture(), "PPM"),
    "1-bit PNG": lambda: encoded(bitmap(), "PNG"),
    "colour PNG": lambda: encoded(picture().convert("RGB"), "PNG"),
    "TIFF G3": lambda: encoded(bitmap(), "TIFF", compression="group3"),
    "TIFF G4": lambda: encoded(bitmap(), "TIFF", compression="group4"),
    "TIFF LZW": lambda: encoded(picture().convert("RGB"), "TIFF", compression="tiff_lzw"),
    "TIFF JPEG": lambda: encoded(picture().convert("RGB"), "TIFF", compression="jpeg"),
    "BigTIFF": lambda: encoded(picture(), "TIFF", big_tiff=True),
    "TIFF of floats": lambda: encoded(Image.fromarray(pixels() / np.float32(255)), "TIFF"),
    **{f"EXIF {value}": partial(oriented, value) for value in range(9)},
    **{f"EXIF 6 in {format}": partial(oriented, 6, format) for format in ("PNG", "TIFF", "WEBP")},
    "EXIF 8 in LZW TIFF": partial(oriented, 8, "TIFF", compression="tiff_lzw"),
    "black letters in alpha": lambda: encoded(in_alpha("black"), "PNG"),
    "white letters in alpha": lambda: encoded(in_alpha("white"), "PNG"),
    "grey and alpha TIFF": lambda: encoded(in_alpha("black").convert("LA"), "TIFF"),
    "palette with transparency": palette_with_transparency,
    "CMYK JPEG": lambda: encoded(picture().convert("CMYK"), "JPEG"),
    "CMYK TIFF": lambda: encoded(picture().convert("CMYK"), "TIFF"),
    **{
        f"{bits}-bit {'colour' if color else 'grey'} {name}": partial(make, bits=bits, color=color)
        for bits in (12, 16)
        for color in (False, True)
        for name, make in {
            "TIFF, little-endian": partial(deep_tiff, order="<"),
            "TIFF, big-endian": partial(deep_tiff, order=">"),
            "PNG": partial(by_opencv, ".png"),
            "PNM": partial(by_opencv, ".pnm"),
        }.items()
    },
    "16-bit min-is-white TIFF": partial(deep_tiff, 16, False, "<", photometric="miniswhite"),
    **{f"dpi {dpi}": partial(lambda dpi: encoded(picture(), "PNG", dpi=(dpi, dpi)), dpi) for dpi in (1, 72, 2400)},
    "PDF of a JPEG": lambda: encoded(picture().convert("RGB"), "PDF", resolution=137),
    **{f"PDF of CCITT with /Rotate {degrees}": partial(rotated_pdf, degrees) for degrees in (0, 90, 180, 270)},
}
