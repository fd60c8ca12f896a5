"""Which way each line is read. The line finder gives only its axis; reading it both ways tells the rest."""

from collections.abc import Callable, Sequence

import numpy as np

from ocrprep.arrays import Gray
from ocrprep.lines.reading import Read, Reading
from ocrprep.lines.sideways import BLOCK
from ocrprep.lines.textline import TextLine, quarter_turns

_SHORTEST = 2.5  # sizes; shorter lines, such as 6 or 90, read well both ways
_UPRIGHT = 0.9  # a page whose usual line is surer than this is the right way up
_GARBLED = 0.55  # most lines that are upside down stay below this
_SAMPLE = 12  # sizes of a line that tell whether it is upside down
_CLEAR = 0.7  # the confidence that a line must reach to be taken as upside down
_DOUBTFUL = 0.7  # below this, a line may be upside down
_BLOCK_GAP = 6  # sizes between the lines of one block
_FRAGMENT = 3  # characters: so few may read well either way up, and tell nothing of their block
_CONFIDENCE_LOSS = 0.1  # that turning may cost a line, since the rest of its block speaks for it

IsBackwards = Callable[[Gray, Sequence[TextLine]], bool]  # an engine's `is_backwards`


def oriented(lines: list[TextLine], gray: Gray, is_backwards: IsBackwards) -> list[TextLine]:
    """The lines, each pointing the way it is read. A page or a table turns as one, and notes one by one."""

    def turned_upright(group: list[TextLine]) -> list[TextLine]:
        return [line.reversed() for line in group] if is_backwards(gray, group) else group

    across = [line for line, turn in zip(lines, quarter_turns(lines), strict=True) if turn % 2]
    along = turned_upright([line for line in lines if line not in across])
    if len(across) >= BLOCK:
        return along + turned_upright([directed(line, across[0].direction) for line in across])
    long = [turned_upright([line])[0] for line in across if line.length > _SHORTEST * line.size]
    way = sum(line.direction for line in long)
    return along + long + [directed(line, way) for line in across if line.length <= _SHORTEST * line.size]


def read_upright(lines: list[TextLine], gray: Gray, read: Read, is_backwards: IsBackwards) -> list[Reading]:
    """The lines, read the right way up. A glance at one line settles a page that then reads well."""
    turns = list(zip(lines, quarter_turns(lines), strict=True))
    longest = max((line for line, turn in turns if not turn), key=lambda line: line.length / line.size, default=None)

    def at_a_glance(gray: Gray, group: Sequence[TextLine]) -> bool:
        glanced = [line for line in group if line is longest]
        return (not glanced or is_backwards(gray, glanced)) and is_backwards(gray, group)

    readings = read(gray, first := oriented(lines, gray, at_a_glance))
    if longest not in first or np.median([reading.confidence for reading in readings]) > _UPRIGHT:
        return readings
    second = oriented(lines, gray, is_backwards)
    return readings if longest in second else read(gray, second)


def directed(line: TextLine, way: complex) -> TextLine:
    return line.reversed() if (line.direction * way.conjugate()).real < 0 else line


def with_inverted_blocks(readings: list[Reading], gray: Gray, read: Read) -> list[Reading]:
    """Blocks that stand on their heads, such as a reply slip, read from their other end."""
    blocks = _blocks([reading for reading in readings if reading.confidence < _DOUBTFUL])
    samples = [(block, line) for block in blocks for line in _sample(block)]
    probes = zip(samples, read(gray, [line for _, line in samples]), strict=True)
    inverted = [block for (block, _), probe in probes if probe.confidence > _CLEAR and len(probe.text) > _FRAGMENT]
    members = [
        r for r in readings if any(r in block or (not _is_long(r) and _is_among(r, block)) for block in inverted)
    ]
    pairs = zip(members, read(gray, [reading.line.reversed() for reading in members]), strict=True)
    turned = {old: new for old, new in pairs if new.is_sure and new.confidence > old.confidence - _CONFIDENCE_LOSS}
    return [turned.get(reading, reading) for reading in readings]


def _sample(block: list[Reading]) -> list[TextLine]:
    """The ends of a few of its lines, reversed."""
    lines = [reading.line.reversed() for reading in block if _is_long(reading) and reading.confidence < _GARBLED]
    return [line.part(0, min(line.length, _SAMPLE * line.size)) for line in lines[:: len(lines) // 3 + 1]]


def _is_long(reading: Reading) -> bool:
    return reading.line.length > _SHORTEST * reading.line.size


def _is_among(reading: Reading, block: list[Reading]) -> bool:
    """Whether a line's middle is within the block's bounds."""
    points, middle = np.concatenate([r.line.outline(0.5, 0.5) for r in block]), reading.line.spine.mean(axis=0)
    return bool((points.min(axis=0) < middle).all() and (middle < points.max(axis=0)).all())


def _blocks(readings: list[Reading]) -> list[list[Reading]]:
    """Groups of neighbouring lines that hold a word or more."""
    lines = [reading.line for reading in readings]
    low = np.array([line.spine.min(axis=0) - _BLOCK_GAP / 2 * line.size for line in lines]).reshape(-1, 2)
    high = np.array([line.spine.max(axis=0) + _BLOCK_GAP / 2 * line.size for line in lines]).reshape(-1, 2)
    labels = np.arange(len(lines))
    for at in range(len(lines)):
        labels[np.isin(labels, labels[((low < high[at]) & (high > low[at])).all(axis=1)])] = labels[at]
    blocks = [[readings[at] for at in np.flatnonzero(labels == label)] for label in np.unique(labels)]
    return [block for block in blocks if any(_is_long(reading) and len(reading.text) > _FRAGMENT for reading in block)]
