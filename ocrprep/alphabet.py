"""How text is spelled for training and for search."""

import re
import unicodedata

RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
RAISED_LETTERS = "ᵃᵇᶜᵈᵉʰⁱˡᵐⁿᵒᵖʳˢᵗᵘ"
LOWERED_DIGITS = "₀₁₂₃₄₅₆₇₈₉"

# Marks that transcribers write at will, and that look alike on a page, get one spelling.
_ONE_SPELLING = str.maketrans(
    dict.fromkeys("‘’ʼ´᾽᾿′", "'")
    | dict.fromkeys("“”″", '"')
    | dict.fromkeys("¬⸗‐‑−\u00ad", "-")
    | dict.fromkeys("●▪■◦‣", "•")
    | {"―": "—", "…": "...", "\u0364": "\u0308", "º": "°", "ţ": "ț", "Ţ": "Ț", "\ufeff": "", "□": "☐", "‚": ","}
    | {form: unicodedata.normalize("NFKC", form) for form in f"{RAISED_LETTERS}{LOWERED_DIGITS}ªﬀﬁﬂﬃﬄﬆϐϑϕϖϰϱ"}
    | {"ﬅ": "ſt"}
)
_RAISED_POINT = re.compile(r"(?<![^\s\d(+-])·(?=\d)")
_UNITS = "[cdkmnµ]m|ft|yd|mi|sec|cos|sin"
_RAISED = re.compile(rf"(?P<base>(?<![^\W\d])(?:[^\W\d_{RAISED_DIGITS}]|{_UNITS})|\d)?[{RAISED_DIGITS}]+")
_SEARCHABLE = str.maketrans("ſꝛ", "sr")


def label(text: str) -> str:
    """A transcription as the recogniser is taught to write it."""
    text = unicodedata.normalize("NFC", text.translate(_ONE_SPELLING))
    return re.sub(r"\s+", " ", _RAISED_POINT.sub(".", text)).strip()


def plain_note_marks(text: str) -> str:
    """Raised digits stay raised in a power, as in cm² or 10³. Anywhere else they mark a note, and are written plain."""
    return _RAISED.sub(lambda found: found[0] if found["base"] else unicodedata.normalize("NFKC", found[0]), text)


def searchable(text: str) -> str:
    """Text with long s and round r as the letters that people search for."""
    return text.translate(_SEARCHABLE)
