"""Lines and pages with known text, geometry and ink, for training, tests and samples."""

from ocrprep.synthesis.sheet import plain_page

__all__ = ["plain_page"]
