import math

import cv2
import numpy as np
import pytest
from sklearn import metrics
from toolbox_pages import ink, random_gray

from ocrprep import InputError, UsageError
from ocrprep.evaluation.pixel_metrics import METRICS, pixel_metrics
from ocrprep.evaluation.pixel_metrics_weights import read_weights, skeleton, stroke_weights

pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")


def test_the_reference_pair(shared_data):
    folder = shared_data / "metrics"
    truth, found = (
        cv2.imread(folder / name, cv2.IMREAD_GRAYSCALE) < 128 for name in ("groundtruth.png", "sauvola.png")
    )
    weights = read_weights(folder / "recall-weights.dat.gz", folder / "precision-weights.dat.gz", truth.shape)
    expected = {"accuracy": 97.671, "f_measure": 93.204, "recall": 91.381, "precision": 95.103, "psnr": 16.329}
    expected |= {"nrm": 0.048, "mcc": 0.918, "drd": 1.9519, "weighted_pseudo_f": 93.393}
    assert pixel_metrics(truth, found, weights, expected) == pytest.approx(expected, abs=1e-3)
    assert pixel_metrics(truth, found)["weighted_pseudo_f"] == pytest.approx(93.393, abs=0.2)


@pytest.mark.parametrize("seed", range(3))
def test_counts_agree_with_scikit_learn(seed):
    truth = random_gray((30, 40), seed) < 60
    found = truth ^ (random_gray((30, 40), seed + 9) < 30)
    pair = truth.ravel(), found.ravel()
    expected = {
        "precision": 100 * metrics.precision_score(*pair),
        "recall": 100 * metrics.recall_score(*pair),
        "f_measure": 100 * metrics.f1_score(*pair),
        "accuracy": 100 * metrics.accuracy_score(*pair),
        "specificity": 100 * metrics.recall_score(*pair, pos_label=False),
        "misclassification": 100 * metrics.zero_one_loss(*pair),
        "psnr": -10 * math.log10(metrics.zero_one_loss(*pair)),
        "nrm": 1 - metrics.balanced_accuracy_score(*pair),
        "kappa": metrics.cohen_kappa_score(*pair),
        "mcc": metrics.matthews_corrcoef(*pair),
    }
    assert pixel_metrics(truth, found, names=expected) == pytest.approx(expected)


def test_drd_counts_whole_mixed_blocks():
    truth = np.zeros((20, 20), bool)
    truth[7, 7] = truth[15, 15] = truth[19, 19] = True  # the last lies in no whole block
    found = truth.copy()
    found[3, 12] = True  # all 24 neighbours differ from it
    assert pixel_metrics(truth, found)["drd"] == pytest.approx(1 / 2)


def test_mpm_weighs_errors_by_their_distance_from_the_contour():
    truth, found = np.array([[1, 0, 0, 0, 0]], bool), np.array([[1, 0, 0, 1, 0]], bool)
    assert pixel_metrics(truth, found)["mpm"] == pytest.approx(3 / 10 / 2)


def test_pseudo_recall_forgives_thinning_and_not_breaks():
    truth = np.zeros((30, 100), bool)
    truth[10:17, 5:95] = True
    thin, broken = truth.copy(), truth.copy()
    thin[[10, 16]] = broken[:, 40:66] = False
    thinned, cut = pixel_metrics(truth, thin), pixel_metrics(truth, broken)
    assert thinned["recall"] == pytest.approx(cut["recall"], abs=1)
    for name in ("skeleton_pseudo_recall", "weighted_pseudo_recall"):
        assert thinned[name] > 98 > 72 > cut[name]


def test_weights_sum_to_one_across_a_stroke_and_rise_away_from_it():
    for width in (1, 2, 4, 5, 8, 9):
        truth = np.zeros((60, 80), bool)
        truth[25 : 25 + width, 5:75] = True
        assert stroke_weights(truth, skeleton(truth)).recall[:, 40].sum() == pytest.approx(1)
    assert stroke_weights(truth, skeleton(truth)).precision[24:15:-1, 40] == pytest.approx([*np.arange(1, 9) / 8, 0])


def test_equal_masks_are_perfect_and_no_pair_gives_nan():
    masks = [ink(), ~ink(), np.zeros_like(ink()), np.ones_like(ink())]
    for truth in masks:
        truth = truth[40:120, 40:120]
        best = pixel_metrics(truth, truth)
        assert (best["f_measure"], best["weighted_pseudo_f"], best["drd"], best["mcc"]) == (100, 100, 0, 1)
        for found in masks:
            for name, value in pixel_metrics(truth, found[40:120, 40:120]).items():
                assert math.isfinite(value)
                assert value <= best[name] if METRICS[name].higher_is_better else value >= best[name]


def test_mistakes_get_a_message(tmp_path):
    mask = np.zeros((2, 3), bool)
    with pytest.raises(InputError, match="3×2 pixels and the result is 2×3"):
        pixel_metrics(mask, mask.T)
    with pytest.raises(UsageError, match="did you mean 'psnr'"):
        pixel_metrics(mask, mask, names=["pnsr"])
    with pytest.raises(TypeError, match="boolean"):
        pixel_metrics(mask, mask.astype(np.uint8))
    for content, cause in (("0 1 0", "holds 3 weights"), ("a b", "cannot be read"), ("0 0 0 nan 0 0", "finite")):
        (tmp_path / "w.dat").write_text(content)
        with pytest.raises(InputError, match=f"w.dat: .*{cause}"):
            read_weights(tmp_path / "w.dat", tmp_path / "w.dat", mask.shape)
