"""Making a recogniser from a recipe."""

import json
import random
import subprocess

import cv2
import numpy as np
import pytest
from pages import BASE, PARAGRAPHS
from samples import ocrprep as command

import ocrprep
from ocrprep.engines.cnn import Recogniser
from ocrprep.lines.ink import line_in_image
from ocrprep.runtime.model_folder import shipped
from ocrprep.synthesis import plain_page
from ocrprep.synthesis.texts import Texts
from ocrprep.text.scripts import shapes
from ocrprep.training.line_data import excerpt
from ocrprep.training.line_sources import source_lines
from ocrprep.training.recipe import LineSource, read_recipe

RECIPE = """
format_version = 1
seed = 1
columns = 2048
alphabet = " 0123456789"
network = {{ widths = [16, 24, 32], features = 96, reaches = [1, 1], exit_after = 1 }}

[[source]]
name = "digits"
group = "print"
repository = "owner/digits"
commit = "{commit}"
lines = "*.png"
"""
STAGE = "\n[[stage]]\nsteps = {}\nrates = [0.005, 0.005, 0.0002]\nmix = {{ print = 1 }}\n"


@pytest.fixture
def commit(tmp_path):
    """Of a repository of digits in 40 works, whose work tree has changed since."""
    clone, rng = tmp_path / "clones" / "owner" / "digits", random.Random(0)
    for index in range(80):
        text = " ".join("".join(rng.choices("0123456789", k=rng.randint(1, 4))) for _ in range(3))
        (folder := clone / f"work{index // 2}").mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(folder / f"{index}.png"), plain_page(text, 28, 8))
        (folder / f"{index}.gt.txt").write_text(text)
    git = ["git", "-C", clone, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Add lines"]):
        subprocess.run([*git, *arguments], check=True, capture_output=True)
    for file in clone.glob("*/*.gt.txt"):
        file.write_text("spoiled")
    return subprocess.run([*git, "rev-parse", "HEAD"], check=True, capture_output=True, text=True).stdout.strip()


@pytest.mark.slow
def test_a_recipe_makes_a_model_and_a_further_stage_extends_it(tmp_path, commit):
    recipe, model = tmp_path / "recipe.toml", tmp_path / "model"
    recipe.write_text(RECIPE.format(commit=commit) + STAGE.format(350))
    first = command("train", "--recipe", recipe, "--data", tmp_path, "-o", model)
    assert "Preparing the lines of digits" in first.stderr
    assert ocrprep.read(plain_page("2048 73 951"), model=model).text == "2048 73 951\n"

    recipe.write_text(recipe.read_text() + STAGE.format(3))
    second = command("train", "--recipe", recipe, "--data", tmp_path, "-o", model)
    assert ("Stage 1" in second.stderr, "Stage 2" in second.stderr, "Preparing" in second.stderr) == (
        False,
        True,
        False,
    )
    stages = json.loads((model / "model.json").read_bytes())["stages"]
    assert [stage["steps"] for stage in stages] == [350, 3]
    assert stages[0]["before"] > 50 > 10 > stages[1]["before"]
    assert (model / "recipe.toml").read_text() == recipe.read_text()


def test_a_source_is_edited_as_its_recipe_says(tmp_path, commit):
    edits = {"skip_works": "work1", "skip_lines": "7", "replace": [[" ", "-"]]}
    source = LineSource("digits", "print", repository="owner/digits", commit=commit, lines="*.png", **edits)
    lines = source_lines(source, tmp_path, tmp_path / "cache", None, print)
    assert {line.work for line in lines} < {f"work{number}" for number in (0, *range(2, 10), *range(20, 40))}
    assert {character for line in lines for character in line.sample.text} == set("012345689-")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("seed = 1", "sead = 1"), "sead"),
        (("print = 1", "hand = 1"), "no source is in the group 'hand'"),
        (("format_version = 1", "format_version = 9"), "newer ocrprep"),
    ],
)
def test_a_faulty_recipe_is_named(tmp_path, change, message):
    (tmp_path / "recipe.toml").write_text((RECIPE.format(commit="0") + STAGE.format(1)).replace(*change))
    with pytest.raises(ocrprep.InputError, match=message):
        read_recipe(tmp_path / "recipe.toml")


def test_the_shipped_recipe_covers_europe_and_vietnam():
    letters = "ÆæßðþØøŒœŁłŐőŰűČčŘřŞşȘșȚțĞğİıĀāĖėĢģĦħÑñÇçŴẃĐđệữẵởᾅῷΐЙёїґђѣѳ€£¥$²µ≤→™☐☒·"
    assert set(shapes(letters)) <= set(read_recipe(shipped("recogniser") / "recipe.toml").alphabet)


@pytest.mark.slow
def test_a_grown_network_starts_by_reading_as_its_base_does():
    from ocrprep.training.inheritance import inherit
    from ocrprep.training.networks import line_reader

    base, grown = line_reader(3, 32, [4, 4, 4], 8, [1]), line_reader(4, 32, [4, 4, 4], 8, [1, 0], exit_after=1)
    inherit(grown, "bca", base, ["a", "b"])
    ink = np.random.default_rng(0).random((1, 32, 64, 1), np.float32)
    before, after = base.predict_on_batch(ink), grown.predict_on_batch(ink)
    for row in (0, 1):
        np.testing.assert_allclose(after[:, row][..., [0, 3, 1]], before[:, 0], atol=1e-5)


@pytest.mark.slow
def test_spliced_lines_say_what_their_text_says():
    from pages import error

    from ocrprep.training.splicing import Splicer, hand_of

    images = {text: plain_page(text, 28, 12) for text in BASE.split("\n")}
    hand = hand_of([excerpt(image, line_in_image(image), text) for text, image in images.items()], Recogniser())
    text = " ".join(word[::-1] if len(word) == 3 else word for word in PARAGRAPHS[0].split()[::-1])
    samples = [Splicer([hand], Texts([text])).make(random.Random(seed)) for seed in range(12)]
    readings = [Recogniser().read(sample.image, [sample.line])[0].text for sample in samples]
    assert error(" ".join(readings), " ".join(sample.text for sample in samples)) < 12


def test_a_pdfs_lines_come_with_its_own_text(tmp_path):
    from matplotlib.figure import Figure

    from ocrprep.training.pdf_lines import pdf_lines

    figure = Figure((6, 3))
    figure.text(0.1, 0.7, "Total due: 112.40", size=14)
    figure.text(0.1, 0.3, "See part_no=7", size=14)
    figure.savefig(tmp_path / "page.pdf")
    samples = list(pdf_lines(tmp_path / "page.pdf"))
    assert [sample.text for sample in samples] == ["Total due: 112.40", "See part_no=7"]
    assert Recogniser().read(samples[0].image, [samples[0].line])[0].text == samples[0].text
