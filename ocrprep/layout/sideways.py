"""Telling text that runs up or down the page from what only looks like it."""

import cv2
import numpy as np

from ocrprep.arrays import Gray
from ocrprep.layout.reading import Reading
from ocrprep.layout.textline import StripShape, TextLine


def with_notes(kept: list[Reading], sideways: list[Reading], gray: Gray) -> list[Reading]:
    """The level text and the sideways notes. Where two cross, the one that reads much better stays."""
    for note in filter(_is_note, sideways):
        crossed = [reading for reading in kept if note.line.covers(reading.line, 0.8)]
        if sum(map(_sure_letters, crossed)) < 0.6 * _sure_letters(note) and _on_the_sheet(note, kept, gray):
            kept = [reading for reading in kept if reading not in crossed] + [note]
    return kept


def _is_note(reading: Reading) -> bool:
    """Whether something that runs up or down the page is text, and no border, ruler or column of figures."""
    return reading.clarity > 0.8 and len(set(filter(str.isalnum, reading.text))) > 2


def _sure_letters(reading: Reading) -> float:
    return len(reading.text.replace(" ", "")) * reading.clarity**2


def _on_the_sheet(note: Reading, others: list[Reading], gray: Gray) -> bool:
    """Whether no dark ground lies between a note and the other text, as it does before a scanner's ruler."""
    if not others:
        return True
    middle = np.median([reading.line.spine.mean(axis=0) for reading in others], axis=0)
    way = TextLine(np.array([note.line.spine.mean(axis=0), middle + 0.5]), note.line.size).cut(gray, StripShape())
    lightest = cv2.dilate(way, np.ones((1, 7), np.uint8)).max(axis=0)
    return bool(lightest.min() > 0.5 * np.median(lightest))
