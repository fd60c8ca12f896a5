"""Telling text that runs up or down the page from what only looks like it."""

import cv2
import numpy as np

from ocrprep.arrays import Gray
from ocrprep.lines.reading import Reading
from ocrprep.lines.textline import StripShape, TextLine

BLOCK = 6  # sideways lines that make a block, such as a table, whose short cells count too
_TABLE_DISTANCE = 30  # sizes from such lines to the farthest cell
_WEAKER_RIVAL = 0.6  # of a sideways reading's sure letters: level text that it crosses gives way only below this
_NOTE_REACH, _LEVEL_REACH = 0.8, 0.5  # sizes from a note's spine, and a level line's: within them, both read one ink
_RIVAL_IN_TABLE = 4  # sure letters; fewer, within a sideways table, are one of its figures read level
_NOTE_CONFIDENCE = 0.8  # in a character; a border or a column of figures reads less well sideways
_REPEATED_MARKS = 2  # different letters or digits: a ruler's ticks or a border read as no more
_PAGE_NUMBER_CONFIDENCE = 0.95  # in a character; high, since a figure or two is easily read into a mark
_DARK_GROUND = 0.5  # of the paper's lightness: anything darker across the way to a note is the end of the sheet

# A page number on the continuation of a running head, where a stray mark seldom falls.
_LONGEST_NUMBER, _SHORTEST_HEAD = 4, 8  # sizes
_OFF_AXIS = 0.6  # sizes to either side of the head's axis
_SIZE_RATIOS = (0.66, 1.5)  # the number's size over the head's


def with_notes(kept: list[Reading], sideways: list[Reading], gray: Gray) -> list[Reading]:
    """The level text and the sideways notes. Where two cross, the one that reads much better stays."""
    for note in filter(_is_note, sideways):
        crossed = _crossed(note, kept)
        stronger = sum(r.sure_letters for r in crossed) < _WEAKER_RIVAL * note.sure_letters
        if stronger and _on_the_sheet(note, kept, gray):
            kept = [reading for reading in kept if reading not in crossed] + [note]
    notes = [reading for reading in sideways if reading in kept]
    return _with_cells(kept, notes, [r for r in sideways if r not in kept]) if notes else kept


def _with_cells(kept: list[Reading], notes: list[Reading], others: list[Reading]) -> list[Reading]:
    """A sideways table's short cells, or the page number of a sideways running head.

    Among a table's long cells, a figure that also reads level is still sideways.
    """
    hull = cv2.convexHull(np.concatenate([note.line.outline(1, 1) for note in notes]))
    for cell in (reading for reading in others if reading.is_sure and not _is_note(reading)):
        crossed = _crossed(cell, kept)
        distance = -cv2.pointPolygonTest(hull, cell.line.spine.mean(axis=0).tolist(), True) / cell.line.size
        rival = sum(reading.sure_letters for reading in crossed if reading.is_sure)
        stronger = rival < _WEAKER_RIVAL * cell.sure_letters
        belongs = rival < _RIVAL_IN_TABLE if distance < 0 else stronger and distance < _TABLE_DISTANCE
        in_table = len(notes) >= BLOCK and belongs
        clear_digits = cell.text.isdigit() and cell.character_confidence > _PAGE_NUMBER_CONFIDENCE
        is_number = clear_digits and is_in_line(cell.line, [n.line for n in notes])
        if in_table or (is_number and stronger):
            kept = [reading for reading in kept if reading not in crossed] + [cell]
    return kept


def is_in_line(short: TextLine, lines: list[TextLine]) -> bool:
    """Whether a few characters lie on the continuation of a long line of their size."""

    def continues(line: TextLine) -> bool:
        offset = complex(*(short.spine.mean(axis=0) - line.spine.mean(axis=0))) / line.direction
        beyond = abs(offset.real) > line.length / 2 and abs(offset.imag) < _OFF_AXIS * line.size
        is_head = beyond and line.length > _SHORTEST_HEAD * line.size
        return is_head and _SIZE_RATIOS[0] < short.size / line.size < _SIZE_RATIOS[1]

    return short.length < _LONGEST_NUMBER * short.size and any(map(continues, lines))


def _crossed(note: Reading, readings: list[Reading]) -> list[Reading]:
    return [r for r in readings if note.line.covers(r.line, _NOTE_REACH) or r.line.covers(note.line, _LEVEL_REACH)]


def _is_note(reading: Reading) -> bool:
    """Whether something that runs up or down the page is text, and no border, ruler or column of figures."""
    varied = len(set(filter(str.isalnum, reading.text))) > _REPEATED_MARKS
    return reading.character_confidence > _NOTE_CONFIDENCE and varied


def _on_the_sheet(note: Reading, others: list[Reading], gray: Gray) -> bool:
    """Whether no dark ground lies between a note and the other text, as it does before a scanner's ruler."""
    if not others:
        return True
    middle = np.median([reading.line.spine.mean(axis=0) for reading in others], axis=0)
    way = TextLine(np.array([note.line.spine.mean(axis=0), middle + 0.5]), note.line.size).cut(gray, StripShape())
    lightest = cv2.dilate(way, np.ones((1, 7), np.uint8)).max(axis=0)
    return bool(lightest.min() > _DARK_GROUND * np.median(lightest))
