"""Settings for a process that is all ours, a command or a worker. The Python API leaves its caller's alone."""

import atexit
import gc
import os
import sys
import warnings
from contextlib import suppress

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def tune_process() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads slow the start and rule out forking
    gc.set_threshold(50_000)  # imports make many objects and no garbage
    atexit.register(gc.freeze)  # nor is there any point in collecting at the end
    warnings.filterwarnings("ignore", module=r"PIL\.|pillow_heif|pikepdf")  # what matters of a bad file is reported
    if sys.platform == "linux":
        import ctypes

        # glibc would hand each page's arrays back to the kernel, which then has to clear them for the next.
        with suppress(OSError, AttributeError):
            mallopt = ctypes.CDLL(None).mallopt
            mallopt(_M_MMAP_THRESHOLD, 32 << 20)
            mallopt(_M_TRIM_THRESHOLD, 256 << 20)


def silence_decoders() -> None:
    """They log the errors that they then raise."""
    import logging  # too slow for --help

    for name in ("PIL", "pikepdf", "pypdfium2"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
