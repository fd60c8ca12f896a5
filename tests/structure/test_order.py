"""Reading order and clutter, on readings placed by hand."""

import random

import numpy as np
import pytest

from ocrprep.lines.clutter import without_clutter
from ocrprep.lines.reading import Reading, ReadWord
from ocrprep.lines.textline import TextLine, straight_line
from ocrprep.structure.order import reading_order

BODY = "words of the body text here and there"


def reading(text, x, y, character_confidence=1.0):
    """Letters are 10 pixels high and wide, and a space is 6."""
    words, start = [], 0
    for word in text.split(" "):
        words += [ReadWord(word, start, start + 10 * len(word), character_confidence)] if word else []
        start += 10 * len(word) + 6
    return Reading(straight_line(x, x + words[-1].end, y, 10), words, character_confidence)


def column(texts, x):
    return [reading(text, x, 25 * row) for row, text in enumerate(texts)]


def rows(readings):
    return [" ".join(part.text for part in row) for block in reading_order(readings, 0) for row in block]


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_note_joined_to_its_line_is_parted_at_the_margin(side):
    readings = column([BODY] * 9, 100)
    readings[4] = reading(f"Margin {BODY}", 34, 100) if side == "left" else reading(f"{BODY} Margin", 100, 100)
    assert rows(readings) == [BODY] * 9 + ["Margin"]


@pytest.mark.parametrize("joined", [range(3), range(5, 12)])
def test_lines_joined_across_a_gutter_are_parted(joined):
    right = BODY.upper()
    readings = [reading(f"{BODY}   {right}", 0, 25 * row) for row in joined]
    readings += [
        reading(text, x, 25 * row) for row in range(14) if row not in joined for text, x in ((BODY, 0), (right, 360))
    ]
    assert rows(readings) == [BODY] * 14 + [right] * 14


NAMES = "Abbot Archer Baker Bowyer Carter Cooper Draper Dyer Fisher Glover Hunter Mason Miller Porter Smith Tanner"


def test_an_index_is_read_down_each_column():
    entries = [f"{name}, {7 * place + 3}" for place, name in enumerate(NAMES.split())]
    assert rows(column(entries[:8], 0) + column(entries[8:], 300)) == entries


@pytest.mark.parametrize("seed", range(10))
def test_a_table_sorted_by_its_first_column_is_still_a_table(seed):
    keys = NAMES.split()
    values = random.Random(seed).sample(keys, len(keys))
    assert rows(column(keys, 0) + column(values, 300)) == [" ".join(row) for row in zip(keys, values, strict=True)]


def test_short_verses_are_read_down_each_column():
    verses = ["The sea is", "so grey,", "the wall is", "so low;", "no boat", "is out.", "We wait,", "and wait"]
    assert rows(column(verses, 0) + column(verses[::-1], 300)) == verses + verses[::-1]


@pytest.mark.parametrize("slope", [-0.02, -0.01, 0.012, 0.02])
def test_far_cells_keep_their_rows_on_a_slightly_skewed_page(slope):
    cells = [[f"{row}.{place}" for place in range(3)] for row in range(15)]
    readings = [
        reading(text, x, 30 * row + slope * x)
        for row, texts in enumerate(cells)
        for x, text in zip((0, 200, 900), texts, strict=True)
    ]
    assert rows(readings) == [" ".join(texts) for texts in cells]


def test_a_long_sideways_note_does_not_turn_a_page_of_short_cells():
    note = reading("Filed in the harbour office under wall and stone", 0, 0)
    note.line = TextLine(note.line.spine[:, ::-1] + (400, 0), 10)
    assert rows([*column(["12"] * 20, 0), *column(["345"] * 20, 200), note]) == ["12 345"] * 20 + [note.text]


def test_a_doubtful_cell_is_kept_and_a_doubtful_speck_is_not():
    cell, speck = reading("0", 300, 75, character_confidence=0.4), reading("o", 420, 37, character_confidence=0.4)
    readings = [*column(["Rope and tar"] * 4, 0), *column(["12", "7", "31"], 300), cell]
    assert without_clutter([*readings, speck], np.full((200, 500), 255, np.uint8)) == readings


def test_a_doubtful_bracket_that_closes_a_block_is_kept_and_a_stray_one_is_not():
    closing, stray = reading("}", 0, 75, character_confidence=0.4), reading("}", 420, 137, character_confidence=0.4)
    readings = [reading("if (ready) {", 0, 25), reading("start(engine);", 40, 50), closing]
    assert without_clutter([*readings, stray], np.full((200, 500), 255, np.uint8)) == readings


@pytest.mark.parametrize(
    ("read", "kept"),
    [("Index . . . . ..... 12", "Index ... 12"), ("Index...........12", "Index...12"), ("Well.... 1.2.3.4.5.6",) * 2],
)
def test_a_row_of_leader_dots_becomes_three(read, kept):
    assert without_clutter([reading(read, 0, 20)], np.full((40, 300), 255, np.uint8))[0].text == kept


def test_ordering_leaves_the_readings_as_they_were():
    initial = Reading(straight_line(0, 30, 12, 30), [ReadWord("T", 0, 30, 1.0)])
    readings = [initial, reading("he body begins here", 36, 0), reading(BODY, 36, 25), reading(BODY, 0, 50)]
    texts = [each.text for each in readings]
    assert rows(readings) == rows(readings) == ["The body begins here", BODY, BODY]
    assert [each.text for each in readings] == texts
