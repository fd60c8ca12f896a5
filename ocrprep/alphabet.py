"""The characters that the shipped recogniser knows, and how text is spelled for training and for search."""

import re
import string
import unicodedata

_LETTERS = "àáâãäåæçèéêëìíîïðñòóôõöøùúûüýþÿāăąćċčďđēėęěğġģħīįķĺļľłńņňőœŕřśşšťūůűųŵŷźżžșțẽũ"
EUROPEAN_LETTERS = _LETTERS + "ıß"
ALPHABET = (
    "".join(
        dict.fromkeys(
            " " + string.ascii_letters + string.digits + string.punctuation + EUROPEAN_LETTERS + _LETTERS.upper()
        )
    )
    + "İſꝛ⁊„«»–—¡¿§¶†°•©®±×½¼¾€£¥¢"
)

# Marks that transcribers write at will, and that look alike on a page, get one spelling.
_ONE_SPELLING = str.maketrans(
    dict.fromkeys("‘’ʼ´", "'")
    | dict.fromkeys("“”", '"')
    | dict.fromkeys("¬⸗‐‑−\u00ad", "-")
    | {"―": "—", "●": "•", "…": "...", "\u0364": "\u0308", "º": "°", "ţ": "ț", "Ţ": "Ț", "\ufeff": ""}
    | {raised: unicodedata.normalize("NFKC", raised) for raised in "ʳᵉˡᵈᵗˢᵇⁱ⁰¹²³⁴⁵⁶⁷⁸⁹ﬀﬁﬂﬃﬄﬆ"}
    | {"ﬅ": "ſt"}
)
_SEARCHABLE = str.maketrans("ſꝛ", "sr")


def label(text: str) -> str:
    """A transcription as the recogniser is taught to write it."""
    return re.sub(r"\s+", " ", unicodedata.normalize("NFC", text.translate(_ONE_SPELLING))).strip()


def searchable(text: str) -> str:
    """Text with long s and round r as the letters that people search for."""
    return text.translate(_SEARCHABLE)
