"""The binarizer that lets the recogniser choose."""

from typing import Annotated

import numpy as np

from ocrprep.arrays import Bitmap, Gray
from ocrprep.errors import UsageError
from ocrprep.methods.parameters import Check
from ocrprep.methods.registry import Step, binarizer, step


def _candidates(methods: str) -> list[Step]:
    steps = [step("binarizer", name) for name in methods.split("+")]
    if any(each.method.name in ("auto", "none") for each in steps):
        raise UsageError("auto: methods must be other binarizers, and `none` gives no bitmap")
    return steps


@binarizer(family="chooser")
def auto(
    gray: Gray, methods: Annotated[str, Check(_candidates)] = "neural+su+combined+niblack", device: str = "auto"
) -> Bitmap:
    """Tries several methods and keeps the one that the recogniser reads best. List them with + between.

    The first is kept where there is no text to go by, or where no other reads clearly better. The defaults fail
    in different ways: Niblack's threshold, for one, is noisy but keeps the faintest text.
    """
    # Imported here, so that listing the methods does not load the pipeline.
    from ocrprep.pipeline.estimate import LEAST_LEAD, net_characters
    from ocrprep.pipeline.settings import Settings
    from ocrprep.pipeline.stages import read_page
    from ocrprep.sources.scan import Scan

    bitmaps = [candidate(gray, device=device) for candidate in _candidates(methods)]
    counts = [net_characters(read_page(Scan(bitmap), Settings(device=device))) for bitmap in bitmaps]
    best = int(np.argmax(counts))
    return bitmaps[best if counts[best] > max(counts[0], 0) + LEAST_LEAD else 0]
