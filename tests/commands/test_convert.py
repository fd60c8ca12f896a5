"""`ocrprep convert`."""

import shutil

import pypdfium2
import pytest
from samples import document, page, pages_file, picture
from xml_files import page as page_xml
from xml_files import region

import ocrprep
from ocrprep.batch.uncorrected import is_uncorrected


@pytest.fixture
def call(run_main):
    """Gives the output, or the messages of a call that is to fail."""

    def called(arguments, status=0):
        found, output, messages = run_main(*arguments.split(), "-j", "1")
        assert found == status, messages
        return messages if status else output.decode()

    return called


def pdf_texts(path):
    return [" ".join(sheet.get_textpage().get_text_range().split()) for sheet in pypdfium2.PdfDocument(path)]


def correct(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_a_correction_reaches_the_other_results_and_survives_another_run(call, tmp_path):
    (tmp_path / "scans").mkdir()
    picture("The quick brown fox").save(tmp_path / "scans/a.png")
    run = "run scans -o out/ -f txt,json,page,alto,pdf"
    call(run)
    correct(tmp_path / "out/a.page.xml", "The quick brown fox", "The slow red fox")
    for _ in range(2):
        call("convert out -o out/ -f txt,alto,pdf")
        assert (tmp_path / "out/a.txt").read_text() == "The slow red fox\n"
    assert ocrprep.load("out/a.alto.xml").text == "The slow red fox\n"
    assert pdf_texts("out/a.pdf") == ["The slow red fox"]
    assert not is_uncorrected(tmp_path / "out/a.alto.xml")
    call(run)
    assert (tmp_path / "out/a.txt").read_text() == "The slow red fox\n"


def test_an_uncorrected_page_does_not_become_ground_truth(call, tmp_path):
    ocrprep.save(document(), "a.page.xml")
    call("convert a.page.xml -o a.json")
    call("convert a.json -o a.alto.xml")
    assert is_uncorrected(tmp_path / "a.alto.xml")


def test_a_folder_is_a_batch_that_passes_over_catalogues_and_names_failures(call, tmp_path):
    (tmp_path / "in/deep").mkdir(parents=True)
    for name in ("in/a.json", "in/deep/b.alto.xml", "in/c.page.xml"):
        ocrprep.save(document(name[-4:]), name)
    (tmp_path / "in/mets.xml").write_text("<mets/>")
    (tmp_path / "in/other.json").write_text("{}")
    (tmp_path / "in/cut.xml").write_text("<alto><Layout>")
    assert "in/cut.xml: not well-formed" in call("convert in -o out/", 1)
    assert sorted(path.name for path in (tmp_path / "out").rglob("*.txt")) == ["a.txt", "b.txt", "c.txt"]


@pytest.mark.parametrize("scan", ["page.png", "xml/a.JPG", "xml/page.tif"])
def test_the_scan_is_found_by_either_name_and_may_be_a_smaller_copy(call, scan, tmp_path):
    ocrprep.save(document("one two"), "xml/a.page.xml")
    picture("one two").reduce(2).save(scan, dpi=(72, 72))
    call("convert xml/a.page.xml -o a.pdf")
    ocrprep.save(ocrprep.load("xml/a.page.xml"), "b.pdf")
    assert (tmp_path / "a.pdf").read_bytes() == (tmp_path / "b.pdf").read_bytes()
    assert pdf_texts("a.pdf") == ["one two"]
    assert pypdfium2.PdfDocument("a.pdf")[0].get_textpage().get_charbox(0, loose=True)[0] == pytest.approx(20, abs=1)


def test_a_missing_or_wrong_scan_is_named(call, tmp_path):
    ocrprep.save(document(), "a.json")
    assert "its scan page.png is not beside it" in call("convert a.json -o a.html", 1)
    (tmp_path / "scans").mkdir()
    picture().crop((0, 0, 260, 260)).save("scans/page.png")
    assert "no copy of a page of 640 x 260" in call("convert a.json -o a.html --images scans", 1)
    picture().save("scans/page.png")
    assert "--max-megapixels" in call("convert a.json -o a.html --images scans --max-megapixels 0.1", 1)
    call("convert a.json -o a.html --images scans")
    assert "`ocrprep convert`" in call("run a.json", 1)


@pytest.mark.slow
def test_a_books_pages_go_back_into_its_pdf_which_is_never_overwritten(call, tmp_path):
    texts = ["one", "two", "three"]
    (tmp_path / "book.pdf").write_bytes(scan := pages_file(list(map(picture, texts)), "PDF"))
    book = ocrprep.Document([page(text, number) for number, text in enumerate(texts, 1)], "book.pdf")
    ocrprep.save(book, "xml/book.page.xml")
    call("convert xml -o whole.pdf")
    call("convert xml/book-0002.page.xml -o second.pdf")
    assert (pdf_texts("whole.pdf"), pdf_texts("second.pdf")) == (texts, ["two"])
    assert "never overwritten" in call("convert xml -o book.pdf --overwrite", 1)
    assert (tmp_path / "book.pdf").read_bytes() == scan
    call("convert xml -o all.json")
    shutil.rmtree("xml")
    assert call("convert all.json --pages 2-") == "two\n\fthree\n"
    call("convert all.json -o again.pdf")
    assert pdf_texts("again.pdf") == texts


def test_alto_in_tenths_of_a_millimetre_comes_out_in_the_scans_pixels(call, tmp_path):
    (path,) = ocrprep.save(ocrprep.Document([ocrprep.Page(640, 260, page().blocks)]), "a.xml", "alto")
    correct(path, ">pixel<", ">mm10<")
    picture().reduce(2).save("a.png")
    (converted,) = ocrprep.load(call("convert a.xml -f json").encode()).pages
    assert (converted.width, converted.words[0].box.left) == (320, 20)


def test_a_script_that_runs_leftwards_is_found_in_the_pdf(call, tmp_path):
    (tmp_path / "x.xml").write_text(page_xml(region("a", "שלום עולם")))
    picture().resize((200, 100)).save("x.png")
    call("convert x.xml -o x.pdf")
    assert set(pdf_texts("x.pdf")[0].split()) == {"שלום", "עולם"}


def test_a_conversion_without_corrections_does_not_hold_up_a_new_run(call, tmp_path):
    picture("one").save("a.png")
    call("run a.png -o out/ -f txt,json")
    call("convert out -o out/ --reflow")
    picture("two").save("a.png")
    call("run a.png -o out/ -f txt,json")
    assert (tmp_path / "out/a.txt").read_text() == "two\n"
