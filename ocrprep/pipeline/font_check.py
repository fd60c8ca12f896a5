"""Finding a PDF's fonts whose codes stand for the wrong characters, by reading a sample of each."""

import unicodedata
from itertools import groupby

import cv2
import numpy as np
from rapidfuzz.distance import Levenshtein

from ocrprep.engines import Engine
from ocrprep.lines.reading import Reading, ReadWord
from ocrprep.lines.textline import TextLine
from ocrprep.pipeline.engine_choice import open_engine
from ocrprep.pipeline.settings import Settings
from ocrprep.sources.own_text import OwnWord, Phrase

_SAMPLES, _SAMPLE_WORDS = 3, 6  # for each font
_SPINE, _SIZE = 0.3, 0.58  # in ems
_LATIN_END = 0x250
_LEAST_AGREEMENT = 0.5  # similarity of a font's text to its reading; misreadings alone should not condemn a font
_CLEAR_CONFIDENCE = 0.97  # per character; above it, a disagreement is blamed on the font and not on the reading
_LOWER_CASE_TO_REFUTE = 15  # clearly read letters; fewer may be look-alikes from the script that the font claims
_LETTERS_TO_PROVE = 16  # a shorter sample may disagree by being misread
_CLEAR_LETTERS_TO_PROVE = 4  # a clear reading needs fewer, but a symbol or two prove nothing


def broken_fonts(phrases: list[Phrase], device: str) -> set[int]:
    samples: dict[int, list[Phrase]] = {}
    for phrase in phrases:
        for (font, is_telling), words in groupby(phrase, lambda word: (word.font, _is_telling(word))):
            if is_telling:
                samples.setdefault(font, []).append(list(words)[:_SAMPLE_WORDS])
    engine = open_engine(Settings(device=device))
    verdicts = {
        font: _is_broken(sorted(found, key=lambda words: -len(_plain(words)))[:_SAMPLES], engine)
        for font, found in samples.items()
    }
    is_suspect = any(verdicts.values())  # one program made all the fonts of a page
    return {font for font, verdict in verdicts.items() if verdict or (verdict is None and is_suspect)}


def _is_telling(word: OwnWord) -> bool:
    """Rules and dot leaders are not."""
    return word.is_sound and (len(set(word.text)) > 1 or word.text.isalnum())


def _is_broken(samples: list[Phrase], engine: Engine) -> bool | None:
    """None if the samples disagree with their pixels, but are too short to prove it."""
    readings = [_read(sample, engine) for sample in samples]
    claimed = "".join(map(_plain, samples))
    seen = "".join(_plain(reading.words) for reading in readings)
    if Levenshtein.normalized_similarity(claimed, seen) >= _LEAST_AGREEMENT:
        return False
    is_clear = min(reading.character_confidence for reading in readings) > _CLEAR_CONFIDENCE
    if sum(ord(letter) >= _LATIN_END for letter in claimed) > len(claimed) / 2:
        # The recogniser cannot confirm another script, but plain Latin print refutes it. Capitals look alike in many.
        lower_case = sum(letter.islower() for reading in readings for letter in reading.text)
        return is_clear and lower_case >= _LOWER_CASE_TO_REFUTE
    return len(claimed) >= _LETTERS_TO_PROVE or (is_clear and len(seen) >= _CLEAR_LETTERS_TO_PROVE) or None


def _read(words: Phrase, engine: Engine) -> Reading:
    em, layer = max(word.em for word in words), words[0].glyphs[0].layer
    assert layer is not None
    cells = np.array([glyph.cell for word in words for glyph in word.glyphs])
    (left, top), (right, bottom) = np.maximum(cells[:, :2].min(axis=0), 0), cells[:, 2:].max(axis=0)
    crop = layer[top:bottom, left:right]
    crop = 255 - cv2.convertScaleAbs(255 - crop, alpha=255 / max(1, 255 - int(crop.min())))
    ends = np.array([words[0].start, words[-1].end]) - 1j * words[0].direction * _SPINE * em - complex(left, top)
    return engine.read(crop, [TextLine(np.stack([ends.real, ends.imag], axis=1), max(1, _SIZE * em))])[0]


def _plain(words: Phrase | list[ReadWord]) -> str:
    """Without spaces, case and accents."""
    letters = unicodedata.normalize("NFKD", "".join(word.text for word in words)).casefold()
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
