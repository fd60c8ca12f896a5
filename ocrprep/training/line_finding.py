"""Training the line finder."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import keras
import numpy as np
from keras import ops

from ocrprep.arrays import Array, Gray
from ocrprep.lines.ink import strip_ink
from ocrprep.lines.maps import BEST_SIZE, CELL, CORE, IN_CORE, LOG_SIZE, SIDEWAYS, page_features
from ocrprep.lines.textline import StripShape, TextLine
from ocrprep.runtime.model_folder import ModelFolder
from ocrprep.synthesis import defects
from ocrprep.synthesis.pages import PageMaker
from ocrprep.synthesis.pictures import empty_page, picture, surroundings
from ocrprep.synthesis.sheet import printed
from ocrprep.training.holdout import spread
from ocrprep.training.loop import Batch, Predict, Task
from ocrprep.training.networks import u_net

SIZES = {"tiny": [8, 16, 16], "standard": [16, 32, 64, 80, 96]}
_SIDE, _CROPS = 256, 10
_STORED_SIZE = 11.0
_WEIGHT = 3  # the targets hold the three maps and then each cell's weight
_INK_LEVEL = 0.4  # where paper is 0 and ink about 1; paler marks do not bridge a gap in a line
_WIDE_GAP = 3  # sizes; a line is parted at a wider gap, or the network would learn to join columns
_SPECK_COLUMNS = 2  # of the strip; a part with ink in no more is a speck, and no line
_FEWEST_MADE_PAGES = 20  # until there are so many, every batch adds one, so that crops do not all come from a few
_ALIASING_ZOOM = 0.6  # a page that is scaled by less is halved by area first, since interpolation would alias
_CROP_MARGIN = 60  # pixels; a line this near the crop is kept, as its height or the curl may bring it in
_SHORT_LINE = 5  # sizes; a shorter line has so few cells that it would be overlooked, unless they weigh more


@dataclass
class LinedPage:
    image: Gray
    lines: list[TextLine]
    size: float  # of most of its text
    complete: bool = False  # whether no text is without a line


def lined_page(gray: Gray, lines: Sequence[TextLine]) -> LinedPage:
    """A real page, shrunk to what training needs, with its lines parted at wide gaps."""
    size = float(np.median([line.size for line in lines]))
    zoom = min(1, _STORED_SIZE / size)
    parts = [TextLine(part.spine * zoom, part.size * zoom) for line in lines for part in _parted(line, gray)]
    return LinedPage(cv2.resize(gray, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA), parts, size * zoom)


def _parted(line: TextLine, gray: Gray) -> list[TextLine]:
    shape = StripShape(stretch=1, margin=0)
    inked = np.flatnonzero((strip_ink(line.cut(gray, shape), shape)[10:23] > _INK_LEVEL).sum(axis=0) > 1)
    gaps = np.flatnonzero(np.diff(inked) > _WIDE_GAP * shape.body)
    runs = [run for run in np.split(inked, gaps + 1) if len(run) > _SPECK_COLUMNS]
    spans = (np.linspace(run[0], run[-1] + 1, 2 + (run[-1] - run[0]) // 60) for run in runs)
    return [TextLine(line.points(line.along(span, shape)).astype(float), line.size) for span in spans] or [line]


class LineFinding(Task):
    measure = "line error"  # 100 minus the F-measure of the lines' cores

    def __init__(
        self,
        training: Sequence[LinedPage],
        held_out: Sequence[LinedPage],
        maker: PageMaker,
        synthetic: float,
        base: ModelFolder | None,
        size: str,
    ) -> None:
        self._training, self._maker, self._base = training, maker, base
        self._synthetic = synthetic if training else 1
        self.description = base.description if base else {"kind": "lines", "network": {"widths": SIZES[size]}}
        rng, pages = random.Random(0), spread(held_out, 60) or [self._made(random.Random(n)) for n in range(8)]
        self._held_out = [_crop(pages[index % len(pages)], rng, damage=False) for index in range(120)]

    def network(self) -> keras.Model:
        network = u_net(2, 3, self.description["network"]["widths"], stem=CELL, upscale=1)
        return self._base.loaded_into(network) if self._base else network

    def loss(self, targets: Any, outputs: Any) -> Any:
        outputs = ops.cast(outputs, "float32")
        core, weight = targets[..., IN_CORE], targets[..., _WEIGHT]
        missed = ops.binary_crossentropy(core, outputs[..., IN_CORE], from_logits=True) * weight
        turned = ops.binary_crossentropy(targets[..., SIDEWAYS], outputs[..., SIDEWAYS], from_logits=True)
        mis_sized = ops.abs(outputs[..., LOG_SIZE] - targets[..., LOG_SIZE]) * core
        return ops.mean(missed + 0.3 * turned + 1.5 * mis_sized, axis=(1, 2))

    def batches(self, rng: random.Random) -> Iterator[Batch]:
        made = [self._made(rng)]
        while True:
            made = [*made[-150:], self._made(rng)] if rng.random() < 0.25 or len(made) < _FEWEST_MADE_PAGES else made
            pages = [rng.choice(made if rng.random() < self._synthetic else self._training) for _ in range(_CROPS)]
            features, targets = zip(*(_crop(page, rng, damage=True) for page in pages), strict=True)
            yield np.stack(features), np.stack(targets)

    def _made(self, rng: random.Random) -> LinedPage:
        size = rng.uniform(7, 10)
        sheet = self._maker.make(rng, size)
        ink = defects.to_lightness(sheet.ink)
        if rng.random() < 0.2:
            ink = defects.dot_matrix(ink, size, rng)
        elif rng.random() < 0.4:
            ink = defects.press(ink, size, rng)
        for line in rng.sample(sheet.lines, len(sheet.lines) // rng.choice([4, 10, 1000])):  # a second, paler ink
            left, top, width, height = cv2.boundingRect(np.maximum(line.outline(0.9, 0.7), 0).astype(np.int32))
            ink[top : top + height, left : left + width] *= rng.uniform(0.25, 0.6)
        return LinedPage(defects.to_bytes(printed(ink, sheet.ground, rng)), sheet.lines, 1.2 * size, complete=True)

    def error(self, predict: Predict) -> float:
        both = either = 0
        for features, targets in self._held_out:
            found, truth = predict(features[None])[0, ..., IN_CORE] > 0, targets[..., IN_CORE] > 0.5
            both, either = both + (found & truth).sum(), either + found.sum() + truth.sum()
        return 100 - 200 * float(both) / max(1, int(either))


def _crop(page: LinedPage, rng: random.Random, damage: bool) -> tuple[Array, Array]:
    """A random view of a page, and the maps wanted for it."""
    size = BEST_SIZE * 2 ** (rng.uniform(-1.4, 2) if damage and rng.random() < 0.16 else rng.gauss(0, 0.25))
    angle = rng.gauss(0, 1.5)
    if damage:
        angle += rng.choices([0, rng.uniform(-20, 20), 180, rng.choice([90, 270])], [0.75, 0.15, 0.04, 0.06])[0]
    zoom, (height, width) = size / page.size, page.image.shape
    focus = np.array([rng.uniform(0.05, 0.95) * width, rng.uniform(0.05, 0.95) * height])
    if page.lines and rng.random() < 0.5:
        line = rng.choice(page.lines)
        focus = line.points(np.array([rng.random() * line.length]))[0] + rng.uniform(-80, 80) / zoom
    matrix = cv2.getRotationMatrix2D((float(focus[0]), float(focus[1])), angle, zoom)
    matrix[0] *= rng.lognormvariate(0, 0.08)
    matrix[:, 2] += _SIDE / 2 - matrix @ [*focus, 1]
    curl = rng.gauss(0, 14) if damage and rng.random() < 0.25 else 0
    period, phase = rng.uniform(60, 160), rng.uniform(0, 7)

    def sag(xs: Array) -> Array:
        return curl * period / 120 * np.sin(xs / period + phase)

    if damage and rng.random() < 0.05:
        shape = (_SIDE, _SIDE)
        wordless = empty_page(shape, size, rng)
        if rng.random() < 0.6:
            wordless = wordless * (
                1 - rng.uniform(0.15, 1) * defects.to_lightness(~picture(shape, size * rng.uniform(0.7, 3), rng))
            )
        return page_features(defects.to_bytes(wordless)), _targets([], complete=True)
    ys, xs = np.indices((_SIDE, _SIDE), np.float32) + 0.5
    back = cv2.transform(cv2.merge([xs, ys - sag(xs[0]).astype(np.float32)]), cv2.invertAffineTransform(matrix))
    source, shrink = page.image, 1.0
    if zoom < _ALIASING_ZOOM:
        source, shrink = cv2.resize(source, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), 0.5
    xs, ys = cv2.split(back * shrink - 0.5)
    view = defects.to_lightness(cv2.remap(source, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))
    outside = (xs < 0) | (ys < 0) | (xs > source.shape[1]) | (ys > source.shape[0])
    if outside.any():
        bare = not damage or rng.random() < 0.4
        view = np.where(
            outside, np.median(source[::9, ::9]) / 255 if bare else surroundings(view.shape, size, rng), view
        )
    view = view.astype(np.float32)
    if damage and rng.random() < 0.22:
        view = defects.fading(view, size, rng)
    elif damage and rng.random() < 0.05:
        view = defects.bleed_through(view, size, rng)
    if damage and rng.random() < 0.75:
        view = defects.weather(view, size, rng, 1.1 if page.complete else 0.8)
    gray = defects.to_bytes(view)
    if damage and rng.random() < 0.08:
        doubled = defects.threshold(cv2.resize(gray, None, fx=2, fy=2), 2 * size, rng)
        gray = cv2.resize(doubled, gray.shape, interpolation=cv2.INTER_AREA)
    if damage and rng.random() < 0.02:
        gray = 255 - gray
    seen = []
    for line in page.lines:
        spine = line.spine @ matrix[:, :2].T + matrix[:, 2]
        if (spine.max(axis=0) > -_CROP_MARGIN).all() and (spine.min(axis=0) < _SIDE + _CROP_MARGIN).all():
            moved = TextLine(spine, line.size * zoom)
            if curl:
                spine = moved.points(np.linspace(0, moved.length, 2 + int(moved.length / 16))).astype(float)
                spine[:, 1] += sag(spine[:, 0])
            seen.append(TextLine(spine, moved.size))
    return page_features(gray), _targets(seen, page.complete)


def _targets(lines: list[TextLine], complete: bool) -> Array:
    cores, sideways, near = np.zeros((3, _SIDE, _SIDE), np.uint8)
    sizes, weights = np.zeros((_SIDE, _SIDE), np.float32), np.ones((_SIDE, _SIDE), np.float32)

    def paint(image: Array, line: TextLine, half_height: float, value: float) -> None:
        half_height -= 0.5 / line.size  # OpenCV paints the outline too
        cv2.fillPoly(
            image, [np.round((line.outline(half_height, half_height) - 0.5) * 16).astype(np.int32)], [value], shift=4
        )

    for line in sorted(lines, key=lambda line: -line.size):
        across, down = np.abs(line.spine[-1] - line.spine[0])
        grow = max(0.1 * line.size, (0.9 * line.size - line.length) / 2)  # a lone 1 still gets a core worth finding
        ends = line.points(np.array([-grow, line.length + grow]))
        line = TextLine(np.concatenate([ends[:1], line.spine[1:-1], ends[1:]]), line.size)
        if down > across:
            paint(sideways, line, 0.6, 255)
            continue
        for end in ends.round().astype(int):  # keep clear of a drop capital
            cv2.circle(cores, tuple(end.tolist()), round(0.6 * line.size), [0], -1)
        paint(cores, line, max(CORE, 1.3 / line.size), 255)
        paint(sizes, line, 0.6, float(np.log(line.size / BEST_SIZE)))
        paint(near, line, 1.2, 1)
        if line.length < _SHORT_LINE * line.size:
            paint(weights, line, 0.6, 2.5)
        for end in ends.round().astype(int):  # a core that runs on joins two columns
            cv2.circle(weights, tuple(end.tolist()), round(0.9 * line.size), [3], -1)
    if not complete:
        weights[(near == 0) & (weights == 1)] = 0.5
    maps = cv2.merge([cores / np.float32(255), sizes, sideways / np.float32(255), weights])
    return cv2.resize(maps, None, fx=1 / CELL, fy=1 / CELL, interpolation=cv2.INTER_AREA)
