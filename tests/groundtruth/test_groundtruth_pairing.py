"""Finding each image's ground truth, and reading masks."""

import unicodedata

import numpy as np
import pytest
from PIL import Image

from ocrprep.errors import InputError
from ocrprep.groundtruth.masks import read_mask, read_result
from ocrprep.groundtruth.pairing import find_samples

INK = np.zeros((40, 60), bool)
INK[10:20, 8:40] = True


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return folder


@pytest.mark.parametrize(
    ("image", "mask"),
    [
        *(("x.jpg", mask) for mask in ("x.gt.png", "x_gt.tiff", "x_GT.bmp", "x_estGT.tiff", "X-mask.PNG", "gt/x.png")),
        ("images/x.jpg", "gt/x.png"),
        ("images/x.jpg", "GT/x_gt.png"),
        ("images/vol 1/x.1.jpg", "gt/vol 1/x.1.png"),
        ("set/scans/x.jpg", "set/scans_GT/x.bmp"),
        ("é.jpg", unicodedata.normalize("NFD", "é.gt.png")),
    ],
)
def test_masks_are_paired(tmp_path, image, mask):
    collection = find_samples(touch(tmp_path, image, mask, "._x.jpg", "notes.csv"))
    assert [(sample.name, sample.mask) for sample in collection.samples] == [(image, tmp_path / mask)]
    assert collection.problems == []


def test_a_sibling_folder_is_found_from_the_images_or_from_one_image(tmp_path):
    touch(tmp_path, "images/x.jpg", "images/y.jpg", "gt/x.png", "gt/x.txt", "gt/other.png", "letters_gt/y.png")
    collection = find_samples(tmp_path / "images")
    first, second = collection.samples
    assert (first.mask.resolve(), first.text.resolve()) == (tmp_path / "gt/x.png", tmp_path / "gt/x.txt")
    assert (second.mask, collection.problems) == (None, [])
    assert find_samples(tmp_path / "images/x.jpg").samples == [first]


def test_equal_names_in_two_folders_keep_their_own_truth(tmp_path):
    touch(tmp_path, "a/x.jpg", "a/gt/x.png", "b/x.jpg", "b/x.gt.png", "c/x.jpg")
    masks = [sample.mask for sample in find_samples(tmp_path).samples]
    assert masks == [tmp_path / "a/gt/x.png", tmp_path / "b/x.gt.png", None]


@pytest.mark.parametrize(
    ("files", "text", "layout"),
    [
        (["x.gt.txt", "x.xml", "x.txt"], "x.gt.txt", "x.xml"),
        (["x.txt", "x.page.xml", "x.alto.xml"], "x.page.xml", "x.page.xml"),
        (["page/x.xml", "alto/x.xml"], "page/x.xml", "page/x.xml"),
        (["x.txt", "gt/x.txt"], "gt/x.txt", None),
        (["x.txt"], "x.txt", None),
    ],
)
def test_the_most_explicit_transcription_counts(tmp_path, files, text, layout):
    collection = find_samples(touch(tmp_path, "x.jpg", *files))
    (sample,) = collection.samples
    assert (sample.text, sample.layout) == (tmp_path / text, layout and tmp_path / layout)
    assert collection.problems == []


def test_dibco_extras_are_not_pages(tmp_path):
    touch(tmp_path, "H1.png", "H1_estGT.tiff", "H1_skelGT.tiff", "H1_RWeights.dat", "H1_PWeights.dat.gz")
    (sample,) = find_samples(tmp_path).samples
    assert sample.weights == (tmp_path / "H1_RWeights.dat", tmp_path / "H1_PWeights.dat.gz")


@pytest.mark.parametrize(
    ("files", "named"),
    [
        (["x.jpg", "y.gt.png"], ["y.gt.png"]),
        (["x.jpg", "y.gt.txt"], ["y.gt.txt"]),
        (["x.jpg", "x.gt.png", "x_GT.bmp"], ["x.gt.png", "x_GT.bmp"]),
        (["x.jpg", "x.png", "x.gt.png"], ["x.gt.png", "x.jpg", "x.png"]),
    ],
)
def test_unpaired_and_ambiguous_files_are_named_and_not_used(tmp_path, files, named):
    collection = find_samples(touch(tmp_path, *files))
    (problem,) = collection.problems
    assert all(name in problem for name in named)
    assert not any(sample.mask or sample.text for sample in collection.samples)


def test_a_full_name_tells_two_images_apart(tmp_path):
    samples = find_samples(touch(tmp_path, "x.jpg", "x.png", "x.png.gt.txt")).samples
    assert [sample.text for sample in samples] == [None, tmp_path / "x.png.gt.txt"]


SAVED = {
    "black.png": np.where(INK, 0, 255).astype(np.uint8),
    "white.png": np.where(INK, 255, 0).astype(np.uint8),
    "one is ink.png": INK.astype(np.uint8),
    "one is paper.tiff": (~INK).astype(np.uint8),
    "one bit.tiff": ~INK,
    "deep.png": INK.astype(np.uint16),
    "rgb.bmp": np.where(INK[..., None], [0, 0, 0], [255, 255, 255]).astype(np.uint8),
    "rgb ones.png": np.where(INK[..., None], [1, 1, 1], [0, 0, 0]).astype(np.uint8),
    "red on black.png": np.where(INK[..., None], [128, 0, 0], [0, 0, 0]).astype(np.uint8),
    "lossy.jpg": np.where(INK, 0, 255).astype(np.uint8),
}


@pytest.mark.parametrize("name", SAVED)
def test_masks_are_the_same_however_they_were_saved(tmp_path, name):
    Image.fromarray(SAVED[name]).save(tmp_path / name)
    assert np.array_equal(read_mask(tmp_path / name), INK)
    assert np.array_equal(read_result(tmp_path / name, INK), INK)


@pytest.mark.parametrize("level", [0, 1, 255])
def test_a_mask_of_one_colour_is_blank(tmp_path, level):
    Image.new("L", (9, 9), level).save(tmp_path / "x.png")
    assert not read_mask(tmp_path / "x.png").any()


@pytest.mark.parametrize("columns", [45, 60])
def test_a_result_that_is_mostly_ink_is_not_inverted(tmp_path, columns):
    flooded = np.zeros_like(INK)
    flooded[:, :columns] = True
    Image.fromarray(~flooded).save(tmp_path / "x.png")
    assert np.array_equal(read_result(tmp_path / "x.png", INK), flooded)


def test_a_grey_page_or_a_wrong_size_is_refused_by_name(tmp_path):
    page = np.random.default_rng(0).normal(np.where(INK, 60, 190), 8)
    Image.fromarray(page.astype(np.uint8)).save(tmp_path / "page.png")
    with pytest.raises(InputError, match=r"page\.png: has many shades of grey"):
        read_mask(tmp_path / "page.png")
    Image.fromarray(~INK[1:]).save(tmp_path / "small.png")
    with pytest.raises(InputError, match=r"small\.png: is 60×39 pixels, where 60×40"):
        read_result(tmp_path / "small.png", INK)
