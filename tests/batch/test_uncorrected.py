import re

import pytest
from samples import document

import ocrprep
from ocrprep.batch.records import Order, Record
from ocrprep.batch.uncorrected import is_uncorrected
from ocrprep.formats import render

TEXT = "Größe of a para-\ngraph & a <ﬁne> day\n\nPack my box"


def without_mark(format):
    """As version 0.2.0 wrote it."""
    data = render(document(TEXT), format).replace(f"ocrprep {ocrprep.__version__}".encode(), b"ocrprep 0.2.0")
    data = data.replace(b"ocrprep.order", b"order").replace(b"ocrprep.processing", b"processing")
    data = re.sub(rb' custom="[^"]*"', b"", data)
    return re.sub(rb"<(\w+)>ocrprep-text-sha256:\w+</\1>", b"", data)


@pytest.mark.parametrize("name", ["a.page.xml", "a.alto.xml"])
def test_only_a_change_of_text_is_a_correction(name, tmp_path):
    (path,) = ocrprep.save(document(TEXT), tmp_path / name)
    assert is_uncorrected(path)
    path.write_bytes(path.read_bytes().replace(b"1970", b"2031").replace(b"40,", b"41,").replace(b"  <", b"<"))
    assert is_uncorrected(path)
    path.write_bytes(path.read_bytes().replace(b"Pack", b"Pick"))
    assert not is_uncorrected(path)


@pytest.mark.parametrize(("format", "name"), [("page", "a-0002.page.xml"), ("alto", "a.alto.xml")])
def test_a_file_without_the_mark_is_known_by_its_record(format, name, tmp_path):
    Record(tmp_path, "a").save({name: without_mark(format)}, Order("a.tif", "", ""), [])
    assert is_uncorrected(tmp_path / name)
    (tmp_path / name).write_bytes(without_mark(format).replace(b"Pack", b"Pick"))
    assert not is_uncorrected(tmp_path / name)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (b"", b"", True),
        (b"Pack my", b"Pick my", False),
        (b"<LastChange>1970", b"<LastChange>2031", False),
        (b"<Creator>ocrprep", b"<Creator>another", False),
    ],
)
def test_page_without_mark_or_record_is_known_by_its_date_and_its_words(old, new, expected, tmp_path):
    (tmp_path / "a.xml").write_bytes(without_mark("page").replace(old, new))
    assert is_uncorrected(tmp_path / "a.xml") == expected


def test_plain_text_is_never_taken_for_ours(tmp_path):
    (tmp_path / "a.gt.txt").write_text(TEXT)
    assert not is_uncorrected(tmp_path / "a.gt.txt")
