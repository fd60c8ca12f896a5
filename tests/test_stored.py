"""What release 0.2.0 wrote still opens, with nothing lost."""

import json

import numpy as np
import pytest
from samples import tree

import ocrprep
from ocrprep.engines.language import language_of
from ocrprep.formats import render
from ocrprep.runtime.model_folder import open_model
from ocrprep.synthesis import plain_page


def missing(old, new, path=""):
    """The places of the old JSON whose values the new one lacks. It may have more keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [place for key in old for place in missing(old[key], new.get(key, ...), f"{path}/{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [place for index, each in enumerate(old) for place in missing(each, new[index], f"{path}/{index}")]
    return [] if new == (pytest.approx(old) if isinstance(old, float) else old) else [path]


@pytest.mark.parametrize("name", ["result.json", "batch/out/book.json"])
def test_a_json_result_keeps_every_value(stored, name):
    old, new = json.loads((stored / name).read_bytes()), json.loads(render(ocrprep.load(stored / name), "json"))
    assert old.pop("format_version") == 1 and old["pages"]
    assert missing(old, new) == []


@pytest.fixture
def rerun(stored, run_main):
    return lambda *options: run_main(
        "run", stored / "batch/scans", "-o", stored / "batch/out", "--format", "txt,json", "--jobs", 1, *options
    )


def test_a_rerun_knows_the_outputs_for_its_own(stored, rerun):
    out = stored / "batch/out"
    before = tree(out)
    status, _, messages = rerun("--binarizer", "otsu")
    assert status == 0 and "kept" not in messages
    after = tree(out)
    assert after.keys() == before.keys()
    assert [after[name] for name in ("book.txt", "letter.txt")] == [before["book.txt"], before["letter.txt"]]
    assert ocrprep.load(out / "book.json").settings["binarizer"] == "otsu"


def test_a_rerun_keeps_an_edit_and_the_pages_that_it_lacks(stored, rerun):
    out = stored / "batch/out"
    (out / "letter.txt").write_text("corrected")
    before = tree(out)
    status, _, messages = rerun("--pages", 1)
    assert status == 1 and "has been edited" in messages and "holds pages that this run does not" in messages
    assert all((out / name).read_bytes() == before[name] for name in ("letter.txt", "book.txt", "book.json"))


@pytest.mark.parametrize("name", ["digits-model", "tuned-model"])
def test_a_model_reads(stored, name):
    assert ocrprep.read(plain_page("2048 73 951"), model=stored / name).text == "2048 73 951\n"


def test_a_model_brings_its_language_model(stored):
    plain, tuned = (language_of(open_model(stored / name, "recogniser")) for name in ("digits-model", "tuned-model"))
    assert tuned("2048 ", "7") < plain("2048 ", "7") - 0.5  # it was counted on groups of digits
    assert tuned("2048 ", "t") > plain("2048 ", "t") + 0.5


@pytest.mark.slow
def test_a_checkpoint_is_carried_on(stored):
    with np.load(stored / "tiny.checkpoint.npz") as saved:
        progress = json.loads(saved["progress"].item())
    result = ocrprep.train([], stored / "tiny", from_scratch=True, size="tiny", steps=progress["steps"] + 2)
    assert (progress["format_version"], result.before) == (1, progress["first_error"])
    assert result.after <= progress["best_error"]
    assert len(json.loads((stored / "tiny/model.json").read_bytes())["alphabet"]) == 280
