import csv
import io
import json
import random
import shutil
import subprocess

import numpy as np
import pytest
from lxml import etree, html
from PIL import Image
from samples import SHARED, TEXT, document, encoded, needs_shared, page, picture, pixels, turned
from xml_files import SCHEMAS, schema

import ocrprep
from ocrprep import Block, Document, InputError, Line, Page, UsageError, Word
from ocrprep.formats import FORMATS, render
from ocrprep.formats.images import encode, join_tiffs
from ocrprep.groundtruth.text import read_text
from ocrprep.sources import scans

HOSTILE = "<b>bold</b> R&D =1+1\n\"q\" 'a' ]]> &amp; <script>"


def random_page(rng):
    """Boxes spill over every edge, and some have no area."""

    def points(count):
        return [(rng.randint(-30, 130), rng.randint(-30, 130)) for _ in range(count)]

    def some(make, least=1):
        return [make() for _ in range(rng.randint(least, 3))]

    def word():
        return Word("".join(rng.choices("aſé<&\"'\x01𝔄", k=3)), points(4), rng.choice([0, 1, rng.random()]))

    blocks = some(lambda: Block(some(lambda: Line(some(word), points(5), points(rng.randrange(4))))), least=0)
    return Page(100, 100, blocks, dpi=rng.choice([None, (204, 98)]), angle=rng.choice([0, 180, -180, 271.3]))


def test_txt_parts_pages_by_form_feeds():
    pages = [page("one"), page("", 2), page("three\n\nfour", 3)]
    assert render(Document(pages)) == b"one\n\f\fthree\n\nfour\n"


@pytest.mark.parametrize(
    ("printed", "flowed"),
    [
        ("a long para-\ngraph goes\non\n\nanother", "a long paragraph goes on\n\nanother\n"),
        ("the Anglo-\nSaxons", "the Anglo-Saxons\n"),
        ("in 1914-\n18 and INTER-\nNATIONAL", "in 1914-18 and INTERNATIONAL\n"),
        ("a well-known and well-\nknown fact", "a well-known and well-known fact\n"),
        ("Ein-\nund Ausgang", "Ein- und Ausgang\n"),
        ("a dash -\nstays", "a dash - stays\n"),
        ("next col-\n\numn", "next column\n"),
        ("", ""),
    ],
)
def test_reflow(printed, flowed):
    assert render(document(printed), reflow=True).decode() == flowed


def test_reflow_keeps_the_rows_of_a_table():
    table = page("tea 2.50\ncake 3.00", move=lambda x, y: (x * 12, y))
    assert render(Document([table]), reflow=True) == b"tea 2.50\ncake 3.00\n"


def test_json_loads_back_into_the_same_document(tmp_path):
    original = Document([page(HOSTILE), page("", 2), turned(30)[1]], "ſcan.pdf", {"filters": ("a",), "model": None})
    original.pages[1].review = ["blurred"]
    ocrprep.save(original, tmp_path / "result.json")
    assert ocrprep.load(tmp_path / "result.json") == original


def test_json_of_version_1_stays_readable():
    stored = b"""{"format": "ocrprep", "format_version": 1, "source": "a.png", "settings": {"lang": "eng"},
        "pages": [{"number": 2, "width": 9, "height": 8, "dpi": [300, 300], "angle": 90, "blocks": [{"lines": [
        {"polygon": [[0, 0], [5, 0], [5, 4], [0, 4]], "baseline": [[0, 3], [5, 3]],
         "words": [{"text": "hi", "confidence": 0.5, "polygon": [[0, 0], [5, 0], [5, 4], [0, 4]]}]}]}]}]}"""
    loaded = ocrprep.load(stored)
    assert (loaded.text, loaded.pages[0].number, loaded.pages[0].words[0].box) == ("hi\n", 2, (0, 0, 5, 4))
    assert loaded.pages[0].review == []
    with pytest.raises(InputError, match="needs a newer ocrprep"):
        ocrprep.load(stored.replace(b'"format_version": 1', b'"format_version": 3'))


def test_json_takes_numpy_numbers():
    result = document("one")
    result.pages[0].words[0].confidence = np.float32(0.5)
    result.pages[0].words[0].polygon = [tuple(point) for point in np.array([[1, 2], [3, 2], [3, 4], [1, 4]])]
    word = json.loads(render(result, "json"))["pages"][0]["blocks"][0]["lines"][0]["words"][0]
    assert (word["confidence"], word["box"]) == (0.5, [1, 2, 3, 4])


def test_tsv_has_tesseracts_columns():
    rows = list(csv.reader(io.StringIO(render(document("fox"), "tsv").decode()), delimiter="\t"))
    assert " ".join(rows[0]) == "level page_num block_num par_num line_num word_num left top width height conf text"
    assert ["".join(row[:6]) for row in rows[1:]] == ["110000", "211000", "311100", "411110", "511111"]
    assert rows[1][6:] == ["0", "0", "640", "260", "-1", ""]
    assert rows[5][6:] == ["40", "33", str(page("fox").words[0].box.width), "35", "50.00", "fox"]


@pytest.mark.parametrize("parse", [etree.fromstring, html.fromstring])
def test_hocr_reads_as_xml_and_as_html(parse):
    root = parse(render(Document([page(""), page(HOSTILE, 2)], 'a"b.tif'), "hocr"))
    blank, full = root.xpath("//*[@class='ocr_page']")
    assert len(blank) == 0
    assert full.get("title") == 'image "a\\"b.tif"; bbox 0 0 640 260; ppageno 1; scan_res 150 150'
    words = full.xpath(".//*[@class='ocrx_word']")
    assert [word.text for word in words] == HOSTILE.split()
    assert words[0].get("title") == "bbox {} {} {} {}; x_wconf 98".format(*page(HOSTILE).words[0].box)
    assert words[0].getparent().get("title").endswith("; baseline 0.0000 -8")


@needs_shared
@pytest.mark.parametrize("format", SCHEMAS)
def test_xml_validates_whatever_the_page(format):
    validator, rng = schema(format), random.Random(1)
    for sheet in [page(""), page(HOSTILE), turned(270)[1], *(random_page(rng) for _ in range(40))]:
        data = render(Document([sheet], "a&b\x07\udce9.png"), format)
        validator.assertValid(etree.fromstring(data))
        assert b",-" not in data and b'POS="-' not in data


@pytest.mark.parametrize("suffix", [".alto.xml", ".page.xml"])
@pytest.mark.parametrize("text", [TEXT, HOSTILE])
def test_xml_reads_back_as_ground_truth(suffix, text, tmp_path):
    (path,) = ocrprep.save(document(text), tmp_path / f"page{suffix}")
    assert read_text(path).split() == text.split()


def test_page_xml_has_region_text_and_orders_every_region():
    root = etree.fromstring(render(document(), "page"))
    regions = root.findall(".//{*}TextRegion")
    assert [region.findtext("{*}TextEquiv/{*}Unicode") for region in regions] == TEXT.split("\n\n")
    assert root.xpath("//@regionRef") == [region.get("id") for region in regions]
    assert etree.fromstring(render(document(""), "page")).find(".//{*}ReadingOrder") is None


def test_page_xml_takes_a_file_for_each_page(tmp_path):
    paths = ocrprep.save(Document([page(), page(number=7)]), tmp_path / "book.page.xml")
    assert [path.name for path in paths] == ["book-0001.page.xml", "book-0007.page.xml"]
    with pytest.raises(UsageError, match="one page"):
        render(Document([page(), page(number=7)]), "page")


@pytest.mark.skipif(not shutil.which("dinglehopper-extract"), reason="dinglehopper is not installed")
@pytest.mark.parametrize("suffix", [".alto.xml", ".page.xml"])
def test_dinglehopper_reads_the_xml(suffix, tmp_path):
    (path,) = ocrprep.save(document(), tmp_path / f"page{suffix}")
    assert subprocess.check_output(["dinglehopper-extract", path], text=True).split() == TEXT.split()


@pytest.mark.parametrize("format", FORMATS)
def test_any_page_can_be_written_and_always_gives_the_same_bytes(format):
    rng, source = random.Random(2), encoded(Image.new("L", (100, 100), 200), "PNG")
    for _ in range(8):
        result = Document([random_page(rng)], "a\udce9.png")
        assert render(result, format, source=source) == render(result, format, source=source)


def test_save_explains_what_it_cannot_do(tmp_path):
    scan = tmp_path / "scan.pdf"
    picture().save(scan)
    with pytest.raises(UsageError, match="names no format"):
        ocrprep.save(document(), tmp_path / "page.docx")
    with pytest.raises(UsageError, match="source="):
        ocrprep.save(document(), tmp_path / "page.pdf")
    with pytest.raises(UsageError, match="was read at 640 x 260"):
        ocrprep.save(document(), tmp_path / "page.html", source=pixels()[:100])
    with pytest.raises(UsageError, match="never overwritten"):
        ocrprep.save(document(), scan, source=scan)
    assert list(tmp_path.iterdir()) == [scan]


@pytest.mark.parametrize("format", ["png", "tiff", "bmp"])
@pytest.mark.parametrize("bitonal", [False, True])
@pytest.mark.parametrize("dpi", [None, (204, 98)])
def test_images_keep_their_pixels_and_dpi(format, bitonal, dpi):
    image = np.where(pixels() > 127, 255, 0).astype(np.uint8)[:, :637] if bitonal else pixels()
    (scan,) = scans(encode(image, format, dpi, bitonal))
    assert np.array_equal(scan.image, image)
    assert scan.dpi == dpi


def test_bitonal_tiffs_are_group_4_and_join_into_one():
    images = [np.where(pixels(text) > 127, 255, 0).astype(np.uint8) for text in ("one", "two")]
    data = join_tiffs(encode(image, "tiff", (300, 300), bitonal=True) for image in images)
    first = Image.open(io.BytesIO(data))
    assert (first.info["compression"], first.tag_v2[262]) == ("group4", 0)
    assert np.array_equal([scan.image for scan in scans(data)], images)


@pytest.mark.parametrize(("degrees", "orientation"), [(90, "90"), (180, "180"), (270, "-90")])
def test_a_block_that_runs_its_own_way_carries_its_angle(degrees, orientation):
    mixed = Document([Page(700, 700, [page().blocks[0], turned(degrees)[1].blocks[1]])])
    hocr, alto, page_xml = (etree.fromstring(render(mixed, format)) for format in ("hocr", "alto", "page"))
    titles = hocr.xpath("//*[@class='ocr_line']/@title")
    assert [title.partition("textangle ")[2] for title in titles] == ["", "", str(degrees)]
    assert [block.get("ROTATION") for block in alto.iter("{*}TextBlock")] == [None, str(degrees)]
    assert [region.get("orientation") for region in page_xml.iter("{*}TextRegion")] == [None, orientation]


def test_alto_joins_a_word_that_is_broken_at_a_lines_end(tmp_path):
    text = "a para-\ngraph of Anglo-\nSaxon -\nends"
    (path,) = ocrprep.save(document(text), tmp_path / "a.alto.xml")
    root = etree.parse(path)
    halves = [each for each in root.iter("{*}String") if each.get("SUBS_TYPE")]
    assert [tuple(map(each.get, ("CONTENT", "SUBS_TYPE", "SUBS_CONTENT"))) for each in halves] == [
        ("para", "HypPart1", "paragraph"),
        ("graph", "HypPart2", "paragraph"),
        ("Anglo", "HypPart1", "Anglo-Saxon"),
        ("Saxon", "HypPart2", "Anglo-Saxon"),
    ]
    assert [hyphen.getprevious() for hyphen in root.iter("{*}HYP")] == halves[::2]
    assert read_text(path) == text
    assert not SHARED.is_dir() or schema("alto").validate(root)


def test_html_shows_the_reasons_for_review_as_text():
    result = document()
    result.pages[0].review = ["<b>blurred</b>"]
    assert "Needs review: <b>blurred</b>" in html.fromstring(render(result, "html", source=picture())).findtext(".//h2")
