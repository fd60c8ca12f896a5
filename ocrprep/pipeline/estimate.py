"""How good each of a page's readings is, judged without ground truth.

The recogniser's confidence and the amount of text show which readings to trust, and those stand in for the truth. The
constants were chosen on degraded training pages.
"""

from collections.abc import Sequence

import numpy as np

from ocrprep.document import Page
from ocrprep.text.metrics import character_error_rate

# The characters that a wrong word costs, so that specks read as short words count against a reading.
WRONG_WORD_COST = {"cnn": 5, "tesseract": 10}  # Tesseract doubts such words less
LEAST_LEAD = 5  # net characters; a smaller difference between two readings is noise
WEIGHT_SCALE = 0.03  # a reading's weight falls by a factor of e with each such share of the best count that it lacks
MOST_REFERENCES = 5  # further readings have too little weight to repay comparing with them


def net_characters(page: Page, engine: str = "cnn") -> float:
    """The characters found, less the expected cost of the wrong words."""
    return sum(len(word.text) + 1 - WRONG_WORD_COST[engine] * (1 - word.confidence) for word in page.words)


def estimated_errors(texts: Sequence[str], net_counts: Sequence[float]) -> list[float]:
    """Each reading's character error against those with the most net characters. Errors that all share go unseen."""
    counts = np.array(net_counts, float)
    references = np.argsort(-counts, kind="stable")[:MOST_REFERENCES]
    weights = np.exp((counts[references] - counts.max()) / (WEIGHT_SCALE * max(counts.max(), LEAST_LEAD)))
    errors = [[character_error_rate(texts[index], text, "typography,spaces") for index in references] for text in texts]
    return np.average(np.minimum(errors, 100), axis=1, weights=weights).tolist()
