"""Judging readings without ground truth, and the binarizer that does so."""

import numpy as np
import pytest
from samples import TEXT, page, pixels

import ocrprep
from ocrprep.pipeline.estimate import estimated_errors, net_characters
from ocrprep.text.metrics import character_error_rate


def reading(text, confidence):
    result = page(text)
    for word in result.words:
        word.confidence = confidence
    return result


def test_sure_text_counts_for_a_reading_and_doubtful_specks_against_it():
    assert net_characters(reading("one two", 1)) == 8
    assert (
        net_characters(reading("one", 1))
        < net_characters(reading("one two", 0.9))
        < net_characters(reading("one two", 1))
    )
    assert net_characters(reading("i . l", 0.2)) < net_characters(reading("", 1)) == 0
    assert net_characters(reading("ee, 1", 0.5), "tesseract") < 0 < net_characters(reading("ee, 1", 0.5))


def test_missing_and_invented_text_both_count_against_the_trusted_reading():
    texts = ["the lazy dog", "the lazy", "the lazy dog i . l", ""]
    assert estimated_errors(texts, [13, 9, 7, 0]) == pytest.approx([0, 33.3, 50, 100], abs=0.1)


def test_a_blank_page_is_best_left_blank():
    assert estimated_errors(["", "i . l", ""], [0, -6, 0]) == pytest.approx([0, 100, 0], abs=0.01)


@pytest.mark.parametrize("methods", ["otsu+nick", "nick+otsu"])
def test_auto_keeps_the_method_that_gets_past_a_shadow(methods):
    shaded = (pixels() * np.interp(np.arange(640), [250, 330], [0.95, 0.3]) + 8).astype(np.uint8)
    assert np.array_equal(ocrprep.binarize(shaded, "auto", methods=methods), ocrprep.binarize(shaded, "nick"))


def test_auto_reads_a_page_that_has_faded_on_one_side():
    faded = (230 - (255 - pixels()) * np.interp(np.arange(640), [250, 330], [0.8, 0.06])).astype(np.uint8)
    assert character_error_rate(TEXT, ocrprep.read(faded, binarizer="auto").text.strip(), "spaces") < 10


@pytest.mark.parametrize("shape", [(1, 1), (200, 300)])
def test_auto_leaves_blank_paper_white(shape):
    paper = np.random.default_rng(0).normal(220, 3, shape).astype(np.uint8)
    assert ocrprep.binarize(paper, "auto").min() == 255


@pytest.mark.parametrize("methods", ["auto", "otsu+none", "otsu+sauvla"])
def test_auto_refuses_what_gives_no_bitmap(methods):
    with pytest.raises(ocrprep.UsageError):
        ocrprep.binarize(pixels(), "auto", methods=methods)
