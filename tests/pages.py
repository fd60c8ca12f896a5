"""Whole pages with known text, and what happens to them on the way to a file."""

import shutil
import subprocess
import textwrap

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from ocrprep.synthesis import plain_page
from ocrprep.text.metrics import character_error_rate

PARAGRAPHS = [
    "The harbour master wrote to the council in the spring, asking for money to mend the north wall before the "
    "winter storms came again. Nobody answered him until the autumn.",
    "By then the sea had taken forty yards of stone, and the fishing boats lay on the sand below the church, where "
    "the women brought bread and coffee to the men who guarded them.",
    "A new wall was begun the next year with granite from the island, and it stands there still, although the boats "
    "have gone and the old master is remembered only by his letters.",
]


def wrapped(text, width=48):
    return textwrap.fill(text, width)


BASE = wrapped(" ".join(PARAGRAPHS))


def base():
    return plain_page(BASE, 28)


def words(text):
    return " ".join(text.split())


def error(found, truth=BASE):
    return character_error_rate(words(truth), words(found))


def sheet(size, *texts, paper=255):
    """Texts given as (x, y, text, font size) or with an ink shade after that."""
    image = Image.new("L", size, paper)
    for x, y, text, height, *ink in texts:
        font = ImageFont.load_default(height)
        ImageDraw.Draw(image).multiline_text((x, y), text, ink[0] if ink else 0, font, spacing=height // 2)
    return np.array(image)


def rotated(gray, degrees):
    return np.array(Image.fromarray(gray).rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255))


def on_a_desk(gray):
    height, width = gray.shape
    corners = np.float32([[0, 0], [width, 0], [width, height], [0, height]])
    seen = np.float32([[260, 120], [1010, 190], [1150, 900], [110, 800]])
    desk = np.clip(np.random.default_rng(0).normal(70, 6, (1000, 1300)), 0, 255).astype(np.uint8)
    matrix = cv2.getPerspectiveTransform(corners, seen)
    return cv2.warpPerspective((gray * 0.85).astype(np.uint8), matrix, (1300, 1000), desk, 1, cv2.BORDER_TRANSPARENT)


def curled(gray, depth=26):
    ys, xs = np.indices(gray.shape, np.float32)
    return cv2.remap(gray, xs, ys - depth * (2 * xs / gray.shape[1] - 0.7) ** 2 + 10, cv2.INTER_CUBIC, borderValue=255)


def notice(notes):
    """8-point notes under 60-point type, and all the text."""
    large = "The lower bridge\nwill be closed to\nall traffic from\nMonday"
    return sheet((1700, 1700), (80, 60, large, 180), (80, 1250, wrapped(notes, 90), 24)), words(f"{large} {notes}")


FOREIGN = {
    "Arabic": ("ar", "كتب رئيس الميناء إلى المجلس في الربيع يطلب المال"),
    "Hebrew": ("he", "מנהל הנמל כתב למועצה באביב וביקש כסף לתיקון"),
    "Devanagari": ("hi", "बंदरगाह के मुखिया ने वसंत में परिषद को पत्र लिखा"),
    "Chinese": ("zh-cn", "港务长在春天写信给议会请求拨款修补北墙"),
}


def foreign_lines(script, count, width):
    """Skips the test where no typeface has the script."""
    language, text = FOREIGN[script]
    query = ["fc-list", "-f", "%{file}\n", f":lang={language}:scalable=true:weight=80:slant=0"]
    files = subprocess.check_output(query, text=True) if shutil.which("fc-list") else ""
    files = sorted(files.splitlines(), key=lambda file: ("unifont" in file.lower(), "DejaVuSans.ttf" not in file, file))
    if not files:
        pytest.skip(f"no typeface for {script} is installed")
    image, font = Image.new("L", (width, 50 * count + 60), 255), ImageFont.truetype(files[0], 30)
    for row in range(count):
        ImageDraw.Draw(image).text((50, 30 + 50 * row), text[3 * row :] + " " + text[: 3 * row], 0, font)
    return np.array(image)


def halftone(gray, period, degrees):
    ys, xs = np.indices(gray.shape)
    place = (xs + 1j * ys) * np.exp(1j * np.radians(degrees)) * 2 * np.pi / period
    return np.where(gray / 255 > (np.cos(place.real) + np.cos(place.imag)) / 4 + 0.5, 255, 0).astype(np.uint8)


def photograph(shape, seed=0):
    from skimage import data

    return cv2.resize([data.camera, data.coins, data.moon][seed](), shape[::-1], interpolation=cv2.INTER_AREA)
