"""Seeded damage to every kind of file: each gives pages or one clear line, with no crash, noise or hang."""

import random
from contextlib import suppress

import numpy as np
import pytest
from file_kinds import KINDS
from samples import SHARED, bitmap, document, edited_pdf, needs_shared, pages_file, picture

from ocrprep import InputError
from ocrprep.batch import Workers
from ocrprep.batch.parallel import parallel_map
from ocrprep.formats import FORMATS, load, render
from ocrprep.sources import scans

FILES = {
    name: make
    for name, make in KINDS.items()
    if not name.startswith(("EXIF", "dpi", "16-bit")) and "Rotate 1" not in name
} | {
    "EXIF": KINDS["EXIF 6"],
    "multi-page TIFF": lambda: pages_file([bitmap(), picture(), bitmap()], "TIFF", compression="tiff_lzw"),
    "multi-page PDF": lambda: pages_file([bitmap(), picture()], "PDF"),
    "linearized PDF": lambda: edited_pdf(pages_file([picture()] * 2, "PDF"), lambda pdf: None, linearize=True),
}
ROUNDS = 20


def damaged(data, chance):
    data = bytearray(data)
    at = chance.choice([chance.randrange(min(200, len(data))), chance.randrange(len(data)), -chance.randrange(1, 200)])
    match chance.randrange(4):
        case 0:
            del data[at:]
        case 1:
            data[at] = chance.choice([0, 255, data[at] ^ (1 << chance.randrange(8))])
        case 2:
            data[at : at + 16] = chance.randbytes(16)
        case _:
            del data[at : at + chance.randrange(1, 64)]
    return bytes(data)


def read_damaged(name):
    data, chance, refusals = FILES[name](), random.Random(name), 0
    for _ in range(ROUNDS):
        try:
            for scan in scans(damaged(data, chance), max_megapixels=4, luma=chance.random() < 0.5):
                assert scan.image.dtype == np.uint8 and scan.image.size and scan.image.shape[2:] in ((), (3,))
        except InputError as error:
            assert len(str(error).splitlines()) == 1
            refusals += 1
    return refusals


def test_damaged_images(capfd):
    outcomes = list(parallel_map(read_damaged, list(FILES), Workers(jobs=1, time_limit=60)))
    assert {outcome.item: outcome.error for outcome in outcomes if outcome.error} == {}
    assert 0.2 < sum(outcome.value for outcome in outcomes) / (ROUNDS * len(FILES)) < 0.9  # both ways were taken
    assert capfd.readouterr().err == ""


def assert_no_partial_pages(data):
    whole = [scan.image for scan in scans(data, luma=True)]
    for share in (0.1, 0.5, 0.7, 0.9, 0.99):
        with suppress(InputError):
            found = [scan.image for scan in scans(data[: int(share * len(data))], luma=True)]
            assert len(found) == len(whole) and all(map(np.array_equal, found, whole)), share


@pytest.mark.parametrize("name", FILES)
def test_a_cut_off_file_never_passes_for_a_whole_one(name):
    assert_no_partial_pages(FILES[name]())


@needs_shared
def test_nor_does_a_cut_off_heic():
    assert_no_partial_pages((SHARED / "awkward" / "simple.heic").read_bytes())


@pytest.mark.parametrize("seed", range(3))
def test_damaged_json_results(seed):
    data, chance, refusals = render(document(), "json"), random.Random(seed), 0
    for _ in range(100):
        try:
            loaded = load(damaged(data, chance))
        except InputError:
            refusals += 1
            continue
        for format in FORMATS.keys() - {"pdf", "html"}:
            assert render(loaded, format)
    assert 0 < refusals < 100
