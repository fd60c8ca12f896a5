"""What stands in business and technical papers beside prose: numbers, dates, codes, addresses and source code."""

import random
import re
import string
from collections.abc import Callable

Word = Callable[[random.Random], str]

TRADE_WORDS = (  # noqa: SIM905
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
    "1|1|0|0.00|1.00|10.00|19:99:00|09:19|09/09/19|No.8|8,|www.a.com.bb|a.com/a|1-800-999-9999|....|----|***a***|"
    "b=8|b=0.99|(b=8)|(b = 8)|b<0.09|b > .09|b+b=8|a=a|a=8|8±9|8.99±0.09|8.9 ± 9.9|≤ 8|≥ 8|≤8|≥9.9|≈ 8|≠|8 ÷ 9|8 × 8|"
    "8 µm|8 µg|9.9 µL|8 kΩ|8 °C|8°F|-8 °C|8‰|8 m²|8 cm²|8 km²|8 m³|8 cm³|8 ft²|m/s²|b²|10³|10⁶|10⁹|R²|→|a → a|←|↑|↓|"
    "a™|a™|a®|© 2099|§§ 8|‡|a†|a‡|a*|☐|☐|☒|☑|☐ a|☒ a|☑ a|✓|a · a|·|8⅓|⅔|8⅛|½|¼|¾|№ 8|8 ₽|₹8|8 zł|8 Kč|H₂O|CO₂|"
    "a™|a®|8 m²|8 m³|9½|9¼|9¾|a_a|"
    "1ˢᵗ|2ⁿᵈ|3ʳᵈ|8ᵗʰ|8ᵉ|Nᵒ 8|Mᵐᵉ|Mʳ|8'|8\"|8°99'|8s. 9d.|£8 9s.|9/9|8:8|9.9.9|v9.8.9|8.8.8.8|FY2019|"
    "Q9|Q9|9Q19|A9A9|[9, 8]|(b)"
).split("|")
_SOURCE_CODE = (  # noqa: SIM905
    r"int a = 8;¦a_a(a, a);¦if (b < a_a) {¦for (b = 0; b < 8; b++) {¦}¦};¦{¦return a;¦a[b] == 'b'¦a || !a¦a && a¦"
    r"b += 1;¦"
    r"def a_a(self, a=8):¦a.a(a)¦a->a¦a::a¦#include <a.h>¦// a¦/* a */¦# a¦char *a¦const a &a¦a != 8¦a >= 9¦b <= b¦"
    r'"a": 8,¦a="a"¦<a>¦</a>¦$a¦${a}¦--a-a¦-b¦~/a/.a¦/a/a/a.bbb¦C:\a\a¦__a__¦a_a_a¦a[8]¦a[b:]¦(a) => {¦a | a¦"%b\n"¦'
    r"'\n'¦\a{a}¦a % 9¦b * b¦a();¦[]¦a <- a(8)¦0x99AA¦@a¦`a`¦a^9¦else¦while (a)¦a.a.a¦A_AAA¦import a"
).split("¦")


def filled(pattern: str, word: Word, rng: random.Random) -> str:
    fills = {
        "9": lambda: rng.choice(string.digits),
        "7": lambda: rng.choice("000000011" + string.digits),
        "b": lambda: rng.choice(string.ascii_lowercase),
        "8": lambda: str(int(10 ** rng.uniform(0, 3))),
        "A": lambda: rng.choice(string.ascii_uppercase + "BDDHIMNOSSR"),  # those most easily mistaken, more often
        "a": lambda: word(rng).lower(),
        "M": lambda: rng.choice(_MONTHS)[: rng.choice([3, 9])],
    }
    return re.sub(r"[PA]M$|[c-z]+[ab][c-z]+|M(?=[ᵐʳ])|.", lambda mark: fills.get(mark[0], mark.group)(), pattern)


def figure(word: Word, rng: random.Random) -> str:
    kind = rng.random()
    if kind < 0.03:
        return rng.choice(["", "X", "XX", "L", "CX", "MDC"]) + rng.choice(["I", "II", "III", "IV", "VI", "VIII"])
    return numbers(rng, 1) if kind < 0.25 else filled(rng.choice(_FIGURES), word, rng)


def numbers(rng: random.Random, length: int) -> str:
    """A table's row, in one country's way of writing numbers. Nothing but the ink tells where a point stands."""
    thousands, point = rng.choices([",.", ("", "."), ".,", " ,", ("", "·"), "'."], [8, 6, 2, 1.5, 2, 0.3])[0]
    cells: list[str] = []
    while sum(map(len, cells)) < length:
        decimals = rng.choice([0, 0, 1, 1, 1, 2, 2, 3, 4])
        value = f"{10 ** rng.uniform(-1, rng.choice([2, 3, 4, 7])):,.{decimals}f}"
        value = value.translate({44: thousands, 46: point}).removeprefix("0" * (decimals > 0 and rng.random() < 0.2))
        forms = "{}", "{}%", "({})", "-{}", "−{}", "–{}", "+{}", "${}", "$ {}", "({})%", "-{}%", "{}-", "{}*", "$({})"
        cells.append(rng.choices(forms, [24, 4, 3, 2, 1, 0.3, 1, 2, 1, 0.5, 1, 0.4, 0.4, 0.4])[0].format(value))
    return " ".join(cells)


def serial_number(rng: random.Random) -> str:
    capitals = string.ascii_uppercase
    if rng.random() < 0.08:  # a passport's machine-readable zone
        parts = ("".join(rng.choices(rng.choice([capitals, "00" + string.digits]), k=rng.randint(1, 8))) for _ in "abc")
        return "".join(part + "<" * rng.choice([0, 1, 2, 2, rng.randint(3, 14)]) for part in parts)
    kinds = [capitals + 3 * string.digits, "abcdef" + string.digits, "0001" + string.digits, capitals]
    characters, size = rng.choice(kinds), rng.randint(2, 6)
    groups = ["".join(rng.choices(characters, k=size)) for _ in range(rng.randint(1, 4))]
    return "".join(rng.choices(capitals, k=rng.choice([0, 0, 1, 2, 3]))) + rng.choice([*"---/. ", "", ""]).join(groups)


def address(word: Word, rng: random.Random) -> str:
    """Of a mailbox or on the web."""

    def name() -> str:
        return filled(rng.choice(["a", "a", "a", "a_a", "a-a", "a.a", "a8", "b", "bb"]), word, rng)

    host = f"{name()}.{rng.choice(['com', 'com', 'org', 'net', 'gov', 'edu', 'de', 'co.uk', 'io', 'fr'])}"
    if rng.random() < 0.35:
        return f"{name()}@{host}"
    start = rng.choice(["https://", "https://www.", "http://", "http://www.", "www.", ""])
    ends = ["", "", "/", "/a.html", "/a.pdf", "?a=8", "?id=9b9b9b&a=bb", "/b?b=a&a=8#a", "#a", "/8/8", "/~a"]
    return start + "/".join([host, *(name() for _ in range(rng.randint(0, 2)))]) + filled(rng.choice(ends), word, rng)


def source_code(word: Word, rng: random.Random) -> str:
    return filled(rng.choice(_SOURCE_CODE), word, rng)
