"""Tesseract, reading the lines that we found."""

import os
import subprocess
from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np
import pytesseract

from ocrprep.arrays import Gray
from ocrprep.engines import Engine
from ocrprep.errors import InputError, SetupError
from ocrprep.lines.ink import looks_inverted
from ocrprep.lines.reading import Reading, ReadWord
from ocrprep.lines.textline import StripShape, TextLine

_SHAPE = StripShape(height=56, body=24, middle=30, stretch=1, margin=14)
_OWN_ROWS = (18, 42)  # ink from the strip's edge that stays outside these rows is a neighbouring line's
_PITCH, _LINES_A_CALL = 84, 300  # Tesseract refuses images over 32,767 pixels high


class Tesseract:
    def __init__(self, lang: str, compass: Engine) -> None:
        _check_installed(lang)
        self._lang, self._compass = lang, compass

    def is_backwards(self, gray: Gray, lines: Sequence[TextLine]) -> bool:
        return self._compass.is_backwards(gray, lines)

    def read(self, gray: Gray, lines: Sequence[TextLine]) -> list[Reading]:
        starts = range(0, len(lines), _LINES_A_CALL)
        return [reading for start in starts for reading in self._read(gray, lines[start : start + _LINES_A_CALL])]

    def _read(self, gray: Gray, lines: Sequence[TextLine]) -> list[Reading]:
        """Stack the straightened lines into one image, since starting Tesseract costs more than reading a line."""
        strips = [_own_ink(line.cut(gray, _SHAPE)) for line in lines]
        stack = np.full((_PITCH * len(lines), max(strip.shape[1] for strip in strips)), 255, np.uint8)
        for row, strip in enumerate(strips):
            stack[row * _PITCH + 14 :][: len(strip), : strip.shape[1]] = strip
        options = ["-l", self._lang, "--psm", "6", "--dpi", "300", "-c", "tessedit_create_tsv=1"]
        found = _tesseract("stdin", "stdout", *options, image=cv2.imencode(".pgm", stack)[1].tobytes())
        readings = [Reading(line, []) for line in lines]
        for *_, left, top, width, height, confidence, text in (row.split("\t") for row in found.splitlines()[1:]):
            if text.strip():
                reading = readings[(int(top) + int(height) // 2) // _PITCH]
                start, end = reading.line.along(np.array([int(left), int(left) + int(width)]), _SHAPE)
                reading.words.append(ReadWord(text.strip(), start, end, max(0.0, float(confidence)) / 100))
        for reading in readings:
            reading.words.sort(key=lambda word: word.start)
            reading.character_confidence = 0.4 + 0.6 * max((word.confidence for word in reading.words), default=0)
        return readings


def _own_ink(strip: Gray) -> Gray:
    """The strip dark on white, without what reaches in from the lines above and below."""
    strip = 255 - strip if looks_inverted(strip, _SHAPE) else strip
    strip = cv2.convertScaleAbs(strip, alpha=255 / max(float(np.percentile(strip, 70)), 1))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.threshold(strip, 0, 1, cv2.THRESH_OTSU | 1)[1])
    top, bottom = stats[:, 1], stats[:, 1] + stats[:, 3]
    foreign = ((top == 0) & (bottom < _OWN_ROWS[0])) | ((bottom == len(strip)) & (top > _OWN_ROWS[1]))
    strip[cv2.dilate(foreign[labels].view(np.uint8), np.ones((3, 3), np.uint8)) > 0] = 255
    return strip


def _tesseract(*arguments: str, image: bytes = b"") -> str:
    """pytesseract's own calls drop capitalised languages, and pass on only this process's environment."""
    command = [pytesseract.pytesseract.tesseract_cmd, *arguments]
    environment = {"OMP_THREAD_LIMIT": "1"} | dict(os.environ)  # its threads only slow it down
    try:
        done = subprocess.run(command, input=image, capture_output=True, env=environment)
    except FileNotFoundError:
        raise SetupError(
            "--engine tesseract needs the Tesseract program: apt install tesseract-ocr, or brew install tesseract"
        ) from None
    if done.returncode:
        raise InputError(f"Tesseract failed: {' '.join(done.stderr.decode(errors='replace').split())}")
    return done.stdout.decode(errors="replace")


@lru_cache
def _check_installed(lang: str) -> None:
    installed = _tesseract("--list-langs").splitlines()[1:]
    for name in lang.split("+"):
        if name not in installed:
            package = "script-frak" if name == "Fraktur" else name.lower().replace("_", "-")
            raise SetupError(
                f"Tesseract lacks the language {name!r} (it has {', '.join(installed)}): "
                f"apt install tesseract-ocr-{package}, or brew install tesseract-lang"
            )
