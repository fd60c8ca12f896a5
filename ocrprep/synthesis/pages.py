"""Synthetic pages: books, newspapers, forms, tables, receipts and scattered labels, in reading order."""

import random
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ocrprep.synthesis.pictures import picture
from ocrprep.synthesis.sheet import Sheet
from ocrprep.synthesis.texts import Texts, lone_character
from ocrprep.synthesis.typesetting import Style, Styles

Span = tuple[float, float]
LAYOUTS = {"book": 3.0, "newspaper": 4.0, "form": 3.5, "receipt": 2.5, "labels": 1.5}  # with their shares


@dataclass
class PageMaker:
    styles: Styles
    texts: Texts

    def make(
        self, rng: random.Random, size: float, layout: str = "", extent: float = 1, pictures: bool = True
    ) -> Sheet:
        """A page whose body text has the x-height `size`; `extent` scales the page but not the text."""
        layout = layout or rng.choices(list(LAYOUTS), list(LAYOUTS.values()))[0]
        width = rng.uniform(*{"book": (45, 90), "receipt": (34, 60), "newspaper": (100, 170)}.get(layout, (80, 135)))
        sheet = Sheet.blank(round(size * width * extent), round(size * rng.uniform(80, 110) * extent))
        compositor = _Compositor(sheet, self, size, layout, rng)
        compositor.pictures = pictures
        getattr(compositor, layout)()
        return sheet


class _Compositor:
    """Each method that takes `y` sets something below it and returns where that ends."""

    pictures = True

    def __init__(self, sheet: Sheet, maker: PageMaker, size: float, layout: str, rng: random.Random) -> None:
        self.sheet, self.styles, self.texts, self.size, self.rng = sheet, maker.styles, maker.texts, size, rng
        kinds = {"receipt": ["till", "mono", "sans"], "form": ["mono", "sans", "serif"]}.get(layout, [])
        self.style = replace(self.styles.pick(rng, kinds), small_capitals=False)
        self.pitch = size * rng.triangular(1.75, 4.2, 2.2) * (1.2 if self.style.face.kind == "script" else 1)
        self.align = rng.choice(["justify", "justify", "left"])
        height, width = sheet.ink.shape
        margin = size * rng.uniform(0.3, 8)
        self.span, self.top, self.bottom = (margin, width - margin), margin, height - margin
        self.thickness = max(1, round(size * rng.uniform(0.05, 0.22)))

    def book(self) -> None:
        rng, size, (left, right) = self.rng, self.size, self.span
        y = self.top + 2 * size
        self.sheet.write(str(rng.randint(1, 400)), self.style, size, self.span, y, rng.choice(["left", "right"]), rng)
        if rng.random() < 0.7:
            self.sheet.write(self.texts.prose(rng, 12).upper(), self.style, 0.8 * size, self.span, y, "centre", rng)
        notes = None
        if rng.random() < 0.35 and right - left > 40 * size:
            wide, gap = size * rng.uniform(7, 12), size * rng.uniform(0.9, 2)
            notes, left, right = rng.choice(
                [((left, left + wide), left + wide + gap, right), ((right - wide, right), left, right - wide - gap)]
            )
        self.column((left, right), y + size, self.bottom)
        while notes and (y := y + size * rng.uniform(3, 25)) < self.bottom - 10 * size:
            y = self.paragraph(notes, y, self.bottom, rng.randint(1, 5), 0.75)

    def newspaper(self) -> None:
        rng, y = self.rng, self.top
        while y < self.bottom - 12 * self.size:
            y = self.heading(self.span, y, 2 ** rng.uniform(0.3, 2.5))
            end = min(self.bottom, y + self.size * rng.uniform(25, 120))
            gap, ruled = self.size * rng.triangular(1, 4.2, 1.5), rng.random() < 0.3
            edges = np.linspace(self.span[0], self.span[1] + gap, rng.randint(3, 5))
            for left, right in pairwise(edges):
                self.column((left, right - gap), y + rng.choice([0, 0, rng.uniform(0, self.pitch)]), end)
                if ruled and right < edges[-1]:
                    self.sheet.rule((right - gap / 2, y), (right - gap / 2, end), self.thickness)
            y = end + self.size

    def form(self) -> None:
        rng, y = self.rng, self.heading(self.span, self.top, self.rng.uniform(1, 2.5))
        while y < self.bottom - 8 * self.size:
            kind = rng.random()
            if kind < 0.35:
                y = self.table(self.span, y, rng.randint(2, 10))
            elif kind < 0.68:
                y = self.fields(y)
            elif kind < 0.9:
                y = self.paragraph(self.span, y, self.bottom, rng.randint(1, 5), rng.choice([1, 0.75, 0.6]))
            else:
                y = self.heading(self.span, y, rng.uniform(1, 1.5))
            y += self.size * rng.uniform(0, 2)

    def receipt(self) -> None:
        rng, y = self.rng, self.heading(self.span, self.top, self.rng.uniform(1, 2))
        self.pitch = self.size * rng.uniform(1.65, 3)
        while y < self.bottom - 6 * self.size:
            kind = rng.random()
            if kind < 0.3:
                scale = rng.choice([1, 1, 1, 1, 0.7, 2])
                y += self.pitch * scale
                text, style = self.texts.any(rng, rng.randint(5, 30), business=0.8), self.printer_style(scale)
                self.sheet.write(text, style, self.size * scale, self.span, y, rng.choice(["left", "centre"]), rng)
            elif kind < 0.7:
                y = self.table(self.span, y, rng.randint(1, 5), plain=True)
            elif kind < 0.95:
                y += self.pitch * rng.uniform(0.5, 0.8)
                dash = self.size * rng.choice([0, 0.5, 1, 1.2])
                for offset in (0, 0.35 * self.size)[: rng.randint(1, 2)]:
                    self.sheet.rule((self.span[0], y - offset), (self.span[1], y - offset), self.thickness, dash)
            else:
                y = self.figure(self.span, y, self.size * rng.uniform(3, 9))

    def printer_style(self, scale: float = 1) -> Style:
        """The page's style, now and then at double width, or at single width and double height."""
        stretch = self.rng.choice([1, 1 / scale]) if scale > 1 else self.rng.choice([1, 1, 1, 1, 2])
        return replace(self.style, width=min(self.style.width * stretch, 2))

    def labels(self) -> None:
        """A few words far apart, as on a map, a title page or a nearly empty leaf."""
        rng, y = self.rng, self.top
        if rng.random() < 0.4:
            self.figure(self.span, y, self.bottom - y)
        while (y := y + self.size * rng.uniform(0, 14)) < self.bottom - 10 * self.size:
            size, left = self.size * 2 ** rng.uniform(-0.3, 1.5), rng.uniform(self.span[0], 0.7 * self.span[1])
            y += 3 * size
            text = self.texts.any(rng, rng.choice([1, 1, 4, 10, 20]), business=0.5)
            start, end = self.sheet.write(text, self.styles.pick(rng), size, (left, self.span[1]), y, "left", rng)
            self.sheet.area(start - size, y - 2 * size, end + size, y + size)[:] = 255

    def column(self, span: Span, y: float, end: float) -> None:
        rng = self.rng
        while y < end - 1.1 * self.pitch:
            kind, room = rng.random(), (end - y) / self.size
            if kind < 0.1 and room > 12:
                y = self.figure(span, y, self.size * rng.uniform(3, min(room - 3, 35)))
            elif kind < 0.24 and room > 12:
                y = self.heading(span, y, rng.uniform(0.9, 2))
            else:
                y = self.paragraph(span, y, end, rng.randint(1, 12), rng.choice([1, 1, 1, 1, 0.8, 0.65]))
                y += rng.choice([0, 0, self.pitch * rng.random()])

    def paragraph(self, span: Span, y: float, end: float, count: int, scale: float = 1) -> float:
        rng, size, pitch, (left, right) = self.rng, self.size * scale, self.pitch * scale, span
        count = min(count, int((end - y) / pitch))
        indents = [size * rng.choice([0, 2, 3])]
        if count > 3 and right - left > 25 * size and rng.random() < 0.12:  # a drop capital
            deep, initial = rng.randint(2, 3), rng.choice("ABCDEGHLMNPRSTVW")
            tall = ((deep - 1) * pitch + 1.4 * size) / 1.5
            _, after = self.sheet.write(initial, self.style, tall, span, y + deep * pitch, "left", rng)
            indents = [after - left + size * rng.uniform(0.3, 1)] * deep
        characters = max(3, int(1.3 * (right - left) / size))
        for row in range(count):
            last = row == count - 1
            text = self.texts.any(rng, rng.randint(2, characters) if last else characters, business=0.03)
            start = left + (indents[row] if row < len(indents) else 0)
            y += pitch
            self.sheet.write(text, self.style, size, (start, right), y, "left" if last else self.align, rng)
        return y if count else end

    def heading(self, span: Span, y: float, scale: float) -> float:
        rng, size = self.rng, self.size * scale
        style = rng.choice([self.style, self.styles.pick(rng)])
        text = self.texts.prose(rng, rng.randint(3, 30))
        if rng.random() < 0.4:
            text, style = text.upper(), replace(style, tracking=rng.choice([0, 0, rng.uniform(2, 20)]))
        top, y = y + self.size, y + self.size + 2.1 * size
        if rng.random() < 0.3:
            self.sheet.area(span[0], top, span[1], y + 0.8 * size)[:] = rng.choice([0, 0, rng.randint(130, 230)])
        inner = span[0] + 0.5 * size, span[1] - 0.5 * size
        self.sheet.write(text, style, size, inner, y, rng.choice(["left", "centre"]), rng)
        return y + 0.9 * size

    def figure(self, span: Span, y: float, height: float) -> float:
        inset = (span[1] - span[0]) * self.rng.choice([0, self.rng.uniform(0, 0.4)])
        area = self.sheet.area(span[0] + inset, y + self.size, span[1] - inset, y + self.size + height)
        if area.size and self.pictures:
            area[:] = picture(area.shape, self.size, self.rng)
        return y + height + self.size

    def table(self, span: Span, y: float, rows: int, plain: bool = False) -> float:
        rng, size, (left, right) = self.rng, self.size, span
        shares = [rng.uniform(1, 4)] + [rng.uniform(0.8, 1.5) for _ in range(rng.randint(1, 3 if plain else 6))]
        edges = left + (right - left) * np.cumsum([0, *shares]) / sum(shares)
        across, down = (not plain and rng.random() < 0.6 for _ in range(2))
        pitch, inset = (
            max(self.pitch, size * (2.7 if across else 0)),
            size * rng.uniform(0.4, 1) if down else 1.3 * size,
        )
        aligns = ["left"] + [rng.choice(["right", "right", "left", "centre"]) for _ in shares]
        top = y = y + (0 if plain else size)
        capitals, sparse = rng.random() < 0.5, rng.choice([0, 0.15, 0.6])
        leaders = size * rng.uniform(0.5, 1.5) * (not (across or down) and rng.random() < 0.4)
        style = self.printer_style() if plain else self.style
        for row in range(min(rows, int((self.bottom - y) / pitch))):
            if not plain and rng.random() < (0.1 if row else 0.5):
                self.sheet.area(left, y, right, y + pitch)[:] = rng.choice([0, rng.randint(140, 235), 220])
            reached = 0.0
            for column, (start, end) in enumerate(pairwise(edges)):
                if rng.random() < 0.88 and end - start > 2 * inset + 2 * size:
                    text = self.texts.figure(rng) if column and row else self.texts.business(rng, rng.randint(2, 24))
                    text = text.upper() if capitals else text
                    wide = len(text.split()[0]) * size * style.width > 1.4 * (end - start - 2 * inset)
                    if column and (wide or rng.random() < sparse):
                        text = lone_character(rng)
                    cell, baseline = (start + inset, end - inset), y + pitch / 2 + 0.6 * size
                    begun, ended = self.sheet.write(text, style, size, cell, baseline, aligns[column], rng)
                    if leaders and reached and begun - reached > 3 * size:
                        gap = size * rng.uniform(0.3, 1)
                        self.sheet.rule(
                            (reached + gap, baseline), (begun - gap, baseline), self.thickness, leaders, dots=True
                        )
                    reached = ended
            y += pitch
            for level in (y - pitch, y) if across else ():
                self.sheet.rule((left, level), (right, level), self.thickness)
        for edge in edges if down else ():
            self.sheet.rule((edge, top), (edge, y), self.thickness)
        return y

    def fields(self, y: float) -> float:
        """A row of labels, each with a ruled blank that may be filled in."""
        rng, size = self.rng, self.size
        y += self.pitch * rng.uniform(1.1, 1.5)
        for left, right in pairwise(np.linspace(*self.span, rng.randint(2, 4))):
            name = self.texts.business(rng, rng.randint(2, 12)) + rng.choice([":", ""])
            _, end = self.sheet.write(name, self.style, size, (left, (left + right) / 2), y, "left", rng)
            level, dash = y + size * rng.uniform(0, 0.5), size * rng.choice([0, 0, 0.5, 0.8])
            self.sheet.rule((end + size, level), (right - 2 * size, level), self.thickness, dash, dots=dash > 0)
            if rng.random() < 0.7:
                style, blank = self.styles.pick(rng, ["mono", "script"]), (end + 3.5 * size, right - 3 * size)
                text = self.texts.any(rng, rng.randint(2, 20), business=0.6)
                if blank[1] - blank[0] > 5 * size:
                    self.sheet.write(
                        text, style, size * rng.uniform(0.9, 1.3), blank, y - rng.random() * size / 3, "left", rng
                    )
        return y
