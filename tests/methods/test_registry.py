import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from toolbox_pages import CLASSICAL, scanned, score, shadowed
from typer.testing import CliRunner

import ocrprep
from ocrprep import UsageError
from ocrprep.commands import app
from ocrprep.methods import registry
from ocrprep.methods.chain import Chain

EVERY = [method for kind in registry.KINDS for method in registry.methods(kind)]


@pytest.mark.parametrize(
    ("parts", "advice"),
    [
        ({"binarizer": "savola"}, "did you mean 'sauvola'"),
        ({"binarizer": "wiener"}, "is a filter, not a binarizer"),
        ({"binarizer": "sauvola:windw=5"}, "did you mean 'window'"),
        ({"binarizer": "otsu:k=1"}, "it takes none"),
        ({"binarizer": "sauvola:window=1"}, "the nearest is 3"),
        ({"binarizer": "sauvola:window=7.6"}, "the nearest is 8"),
        ({"binarizer": "sauvola:k=lots"}, "k must be a number"),
        ({"binarizer": "sauvola:k=nan"}, "k must be a number"),
        ({"binarizer": "sauvola:51"}, "NAME:key=value"),
        ({"binarizer": "vote:methods=otsu+wolff"}, "did you mean 'wolf'"),
        ({"binarizer": "vote:methods=otsu"}, "two or more"),
        ({"gray": "lumma"}, "did you mean 'luma'"),
        ({"filters": ("weiner",)}, "did you mean 'wiener'"),
        ({"post": ("despekle",)}, "did you mean 'despeckle'"),
        ({"binarizer": "none", "post": ("swell",)}, "works on a bitmap"),
    ],
)
def test_a_wrong_spec_is_refused_with_advice(parts, advice):
    with pytest.raises(UsageError, match=advice):
        Chain(**{"binarizer": "otsu", **parts})


def test_specs_and_keywords_mean_the_same():
    page = scanned()
    expected = ocrprep.binarize(page, "sauvola", window=21, k=0.4)
    assert np.array_equal(ocrprep.binarize(page, "Sauvola: window=21, k=0.4"), expected)
    assert np.array_equal(ocrprep.binarize(page, "sauvola:window=21", k=np.float64(0.4), r=None), expected)
    assert not np.array_equal(ocrprep.binarize(page, "sauvola:window=auto"), expected)


def test_a_chain_runs_its_parts_in_order_and_survives_pickling():
    page = shadowed()
    chain = pickle.loads(pickle.dumps(Chain("luma", ("median", "flatten"), "otsu", ("despeckle",))))
    expected = page
    for kind, name in (("filter", "median"), ("filter", "flatten"), ("binarizer", "otsu"), ("post", "despeckle")):
        expected = registry.step(kind, name)(expected)
    assert np.array_equal(chain.apply(page), expected)
    assert np.array_equal(ocrprep.binarize(page, "none"), page)


def test_binarize_takes_files_and_any_layout_of_array(tmp_path):
    page = scanned()
    Image.fromarray(page).convert("RGB").save(tmp_path / "page.png")
    expected = ocrprep.binarize(page, "wolf")
    assert score(expected) > 90
    sources = (tmp_path / "page.png", Image.fromarray(page), np.asfortranarray(page), page.repeat(2, axis=1)[:, ::2])
    for source in sources:
        assert np.array_equal(ocrprep.binarize(source, "wolf"), expected)


@pytest.mark.parametrize("method", EVERY, ids=lambda method: f"{method.kind}-{method.name}")
def test_a_method_is_described_and_accepts_its_own_defaults(method):
    assert method.summary
    for parameter in method.parameters.values():
        assert parameter.parse(parameter.default_text, method.name) == parameter.default


def test_listing_methods_and_flattening_load_no_heavy_library():
    code = (
        "import sys, numpy, ocrprep; from ocrprep.methods import registry;"
        "[registry.methods(k) for k in registry.KINDS];"
        "ocrprep.binarize(numpy.full((50, 50), 99, 'u1'), 'otsu', filters='flatten');"
        "print({'numba', 'scipy', 'skimage', 'sklearn', 'keras', 'curvelets'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_methods_command_lists_names_parameters_and_papers():
    listing = CliRunner().invoke(app, ["methods"]).stdout
    assert all(f"\n  {method.name} " in listing for method in EVERY)
    (record,) = json.loads(CliRunner().invoke(app, ["methods", "niblack", "--json"]).stdout)
    assert (record["paper"], record["parameters"]["k"]["default"]) == ("Niblack 1986", -0.2)
    assert "Ours:" in CliRunner().invoke(app, ["methods", "xiong"]).stdout
    assert "did you mean 'xiong'" in str(CliRunner().invoke(app, ["methods", "xong"]).exception)


def test_the_manual_has_a_row_for_every_classical_method():
    manual = (Path(__file__).parents[2] / "docs" / "methods.md").read_text(encoding="utf-8")
    names = [*CLASSICAL, *registry.names("gray"), *registry.names("filter"), *registry.names("post")]
    assert [name for name in names if f"\n| `{name}` |" not in manual] == []


def test_auto_is_found_without_loading_the_pipeline():
    code = (
        "import sys; from ocrprep.methods.chain import Chain; Chain(binarizer='auto');"
        "layers = {'pipeline.stages', 'engines', 'lines', 'evaluation', 'sources', 'batch'};"
        "print([name for name in layers if f'ocrprep.{name}' in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
