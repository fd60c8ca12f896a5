"""What `evaluate` compares, and how it ranks."""

import numpy as np
import pytest
from scipy import stats

from ocrprep.errors import UsageError
from ocrprep.evaluation.entrants import parse_chain, parse_entrants
from ocrprep.evaluation.ranking import agreement, rank
from ocrprep.evaluation.results import Row
from ocrprep.evaluation.statistics import bootstrap_interval, significant, spearman
from ocrprep.methods.chain import Chain
from ocrprep.methods.registry import names


def rows(errors, seconds=None):
    return [
        Row(f"page {page}", method, (seconds or {}).get(method), 2.0, {"cer": error})
        for method, by_page in errors.items()
        for page, error in enumerate(by_page)
    ]


@pytest.mark.parametrize(
    ("spec", "chain"),
    [
        ("mean", Chain(binarizer="mean")),
        ("mean+mean+despeckle", Chain("mean", (), "mean", ("despeckle",))),
        ("flatten", Chain(filters=("flatten",), binarizer="none")),
        ("red+wiener+flatten+sauvola:k=0.3+swell", Chain("red", ("wiener", "flatten"), "sauvola:k=0.3", ("swell",))),
        ("vote:methods=otsu+nick+wolf+shrink", Chain(binarizer="vote:methods=otsu+nick+wolf", post=("shrink",))),
    ],
)
def test_chains(spec, chain):
    assert parse_chain(spec) == chain


@pytest.mark.parametrize(
    ("spec", "advice"),
    [
        ("sauvla", "did you mean 'sauvola'"),
        ("wienr+otsu", "did you mean 'wiener'"),
        ("otsu+flatten", "a chain is"),
        ("tool=no/such/place", "is not a folder"),
    ],
)
def test_wrong_methods_get_advice(spec, advice):
    with pytest.raises(UsageError, match=advice):
        parse_entrants([spec])


def test_the_baseline_is_always_there_once(tmp_path):
    entrants = parse_entrants(["otsu", f"theirs={tmp_path}", "otsu"])
    assert [(each.label, each.folder) for each in entrants] == [("otsu", None), ("theirs", tmp_path), ("none", None)]
    assert sorted(each.label for each in parse_entrants(["all", "otsu"])) == sorted(names("binarizer"))


def test_ranks_ties_and_the_front():
    errors = {"slow": [3, 22, 9, 41], "best": [1, 21, 10, 40], "quick": [11, 30, 21, 50], "beaten": [12, 31, 22, 51]}
    standings = rank(rows(errors, {"best": 1.0, "slow": 2.0, "quick": 0.1, "beaten": 0.2}), "cer")
    assert [(each.method, each.rank, each.same_as, each.on_front, each.rank_sum) for each in standings] == [
        ("best", 1, ["slow"], True, 5),
        ("slow", 2, ["best"], False, 7),
        ("quick", 3, [], True, 12),
        ("beaten", 4, [], False, 16),
    ]
    assert (standings[0].means["cer"], standings[0].seconds_per_megapixel) == (18, 0.5)


def test_one_page_of_noise_counts_as_100():
    best, other = rank(rows({"mostly good": [900, 2, 3], "poor": [50, 50, 50]}), "cer")
    assert (best.method, best.means["cer"], other.interval) == ("mostly good", 35, (50, 50))


def test_the_rank_sum_is_over_the_contests_four_measures():
    def row(method, f, drd):
        return Row("page", method, 1, 1, {"f_measure": f, "weighted_pseudo_f": f, "psnr": f / 5, "drd": drd})

    assert [each.rank_sum for each in rank([row("a", 90, 3), row("b", 80, 2)], "f_measure")] == [5, 7]


def test_agreement_knows_which_way_is_better():
    table = rows({"a": [1, 5], "b": [2, 6], "c": [3, 9]})
    for row in table:
        row.scores["f_measure"] = 100 - row.scores["cer"] ** 2
    found = agreement(table, "f_measure", "cer")
    assert (found.methods, found.within_pages, found.same_winner) == pytest.approx((1, 1, 2))


@pytest.mark.parametrize("pages", [7, 20])
def test_one_disaster_does_not_hide_a_steady_lead(pages):
    gaps = np.array([[80] + [1] * (pages - 1), [0] * pages, [80] + [0] * (pages - 1)])
    assert significant(gaps).tolist() == [True, False, False]


def test_testing_all_pairs_at_once_agrees_with_testing_each():
    gaps = np.random.default_rng(0).normal(1, 1.2, (30, 8)).round(1)
    flipped = [stats.permutation_test([row], np.mean, permutation_type="samples").pvalue < 0.05 for row in gaps]
    assert significant(gaps).tolist() == flipped and 0 < sum(flipped) < len(gaps)
    assert np.array_equal(significant(gaps[:, :5]), stats.ttest_1samp(gaps[:, :5], 0, axis=1).pvalue < 0.05)


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
def test_constant_scores_give_plain_answers():
    assert significant(np.array([[2.0] * 3, [1e-12] * 3])).tolist() == [True, False]
    assert spearman(np.ones(5), np.arange(5)) is None
    assert bootstrap_interval(np.zeros(4)) == (0, 0)


def test_the_interval_of_many_pages_is_the_normal_one():
    scores = np.random.default_rng(0).normal(20, 5, 100)
    normal = stats.norm.interval(0.95, scores.mean(), stats.sem(scores))
    assert bootstrap_interval(scores) == pytest.approx(normal, 0.01)
