"""A sheet being typeset, which remembers its ink and its lines."""

import random
from dataclasses import dataclass, field, replace

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ocrprep.arrays import Array, Gray
from ocrprep.lines.textline import TextLine
from ocrprep.synthesis import defects
from ocrprep.synthesis.typefaces import X_HEIGHT
from ocrprep.synthesis.typesetting import BASELINE, Style, set_line, stamp_ink


@dataclass
class Sheet:
    ink: Gray  # coverage by letters and rules, from 0 to 255
    ground: Gray  # the lightness under the ink: pictures, tinted boxes and black bands
    lines: list[TextLine] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)

    @classmethod
    def blank(cls, width: int, height: int) -> "Sheet":
        return cls(np.zeros((height, width), np.uint8), np.full((height, width), 255, np.uint8))

    def write(
        self, text: str, style: Style, size: float, span: tuple[float, float], y: float, align: str, rng: random.Random
    ) -> tuple[float, float]:
        """Set what fits of a text between two margins, on the baseline `y`, and return where it starts and ends.

        `size` is the x-height; `align` is left, right, centre or justify.
        """
        left, right = span
        zoom = size / X_HEIGHT
        made = set_line(text, style, rng, (right - left) / zoom)
        if align == "justify" and (spaces := made.text.count(" ")) and made.text != text:
            slack = (right - left) / zoom - made.line.length
            wider = style.word_space + min(0.9 * slack / spaces / (0.6 * X_HEIGHT), 2)
            made = set_line(made.text, replace(style, word_space=wider), rng)
        width = made.line.length * zoom
        if width > right - left or (align == "justify" and width > 0.8 * (right - left)):
            width = right - left
        across = width / made.line.length
        start = {"right": right - width, "centre": (left + right - width) / 2}.get(align, left)
        corner = np.round([start - made.line.spine[0, 0] * across, y - BASELINE * zoom]).astype(int)
        scaled = [max(1, round(side * by)) for side, by in zip(made.ink.shape[::-1], (across, zoom), strict=True)]
        ink = cv2.resize(made.ink, scaled, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)
        if zoom > 1.5:
            ink = cv2.convertScaleAbs(cv2.subtract(ink, np.full_like(ink, 85)), alpha=3)
        stamp_ink(self.ink, ink, *corner)
        scale = np.divide(scaled, made.ink.shape[::-1])
        if made.text.strip(".- "):  # dots and dashes alone are a rule, not a line
            self.lines.append(TextLine(made.line.spine * scale + corner, made.line.size * zoom))
            self.texts.append(made.text)
        return start, start + width

    def rule(
        self,
        start: tuple[float, float],
        end: tuple[float, float],
        thickness: int = 1,
        dash: float = 0,
        dots: bool = False,
    ) -> None:
        """A line, solid, or in dashes or dots `dash` pixels apart."""
        count = max(1, int(np.hypot(*np.subtract(end, start)) / dash)) if dash else 1
        ends = np.linspace(start, end, 2 * count).round().astype(np.int32)
        ends = ends[::2].repeat(2, axis=0) if dots else ends
        cv2.polylines(self.ink, list(ends.reshape(-1, 2, 2)), False, [255], max(thickness, 2 * dots))

    def area(self, left: float, top: float, right: float, bottom: float) -> Gray:
        """A view of the ground, to paint on."""
        return self.ground[max(0, round(top)) : max(0, round(bottom)), max(0, round(left)) : max(0, round(right))]


def printed(ink: Array, ground: Gray, rng: random.Random) -> Array:
    """Lightness from ink coverage and the ground. Ink on a black ground is white."""
    page = defects.on_paper(ink, rng) * defects.to_lightness(ground)
    return np.where(ground == 0, np.float32(rng.uniform(0, 0.25)) + ink * np.float32(rng.uniform(0.5, 0.75)), page)


def plain_page(text: str, size: int = 32, margin: int = 60) -> Gray:
    """A clean page that just holds the text, in Pillow's built-in font at `size` pixels."""
    options = {"font": ImageFont.load_default(size), "spacing": size // 2}
    _, _, right, bottom = ImageDraw.Draw(Image.new("L", (1, 1))).multiline_textbbox((0, 0), text, **options)  # type: ignore[arg-type]
    page = Image.new("L", (int(right) + 2 * margin, int(bottom) + 2 * margin), 255)
    ImageDraw.Draw(page).multiline_text((margin, margin), text, fill=0, **options)  # type: ignore[arg-type]
    return np.array(page)
