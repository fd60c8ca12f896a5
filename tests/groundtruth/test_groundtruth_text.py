"""Transcriptions in plain text, PAGE and ALTO."""

import random
import re
import unicodedata

import pytest
from xml_files import alto, equiv, order, page, region

from ocrprep.errors import InputError
from ocrprep.groundtruth.layout_xml import read_layout
from ocrprep.groundtruth.text import read_page_texts, read_text

TEXT = "Größe & café\nzweite Zeile"


def saved(folder, content, name="x.xml"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def block(name, text, attributes=""):
    return f'<TextBlock ID="{name}" {attributes}><TextLine><String CONTENT="{text}"/></TextLine></TextBlock>'


ALTO_BLOCK = (
    '<ComposedBlock><TextBlock ID="a"><TextLine HPOS="-2" VPOS="10.4" WIDTH="52" HEIGHT="20" BASELINE="25">'
    '<String CONTENT="ein"/><SP/><String CONTENT="Bei" SUBS_CONTENT="Beispiel"/><HYP CONTENT="173"/></TextLine>'
    '<TextLine BASELINE="0,50 60,52"><Shape><Polygon POINTS="0 40 60 40 60 55"/></Shape>'
    '<String CONTENT="spiel" SUBS_CONTENT="Beispiel"/></TextLine></TextBlock></ComposedBlock>'
)


@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        "\ufeff" + TEXT,
        TEXT.replace("\n", "\r\n") + "\r\n",
        TEXT.replace("\n", "\r"),
        unicodedata.normalize("NFD", TEXT),
        TEXT.replace(" &", "\u00a0&").replace(" Z", "\tZ\u200b"),
        "\n\n" + TEXT.replace("\n", " \n\t\n  ") + "\n\n\f",
    ],
)
def test_text_is_the_same_however_it_was_saved(tmp_path, content):
    assert read_text(saved(tmp_path, content, "x.gt.txt")) == TEXT


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le", "utf-32"])
def test_other_encodings_are_refused_by_name(tmp_path, encoding):
    text = "plain" if encoding == "utf-16-le" else TEXT
    with pytest.raises(InputError, match=r"x\.gt\.txt: not UTF-8"):
        read_text(saved(tmp_path, text.encode(encoding), "x.gt.txt"))


def test_form_feeds_part_pages(tmp_path):
    assert read_page_texts(saved(tmp_path, "one\n\f\fthree\n", "x.txt")) == ["one", "", "three"]


def test_ligatures_come_out_as_letters_in_text_and_xml(tmp_path):
    text = "ſu\uf502te ge\ueadaer\ueec4t eﬆ m\ue72b\ueba6en œuvre"
    expected = "ſuchte geſterckt est mu\u0364ſſen œuvre"
    assert read_text(saved(tmp_path, text, "x.txt")) == expected
    assert read_layout(saved(tmp_path, page(region("a", text)))).lines[0].text == expected


@pytest.mark.parametrize("year", ["2013-07-15", "2016-07-15", "2017-07-15", "2018-07-15", "2019-07-15", "2024-07-15"])
def test_page_of_each_year(tmp_path, year):
    truth = read_layout(saved(tmp_path, page(order("b", "a") + region("a", "two") + region("b", "one", -3), year)))
    assert (truth.width, truth.height, truth.text) == (200, 100, "one\n\ntwo")
    assert truth.lines[0].polygon == [(0, -3), (90, -3), (90, 6), (0, 6)]


@pytest.mark.parametrize("year", ["2009-03-16", "2010-03-19"])
def test_page_with_point_children(tmp_path, year):
    coords = '<Coords><Point x="-1" y="2"/><Point x="30" y="2"/><Point x="30" y="9"/></Coords>'
    line = f"<TextLine>{coords}<TextEquiv><PlainText>old</PlainText><Unicode/></TextEquiv></TextLine>"
    (line,) = read_layout(saved(tmp_path, page(f'<TextRegion id="a">{coords}{line}</TextRegion>', year))).lines
    assert (line.polygon, line.baseline, line.text) == ([(-1, 2), (30, 2), (30, 9)], [], "old")


def test_regions_missing_from_the_reading_order_are_kept(tmp_path):
    regions = region("foot", "foot", 90) + region("a", "body") + region("head", "head", 0)
    assert read_text(saved(tmp_path, page(order("gone", "a", "a") + regions))) == "head\nbody\nfoot"


def test_nested_groups_and_tables_follow_the_reading_order(tmp_path):
    groups = (
        '<ReadingOrder><OrderedGroup><RegionRefIndexed index="10" regionRef="a"/>'
        '<UnorderedGroupIndexed index="9"><RegionRef regionRef="t"/></UnorderedGroupIndexed>'
        "</OrderedGroup></ReadingOrder>"
    )
    cell = f"<TableCell><TextLine>{equiv('two')}</TextLine></TableCell>"
    table = f'<TableRegion id="t">{region("c", "one")}{cell}</TableRegion>'
    assert read_text(saved(tmp_path, page(groups + region("a", "three") + table))) == "one\ntwo\nthree"


@pytest.mark.parametrize(
    "content",
    [
        equiv("one two\n  three"),
        "<TextLine/>" + equiv("one two\nthree"),
        f"<TextLine>{equiv('one two')}</TextLine><TextLine/>" + equiv("one two\nthree"),
        f"<TextLine><Word>{equiv('one')}</Word><Word><Glyph>{equiv('tw')}</Glyph><Glyph>{equiv('o')}</Glyph></Word>"
        f"</TextLine><TextLine>{equiv('three')}</TextLine>",
        region("b", "one two") + region("c", "three") + equiv("one two\nthree"),
        equiv("wrong", 'index="2"') + equiv("one <!-- sic -->two\nthree", 'index="1"'),
    ],
    ids=["region", "empty line", "some lines", "words and glyphs", "inner regions", "alternatives"],
)
def test_text_is_read_once_at_whichever_level_it_stands(tmp_path, content):
    assert read_text(saved(tmp_path, page(f'<TextRegion id="a">{content}</TextRegion>'))) == "one two\nthree"


@pytest.mark.parametrize("version", [None, 2, 3, 4])
def test_alto_of_each_version(tmp_path, version):
    truth = read_layout(saved(tmp_path, alto(ALTO_BLOCK, version)))
    assert (truth.width, truth.height, truth.text) == (200, 100, "ein Bei-\nspiel")
    first, second = truth.lines
    assert (first.polygon, first.baseline) == ([(-2, 10), (50, 10), (50, 30), (-2, 30)], [(-2, 25), (50, 25)])
    assert (second.polygon, second.baseline) == ([(0, 40), (60, 40), (60, 55)], [(0, 50), (60, 52)])


def test_alto_reading_orders(tmp_path):
    listed = '<ReadingOrder><OrderedGroup><ElementRef REF="b"/><ElementRef REF="a"/></OrderedGroup></ReadingOrder>'
    blocks = block("c", "3") + block("a", "2") + block("b", "1")
    assert read_text(saved(tmp_path, alto(blocks, before=listed))) == "1\n2\n3"
    linked = block("c", "3") + block("a", "1", 'IDNEXT="b"') + block("b", "2", 'IDNEXT="c"')
    assert read_text(saved(tmp_path, alto(linked))) == "1\n2\n3"
    circle = block("a", "1", 'IDNEXT="b"') + block("b", "2", 'IDNEXT="a"')
    assert read_text(saved(tmp_path, alto(circle))) == "1\n2"


def test_alto_with_several_pages(tmp_path):
    path = saved(
        tmp_path, f"<alto><Layout><Page>{block('a', '1')}</Page><Page>{block('b', '2')}</Page></Layout></alto>"
    )
    assert read_page_texts(path) == ["1", "2"]
    with pytest.raises(InputError, match="holds 2 pages"):
        read_layout(path)


def test_xml_is_read_in_the_encoding_that_it_declares(tmp_path):
    content = page(region("a", "Größe"))
    for encoding in ("UTF-16", "ISO-8859-1"):
        assert read_text(saved(tmp_path, content.replace("UTF-8", encoding).encode(encoding))) == "Größe"


def test_entities_inside_the_file_are_read_and_external_ones_are_not(tmp_path):
    other = saved(tmp_path, "PRIVATE", "other.txt")
    doctype = f'<!DOCTYPE PcGts SYSTEM "{other.as_uri()}" [<!ENTITY s "ſ"><!ENTITY x SYSTEM "{other.as_uri()}">]>'
    assert read_text(saved(tmp_path, page(region("a", "i&s;t"), doctype=doctype))) == "iſt"
    with pytest.raises(InputError, match=r"x\.xml.*external entities are never loaded") as refusal:
        read_text(saved(tmp_path, page(region("a", "a &x;"), doctype=doctype)))
    assert "PRIVATE" not in str(refusal.value)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "the file is empty"),
        ("<alto>", "not well-formed"),
        ("<mets/>", "neither PAGE nor ALTO"),
        ("<alto/>", "no <Page>"),
        (page(region("a", "x").replace("90,50", "inf,50")), "'inf' is not a number"),
        (page(region("a", "x").replace("90,50", "90")), "not pairs"),
    ],
)
def test_unusable_xml_is_named_with_the_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=rf"x\.xml: .*{cause}"):
        read_text(saved(tmp_path, content))


@pytest.mark.parametrize("seed", range(4))
def test_damaged_xml_is_read_or_refused_in_one_line(tmp_path, seed):
    rng = random.Random(seed)
    whole = [page(order("b", "a") + region("a", "two") + region("b", "one")), alto(ALTO_BLOCK)][seed % 2]
    spans = [match.span() for match in re.finditer(r'(?<==")[^"]*| \w+="[^"]*"|<[^>]*/>|.', whole)]
    spans = [span for span in spans if span[1] - span[0] > 1 or rng.random() < 0.1]
    outcomes = set()
    for _ in range(150):
        start, end = rng.choice(spans)
        patch = rng.choice(["", "", "-7", "1e999", "nan", "1,2 3", " ", "<", "&x;", "\0", "٣", whole[start:end] * 2])
        path = saved(tmp_path, whole[:start] + patch + (whole[end:] if rng.random() < 0.9 else ""))
        try:
            truth = read_layout(path)
        except InputError as error:
            assert str(error).startswith(str(path)) and "\n" not in str(error)
            outcomes.add("refused")
        else:
            assert all(type(number) is int for line in truth.lines for point in line.polygon for number in point)
            outcomes.add("read")
    assert outcomes == {"read", "refused"}


def test_publishers_files_give_their_plain_transcriptions(shared_data):
    files = sorted(shared_data.glob("pages/*/*.xml"))
    assert files
    for path in files:
        text = read_text(path)
        assert text == re.sub(" +", " ", read_text(path.with_suffix(".gt.txt")))
        assert not re.search("[\ue000-\uf8ff]", text)
