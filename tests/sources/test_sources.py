import csv
import io
import struct
import zlib

import numpy as np
import pikepdf
import pillow_heif
import pytest
import tifffile
from file_kinds import KINDS, oriented
from PIL import Image
from samples import SHARED, add_text, bitmap, edited_pdf, encoded, needs_shared, pages_file, picture, pixels

from ocrprep import InputError, UsageError
from ocrprep.formats.images import encode, join_tiffs
from ocrprep.sources import load_image, page_count, scans, tiff
from ocrprep.sources.selection import select_pages


def assert_shows(image, expected):
    gray = image if image.ndim == 2 else image.mean(axis=2)
    assert image.dtype == np.uint8
    assert gray.shape == expected.shape
    assert np.abs(gray.astype(float) - expected).mean() < 3


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_file_shows_the_page(kind, tmp_path):
    path = tmp_path / "wrong suffix.JPG"
    path.write_bytes(KINDS[kind]())
    assert_shows(load_image(path), pixels())
    luma = load_image(path.read_bytes(), luma=True)
    assert luma.ndim == 2
    assert_shows(luma, pixels())


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind.startswith(("12-bit", "16-bit"))])
def test_deep_pixels_keep_every_grey_level(kind):
    assert np.abs(load_image(KINDS[kind](), luma=True).astype(int) - pixels()).max() <= 1


@pytest.mark.parametrize(
    "source",
    [
        pixels,
        picture,
        bitmap,
        lambda: pixels() > 127,
        lambda: pixels() / 255,
        lambda: pixels().astype(np.int64),
        lambda: pixels().astype(np.uint16) * 257,
        lambda: pixels()[..., None],
        lambda: np.dstack([pixels()] * 3),
        lambda: np.dstack([np.zeros_like(pixels())] * 3 + [255 - pixels()]),
        lambda: np.asfortranarray(pixels()),
        lambda: Image.open(io.BytesIO(oriented(6))),
    ],
)
def test_arrays_and_pil_images(source):
    assert_shows(load_image(source()), pixels())


@pytest.mark.parametrize("source", [np.zeros((0, 5)), np.zeros(5), np.zeros((3, 20, 20)), None, np.array([["a"]])])
def test_what_is_no_image_is_refused(source):
    with pytest.raises((InputError, UsageError), match="expected"):
        load_image(source)


@pytest.mark.parametrize("format", ["TIFF", "PDF"])
def test_pages_of_mixed_modes_come_in_order(format):
    images = [bitmap("one"), picture("two").convert("RGB"), picture(""), picture("four").convert("CMYK")]
    data = pages_file(images, format)
    assert page_count(data) == 4
    for scan, text in zip(scans(data), ["one", "two", "", "four"], strict=True):
        assert_shows(scan.image, pixels(text))
    assert [scan.number for scan in scans(data, "4,1-2")] == [1, 2, 4]
    with pytest.raises(InputError, match="has 4 pages"):
        load_image(data)


def test_a_tiff_thumbnail_is_no_page_and_each_page_has_its_own_dpi():
    file = io.BytesIO()
    with tifffile.TiffWriter(file) as writer:
        writer.write(pixels(), resolution=(400, 400), resolutionunit="inch")
        writer.write(pixels()[::4, ::4], subfiletype=1)
        writer.write(pixels("two"))
    assert [(scan.image.shape, scan.dpi) for scan in scans(file.getvalue())] == [
        ((260, 640), (400, 400)),
        ((260, 640), None),
    ]


@pytest.mark.parametrize(
    ("tag", "believed"),
    [(None, None), ((1, 1), None), ((72, 72), None), ((2400, 2400), None), ((300, 300), (300, 300))],
)
@pytest.mark.parametrize("format", ["PNG", "JPEG", "TIFF"])
def test_only_a_believable_dpi_is_kept(format, tag, believed):
    (scan,) = scans(encoded(picture(), format, **({"dpi": tag} if tag else {})))
    assert scan.dpi == believed


def test_a_fax_keeps_both_resolutions_and_they_turn_with_the_page():
    assert next(scans(encoded(bitmap(), "TIFF", dpi=(204, 98), compression="group3"))).dpi == (204, 98)
    assert next(scans(oriented(6, dpi=(98, 204)))).dpi == (204, 98)


@pytest.mark.parametrize("dpi", [72, 96, 137, 200, 300, 599])
def test_a_scanned_pdf_gives_the_scans_exact_pixels(dpi):
    noise = Image.fromarray(np.random.default_rng(dpi).random((1001, 703)) > 0.5)
    (scan,) = scans(encoded(noise, "PDF", resolution=dpi))
    assert scan.dpi == (dpi, dpi)
    assert np.array_equal(scan.image > 127, np.asarray(noise))


def test_hidden_text_leaves_a_pdfs_resolution_alone_and_visible_text_is_drawn_finely():
    data = encoded(picture(), "PDF", resolution=100)
    assert next(scans(edited_pdf(data, lambda pdf: add_text(pdf, "old", mode=3)))).dpi == (100, 100)
    assert next(scans(edited_pdf(data, lambda pdf: add_text(pdf, "typed", mode=0)))).dpi == (300, 300)


def test_a_colour_pdf_comes_as_rgb():
    assert load_image(encoded(Image.new("RGB", (40, 40), (250, 120, 0)), "PDF"))[20, 20] == pytest.approx(
        (250, 120, 0), abs=3
    )


def broken_image_pdf():
    def change(pdf):
        (image,) = pdf.pages[0].Resources.XObject.values()
        image.write(b"nothing", filter=pikepdf.Name.DCTDecode)

    return edited_pdf(KINDS["PDF of a JPEG"](), change)


BAD = {
    "empty": lambda: b"",
    "not an image": lambda: b"%!PS-Adobe-3.0 EPSF-3.0\n",
    "JPEG file is truncated": lambda: KINDS["JPEG"]()[:6000],
    "PNG file is truncated": lambda: KINDS["PNG"]()[:3000],
    "TIFF file is truncated": lambda: KINDS["TIFF"]()[:30000],
    "TIFF header is truncated": lambda: KINDS["TIFF LZW"]()[:3000],
    "PDF is truncated": lambda: KINDS["PDF of a JPEG"]()[:3000],
    "page 1 of the PDF is truncated or damaged": broken_image_pdf,
    "encrypted": lambda: edited_pdf(
        KINDS["PDF of a JPEG"](), lambda pdf: None, encryption=pikepdf.Encryption(user="a", owner="b")
    ),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_file_gets_one_line_with_its_name_and_the_cause(cause, tmp_path, capfd):
    path = tmp_path / "bad.png"
    path.write_bytes(BAD[cause]())
    with pytest.raises(InputError, match=cause) as caught:
        load_image(path)
    assert str(caught.value).count(str(path)) == 1
    assert "\n" not in str(caught.value)
    assert capfd.readouterr().err == ""


def test_a_tiff_cut_off_after_two_pages_gives_them_and_names_the_third():
    data = pages_file([picture("one"), picture("two"), picture("three")], "TIFF", compression="tiff_lzw")
    pages = scans(data[:-300])
    assert_shows(next(pages).image, pixels("one"))
    assert_shows(next(pages).image, pixels("two"))
    with pytest.raises(InputError, match=r"page 3 .* truncated"):
        next(pages)


@pytest.mark.parametrize("side", [16000, 100_000])
def test_a_huge_page_is_refused_from_its_header(side):
    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0)
    data = KINDS["PNG"]()
    data = data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]
    with pytest.raises(InputError, match=r"250 megapixels.*--max-megapixels"):
        load_image(data)


@pytest.mark.parametrize("source", [KINDS["PDF of a JPEG"], KINDS["WEBP"], pixels])
def test_the_limit_can_be_set(source):
    assert load_image(source(), max_megapixels=0.17).shape[:2] == (260, 640)
    with pytest.raises(InputError, match="640 x 260"):
        load_image(source(), max_megapixels=0.16)


def test_page_ranges():
    assert select_pages("1-3,7", 9) == [1, 2, 3, 7]
    assert select_pages(" 8- , 2,2", 9) == [2, 8, 9]
    assert select_pages(range(2, 4), 9) == [2, 3]
    assert select_pages("1-999999999", 2) == [1, 2]
    with pytest.raises(InputError, match="the last is page 2"):
        select_pages("3", 2)
    for wrong in ("0", "3-1", "a", "", "1,,2", "-2"):
        with pytest.raises(UsageError, match="not a page range"):
            select_pages(wrong, 9)


@needs_shared
def test_awkward_files_have_their_pages():
    with (SHARED / "awkward" / "expected.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            inked = [0 < (scan.image < 128).mean() < 0.6 for scan in scans(SHARED / "awkward" / row["file"], luma=True)]
            assert inked == [True] * int(row["pages"]), row["file"]


def test_a_long_tiff_is_walked_once_however_its_pages_are_asked_for(tmp_path, monkeypatch):
    count, looks, is_page = 1000, [], tiff._is_page
    shades = [np.full((2, 2), number % 256, np.uint8) for number in range(count)]
    (tmp_path / "long.tif").write_bytes(join_tiffs(encode(shade, "tiff") for shade in shades))
    monkeypatch.setattr(tiff, "_is_page", lambda *entries: looks.append(1) or is_page(*entries))
    for number, shade in enumerate(shades, 1):  # as a batch does
        assert np.array_equal(next(scans(tmp_path / "long.tif", number)).image, shade)
    assert len(looks) == count


def test_a_page_past_pillows_own_limit_is_read_and_the_limit_stays(monkeypatch):
    files = [KINDS[kind]() for kind in ("PNG", "JPEG", "TIFF LZW", "GIF", "12-bit colour PNG")]
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 1000)
    for data in files:
        assert_shows(load_image(data), pixels())
    assert Image.MAX_IMAGE_PIXELS == 1000


def test_heic():
    file = io.BytesIO()
    pillow_heif.from_pillow(picture()).save(file, quality=90)
    assert_shows(load_image(file.getvalue()), pixels())
