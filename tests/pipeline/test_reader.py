"""`ocrprep.Reader`."""

import inspect
import io
import threading
from concurrent.futures import ThreadPoolExecutor

import cv2
import pytest
from samples import TEXT, encoded, page, pages_file, picture, pixels

import ocrprep
from ocrprep import InputError, Reader, UsageError
from ocrprep.engines.cnn import Recogniser
from ocrprep.formats import render
from ocrprep.pipeline.settings import Settings, word_list
from ocrprep.runtime import threads as runtime
from ocrprep.runtime.parallel import map_in_threads


def test_read_and_reader_take_every_setting_by_name():
    of_reader, of_read = (inspect.signature(each).parameters for each in (Reader, ocrprep.read))
    assert vars(Settings()).keys() <= of_reader.keys()
    assert {name: each for name, each in of_read.items() if name not in ("source", "pages")} == dict(of_reader)
    with pytest.raises(TypeError, match="'binariser'"):
        ocrprep.read(pixels(), binariser="otsu")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"binarizer": "sauvolla"}, "did you mean 'sauvola'"),
        ({"engine": 3}, "unknown engine"),
        ({"threads": 0}, "threads must be"),
    ],
)
def test_a_wrong_value_is_refused_before_any_page(options, message):
    with pytest.raises(UsageError, match=message):
        Reader(**options)


def test_an_unusable_model_is_refused_before_any_page():
    with pytest.raises(InputError, match="not a model folder"):
        Reader(model="nowhere")


def test_a_binary_file_is_read_whole_and_left_open(tmp_path):
    picture().save(path := tmp_path / "a.png")
    with path.open("rb") as file:
        document = Reader().read(file)
        assert (document.source, document.text.split()) == ("a.png", TEXT.split())
        assert render(document, "pdf", source=file) == render(document, "pdf", source=path)
    with path.open() as file, pytest.raises(UsageError, match='"rb"'):
        Reader().read(file)


def test_pages_are_read_only_when_asked_for():
    seen = []
    reader = Reader(binarizer=lambda gray: seen.append(gray.shape) or gray > 127)
    pages = reader.pages(
        io.BytesIO(pages_file([picture(text) for text in ("one", "two", "three")], "TIFF")), pages="2-"
    )
    second = next(pages)
    assert (second.number, second.text, len(seen)) == (2, "two", 1)


def test_threads_share_a_reader():
    reader, files = Reader(threads=2), [encoded(picture(text), "PNG") for text in ("one two", "three four")]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(reader.read, files * 3)) == list(map(reader.read, files)) * 3


def test_the_limit_on_threads_holds_inside_a_call_and_nowhere_else(monkeypatch):
    monkeypatch.setattr(runtime, "_limit", 8)
    before, inside, beside = cv2.getNumThreads(), [], []

    def binarizer(gray):
        inside.extend(map_in_threads(lambda _: runtime.thread_count(), range(50)))
        other = threading.Thread(target=lambda: beside.append(runtime.thread_count()))
        other.start()
        other.join()
        return gray > 127

    for _ in Reader(threads=2, binarizer=binarizer).pages(pixels("one")):
        beside.append(runtime.thread_count())
    assert (set(inside), beside, cv2.getNumThreads()) == ({2}, [8, 8], before)


@pytest.mark.parametrize("shape", [lambda line: line.box, lambda line: line.polygon])
def test_a_callers_segmenter_chooses_the_lines(shape):
    document = ocrprep.read(pixels(), segmenter=lambda gray: [shape(page().lines[1])])
    assert document.text == page().lines[1].text + "\n"


def test_a_callers_engine_reads_each_line():
    def my_engine(strip):
        assert strip.shape[0] == 56 and strip.mean() > 127
        return "some other words here", 0.9

    document = ocrprep.read(pixels(), engine=my_engine)
    assert [line.text for line in document.pages[0].lines] == ["some other words here"] * 3
    assert document.pages[0].confidence == pytest.approx(0.9)
    assert ocrprep.load(render(document, "json")).settings["engine"] == "my_engine"


@pytest.mark.parametrize("stage", ["binarizer", "segmenter", "engine"])
def test_a_wrong_answer_of_a_callers_stage_is_explained(stage):
    with pytest.raises(UsageError, match=f"{stage} gives"):
        ocrprep.read(pixels("one"), **{stage: lambda gray: [1, 2, 3]})


def test_a_word_list_is_the_same_however_it_was_saved(tmp_path):
    (tmp_path / "names.txt").write_bytes("\ufeffZu\u0308rich \r\n\r\nvan  Gogh\r\n".encode())
    assert word_list(tmp_path / "names.txt") == word_list(["van Gogh", "Zürich"]) == ("Zürich", "van Gogh")


@pytest.mark.slow
def test_hints_reach_the_recogniser_and_an_unknown_language_gets_one_note(run_main, monkeypatch, tmp_path):
    hints, build = [], Recogniser.__init__

    def spy(self, *values, **named):
        hints.append(named)
        build(self, *values, **named)

    monkeypatch.setattr(Recogniser, "__init__", spy)
    (tmp_path / "book.tif").write_bytes(pages_file([picture("one"), picture("two")], "TIFF"))
    (tmp_path / "names.txt").write_text("Xanthippe\n")
    status, output, messages = run_main("run", "book.tif", "--lang", "eng+zzz", "--words", "names.txt", "-j", "1")
    assert (status, output, messages.count("no word list for zzz")) == (0, b"one\n\ftwo\n", 1)
    with pytest.warns(UserWarning, match="no word list for zzz"):
        document = ocrprep.read(pixels(), lang="eng+zzz", words=["Xanthippe"])
    assert hints == [{"languages": ("eng", "zzz"), "words": ("Xanthippe",)}]
    assert document.pages[0].languages == ["eng"]
    assert b"Xanthippe" not in render(document, "json")


def test_another_list_of_words_makes_a_batch_read_again(run_main, tmp_path):
    picture("one").save(tmp_path / "a.png")
    results = []
    for name in ("Anna", "Anne"):
        (tmp_path / "names.txt").write_text(name)
        assert run_main("run", "a.png", "-o", "out/", "-f", "json", "--words", "names.txt")[0] == 0
        results.append(ocrprep.load(tmp_path / "out/a.json").settings["words"])
    assert results[0] != results[1]
