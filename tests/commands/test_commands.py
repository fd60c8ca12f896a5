import csv
import dataclasses
import inspect
import io
import os
import pty
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from file_kinds import KINDS, oriented
from PIL import Image
from samples import COMMAND, TEXT, bitmap, encoded, ocrprep, pages_file, picture, pixels, tree

from ocrprep import __version__, binarize, load, read
from ocrprep.commands.run import run
from ocrprep.pipeline.settings import Settings
from ocrprep.sources import load_image, scans


@pytest.fixture
def call(run_main):
    """`run_main` in a folder with page.png, with the arguments split at spaces."""
    picture().save("page.png", dpi=(200, 200))
    return lambda *arguments: run_main(*(word for argument in arguments for word in str(argument).split(" ")))


def test_help_loads_no_numerical_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "ocrprep", "--help"], capture_output=True, text=True
    )
    assert done.returncode == 0
    assert all(f"  {name} " in done.stdout for name in ("run", "prep", "binarize"))
    assert not {"numpy", "cv2", "PIL", "rich"} & {line.split("|")[-1].strip() for line in done.stderr.splitlines()}


def test_version(call):
    assert call("--version") == (0, f"ocrprep {__version__}\n".encode(), "")


def test_run_takes_every_setting():
    assert {field.name for field in dataclasses.fields(Settings)} <= inspect.signature(run).parameters.keys()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run", "Missing argument"),
        ("run page.png --nonsense", "No such option"),
        ("run page.png --format docx", "unknown format 'docx'"),
        ("run page.png -o page.docx", "names no format"),
        ("run page.png -o page.txt --format pdf", "--format says pdf"),
        ("run page.png --format txt,alto", "need a folder"),
        ("run page.png other.png --format alto", "several inputs"),
        ("run page.png -o page.png/out/", "page.png is a file"),
        ("run page.png --pages 3-1", "not a page range"),
        ("run page.png --jobs 0", "--jobs"),
        ("run page.png --engine abbyy", "unknown engine"),
        ("run page.png --filter nothing", "nothing"),
        ("run page.png --model nowhere", "not a model folder"),
        ("binarize page.png -o out/ -m neural:model=nowhere", "no such model folder"),
        ("prep page.png -o out/ --device tpu", "unknown device"),
        ("binarize page.png -o out/ --method sauvola:size=3", "size"),
        ("binarize page.png -o page.png --method otsu", "never overwritten"),
        ("binarize page.png other.png -o one.png --method otsu", "holds one image"),
    ],
)
def test_a_wrong_call_exits_with_2(call, arguments, message, tmp_path):
    status, output, messages = call(arguments)
    assert (status, output) == (2, b"")
    assert message in messages
    assert [path.name for path in tmp_path.iterdir()] == ["page.png"]


def test_a_failed_input_exits_with_1(call):
    assert call("run missing.png") == (1, b"", "ocrprep: missing.png: no such file or directory\n")


def test_a_gpu_that_is_not_there_is_a_clear_error(call, monkeypatch):
    monkeypatch.setattr("onnxruntime.get_available_providers", lambda: ["CPUExecutionProvider"])
    status, _, messages = call("run page.png --device cuda")
    assert status == 1
    assert "needs an NVIDIA GPU" in messages


@pytest.mark.slow
def test_binarize_gives_the_pixels_of_the_api_and_keeps_the_dpi(call):
    assert call("binarize page.png -o out.png --filter wiener --method sauvola:window=51,k=0.3") == (0, b"", "")
    (scan,) = scans("out.png")
    assert np.array_equal(scan.image, binarize("page.png", "sauvola", window=51, k=0.3, filters="wiener"))
    assert scan.dpi == (200, 200)


def test_a_saved_image_has_no_stale_orientation_and_no_false_dpi(call, tmp_path):
    (tmp_path / "photo.jpg").write_bytes(oriented(6, dpi=(72, 72)))
    assert call("binarize photo.jpg -o out --method otsu")[0] == 0
    saved = Image.open("out/photo.png")
    assert (saved.size, dict(saved.getexif()), saved.info.get("dpi")) == (picture().size, {}, None)


def test_pages_go_to_numbered_images_or_into_one_tiff(call, tmp_path):
    (tmp_path / "book.pdf").write_bytes(pages_file([bitmap("one"), bitmap("two"), bitmap("three")], "PDF"))
    assert call("binarize book.pdf -m otsu --pages 3 -o out/")[0] == 0
    assert call("binarize book.pdf -m otsu --pages 3 -o out/last.png")[0] == 0
    assert call("binarize book.pdf page.png -m otsu --pages 1-2 -j 1 -o out/all.tif")[0] == 0
    assert list(tree(tmp_path / "out")) == ["all.tif", "book-0003.png", "last.png"]
    assert np.array_equal(load_image("out/last.png") > 0, np.asarray(bitmap("three")))
    first, second, third = scans("out/all.tif")
    assert np.array_equal(second.image > 0, np.asarray(bitmap("two")))
    assert (first.dpi, third.dpi) == (None, (200, 200))


@pytest.mark.slow
def test_standard_input_to_standard_output():
    done = ocrprep("binarize", "-", "--method", "otsu", stdin=KINDS["JPEG"]())
    assert np.abs(load_image(done.stdout) - pixels().astype(int)).mean() < 5
    assert ocrprep("run", "-", stdin=b"").stderr == "ocrprep: standard input: the file is empty\n"


def test_a_terminal_gets_progress_and_a_closing_line(tmp_path):
    (tmp_path / "[red]book.tif").write_bytes(pages_file([bitmap()] * 3, "TIFF"))
    screen, terminal = pty.openpty()
    command = [*COMMAND, "binarize", "[red]book.tif", "[red]missing.png", "-o", "out", "-m", "otsu"]
    subprocess.run(command, cwd=tmp_path, stderr=terminal, env=os.environ | {"TERM": "xterm"}, timeout=60)
    os.close(terminal)
    shown = os.read(screen, 1 << 16).decode()
    os.close(screen)
    assert "time left" in shown
    assert "[red]missing.png: no such file" in shown
    assert "3 done, 1 failed" in shown


def test_run_prints_the_text_that_the_api_gives(call):
    status, output, messages = call("run page.png")
    assert (status, messages) == (0, "")
    assert output.decode() == read("page.png").text
    assert output.decode().split() == TEXT.split()
    assert call("run page.png --reflow")[1].decode().startswith("The quick brown fox jumps over the lazy dog")


def test_run_writes_every_format_and_the_stage_images(call, tmp_path):
    assert call("run page.png -o out -f txt,json,tsv,hocr -f alto,page,pdf,html --debug stages --summary s.csv")[0] == 0
    suffixes = ["alto.xml", "hocr", "html", "json", "page.xml", "pdf", "tsv", "txt"]
    assert list(tree(tmp_path / "out")) == [f"page.{suffix}" for suffix in suffixes]
    assert load("out/page.json") == read("page.png")
    assert list((tmp_path / "stages" / "page").glob("*.png"))
    (row,) = csv.DictReader(io.StringIO((tmp_path / "s.csv").read_text()))
    assert (row["status"], int(row["words"])) == ("ok", len(TEXT.split()))


@pytest.mark.slow
def test_one_process_on_all_cores_and_two_workers_read_alike(tmp_path):
    for name in ("a.png", "b.jpg"):
        picture().save(tmp_path / name)
    assert ocrprep("run", "a.png", "b.jpg", "-o", "out", "-f", "json", "-j", "2", cwd=tmp_path).returncode == 0
    assert ocrprep("run", "b.jpg", "-f", "json", cwd=tmp_path).stdout == (tmp_path / "out/b.json").read_bytes()


@pytest.mark.parametrize(
    ("flags", "name", "mode"),
    [("", "page.png", "L"), (" --bitonal", "page.png", "1"), (" --bitonal -f tiff", "page.tif", "1")],
)
def test_prep_gives_an_upright_image_with_a_dpi(call, flags, name, mode, tmp_path):
    (tmp_path / "page.png").write_bytes(encoded(picture().rotate(90, expand=True), "PNG", dpi=(200, 200)))
    assert call("prep page.png -o out" + flags) == (0, b"", "")
    assert list(tree(tmp_path / "out")) == [name]
    saved = Image.open(f"out/{name}")
    assert saved.mode == mode and saved.width > saved.height and saved.info["dpi"][0] >= 199


@pytest.mark.parametrize("command", ["run", "prep", "binarize"])
def test_the_reference_names_every_option(call, command):
    reference = (Path(__file__).parents[2] / "docs" / "commands.md").read_text("utf-8")
    options = set(re.findall(r"--[a-z-]+", call(command, "--help")[1].decode()))
    assert len(options) > 10
    assert options <= set(re.findall(r"--[a-z-]+", reference))


@pytest.mark.slow
@pytest.mark.parametrize("arguments", [["methods"], ["methods", "--help"], ["run", "--help"]])
@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_listings_survive_any_console(arguments, encoding):
    done = ocrprep(*arguments, env=os.environ | {"PYTHONIOENCODING": encoding})
    assert done.returncode == 0 and b"binarizer" in done.stdout


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_tesseract_takes_a_capitalised_language(tmp_path):
    listing = subprocess.run(["tesseract", "--list-langs"], capture_output=True, text=True, check=True).stdout
    (tmp_path / "Fraktur.traineddata").symlink_to(Path(listing.split('"')[1], "eng.traineddata"))
    arguments = ["run", "-", "--engine", "tesseract", "--lang", "Fraktur"]
    done = ocrprep(*arguments, stdin=encoded(picture(), "PNG"), env=os.environ | {"TESSDATA_PREFIX": str(tmp_path)})
    assert done.stdout.decode().split() == TEXT.split()
