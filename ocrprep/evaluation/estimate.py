"""How good a reading is, judged without ground truth from the recogniser's confidence and the amount of text."""

from collections.abc import Sequence

from ocrprep.document import Page


def merit(page: Page) -> float:
    """About how many characters the reading has right, less those that it made up."""
    return sum((len(word.text) + 1) * word.confidence for word in page.words)


def estimated_errors(merits: Sequence[float]) -> list[float]:
    """For readings of one page: by how many percent each falls short of the best one."""
    best = max(merits, default=0)
    return [100 * min(1, 1 - each / best) if best > 0 else 0.0 for each in merits]
