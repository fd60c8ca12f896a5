"""The API leaves its caller's process as it found it."""

import io
import logging
import os
import shutil
import signal
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pillow_heif
from file_kinds import KINDS
from pdfs import pdf_of
from PIL import Image
from samples import picture

import ocrprep
from ocrprep.formats import render


def process_state():
    return {
        "standard error": os.fstat(2).st_ino,
        "warnings": [entry for entry in warnings.filters if entry[2] is Warning],  # libraries add narrower ones
        "environment": dict(os.environ),
        "Pillow": (Image.MAX_IMAGE_PIXELS, "HEIF" in Image.OPEN, logging.getLogger("PIL.TiffImagePlugin").level),
        "signals": [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)],
    }


def read_in_threads():
    heic = io.BytesIO()
    pillow_heif.from_pillow(picture()).save(heic)
    files = [KINDS["TIFF G4"](), KINDS["TIFF LZW"](), pdf_of(), heic.getvalue()]
    before = process_state()
    with ThreadPoolExecutor(4) as threads:
        copies = list(threads.map(lambda data: render(ocrprep.read(data), "pdf", source=data), files * 3))
    assert copies == copies[: len(files)] * 3
    if shutil.which("tesseract"):
        ocrprep.read(files[0], engine="tesseract")
    assert process_state() == before
    damaged = bytearray(files[1])
    damaged[20:60] = b"\xff" * 40
    Image.open(io.BytesIO(damaged)).load()


def test_reading_from_several_threads_changes_nothing_process_wide():
    command = [sys.executable, "-m", "pipeline.test_host"]
    errors = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True).stderr.splitlines()
    assert errors[-1].startswith("OSError"), errors  # from the caller's own use of Pillow
    assert "Using code not yet in table" in errors[0]  # which libtiff still reports


if __name__ == "__main__":
    read_in_threads()
