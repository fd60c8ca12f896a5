"""Running text in a language, from a file or made up from word frequencies."""

import random
import re
from itertools import accumulate
from pathlib import Path

from ocrprep.groundtruth.text import read_text

_MADE_UP_WORDS = 40_000
# Russian before 1918, roughly: enough to show its letters in likely places.
_OLD_RUSSIAN = {
    r"(?<=[бвгджзклмнпрстфхцчшщ])\b": "ъ",
    r"и(?=[аеиоуыэюяй])": "і",
    r"(?<=\w\w)ого\b": "аго",
    r"(?<=\w\w)ые\b": "ыя",
    r"(?<=[бвгдзклмнпрстхц])е\b": "ѣ",
    r"(?<=\b[дмвлцст])е(?=[лстрк])|(?<=[св][вт])е(?=[тч])|е(?=ть\b|е\b)|(?<=вс)е(?=[хм])": "ѣ",
    r"(?<=[аоие])ф(?=[иеом])": "ѳ",
    r"(?<=\bс)и(?=[нм])": "ѵ",
}


def read_prose(name: str, data: Path) -> str:
    """A file under the data folder, `old-russian:FILE` in the spelling before 1918, or `wordfreq:LANGUAGE`."""
    kind, _, rest = name.partition(":")
    if kind == "wordfreq":
        return _made_up(rest)
    if kind != "old-russian":
        return read_text(data / name)
    text = read_text(data / rest).replace("ё", "е")
    for pattern, letters in _OLD_RUSSIAN.items():
        text = re.sub(pattern, letters, text)
    return text


def _made_up(language: str) -> str:
    from wordfreq import get_frequency_dict

    frequencies = {word: share for word, share in get_frequency_dict(language, "small").items() if word.isalpha()}
    rng, weights = random.Random(0), list(accumulate(share**0.85 for share in frequencies.values()))
    words = rng.choices(list(frequencies), cum_weights=weights, k=_MADE_UP_WORDS)
    text = "".join(word + rng.choices([" ", ", ", ". "], [14, 1, 1])[0] for word in words)
    return re.sub(r"(?<=\. )\w", lambda first: first[0].upper(), text)
