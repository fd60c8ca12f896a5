"""`ocrprep score`."""

import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import ocrprep

TRUTH = np.zeros((32, 32), bool)
TRUTH[8:18, 8:18] = True
HALF = TRUTH & (np.arange(32) < 13)


@pytest.fixture
def score(run_main):
    def run(*arguments):
        status, output, messages = run_main("score", *arguments)
        return status, output.decode(), messages

    return run


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            Path(name).write_text(content, "utf-8")
        else:
            Image.fromarray(content).save(name)


def test_two_texts_with_their_confusions(score):
    alto = '<alto><Page><TextBlock><TextLine><String CONTENT="ſome summer"/></TextLine></TextBlock></Page></alto>'
    write({"truth.xml": alto, "found.txt": "some surnmer\r\n\f"})
    status, out, _ = score("truth.xml", "found.txt")
    lines = [line.split() for line in out.splitlines()]
    assert status == 0 and ["Character", "error", "27.27"] in lines and ["1", "m", "rn"] in lines
    assert "--fold typography" in out
    result = json.loads(score("truth.xml", "found.txt", "--fold", "typography", "--format", "json")[1])
    assert result["mean"]["wer"] == 50
    assert result["confusions"] == [{"truth": "m", "found": "rn", "count": 1}]
    assert result["characters"]["s"]["recall"] == 100


def test_two_masks_in_any_polarity(score):
    write({"black.png": ~TRUTH, "ones.png": TRUTH.astype(np.uint8), "half.png": ~HALF, "negative.png": HALF})
    scores = ocrprep.score("black.png", "half.png").means
    assert (scores["precision"], scores["recall"]) == (100, 50)
    assert ocrprep.score("ones.png", "negative.png").means == pytest.approx(scores)
    assert len(score("black.png", "half.png")[1].splitlines()) == len(scores) == 17


def test_folders_of_masks_and_texts(score):
    write({"truth/=A.jpg": ~TRUTH, "truth/=A_GT.bmp": ~TRUTH, "truth/=A.gt.txt": "abcd", "out/=A.png": ~HALF})
    write({"truth/b/c.jpg": ~TRUTH, "truth/gt/b/c.png": ~TRUTH, "out/b/c.tif": ~TRUTH, "out/=A.txt": "abc"})
    status, out, err = score("truth", "out", "--format", "csv", "-o", "scores.json")
    rows = {row["file"]: row for row in csv.DictReader(io.StringIO(out))}
    assert (status, err) == (0, "")
    assert {name: (row["recall"], row["cer"]) for name, row in rows.items()} == {
        "'=A": ("50.0", "25.0"),
        "b/c": ("100.0", ""),
    }
    assert json.loads(Path("scores.json").read_text())["mean"]["recall"] == 75


def test_a_missing_result_counts_as_blank_and_is_named(score):
    write({"truth/a.txt": "same", "truth/b.txt": "lost", "out/a.txt": "same", "out/stray.txt": "x"})
    Path("truth/latin.txt").write_bytes("café".encode("latin-1"))
    status, out, err = score("truth", "out", "--format", "json")
    assert status == 1 and json.loads(out)["mean"]["cer"] == 50
    assert "b.txt: has no result; scored as blank" in err
    assert "stray.txt: not scored" in err and "latin.txt: not UTF-8" in err


def test_equal_names_in_subfolders_are_not_mixed_up(score):
    write({"truth/a/x.gt.txt": "one", "truth/b/x.gt.txt": "two", "out/a/x.txt": "one"})
    assert {name: each["cer"] for name, each in ocrprep.score("truth", "out").files.items()} == {"a/x": 0, "b/x": 100}


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["a.txt", "a.png"], 2, "give two masks, two texts or two folders"),
        (["a.txt", "gone.txt"], 1, "gone.txt: no such file"),
        (["a.png", "small.png"], 1, "small.png: is 32×8 pixels"),
        (["a.txt", "a.txt", "-o", "a.pdf"], 2, ".csv or .json"),
        (["a.txt", "a.txt", "-o", "mine.csv"], 1, "--overwrite"),
    ],
)
def test_mistakes_get_one_line(score, arguments, status, message):
    write({"a.txt": "a", "a.png": ~TRUTH, "small.png": ~TRUTH[:8], "mine.csv": "kept"})
    result = score(*arguments)
    assert result[:2] == (status, "") and message in result[2] and result[2].count("\n") == 1
    assert Path("mine.csv").read_text() == "kept"


def test_the_reference_masks_with_dibco_weights(score, shared_data):
    folder = shared_data / "metrics"
    weights = [folder / f"{name}-weights.dat.gz" for name in ("recall", "precision")]
    out = score(folder / "groundtruth.png", folder / "sauvola.png", "--weights", *weights, "--format", "json")[1]
    means = json.loads(out)["mean"]
    assert [means["f_measure"], means["weighted_pseudo_f"]] == pytest.approx([93.204, 93.393], abs=0.001)
