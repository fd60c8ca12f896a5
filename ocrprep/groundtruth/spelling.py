"""One spelling for text that was typed or saved in different ways."""

import re
import unicodedata

# Unicode's presentation ligatures, and the private-use code points of MUFI and eMOP that transcriptions of print use.
_LETTERS = str.maketrans(
    {
        "\ufb00": "ff",
        "\ufb01": "fi",
        "\ufb02": "fl",
        "\ufb03": "ffi",
        "\ufb04": "ffl",
        "\ufb05": "ſt",
        "\ufb06": "st",
        "\u0132": "IJ",
        "\u0133": "ij",
        "\ue42c": "a\u0364",
        "\ue644": "o\u0364",
        "\ue72b": "u\u0364",
        "\ue8bf": "q\ua76b",
        "\ueada": "ſt",
        "\ueba1": "ſh",
        "\ueba2": "ſi",
        "\ueba3": "ſl",
        "\ueba5": "ſp",
        "\ueba6": "ſſ",
        "\ueba7": "ſſi",
        "\ueba8": "ſſl",
        "\ueec4": "ck",
        "\ueec5": "ct",
        "\ueecb": "ft",
        "\ueed9": "tt",
        "\ueedc": "tz",
        "\uf4f9": "ll",
        "\uf502": "ch",
        "\uf50d": "q\u0301\ua76b",
        "\uf50e": "q\u0301",
        "\uf519": "m\u0303",
        "\uf532": "as",
        "\uf533": "is",
        "\uf534": "us",
        "\uf535": "Qu",
        "\ufeff": "",  # byte order marks, left inside by joining files
        "\u200b": "",
    }
)
HYPHENS = ("-", "¬", "⸗", "‐", "=")  # as they are transcribed at a line's end
_SPACE = re.compile(r"[^\S\n]")  # word processors put in no-break and thin spaces, which look like any other


def spell_out(text: str) -> str:
    """The text in NFC, with ligatures as their letters. Long s, æ and œ are kept."""
    return unicodedata.normalize("NFC", text.translate(_LETTERS))


def tidy(text: str) -> str:
    """The text spelled out, with one kind of space, and without blank lines or space around lines."""
    return _SPACE.sub(" ", "\n".join(filter(None, map(str.strip, spell_out(text).splitlines()))))
