"""What a decoder's complaints mean for a page."""

import re
from collections.abc import Iterable


def damage_reasons(complaints: Iterable[str]) -> list[str]:
    """The reason for review, if a decoder stepped over damage."""
    first = next(iter(complaints), None)
    return [f"the image data is damaged, so text may be missing or wrong ({first})"] if first else []


def is_harmful_in_jpeg(complaint: str, jpeg: bytes = b"") -> bool:
    """libjpeg also complains of odd headers and of padding, which cost no pixel."""
    if padding := re.search(r"(\d+) extraneous bytes before marker 0x(..)", complaint):
        is_in_pixels = re.fullmatch("d[0-79]", padding[2]) is not None  # before a restart or the end
        return is_in_pixels and int(padding[1]) > 1 and bytes(2) + bytes.fromhex(f"ff{padding[2]}") not in jpeg
    return bool(re.search("Corrupt JPEG data(?!: bad ICC)|Premature end|Inconsistent progression", complaint))
