"""How good each of a page's readings is, judged without ground truth.

The recogniser's confidence and the amount of text say which readings to trust, and those stand in for the truth. The
constants were chosen on degraded training pages.
"""

from collections.abc import Sequence

import numpy as np

from ocrprep.document import Page
from ocrprep.evaluation.text_metrics import character_error_rate

# The characters that a wrong word costs, so that specks read as short words lose merit. Tesseract doubts them less.
WRONG_WORD = {"cnn": 5, "tesseract": 10}
NOISE = 5  # a difference in merit that means nothing
TRUST_SCALE = 0.03  # trust falls by a factor of e with each such share of the best merit that a reading lacks
MOST_TRUSTED = 5


def merit(page: Page, engine: str = "cnn") -> float:
    """The characters found, less a charge for each word as far as it is in doubt."""
    return sum(len(word.text) + 1 - WRONG_WORD[engine] * (1 - word.confidence) for word in page.words)


def estimated_errors(texts: Sequence[str], merits: Sequence[float]) -> list[float]:
    """Each reading's character error against the trusted ones. Errors that all readings share go unseen."""
    scores = np.array(merits, float)
    trusted = np.argsort(-scores, kind="stable")[:MOST_TRUSTED]
    trust = np.exp((scores[trusted] - scores.max()) / (TRUST_SCALE * max(scores.max(), NOISE)))
    errors = [[character_error_rate(texts[index], text, "typography,spaces") for index in trusted] for text in texts]
    return np.average(np.minimum(errors, 100), axis=1, weights=trust).tolist()
