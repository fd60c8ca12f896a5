"""Where words stand on a line, when only the line's outline or some of its words' are known."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise

Point = tuple[int, int]
Polygon = list[Point]


def is_right_to_left(text: str) -> bool:
    """By its first letter."""
    directions = map(unicodedata.bidirectional, text)
    return next((direction != "L" for direction in directions if direction in ("L", "R", "AL")), False)


def direction_of(baseline: Polygon, text: str = "") -> complex:
    """The unit vector from the left to the right of a line's letters."""
    chord = complex(*baseline[-1]) - complex(*baseline[0]) if baseline else 0
    if chord.real < 0 and is_right_to_left(text):
        chord = -chord
    return chord / abs(chord) if chord else 1


def spread(texts: Sequence[str], outline: Polygon, baseline: Polygon) -> list[Polygon]:
    """Four corners for each word, which gets its characters' share of the outline's length."""
    if not outline:
        return [[] for _ in texts]
    whole = " ".join(texts)
    direction, is_mirrored = direction_of(baseline, whole), is_right_to_left(whole)
    points = [complex(*point) / direction for point in outline]
    first, last = min(point.real for point in points), max(point.real for point in points)
    if is_mirrored:
        first, last = last, first
    pitch, start, polygons = (last - first) / max(1, len(whole)), 0, []
    for text in texts:
        left, right = sorted((first + pitch * start, first + pitch * (start + len(text))))
        top, bottom = _extent(points, (left + right) / 2)
        polygons.append(_rectangle(left, top, max(right, left + 1), bottom, direction))
        start += len(text) + 1
    return polygons


def _extent(points: list[complex], x: float) -> tuple[float, float]:
    """The top and bottom of a polygon at one place along it."""
    crossings = [
        a.imag + (b.imag - a.imag) * (x - a.real) / (b.real - a.real)
        for a, b in pairwise([*points, points[0]])
        if (a.real < x) != (b.real < x)
    ] or [point.imag for point in points]
    return min(crossings), max(crossings)


def realigned(
    old: Sequence[tuple[str, Polygon]], texts: list[str], outline: Polygon, baseline: Polygon
) -> Iterator[tuple[int | None, Polygon]]:
    """For each of a line's new words, the old one that it stands for, if any, and its corners."""
    from difflib import SequenceMatcher

    edits = SequenceMatcher(None, [text for text, _ in old], texts, autojunk=False).get_opcodes()
    for edit, start, end, first, last in edits:
        if end - start == last - first:
            yield from ((index, old[index][1]) for index in range(start, end))
            continue
        room = [polygon for _, polygon in old[start:end]]
        if edit == "insert" and old:
            room = [_gap([polygon for _, polygon in old], start, outline, baseline, " ".join(texts))]
        area = _enclosing([point for polygon in room for point in polygon], direction_of(baseline))
        yield from ((None, polygon) for polygon in spread(texts[first:last], area or outline, baseline))


def _gap(words: list[Polygon], place: int, outline: Polygon, baseline: Polygon, text: str) -> Polygon:
    """The space before one of the words. Where there is none, a sliver of its neighbour."""
    if not all(words):
        return []
    if is_right_to_left(text):
        words, place = words[::-1], len(words) - place
    direction = direction_of(baseline, text)
    line = _enclosing(outline + [point for word in words for point in word], direction)
    before = words[place - 1][1:3] if place else line[::3]
    after = words[place][::3] if place < len(words) else line[1:3]
    width, height = (abs(complex(*before[0]) - complex(*other)) for other in (after[0], before[1]))
    if width < height / 2:
        edge, shift = (after, -direction * height) if place else (before, direction * height)
        return edge + [(round(x + shift.real), round(y + shift.imag)) for x, y in edge]
    return before + after


def _enclosing(points: Polygon, direction: complex) -> Polygon:
    """The rectangle around points that lies in a direction, clockwise from its top left."""
    if not points:
        return []
    turned = [complex(*point) / direction for point in points]
    xs, ys = [point.real for point in turned], [point.imag for point in turned]
    return _rectangle(min(xs), min(ys), max(xs), max(ys), direction)


def _rectangle(left: float, top: float, right: float, bottom: float, direction: complex) -> Polygon:
    corners = (direction * complex(x, y) for x, y in ((left, top), (right, top), (right, bottom), (left, bottom)))
    return [(round(corner.real), round(corner.imag)) for corner in corners]


def word_corners(outline: Polygon, direction: complex) -> Polygon:
    """Any outline of a word as the corners of its upright box, clockwise from the top left as it is read."""
    return _enclosing(outline, max((1, 1j, -1, -1j), key=lambda axis: (direction / axis).real))
