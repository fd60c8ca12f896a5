"""Binarizers made of other binarizers."""

from typing import Annotated

import cv2
import numpy as np

from ocrprep.arrays import Bitmap, Gray
from ocrprep.errors import UsageError
from ocrprep.imaging.histogram import above
from ocrprep.imaging.paper import flattened, paper_window
from ocrprep.imaging.text_size import odd, text_size
from ocrprep.methods.binarizers.classical import classical, keep_dark, tones
from ocrprep.methods.binarizers.local_thresholds import niblack, sauvola
from ocrprep.methods.parameters import Check, Fraction, Signed, Window
from ocrprep.methods.registry import Step, step


@classical(family="combined", paper="Devendran et al.; Sari, Kefali and Bahi 2014")
def combined(
    gray: Gray, window: Window = None, band: Fraction = 0.4, k_niblack: Signed = -0.2, k_sauvola: Signed = 0.05
) -> Bitmap:
    """Otsu settles the clearly dark and light pixels. The rest are ink where Niblack and Sauvola agree.

    Ours: all three see the flattened page; unclear pixels lie within `band` of the way from Otsu's threshold to the
    mean of its paper, or a quarter of that towards its ink; and a piece of ink must somewhere be nearly as dark as
    the mean of Otsu's ink.
    """
    size = text_size(gray)
    window = window or odd(3 * size.stroke + 5)
    flat = flattened(gray, paper_window(size))
    page = tones(flat)
    local = cv2.max(niblack(flat, window, k_niblack), sauvola(flat, window, k_sauvola))
    bitmap = cv2.min(above(flat, page.toward_ink(band / 4)), cv2.max(local, above(flat, page.toward_paper(band))))
    return keep_dark(bitmap, flat, page.toward_ink(0.8))


def _voters(methods: str) -> list[Step]:
    voters = [step("binarizer", spec) for spec in methods.split("+")]
    if not 2 <= len(voters) <= 255 or any(voter.method.name == "none" for voter in voters):
        raise UsageError("vote: methods must be two or more binarizers other than none, as in methods=otsu+wolf+su")
    return voters


@classical(family="combined", paper="")
def vote(gray: Gray, methods: Annotated[str, Check(_voters)] = "combined+su+wolf", device: str = "auto") -> Bitmap:
    """Ink where more than half of the methods find it. List them with + between."""
    voters = _voters(methods)
    for_paper = np.zeros(gray.shape, np.uint8)
    for voter in voters:
        for_paper += voter(gray, device=device) >> 7
    return above(for_paper, (len(voters) - 1) // 2)
