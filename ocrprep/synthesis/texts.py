"""Text to set: prose from a corpus, and the numbers, dates, prices and codes of business papers."""

import random
import re
import string
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from ocrprep.alphabet import ALPHABET, EUROPEAN_LETTERS, label

_OWN_PROSE = (
    "The harbour office kept its letters in six wooden boxes, and nobody had opened them since the flood. "
    "Water had blurred the ink of many pages; others were quite sound. We dried each sheet, gave it a number, "
    "and made a list of the ships, their masters and their cargoes: grain, zinc, wax, jute and quinine."
)
_TRADE_WORDS = (  # noqa: SIM905
    "Total,Subtotal,Sub Total,Cash,Change,Tax,VAT,GST,Invoice,Invoice No,Receipt,Date,Time,Qty,Price,Amount,Item,"
    "Discount,Balance,Due,QTY,USD,EUR,RM,CHF,Amt,Disc,Incl.,Tel,Fax,Phone,Name,Address,To,From,Subject,Re,cc,Ref,"
    "Account,Order,Code,No.,Description,Unit,Paid,Card,Visa,Cashier,Table,Page,Signature,Department,Project,"
    "Approved,Company,Street,Road,Avenue,Suite,Inc.,Ltd,Co.,GmbH,P.O. Box,Net,Gross,Rate,Summary,Payment,Customer,"
    "Thank you,Service,Sales,Rounding,Number,Title,Brand,Report,Budget,Cost,Type,Size,Weight,Comments,Attention,"
    "Division,Manager,Research,Product,Terms,Member,Store,Goods"
).split(",")
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
# In a pattern, 9 is a digit, 7 one that is often 0 or 1, 8 a number, A a capital, b a small letter, a a word
# and M a month. All else stands for itself.
_FIGURES = (  # noqa: SIM905
    "8|8|9|1|2|8.99|8.90|9.00|AA8.90|8.99|8.99|9.99|9.99|0.00|8.00|8.90|8,99|8,999|8,999.99|8.999,99|$8.99|$8,999|"
    "£8.99|€8,99|8 €|¥8|8¢|8%|9.9%|(8)|[8]|8.|8)|-8.99|+8|#8|9x|9 x 8.99|9 × 8|@8.99|8°|8½|9¼|9¾|±0.9|§ 8|¶ 8|199|"
    "1899|1699|2099|1999–99|99/99/99|99/99/2019|09.19.1999|2099-09-19|99-99-99|M 8, 1999|8 M 2009|19:99|09:99:99|"
    "9:99 PM|9:99 AM|(999) 999-9999|999-9999|09-9999 9999|99999|999999|9999999999|000999999999|A9|AA|AAA|AAAA|"
    "AA999999|A-999|AAA-99/9|9AA9A|999999-A|8kg|8 mm|8ml|8G|A.|A. A.|a@a.com|www.a.org|http://a.net/a|a_a|<a>|{a}|"
    "a/a|a & a|*|**|***|=|:|-|•|†|©|a®|~8|^|a\\a|`a'|p. 8|pp. 8-8|8th|<9|>8|"
    "b|b|A|A|8.99 b|8.99 A|8.90 AA|AA|AAA|AAA|AAA|AAAA|(AA)|(A)|A/A|A.A.A.|A&A|AA77|A777|AA77777777|A7777777|777777777|"
    "77AA77|A7A7AA|7777-77|9A|8AA|8AAX8A|8A/8|8-A|@9|@8|@9%|9 @ 8.99|@8 x 8.99|x9|9 X|8bb|#A|*A|.99|-.99|-9.99|9.999|"
    "1|1|0|0.00|1.00|10.00|19:99:00|09:19|09/09/19|No.8|8,|www.a.com.bb|a.com/a|1-800-999-9999|....|----|***a***"
).split("|")
_ACCENTED: dict[str, str] = defaultdict(str, d="đð", h="ħ", l="ł", o="øœ", a="æ", i="ı", p="þ", s="ß")
for _letter in EUROPEAN_LETTERS:
    _ACCENTED[unicodedata.normalize("NFD", _letter)[0]] += _letter


class Texts:
    """Random text of a wanted length. Each corpus is drawn from by the square root of its length."""

    def __init__(self, corpora: Sequence[str] = ()) -> None:
        unknown = re.compile(f"[^{re.escape(ALPHABET)}]|_")
        self._corpora = [unknown.sub("", label(text).replace("--", "—")) for text in corpora or [_OWN_PROSE]]
        self._weights = [len(text) ** 0.5 for text in self._corpora]

    def any(self, rng: random.Random, length: int, business: float = 0.2) -> str:
        if rng.random() < business:
            text = self.business(rng, length)
            return label(text.upper()) if rng.random() < 0.45 else text
        text, style = self.prose(rng, length), rng.random()
        if style < 0.1:
            text = "".join(_accented(rng, character) for character in text)
        elif style < 0.14:
            text = " ".join("".join(rng.sample(word, len(word))) for word in text.split())
        elif style < 0.15:
            text = "".join(rng.choice(ALPHABET) if rng.random() < 0.8 else " " for _ in text)
        elif style < 0.18:  # as many typists wrote
            text = re.sub(r"(?<=[.,;:]) ", "", text)
        elif style < 0.195:
            text = rng.choice(["• ", "• ", "- ", "1. ", "1) ", "(1) ", "(a) ", "I. ", "I'll "]) + text
        case = rng.random()
        return label(text.upper() if case < 0.1 else string.capwords(text) if case < 0.17 else text) or "I"

    def prose(self, rng: random.Random, length: int) -> str:
        corpus = rng.choices(self._corpora, self._weights)[0]
        start = corpus.find(" ", rng.randrange(max(1, len(corpus) - length - 20))) + 1
        end = start + length
        if corpus[end - 2 : end + 2].isalpha() and rng.random() < 0.25:
            return corpus[start:end] + "-"
        return (corpus[start:end] + corpus[end : end + 20].partition(" ")[0]).strip() or "a"

    def business(self, rng: random.Random, length: int) -> str:
        parts: list[str] = []
        while sum(map(len, parts)) + len(parts) < length:
            kind = rng.random()
            if kind < 0.5:
                parts.append(self.figure(rng))
            elif kind < 0.56:
                parts.append(self.abbreviation(rng))
            elif kind < 0.74:
                parts.append(rng.choice(_TRADE_WORDS) + rng.choice(["", "", ":", " :"]))
            else:
                parts.append(self.word(rng).capitalize() + rng.choice(["", "", "", ","]))
        return " ".join(parts)

    def word(self, rng: random.Random) -> str:
        return max(re.findall(r"\w+", self.prose(rng, 8)), key=len, default="a")

    def abbreviation(self, rng: random.Random) -> str:
        word = self.word(rng).capitalize()
        return rng.choice([word[:1] + re.sub("[aeiou]", "", word[1:])[:4], word[: rng.randint(3, 4)]])

    def figure(self, rng: random.Random) -> str:
        if rng.random() < 0.03:
            return rng.choice(["", "X", "XX", "L", "CX", "MDC"]) + rng.choice(["I", "II", "III", "IV", "VI", "VIII"])
        fills = {
            "9": lambda: rng.choice(string.digits),
            "7": lambda: rng.choice("000000011" + string.digits),
            "b": lambda: rng.choice(string.ascii_lowercase),
            "8": lambda: str(int(10 ** rng.uniform(0, 3))),
            "A": lambda: rng.choice(string.ascii_uppercase + "BDDHIMNOSSR"),  # those most easily mistaken, more often
            "a": lambda: self.word(rng).lower(),
            "M": lambda: rng.choice(_MONTHS)[: rng.choice([3, 9])],
        }
        return re.sub(r"[PA]M$|.", lambda mark: fills.get(mark[0], mark.group)(), rng.choice(_FIGURES))


def lone_character(rng: random.Random) -> str:
    """What stands alone in a table's cell or a page's corner. With no letter beside it, a ring is a zero."""
    return rng.choice(rng.choice(["0011", string.digits, string.digits, "ABCDEFGHJKLMNPQRSTUVWXXYZabdefghkmnt%$#*=+"]))


def _accented(rng: random.Random, character: str) -> str:
    forms = _ACCENTED.get(character)
    return rng.choice(forms) if forms and rng.random() < 0.3 else "İ" if character == "I" else character


def with_long_s(text: str) -> str:
    return re.sub(r"s(?=[^\W\d])", "ſ", text)
